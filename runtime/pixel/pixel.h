/* The pixel look: every pixel is a shade of its material's ramp. */
#pragma once

#include "raster/bake.h"

/* Moves the model's parts so that each has gone a whole number of pixels since the first frame.
   Returns how far each triangle has then gone, which the caller frees. */
gmm_vec3 *gmm_snap(gmm_triangle *triangles, size_t count, const gmm_model *first,
                   const gmm_camera *camera);

/* gone is gmm_snap's, or NULL. */
bool gmm_bake_pixel(gmm_sprite *out, const gmm_model *model, const gmm_vec3 *gone,
                    const gmm_bake_desc *desc, gmm_pool *pool, gmm_error *err);

enum { GMM_STACK_MAX_SIDE = 256 };

/* The model as cubes, `tile` of them to a tile, in bytes that gmm_stack_slice reads. */
bool gmm_bake_stack(gmm_buffer *out, const gmm_model *model, float tile, const gmm_bake_desc *desc,
                    gmm_error *err);
/* One level from above, counted from the ground. */
bool gmm_stack_slice(gmm_sprite *out, const gmm_buffer *stack, int level, gmm_error *err);
