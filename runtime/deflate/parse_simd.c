/* A shortest path, found from the end backwards. Each match is tried at its eight longest lengths
   at once. Cutting one shorter hardly ever pays, since what would follow can as well start later.
 */
#include "deflate/parse.h"

#include "core/simd.h"

/* A word holds the price of the rest, which may wrap round, and under it the choice that gives it:
   the match's number from 1, or 0 for a literal, and which of the eight lengths is taken. */
enum { LANE_BITS = 3, CHOICE_BITS = 8, CHOICE = (1 << CHOICE_BITS) - 1, NEVER = 1 << 29 };

static inline i32xn least(i32xn a, i32xn b) {
#ifdef GMM_AVX2
    return (i32xn)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return i32xn_select(a < b, a, b);
#endif
}

static inline int32_t least_lane(i32xn v) {
#define QUADS(lane) (((lane) ^ 4) % GMM_LANES)
#define PAIRS(lane) ((lane) ^ 2)
#define NEIGHBOURS(lane) ((lane) ^ 1)
    v = least(v, __builtin_shufflevector(v, v, GMM_EACH_LANE(QUADS)));
    v = least(v, __builtin_shufflevector(v, v, GMM_EACH_LANE(PAIRS)));
    return least(v, __builtin_shufflevector(v, v, GMM_EACH_LANE(NEIGHBOURS)))[0];
}

static inline int32_t price_of(const uint16_t *prices, gmm_coded coded) {
    return (prices[coded.symbol] + coded.extra_bits * GMM_PRICE_OF_A_BIT) << CHOICE_BITS;
}

static inline int shortest_tried(int length) {
    return GMM_MAX(length - GMM_GROUP + 1, GMM_SHORTEST_MATCH);
}

static size_t follow(gmm_match *out, const gmm_parser *parser, size_t first, size_t end) {
    size_t count = 0;
    for (size_t at = first; at < end; at += out[count++].length) {
        uint32_t choice = parser->work[at] & CHOICE, number = choice >> LANE_BITS;
        out[count] = (gmm_match){1, parser->bytes[at]};
        if (number) {
            out[count] = parser->matches.items[parser->matches.starts[at + 1] + number - 1];
            out[count].length =
                shortest_tried((int)GMM_MIN(out[count].length, end - at)) + choice % GMM_GROUP;
        }
    }
    return count;
}

size_t GMM_SIMD_NAME(gmm_parse)(gmm_match *out, const gmm_parser *parser, size_t first, size_t end,
                                const uint16_t *prices) {
    int32_t lengths[GMM_LONGEST_MATCH + 1][GMM_GROUP];
    for (int length = 0; length <= GMM_LONGEST_MATCH; length++)
        for (int lane = 0, tried = shortest_tried(length); lane < GMM_GROUP; lane++, tried++)
            lengths[length][lane] =
                tried > length ? NEVER : price_of(prices, gmm_code_length(tried)) + lane;
    const gmm_match *items = parser->matches.items;
    const uint32_t *starts = parser->matches.starts;
    const uint8_t *bytes = parser->bytes;
    uint32_t *work = parser->work, rest = 0;
    memset(work + end, 0, GMM_PARSE_MARGIN * sizeof *work);
    for (size_t at = end; at-- > first;) {
        int32_t best = prices[bytes[at]] << CHOICE_BITS;
        const gmm_match *own_first = items + starts[at + 1];
        if (starts[at + 1] + 1 == starts[at] && own_first->length == GMM_LONGEST_MATCH &&
            end - at >= GMM_LONGEST_MATCH) { /* most of an empty page, and not worth cutting */
            best = (int32_t)((work[at + GMM_LONGEST_MATCH] & ~CHOICE) - rest) +
                   lengths[GMM_LONGEST_MATCH][GMM_GROUP - 1] + (1 << LANE_BITS) +
                   price_of(prices, gmm_code_distance(own_first->distance));
        } else if (starts[at + 1] < starts[at]) {
            /* Prices are compared against one that is near, and was known some time ago. */
            uint32_t base = work[at + GMM_GROUP] & ~CHOICE, number = 0;
            i32xn cheapest = i32xn_all(NEVER);
            for (uint32_t i = starts[at + 1]; i < starts[at]; i++) {
                int length = (int)GMM_MIN(items[i].length, end - at);
                number += 1 << LANE_BITS;
                uint32_t own = price_of(prices, gmm_code_distance(items[i].distance)) + number;
                GMM_EACH_VECTOR_OF_GROUP(lane) {
                    u32xn after = (u32xn)i32xn_load(work + at + shortest_tried(length) + lane);
                    u32xn size = (u32xn)i32xn_load(lengths[length] + lane);
                    cheapest = least(cheapest, (i32xn)((after & ~CHOICE) + size + (own - base)));
                }
            }
            int32_t matched = (int32_t)(least_lane(cheapest) + base - rest);
            best = GMM_MIN(best, matched);
        }
        work[at] = rest + best;
        rest = work[at] & ~CHOICE;
    }
    return follow(out, parser, first, end);
}
