/* Finds the parts on a keyed sheet, and tells how alike parts are. */
#pragma once

#include "core/memory.h"
#include "core/pool.h"
#include "image/image.h"

enum { GMM_SHEET_MAX_PIECES = 1024 };

/* Stored as bytes, so it has no padding. */
typedef struct {
    gmm_rect box;
    int cell; /* row by row, from 0; or -1 for a speck, whose box is only its first pixel */
    int area; /* in pixels */
} gmm_piece;

/* Islands nearer each other than 1.5% of a cell make one piece, and specks are dropped. labels has
   the sheet's size, and gets each pixel's piece, from 1, in red and green. Appends the pieces,
   and then the specks that are more than dust. */
bool gmm_segment_sheet(const gmm_image *labels, gmm_buffer *pieces, const gmm_image *sheet,
                       int columns, int rows, gmm_error *err);

/* Fills dst with that piece alone, from the sheet's pixels at (x, y). */
void gmm_segment_cut(const gmm_image *dst, const gmm_image *sheet, const gmm_image *labels,
                     int piece, int x, int y);

/* Each is 0..1, and stored as bytes. */
typedef struct {
    float shape, mirrored_shape; /* the overlap of the outlines, each stretched to a square */
    float color, mirrored_color; /* the mean difference where they overlap */
    float aspect, size;          /* the lesser over the greater */
} gmm_resemblance;

/* Fills count x count resemblances. An empty image resembles nothing. */
void gmm_compare_parts(gmm_resemblance *out, const gmm_image *parts, size_t count, gmm_pool *pool);
