#pragma once

#include <stdint.h>

#include "core/dispatch.h"
#include "core/vec.h"

enum { GMM_MIXED = 16, GMM_MIX_BATCH = 32 };

typedef struct {
    float wanted[3][GMM_MIX_BATCH];
    int32_t entries[GMM_MIXED][GMM_MIX_BATCH];
} gmm_mix_batch;

/* For each wanted point, picks `rounds` of the palette's points and lists them in rising order.
   Each pick makes up for a share of the error of those before it. */
GMM_SIMD_DECLARE(void, gmm_find_mixes, gmm_mix_batch *batch, const gmm_vec3 *palette, int count,
                 int rounds, float share);
