/* The EXIF orientation: 1 is upright, 2 to 4 are mirrored, and 5 to 8 lie on their side. */
#pragma once

#include "image/sprite.h"

/* From a TIFF block, with or without "Exif\0\0" before it. 0 where it gives none. */
int gmm_exif_orientation(const uint8_t *exif, size_t size);

void gmm_turn_upright(gmm_sprite *sprite, int orientation);
