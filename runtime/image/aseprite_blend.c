#include "image/aseprite_blend.h"

#include "core/memory.h"

/* a * b / 255, rounded as Aseprite rounds it. a may be negative. */
static int times(int a, int b) {
    int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

static int ratio(int part, int whole) {
    return part == 0 ? 0 : part >= whole ? 255 : (part * 255 + whole / 2) / whole;
}

static int mix_channel(int mode, int under, int top) {
    switch (mode) {
    case GMM_BLEND_MULTIPLY:
        return times(under, top);
    case GMM_BLEND_SCREEN:
        return under + top - times(under, top);
    case GMM_BLEND_OVERLAY:
        return mix_channel(GMM_BLEND_HARD_LIGHT, top, under);
    case GMM_BLEND_DODGE:
        return ratio(under, 255 - top);
    case GMM_BLEND_BURN:
        return 255 - ratio(255 - under, top);
    case GMM_BLEND_HARD_LIGHT:
        return top < 128 ? times(under, 2 * top)
                         : mix_channel(GMM_BLEND_SCREEN, under, 2 * top - 255);
    case GMM_BLEND_EXCLUSION:
        return under + top - 2 * times(under, top);
    case GMM_BLEND_DIVIDE:
        return ratio(under, top);
    default:
        return gmm_byte(gmm_blend_channel(mode, (float)under / 255, (float)top / 255));
    }
}

/* These four are cut down to whole levels, so the last bit counts: hence doubles, and sums in the
   W3C's own order. */
static double least(const double c[3]) {
    return GMM_MIN(c[0], GMM_MIN(c[1], c[2]));
}

static double most(const double c[3]) {
    return GMM_MAX(c[0], GMM_MAX(c[1], c[2]));
}

static double luminosity(const double c[3]) {
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
}

static void set_saturation(double c[3], double saturation) {
    double low = least(c), span = most(c) - low;
    for (int i = 0; i < 3; i++)
        c[i] = span > 0 ? (c[i] - low) * saturation / span : 0;
}

static void set_luminosity(double c[3], double wanted) {
    double shift = wanted - luminosity(c);
    for (int i = 0; i < 3; i++)
        c[i] += shift;
    double light = luminosity(c), low = least(c), high = most(c);
    for (int i = 0; i < 3; i++) {
        if (low < 0)
            c[i] = light + (c[i] - light) * light / (light - low);
        if (high > 1)
            c[i] = light + (c[i] - light) * (1 - light) / (high - light);
    }
}

static gmm_pixel mix(int mode, gmm_pixel under, gmm_pixel top) {
    if (mode < GMM_BLEND_HUE || mode > GMM_BLEND_LUMINOSITY)
        return (gmm_pixel){(uint8_t)mix_channel(mode, under.r, top.r),
                           (uint8_t)mix_channel(mode, under.g, top.g),
                           (uint8_t)mix_channel(mode, under.b, top.b), top.a};
    double u[3] = {under.r / 255.0, under.g / 255.0, under.b / 255.0};
    double t[3] = {top.r / 255.0, top.g / 255.0, top.b / 255.0};
    bool top_hue = mode == GMM_BLEND_HUE || mode == GMM_BLEND_COLOR;
    double *c = top_hue ? t : u, *other = top_hue ? u : t;
    double light = luminosity(mode == GMM_BLEND_LUMINOSITY ? t : u);
    if (mode == GMM_BLEND_HUE || mode == GMM_BLEND_SATURATION)
        set_saturation(c, most(other) - least(other));
    set_luminosity(c, light);
    return (gmm_pixel){(uint8_t)(int)(255 * c[0]), (uint8_t)(int)(255 * c[1]),
                       (uint8_t)(int)(255 * c[2]), top.a};
}

static gmm_pixel over(gmm_pixel under, gmm_pixel top) {
    int alpha = top.a + under.a - times(under.a, top.a);
    return (gmm_pixel){(uint8_t)(under.r + (top.r - under.r) * top.a / alpha),
                       (uint8_t)(under.g + (top.g - under.g) * top.a / alpha),
                       (uint8_t)(under.b + (top.b - under.b) * top.a / alpha), (uint8_t)alpha};
}

static gmm_pixel toward(gmm_pixel from, gmm_pixel to, int share) {
    return (gmm_pixel){(uint8_t)(from.r + times(to.r - from.r, share)),
                       (uint8_t)(from.g + times(to.g - from.g, share)),
                       (uint8_t)(from.b + times(to.b - from.b, share)), from.a};
}

/* The mode counts by the backdrop's alpha, and then once more by the product of both alphas. */
static gmm_pixel blend_pixel(int mode, gmm_pixel under, gmm_pixel top) {
    gmm_pixel plain = over(under, top);
    if (mode == GMM_BLEND_NORMAL || !under.a)
        return plain;
    gmm_pixel mixed = over(under, mix(mode, under, top));
    return toward(toward(plain, mixed, under.a), mixed, times(under.a, top.a));
}

void gmm_aseprite_blend(const gmm_image *dst, const gmm_image *src, int x, int y, int mode,
                        int opacity) {
    for (int row = GMM_MAX(y, 0); row < GMM_MIN(y + src->height, dst->height); row++) {
        for (int column = GMM_MAX(x, 0); column < GMM_MIN(x + src->width, dst->width); column++) {
            gmm_pixel *under = gmm_image_at(dst, column, row);
            gmm_pixel top = *gmm_image_at(src, column - x, row - y);
            top.a = (uint8_t)times(top.a, opacity);
            if (top.a)
                *under = blend_pixel(mode, *under, top);
        }
    }
}
