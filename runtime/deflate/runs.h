/* A zlib stream for bytes that repeat nothing but the four before them, such as the filtered rows
   of footage. It has one Huffman code, fitted to a sample, and looks for no other match. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"

enum { GMM_RUN_SYMBOLS = 286 }; /* literals, the block's end and lengths */

typedef struct {
    uint16_t codes[GMM_RUN_SYMBOLS];
    uint8_t lengths[GMM_RUN_SYMBOLS];
} gmm_run_code;

void gmm_runs_fit(gmm_run_code *code, const uint8_t *sample, size_t size);

typedef struct {
    gmm_buffer *out;
    const gmm_run_code *code;
    uint64_t bits; /* those that do not fill a byte yet */
    unsigned count;
    uint32_t checksum;
} gmm_run_deflater;

gmm_run_deflater gmm_runs_open(gmm_buffer *out, const gmm_run_code *code);
void gmm_runs_add(gmm_run_deflater *z, const uint8_t *bytes, size_t size, bool last);
