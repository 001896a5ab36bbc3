/* What an HD surface mirrors, by its metal and roughness. */
#pragma once

#include "light/lanes.h"

static const float LEAST_ROUGHNESS = 0.2F; /* a smoother face would flash whole, or not at all */
static const float BRIGHTEST_GLINT = 12;
static const float SUNLIT_GROUND = 0.2F; /* of the sun, which the ground outdoors gives back */

typedef struct {
    i32xn mask; /* the lanes that have one */
    f32xn roughness, metal;
    v3 color, eye; /* what it mirrors when seen squarely; a unit vector to the viewer */
} polish;

LANES_INLINE polish polish_of(i32xn orm, v3 albedo, gmm_vec3 eye) {
    f32xn metal = channel(orm, 2);
    return (polish){orm >> 24 != 0, f32xn_max(channel(orm, 1), f32xn_all(LEAST_ROUGHNESS)), metal,
                    v3_mix(v3_all(vec3(0.04F, 0.04F, 0.04F)), albedo, metal),
                    v3_all(vec3_unit(eye))};
}

/* A scene has no bounced light for metal to mirror, so rough metal keeps some of its own colour. */
LANES_INLINE f32xn polish_diffuse(const polish *p) {
    return 1 - only(p->mask, p->metal * (0.85F - 0.5F * p->roughness));
}

/* How much of a light that lies along a unit vector it sends to the viewer, before its colour:
   GGX, with Kelemen's visibility and Fresnel's term in one. */
LANES_INLINE f32xn polish_glint(const polish *p, v3 normal, v3 way) {
    v3 halfway = v3_add(way, p->eye);
    f32xn square = v3_dot(halfway, halfway) + 1e-6F, along = saturate(v3_dot(normal, way));
    f32xn toward = v3_dot(normal, halfway), width = p->roughness * p->roughness;
    width *= width;
    f32xn spread = toward * toward / square * (width - 1) + 1.00001F;
    f32xn shown = f32xn_max(square * 0.25F, f32xn_all(0.1F)) * (4 * p->roughness + 2);
    return f32xn_min(width / (spread * spread * shown), f32xn_all(BRIGHTEST_GLINT)) * along;
}

/* The sky and the ground as it mirrors them. The sky is brightest at the horizon and the ground
   darkest, which is what makes metal read as metal. That line blurs with the roughness. */
LANES_INLINE v3 polish_surroundings(const polish *p, v3 normal, gmm_vec3 sky, gmm_vec3 ground) {
    f32xn square = saturate(v3_dot(normal, p->eye)), slant = 1 - square;
    f32xn up = 2 * square * normal.z - p->eye.z;
    v3 seen = v3_mix(v3_scale(v3_all(ground), 0.15F + 0.75F * saturate(-up)),
                     v3_scale(v3_all(sky), 2.4F - 1.5F * saturate(up)),
                     smooth(-1, 1, up / (2 * p->roughness * p->roughness)));
    f32xn sheen = slant * slant * slant * slant * slant * (1 - p->roughness);
    return v3_mul(seen, v3_mix(p->color, v3_all(vec3(1, 1, 1)), sheen));
}
