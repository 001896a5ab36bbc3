#include "layered/finish.h"

#include <string.h>

#include "image/srgb.h"

bool gmm_finish_find(const gmm_layer_tree *tree, const gmm_conversion **found, gmm_error *err) {
    int samples = tree->space == GMM_SPACE_CMYK
                      ? GMM_SAMPLES_INK
                      : (tree->deep ? GMM_SAMPLES_DEEP : 0) |
                            (tree->space == GMM_SPACE_GREY ? GMM_SAMPLES_GREY : 0);
    return gmm_profiles_find(tree->space == GMM_SPACE_LAB ? NULL : tree->profiles, &tree->profile,
                             samples, found, err);
}

static float lab_curve(float t) {
    return t > 6.0F / 29 ? t * t * t : (t - 4.0F / 29) * (108.0F / 841);
}

/* CIE Lab under D50, by Bradford's adaptation. */
static void from_lab(const gmm_row *row, int count, bool deep) {
    float range = deep ? 65535.0F / 256 : 255;
    for (int i = 0; i < count; i++) {
        float light = (row->color[0][i] * 100 + 16) / 116, y = lab_curve(light);
        float x = 0.96422F * lab_curve(light + (row->color[1][i] * range - 128) / 500);
        float z = 0.82521F * lab_curve(light - (row->color[2][i] * range - 128) / 200);
        row->color[0][i] = gmm_srgb_of(3.1338561F * x - 1.6168667F * y - 0.4906146F * z);
        row->color[1][i] = gmm_srgb_of(-0.9787684F * x + 1.9161415F * y + 0.0334540F * z);
        row->color[2][i] = gmm_srgb_of(0.0719453F * x - 0.2289914F * y + 1.4052427F * z);
    }
}

static void to_16_bits(uint8_t *out, const float *const channels[4], int count) {
    for (int x = 0; x < count; x++) {
        for (int c = 0; c < 4; c++) {
            float value = channels[c][x];
            int level = value > 0 ? (int)(GMM_MIN(value, 1) * 65535 + 0.5F) : 0;
            *out++ = (uint8_t)(level >> 8);
            *out++ = (uint8_t)level;
        }
    }
}

void gmm_row_finish(const gmm_image *line, const gmm_row *row, const gmm_layer_tree *tree,
                    const gmm_conversion *conversion, uint8_t *spare) {
    bool grey = tree->space == GMM_SPACE_GREY, ink = tree->space == GMM_SPACE_CMYK;
    const float *channels[4] = {row->color[0], row->color[grey ? 0 : 1], row->color[grey ? 0 : 2],
                                row->alpha};
    if (tree->space == GMM_SPACE_LAB)
        from_lab(row, line->width, tree->deep);
    for (int c = 0; ink && !conversion && c < 3; c++)
        for (int x = 0; x < line->width; x++)
            row->color[c][x] *= row->color[3][x];
    GMM_SIMD_CALL(gmm_row_narrow)(spare, channels, line->width);
    memcpy(line->pixels, spare, line->width * sizeof(gmm_pixel));
    if (conversion && ink) {
        channels[3] = row->color[3];
        GMM_SIMD_CALL(gmm_row_narrow)(spare, channels, line->width);
    } else if (conversion && tree->deep) {
        to_16_bits(spare, channels, line->width);
    }
    gmm_conversion_apply(conversion, spare, line);
}
