/* The plain look's light: a sun, a sky and occlusion, in a gamma of 2. */
#include "raster/surface.h"

/* Moves light to the nearest brightness of the ramp. Each step has one hue, cooler when darker. */
static gmm_vec3 toon_light(gmm_vec3 light, const gmm_bake_desc *desc) {
    float brightness = sqrtf(vec3_dot(light, vec3(0.3F, 0.59F, 0.11F))), step = desc->toon[0];
    for (int i = 1; i < desc->toon_count; i++)
        step = fabsf(desc->toon[i] - brightness) < fabsf(step - brightness) ? desc->toon[i] : step;
    gmm_vec3 shade = gmm_shade_color(vec3(1, 1, 1), step);
    return vec3_mul(shade, shade);
}

/* A game multiplies a masked surface by a team's colour, so white must keep its shading. What would
   reach from the knee to past 1 is pressed evenly into the room that there is. */
static float unclipped(float value, float brightest) {
    const float KNEE = 0.7F;
    return value > KNEE && brightest > 1 ? KNEE + (value - KNEE) * (1 - KNEE) / (brightest - KNEE)
                                         : value;
}

static gmm_vec3 lit_color(const gmm_surface *surface, const gmm_lights *lights, gmm_vec3 light,
                          float glint) {
    gmm_vec3 linear = vec3_step(vec3_mul(vec3_mul(surface->albedo, surface->albedo), light),
                                lights->lamps[GMM_SUN].color, glint);
    linear = gmm_lights_develop(lights, vec3_add(linear, vec3_mul(surface->glow, surface->glow)));
    return vec3(sqrtf(linear.x), sqrtf(linear.y), sqrtf(linear.z));
}

gmm_vec3 gmm_surface_incoming(const gmm_surface *surface, const gmm_lights *lights, float ambient,
                              float sunlit) {
    float wrap = 0.3F * surface->material->translucency, open = 0.3F + 0.7F * ambient;
    gmm_vec3 light = vec3_scale(gmm_sky_light(lights, surface->normal), open);
    for (int i = 0; i < GMM_LAMPS; i++) {
        const gmm_lamp *lamp = &lights->lamps[i];
        if (!gmm_lamp_is_on(lamp))
            continue;
        float facing = GMM_MAX((vec3_dot(surface->normal, lamp->toward) + wrap) / (1 + wrap), 0);
        /* A fifth of the sun comes as from a wide source, so that forms still read in shadow. */
        float share = i == GMM_SUN ? 0.2F * ambient + 0.8F * GMM_MAX(sunlit, wrap * ambient) : open;
        light = vec3_step(light, lamp->color, facing * share);
    }
    return light;
}

float gmm_surface_glint(const gmm_surface *surface, const gmm_lights *lights, gmm_vec3 eye) {
    gmm_vec3 half = vec3_unit(vec3_add(lights->lamps[GMM_SUN].toward, eye));
    float glint = GMM_MAX(vec3_dot(surface->normal, half), 0);
    for (int squarings = 0; squarings < 5; squarings++)
        glint *= glint;
    return glint;
}

__attribute__((flatten)) gmm_vec3 gmm_surface_light(const gmm_surface *surface,
                                                    const gmm_bake_desc *desc, gmm_vec3 eye,
                                                    float ambient, float sunlit) {
    const gmm_material *material = surface->material;
    const gmm_lights *lights = &desc->lights;
    if (material->unlit)
        return surface->albedo;
    gmm_vec3 light = gmm_surface_incoming(surface, lights, ambient, sunlit);
    light = vec3_mix(desc->toon_count ? toon_light(light, desc) : light, vec3(1.15F, 1.15F, 1.15F),
                     material->emissive);
    float glint = gmm_surface_glint(surface, lights, eye);
    glint = desc->toon_count ? (float)(glint > 0.5F && surface->specular > 0.1F) : glint;
    gmm_vec3 color = lit_color(surface, lights, light, 0.6F * glint * sunlit * surface->specular);
    if (!material->mask)
        return color;
    gmm_vec3 brightest =
                 vec3_add(lights->lamps[GMM_SUN].color, gmm_sky_light(lights, vec3(0, 0, 1))),
             top = lit_color(surface, lights, vec3_max(light, brightest), 0.6F * surface->specular);
    return vec3(unclipped(color.x, top.x), unclipped(color.y, top.y), unclipped(color.z, top.z));
}

gmm_pixel gmm_surface_pixel(gmm_vec3 color, const gmm_bake_desc *desc, uint8_t alpha) {
    gmm_pixel wanted = {gmm_byte(color.x), gmm_byte(color.y), gmm_byte(color.z), alpha},
              best = wanted;
    int least = INT32_MAX;
    for (const gmm_pixel *entry = desc->palette; entry < desc->palette + desc->palette_count;
         entry++) {
        int red = entry->r - wanted.r, green = entry->g - wanted.g, blue = entry->b - wanted.b;
        int distance = 3 * red * red + 4 * green * green + 2 * blue * blue;
        if (distance < least) {
            least = distance;
            best = (gmm_pixel){entry->r, entry->g, entry->b, alpha};
        }
    }
    return best;
}
