/* What is baked: triangles, and the materials and textures that they name. */
#pragma once

#include "mesh/mesh.h"
#include "raster/texture.h"

enum { GMM_MASK_CHANNELS = 3, GMM_MAX_SHADES = 8 };

typedef enum {
    GMM_MAP_GLOW,      /* light of its own; it needs no texture */
    GMM_MAP_CLEAR,     /* red is how much shows through, which makes holes unless it is glass */
    GMM_MAP_NORMAL,    /* red is along u, and green along v */
    GMM_MAP_OCCLUSION, /* red */
    GMM_MAP_ROUGHNESS, /* green */
    GMM_MAP_METAL,     /* blue */
    GMM_MAP_THICKNESS, /* green */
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
    /* For the HD look, in glTF's terms. Reflectance is against that of most things. */
    float metal, roughness, reflectance, opacity, transmission;
    gmm_vec3 absorption; /* by glass, on the way through */
    gmm_pattern pattern;
    gmm_vec2 texture_size; /* in tiles */
    int texture, tile;     /* among the model's textures, or -1 */
    gmm_sampler sampler;
    gmm_pixel glow_color; /* multiplies the glow map */
    gmm_material_map maps[GMM_MAP_COUNT];
    uint8_t mask;       /* the mask layer's channel, from 1; or 0 */
    uint8_t cutoff;     /* where there is less alpha, there is a hole */
    uint8_t one_sided;  /* unseen from behind */
    uint8_t multiplies; /* the texture is filtered and multiplies the colour; or else covers it */
    uint8_t shadowless; /* rays pass through it */
    uint8_t unlit;
    uint8_t blends; /* in the HD look, its alpha lets what is behind it show */
    /* For the pixel look: its number in the ramp layer, and any shades of its own, which are
     * opaque. */
    uint8_t swap;
    gmm_pixel ramp[GMM_MAX_SHADES];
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

/* The nearest texel of a map, or with NULL of the colour's texture. b and c weigh the triangle's
   second and third corners, here and below. */
gmm_pixel gmm_texel_under(const gmm_model *model, size_t triangle, const gmm_material_map *map,
                          float b, float c);
/* Of its texture and vertex colours, from 0 to 255. */
float gmm_alpha_at(const gmm_model *model, size_t triangle, float b, float c);
/* For a triangle whose material has a cutoff. */
bool gmm_hole_at(const gmm_model *model, size_t triangle, float b, float c);
