/* Oklab (Ottosson, 2020), in which equal distances look about equally different. x is lightness. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "core/vec.h"

/* A third of the exponent, and then two of Halley's steps. */
static inline float gmm_cube_root(float value) {
    if (!(value > 1e-12F))
        return 0;
    uint32_t bits;
    float root;
    memcpy(&bits, &value, sizeof bits);
    bits = bits / 3 + 0x2a514067;
    memcpy(&root, &bits, sizeof root);
    for (int i = 0; i < 2; i++)
        root *= (root * root * root + 2 * value) / (2 * root * root * root + value);
    return root;
}

static inline gmm_vec3 gmm_oklab_of(gmm_vec3 linear) {
    gmm_vec3 cones = {gmm_cube_root(vec3_dot(linear, vec3(0.4122215F, 0.5363325F, 0.0514460F))),
                      gmm_cube_root(vec3_dot(linear, vec3(0.2119035F, 0.6806995F, 0.1073970F))),
                      gmm_cube_root(vec3_dot(linear, vec3(0.0883025F, 0.2817188F, 0.6299787F)))};
    return vec3(vec3_dot(cones, vec3(0.2104543F, 0.7936178F, -0.0040720F)),
                vec3_dot(cones, vec3(1.9779985F, -2.4285922F, 0.4505937F)),
                vec3_dot(cones, vec3(0.0259040F, 0.7827718F, -0.8086758F)));
}

static inline gmm_vec3 gmm_oklab_linear(gmm_vec3 lab) {
    gmm_vec3 cones = {vec3_dot(lab, vec3(1, 0.3963378F, 0.2158038F)),
                      vec3_dot(lab, vec3(1, -0.1055613F, -0.0638542F)),
                      vec3_dot(lab, vec3(1, -0.0894842F, -1.2914855F))};
    cones = vec3_mul(cones, vec3_mul(cones, cones));
    return vec3(vec3_dot(cones, vec3(4.0767417F, -3.3077116F, 0.2309699F)),
                vec3_dot(cones, vec3(-1.2684380F, 2.6097574F, -0.3413194F)),
                vec3_dot(cones, vec3(-0.0041961F, -0.7034186F, 1.7076147F)));
}

/* The squared distance, with lightness counting for so much. */
static inline float gmm_oklab_apart(gmm_vec3 a, gmm_vec3 b, float lightness) {
    gmm_vec3 apart = vec3_mul(vec3_sub(a, b), vec3(lightness, 1, 1));
    return vec3_dot(apart, apart);
}
