/* Writing deflate's blocks, each with the Huffman codes that suit it. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"
#include "deflate/symbols.h"

/* Zeroed is empty. */
typedef struct {
    gmm_buffer bytes;
    uint64_t waiting;
    int waiting_count;
} gmm_bits;

/* Moves all of more to the end of out. */
void gmm_bits_append(gmm_bits *out, gmm_bits *more);
/* Fills the last byte with zeros. */
void gmm_bits_finish(gmm_bits *out);

typedef struct {
    uint32_t of[GMM_SYMBOLS];
} gmm_symbol_counts;

void gmm_block_count(gmm_symbol_counts *counts, const gmm_match *parse, size_t count);
/* The length of each symbol's code, or 0 if it has none. */
void gmm_block_code_lengths(uint8_t lengths[GMM_SYMBOLS], const gmm_symbol_counts *counts);
/* One whole code of at most longest bits, for a writer that has a head of its own. */
void gmm_block_fit_code(uint16_t *codes, uint8_t *lengths, const uint32_t *counts, int symbols,
                        int longest);
/* About the size of a block in bits, less the extra bits of its matches. */
size_t gmm_block_estimate(const gmm_symbol_counts *counts);
void gmm_block_write(gmm_bits *out, const gmm_match *parse, size_t count, bool last);
