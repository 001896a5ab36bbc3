#include "image/png_filter.h"

#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef int16_t i16x8 __attribute__((vector_size(16)));

/* Eight bytes, a lane each. */
INLINE i16x8 widen(const uint8_t *from) {
    typedef uint64_t u64x2 __attribute__((vector_size(16)));
    uint64_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return (i16x8)__builtin_shufflevector((u8x16)(u64x2){bytes, 0}, (u8x16){0}, 0, 16, 1, 17, 2, 18,
                                          3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

INLINE i16x8 magnitude(i16x8 v) {
    return (v ^ (v >> 15)) - (v >> 15);
}

INLINE i16x8 predict_lanes(int filter, i16x8 left, i16x8 up, i16x8 corner) {
    if (filter != GMM_PNG_PAETH)
        return filter == GMM_PNG_SUB ? left : (left + up) >> 1;
    i16x8 to_left = magnitude(up - corner), to_up = magnitude(left - corner);
    i16x8 to_corner = magnitude(left + up - corner - corner);
    i16x8 not_left = (to_left > to_up) | (to_left > to_corner), not_up = to_up > to_corner;
    return (left & ~not_left) | (not_left & ((up & ~not_up) | (corner & not_up)));
}

/* Each pixel needs the one before, so the lanes are its channels. */
INLINE void unfilter_pixels(uint8_t *row, const uint8_t *above, size_t size, size_t unit,
                            int filter) {
    typedef uint8_t u8x8 __attribute__((vector_size(8)));
    i16x8 left = {0}, corner = {0};
    for (size_t i = 0; i < size; i += unit) {
        i16x8 up = widen(above + i);
        left = (widen(row + i) + predict_lanes(filter, left, up, corner)) & 255;
        corner = up;
        u8x8 bytes = __builtin_convertvector(left, u8x8);
        memcpy(row + i, &bytes, unit);
    }
}

INLINE void unfilter_units(uint8_t *row, const uint8_t *above, size_t size, size_t unit,
                           int filter) {
    if (unit == 4)
        unfilter_pixels(row, above, size, 4, filter);
    else if (unit == 3)
        unfilter_pixels(row, above, size, 3, filter);
    else if (unit == 1)
        unfilter_pixels(row, above, size, 1, filter);
    else
        unfilter_pixels(row, above, size, unit, filter);
}

void GMM_SIMD_NAME(gmm_png_unfilter)(uint8_t *restrict row, const uint8_t *restrict above,
                                     size_t size, size_t unit, int filter) {
    if (filter == GMM_PNG_UP)
        for (size_t i = 0; i < size; i++)
            row[i] += above[i];
    else if (filter == GMM_PNG_SUB)
        unfilter_units(row, above, size, unit, GMM_PNG_SUB);
    else if (filter == GMM_PNG_AVERAGE)
        unfilter_units(row, above, size, unit, GMM_PNG_AVERAGE);
    else if (filter == GMM_PNG_PAETH)
        unfilter_units(row, above, size, unit, GMM_PNG_PAETH);
}

INLINE uint8_t distance(uint8_t a, uint8_t b) {
    return (uint8_t)((a > b ? a : b) - (a < b ? a : b));
}

/* Paeth's predictor without leaving eight bits, so that the compiler can fill whole vectors: the
   corner's distance is the difference of the other two if it lies between, else at least either. */
INLINE uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner) {
    uint8_t to_left = distance(up, corner), to_up = distance(left, corner);
    uint8_t to_corner = (up > corner) == (left > corner) ? 255 : distance(to_left, to_up);
    uint8_t nearer = to_left <= to_up ? left : up, least = to_left <= to_up ? to_left : to_up;
    return least <= to_corner ? nearer : corner;
}

INLINE uint32_t filter_row(uint8_t *restrict to, const uint8_t *row, const uint8_t *above,
                           size_t size, size_t unit, int filter) {
    const uint8_t *left = row - unit, *corner = above - unit;
    for (size_t i = 0; i < size; i++)
        to[i] = row[i] - (filter == GMM_PNG_SUB       ? left[i]
                          : filter == GMM_PNG_UP      ? above[i]
                          : filter == GMM_PNG_AVERAGE ? (left[i] + above[i]) >> 1
                                                      : paeth(left[i], above[i], corner[i]));
    int sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += abs((uint8_t)(to[i] ^ 128) - 128);
    return (uint32_t)sum;
}

uint32_t GMM_SIMD_NAME(gmm_png_filter)(uint8_t *to, const uint8_t *row, const uint8_t *above,
                                       size_t size, size_t unit, int filter) {
    if (filter == GMM_PNG_SUB)
        return filter_row(to, row, above, size, unit, GMM_PNG_SUB);
    if (filter == GMM_PNG_UP)
        return filter_row(to, row, above, size, unit, GMM_PNG_UP);
    if (filter == GMM_PNG_AVERAGE)
        return filter_row(to, row, above, size, unit, GMM_PNG_AVERAGE);
    return filter_row(to, row, above, size, unit, GMM_PNG_PAETH);
}
