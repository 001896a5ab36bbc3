/* How loud and how high a stretch of sound is. Neither depends on its phase. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Roots of mean squares, with 1 for full scale. For a pure tone of f cycles a sample, slope is
   level * 2 sin(pi f). */
typedef struct {
    float level; /* of the samples */
    float slope; /* of the steps between them */
} gmm_loudness;

/* Measures count little-endian 16-bit samples, which lie stride bytes apart. */
gmm_loudness gmm_loudness_of(const uint8_t *samples, size_t count, size_t stride);
