/* Time goes on branches that cannot be foreseen, so there are few but the one for each match. */
#include "deflate/quick_simd.h"

#include "core/simd.h"

enum { SHORTEST = 16, WORD = 8, TOKEN_BITS = 7 };

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The bytes of the shortest match. */
typedef struct {
    uint64_t first, last;
} window;

static inline window window_at(const uint8_t *bytes) {
    return (window){word_at(bytes), word_at(bytes + WORD)};
}

static inline size_t hash_of(window w) {
    return (w.first + (w.last << 4 | w.last >> 60)) * 0x9e3779b97f4a7c15 >>
           (64 - GMM_QUICK_HASH_BITS);
}

static inline bool is_one_byte(window w) {
    return !((w.first ^ w.last) | (w.first ^ (w.first << 8 | w.first >> 56)));
}

/* Where the bytes from at on first differ from those at the distance. */
static inline size_t end_of_match(const uint8_t *bytes, size_t at, size_t end, size_t distance) {
    for (; at < end; at += sizeof(u8xn)) {
        u8xn here = (u8xn)i32xn_load(bytes + at), there = (u8xn)i32xn_load(bytes + at - distance);
        uint32_t differ = u8xn_bits((u8xn)(here != there));
        if (differ)
            return GMM_MIN(at + __builtin_ctz(differ), end);
    }
    return end;
}

/* How many of the bytes before at, short of a word, equal those at the distance. */
static inline size_t matching_before(const uint8_t *bytes, size_t at, size_t distance) {
    if (at < distance + WORD)
        return 0;
    uint64_t differ = word_at(bytes + at - WORD) ^ word_at(bytes + at - WORD - distance);
    return __builtin_clzll(differ | 1) / 8;
}

/* It copies more than it must, which saves a branch on the count. */
static inline uint16_t *add_literals(uint16_t *restrict tokens, const uint8_t *restrict bytes,
                                     size_t count) {
    size_t done = 0;
    do {
        for (size_t i = 0; i < GMM_QUICK_SLACK; i++)
            tokens[done + i] = bytes[done + i];
    } while ((done += GMM_QUICK_SLACK) < count);
    return tokens + count;
}

static inline uint16_t bits_token(int bits, int count) {
    return (uint16_t)(GMM_QUICK_BITS + (1 << count | (bits & ((1 << count) - 1))));
}

static inline uint16_t *add_match(uint16_t *tokens, size_t length, size_t distance) {
    gmm_coded far = gmm_code_distance((int)distance);
    int low = GMM_MIN(far.extra_bits, TOKEN_BITS);
    for (size_t part; length; length -= part) {
        part = length <= GMM_LONGEST_MATCH
                   ? length
                   : GMM_MIN(GMM_LONGEST_MATCH, length - GMM_SHORTEST_MATCH);
        gmm_coded size = gmm_code_length((int)part);
        *tokens++ = (uint16_t)size.symbol;
        *tokens++ = bits_token(size.extra, size.extra_bits);
        *tokens++ = (uint16_t)far.symbol;
        *tokens++ = bits_token(far.extra, low);
        *tokens++ = bits_token(far.extra >> low, far.extra_bits - low);
    }
    return tokens;
}

/* Every pixel is remembered, and every other is looked up. */
uint16_t *GMM_SIMD_NAME(gmm_quick_parse)(uint16_t *tokens, uint32_t *seen, const uint8_t *bytes,
                                         size_t at, size_t end, size_t unit) {
    for (size_t next = at + 1; seen && next + unit + SHORTEST <= end;) {
        window here = window_at(bytes + next);
        uint32_t *last = &seen[hash_of(here)];
        window there = window_at(bytes + *last);
        size_t distance = next - *last;
        *last = (uint32_t)next;
        seen[hash_of(window_at(bytes + next + unit))] = (uint32_t)(next + unit);
        if (__builtin_expect(((here.first ^ there.first) | (here.last ^ there.last)) != 0, 1) ||
            distance > GMM_DEFLATE_WINDOW) {
            next += 2 * unit;
            continue;
        }
        bool is_run = is_one_byte(here); /* the nearest distance is the cheapest */
        distance = is_run ? 1 : distance;
        size_t start = next + is_run, stop = end_of_match(bytes, next + SHORTEST, end, distance);
        start -= GMM_MIN(matching_before(bytes, start, distance), start - at);
        tokens = add_match(add_literals(tokens, bytes + at, start - at), stop - start, distance);
        at = stop;
        next += (uint32_t)(stop - next + unit - 1) / (uint32_t)unit * unit;
    }
    return add_literals(tokens, bytes + at, end - at);
}
