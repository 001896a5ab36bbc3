/* How deep in a heap of solids a piece of a triangle lies. */
#pragma once

#include "mesh/pieces.h"

typedef struct {
    const gmm_triangle *triangles;
    gmm_tree tree; /* of those of them that count */
    float tolerance;
    size_t work; /* nodes looked at */
    gmm_indices found;
} gmm_solids;

typedef struct {
    int over, under;          /* how many hold the space that it faces, and the space behind it */
    int alike, opposed;       /* how many of their faces lie on it, by the way that they face */
    bool repeated;            /* one of those alike is later than it */
    const gmm_triangle *exit; /* the nearest face of one that holds it */
} gmm_depth;

/* The piece is of source, which may be among the solids, and crosses none of them. */
gmm_depth gmm_depth_at(gmm_solids *solids, const gmm_triangle *source, bool among,
                       const gmm_piece *piece);
void gmm_solids_free(gmm_solids *solids);
