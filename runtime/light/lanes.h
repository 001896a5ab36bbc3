/* What a shader language would give the passes, for eight pixels at once. */
#pragma once

#include "core/memory.h"
#include "core/simd.h"
#include "light/passes.h"

#define LANES_INLINE static inline __attribute__((always_inline))

typedef uint32_t u32x8 __attribute__((vector_size(32)));

/* Eight points, directions or colours. */
typedef struct {
    f32x8 x, y, z;
} v3;

LANES_INLINE v3 v3_all(gmm_vec3 a) {
    return (v3){f32x8_all(a.x), f32x8_all(a.y), f32x8_all(a.z)};
}

LANES_INLINE v3 v3_add(v3 a, v3 b) {
    return (v3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANES_INLINE v3 v3_sub(v3 a, v3 b) {
    return (v3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANES_INLINE v3 v3_mul(v3 a, v3 b) {
    return (v3){a.x * b.x, a.y * b.y, a.z * b.z};
}

LANES_INLINE v3 v3_scale(v3 a, f32x8 k) {
    return (v3){a.x * k, a.y * k, a.z * k};
}

/* a + k b */
LANES_INLINE v3 v3_step(v3 a, v3 b, f32x8 k) {
    return v3_add(a, v3_scale(b, k));
}

LANES_INLINE v3 v3_mix(v3 a, v3 b, f32x8 t) {
    return v3_step(a, v3_sub(b, a), t);
}

LANES_INLINE f32x8 v3_dot(v3 a, v3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANES_INLINE f32x8 saturate(f32x8 v) {
    return f32x8_clamp(v, 0, 1);
}

LANES_INLINE f32x8 smooth(float low, float high, f32x8 v) {
    f32x8 t = saturate((v - low) * (1 / (high - low)));
    return t * t * (3 - 2 * t);
}

/* v where the mask is set, and 0 elsewhere. */
LANES_INLINE f32x8 only(i32x8 mask, f32x8 v) {
    return (f32x8)(mask & (i32x8)v);
}

/* One channel of eight RGBA pixels, from 0 to 1. */
LANES_INLINE f32x8 channel(i32x8 pixels, int index) {
    return f32x8_from(pixels >> 8 * index & 255) * (1 / 255.0F);
}

/* Pixels past the end of the row are clear. */
LANES_INLINE i32x8 load_pixels(const gmm_sprite *sprite, int layer, int x, int y) {
    gmm_image image = gmm_sprite_layer(sprite, layer);
    if (x + GMM_LANES <= image.width)
        return i32x8_load(gmm_image_at(&image, x, y));
    i32x8 pixels = {0};
    if (x < image.width)
        memcpy(&pixels, gmm_image_at(&image, x, y), (image.width - x) * sizeof(gmm_pixel));
    return pixels;
}

LANES_INLINE f32x8 height_of(i32x8 pixels) {
    f32x8 level = f32x8_from((pixels & 255) << 8 | (pixels >> 8 & 255));
    return GMM_GBUFFER_Z0 + level * ((GMM_GBUFFER_Z1 - GMM_GBUFFER_Z0) / 65535.0F);
}

/* The points at heights z under the middles of pixels (x, y). */
LANES_INLINE v3 point_at(const gmm_view_rays *rays, i32x8 x, int y, f32x8 z) {
    v3 start = v3_all(gmm_view_point(rays, 0.5F, y + 0.5F, 0));
    return v3_step(v3_step(start, v3_all(rays->across), f32x8_from(x)), v3_all(rays->eye), z);
}

LANES_INLINE v3 load_planes(const gmm_planes *planes, int x, int y) {
    return (v3){f32x8_load(gmm_planes_row(planes, 0, y) + x),
                f32x8_load(gmm_planes_row(planes, 1, y) + x),
                f32x8_load(gmm_planes_row(planes, 2, y) + x)};
}

LANES_INLINE void store_planes(const gmm_planes *planes, int x, int y, v3 color) {
    f32x8_store(gmm_planes_row(planes, 0, y) + x, color.x);
    f32x8_store(gmm_planes_row(planes, 1, y) + x, color.y);
    f32x8_store(gmm_planes_row(planes, 2, y) + x, color.z);
}

/* The 32 bits at each of the offsets, in bytes. */
LANES_INLINE i32x8 gather(const void *base, i32x8 offsets) {
#ifdef GMM_AVX2
    return (i32x8)_mm256_i32gather_epi32(base, (__m256i)offsets, 1);
#else
    int32_t words[GMM_LANES];
    for (int i = 0; i < GMM_LANES; i++)
        memcpy(&words[i], (const char *)base + offsets[i], sizeof words[i]);
    return i32x8_load(words);
#endif
}

/* The whole part of v, kept from low to high. */
LANES_INLINE i32x8 cell_of(f32x8 v, int low, int high) {
    return i32x8_from(f32x8_clamp(v, low, high));
}

/* A point in the sun map's texels and depths, less the map's offset. */
LANES_INLINE v3 toward_sun_map(const gmm_sun_map *map, v3 p) {
    return (v3){v3_dot(p, v3_all(map->u)), v3_dot(p, v3_all(map->v)),
                v3_dot(p, v3_all(map->depth))};
}

/* Adds weight times the sunlight, out of GMM_SUN_TINTS, that reaches a depth in the texels. */
LANES_INLINE v3 add_sun_texels(v3 sum, const gmm_sun_map *map, i32x8 index, i32x8 depth,
                               f32x8 weight) {
    i32x8 texel = gather(map->texels, index << 2);
    i32x8 reached = (i32x8)((u32x8)texel >> GMM_SUN_DEPTH_SHIFT) >= depth;
    for (int layer = 1; layer < map->layers && i32x8_bits(~reached); layer++) {
        i32x8 next = gather(map->texels + (size_t)layer * map->width * map->height, index << 2);
        texel = (texel & reached) | (next & ~reached);
        reached = (i32x8)((u32x8)texel >> GMM_SUN_DEPTH_SHIFT) >= depth;
    }
    if (!i32x8_bits(reached))
        return sum;
    v3 tint = {f32x8_from(texel & 63), f32x8_from(texel >> 6 & 63), f32x8_from(texel >> 12 & 63)};
    return v3_step(sum, tint, only(reached, weight));
}

/* 16 well-mixed bits. */
LANES_INLINE i32x8 hash(i32x8 x, i32x8 y) {
    u32x8 mixed = (u32x8)x * 374761393U + (u32x8)y * 668265263U;
    return (i32x8)((mixed ^ mixed >> 13) * 1274126177U >> 16);
}

/* Smooth value noise from 0 to 1, for coordinates over -1024. */
LANES_INLINE f32x8 noise(f32x8 x, f32x8 y) {
    x += 1024;
    y += 1024;
    i32x8 column = cell_of(x, 0, 1 << 24), row = cell_of(y, 0, 1 << 24);
    f32x8 across = smooth(0, 1, x - f32x8_from(column)), down = smooth(0, 1, y - f32x8_from(row));
    f32x8 a = f32x8_from(hash(column, row)), b = f32x8_from(hash(column + 1, row));
    f32x8 c = f32x8_from(hash(column, row + 1)), d = f32x8_from(hash(column + 1, row + 1));
    f32x8 back = a + (b - a) * across, front = c + (d - c) * across;
    return (back + (front - back) * down) * (1 / 65535.0F);
}
