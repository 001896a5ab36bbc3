/* A job's frame, for the kernels of steps. */
#pragma once

#include "glsl/client.h"
#include "graph/graph.h"

/* steps are the job and then its images, which are loaded only if the worker asks for them. Fills
   out as gmm_gl_draw does. */
bool gmm_gl_draw_steps(gmm_gl *gl, gmm_step *const *steps, int image_count, int frame, double delay,
                       gmm_value *out, gmm_error *err);
