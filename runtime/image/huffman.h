/* Writing deflate's blocks (RFC 1951): codes, headers and bits. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

enum { GMM_LITERAL_SYMBOLS = 286, GMM_DISTANCE_SYMBOLS = 30, GMM_END_OF_BLOCK = 256 };

/* Needs eight bytes of room past the last one written. */
typedef struct {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} gmm_bit_writer;

/* At most 56 bits may be put between flushes. */
static inline void gmm_bits_put(gmm_bit_writer *writer, uint64_t bits, unsigned count) {
    writer->bits |= bits << writer->count;
    writer->count += count;
}

static inline void gmm_bits_flush(gmm_bit_writer *writer) {
    uint64_t little = htole64(writer->bits);
    memcpy(writer->at, &little, sizeof little);
    writer->at += writer->count / 8;
    writer->bits >>= writer->count & 56;
    writer->count &= 7;
}

typedef struct {
    uint16_t bits[GMM_LITERAL_SYMBOLS]; /* reversed, ready to put */
    uint8_t lengths[GMM_LITERAL_SYMBOLS];
} gmm_huffman;

/* A complete code, none of it longer than limit, for the symbols whose counts are not zero. */
void gmm_huffman_build(gmm_huffman *code, const uint32_t *counts, int symbols, int limit);

static inline void gmm_huffman_put(gmm_bit_writer *writer, const gmm_huffman *code,
                                   unsigned symbol) {
    gmm_bits_put(writer, code->bits[symbol], code->lengths[symbol]);
}

/* What follows a dynamic block's three bits of type. At most 600 bytes. */
void gmm_huffman_put_header(gmm_bit_writer *writer, const gmm_huffman *literals,
                            const gmm_huffman *distances);
