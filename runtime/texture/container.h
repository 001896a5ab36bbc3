/* The files that hold textures: KTX for ASTC, DDS for BC3 and KTX2 for Basis. */
#pragma once

#include "core/memory.h"
#include "texture/texture.h"

/* levels has the blocks of each of gmm_level_count, the largest first. */
bool gmm_texture_write(gmm_buffer *file, const gmm_texture_desc *desc, int width, int height,
                       const gmm_buffer *levels, gmm_error *err);

/* The first level of a KTX2 file of plain UASTC, if it has at least so many blocks. */
const uint8_t *gmm_ktx2_blocks(const gmm_buffer *file, size_t count);
