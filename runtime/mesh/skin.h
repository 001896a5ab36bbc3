/* One closed surface over blobs, made at rest and then bent by joints. So every pose has the same
   triangles with the same uv. */
#pragma once

#include "core/error.h"
#include "mesh/blobs.h"

enum { GMM_SKIN_MAX_BLOBS = 4096 };

typedef struct {
    const gmm_blob *blobs; /* as they lie at rest */
    size_t blob_count;
    const gmm_vec3 *pivots;      /* where each joint rests, unturned */
    const gmm_transform *joints; /* from each joint's space, as it is posed */
    size_t joint_count;
    float detail; /* about the size of a facet; 0 picks one */
} gmm_skin_desc;

/* Each path of blobs is a part: the style's, plus the number of its first blob. */
bool gmm_mesh_add_skin(gmm_mesh *mesh, const gmm_style *style, const gmm_skin_desc *desc,
                       gmm_error *err);
