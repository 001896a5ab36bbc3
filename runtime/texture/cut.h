/* Cutting the mip levels of a page into the distinct blocks that an encoder must see. */
#pragma once

#include "core/hash.h"
#include "core/memory.h"
#include "texture/texture.h"

/* Zeroed but for desc is empty. */
typedef struct {
    gmm_texture_desc desc;
    gmm_buffer pixels;         /* of the distinct blocks */
    GMM_LIST(uint32_t) places; /* for each block of each level in turn, which of those it is */
    gmm_map seen;
} gmm_cut;

/* Adds the blocks of a level's rows from top to bottom; top is on a block's edge. A cell is the
   part of a level that one sprite has to itself, in whole blocks, and the rest is clear. Unless the
   texture is premultiplied, clear pixels take the colour of a visible neighbour in their cell. */
void gmm_cut_level(gmm_cut *cut, const gmm_image *level, int top, int bottom, const gmm_rect *cells,
                   size_t cell_count);
gmm_block_stack gmm_cut_stack(const gmm_cut *cut);
/* Adds each place's block to bytes, given those of the stack. */
void gmm_cut_spread(gmm_buffer *bytes, const gmm_cut *cut, const gmm_block *encoded);
void gmm_cut_free(gmm_cut *cut);
