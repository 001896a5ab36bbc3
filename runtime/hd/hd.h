/* The HD look: glTF's materials under soft light with bounce, without random numbers.

   Each pixel is four cells, and each cell has a point for every surface that it shows, or for each
   of its four samples where they differ much. The cells of a block of four by four send their rays
   along different axes, and neighbours on one surface then pool what they found (Keller and
   Heidrich, "Interleaved sampling", 2001). The blocks are counted from the pivot, so what stands
   still gets the same rays in every frame. */
#pragma once

#include "raster/bake.h"
#include "raster/sky.h"

enum { GMM_HD_MAX_SIDE = 2048 };

/* sky is NULL unless the lights have a picture. */
bool gmm_bake_hd(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc,
                 const gmm_sky *sky, gmm_pool *pool, gmm_error *err);

/* What the model takes from the ground's light, as gmm_bake_shadow's colour with soft alpha. */
bool gmm_bake_soft_shadow(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc,
                          gmm_pool *pool, gmm_error *err);
