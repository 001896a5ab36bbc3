#include "raster/texture.h"

#include <string.h>

#include "image/srgb.h"

static gmm_image halved(gmm_image image, const gmm_pixel *pixels) {
    return (gmm_image){(image.width + 1) / 2, (image.height + 1) / 2, (gmm_pixel *)pixels};
}

size_t gmm_halvings_bytes(const gmm_image *image) {
    size_t texels = 0;
    for (gmm_image level = *image; gmm_image_area(&level) > 1; texels += gmm_image_area(&level))
        level = halved(level, NULL);
    return texels * sizeof(gmm_pixel);
}

/* A weighed sum of texels. */
typedef struct {
    gmm_vec3 sum;
    float weight;
} blend;

static inline void blend_in(blend *so_far, gmm_pixel texel, float share, bool data) {
    share *= (float)(texel.a + 1);
    so_far->sum =
        vec3_step(so_far->sum, data ? gmm_pixel_rgb(texel) : gmm_pixel_linear(texel), share);
    so_far->weight += share;
}

static inline gmm_vec3 mean_of(blend whole) {
    return vec3_scale(whole.sum, 1 / whole.weight);
}

/* Enough steps of linear light that the darkest stored values stay apart. */
enum { LEVELS = 8191 };

static inline gmm_pixel halve(const gmm_pixel four[4], const uint8_t *stored) {
    if (!memcmp(four, four + 1, 3 * sizeof *four))
        return four[0];
    blend whole = {0};
    for (int i = 0; i < 4; i++)
        blend_in(&whole, four[i], 1, false);
    gmm_vec3 level = vec3_step(vec3(0.5F, 0.5F, 0.5F), whole.sum, LEVELS / whole.weight);
    return (gmm_pixel){stored[(int)level.x], stored[(int)level.y], stored[(int)level.z],
                       (uint8_t)((int)whole.weight / 4 - 1)};
}

/* Two channels at a time. Halves round up and down by turns, so that flat normals stay flat. */
static inline gmm_pixel halve_data(const gmm_pixel four[4], int turn) {
    uint32_t words[4], even = 0x10001U << (turn & 1), odd = even;
    memcpy(words, four, sizeof words);
    for (int i = 0; i < 4; i++)
        even += words[i] & 0xff00ffU, odd += words[i] >> 8 & 0xff00ffU;
    uint32_t both = (even >> 2 & 0xff00ffU) | (odd << 6 & 0xff00ff00U);
    gmm_pixel mean;
    memcpy(&mean, &both, sizeof mean);
    return mean;
}

void gmm_halvings_make(gmm_buffer *out, const gmm_image *image, bool data) {
    uint8_t stored[LEVELS + 1];
    for (int i = 0, value = 0; i <= LEVELS; i++) {
        while (value < 255 && GMM_LINEAR_OF[value] + GMM_LINEAR_OF[value + 1] < 2.0F * i / LEVELS)
            value++;
        stored[i] = (uint8_t)value;
    }
    size_t size = gmm_halvings_bytes(image);
    *out = (gmm_buffer){gmm_alloc(size, 1), size, size};
    gmm_pixel *next = (gmm_pixel *)out->data;
    for (gmm_image from = *image; gmm_image_area(&from) > 1;) {
        gmm_image to = halved(from, next);
        for (int y = 0; y < to.height; y++) {
            const gmm_pixel *top = gmm_image_at(&from, 0, 2 * y),
                            *bottom = gmm_image_at(&from, 0, GMM_MIN(2 * y + 1, from.height - 1));
            for (int left = 0; left < from.width; left += 2) {
                int right = GMM_MIN(left + 1, from.width - 1);
                const gmm_pixel four[] = {top[left], top[right], bottom[left], bottom[right]};
                *next++ = data ? halve_data(four, y + left / 2) : halve(four, stored);
            }
        }
        from = to;
    }
}

static inline int wrapped(int texel, int size, gmm_wrap wrap) {
    if (texel >= 0 && texel < size)
        return texel;
    if (wrap == GMM_WRAP_CLAMP)
        return GMM_CLAMP(texel, 0, size - 1);
    int period = wrap == GMM_WRAP_MIRROR ? 2 * size : size;
    texel = period & (period - 1) ? (texel % period + period) % period : texel & (period - 1);
    return texel < size ? texel : period - 1 - texel;
}

static inline gmm_pixel texel(const gmm_image *image, gmm_sampler sampler, int x, int y) {
    return *gmm_image_at(image, wrapped(x, image->width, sampler.wrap[0]),
                         image->height - 1 - wrapped(y, image->height, sampler.wrap[1]));
}

gmm_pixel gmm_texel_at(const gmm_image *image, gmm_sampler sampler, gmm_vec2 uv) {
    return texel(image, sampler, gmm_cell_of(uv.x * (float)image->width),
                 gmm_cell_of(uv.y * (float)image->height));
}

/* Four texels, and where between them a sample lies. */
typedef struct {
    gmm_pixel texels[4];
    float x, y;
} square;

static inline square square_at(const gmm_image *image, gmm_sampler sampler, gmm_vec2 uv) {
    float x = uv.x * (float)image->width - 0.5F, y = uv.y * (float)image->height - 0.5F;
    int left = gmm_cell_of(x), low = gmm_cell_of(y);
    x -= (float)left, y -= (float)low;
    const gmm_pixel *under = gmm_image_at(
                        image, 0, image->height - 1 - wrapped(low, image->height, sampler.wrap[1])),
                    *over = gmm_image_at(image, 0,
                                         image->height - 1 -
                                             wrapped(low + 1, image->height, sampler.wrap[1]));
    int right = wrapped(left + 1, image->width, sampler.wrap[0]);
    left = wrapped(left, image->width, sampler.wrap[0]);
    return (square){{under[left], under[right], over[left], over[right]},
                    GMM_CLAMP(x, 0, 1),
                    GMM_CLAMP(y, 0, 1)};
}

static inline void blend_square(blend *so_far, square four, bool data) {
    for (int i = 0; i < 4; i++)
        blend_in(so_far, four.texels[i],
                 (i & 1 ? four.x : 1 - four.x) * (i & 2 ? four.y : 1 - four.y), data);
}

static void blend_nearest_four(blend *so_far, const gmm_image *image, gmm_sampler sampler,
                               gmm_vec2 uv) {
    blend_square(so_far, square_at(image, sampler, uv), sampler.data);
}

/* Data has no alpha to weigh, so its channels blend side by side in whole numbers. */
static inline gmm_vec3 mean_of_data(square four) {
    uint64_t x = (uint64_t)(four.x * 64 + 0.5F), y = (uint64_t)(four.y * 64 + 0.5F), wide[4];
    for (int i = 0; i < 4; i++)
        wide[i] =
            four.texels[i].r | (uint64_t)four.texels[i].g << 20 | (uint64_t)four.texels[i].b << 40;
    uint64_t sum =
        (wide[0] * (64 - x) + wide[1] * x) * (64 - y) + (wide[2] * (64 - x) + wide[3] * x) * y;
    return vec3_scale(vec3((float)(int32_t)(sum & 0xfffff), (float)(int32_t)(sum >> 20 & 0xfffff),
                           (float)(int32_t)(sum >> 40)),
                      1.0F / (255 * 4096));
}

static float texels_along(const gmm_image *image, gmm_vec2 step) {
    return vec3_length(vec3(step.x * (float)image->width, step.y * (float)image->height, 0));
}

/* Four taps within the pixel. The halving suits its narrow side, and its long side is capped: on a
   face seen edge-on, the taps would stray into other parts of the texture. */
gmm_vec3 gmm_texture_mean(const gmm_texture *texture, gmm_sampler sampler, gmm_footprint at) {
    const float longest = 4;
    gmm_image level = texture->image;
    float across = texels_along(&level, at.per_x), down = texels_along(&level, at.per_y);
    float area =
        fabsf(at.per_x.x * at.per_y.y - at.per_x.y * at.per_y.x) * (float)gmm_image_area(&level);
    float narrow = area / GMM_MAX(across, down);
    blend whole = {0};
    if (!(narrow > 1) && !sampler.smooth) {
        blend_in(&whole, gmm_texel_at(&level, sampler, at.uv), 1, sampler.data);
        return mean_of(whole);
    }
    if (!(GMM_MAX(across, down) > 1)) {
        blend_nearest_four(&whole, &level, sampler, at.uv);
        return mean_of(whole);
    }
    narrow = GMM_MAX(narrow, 1);
    float x = 0.25F * GMM_MIN(1, longest * narrow / across),
          y = 0.25F * GMM_MIN(1, longest * narrow / down), spacing = narrow / 2;
    for (const gmm_pixel *next = texture->halvings;
         next && spacing > 1.5F && gmm_image_area(&level) > 1; next += gmm_image_area(&level)) {
        level = halved(level, next);
        spacing /= 2;
    }
    for (int i = 0; i < 4; i++) {
        float s = i & 1 ? x : -x, t = i & 2 ? y : -y;
        gmm_vec2 uv = {at.uv.x + s * at.per_x.x + t * at.per_y.x,
                       at.uv.y + s * at.per_x.y + t * at.per_y.y};
        blend_nearest_four(&whole, &level, sampler, uv);
    }
    return mean_of(whole);
}

/* Samples come in rows, and most of a tap's time is the wait for texels not yet in the cache. */
__attribute__((always_inline)) static inline void ask_ahead(const gmm_image *image,
                                                            gmm_sampler sampler, gmm_footprint at) {
    int x = gmm_cell_of((at.uv.x + 6 * at.per_x.x + at.per_y.x) * (float)image->width),
        y = gmm_cell_of((at.uv.y + 6 * at.per_x.y + at.per_y.y) * (float)image->height - 0.5F);
    x = wrapped(x, image->width, sampler.wrap[0]);
    for (int i = 0; i < 2; i++)
        __builtin_prefetch(gmm_image_at(
            image, x, image->height - 1 - wrapped(y + i, image->height, sampler.wrap[1])));
}

gmm_vec3 gmm_texture_tap(const gmm_texture *texture, gmm_sampler sampler, gmm_footprint at) {
    gmm_image level = texture->image;
    float area =
        fabsf(at.per_x.x * at.per_y.y - at.per_x.y * at.per_y.x) * (float)gmm_image_area(&level);
    blend whole = {0};
    if (!(area > 1) && !sampler.smooth) {
        blend_in(&whole, gmm_texel_at(&level, sampler, at.uv), 1, sampler.data);
        return mean_of(whole);
    }
    for (const gmm_pixel *next = texture->halvings; next && area > 6 && gmm_image_area(&level) > 1;
         next += gmm_image_area(&level), area /= 4)
        level = halved(level, next);
    ask_ahead(&level, sampler, at);
    square four = square_at(&level, sampler, at.uv);
    if (sampler.data)
        return mean_of_data(four);
    if (!memcmp(four.texels, four.texels + 1, 3 * sizeof *four.texels))
        return gmm_pixel_linear(four.texels[0]);
    blend_square(&whole, four, false);
    return mean_of(whole);
}
