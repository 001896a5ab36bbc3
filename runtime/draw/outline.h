/* A line round what is at least half opaque. */
#pragma once

#include "image/sprite.h"

enum { GMM_OUTLINE_MAX = 120 };
enum { GMM_EDGE_AUTO, GMM_EDGE_HARD, GMM_EDGE_SMOOTH };

typedef struct {
    gmm_pixel color;
    float width;
    int inside, square, edge;
} gmm_outline_desc;

/* Works in place. In a layer of data, a new pixel takes the value of the nearest old one,
   but the line has no place in a palette. */
void gmm_outline(const gmm_sprite *sprite, const gmm_outline_desc *desc);
