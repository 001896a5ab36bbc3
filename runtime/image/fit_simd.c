#include "image/fit_simd.h"

#include "core/simd.h"

/* Distances are positive, so their bits sort as they do, and the low byte can carry the index. */
static i32xn nearest(const gmm_vec3 *palette, int count, const f32xn at[3]) {
    f32xn best = f32xn_all(INFINITY);
    for (int i = 0; i < count; i++) {
        f32xn x = at[0] - palette[i].x, y = at[1] - palette[i].y, z = at[2] - palette[i].z;
        best = f32xn_min(best, (f32xn)(((i32xn)((x * x + y * y) + (z * z + 1)) & ~255) | i));
    }
    return (i32xn)best & 255;
}

void GMM_SIMD_NAME(gmm_find_mixes)(gmm_mix_batch *batch, const gmm_vec3 *palette, int count,
                                   int rounds, float share) {
    for (int first = 0; first < GMM_MIX_BATCH; first += GMM_LANES) {
        f32xn wanted[3], at[3];
        i32xn sorted[GMM_MIXED];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = wanted[axis] = f32xn_load(batch->wanted[axis] + first);
        for (int round = 0; round < rounds; round++) {
            i32xn entry = nearest(palette, count, at);
            for (int axis = 0; axis < 3; axis++) {
                i32xn offsets = entry * (int)sizeof(gmm_vec3) + axis * (int)sizeof(float);
                at[axis] += (wanted[axis] - (f32xn)i32xn_gather(palette, offsets)) * share;
            }
            for (int i = 0; i < round; i++) {
                i32xn swap = (sorted[i] ^ entry) & (entry < sorted[i]);
                sorted[i] ^= swap;
                entry ^= swap;
            }
            sorted[round] = entry;
        }
        for (int round = 0; round < rounds; round++)
            i32xn_store(batch->entries[round] + first, sorted[round]);
    }
}
