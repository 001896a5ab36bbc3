/* The numbers are from ITU-T H.273 and ITU-R BT.2100. HDR is brought down as ITU-R BT.2408 does
   it: white is at 203 cd/m2, and the EETF of its annex 5 rolls the highlights off. */
#include "media/video_color.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/maths.h"
#include "core/memory.h"

enum { HD_ROWS = 720, WHITE_NITS = 203, USUAL_PEAK_NITS = 1000, PQ_NITS = 10000 };

static const struct {
    const char *tag, *name;
    float red, blue;
} MATRICES[] = {
    {"bt709", "bt709", 0.2126F, 0.0722F},       {"smpte170m", "bt601", 0.299F, 0.114F},
    {"bt470bg", "bt601", 0.299F, 0.114F},       {"fcc", "fcc", 0.3F, 0.11F},
    {"smpte240m", "smpte240m", 0.212F, 0.087F}, {"bt2020nc", "bt2020", 0.2627F, 0.0593F},
};

/* x and y of red, green, blue and white. Chromium's canvas takes SMPTE 170M's for sRGB's. */
static const struct {
    const char *tag;
    double xy[4][2];
} PRIMARIES[] = {
    {"bt709", {{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}},
    {"bt470m", {{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, {0.31, 0.316}}},
    {"bt470bg", {{0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}},
    {"film", {{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, {0.31, 0.316}}},
    {"bt2020", {{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, {0.3127, 0.329}}},
    {"smpte431", {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}}},
    {"smpte432", {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.329}}},
    {"ebu3213", {{0.63, 0.34}, {0.295, 0.605}, {0.155, 0.077}, {0.3127, 0.329}}},
};

static const char *const CURVES[] = {
    [GMM_CURVE_SRGB] = "iec61966-2-1", [GMM_CURVE_GAMMA_22] = "bt470m",
    [GMM_CURVE_GAMMA_28] = "bt470bg",  [GMM_CURVE_LINEAR] = "linear",
    [GMM_CURVE_HLG] = "arib-std-b67",  [GMM_CURVE_PQ] = "smpte2084",
};

static const char *const REFUSED[] = {
    "ycgco", "bt2020c", "smpte2085", "chroma-derived-nc", "chroma-derived-c",
    "ictcp", "log100",  "log316",    "smpte428"};

bool gmm_video_color_from_tags(gmm_video_color *color, const gmm_video_tags *tags, int height,
                               gmm_error *err) {
    for (size_t i = 0; i < GMM_COUNT(REFUSED); i++)
        if (!strcmp(REFUSED[i], tags->matrix) || !strcmp(REFUSED[i], tags->primaries) ||
            !strcmp(REFUSED[i], tags->curve))
            return gmm_fail(err, "gmm cannot convert colours in %s; export the clip as BT.709",
                            REFUSED[i]);
    size_t matrix = height >= HD_ROWS ? 0 : 1;
    for (size_t i = 0; i < GMM_COUNT(MATRICES); i++)
        matrix = strcmp(MATRICES[i].tag, tags->matrix) ? matrix : i;
    for (int i = 0; i < (int)GMM_COUNT(PRIMARIES); i++)
        color->primaries = strcmp(PRIMARIES[i].tag, tags->primaries) ? color->primaries : i;
    for (size_t i = 0; i < GMM_COUNT(CURVES); i++)
        color->curve = strcmp(CURVES[i], tags->curve) ? color->curve : (gmm_video_curve)i;
    snprintf(color->matrix, sizeof color->matrix, "%s", MATRICES[matrix].name);
    color->yuv =
        (gmm_yuv_format){MATRICES[matrix].red, MATRICES[matrix].blue, !strcmp(tags->range, "pc")};
    return true;
}

typedef struct {
    double at[3][3];
} matrix3;

static matrix3 product(matrix3 a, matrix3 b) {
    matrix3 result = {0};
    for (int i = 0; i < 27; i++)
        result.at[i / 9][i / 3 % 3] += a.at[i / 9][i % 3] * b.at[i % 3][i / 3 % 3];
    return result;
}

static matrix3 inverse(matrix3 m) {
    matrix3 result;
    for (int i = 0; i < 9; i++) {
        int r1 = (i / 3 + 1) % 3, r2 = (i / 3 + 2) % 3, c1 = (i + 1) % 3, c2 = (i + 2) % 3;
        result.at[i % 3][i / 3] = m.at[r1][c1] * m.at[r2][c2] - m.at[r1][c2] * m.at[r2][c1];
    }
    double determinant = product(m, result).at[0][0];
    for (int i = 0; i < 9; i++)
        result.at[i / 3][i % 3] /= determinant;
    return result;
}

/* A diagonal of what m makes of the white. */
static matrix3 response(matrix3 m, const double white[2]) {
    matrix3 result = {0};
    for (int i = 0; i < 3; i++)
        result.at[i][i] =
            m.at[i][0] * white[0] + m.at[i][1] * white[1] + m.at[i][2] * (1 - white[0] - white[1]);
    return result;
}

/* To Bradford's cone responses, as shares of the white's, so that white stays white. */
static matrix3 to_cones(int primaries) {
    static const matrix3 BRADFORD = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    const double(*xy)[2] = PRIMARIES[primaries].xy;
    matrix3 xyz;
    for (int i = 0; i < 3; i++)
        xyz.at[0][i] = xy[i][0], xyz.at[1][i] = xy[i][1], xyz.at[2][i] = 1 - xy[i][0] - xy[i][1];
    xyz = product(xyz, response(inverse(xyz), xy[3]));
    return product(inverse(response(BRADFORD, xy[3])), product(BRADFORD, xyz));
}

static const double M1 = 2610.0 / 16384, M2 = 2523.0 / 32, C1 = 107.0 / 128, C2 = 2413.0 / 128,
                    C3 = 2392.0 / 128;

static double pq_signal(double nits) {
    double y = gmm_pow(nits / PQ_NITS, M1);
    return gmm_pow((C1 + C2 * y) / (1 + C3 * y), M2);
}

static double pq_nits(double signal) {
    double e = gmm_pow(signal, 1 / M2);
    return PQ_NITS * gmm_pow(fmax(e - C1, 0) / (C2 - C3 * e), 1 / M1);
}

static double light_of(gmm_video_curve curve, double signal, double peak) {
    switch (curve) {
    case GMM_CURVE_SRGB:
        return signal <= 0.04045 ? signal / 12.92 : gmm_pow((signal + 0.055) / 1.055, 2.4);
    case GMM_CURVE_GAMMA_22:
        return gmm_pow(signal, 2.2);
    case GMM_CURVE_GAMMA_28:
        return gmm_pow(signal, 2.8);
    case GMM_CURVE_HLG:
        return signal <= 0.5 ? signal * signal / 3
                             : (gmm_exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    case GMM_CURVE_PQ:
        return fmin(pq_nits(signal) / peak, 1);
    default:
        return signal;
    }
}

static double rolled_off(double nits, double peak) {
    double top = pq_signal(peak), signal = pq_signal(nits) / top;
    double white = pq_signal(WHITE_NITS) / top, knee = 1.5 * white - 0.5;
    if (signal <= knee || peak <= WHITE_NITS)
        return nits;
    double t = (signal - knee) / (1 - knee), t2 = t * t, t3 = t2 * t;
    return pq_nits(top * ((2 * t3 - 3 * t2 + 1) * knee + (t3 - 2 * t2 + t) * (1 - knee) +
                          (3 * t2 - 2 * t3) * white));
}

gmm_video_transform *gmm_video_transform_create(const gmm_video_color *color) {
    if (color->curve == GMM_CURVE_SRGB && !color->primaries)
        return NULL;
    gmm_video_transform *made = GMM_NEW(gmm_video_transform, 1);
    bool stated = color->curve == GMM_CURVE_PQ && color->peak > 0;
    double peak = stated ? fmin(fmax(color->peak, WHITE_NITS), PQ_NITS) : USUAL_PEAK_NITS;
    for (int i = 0; i <= GMM_TRANSFORM_STEPS; i++) {
        double at = (double)i / GMM_TRANSFORM_STEPS, light = at * at;
        made->light[i] = (float)light_of(color->curve, at, peak);
        made->level[i] =
            255 *
            (float)(light <= 0.0031308 ? 12.92 * light : 1.055 * gmm_pow(light, 1 / 2.4) - 0.055);
        if (!gmm_video_is_hdr(color) || !i)
            continue;
        made->scene_gain[i] = color->curve == GMM_CURVE_HLG ? (float)gmm_pow(light, 0.2) : 1;
        made->tone_gain[i] = (float)(rolled_off(light * peak, peak) / (light * WHITE_NITS));
    }
    matrix3 to_srgb = product(inverse(to_cones(0)), to_cones(color->primaries));
    for (int i = 0; i < 9; i++)
        made->to_srgb[i / 3][i % 3] = (float)to_srgb.at[i / 3][i % 3];
    made->red = color->yuv.red, made->blue = color->yuv.blue;
    return made;
}
