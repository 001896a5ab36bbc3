#include "image/oklab.h"
#include "image/srgb.h"
#include "pixel/ramps.h"

enum { GRID = 32, BINS = 1 << 12 };

/* A ramp has shades for what differs in lightness, so that counts for less. */
static const float LIGHTNESS = 0.3F;
/* Colours this near share a ramp. One this far from every base gets its own. */
static const float NEAR = 0.042F, FAR = 0.075F;

typedef struct {
    gmm_vec3 color, spread;
    float weight, apart;
    int base;
} swatch;

/* A slight tint tells steel from stone, where the same step between two reds goes unseen. */
static gmm_vec3 spread(gmm_vec3 lab) {
    float scale = 0.16F / (sqrtf(lab.y * lab.y + lab.z * lab.z) + 0.04F);
    return vec3(lab.x, scale * lab.y, scale * lab.z);
}

gmm_pixel gmm_pixel_of_oklab(gmm_vec3 lab) {
    gmm_vec3 color = vec3_srgb_of(gmm_oklab_linear(lab));
    return (gmm_pixel){gmm_byte(color.x), gmm_byte(color.y), gmm_byte(color.z), 255};
}

static int sample_texture(swatch *swatches, const gmm_image *image, const gmm_material *material) {
    uint16_t places[BINS] = {0};
    int count = 0;
    gmm_vec3 own = gmm_pixel_linear(material->color);
    for (int i = 0; i < GRID * GRID; i++) {
        gmm_pixel texel = *gmm_image_at(image, (2 * (i % GRID) + 1) * image->width / (2 * GRID),
                                        (2 * (i / GRID) + 1) * image->height / (2 * GRID));
        if (texel.a < 128 && material->cutoff)
            continue;
        if (texel.a < 128 && !material->multiplies)
            texel = material->color;
        uint16_t *place = &places[(texel.r >> 4) << 8 | (texel.g >> 4) << 4 | texel.b >> 4];
        if (!*place)
            swatches[count] = (swatch){.apart = INFINITY}, *place = (uint16_t)++count;
        swatch *to = &swatches[*place - 1];
        to->color = vec3_add(to->color, gmm_pixel_linear(texel)), to->weight++;
    }
    for (swatch *it = swatches; it < swatches + count; it++) {
        it->color = gmm_oklab_of(vec3_scale(
            material->multiplies ? vec3_mul(it->color, own) : it->color, 1 / it->weight));
        it->spread = spread(it->color);
    }
    return count;
}

/* The commonest colour that has no base near it becomes one, and then each moves to the middle of
   those that it serves. */
void gmm_bases_find(gmm_bases *bases, const gmm_model *model, const gmm_material *material) {
    swatch swatches[GRID * GRID];
    int count = material->texture < 0
                    ? 0
                    : sample_texture(swatches, &model->textures[material->texture].image, material);
    *bases = (gmm_bases){!count, .colors = {gmm_oklab_of(gmm_pixel_linear(material->color))}};
    while (bases->count < GMM_MOST_BASES) {
        const swatch *best = NULL;
        for (const swatch *it = swatches; it < swatches + count; it++)
            best = it->apart > NEAR * NEAR && (!best || it->weight > best->weight) ? it : best;
        if (!best)
            break;
        for (swatch *it = swatches; it < swatches + count; it++) {
            float apart = gmm_oklab_apart(it->spread, best->spread, LIGHTNESS);
            if (apart < it->apart)
                it->apart = apart, it->base = bases->count;
        }
        bases->colors[bases->count++] = vec3(0, 0, 0);
    }
    float weights[GMM_MOST_BASES] = {0};
    for (const swatch *it = swatches; it < swatches + count; it++) {
        weights[it->base] += it->weight;
        bases->colors[it->base] =
            vec3_mix(bases->colors[it->base], it->color, it->weight / weights[it->base]);
    }
    for (int i = 0; i < bases->count; i++)
        bases->spread[i] = spread(bases->colors[i]);
}

static float rounded(float value, float step) {
    return floorf(value / step + 0.5F) * step;
}

/* Whether a colour is a blend of one base and another, as where they meet in a texture. */
static bool is_blend(const gmm_bases *bases, int nearest, gmm_vec3 lab) {
    gmm_vec3 from = bases->colors[nearest];
    for (const gmm_vec3 *to = bases->colors; to < bases->colors + bases->count; to++) {
        gmm_vec3 way = vec3_sub(*to, from);
        float share = vec3_dot(vec3_sub(lab, from), way) / (vec3_dot(way, way) + 1e-9F);
        if (gmm_oklab_apart(lab, vec3_step(from, way, GMM_CLAMP(share, 0, 1)), LIGHTNESS) <
            NEAR * NEAR)
            return true;
    }
    return false;
}

gmm_pixel gmm_base_of(const gmm_bases *bases, gmm_vec3 albedo) {
    gmm_vec3 lab = gmm_oklab_of(albedo), own = spread(lab);
    float least = INFINITY;
    int nearest = 0;
    for (int i = 0; i < bases->count; i++) {
        float apart = gmm_oklab_apart(own, bases->spread[i], LIGHTNESS);
        if (apart < least)
            least = apart, nearest = i;
    }
    return gmm_pixel_of_oklab(
        least < FAR * FAR || is_blend(bases, nearest, lab)
            ? bases->colors[nearest]
            : vec3(rounded(lab.x, 0.14F), rounded(lab.y, 0.04F), rounded(lab.z, 0.04F)));
}
