#include "raster/sky.h"

#include "core/maths.h"
#include "core/memory.h"
#include "image/srgb.h"
#include "raster/pattern.h"

/* A sun is this many times as bright as the mean, lies within 12 degrees, and gives a tenth of the
   light or more. */
static const float SUN_CONTRAST = 8, SUN_COSINE = 0.978F, SUN_SHARE = 0.1F;

enum { AREA = GMM_SKY_SIDE * GMM_SKY_SIDE };

/* Not of unit length: it lies on the octahedron. u and v run from -1 to 1. */
static gmm_vec3 unfolded(float u, float v) {
    float z = 1 - fabsf(u) - fabsf(v);
    return z >= 0 ? vec3(u, v, z) : vec3(copysignf(1 - fabsf(v), u), copysignf(1 - fabsf(u), v), z);
}

static gmm_vec2 folded(gmm_vec3 d) {
    d = vec3_scale(d, 1 / (fabsf(d.x) + fabsf(d.y) + fabsf(d.z)));
    return d.z >= 0 ? (gmm_vec2){d.x, d.y}
                    : (gmm_vec2){copysignf(1 - fabsf(d.y), d.x), copysignf(1 - fabsf(d.x), d.y)};
}

/* Past an edge lies the other half of that edge. */
static gmm_vec3 texel_at(const gmm_vec3 *level, int side, int x, int y) {
    if (x < 0 || x >= side)
        x = GMM_CLAMP(x, 0, side - 1), y = side - 1 - y;
    if (y < 0 || y >= side)
        y = GMM_CLAMP(y, 0, side - 1), x = side - 1 - x;
    return level[y * side + x];
}

/* A texel's direction, and its share of the sphere. */
static gmm_vec3 direction_of(int texel, float *share) {
    int column = texel % GMM_SKY_SIDE, row = texel / GMM_SKY_SIDE;
    gmm_vec3 d = unfolded(((float)column + 0.5F) * 2 / GMM_SKY_SIDE - 1,
                          ((float)row + 0.5F) * 2 / GMM_SKY_SIDE - 1);
    float length = vec3_length(d);
    *share = 1 / ((float)GMM_PI * AREA * length * length * length);
    return vec3_scale(d, 1 / length);
}

static gmm_vec3 light_of(gmm_pixel pixel, bool rgbe) {
    if (!rgbe)
        return gmm_pixel_linear(pixel);
    float unit = pixel.a ? ldexpf(1, GMM_MIN(pixel.a, 160) - 136) : 0;
    return vec3_scale(vec3(pixel.r, pixel.g, pixel.b), unit);
}

/* Every pixel goes to the texel that it falls in, so a sun of a few pixels keeps its power. A small
   panorama's pixels are cut up until none is missed. */
static void fold_panorama(gmm_vec3 *texels, const gmm_image *panorama, bool rgbe, float degrees) {
    int columns = GMM_MAX(panorama->width, 8 * GMM_SKY_SIDE),
        rows = GMM_MAX(panorama->height, 4 * GMM_SKY_SIDE);
    gmm_vec2 *bearings = GMM_NEW(gmm_vec2, columns);
    float *weights = GMM_NEW(float, AREA);
    double sine, cosine;
    for (int x = 0; x < columns; x++) {
        gmm_sincos_degrees(90 + 360 * (x + 0.5) / columns + degrees, &sine, &cosine);
        bearings[x] = (gmm_vec2){(float)cosine, (float)sine};
    }
    for (int y = 0; y < rows; y++) {
        gmm_sincos_degrees(180 * (y + 0.5) / rows, &sine, &cosine);
        const gmm_pixel *row =
            gmm_image_at(panorama, 0, (int)((int64_t)y * panorama->height / rows));
        float level = (float)sine;
        for (int x = 0; x < columns; x++) {
            gmm_vec2 at = folded(vec3(bearings[x].x * level, bearings[x].y * level, (float)cosine));
            int u = (int)((at.x + 1) * GMM_SKY_SIDE / 2), v = (int)((at.y + 1) * GMM_SKY_SIDE / 2),
                to = GMM_MIN(v, GMM_SKY_SIDE - 1) * GMM_SKY_SIDE + GMM_MIN(u, GMM_SKY_SIDE - 1);
            texels[to] = vec3_step(
                texels[to], light_of(row[(int64_t)x * panorama->width / columns], rgbe), level);
            weights[to] += level;
        }
    }
    for (int i = 0; i < AREA; i++)
        texels[i] = vec3_scale(texels[i], weights[i] > 0 ? 1 / weights[i] : 0);
    free(weights);
    free(bearings);
}

/* A few hundred rays would miss a sun, or meet it by luck, so it becomes a lamp. */
static gmm_lamp take_sun(gmm_vec3 *texels) {
    float mean = 0, share;
    int brightest = 0;
    for (int i = 0; i < AREA; i++) {
        direction_of(i, &share);
        mean += share * gmm_luminance(texels[i]);
        brightest = gmm_luminance(texels[i]) > gmm_luminance(texels[brightest]) ? i : brightest;
    }
    gmm_vec3 peak = direction_of(brightest, &share), *left = gmm_copy(texels, AREA * sizeof *left);
    gmm_lamp sun = {0};
    float spread = 0;
    for (int i = 0; i < AREA; i++) {
        gmm_vec3 d = direction_of(i, &share), aside = vec3_sub(d, peak);
        float over = 1 - SUN_CONTRAST * mean / gmm_luminance(texels[i]);
        if (!(over > 0) || vec3_dot(d, peak) < SUN_COSINE)
            continue;
        gmm_vec3 taken = vec3_scale(texels[i], 4 * over * share);
        sun.color = vec3_add(sun.color, taken);
        sun.toward = vec3_step(sun.toward, d, gmm_luminance(taken));
        spread += gmm_luminance(taken) * vec3_dot(aside, aside);
        left[i] = vec3_scale(texels[i], 1 - over);
    }
    float power = gmm_luminance(sun.color);
    bool found = power > 4 * SUN_SHARE * mean;
    for (int i = 0; found && i < AREA; i++)
        texels[i] = left[i];
    free(left);
    return found ? (gmm_lamp){vec3_unit(sun.toward), sun.color, 2 * sqrtf(2 * spread / power)}
                 : (gmm_lamp){0};
}

/* Ramamoorthi and Hanrahan, "An efficient representation for irradiance environment maps", 2001. */
static void find_light(gmm_sky *sky) {
    static const float FACTORS[] = {1, 2, 2, 2, 3.75F, 3.75F, 3.75F, 0.3125F, 0.9375F};
    for (int i = 0; i < AREA; i++) {
        float terms[GMM_SKY_TERMS], share;
        gmm_sky_terms(terms, direction_of(i, &share));
        for (int j = 0; j < GMM_SKY_TERMS; j++)
            sky->light[j] = vec3_step(sky->light[j], sky->texels[i], share * terms[j] * FACTORS[j]);
    }
}

static void halve(gmm_vec3 *to, const gmm_vec3 *from, int side) {
    static const float TAPS[] = {0.125F, 0.375F, 0.375F, 0.125F};
    for (int y = 0; y < side; y += 2)
        for (int x = 0; x < side; x += 2, to++)
            for (int i = 0; i < 16; i++)
                *to = vec3_step(*to, texel_at(from, side, x - 1 + i % 4, y - 1 + i / 4),
                                TAPS[i % 4] * TAPS[i / 4]);
}

void gmm_sky_make(gmm_sky *sky, const gmm_image *panorama, bool rgbe, float degrees, float gain) {
    fold_panorama(sky->texels, panorama, rgbe, degrees);
    for (int i = 0; i < AREA; i++)
        sky->texels[i] = vec3_scale(sky->texels[i], gain);
    sky->sun = take_sun(sky->texels);
    find_light(sky);
    gmm_vec3 *level = sky->texels;
    for (size_t side = GMM_SKY_SIDE; side > GMM_SKY_SIDE >> (GMM_SKY_LEVELS - 1);
         level += side * side, side /= 2)
        halve(level + side * side, level, (int)side);
}

static gmm_vec3 level_at(const gmm_vec3 *level, int side, gmm_vec2 at) {
    float x = (at.x + 1) * (float)side / 2 - 0.5F, y = (at.y + 1) * (float)side / 2 - 0.5F;
    int left = gmm_cell_of(x), top = gmm_cell_of(y);
    x -= (float)left, y -= (float)top;
    return vec3_mix(
        vec3_mix(texel_at(level, side, left, top), texel_at(level, side, left + 1, top), x),
        vec3_mix(texel_at(level, side, left, top + 1), texel_at(level, side, left + 1, top + 1), x),
        y);
}

gmm_vec3 gmm_sky_along(const gmm_lights *lights, const gmm_sky *sky, gmm_vec3 direction,
                       float blur) {
    if (!sky) {
        float rise = GMM_CLAMP(direction.z / (2 * blur + 0.02F), -1, 1),
              upper = 0.5F + rise * (0.75F - 0.25F * rise * rise);
        gmm_vec3 air = vec3_mix(lights->horizon, lights->above,
                                GMM_MAX(direction.z, GMM_MIN(0.5F * blur, 0.5F)));
        return vec3_mix(lights->below, air, upper);
    }
    const gmm_vec3 *level = sky->texels;
    size_t side = GMM_SKY_SIDE;
    float texels = blur * GMM_SKY_SIDE / 2.5F; /* a level blurs by most of its texel */
    for (int i = 2; i < GMM_SKY_LEVELS && texels > 2; i++, texels /= 2)
        level += side * side, side /= 2;
    gmm_vec2 at = folded(direction);
    return vec3_mix(level_at(level, (int)side, at),
                    level_at(level + side * side, (int)side / 2, at), GMM_CLAMP(texels - 1, 0, 1));
}
