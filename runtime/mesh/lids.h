/* Imported surfaces that are nearly closed, such as a head that is open at the neck. */
#pragma once

#include "mesh/mesh.h"

/* Further values of a triangle's `solid`, which last only until gmm_mesh_remove_lids. */
enum { GMM_MENDED = 2, GMM_LID = 3 };

/* Makes solids of those among the triangles from first up to end, and lists the triangles that
   close their holes. */
void gmm_triangles_mend(gmm_triangle *triangles, size_t first, size_t end, gmm_mesh *lids);

/* Opens the holes again, from first on. */
void gmm_mesh_remove_lids(gmm_mesh *mesh, size_t first);
