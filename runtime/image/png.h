#pragma once

#include "core/memory.h"
#include "core/pool.h"
#include "image/sprite.h"

#define GMM_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

/* Any kind of PNG to a plain image. Stored values are kept: gamma and profiles are not applied.
   For a PNG of 16 bits, deep may be given: it gets the RGBA samples, which the caller frees even on
   failure, and out gets only their alpha. */
bool gmm_png_decode(gmm_sprite *out, uint8_t **deep, const uint8_t *bytes, size_t size,
                    gmm_error *err);

/* Appends a lossless PNG to out: indexed for 256 colours or fewer, else RGB if it is opaque. If the
   image is unpinned, the bytes may depend on the processor, and come sooner. */
void gmm_png_encode(gmm_buffer *out, const gmm_image *image, bool unpinned, gmm_pool *pool);
