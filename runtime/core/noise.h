#pragma once

#include <stdint.h>

/* A repeatable number in [0, 1) for each lattice point and seed. */
static inline float gmm_lattice_noise(int32_t x, int32_t y, uint32_t seed) {
    uint32_t h =
        (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + seed * 0xc2b2ae3dU + 0x27d4eb2fU;
    h = (h ^ h >> 15) * 0x2c1b3c6dU;
    h = (h ^ h >> 12) * 0x297a2d39U;
    return (float)((h ^ h >> 15) >> 8) * 0x1p-24F;
}
