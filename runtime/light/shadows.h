/* The sun's shadow map, each texel of which is one exact ray. Pixels then only look it up, which
   makes soft edges and light shafts cheap. */
#pragma once

#include "core/pool.h"
#include "light/relief.h"
#include "light/view.h"
#include "light/volume.h"

/* What stops light: a room's volume or, where that is NULL, the field and the panes; and the
   relief, if the ground has one. */
typedef struct {
    const gmm_volume *volume;
    gmm_field_view field;
    const gmm_relief *relief;
    const gmm_pane *panes;
    size_t pane_count;
} gmm_occluders;

enum { GMM_SUN_DEPTH_SHIFT = 18, GMM_SUN_DEPTHS = 1 << 14, GMM_SUN_TINTS = 63 };
enum { GMM_SUN_LAYERS = 4, GMM_TINT_CLEAR = (1 << GMM_SUN_DEPTH_SHIFT) - 1 };

/* Six bits each of blue, green and red. */
static inline uint32_t gmm_tint_bits(gmm_vec3 tint) {
    uint32_t red = (uint32_t)(GMM_CLAMP(tint.x, 0, 1) * GMM_SUN_TINTS + 0.5F);
    uint32_t green = (uint32_t)(GMM_CLAMP(tint.y, 0, 1) * GMM_SUN_TINTS + 0.5F);
    return (uint32_t)(GMM_CLAMP(tint.z, 0, 1) * GMM_SUN_TINTS + 0.5F) << 12 | green << 6 | red;
}

/* The scene as the sun sees it. A point p is at (u . p, v . p, depth . p) + offset, in texels and
   levels of depth. Panes cut a ray into stretches, one to a layer. A texel holds the depth at which
   its stretch ends over six bits each of the blue, green and red in it, or 0 if there is none. */
typedef struct {
    int width, height;
    gmm_vec3 u, v, depth, offset;
    uint32_t *texels; /* layer after layer; the caller frees it */
    int layers;       /* as many as any ray needs */
} gmm_sun_map;

/* Covers the room or, outdoors, the view, with about `density` texels a tile. sun is a unit vector
   toward it, above the horizon and not overhead. */
gmm_sun_map gmm_sun_map_trace(const gmm_occluders *occluders, const gmm_view *view, gmm_vec3 sun,
                              float density, gmm_pool *pool);
