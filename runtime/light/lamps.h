/* A lamp's shadow map. Its directions lie on an unfolded octahedron, straight down in the middle.
   A texel is one exact ray or, where a shadow's edge crosses it, the sum of many: with the share of
   them that gets past the edge, a straight edge stays straight however far it is thrown. */
#pragma once

#include "light/shadows.h"

enum { GMM_LAMP_SIDE = 96, GMM_LAMP_TEXELS = GMM_LAMP_SIDE * GMM_LAMP_SIDE };
enum { GMM_LAMP_FULL = 4095 }; /* the distance that stands for the lamp's radius */

/* The planes of a map, each of 32 bits a texel. */
enum {
    /* From the top: 12 bits of how far all the light gets, 12 of how far a share of it gets, and 8
       of that share. */
    GMM_LAMP_REACH,
    /* For a texel with those right of it and below it, which most look-ups need no more than: in
       the low half, how far all their light gets untinted; in the high, how far any gets. */
    GMM_LAMP_BOUNDS,
    /* One for each pane, as far as any ray needs: the distance at which it starts, over the colour
       that is left behind it as in the sun's map. */
    GMM_LAMP_TINTS,
    GMM_LAMP_PLANES = GMM_LAMP_TINTS + 3,
};

typedef struct {
    gmm_vec3 at;
    float radius;
    float fixture; /* outdoors, the radius of its own post, which casts no shadow */
    int tinted;    /* whether glass counts */
} gmm_lamp;

typedef struct {
    const uint32_t *texels;
    int planes;
} gmm_lamp_map;

/* texels has room for GMM_LAMP_PLANES. Returns how many of them are needed. */
int gmm_lamp_map_trace(uint32_t *texels, const gmm_occluders *occluders, const gmm_lamp *lamp,
                       gmm_pool *pool);
