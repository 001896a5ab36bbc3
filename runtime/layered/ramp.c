#include "layered/ramp.h"

#include <math.h>

#include "core/maths.h"

static float share_at(int style, float along, float aside) {
    switch (style) {
    case GMM_RAMP_RADIAL:
        return sqrtf(along * along + aside * aside);
    case GMM_RAMP_REFLECTED:
        return fabsf(along);
    case GMM_RAMP_DIAMOND:
        return fabsf(along) + fabsf(aside);
    case GMM_RAMP_ANGLE:
        return (float)(gmm_atan2(aside, along) / (2 * GMM_PI)) + (aside < 0 ? 1.0F : 0);
    default:
        return (along + 1) / 2;
    }
}

void gmm_ramp(uint8_t *out, const gmm_ramp_desc *desc) {
    for (int row = 0; row < desc->height; row++) {
        for (int column = 0; column < desc->width; column++) {
            float x = (float)column - desc->x, y = (float)row - desc->y;
            *out++ = gmm_byte(share_at(desc->style, x * desc->across + y * desc->down,
                                       y * desc->across - x * desc->down));
        }
    }
}
