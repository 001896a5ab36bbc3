/* A tree of boxes over the triangles of a mesh, for finding those near a box or a ray. */
#pragma once

#include "mesh/mesh.h"

typedef GMM_LIST(uint32_t) gmm_indices;

/* The triangles from first up to end. */
typedef struct {
    size_t first, end;
} gmm_stretch;

typedef struct {
    gmm_bounds bounds;
    uint32_t after;           /* the first node that is not below this one; of a leaf, the next */
    uint32_t lowest, highest; /* of the triangles below it */
} gmm_tree_node;

/* The owner frees items. The first node's bounds are those of all. */
typedef GMM_LIST(gmm_tree_node) gmm_tree;

gmm_tree gmm_tree_build(const gmm_triangle *triangles, size_t first, size_t end, bool solids_only);

/* These add to found, in no useful order, and return how many nodes they looked at. */
size_t gmm_tree_near(const gmm_tree *tree, gmm_bounds box, float margin, gmm_stretch except,
                     gmm_indices *found);
/* Every part of direction must be above 0. */
size_t gmm_tree_along(const gmm_tree *tree, gmm_vec3 from, gmm_vec3 direction, float margin,
                      gmm_indices *found);
