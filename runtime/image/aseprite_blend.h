/* Blend modes as Aseprite draws them (src/doc/blend_funcs.cpp in its repository). It mixes by alpha
   in another way than the W3C, and works in whole numbers. */
#pragma once

#include "image/blend.h"

/* As gmm_image_blend. */
void gmm_aseprite_blend(const gmm_image *dst, const gmm_image *src, int x, int y, int mode,
                        int opacity);
