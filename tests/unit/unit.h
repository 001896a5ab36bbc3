#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A seeded number in [0, 1), for property tests. */
static inline double unit_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-53;
}

static inline float unit_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)unit_random(seed);
}
