/* The bytes of a model's step, written by l_mesh.c and read by l_bake.c: this header, the
   materials, then the triangles. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t material_count, triangle_count;
} gmm_model_header;
