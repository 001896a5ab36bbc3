/* Looking points up in a lamp's map, one in each lane. */
#pragma once

#include "light/lanes.h"

/* Points in a map: the first of the four nearest texels, how far on from it they lie, and their
   distance from the lamp. */
typedef struct {
    i32xn first, needed;
    f32xn across, down;
} lamp_place;

LANES_INLINE lamp_place place_in_map(v3 to, float per_radius) {
    f32xn scale = 1 / (f32xn_abs(to.x) + f32xn_abs(to.y) + f32xn_abs(to.z) + 1e-6F);
    f32xn u = to.x * scale, v = to.y * scale;
    f32xn folded_u = (f32xn)((i32xn)(1 - f32xn_abs(v)) | ((i32xn)u & INT32_MIN));
    f32xn folded_v = (f32xn)((i32xn)(1 - f32xn_abs(u)) | ((i32xn)v & INT32_MIN));
    const float HALF = GMM_LAMP_SIDE / 2.0F;
    u = f32xn_select(to.z > 0, folded_u, u) * HALF + (HALF - 0.5F);
    v = f32xn_select(to.z > 0, folded_v, v) * HALF + (HALF - 0.5F);
    i32xn x = cell_of(u, 0, GMM_LAMP_SIDE - 2), y = cell_of(v, 0, GMM_LAMP_SIDE - 2);
    f32xn distance = f32xn_sqrt(v3_dot(to, to)) - 0.04F;
    return (lamp_place){y * GMM_LAMP_SIDE + x,
                        cell_of(distance * (GMM_LAMP_FULL * per_radius), 0, GMM_LAMP_FULL),
                        u - f32xn_from(x), v - f32xn_from(y)};
}

/* The share of a texel's light that gets to a distance. */
LANES_INLINE f32xn lamp_share(i32xn reach, i32xn needed) {
    return f32xn_select((reach >> 20 & GMM_LAMP_FULL) >= needed, f32xn_all(1),
                        only((reach >> 8 & GMM_LAMP_FULL) >= needed, channel(reach, 0)));
}

/* A texel's colour at a distance, out of GMM_SUN_TINTS. */
LANES_INLINE v3 lamp_tint(const gmm_lamp_map *map, i32xn index, i32xn needed) {
    i32xn tint = i32xn_all(GMM_TINT_CLEAR);
    for (int plane = GMM_LAMP_TINTS; plane < map->planes; plane++) {
        i32xn pane = i32xn_gather(map->texels + plane * (size_t)GMM_LAMP_TEXELS, index << 2);
        tint = i32xn_select(pane >> GMM_SUN_DEPTH_SHIFT < needed, pane, tint);
    }
    return (v3){f32xn_from(tint & 63), f32xn_from(tint >> 6 & 63), f32xn_from(tint >> 12 & 63)};
}

/* The part of the light that gets to points on a shadow's edge or behind glass. */
LANES_INLINE v3 lamp_reaching(const gmm_lamp_map *map, const lamp_place *place) {
    f32xn across = saturate(place->across), down = saturate(place->down);
    i32xn first = place->first;
    i32xn corners[] = {first, first + 1, first + GMM_LAMP_SIDE, first + GMM_LAMP_SIDE + 1};
    f32xn shares[] = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                      across * down};
#pragma GCC unroll 2
    for (size_t j = 0; j < 2; j++) {
        i32xn texels[4]; /* the last run goes on into the next plane */
        load_runs(texels, map->texels + j * GMM_LAMP_SIDE, first);
        shares[2 * j] *= lamp_share(texels[0], place->needed);
        shares[2 * j + 1] *= lamp_share(texels[1], place->needed);
    }
    /* The tails of an edge show the grid of texels, so they are cut off. */
    f32xn sum = shares[0] + shares[1] + shares[2] + shares[3], part = smooth(0.18F, 0.82F, sum);
    if (map->planes == GMM_LAMP_TINTS)
        return (v3){part, part, part};
    v3 tint = {0};
    for (int i = 0; i < 4; i++)
        tint = v3_step(tint, lamp_tint(map, corners[i], place->needed), shares[i]);
    return v3_scale(tint, part / (GMM_SUN_TINTS * sum + 1e-6F));
}
