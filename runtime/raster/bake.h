/* A model to a sprite. docs/layers.md describes what the layers hold. */
#pragma once

#include "core/pool.h"
#include "image/sprite.h"
#include "raster/camera.h"
#include "raster/lights.h"
#include "raster/model.h"

enum { GMM_MAX_TOON_STEPS = 16, GMM_MAX_PALETTE = 256, GMM_STAMP_TEXELS = 20 };

typedef enum { GMM_STYLE_PLAIN, GMM_STYLE_HD, GMM_STYLE_PIXEL } gmm_style_kind;

/* What only the pixel look has. */
typedef struct {
    int shades;
    float hue_shift, dither;
    gmm_pixel outline_color; /* clear for each ramp's own */
    int outside, depth_lines, crease_lines, part_lines;
    int details, tidy, ramp_layer;
} gmm_pixel_look;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    gmm_camera camera;
    int style;
    gmm_lights lights;
    int rays;
    float reach;
    int ground, antialias;
    float outline;       /* how much darker the silhouette is; 0 for none */
    float outline_width; /* in tiles, for the HD look */
    gmm_pixel_look pixel;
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
    GMM_BAKED_LAYERS, /* which every bake has. After them may come mask, and then orm or ramp */
};

/* All three make a tight sprite whose pivot is the model's origin. */
bool gmm_bake(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc, gmm_pool *pool,
              gmm_error *err);
/* How far a shadow falls for each tile of height. */
static inline gmm_vec2 gmm_shadow_slide(gmm_vec3 toward) {
    float rise = GMM_MAX(toward.z, 0.09F);
    return (gmm_vec2){-toward.x / rise, -toward.y / rise};
}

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
