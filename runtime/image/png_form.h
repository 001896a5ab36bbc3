/* What a plan means for a PNG's bytes: its rows before filtering, and the chunks round them. */
#pragma once

#include "image/png.h"

/* A plan's types, by their numbers in the file. */
enum { GMM_PNG_GREY, GMM_PNG_RGB = 2, GMM_PNG_INDEXED, GMM_PNG_GREY_ALPHA, GMM_PNG_RGBA = 6 };

bool gmm_png_is_opaque(const gmm_image *image);
bool gmm_png_is_grey(const gmm_image *image);
/* The bytes in a pixel, at least 1. */
size_t gmm_png_unit(const gmm_png_plan *plan);
/* The bytes in a row, with the one that names its filter. */
size_t gmm_png_stride(const gmm_png_plan *plan);
/* indices has one for each of the image's pixels, if the plan is indexed. */
void gmm_png_store_row(uint8_t *to, const gmm_png_plan *plan, const gmm_image *image,
                       const uint8_t *indices, size_t y);

/* Writes all that comes before the deflated rows. Returns where they start. */
size_t gmm_png_open_file(gmm_buffer *out, const gmm_png_plan *plan);
void gmm_png_close_file(gmm_buffer *out, size_t start);
/* The deflater needed room for the worst case, and many results may wait to be written. */
void gmm_png_shrink(gmm_buffer *out);
