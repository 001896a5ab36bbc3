/* What a shader language would give the passes, for a pixel in each lane. */
#pragma once

#include "core/memory.h"
#include "core/simd.h"
#include "light/passes.h"

#define LANES_INLINE static inline __attribute__((always_inline))

/* Points, directions or colours. */
typedef struct {
    f32xn x, y, z;
} v3;

LANES_INLINE v3 v3_all(gmm_vec3 a) {
    return (v3){f32xn_all(a.x), f32xn_all(a.y), f32xn_all(a.z)};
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

LANES_INLINE v3 v3_scale(v3 a, f32xn k) {
    return (v3){a.x * k, a.y * k, a.z * k};
}

/* a + k b */
LANES_INLINE v3 v3_step(v3 a, v3 b, f32xn k) {
    return v3_add(a, v3_scale(b, k));
}

LANES_INLINE v3 v3_mix(v3 a, v3 b, f32xn t) {
    return v3_step(a, v3_sub(b, a), t);
}

LANES_INLINE f32xn v3_dot(v3 a, v3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANES_INLINE f32xn saturate(f32xn v) {
    return f32xn_clamp(v, 0, 1);
}

LANES_INLINE f32xn smooth(float low, float high, f32xn v) {
    f32xn t = saturate((v - low) * (1 / (high - low)));
    return t * t * (3 - 2 * t);
}

/* v where the mask is set, and 0 elsewhere. */
LANES_INLINE f32xn only(i32xn mask, f32xn v) {
    return (f32xn)(mask & (i32xn)v);
}

/* One channel of RGBA pixels, from 0 to 1. */
LANES_INLINE f32xn channel(i32xn pixels, int index) {
    return f32xn_from(pixels >> 8 * index & 255) * (1 / 255.0F);
}

/* Pixels past the end of the row are clear. */
LANES_INLINE i32xn load_pixels(const gmm_sprite *sprite, int layer, int x, int y) {
    gmm_image image = gmm_sprite_layer(sprite, layer);
    return x < image.width ? i32xn_load_first(gmm_image_at(&image, x, y), image.width - x)
                           : i32xn_all(0);
}

LANES_INLINE f32xn height_of(i32xn pixels) {
    f32xn level = f32xn_from((pixels & 255) << 8 | (pixels >> 8 & 255));
    return GMM_GBUFFER_Z0 + level * ((GMM_GBUFFER_Z1 - GMM_GBUFFER_Z0) / 65535.0F);
}

/* The points at heights z under the middles of pixels (x, y). */
LANES_INLINE v3 point_at(const gmm_view_rays *rays, i32xn x, int y, f32xn z) {
    v3 start = v3_all(gmm_view_point(rays, 0.5F, y + 0.5F, 0));
    return v3_step(v3_step(start, v3_all(rays->across), f32xn_from(x)), v3_all(rays->eye), z);
}

LANES_INLINE v3 load_planes(const gmm_planes *planes, int x, int y) {
    return (v3){f32xn_load(gmm_planes_row(planes, 0, y) + x),
                f32xn_load(gmm_planes_row(planes, 1, y) + x),
                f32xn_load(gmm_planes_row(planes, 2, y) + x)};
}

LANES_INLINE void store_planes(const gmm_planes *planes, int x, int y, v3 color) {
    f32xn_store(gmm_planes_row(planes, 0, y) + x, color.x);
    f32xn_store(gmm_planes_row(planes, 1, y) + x, color.y);
    f32xn_store(gmm_planes_row(planes, 2, y) + x, color.z);
}

/* The whole part of v, kept from low to high. */
LANES_INLINE i32xn cell_of(f32xn v, int low, int high) {
    return i32xn_from(f32xn_clamp(v, low, high));
}

/* A point in the sun map's texels and depths, less the map's offset. */
LANES_INLINE v3 toward_sun_map(const gmm_sun_map *map, v3 p) {
    return (v3){v3_dot(p, v3_all(map->u)), v3_dot(p, v3_all(map->v)),
                v3_dot(p, v3_all(map->depth))};
}

/* The texel at each index and the three after it, which is quicker than gathering even two. */
LANES_INLINE void load_runs(i32xn runs[4], const uint32_t *texels, i32xn index) {
    const float *starts[GMM_LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < GMM_LANES; lane++)
        starts[lane] = (const float *)texels + index[lane];
    f32xn quads[] = {f32xn_load_quads(starts, 0), f32xn_load_quads(starts + 1, 0),
                     f32xn_load_quads(starts + 2, 0), f32xn_load_quads(starts + 3, 0)};
    f32xn_transpose_quads(quads);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        runs[i] = (i32xn)quads[i];
}

/* Adds weight times the sunlight, out of GMM_SUN_TINTS, that reaches a depth in the texels, whose
   first layer the caller has read. */
LANES_INLINE v3 add_sun_texels(v3 sum, const gmm_sun_map *map, i32xn index, i32xn texel,
                               i32xn depth, f32xn weight) {
    i32xn reached = (i32xn)((u32xn)texel >> GMM_SUN_DEPTH_SHIFT) >= depth;
    for (int layer = 1; layer < map->layers && i32xn_bits(~reached); layer++) {
        i32xn next =
            i32xn_gather(map->texels + (size_t)layer * map->width * map->height, index << 2);
        texel = (texel & reached) | (next & ~reached);
        reached = (i32xn)((u32xn)texel >> GMM_SUN_DEPTH_SHIFT) >= depth;
    }
    if (!i32xn_bits(reached))
        return sum;
    v3 tint = {f32xn_from(texel & 63), f32xn_from(texel >> 6 & 63), f32xn_from(texel >> 12 & 63)};
    return v3_step(sum, tint, only(reached, weight));
}

/* 16 well-mixed bits. */
LANES_INLINE i32xn hash(i32xn x, i32xn y) {
    u32xn mixed = (u32xn)x * 374761393U + (u32xn)y * 668265263U;
    return (i32xn)((mixed ^ mixed >> 13) * 1274126177U >> 16);
}

/* Smooth value noise from 0 to 1, for coordinates over -1024. */
LANES_INLINE f32xn noise(f32xn x, f32xn y) {
    x += 1024;
    y += 1024;
    i32xn column = cell_of(x, 0, 1 << 24), row = cell_of(y, 0, 1 << 24);
    f32xn across = smooth(0, 1, x - f32xn_from(column)), down = smooth(0, 1, y - f32xn_from(row));
    f32xn a = f32xn_from(hash(column, row)), b = f32xn_from(hash(column + 1, row));
    f32xn c = f32xn_from(hash(column, row + 1)), d = f32xn_from(hash(column + 1, row + 1));
    f32xn back = a + (b - a) * across, front = c + (d - c) * across;
    return (back + (front - back) * down) * (1 / 65535.0F);
}
