/* The one pass that weighs every pixel against the screen. */
#include "core/simd.h"
#include "key/passes.h"

typedef struct {
    f32x8 r, g, b;
} colors;

typedef uint8_t u8x8 __attribute__((vector_size(8)));

static inline f32x8 dot(colors a, colors b) {
    return a.r * b.r + a.g * b.g + a.b * b.b;
}

static inline colors minus(colors a, colors b, f32x8 times) {
    return (colors){a.r - b.r * times, a.g - b.g * times, a.b - b.b * times};
}

static inline i32x8 mark(const gmm_keying *k, i32x8 pixels, colors screen) {
    colors color = {f32x8_from(pixels & 255), f32x8_from(pixels >> 8 & 255),
                    f32x8_from(pixels >> 16 & 255)};
    colors apart = minus(color, screen, f32x8_all(1));
    f32x8 distance = dot(apart, apart);
    i32x8 clear = distance <= k->tolerance * k->tolerance;
    if (k->screen.neutral || i32x8_bits(clear) == 255)
        return clear & GMM_MARK_CLEAR;
    f32x8 power = dot(screen, screen) + 1, light = dot(color, screen) / power;
    colors off_hue = minus(color, screen, light);
    f32x8 stray = dot(off_hue, off_hue) / (power * light * light + 1);
    i32x8 shaded = (stray < 0.04F) & (light > 0.3F) & (light < 1);
    i32x8 tinged = (stray < 0.06F) & (light > 0.45F);
    return i32x8_select(clear, i32x8_all(GMM_MARK_CLEAR),
                        (shaded & GMM_MARK_SHADED) | (tinged & GMM_MARK_TINGED));
}

static inline void mark_lanes(const gmm_keying *k, int x, int y, int count, colors screen) {
    i32x8 pixels = {0};
    memcpy(&pixels, gmm_image_at(k->src, x, y), count * sizeof(gmm_pixel));
    i32x8 marks = mark(k, pixels, screen);
    pixels &= marks != GMM_MARK_CLEAR;
    u8x8 bytes = __builtin_convertvector(marks, u8x8);
    memcpy(gmm_image_at(k->dst, x, y), &pixels, count * sizeof(gmm_pixel));
    memcpy(k->marks + (size_t)y * k->stride + x, &bytes, count);
}

void GMM_SIMD_NAME(gmm_key_mark_row)(const gmm_keying *k, int y) {
    int width = k->src->width, span = GMM_MAX(k->screen.cell / GMM_LANES, 1) * GMM_LANES;
    gmm_vec3 right = gmm_screen_at(&k->screen, 0, y);
    for (int start = 0; start < width; start += span) {
        gmm_vec3 left = right;
        right = gmm_screen_at(&k->screen, start + span, y);
        gmm_vec3 slope = vec3_scale(vec3_sub(right, left), 1.0F / span);
        for (int x = start; x < GMM_MIN(start + span, width); x += GMM_LANES) {
            f32x8 along = f32x8_from(GMM_LANE_INDEX + (x - start));
            colors screen = {left.x + slope.x * along, left.y + slope.y * along,
                             left.z + slope.z * along};
            if (x + GMM_LANES <= width)
                mark_lanes(k, x, y, GMM_LANES, screen);
            else
                mark_lanes(k, x, y, width - x, screen);
        }
    }
}
