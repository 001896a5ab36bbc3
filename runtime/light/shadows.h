/* Shadow maps, each texel of which is one exact ray. Pixels then only look them up, which makes
   soft edges and light shafts cheap, and lets every hour share the lamps' maps. */
#pragma once

#include "core/pool.h"
#include "light/view.h"
#include "light/volume.h"

/* What stops light: a room's volume or, where that is NULL, the field and the panes. */
typedef struct {
    const gmm_volume *volume;
    gmm_image field;
    const gmm_pane *panes;
    size_t pane_count;
} gmm_occluders;

enum { GMM_SUN_DEPTH_SHIFT = 18, GMM_SUN_DEPTHS = 1 << 14, GMM_SUN_TINTS = 63 };
enum { GMM_SUN_LAYERS = 4 };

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

enum { GMM_LAMP_SIDE = 96, GMM_LAMP_TEXELS = GMM_LAMP_SIDE * GMM_LAMP_SIDE, GMM_MAX_LAMPS = 64 };

typedef struct {
    gmm_vec3 at;
    float radius;
} gmm_lamp;

/* Fills GMM_LAMP_TEXELS for each lamp: how far its light gets, with 65535 for its radius. The
   directions lie on an unfolded octahedron, straight down in the middle. */
void gmm_lamp_maps_trace(uint16_t *maps, const gmm_occluders *occluders, const gmm_lamp *lamps,
                         size_t count, gmm_pool *pool);
