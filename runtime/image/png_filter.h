/* PNG's row filters (RFC 2083, section 6). unit is the bytes in a pixel, at least 1. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/dispatch.h"

enum { GMM_PNG_NONE, GMM_PNG_SUB, GMM_PNG_UP, GMM_PNG_AVERAGE, GMM_PNG_PAETH, GMM_PNG_FILTERS };

/* Returns the sum of the residuals' sizes. The rows must have unit zeros before them. */
GMM_SIMD_DECLARE(uint32_t, gmm_png_filter, uint8_t *to, const uint8_t *row, const uint8_t *above,
                 size_t size, size_t unit, int filter);
/* Red, green and blue, without alpha. */
GMM_SIMD_DECLARE(void, gmm_png_drop_alpha, uint8_t *to, const uint8_t *pixels, size_t count);
