/* Deflate for rows of pixels. It looks for matches only where a pixel starts, which is several
   times less work than a general compressor does and finds nearly all the same ones. Unlike
   libdeflate's, its blocks can be made side by side and joined. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"

enum { GMM_DEFLATE_WINDOW = 32768, GMM_DEFLATE_MARGIN = 16 };

typedef struct {
    const uint8_t *bytes; /* readable for GMM_DEFLATE_MARGIN past the last row */
    size_t stride;        /* of a row, with its filter byte */
    size_t unit;          /* bytes in a pixel: 1, 3 or 4 */
    size_t history;       /* leading rows that an earlier block holds, for matches to point into */
    size_t count;         /* rows after those */
} gmm_png_rows;

/* Appends the rows as one block that ends on a byte. */
void gmm_png_deflate(gmm_buffer *out, const gmm_png_rows *rows, bool last);
