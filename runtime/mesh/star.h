/* A quick proof that a surface does not cross itself, which holds for most primitives. */
#pragma once

#include "mesh/mesh.h"

/* Whether the triangles are closed, all face away from their middle by more than the margin, and
   go round it once. Then a ray from the middle meets only one of them. */
bool gmm_triangles_form_star(const gmm_triangle *triangles, size_t count, float margin);
