/* A colour in each lane, for NAME_simd.c files. */
#pragma once

#include "core/simd.h"
#include "core/vec.h"

typedef struct {
    f32xn r, g, b;
} colors;

static inline f32xn dot(colors a, colors b) {
    return a.r * b.r + a.g * b.g + a.b * b.b;
}

static inline colors minus(colors a, colors b, f32xn times) {
    return (colors){a.r - b.r * times, a.g - b.g * times, a.b - b.b * times};
}

static inline colors unpack(i32xn pixels) {
    return (colors){f32xn_from(pixels & 255), f32xn_from(pixels >> 8 & 255),
                    f32xn_from(pixels >> 16 & 255)};
}

static inline colors spread(gmm_vec3 color) {
    return (colors){f32xn_all(color.x), f32xn_all(color.y), f32xn_all(color.z)};
}

#define INLINE static inline __attribute__((always_inline))
