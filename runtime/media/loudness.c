#include "media/loudness.h"

#include <math.h>

static int sample_at(const uint8_t *bytes) {
    return (int16_t)(bytes[0] | bytes[1] << 8);
}

gmm_loudness gmm_loudness_of(const uint8_t *samples, size_t count, size_t stride) {
    double level = 0, slope = 0;
    for (size_t i = 0; i < count; i++) {
        double now = sample_at(samples + i * stride);
        double step = i ? now - sample_at(samples + (i - 1) * stride) : 0;
        level += now * now;
        slope += step * step;
    }
    double whole = 32768.0 * 32768.0 * (double)(count ? count : 1);
    return (gmm_loudness){(float)sqrt(level / whole), (float)sqrt(slope / whole)};
}
