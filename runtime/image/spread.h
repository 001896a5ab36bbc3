#pragma once

#include "image/image.h"

/* Colours the clear pixels for a lossy encoder, which mixes them into the visible ones. Near a
   sprite they continue its edge, and farther out they fade into each other, which costs few bits.
 */
void gmm_image_spread(const gmm_image *image);
