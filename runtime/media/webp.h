#pragma once

#include "core/memory.h"
#include "image/image.h"

enum { GMM_WEBP_LOSSLESS = -1 };

/* Appends a WebP of a quality from 0 to 100, or GMM_WEBP_LOSSLESS. Alpha is always exact, and the
   colour under clear pixels is kept. */
bool gmm_webp_encode(gmm_buffer *out, const gmm_image *image, int quality, gmm_error *err);
