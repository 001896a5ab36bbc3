/* Prisms and cylinders with their edges rounded, as if by a ball rolled along inside them, or cut
   flat between the lines where that ball touches. Each half of a bevel continues the material and
   the pattern of the face beside it. */
#pragma once

#include "mesh/shapes.h"

typedef struct {
    float width;  /* the ball's radius */
    int segments; /* in a quarter turn; 1 is a chamfer */
    bool smooth;
    bool bottom, top, sides; /* the edges round each end, and those between the ends */
    int material;            /* or -1 for that of the faces */
} gmm_bevel;

typedef struct {
    const gmm_vec3 *outline; /* of the bottom */
    size_t count;
    gmm_vec3 sweep;            /* at right angles to it */
    const uint16_t *materials; /* of the side after each point; NULL for the style's */
    uint16_t bottom_material, top_material;
} gmm_prism_desc;

/* These return the width if it fits. Otherwise they add nothing, and return the widest that does.
 */
float gmm_mesh_add_beveled_prism(gmm_mesh *mesh, const gmm_style *style, const gmm_prism_desc *desc,
                                 const gmm_bevel *bevel);
/* materials are those of gmm_mesh_add_box. */
float gmm_mesh_add_beveled_box(gmm_mesh *mesh, const gmm_style *style, gmm_bounds box,
                               const uint16_t materials[6], const gmm_bevel *bevel);
/* The profile has two points, and runs upward. A point on the axis stays sharp. */
float gmm_mesh_add_beveled_cylinder(gmm_mesh *mesh, const gmm_style *style,
                                    const gmm_lathe_desc *desc, const gmm_bevel *bevel);
