/* What is baked: triangles, and the materials and textures that they name. */
#pragma once

#include "mesh/mesh.h"
#include "raster/texture.h"

enum { GMM_MASK_CHANNELS = 3 };

/* Hashed as bytes, so it has no padding. */
typedef struct {
    gmm_pixel color;
    float specular, emissive, bump;
    float translucency; /* foliage: light wraps round it, and its normals lean up */
    float grime;        /* how much darker it is at the ground */
    gmm_pattern pattern;
    gmm_vec2 texture_size;   /* in tiles */
    int texture, tile, glow; /* among the model's textures, or -1 */
    gmm_pixel glow_color;    /* multiplies the glow texture, which shines by itself */
    int mask;                /* the mask layer's channel, from 1; or 0 */
    uint8_t wrap[2];
    uint8_t cutoff;      /* texels with less alpha are holes */
    uint8_t one_sided;   /* unseen from behind */
    uint16_t multiplies; /* the texture is filtered and multiplies the colour; or else covers it */
    uint16_t shadowless; /* rays pass through it */
} gmm_material;

typedef struct {
    const gmm_triangle *triangles;
    size_t triangle_count;
    const gmm_material *materials;
    size_t material_count;
    const gmm_texture *textures;
} gmm_model;

/* Whether it has the textures that it needs, among this many. */
static inline bool gmm_material_holds(const gmm_material *m, int textures) {
    return m->texture < textures && m->tile < textures && m->glow < textures &&
           (!m->cutoff || m->texture >= 0) && (m->pattern.kind != GMM_PATTERN_TILE || m->tile >= 0);
}

static inline const gmm_material *gmm_material_of(const gmm_model *model, size_t triangle) {
    return &model->materials[model->triangles[triangle].material];
}

/* For a triangle whose material has a cutoff. b and c weigh its second and third corners. */
static inline bool gmm_hole_at(const gmm_model *model, size_t triangle, float b, float c) {
    const gmm_vertex *v = model->triangles[triangle].corners;
    const gmm_material *material = gmm_material_of(model, triangle);
    gmm_vec2 change = gmm_uv_change(v, b, c), size = material->texture_size;
    gmm_vec2 uv = {(v[0].uv.x + change.x) / size.x, (v[0].uv.y + change.y) / size.y};
    return gmm_texel_at(&model->textures[material->texture].image, material->wrap, uv).a <
           material->cutoff;
}
