/* The alphabets of deflate (RFC 1951, section 3.2.5). */
#pragma once

#include <stdint.h>

enum { GMM_SHORTEST_MATCH = 3, GMM_LONGEST_MATCH = 258, GMM_DEFLATE_WINDOW = 32768 };

/* Both alphabets in one: bytes, the end of a block and lengths, and then distances. */
enum {
    GMM_END_OF_BLOCK = 256,
    GMM_FIRST_LENGTH = 257,
    GMM_FIRST_DISTANCE = 288,
    GMM_DISTANCE_SYMBOLS = 30,
    GMM_SYMBOLS = GMM_FIRST_DISTANCE + GMM_DISTANCE_SYMBOLS
};

/* Bytes that repeat earlier ones. In a parse, a length of 1 is the byte that distance holds. */
typedef struct {
    uint16_t length, distance;
} gmm_match;

typedef struct {
    int symbol, extra_bits, extra;
} gmm_coded;

/* Each symbol stands for a range, and the ranges double after every 2^fineness symbols. */
static inline gmm_coded gmm_code_range(int first, unsigned value, int fineness) {
    int bits = 31 - __builtin_clz(value | 1U << fineness) - fineness;
    return (gmm_coded){first + (bits << fineness) + (int)(value >> bits), bits,
                       (int)(value & ((1U << bits) - 1))};
}

static inline gmm_coded gmm_code_length(int length) {
    return length == GMM_LONGEST_MATCH
               ? (gmm_coded){285, 0, 0}
               : gmm_code_range(GMM_FIRST_LENGTH, length - GMM_SHORTEST_MATCH, 2);
}

static inline gmm_coded gmm_code_distance(int distance) {
    return gmm_code_range(GMM_FIRST_DISTANCE, distance - 1, 1);
}
