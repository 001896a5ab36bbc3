#include "image/png_filter.h"

#include "core/simd.h"

#define INLINE static inline __attribute__((always_inline))

INLINE u8xn at_most(u8xn a, u8xn b) {
    return (u8xn)(u8xn_min(a, b) == a);
}

/* Paeth's predictor without leaving eight bits: the corner's distance is the difference of the
   other two if it lies between, else at least either. */
INLINE u8xn paeth(u8xn left, u8xn up, u8xn corner) {
    u8xn to_left = u8xn_distance(up, corner), to_up = u8xn_distance(left, corner);
    u8xn outside = (u8xn)(at_most(up, corner) == at_most(left, corner));
    u8xn to_corner = outside | u8xn_distance(to_left, to_up);
    u8xn nearer = u8xn_select(at_most(to_left, to_up), left, up);
    return u8xn_select(at_most(u8xn_min(to_left, to_up), to_corner), nearer, corner);
}

/* Bytes past size are zero. */
INLINE u8xn load(const uint8_t *from, size_t size) {
    if (size == sizeof(u8xn))
        return (u8xn)i32xn_load(from);
    u8xn bytes = {0};
    memcpy(&bytes, from, size);
    return bytes;
}

INLINE u8xn residuals_of(const uint8_t *row, const uint8_t *above, size_t size, size_t unit,
                         int filter) {
    u8xn left = load(row - unit, size), up = load(above, size);
    return load(row, size) - (filter == GMM_PNG_SUB  ? left
                              : filter == GMM_PNG_UP ? up
                              : filter == GMM_PNG_AVERAGE
                                  ? (left & up) + ((left ^ up) >> 1)
                                  : paeth(left, up, load(above - unit, size)));
}

INLINE u32xn sizes_of(u8xn residuals) {
    return u8xn_partial_sums(u8xn_min(residuals, -residuals));
}

INLINE uint32_t filter_row(uint8_t *to, const uint8_t *row, const uint8_t *above, size_t size,
                           size_t unit, int filter) {
    u32xn sums = {0};
    size_t i = 0;
    for (; i + sizeof(u8xn) <= size; i += sizeof(u8xn)) {
        u8xn residuals = residuals_of(row + i, above + i, sizeof(u8xn), unit, filter);
        i32xn_store(to + i, (i32xn)residuals);
        sums += sizes_of(residuals);
    }
    if (i < size) {
        u8xn residuals = residuals_of(row + i, above + i, size - i, unit, filter);
        sums += sizes_of(residuals);
        memcpy(to + i, &residuals, size - i);
    }
    uint32_t sum = 0;
    for (int lane = 0; lane < GMM_LANES; lane++)
        sum += sums[lane];
    return sum;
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

/* Each store is too long, and the next covers what it has to spare. */
void GMM_SIMD_NAME(gmm_png_drop_alpha)(uint8_t *to, const uint8_t *pixels, size_t count) {
    size_t x = 0;
#if defined(GMM_AVX2) || defined(GMM_NEON) /* SSE2 cannot shuffle bytes */
    for (uint8_t four __attribute__((vector_size(16))); x + 6 <= count; x += 4) {
        memcpy(&four, pixels + 4 * x, sizeof four);
        four =
            __builtin_shufflevector(four, four, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
        memcpy(to + 3 * x, &four, sizeof four);
    }
#endif
    for (; x + 1 < count; x++)
        memcpy(to + 3 * x, pixels + 4 * x, 4);
    memcpy(to + 3 * x, pixels + 4 * x, 3);
}
