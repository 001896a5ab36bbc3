#include "glsl/unpremultiply.h"

#include "core/simd.h"

/* As gmm_byte. */
static inline u32xn bytes_of(f32xn values) {
    return (u32xn)i32xn_from(f32xn_clamp(values * 255 + 0.5F, 0, 255));
}

void GMM_SIMD_NAME(gmm_gl_unpremultiply)(gmm_pixel *out, const float *colors, size_t count,
                                         bool glow) {
    for (size_t i = 0; i < count; i += GMM_LANES) {
        const float *quads[GMM_GROUP] = {colors + 4 * i, [4] = colors + 4 * (i + 4)};
        f32xn c[4];
        for (int pixel = 0; pixel < 4; pixel++)
            c[pixel] = f32xn_load_quads(quads, 4 * pixel);
        f32xn_transpose_quads(c);
        f32xn alpha = glow ? f32xn_max(c[0], f32xn_max(c[1], f32xn_max(c[2], f32xn_all(0)))) : c[3];
        f32xn share = f32xn_min(alpha, f32xn_all(1));
        u32xn shown = bytes_of(alpha);
        u32xn pixels = bytes_of(c[0] / share) | bytes_of(c[1] / share) << 8 |
                       bytes_of(c[2] / share) << 16 | shown << 24;
        i32xn_store_first(out + i, (i32xn)pixels & (shown != 0), count - i);
    }
}
