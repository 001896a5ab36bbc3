/* Splits a triangle into convex pieces, none of which crosses the triangles round it. */
#pragma once

#include "mesh/tree.h"

enum { GMM_PIECE_MAX_CORNERS = 24 };

typedef struct {
    gmm_vertex corners[GMM_PIECE_MAX_CORNERS];
    int count;
    size_t next_blade, end_blade;
} gmm_piece;

gmm_vec3 gmm_piece_middle(const gmm_piece *piece);

/* The plane of a triangle, and the stretch of a line along which it meets the one being split. */
typedef struct {
    gmm_bounds bounds;
    gmm_vec3 origin, normal, along;
    float from, to;
    bool endless; /* it splits whatever touches its bounds */
} gmm_blade;

/* Zeroed is empty. Its memory serves one triangle after another. */
typedef struct {
    float tolerance;         /* points this near a plane lie in it */
    size_t work;             /* how many times a blade has been tried */
    gmm_vec3 normal, middle; /* of the triangle */
    GMM_LIST(gmm_blade) blades;
    gmm_indices lists; /* of the blades that each piece has yet to meet */
    GMM_LIST(gmm_piece) pending;
} gmm_splitter;

void gmm_splitter_start(gmm_splitter *splitter, const gmm_triangle *triangle);
/* Call it between start and the first next. With `outline`, a triangle in the same plane splits
   along its edges. Returns whether it is wholly behind or beside the triangle being split. */
bool gmm_splitter_add(gmm_splitter *splitter, const gmm_triangle *other, bool endless,
                      bool outline);
/* False when there are no more. */
bool gmm_splitter_next(gmm_splitter *splitter, gmm_piece *piece);
/* How many blades, up to most, the way between two points may leave a solid by. */
int gmm_splitter_exits(gmm_splitter *splitter, gmm_vec3 from, gmm_vec3 to, int most);
void gmm_splitter_free(gmm_splitter *splitter);

/* Whether either lies in the plane of the other. */
bool gmm_triangles_flush(const gmm_triangle *a, const gmm_triangle *b, float tolerance);
