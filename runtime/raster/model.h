/* What is baked: triangles, and the materials and textures that they name. */
#pragma once

#include "mesh/mesh.h"
#include "raster/texture.h"

enum { GMM_MASK_CHANNELS = 3 };

typedef enum {
    GMM_MAP_GLOW,      /* light of its own; it needs no texture */
    GMM_MAP_CLEAR,     /* red is how much shows through, which makes holes */
    GMM_MAP_NORMAL,    /* red is along u, and green along v */
    GMM_MAP_OCCLUSION, /* red */
    GMM_MAP_ROUGHNESS, /* green */
    GMM_MAP_COUNT,
} gmm_map_kind;

/* A texture besides the colour's, and how it lies. Hashed as bytes, so it has no padding. */
typedef struct {
    int texture;    /* among the model's, or -1 */
    float strength; /* 0 where there is no such map */
    gmm_sampler sampler;
    int second_uv;
    float matrix[6]; /* from uv to the texture: u's direction there, v's, and the origin */
} gmm_material_map;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    gmm_pixel color;
    float specular, emissive, bump;
    float translucency; /* foliage: light wraps round it, and its normals lean up */
    float grime;        /* how much darker it is at the ground */
    gmm_pattern pattern;
    gmm_vec2 texture_size; /* in tiles */
    int texture, tile;     /* among the model's textures, or -1 */
    gmm_sampler sampler;
    gmm_pixel glow_color; /* multiplies the glow map */
    gmm_material_map maps[GMM_MAP_COUNT];
    uint8_t mask;        /* the mask layer's channel, from 1; or 0 */
    uint8_t cutoff;      /* where there is less alpha, there is a hole */
    uint8_t one_sided;   /* unseen from behind */
    uint8_t multiplies;  /* the texture is filtered and multiplies the colour; or else covers it */
    uint16_t shadowless; /* rays pass through it */
    uint16_t unlit;
} gmm_material;

typedef struct {
    const gmm_triangle *triangles;
    size_t triangle_count;
    const gmm_material *materials;
    size_t material_count;
    const gmm_texture *textures;
} gmm_model;

static inline float gmm_specular_of(float roughness) {
    return GMM_MAX(0.02F, 0.6F * (1 - roughness) * (1 - roughness));
}

/* Whether it has the textures that it needs, among this many. */
static inline bool gmm_material_holds(const gmm_material *m, int textures) {
    bool holds = m->texture < textures && m->tile < textures &&
                 (m->pattern.kind != GMM_PATTERN_TILE || m->tile >= 0);
    for (int i = 0; i < GMM_MAP_COUNT; i++)
        holds &= m->maps[i].texture < textures;
    return holds;
}

static inline const gmm_material *gmm_material_of(const gmm_model *model, size_t triangle) {
    return &model->materials[model->triangles[triangle].material];
}

/* Where a map, or with NULL the colour's texture, lies at each of a triangle's corners. */
static inline void gmm_map_corners(gmm_vec2 out[3], const gmm_material *material,
                                   const gmm_material_map *map, const gmm_vertex v[3]) {
    for (int i = 0; i < 3; i++) {
        gmm_vec2 size = material->texture_size, uv = {v[i].uv.x / size.x, v[i].uv.y / size.y};
        if (map) {
            const float *m = map->matrix;
            uv = map->second_uv ? v[i].second_uv : uv;
            uv = (gmm_vec2){m[0] * uv.x + m[2] * uv.y + m[4], m[1] * uv.x + m[3] * uv.y + m[5]};
        }
        out[i] = uv;
    }
}

/* For a triangle whose material has a cutoff. b and c weigh its second and third corners. */
bool gmm_hole_at(const gmm_model *model, size_t triangle, float b, float c);
