/* Triangle soups, in tiles, z up. A solid's triangles wind so that (b - a) x (c - a) points out. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"
#include "core/vec.h"

enum {
    GMM_MESH_MAX_TRIANGLES = 2000000,
    GMM_MATERIAL_OF_CUT = 0xffff, /* a cutter's face takes the material that it cuts */
};

typedef struct {
    gmm_vec3 position, normal;
    gmm_vec2 uv;        /* in tiles along the surface; on a wall, v is the height */
    uint8_t shade[4];   /* the vertex colour in sRGB, as what it takes from opaque white */
    gmm_vec2 second_uv; /* for an import's maps that do not lie as its colour does */
} gmm_vertex;

static inline gmm_vec2 gmm_uv_mix(gmm_vec2 a, gmm_vec2 b, float t) {
    return (gmm_vec2){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

static inline gmm_vertex gmm_vertex_mix(gmm_vertex a, gmm_vertex b, float t) {
    gmm_vertex mixed = {vec3_mix(a.position, b.position, t),
                        vec3_unit(vec3_mix(a.normal, b.normal, t)), gmm_uv_mix(a.uv, b.uv, t),
                        .second_uv = gmm_uv_mix(a.second_uv, b.second_uv, t)};
    for (int i = 0; i < 4; i++)
        mixed.shade[i] = (uint8_t)(a.shade[i] + (b.shade[i] - a.shade[i]) * t + 0.5F);
    return mixed;
}

/* Set in the part of a shape that is not an import: its uv is in tiles, and if it is open, it is
   meant to be. */
static const uint32_t GMM_PART_MODELLED = 1U << 31;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    gmm_vertex corners[3];
    uint32_t part; /* the primitive it came from */
    uint16_t material;
    uint8_t solid;   /* whether that primitive has an inside */
    uint8_t holdout; /* it hides and shades the rest, but is not drawn; dress/ numbers gear by it */
} gmm_triangle;

typedef GMM_LIST(gmm_triangle) gmm_mesh;

/* What a primitive gives all its triangles. */
typedef struct {
    uint32_t part;
    uint16_t material;
    bool solid, smooth;
    bool fit; /* uv runs from 0 to 1 over each face, for pictures */
    uint8_t holdout;
} gmm_style;

/* x' = x x_axis + y y_axis + z z_axis + origin */
typedef struct {
    gmm_vec3 x_axis, y_axis, z_axis, origin;
} gmm_transform;

typedef struct {
    gmm_vec3 min, max;
} gmm_bounds;

static inline gmm_bounds gmm_bounds_join(gmm_bounds a, gmm_bounds b) {
    return (gmm_bounds){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

static inline bool gmm_bounds_touch(gmm_bounds a, gmm_bounds b, float margin) {
    return vec3_largest(vec3_sub(vec3_max(a.min, b.min), vec3_min(a.max, b.max))) < margin;
}

static inline gmm_bounds gmm_bounds_with(gmm_bounds bounds, gmm_vec3 point) {
    return (gmm_bounds){vec3_min(bounds.min, point), vec3_max(bounds.max, point)};
}

static inline gmm_vec3 gmm_transform_direction(const gmm_transform *t, gmm_vec3 v) {
    return vec3_step(vec3_step(vec3_scale(t->x_axis, v.x), t->y_axis, v.y), t->z_axis, v.z);
}

static inline gmm_vec3 gmm_transform_point(const gmm_transform *t, gmm_vec3 point) {
    return vec3_add(gmm_transform_direction(t, point), t->origin);
}

/* Normals go by the cofactors, which hold under uneven scale. A mirror turns them inward. */
static inline gmm_transform gmm_transform_cofactors(const gmm_transform *t) {
    return (gmm_transform){vec3_cross(t->y_axis, t->z_axis), vec3_cross(t->z_axis, t->x_axis),
                           vec3_cross(t->x_axis, t->y_axis), .origin = {0}};
}

static inline bool gmm_transform_mirrors(const gmm_transform *t) {
    return vec3_dot(t->x_axis, vec3_cross(t->y_axis, t->z_axis)) < 0;
}

/* inner, then outer. */
gmm_transform gmm_transform_chain(const gmm_transform *outer, const gmm_transform *inner);

/* From the first corner's uv to that of the point where the others have the weights b and c. */
static inline gmm_vec2 gmm_uv_change(const gmm_vec2 uv[3], float b, float c) {
    return (gmm_vec2){(uv[1].x - uv[0].x) * b + (uv[2].x - uv[0].x) * c,
                      (uv[1].y - uv[0].y) * b + (uv[2].y - uv[0].y) * c};
}

static inline gmm_vec2 gmm_uv_at(const gmm_vec2 uv[3], float b, float c) {
    gmm_vec2 change = gmm_uv_change(uv, b, c);
    return (gmm_vec2){uv[0].x + change.x, uv[0].y + change.y};
}

static inline bool gmm_has_area(gmm_vec3 a, gmm_vec3 b, gmm_vec3 c) {
    gmm_vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    return !(vec3_dot(normal, normal) < 1e-20F);
}

/* Its length is twice the area. */
static inline gmm_vec3 gmm_triangle_normal(const gmm_triangle *triangle) {
    const gmm_vertex *c = triangle->corners;
    return vec3_cross(vec3_sub(c[1].position, c[0].position),
                      vec3_sub(c[2].position, c[0].position));
}

static inline bool gmm_triangle_has_area(const gmm_triangle *triangle) {
    gmm_vec3 normal = gmm_triangle_normal(triangle);
    return !(vec3_dot(normal, normal) < 1e-20F);
}

/* Puts another mesh's triangles in place of those from first up to end. */
void gmm_mesh_replace(gmm_mesh *mesh, size_t first, size_t end, const gmm_mesh *other);

/* Drops a triangle with no area. Unless the style is smooth, the normals become the face's. */
void gmm_mesh_add(gmm_mesh *mesh, const gmm_style *style, gmm_vertex a, gmm_vertex b, gmm_vertex c);

/* A flat polygon, concave or not, whose edges do not cross. */
void gmm_mesh_add_polygon(gmm_mesh *mesh, const gmm_style *style, const gmm_vec3 *points,
                          size_t count);

/* Patterns lie along the level direction of a face and up its slope; on a floor, along x and y. */
gmm_vec2 gmm_planar_uv(gmm_vec3 point, gmm_vec3 normal);

/* A unit vector, or zero. */
gmm_vec3 gmm_polygon_normal(const gmm_vec3 *points, size_t count);

/* How a flat face lays out its uv, for what continues it. */
typedef struct {
    gmm_vec3 normal;
    gmm_vec2 low, high; /* the planar uv that a fitted picture covers; else an empty range */
} gmm_face_map;

gmm_face_map gmm_face_map_of(const gmm_vec3 *points, size_t count, bool fit);
gmm_vec2 gmm_face_uv(const gmm_face_map *map, gmm_vec3 point);
/* For the triangles from first on. */
void gmm_mesh_lay_uv(gmm_mesh *mesh, size_t first, const gmm_face_map *map);

/* A mirroring transform keeps solids right side out. */
void gmm_triangles_transform(gmm_triangle *triangles, size_t count, const gmm_transform *transform);
void gmm_triangle_reverse(gmm_triangle *triangle);
gmm_bounds gmm_triangles_bounds(const gmm_triangle *triangles, size_t count);
gmm_bounds gmm_triangles_bounds_after(const gmm_triangle *triangles, size_t count,
                                      const gmm_transform *transform);
