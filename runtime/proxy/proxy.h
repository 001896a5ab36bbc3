/* Simple geometry that stands in for a baked sprite in a 3D engine. Both records are rows of four
   floats, as a shader reads them. */
#pragma once

#include "core/memory.h"
#include "image/sprite.h"

/* A rectangle of a sprite's pixels that lie near one plane. */
typedef struct {
    float x, y, width, height;
    float z, z_across, z_down, unused; /* in its middle, and its change with each pixel */
    float normal[3], translucency;     /* the means of its pixels' */
} gmm_proxy_patch;

/* In tiles from the model's origin. */
typedef struct {
    float x0, y0, x1, y1, z0, z1, unused[2];
} gmm_proxy_box;

enum { GMM_MOST_PATCHES = 4096, GMM_MOST_BOXES = 256 };

/* Adds patches that cover each pixel that has a height once. Below `least` pixels a side, or more
   if there would be too many, one is cut only to part what lies far apart. */
bool gmm_proxy_patches(gmm_buffer *patches, const gmm_sprite *sprite, int least, gmm_error *err);

/* Adds boxes that fill a stamp. */
void gmm_proxy_boxes(gmm_buffer *boxes, const gmm_sprite *stamp);
