/* Distance fields of a merged shape, over a rectangle of pixels that holds it. Distances are in
   pixels from each pixel's centre, positive in the ink. */
#pragma once

#include "font/shape.h"
#include "image/image.h"

/* The true distance of each pixel, held to +-reach. The caller frees them. */
float *gmm_field_distances(const gmm_shape *shape, gmm_rect box, double reach);

/* Paints an opaque field whose three channels' median keeps corners sharp (Chlumsky, "Shape
   Decomposition for Multi-channel Distance Fields", 2015). 0 to 255 spans `range` pixels. It sets
   the edges' channels. */
void gmm_field_paint_multi(const gmm_image *image, gmm_shape *shape, gmm_rect box, double range);
