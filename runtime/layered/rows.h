/* The arithmetic of drawing layers, on rows of floats. */
#pragma once

#include <stdint.h>

#include "core/dispatch.h"

enum { GMM_MOST_COLORS = 4, GMM_ROW_GROUP = 8 };

/* What a layer does to the alpha below it: Porter and Duff's operators. */
#define GMM_OPERATOR_NAMES "over", "atop", "keep", "erase", "plus"
enum { GMM_OVER, GMM_ATOP, GMM_KEEP, GMM_ERASE, GMM_PLUS };

typedef struct {
    float *color[GMM_MOST_COLORS], *alpha;
} gmm_row;

/* The part of a row to work on. Both ends are multiples of GMM_ROW_GROUP. */
typedef struct {
    int from, to, colors;
} gmm_stretch;

GMM_SIMD_DECLARE(void, gmm_row_fill, float *out, float value, int count);
/* Bytes that lie `step` apart, to values from 0 to 1. */
GMM_SIMD_DECLARE(void, gmm_row_widen, float *out, const uint8_t *bytes, int step, int count);
GMM_SIMD_DECLARE(void, gmm_row_multiply, float *out, const float *by, gmm_stretch part);
/* Without the clear groups at either end. */
GMM_SIMD_DECLARE(gmm_stretch, gmm_row_covered, const float *alpha, gmm_stretch part);
/* Sets the colours of out, which may be row, to those of a premultiplied row. */
GMM_SIMD_DECLARE(void, gmm_row_straighten, const gmm_row *out, const gmm_row *row,
                 gmm_stretch part);

/* Draws straight colours on premultiplied ones. Where both have alpha, mixed takes the place of top
   and counts by mixed_opacity. */
GMM_SIMD_DECLARE(void, gmm_row_draw, const gmm_row *under, const gmm_row *top, const gmm_row *mixed,
                 gmm_stretch part, int operation, float opacity, float mixed_opacity);
/* Moves one premultiplied row toward another, by share times opacity. */
GMM_SIMD_DECLARE(void, gmm_row_fade, const gmm_row *row, const gmm_row *toward, const float *share,
                 gmm_stretch part, float opacity);
/* Four bytes a pixel. It writes whole groups. */
GMM_SIMD_DECLARE(void, gmm_row_narrow, void *out, const float *const channels[4], int count);
