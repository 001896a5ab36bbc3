#include "image/palette_simd.h"

#include "core/simd.h"

/* Distances are positive, so their bits sort as they do, and the low byte can carry the index. */
int GMM_SIMD_NAME(gmm_palette_search)(const gmm_palette_space *space, const float point[4]) {
    f32x8 best = f32x8_all(INFINITY);
    for (int i = 0; i < space->count; i += GMM_LANES) {
        f32x8 r = f32x8_load(space->axes[0] + i) - point[0];
        f32x8 g = f32x8_load(space->axes[1] + i) - point[1];
        f32x8 b = f32x8_load(space->axes[2] + i) - point[2];
        f32x8 a = f32x8_load(space->axes[3] + i) - point[3];
        f32x8 distance = (r * r + g * g) + (b * b + a * a) + 1;
        best = f32x8_min(best, (f32x8)(((i32x8)distance & ~255) | (GMM_LANE_INDEX + i)));
    }
    int32_t least = INT32_MAX;
    for (int lane = 0; lane < GMM_LANES; lane++)
        least = ((i32x8)best)[lane] < least ? ((i32x8)best)[lane] : least;
    return least & 255;
}
