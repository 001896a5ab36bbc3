/* Runs are found as bits, so that the only branches are one for each word and one for each run. */
#include "deflate/runs_simd.h"

#include "core/simd.h"

enum { WORD = 64, WORDS = GMM_RUN_PIECE / WORD, COPIED = 64, EDGES_A_TURN = 6 };
/* A shorter match costs more bits than its bytes, which are mostly zeros. */
enum { SHORTEST = 8 };

static inline uint64_t repeats_in(const uint8_t *bytes) {
    uint64_t bits = 0;
    for (size_t i = 0; i < WORD; i += sizeof(u8xn)) {
        u8xn same = (u8xn)((u8xn)i32xn_load(bytes + i) == (u8xn)i32xn_load(bytes + i - 1));
        bits |= (uint64_t)u8xn_bits(same) << i;
    }
    return bits;
}

/* The bits from which SHORTEST are set in a row. */
static inline uint64_t starts_in(uint64_t bits, uint64_t next) {
    uint64_t starts = bits;
    for (int i = 1; i < SHORTEST; i++)
        starts &= bits >> i | next << (WORD - i);
    return starts;
}

/* Where each run begins and ends, in turn. Returns the end of the list. */
static uint16_t *list_edges(uint16_t *edges, const uint64_t *repeats, size_t words) {
    uint64_t before = 0;
    for (size_t i = 0; i <= words; i++) {
        uint64_t starts = starts_in(repeats[i], repeats[i + 1]);
        uint64_t bits = starts ^ (starts << 1 | before);
        while (bits) /* a fixed number a turn, since how many are left is hard to foresee */
            for (int turn = 0; turn < EDGES_A_TURN; turn++, bits &= bits - 1) {
                *edges = (uint16_t)(i * WORD + __builtin_ctzll(bits | (uint64_t)1 << (WORD - 1)));
                edges += bits != 0;
            }
        before = starts >> (WORD - 1);
    }
    return edges;
}

/* It copies more than it must, which saves a branch on the count. */
static inline uint16_t *add_literals(uint16_t *restrict tokens, const uint8_t *restrict bytes,
                                     size_t count) {
    size_t done = 0;
    do {
        for (size_t i = 0; i < COPIED; i++)
            tokens[done + i] = bytes[done + i];
    } while ((done += COPIED) < count);
    return tokens + count;
}

static inline uint16_t *add_match(uint16_t *tokens, size_t length) {
    tokens[0] = (uint16_t)(GMM_RUN_HEADS + length), tokens[1] = (uint16_t)(GMM_RUN_TAILS + length);
    return tokens + 2;
}

size_t GMM_SIMD_NAME(gmm_runs_parse)(uint16_t *tokens, const uint8_t *source, size_t size,
                                     bool first) {
    uint8_t padded[WORD + GMM_RUN_PIECE + WORD], *bytes = padded + WORD;
    size_t known = !first, words = (size + WORD - 1) / WORD;
    memset(padded, 0, WORD);
    memcpy(bytes - known, source - known, known + size);
    memset(bytes + size, 0, WORD);

    uint64_t repeats[WORDS + 2];
    for (size_t i = 0; i < words; i++)
        repeats[i] = repeats_in(bytes + i * WORD);
    repeats[words] = repeats[words + 1] = 0;
    repeats[size / WORD] &= ((uint64_t)1 << size % WORD) - 1;
    repeats[0] &= UINT64_MAX << first;

    uint16_t edges[2 * GMM_RUN_PIECE / SHORTEST], *to = tokens;
    size_t at = 0;
    for (const uint16_t *run = edges, *end = list_edges(edges, repeats, words); run < end;
         run += 2) {
        to = add_literals(to, bytes + at, run[0] - at);
        at = run[1] + SHORTEST - 1;
        size_t length = at - run[0];
        for (; length > GMM_LONGEST_MATCH; length -= GMM_LONGEST_MATCH)
            to = add_match(to, GMM_LONGEST_MATCH);
        if (length >= GMM_SHORTEST_MATCH)
            to = add_match(to, length);
        else
            at -= length;
    }
    return add_literals(to, bytes + at, size - at) - tokens;
}
