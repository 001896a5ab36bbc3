/* Basis Universal's encoder, which is packaged only as a program. */
#pragma once

#include "texture/texture.h"

/* As the encoders of texture/encode.h, with the program at this path. */
bool gmm_basisu_encode(gmm_block *blocks, const gmm_block_stack *stack,
                       const gmm_texture_desc *desc, const char *program, gmm_error *err);
