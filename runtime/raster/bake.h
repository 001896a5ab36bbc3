/* A model to a sprite. docs/layers.md describes what the layers hold. */
#pragma once

#include "core/pool.h"
#include "image/sprite.h"
#include "raster/camera.h"
#include "raster/model.h"

enum { GMM_MAX_TOON_STEPS = 16, GMM_MAX_PALETTE = 256, GMM_STAMP_TEXELS = 20 };

/* Hashed as bytes, so it has no padding. */
typedef struct {
    gmm_camera camera;
    gmm_vec3 sun; /* toward it, for the colour layer and the ground shadow */
    int rays;
    float reach;
    int ground, antialias;
    float outline; /* how much darker the silhouette is; 0 for none */
    int toon_count, palette_count;
    float toon[GMM_MAX_TOON_STEPS]; /* the only brightnesses that light may have */
    gmm_pixel palette[GMM_MAX_PALETTE];
} gmm_bake_desc;

enum {
    GMM_BAKED_COLOR,
    GMM_BAKED_ALBEDO,
    GMM_BAKED_NORMAL,
    GMM_BAKED_HEIGHT,
    GMM_BAKED_MATERIAL,
    GMM_BAKED_SCREEN_NORMAL,
    GMM_BAKED_MASK, /* only if a material has a mask */
};

/* All three make a tight sprite whose pivot is the model's origin. */
bool gmm_bake(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc, gmm_pool *pool,
              gmm_error *err);
/* What the sun throws on the ground, in this colour. */
#define GMM_SHADOW_COLOR ((gmm_pixel){24, 20, 48, 80})
bool gmm_bake_shadow(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc,
                     gmm_pool *pool, gmm_error *err);
/* The model from above: its top in red and its underside in green, from z0 to z1. */
bool gmm_bake_stamp(gmm_sprite *out, const gmm_model *model, gmm_pool *pool, gmm_error *err);

/* Leaves the model without its holdouts and what is shadowless. They move to triangles, which
   may be where they are. */
void gmm_keep_casters(gmm_triangle *triangles, gmm_model *model);

/* Sets z0 and z1 to a range that holds the model. */
void gmm_bake_set_heights(gmm_sprite_info *info, const gmm_model *model);
