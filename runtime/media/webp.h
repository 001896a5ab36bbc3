#pragma once

#include "core/memory.h"
#include "image/image.h"

enum { GMM_WEBP_LOSSLESS = -1 };

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int quality;  /* from 0 to 100, or GMM_WEBP_LOSSLESS */
    int optimize; /* take several times as long, for a few percent */
    int spread;   /* clear pixels take their colour from the visible ones; see image/spread.h */
} gmm_webp_desc;

/* Appends a WebP. Alpha is always exact, and unless spread, the colour under clear pixels is kept.
 */
bool gmm_webp_encode(gmm_buffer *out, const gmm_image *image, gmm_webp_desc desc, gmm_error *err);
