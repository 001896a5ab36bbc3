/* Solids cut by, trimmed to and fused with one another. */
#pragma once

#include "core/error.h"
#include "mesh/mesh.h"

typedef enum { GMM_SUBTRACT, GMM_INTERSECT, GMM_UNION } gmm_boolean;

/* Replaces the triangles from first on. Those from `tools` on are cut out of the earlier ones, or
   are all that is left of them, and their faces close the wounds. A union leaves only the outside
   of them all. Either side may be several solids that overlap or touch. Imports that are nearly
   closed count as solids, and keep their lids: see mesh/lids.h. On failure the mesh is unchanged
   but for those. */
bool gmm_mesh_combine(gmm_mesh *mesh, gmm_boolean kind, size_t first, size_t tools, gmm_error *err);
