/* The general shapes. Every primitive of the Lua library is one of these. */
#pragma once

#include "mesh/mesh.h"

/* materials are for the faces -x, +x, -y, +y, -z, +z. */
void gmm_mesh_add_box(gmm_mesh *mesh, const gmm_style *style, gmm_bounds box,
                      const uint16_t materials[6]);

/* A flat outline swept along a direction. */
void gmm_mesh_add_prism(gmm_mesh *mesh, const gmm_style *style, const gmm_vec3 *outline,
                        size_t count, gmm_vec3 sweep, uint16_t end_material);

typedef struct {
    const gmm_vec2 *profile; /* radius and height. If it does not close, its ends are capped */
    size_t count;
    int sides;
    gmm_vec3 at;
    float jitter; /* moves each vertex by up to this, for rocks and foliage */
    uint32_t seed;
    uint16_t end_material;
} gmm_lathe_desc;

void gmm_mesh_add_lathe(gmm_mesh *mesh, const gmm_style *style, const gmm_lathe_desc *desc);

/* A circle on the way along a profile. */
typedef struct {
    gmm_vec2 at, normal; /* outward and upward */
    float distance;      /* from the profile's start */
    size_t point;        /* of the profile, whose jitter it shares */
} gmm_lathe_ring;

/* For shapes that change a lathe's profile, and keep its uv. */
void gmm_mesh_add_lathe_band(gmm_mesh *mesh, const gmm_style *style, const gmm_lathe_desc *desc,
                             gmm_lathe_ring from, gmm_lathe_ring to);
gmm_face_map gmm_lathe_end_map(const gmm_lathe_desc *desc, bool last, bool fit);

typedef struct {
    const gmm_vec3 *path;
    const float *radii; /* one for each point */
    size_t count;
    int sides;
    uint16_t end_material;
} gmm_tube_desc;

void gmm_mesh_add_tube(gmm_mesh *mesh, const gmm_style *style, const gmm_tube_desc *desc);

typedef struct {
    const gmm_vec3 *positions;
    const gmm_vec3 *normals; /* NULL: flat, or averaged over the faces if the style is smooth */
    const gmm_vec2 *uvs;     /* NULL: planar */
    size_t vertex_count;
    const uint32_t *indices; /* three for each triangle */
    size_t index_count;
} gmm_indexed_desc;

void gmm_mesh_add_indexed(gmm_mesh *mesh, const gmm_style *style, const gmm_indexed_desc *desc);
