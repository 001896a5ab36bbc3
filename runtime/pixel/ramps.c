#include "pixel/ramps.h"

#include "core/maths.h"
#include "image/oklab.h"
#include "image/srgb.h"

/* Full light is the sky and so much of the sun. Under the usual rig it comes to FULL. */
static const float SUN_SHARE = 0.79F, FULL = 1.075F;
static const float HIGHLIGHT = 1.17F;

/* Hues, as directions in Oklab. Shades turn toward the cool one by the way that does not pass the
   warm one, so yellow darkens through orange and green through teal. */
static const gmm_vec2 COOL = {0.26F, -0.966F}, WARM = {-0.34F, 0.94F};

static int full_step(int count) {
    return count > 2 ? count - 2 : count - 1;
}

/* The light that a step stands for. */
static float level_of(int step, int count) {
    int full = full_step(count);
    float darkest = GMM_MAX(0.55F - 0.13F * (float)full, 0.17F);
    return step > full    ? HIGHLIGHT
           : step == full ? 1
                          : darkest + (1 - darkest) * (float)step / (float)full;
}

/* Turns the hue by up to so many degrees, and tints what is grey. */
static gmm_vec3 shifted(gmm_vec3 lab, gmm_vec2 toward, float degrees, bool cools) {
    float chroma = sqrtf(lab.y * lab.y + lab.z * lab.z) + 1e-6F,
          facing = (lab.y * toward.x + lab.z * toward.y) / chroma,
          room = GMM_MIN(sqrtf(GMM_MAX(2 - 2 * facing, 0)) * 1.5F, 1),
          grey = 0.001F * degrees * GMM_MAX(1 - chroma / 0.07F, 0.15F);
    bool past_warm = WARM.x * lab.z - WARM.y * lab.y > 0;
    double sine, cosine;
    gmm_sincos_degrees(past_warm == cools ? degrees * room : -degrees * room, &sine, &cosine);
    return vec3(lab.x, (float)(lab.y * cosine - lab.z * sine) + grey * toward.x,
                (float)(lab.y * sine + lab.z * cosine) + grey * toward.y);
}

static gmm_vec3 shade_of(gmm_vec3 base, float level, float hue_shift) {
    if (level > 1) {
        float lightness = GMM_MIN(base.x + 0.1F, 0.5F + 0.5F * base.x);
        return shifted(vec3(lightness, 0.92F * base.y, 0.92F * base.z), WARM, 11 * hue_shift,
                       false);
    }
    float dark = 1 - level, fall = dark * (0.42F + 0.28F * dark * dark), chroma = 1 - 0.8F * fall;
    return shifted(vec3(base.x * (1 - fall), base.y * chroma, base.z * chroma), COOL,
                   30 * dark * hue_shift, true);
}

/* A painter would sooner take a darker or a duller colour than one of another hue. */
static float unfitness(gmm_vec3 wanted, gmm_vec3 entry, float lightness) {
    float chroma = sqrtf(wanted.y * wanted.y + wanted.z * wanted.z) -
                   sqrtf(entry.y * entry.y + entry.z * entry.z),
          hue2 = gmm_oklab_apart(wanted, entry, 0) - chroma * chroma;
    return gmm_oklab_apart(wanted, entry, lightness) + 3 * hue2 - 0.4F * chroma * chroma;
}

/* The palette's nearest colour within a range of lightness. One that is taken already counts as
   farther, so that a ramp has as many shades as the palette allows. */
static int nearest_entry(const gmm_ramps *ramps, gmm_vec3 lab, int taken, int way) {
    int best = GMM_MAX(taken, 0);
    float lightness = taken < 0 ? 0.7F : 0.4F,
          least = taken < 0 ? INFINITY : 2.5F * unfitness(lab, ramps->palette[taken], lightness);
    for (int i = 0; i < ramps->desc->palette_count; i++) {
        float apart = unfitness(lab, ramps->palette[i], lightness);
        if (apart < least &&
            (taken < 0 || (ramps->palette[i].x - ramps->palette[taken].x) * (float)way > 0))
            least = apart, best = i;
    }
    return best;
}

static void take_entry(gmm_ramp *ramp, const gmm_ramps *ramps, int step, int taken, int way) {
    int entry =
        nearest_entry(ramps, gmm_oklab_of(gmm_pixel_linear(ramp->shades[step])), taken, way);
    ramp->entries[step] = (uint8_t)entry;
    ramp->shades[step] = ramps->desc->palette[entry];
    ramp->shades[step].a = 255;
}

gmm_ramp gmm_ramp_make(const gmm_ramps *ramps, gmm_pixel base, float glow) {
    const gmm_pixel_look *look = &ramps->desc->pixel;
    gmm_ramp ramp = {look->shades, .base = base, .per_light = ramps->per_light};
    gmm_vec3 tint = vec3_mix(ramps->tint, vec3(1, 1, 1), glow),
             lab = gmm_oklab_of(vec3_mul(gmm_pixel_linear(base), tint));
    for (int i = 0; i < ramp.count; i++)
        ramp.shades[i] =
            gmm_pixel_of_oklab(shade_of(lab, level_of(i, ramp.count), look->hue_shift));
    if (ramps->desc->palette_count) {
        int full = full_step(ramp.count);
        take_entry(&ramp, ramps, full, -1, 0);
        for (int i = full - 1; i >= 0; i--)
            take_entry(&ramp, ramps, i, ramp.entries[i + 1], -1);
        for (int i = full + 1; i < ramp.count; i++)
            take_entry(&ramp, ramps, i, ramp.entries[i - 1], 1);
    }
    return ramp;
}

/* An artist's shades stay as they are, so the light's strength moves a surface along them. */
static gmm_ramp own_ramp(const gmm_ramps *ramps, const gmm_material *material, gmm_pixel base) {
    gmm_ramp ramp = {.base = base, .per_light = ramps->desc->lights.gain / FULL};
    for (; ramp.count < GMM_MAX_SHADES && material->ramp[ramp.count].a; ramp.count++) {
        ramp.shades[ramp.count] = material->ramp[ramp.count];
        if (ramps->desc->palette_count)
            take_entry(&ramp, ramps, ramp.count, -1, 0);
    }
    return ramp;
}

/* The sun, unless another lamp is brighter. One from behind lights less of what is seen. */
static gmm_vec3 key_light(const gmm_lights *lights) {
    gmm_vec3 key = lights->lamps[GMM_SUN].color;
    for (int i = GMM_FILL; i < GMM_LAMPS; i++) {
        gmm_vec3 other = vec3_scale(lights->lamps[i].color, i == GMM_RIM ? 0.5F : 1);
        key = gmm_luminance(other) > gmm_luminance(key) ? other : key;
    }
    return key;
}

gmm_ramps *gmm_ramps_new(const gmm_model *model, const gmm_bake_desc *desc) {
    const gmm_lights *lights = &desc->lights;
    gmm_ramps *ramps = GMM_NEW(gmm_ramps, 1);
    gmm_vec3 full = vec3_step(gmm_sky_light(lights, vec3(0, 0, 1)), key_light(lights), SUN_SHARE),
             tint = gmm_lights_develop(lights, vec3_scale(full, 1 / FULL));
    ramps->model = model, ramps->desc = desc;
    ramps->tint = vec3_length(vec3_sub(tint, vec3(1, 1, 1))) < 0.03F ? vec3(1, 1, 1) : tint;
    ramps->per_light = 1 / GMM_MAX(gmm_luminance(full), 1e-3F);
    for (int i = 0; i < desc->palette_count; i++)
        ramps->palette[i] = gmm_oklab_of(gmm_pixel_linear(desc->palette[i]));
    gmm_material ink = {.ramp = {desc->pixel.outline_color}};
    ramps->ink = own_ramp(ramps, &ink, ink.color);
    ramps->ink.shades[0].a = 255;
    ramps->bases = GMM_NEW(gmm_bases *, model ? model->material_count : 1);
    return ramps;
}

void gmm_ramps_free(gmm_ramps *ramps) {
    for (size_t i = 0; ramps->model && i < ramps->model->material_count; i++)
        free(ramps->bases[i]);
    free((void *)ramps->bases);
    free(ramps->list.items);
    free(ramps->slots);
    free(ramps);
}

static gmm_pixel pixel_of(gmm_vec3 color) {
    return (gmm_pixel){gmm_byte(color.x), gmm_byte(color.y), gmm_byte(color.z), 255};
}

static gmm_pixel base_at(gmm_ramps *ramps, const gmm_triangle *triangle,
                         const gmm_surface *surface) {
    const gmm_material *material = surface->material;
    const gmm_vertex *v = triangle->corners;
    gmm_vec3 albedo = gmm_surface_albedo(surface);
    if (material->texture < 0 && vec3_largest(surface->glow) == 0 &&
        memcmp(v[0].shade, v[1].shade, 3) == 0 && memcmp(v[0].shade, v[2].shade, 3) == 0) {
        gmm_pixel own = material->color,
                  painted = {255 - v->shade[0], 255 - v->shade[1], 255 - v->shade[2], 255};
        own.a = 255;
        return material->ramp[0].a || !(v->shade[0] | v->shade[1] | v->shade[2])
                   ? own
                   : pixel_of(
                         vec3_srgb_of(vec3_mul(gmm_pixel_linear(own), gmm_pixel_linear(painted))));
    }
    gmm_bases **bases = &ramps->bases[triangle->material];
    if (!*bases)
        gmm_bases_find(*bases = GMM_NEW(gmm_bases, 1), ramps->model, material);
    if (material->ramp[0].a)
        return gmm_pixel_of_oklab((*bases)->colors[0]);
    return gmm_base_of(
        *bases, gmm_pixel_linear(pixel_of(vec3_scale(albedo, 1 / GMM_MAX(surface->tone, 0.1F)))));
}

static int32_t *slot_of(const gmm_ramps *ramps, uint16_t material, gmm_pixel base) {
    uint64_t key = (uint64_t)material << 24 | (uint32_t)(base.r << 16 | base.g << 8 | base.b);
    for (size_t slot = key * 0x9e3779b97f4a7c15U >> 32;; slot++) {
        int32_t *found = &ramps->slots[slot & (ramps->room - 1)];
        if (!*found || (ramps->list.items[*found - 1].material == material &&
                        memcmp(&ramps->list.items[*found - 1].base, &base, sizeof base) == 0))
            return found;
    }
}

int gmm_ramps_find(gmm_ramps *ramps, const gmm_triangle *triangle, const gmm_surface *surface) {
    if (2 * ramps->list.count >= ramps->room) {
        free(ramps->slots);
        ramps->room = GMM_MAX(4 * ramps->room, 64);
        ramps->slots = GMM_NEW(int32_t, ramps->room);
        for (size_t i = 0; i < ramps->list.count; i++)
            *slot_of(ramps, ramps->list.items[i].material, ramps->list.items[i].base) =
                (int32_t)i + 1;
    }
    const gmm_material *material = surface->material;
    gmm_pixel base = base_at(ramps, triangle, surface);
    bool glows = material->unlit || gmm_surface_emissive(surface) >= 0.5F;
    base.a = glows ? 0 : 255;
    int32_t *slot = slot_of(ramps, triangle->material, base);
    if (!*slot) {
        gmm_ramp ramp = material->ramp[0].a
                            ? own_ramp(ramps, material, base)
                            : gmm_ramp_make(ramps, base, glows ? 1 : material->emissive);
        ramp.material = triangle->material, ramp.swap = material->swap;
        GMM_PUSH(ramps->list, ramp);
        *slot = (int32_t)ramps->list.count;
    }
    return *slot - 1;
}

float gmm_ramp_place(const gmm_ramp *ramp, const gmm_surface *surface, float light) {
    const float BLACK = 0.004F; /* so that black has shades too */
    float own = (gmm_luminance(gmm_pixel_linear(pixel_of(gmm_surface_albedo(surface)))) + BLACK) /
                (gmm_luminance(gmm_pixel_linear(ramp->base)) + BLACK),
          glow = surface->material->unlit ? 1 : gmm_surface_emissive(surface),
          level = own * (light * ramp->per_light * (1 - glow) + glow);
    for (int step = 0; step + 1 < ramp->count; step++) {
        float low = level_of(step, ramp->count), high = level_of(step + 1, ramp->count);
        if (level < high)
            return (float)step + GMM_MAX(level - low, 0) / (high - low);
    }
    return (float)ramp->count - 1;
}
