/* The encoders. Each fills a block for every one of the stack's, and no block depends on another.
 */
#pragma once

#include "core/memory.h"
#include "core/pool.h"
#include "texture/texture.h"

/* Clear pixels stay exactly so in blocks of 4x4. Larger ones lack the bits to promise it. */
bool gmm_astc_encode(gmm_block *blocks, const gmm_block_stack *stack, const gmm_texture_desc *desc,
                     gmm_pool *pool, gmm_error *err);
bool gmm_bc3_encode(gmm_block *blocks, const gmm_block_stack *stack, const gmm_texture_desc *desc,
                    gmm_pool *pool, gmm_error *err);

/* UASTC is encoded by a program. This adds the TGA file to give to it. */
void gmm_uastc_sheet(gmm_buffer *file, const gmm_block_stack *stack);
/* And this takes the blocks from the uncompressed KTX2 file that it makes of that. */
bool gmm_uastc_collect(gmm_block *blocks, const gmm_block_stack *stack,
                       const gmm_texture_desc *desc, const gmm_buffer *file, gmm_error *err);
