/* Reads listed pixels and the screen behind them a vector at a time, for NAME_simd.c files. */
#pragma once

#include "key/colors.h"
#include "key/lanes.h"

typedef struct {
    i32xn x, y, index; /* the index is in the picture */
} places;

/* Past the end, the last repeats. */
INLINE places places_of(const gmm_keying *k, const int *list, size_t count) {
    int32_t x[GMM_LANES], y[GMM_LANES];
    for (size_t i = 0; i < GMM_LANES; i++) {
        int at = list[GMM_MIN(i, count - 1)];
        x[i] = at % k->stride, y[i] = at / k->stride;
    }
    return (places){i32xn_load(x), i32xn_load(y), i32xn_load(y) * k->src->width + i32xn_load(x)};
}

INLINE colors difference(colors a, colors b) {
    return (colors){a.r - b.r, a.g - b.g, a.b - b.b};
}

INLINE colors mix(colors a, colors b, f32xn share) {
    return minus(a, difference(a, b), share);
}

INLINE f32xn length(colors c) {
    return f32xn_sqrt(dot(c, c));
}

/* The cells round each place, as gmm_grid_at finds them, and their blend. */
INLINE colors grid_at(const gmm_color_grid *grid, places p, colors corners[4]) {
    float scale = 1.0F / (float)grid->cell;
    f32xn u = f32xn_clamp((f32xn_from(p.x) + 0.5F) * scale - 0.5F, 0, (float)grid->columns - 1);
    f32xn v = f32xn_clamp((f32xn_from(p.y) + 0.5F) * scale - 0.5F, 0, (float)grid->rows - 1);
    i32xn column = i32xn_from(u), row = i32xn_from(v), first = row * grid->columns + column;
    i32xn right = (column < grid->columns - 1) & 1, down = (row < grid->rows - 1) & grid->columns;
    i32xn cells[] = {first, first + right, first + down, first + down + right};
    for (int i = 0; i < 4; i++) {
        i32xn offsets = cells[i] * (int)sizeof(gmm_vec3);
        corners[i] = (colors){(f32xn)i32xn_gather(&grid->colors->x, offsets),
                              (f32xn)i32xn_gather(&grid->colors->y, offsets),
                              (f32xn)i32xn_gather(&grid->colors->z, offsets)};
    }
    u -= f32xn_from(column);
    return mix(mix(corners[0], corners[1], u), mix(corners[2], corners[3], u), v - f32xn_from(row));
}

INLINE f32xn spill_of(const gmm_screen *screen, colors c) {
    f32xn channels[] = {c.r, c.g, c.b}, strong = f32xn_all(255), weak = {0};
    for (int i = 0; i < 3; i++) {
        if (screen->strong[i])
            strong = f32xn_min(strong, channels[i]);
        else
            weak = f32xn_max(weak, channels[i]);
    }
    return strong - weak;
}
