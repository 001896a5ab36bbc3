#include "raster/lights.h"

#include "core/maths.h"
#include "core/memory.h"

gmm_vec3 gmm_lamp_direction(const gmm_lamp *lamp, int index, int count) {
    if (count < 2)
        return lamp->toward;
    double drop = (1 - gmm_cos(lamp->size / 2)) * (index + 0.5) / count,
           radius = sqrt(drop * (2 - drop)), sine, cosine;
    gmm_sincos_degrees(index * GMM_SILVER_TURN, &sine, &cosine);
    gmm_vec3 across = vec3_across(lamp->toward), up = vec3_cross(lamp->toward, across);
    return vec3_step(
        vec3_step(vec3_scale(lamp->toward, (float)(1 - drop)), across, (float)(radius * cosine)),
        up, (float)(radius * sine));
}

/* Colours under the knee stay as they are. Brighter ones keep their hue, and slowly turn white.
   This is the shoulder of Khronos's PBR Neutral curve. */
static gmm_vec3 softened(gmm_vec3 light) {
    const float KNEE = 0.76F, ROOM = 1 - KNEE, BLEACH = 0.15F;
    float peak = vec3_largest(light);
    if (peak < KNEE)
        return light;
    float pressed = 1 - ROOM * ROOM / (peak + ROOM - KNEE);
    return vec3_mix(vec3_scale(light, pressed / peak), vec3(pressed, pressed, pressed),
                    1 - 1 / (BLEACH * (peak - pressed) + 1));
}

/* Narkowicz's fit of ACES (2016), scaled so that middle grey stays. */
static float filmed(float light) {
    float x = 0.72F * GMM_MIN(light, 1e6F);
    return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
}

gmm_vec3 gmm_curved(int curve, gmm_vec3 light) {
    return curve == GMM_CURVE_FILM ? vec3(filmed(light.x), filmed(light.y), filmed(light.z))
                                   : softened(light);
}
