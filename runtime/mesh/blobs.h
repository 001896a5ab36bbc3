/* Balls and tapered capsules, melted into one field of distances: below 0 inside. */
#pragma once

#include "mesh/mesh.h"

typedef enum { GMM_BLOB_ADD, GMM_BLOB_CARVE, GMM_BLOB_PAINT } gmm_blob_mode;

/* All that lies between two balls. Its mode acts on the blobs before it. */
typedef struct {
    gmm_vec3 from, to;
    float from_radius, to_radius;
    gmm_transform place; /* stretches and moves it */
    float blend;         /* about how far a fillet at a right angle reaches */
    int mode;
    uint16_t material; /* one that carves may have GMM_MATERIAL_OF_CUT */
    uint16_t joint;
    bool continues; /* the path of the one before, with which it acts as one */
} gmm_blob;

/* A blob made ready to measure. In its own space it stands on the origin and runs up z. */
typedef struct {
    gmm_blob given;
    gmm_transform to_own;
    float length;
    gmm_vec2 side; /* the normal of its side: outward, and up */
    float least_stretch;
    float thickness; /* its greater radius, stretched by that */
    gmm_vec2 uv_scale;
    float first_v;
    uint32_t path; /* the first blob of its path */
    gmm_bounds bounds;
} gmm_ready_blob;

/* Those of the blobs that matter in some region. */
typedef struct {
    const gmm_ready_blob *blobs;
    const uint16_t *chosen;
    size_t count;
} gmm_blob_field;

typedef struct {
    float distance;
    gmm_vec3 normal;
} gmm_distance;

/* What a point of the surface looks like. */
typedef struct {
    uint16_t blob; /* the nearest, which lays out its uv */
    uint16_t material;
} gmm_blob_owner;

/* The caller frees the result. */
gmm_ready_blob *gmm_blobs_prepare(const gmm_blob *blobs, size_t count);

gmm_distance gmm_blob_distance(const gmm_ready_blob *blob, gmm_vec3 point);
/* Never further from 0 than the true distance. */
float gmm_blob_least_distance(const gmm_ready_blob *blob, gmm_vec3 point);
/* Its radius beside a point. */
float gmm_blob_radius_near(const gmm_ready_blob *blob, gmm_vec3 point);
/* Round it, as a share of a turn, and along it, in tiles. uv_scale.x is the turn in tiles. */
gmm_vec2 gmm_blob_uv(const gmm_ready_blob *blob, gmm_vec3 point);

gmm_distance gmm_field_distance(const gmm_blob_field *field, gmm_vec3 point);
gmm_blob_owner gmm_field_owner(const gmm_blob_field *field, gmm_vec3 point);
