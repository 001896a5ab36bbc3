#pragma once

#include "mesh/mesh.h"

enum { GMM_SUBTRACT_MAX_TRIANGLES = 10000 };

/* Cuts the triangles from cutters onward out of those from first up to cutters, and closes the
   wounds with the cutters' faces. Either side may be several solids that overlap or touch. */
void gmm_mesh_subtract(gmm_mesh *mesh, size_t first, size_t cutters);
