#include "layered/adjust.h"

#include <math.h>

static float look_up(const float *table, float value, bool deep) {
    if (!deep)
        return table[gmm_byte(value)];
    float place = value > 0 ? GMM_MIN(value, 1) * (GMM_TABLE_SIZE - 1) : 0;
    int below = GMM_MIN((int)place, GMM_TABLE_SIZE - 2);
    return table[below] + (table[below + 1] - table[below]) * (place - (float)below);
}

static float lighten(float value, float by) {
    return by > 0 ? value + (1 - value) * by : value * (1 + by);
}

/* In sixths of a turn. */
static float hue_of(const float c[3], float high, float span) {
    if (span <= 0)
        return 0;
    return high == c[0]   ? (c[1] - c[2]) / span
           : high == c[1] ? (c[2] - c[0]) / span + 2
                          : (c[0] - c[1]) / span + 4;
}

static void shift_hsl(float c[3], const float by[3], bool colorize) {
    for (int i = 0; i < 3; i++)
        c[i] = lighten(GMM_CLAMP(c[i], 0, 1), by[2]);
    float high = GMM_MAX(c[0], GMM_MAX(c[1], c[2])), low = GMM_MIN(c[0], GMM_MIN(c[1], c[2]));
    float light = (high + low) / 2, widest = 1 - fabsf(high + low - 1), span = high - low;
    float hue = 6 * by[0] + (colorize ? 0 : hue_of(c, high, span));
    span = colorize    ? widest * by[1]
           : by[1] > 0 ? GMM_MIN(span / GMM_MAX(1 - by[1], 0.004F), widest)
                       : span * (1 + by[1]);
    for (int i = 0; i < 3; i++) {
        float turn = hue - 2 * (float)i;
        float nearness = fabsf(turn - 6 * floorf(turn / 6) - 3) - 1;
        c[i] = light + span * (GMM_CLAMP(nearness, 0, 1) - 0.5F);
    }
}

void gmm_row_adjust(const gmm_row *row, gmm_stretch part, int kind, const float *tables,
                    bool deep) {
    for (int x = part.from; x < part.to; x++) {
        float c[GMM_MOST_COLORS] = {0};
        for (int i = 0; i < part.colors; i++)
            c[i] = row->color[i][x];
        float light = 0.3F * c[0] + 0.59F * c[1] + 0.11F * c[2];
        if (kind >= GMM_NODE_HSL)
            shift_hsl(c, tables, kind == GMM_NODE_COLORIZE);
        for (int i = 0; i < part.colors; i++)
            row->color[i][x] = kind >= GMM_NODE_HSL
                                   ? c[i]
                                   : look_up(tables + (size_t)i * GMM_TABLE_SIZE,
                                             kind == GMM_NODE_MAP ? light : c[i], deep);
    }
}
