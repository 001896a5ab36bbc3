/* The 4x4 blocks with alpha that both ASTC and Basis's UASTC can hold, as the UASTC specification
   lists them. A block whose clear pixels an encoder let show is made again as one of these. */
#pragma once

#include "texture/line.h"

enum { GMM_SPLITS = 30, GMM_FIRST_SHAPE = 9, GMM_SHAPES = 9 };

typedef struct {
    int parts;  /* 2 if the pixels are split between two lines */
    int planes; /* 2 if one channel has a line of its own */
    int step_bits, end_bits;
    bool end_trit, grey;
} gmm_shape;

/* By UASTC's mode, from GMM_FIRST_SHAPE. */
extern const gmm_shape GMM_SHAPE_OF[GMM_SHAPES];

typedef struct {
    uint16_t seed;   /* by which ASTC knows it */
    uint16_t pixels; /* a bit for each in the second part */
} gmm_split;

extern const gmm_split GMM_SPLIT_OF[GMM_SPLITS];

typedef struct {
    int shape, split;
    uint8_t ends[2][4][2]; /* codes, by part and channel */
    uint8_t steps[2][16];  /* by plane; the second is alpha's */
} gmm_shaped;

typedef struct {
    gmm_range ranges[GMM_SHAPES];
    bool premultiplied;
} gmm_shaper;

void gmm_shaper_init(gmm_shaper *shaper, bool premultiplied);
/* The nearest block in which clear pixels are exactly clear. It is never grey. */
gmm_shaped gmm_shape_block(const gmm_shaper *shaper, const gmm_pixel pixels[16]);
/* A bit for each pixel of a part. */
unsigned gmm_shaped_part(const gmm_shaped *block, int part);
/* Swaps the ends of one line, which leaves the pixels as they were. */
void gmm_shaped_reverse(gmm_shaped *block, int part, int plane);
