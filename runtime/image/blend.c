#include "image/blend.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"

static float soft_light(float under, float top) {
    if (top <= 0.5F)
        return under - (1 - 2 * top) * under * (1 - under);
    float lifted = under <= 0.25F ? ((16 * under - 12) * under + 4) * under : sqrtf(under);
    return under + (2 * top - 1) * (lifted - under);
}

static float ratio(float part, float whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

float gmm_blend_channel(int mode, float under, float top) {
    switch (mode) {
    case GMM_BLEND_MULTIPLY:
        return under * top;
    case GMM_BLEND_SCREEN:
        return under + top - under * top;
    case GMM_BLEND_OVERLAY:
        return gmm_blend_channel(GMM_BLEND_HARD_LIGHT, top, under);
    case GMM_BLEND_DARKEN:
        return GMM_MIN(under, top);
    case GMM_BLEND_LIGHTEN:
        return GMM_MAX(under, top);
    case GMM_BLEND_DODGE:
        return ratio(under, 1 - top);
    case GMM_BLEND_BURN:
        return 1 - ratio(1 - under, top);
    case GMM_BLEND_HARD_LIGHT:
        return top <= 0.5F ? under * 2 * top
                           : gmm_blend_channel(GMM_BLEND_SCREEN, under, 2 * top - 1);
    case GMM_BLEND_SOFT_LIGHT:
        return soft_light(under, top);
    case GMM_BLEND_DIFFERENCE:
        return fabsf(under - top);
    case GMM_BLEND_EXCLUSION:
        return under + top - 2 * under * top;
    case GMM_BLEND_ADD:
        return GMM_MIN(under + top, 1);
    case GMM_BLEND_SUBTRACT:
        return GMM_MAX(under - top, 0);
    case GMM_BLEND_DIVIDE:
        return ratio(under, top);
    case GMM_BLEND_LINEAR_BURN:
        return GMM_MAX(under + top - 1, 0);
    case GMM_BLEND_VIVID_LIGHT:
        return top <= 0 || top >= 1 ? top
               : top <= 0.5F        ? 1 - ratio(1 - under, 2 * top)
                                    : ratio(under, 2 - 2 * top);
    case GMM_BLEND_LINEAR_LIGHT:
        return GMM_CLAMP(under + 2 * top - 1, 0, 1);
    case GMM_BLEND_PIN_LIGHT:
        return GMM_CLAMP(under, 2 * top - 1, 2 * top);
    case GMM_BLEND_HARD_MIX: /* a sum of exactly 1 goes the way that under leans */
        return under + top + (under > 0.5F ? 0.001F : -0.001F) > 1 ? 1 : 0;
    case GMM_BLEND_ROOT_SOFT_LIGHT:
        return top <= 0.5F ? soft_light(under, top)
                           : under + (2 * top - 1) * (sqrtf(under) - under);
    default:
        return top;
    }
}

static float least(const float c[3]) {
    return GMM_MIN(c[0], GMM_MIN(c[1], c[2]));
}

static float most(const float c[3]) {
    return GMM_MAX(c[0], GMM_MAX(c[1], c[2]));
}

static float luminosity(const float c[3]) {
    return 0.3F * c[0] + 0.59F * c[1] + 0.11F * c[2];
}

/* The hue of one colour with the saturation of another and the luminosity of a third. */
static void combine(float out[3], const float hue[3], const float saturated[3],
                    const float lit[3]) {
    float span = most(hue) - least(hue), light = luminosity(lit);
    for (int i = 0; i < 3; i++)
        out[i] = span > 0 ? (hue[i] - least(hue)) * (most(saturated) - least(saturated)) / span : 0;
    float own = luminosity(out), below = own - least(out), above = most(out) - own;
    float fit = below > light                    ? light / below
                : above > 1 - light && above > 0 ? (1 - light) / above
                                                 : 1;
    for (int i = 0; i < 3; i++)
        out[i] = light + (out[i] - own) * fit;
}

static bool mixes_channels(int mode) {
    return (mode >= GMM_BLEND_HUE && mode <= GMM_BLEND_LUMINOSITY) ||
           mode >= GMM_BLEND_DARKER_COLOR;
}

/* Returns whether the result has top's luminosity. */
static bool mix_colors(float out[3], int mode, const float u[3], const float t[3]) {
    if (mode >= GMM_BLEND_DARKER_COLOR) {
        bool takes_top = (luminosity(t) < luminosity(u)) == (mode == GMM_BLEND_DARKER_COLOR);
        memcpy(out, takes_top ? t : u, 3 * sizeof *out);
        return takes_top;
    }
    combine(out, mode == GMM_BLEND_HUE || mode == GMM_BLEND_COLOR ? t : u,
            mode == GMM_BLEND_SATURATION || mode == GMM_BLEND_COLOR ? t : u,
            mode == GMM_BLEND_LUMINOSITY ? t : u);
    return mode == GMM_BLEND_LUMINOSITY;
}

void gmm_blend_rows(int mode, float *const *under, float *const *top, int colors, int from,
                    int to) {
    for (int c = 0; !mixes_channels(mode) && c < colors; c++)
        for (int x = from; x < to; x++)
            under[c][x] = gmm_blend_channel(mode, under[c][x], top[c][x]);
    for (int x = from; mixes_channels(mode) && x < to; x++) {
        float u[3], t[3], mixed[3];
        for (int c = 0; c < 3; c++) {
            u[c] = under[c % colors][x];
            t[c] = top[c % colors][x];
        }
        if (mix_colors(mixed, mode, u, t) && colors == 4)
            under[3][x] = top[3][x];
        for (int c = 0; c < GMM_MIN(colors, 3); c++)
            under[c][x] = mixed[c];
    }
}

static gmm_pixel blend_pixel(int mode, gmm_pixel under, gmm_pixel top) {
    float u[3] = {under.r / 255.0F, under.g / 255.0F, under.b / 255.0F};
    float t[3] = {top.r / 255.0F, top.g / 255.0F, top.b / 255.0F}, mixed[3];
    if (mixes_channels(mode))
        mix_colors(mixed, mode, u, t);
    else
        for (int i = 0; i < 3; i++)
            mixed[i] = gmm_blend_channel(mode, u[i], t[i]);
    for (int i = 0; i < 3; i++)
        mixed[i] = t[i] + (mixed[i] - t[i]) * (under.a / 255.0F);
    return (gmm_pixel){gmm_byte(mixed[0]), gmm_byte(mixed[1]), gmm_byte(mixed[2]), top.a};
}

void gmm_image_blend(const gmm_image *dst, const gmm_image *src, int x, int y, int mode,
                     int opacity) {
    int left = GMM_MAX(x, 0), width = GMM_MIN(x + src->width, dst->width) - left;
    if (width <= 0)
        return;
    gmm_image line = {width, 1, GMM_NEW(gmm_pixel, width)};
    for (int row = GMM_MAX(y, 0); row < GMM_MIN(y + src->height, dst->height); row++) {
        const gmm_pixel *under = gmm_image_at(dst, left, row);
        const gmm_pixel *top = gmm_image_at(src, left - x, row - y);
        for (int i = 0; i < width; i++) {
            line.pixels[i] =
                mode != GMM_BLEND_NORMAL && top[i].a ? blend_pixel(mode, under[i], top[i]) : top[i];
            line.pixels[i].a = (uint8_t)((top[i].a * opacity + 127) / 255);
        }
        gmm_image_blit(dst, &line, left, row, GMM_BLIT_OVER);
    }
    free(line.pixels);
}

void gmm_image_unpremultiply(const gmm_image *image) {
    for (size_t i = 0, area = gmm_image_area(image); i < area; i++) {
        gmm_pixel p = image->pixels[i];
        if (p.a)
            image->pixels[i] = (gmm_pixel){gmm_byte((float)p.r / p.a), gmm_byte((float)p.g / p.a),
                                           gmm_byte((float)p.b / p.a), p.a};
    }
}

void gmm_image_mark_changes(const gmm_image *image, const gmm_image *other, int tolerance) {
    static const gmm_pixel MARK = {255, 40, 160, 255};
    for (size_t i = 0, area = gmm_image_area(image); i < area; i++) {
        gmm_pixel *p = &image->pixels[i];
        gmm_image one = {1, 1, p}, two = {1, 1, &other->pixels[i]};
        uint8_t grey = (uint8_t)(24 + (p->r + 2 * p->g + p->b) / 12);
        *p = gmm_image_compare(&one, &two, tolerance).pixels ? MARK
                                                             : (gmm_pixel){grey, grey, grey, p->a};
    }
}
