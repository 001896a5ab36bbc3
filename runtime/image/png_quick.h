/* The usual kinds of PNG, decoded in about half of libpng's time. */
#pragma once

#include "image/sprite.h"

/* Takes a sound file of 8 bits a channel that is not interlaced. False for any other, which is left
   to libpng, with its leniency and its messages. */
bool gmm_png_decode_quickly(gmm_sprite *out, const uint8_t *bytes, size_t size);
