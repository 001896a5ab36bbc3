/* A sprite is one or more images of one size (its layers) and a pivot. A plain image is a sprite
   whose only layer is "color". */
#pragma once

#include "image/image.h"

enum { GMM_MAX_LAYERS = 8 };

/* The kind decides what an operation may do to a layer's pixels. */
typedef enum {
    GMM_LAYER_COLOR,        /* may be blended, filtered and tinted */
    GMM_LAYER_NORMAL,       /* screen-space normal, x right and y up */
    GMM_LAYER_WORLD_NORMAL, /* x and y along the tile axes, z up */
    GMM_LAYER_HEIGHT,       /* 16 bits in red and green, from z0 to z1 */
    GMM_LAYER_ID,           /* any other data: only ever copied */
} gmm_layer_kind;

/* A layer of that last kind: each pixel's place in a palette. It is opaque, or else clear where the
   pixel keeps its own colour. */
#define GMM_INDEX_LAYER "index"

typedef struct {
    char name[15]; /* zero-padded */
    uint8_t kind;
} gmm_layer;

/* All but the pixels. It is hashed and stored as bytes, so it has no padding. */
typedef struct {
    int width, height, layer_count;
    gmm_layer layers[GMM_MAX_LAYERS];
    gmm_rect frame; /* before trimming: where these pixels lay, and the size of the whole */
    int has_pivot;
    float pivot_x, pivot_y; /* in pixels from the corner of these pixels */
    float z0, z1;           /* the range of the height layer, in tiles */
} gmm_sprite_info;

typedef struct {
    gmm_sprite_info info;
    gmm_pixel *pixels; /* owned; the layers one after another */
} gmm_sprite;

/* Both give clear pixels and an untrimmed frame, or refuse a size past the limit. */
bool gmm_sprite_create(gmm_sprite *sprite, int64_t width, int64_t height, gmm_error *err);
/* Takes the layers, pivot and height range of like. */
bool gmm_sprite_create_like(gmm_sprite *sprite, const gmm_sprite_info *like, int64_t width,
                            int64_t height, gmm_error *err);
/* For a caller that sets every pixel. */
bool gmm_sprite_create_unset(gmm_sprite *sprite, int64_t width, int64_t height, gmm_error *err);
void gmm_sprite_free(gmm_sprite *sprite);

void gmm_sprite_add_layer(gmm_sprite_info *info, const char *name, gmm_layer_kind kind);
/* The layer's index, or -1. */
int gmm_sprite_find_layer(const gmm_sprite_info *info, const char *name);

static inline size_t gmm_sprite_bytes(const gmm_sprite_info *info) {
    return (size_t)info->width * info->height * info->layer_count * sizeof(gmm_pixel);
}

static inline gmm_image gmm_sprite_layer(const gmm_sprite *sprite, int index) {
    int width = sprite->info.width, height = sprite->info.height;
    return (gmm_image){width, height, sprite->pixels + (size_t)width * height * index};
}

/* Each creates dst, treating every layer by its kind and carrying the pivot along. */
bool gmm_sprite_crop(gmm_sprite *dst, const gmm_sprite *src, gmm_rect rect, gmm_error *err);
bool gmm_sprite_flip(gmm_sprite *dst, const gmm_sprite *src, bool across, bool down,
                     gmm_error *err);
/* Swaps x and y. Pixels only move: normals keep their values. */
bool gmm_sprite_transpose(gmm_sprite *dst, const gmm_sprite *src, gmm_error *err);
/* With a mask from 1 to 3, only where that channel of the mask layer is set. */
bool gmm_sprite_tint(gmm_sprite *dst, const gmm_sprite *src, gmm_pixel color, int mask,
                     gmm_error *err);
bool gmm_sprite_resize(gmm_sprite *dst, const gmm_sprite *src, int width, int height, bool smooth,
                       gmm_error *err);

/* Draws each layer of src onto the layer of dst that has its name. Heights are re-expressed in
   dst's range, which must hold src's. */
void gmm_sprite_blit(gmm_sprite *dst, const gmm_sprite *src, int x, int y);
