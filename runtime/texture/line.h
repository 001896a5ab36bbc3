/* What the block formats have in common: each pixel of a 4x4 block is one of a few steps along a
   line between two colours. Encoders let a clear pixel land a little way along, where it shows.
   These lines start at clear, and keep such pixels there. */
#pragma once

#include "texture/texture.h"

enum { GMM_ALL_PIXELS = 0xffff, GMM_RGB = 7, GMM_ALPHA = 8, GMM_RGBA = 15 };

/* The values that a channel of a line's end may have. A code is `bits` bits, with perhaps a digit
   of base three above them. Code 0 is always 0. */
typedef struct {
    int bits;
    bool trit;
    uint8_t value_of[256], code_of[256];
} gmm_range;

/* With a trit, bits is 4 or 6. */
void gmm_range_init(gmm_range *range, int bits, bool trit);

typedef float gmm_rgba __attribute__((vector_size(16)));

/* A block to be matched. */
typedef struct {
    gmm_rgba wanted[16], importance[16];
    unsigned clear;  /* a bit for each such pixel */
    unsigned zeroed; /* a bit for each channel that must be 0 in those */
} gmm_target;

void gmm_target_init(gmm_target *target, const gmm_pixel pixels[16], bool premultiplied);

typedef struct {
    unsigned pixels, channels; /* a bit for each that the line serves */
    int step_bits;             /* 1 to 4 */
    const gmm_range *ranges[4];
} gmm_line;

/* Sets the codes of both ends for the line's channels, and the steps of its pixels. Returns the
   squared error. */
float gmm_line_fit(uint8_t ends[4][2], uint8_t steps[16], const gmm_line *line,
                   const gmm_target *target);

bool gmm_has_clear(const gmm_pixel *pixels, int count);
/* Whether any pixel that is clear would show after decoding. */
bool gmm_clear_shows(const gmm_pixel *wanted, const gmm_pixel *decoded, int count,
                     bool premultiplied);
/* How far along a step is, out of 64. */
int gmm_line_share(int step, int step_bits);
