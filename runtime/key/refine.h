/* Finds the edges of a noisy or compressed picture, with a network that runs only on a band along
   the outline. */
#pragma once

#include "key/passes.h"

/* A clean picture is unmixed exactly, and beside an edge as wide as smoke's no damage shows. */
static inline bool gmm_key_is_degraded(const gmm_keying *k) {
    return (k->smeared || (k->grain > 2 && !k->desc->in_clip)) &&
           k->desc->soft <= GMM_KEY_FITTED_SOFT;
}

void gmm_key_refine(const gmm_keying *k, gmm_pool *pool);
