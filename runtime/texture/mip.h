#pragma once

#include "image/image.h"

/* Fills dst, the next mip level of src, with averages by area that are weighted by alpha. Colour is
   averaged as light, so that fine detail keeps its brightness; data is averaged as it is stored. */
void gmm_mip_shrink(const gmm_image *dst, const gmm_image *src, bool color);
