/* A zlib stream for bytes that repeat nothing but the byte before them, such as the filtered rows
   of footage. It has one Huffman code, fitted to a sample, and looks for no other match. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"
#include "deflate/symbols.h"

/* The tokens are deflate's literals, the block's end and its lengths, and then two for a match of
   each length: its head is the length's code, and its tail the extra bits and the distance. */
enum {
    GMM_RUN_SYMBOLS = 286,
    GMM_RUN_HEADS = GMM_RUN_SYMBOLS,
    GMM_RUN_TAILS = GMM_RUN_HEADS + GMM_LONGEST_MATCH + 1,
    GMM_RUN_TOKENS = GMM_RUN_TAILS + GMM_LONGEST_MATCH + 1
};

typedef struct {
    uint16_t codes[GMM_RUN_TOKENS];
    uint8_t lengths[GMM_RUN_TOKENS];
} gmm_run_code;

/* Returns about how many bytes the sample would take. */
size_t gmm_runs_fit(gmm_run_code *code, const uint8_t *sample, size_t size);

typedef struct {
    gmm_buffer *out;
    const gmm_run_code *code;
    uint64_t bits; /* those that do not fill a byte yet */
    unsigned count;
    uint32_t checksum;
} gmm_run_deflater;

gmm_run_deflater gmm_runs_open(gmm_buffer *out, const gmm_run_code *code);
void gmm_runs_add(gmm_run_deflater *z, const uint8_t *bytes, size_t size, bool last);
