/* Both fill dst, at its own size, from src. */
#pragma once

#include "image/image.h"

void gmm_resize_nearest(const gmm_image *dst, const gmm_image *src);

/* Area average when shrinking, bilinear when enlarging. Colours are weighted by alpha, so clear
   pixels leave no dark fringe. */
void gmm_resize_smooth(const gmm_image *dst, const gmm_image *src);
