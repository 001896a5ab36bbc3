/* GPU textures: pictures kept as square blocks of 16 bytes, which a GPU samples as they are. */
#pragma once

#include "image/image.h"

enum { GMM_TEXTURE_MAX_BLOCK = 12, GMM_TEXTURE_MAX_MIPMAPS = 6 };

typedef enum { GMM_TEXTURE_ASTC, GMM_TEXTURE_BC3, GMM_TEXTURE_BASIS } gmm_texture_format;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int format;  /* a gmm_texture_format */
    int block;   /* its side in pixels; 4 but for ASTC */
    int quality; /* 0 to 2 */
    int mipmaps; /* how many halvings keep sprites apart; with any, a file has every level */
    int color;   /* sRGB, and not data such as normals */
    int premultiply;
    int marked_srgb; /* in the header of ASTC's file, and nowhere else */
} gmm_texture_desc;

typedef struct {
    uint8_t bytes[16];
} gmm_block;

/* Blocks to encode, one under another: an image as wide as a block. */
typedef gmm_image gmm_block_stack;

static inline size_t gmm_stack_count(const gmm_block_stack *stack) {
    return stack->height / stack->width;
}

static inline gmm_pixel *gmm_stack_at(const gmm_block_stack *stack, size_t index) {
    return stack->pixels + index * stack->width * stack->width;
}

static inline int gmm_blocks_along(int pixels, int block) {
    return (pixels + block - 1) / block;
}

/* A side of a mip level. */
static inline int gmm_level_side(int side, int level) {
    return side >> level ? side >> level : 1;
}

/* How many levels a file has. */
static inline int gmm_level_count(const gmm_texture_desc *desc, int width, int height) {
    return desc->mipmaps ? 32 - __builtin_clz((unsigned)(width | height)) : 1;
}

static inline size_t gmm_level_blocks(const gmm_texture_desc *desc, int width, int height,
                                      int level) {
    return (size_t)gmm_blocks_along(gmm_level_side(width, level), desc->block) *
           gmm_blocks_along(gmm_level_side(height, level), desc->block);
}

/* A block's fields, from its lowest bit up. Writing needs those bits to be zero. */
typedef struct {
    gmm_block block;
    int at;
} gmm_block_bits;

static inline void gmm_block_bits_put(gmm_block_bits *bits, unsigned value, int count) {
    for (int i = 0; i < count; i++, bits->at++)
        bits->block.bytes[bits->at / 8] |= (value >> i & 1) << bits->at % 8;
}

static inline unsigned gmm_block_bits_take(gmm_block_bits *bits, int count) {
    unsigned value = 0;
    for (int i = 0; i < count; i++, bits->at++)
        value |= (bits->block.bytes[bits->at / 8] >> bits->at % 8 & 1U) << i;
    return value;
}
