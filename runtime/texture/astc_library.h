/* Arm's ASTC encoder, whose own interface is C++. */
#pragma once

#include "texture/texture.h"

typedef struct gmm_astcenc gmm_astcenc;

/* An error in alpha counts alpha_weight times as much as one in a colour. NULL on failure. */
gmm_astcenc *gmm_astcenc_open(const gmm_texture_desc *desc, float alpha_weight, int threads,
                              gmm_error *err);
void gmm_astcenc_close(gmm_astcenc *encoder);

/* An encoder takes one stack. Each thread calls this, and they share the blocks out. */
void gmm_astcenc_encode(gmm_astcenc *encoder, gmm_block *blocks, const gmm_block_stack *stack,
                        int thread);
void gmm_astcenc_decode(gmm_astcenc *encoder, const gmm_block_stack *stack,
                        const gmm_block *blocks);
