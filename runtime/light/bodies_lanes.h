/* Rays through a walker's body, one in each lane. */
#pragma once

#include "light/lanes.h"

/* A ray is dark after BODY_OPAQUE tiles within a body, so one that grazes it is half lit and the
   edge is soft. That length grows with the distance, as a penumbra does. */
static const float BODY_OPAQUE = 0.11F, BODY_BLUR = 0.025F;
static const float BODY_SHEET = 0.015F; /* added over and under a column, so a flat one counts */
static const float BODY_OWN = 0.2F;     /* a walker's pixels this near a body are its own */

/* 1 / v, and a large number for 0. */
LANES_INLINE f32xn per_unit(f32xn v) {
    return 1 / f32xn_select(f32xn_abs(v) < 1e-6F, f32xn_all(1e-6F), v);
}

/* Shortens near..far to where from + t / per is between low and high. */
LANES_INLINE void clip_lanes(f32xn *near, f32xn *far, f32xn from, f32xn per, f32xn low,
                             f32xn high) {
    f32xn a = (low - from) * per, b = (high - from) * per;
    *near = f32xn_max(*near, f32xn_min(a, b));
    *far = f32xn_min(*far, f32xn_max(a, b));
}

/* How far the rays run within the body's columns between t and far, or at least `enough`. */
static f32xn length_within(const gmm_body *body, v3 from, v3 way, v3 per, f32xn t, f32xn far,
                           f32xn enough) {
    const float NUDGE = 1e-3F; /* it carries a step over the edge that it has reached */
    f32xn x = (from.x - body->low.x) * body->texels, y = (from.y - body->low.y) * body->texels;
    f32xn one = f32xn_all(1), ahead_x = only(per.x > 0, one), ahead_y = only(per.y > 0, one);
    float side = 1 / body->texels, rise = body->high.z - body->low.z;
    f32xn length = f32xn_all(0);
    for (int left = body->width + body->depth; left > 0; left--) {
        i32xn going = (t < far) & (length < enough);
        if (!i32xn_bits(going))
            break;
        f32xn inside = (t + NUDGE) * body->texels;
        i32xn column = cell_of(x + way.x * inside, 0, body->width - 1);
        i32xn row = cell_of(y + way.y * inside, 0, body->depth - 1);
        f32xn next = f32xn_min((f32xn_from(column) + ahead_x - x) * per.x,
                               (f32xn_from(row) + ahead_y - y) * per.y);
        next = f32xn_min(f32xn_max(next * side, t + NUDGE), far);
        i32xn texel = i32xn_gather(body->columns, (row * body->width + column) << 2);
        f32xn leave = next;
        clip_lanes(&t, &leave, from.z, per.z, body->low.z - BODY_SHEET + channel(texel, 1) * rise,
                   body->low.z + BODY_SHEET + channel(texel, 0) * rise);
        length += only(going & (texel >> 24 != 0) & (leave > t), leave - t);
        t = next;
    }
    return length;
}

/* Whether the rays' tracks on the ground come near the body, which is quick to say. */
LANES_INLINE i32xn heads_for(const gmm_body *body, v3 from, v3 way) {
    float half_x = (body->high.x - body->low.x) / 2, half_y = (body->high.y - body->low.y) / 2;
    f32xn dx = body->low.x + half_x - from.x, dy = body->low.y + half_y - from.y;
    f32xn wide = f32xn_abs(way.x), deep = f32xn_abs(way.y);
    return (f32xn_abs(dx * way.y - dy * way.x) <= half_x * deep + half_y * wide) &
           (dx * way.x + dy * way.y >= -half_x * wide - half_y * deep);
}

/* The part of the light that gets past a body, to points that have it `far` along unit vectors.
   Only the wanted lanes are worked out. `walker` marks the points that lie on one. */
static f32xn past_body(const gmm_body *body, v3 from, v3 way, f32xn far, i32xn wanted,
                       i32xn walker) {
    v3 low = v3_all(body->low), high = v3_all(body->high);
    v3 per = {per_unit(way.x), per_unit(way.y), per_unit(way.z)};
    f32xn near = f32xn_all(0);
    clip_lanes(&near, &far, from.x, per.x, low.x, high.x);
    clip_lanes(&near, &far, from.y, per.y, low.y, high.y);
    clip_lanes(&near, &far, from.z, per.z, low.z - BODY_SHEET, high.z + BODY_SHEET);
    i32xn own = walker & (from.x > low.x - BODY_OWN) & (from.x < high.x + BODY_OWN) &
                (from.y > low.y - BODY_OWN) & (from.y < high.y + BODY_OWN);
    wanted &= ~own & (near < far);
    if (!i32xn_bits(wanted))
        return f32xn_all(1);
    near = only(wanted, near);
    f32xn opaque = BODY_OPAQUE + BODY_BLUR * near;
    return 1 -
           saturate(length_within(body, from, way, per, near, only(wanted, far), opaque) / opaque);
}
