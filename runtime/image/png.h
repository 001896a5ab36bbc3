#pragma once

#include "core/memory.h"
#include "image/sprite.h"

/* Any kind of PNG to a plain image. Stored values are kept: gamma and profiles are not applied. */
bool gmm_png_decode(gmm_sprite *out, const uint8_t *bytes, size_t size, gmm_error *err);

/* Appends a lossless PNG to out. */
void gmm_png_encode(gmm_buffer *out, const gmm_image *image);
