#include "raster/surface.h"

#include "image/srgb.h"

/* In linear light. Together they bring a level, open face to about its own colour. */
static const gmm_vec3 SUNLIGHT = {0.74F, 0.68F, 0.50F};
static const gmm_vec3 SKYLIGHT = {0.50F, 0.54F, 0.66F}, GROUNDLIGHT = {0.32F, 0.28F, 0.30F};
static const float GRIME_HEIGHT = 0.6F;

gmm_vec3 gmm_shade_color(gmm_vec3 color, float tone) {
    float change = tone - 1;
    return vec3_max(vec3_mul(color, vec3(1 + change * 1.08F, 1 + change, 1 + change * 0.78F)),
                    (gmm_vec3){0});
}

/* The weights of the second and third corners, and how they change from pixel to pixel. */
typedef struct {
    double b, c;
    gmm_vec2 per_x, per_y;
} weights;

static weights weights_at(const gmm_vec3 p[3], gmm_vec2 sample) {
    double bx = (double)p[1].x - p[0].x, by = (double)p[1].y - p[0].y;
    double cx = (double)p[2].x - p[0].x, cy = (double)p[2].y - p[0].y;
    double x = (double)sample.x - p[0].x, y = (double)sample.y - p[0].y;
    double area = bx * cy - cx * by, scale = area != 0 ? 1 / area : 0;
    /* A sliver seen edge-on can be hit by a sample that lies just outside it. */
    return (weights){GMM_CLAMP((x * cy - y * cx) * scale, -0.02, 1.02),
                     GMM_CLAMP((y * bx - x * by) * scale, -0.02, 1.02),
                     {(float)(cy * scale), (float)(-by * scale)},
                     {(float)(-cx * scale), (float)(bx * scale)}};
}

static gmm_vec3 blend(gmm_vec3 a, gmm_vec3 b, gmm_vec3 c, weights w) {
    return vec3_step(vec3_step(a, vec3_sub(b, a), (float)w.b), vec3_sub(c, a), (float)w.c);
}

static gmm_footprint footprint_of(const gmm_vec2 uv[3], weights w) {
    return (gmm_footprint){gmm_uv_at(uv, (float)w.b, (float)w.c),
                           gmm_uv_change(uv, w.per_x.x, w.per_x.y),
                           gmm_uv_change(uv, w.per_y.x, w.per_y.y)};
}

/* tilt is how far the normal goes along u and along v. */
static gmm_vec3 tilted(gmm_vec3 normal, const gmm_vertex v[3], const gmm_vec2 uv[3], gmm_vec2 tilt,
                       float strength) {
    gmm_vec3 ab = vec3_sub(v[1].position, v[0].position),
             ac = vec3_sub(v[2].position, v[0].position);
    gmm_vec2 b = gmm_uv_change(uv, 1, 0), c = gmm_uv_change(uv, 0, 1);
    strength = b.x * c.y > c.x * b.y ? strength : -strength;
    gmm_vec3 along_u = vec3_unit(vec3_step(vec3_scale(ab, c.y), ac, -b.y));
    gmm_vec3 along_v = vec3_unit(vec3_step(vec3_scale(ac, b.x), ab, -c.x));
    return vec3_unit(
        vec3_step(vec3_step(normal, along_u, tilt.x * strength), along_v, tilt.y * strength));
}

/* One sample of one triangle. */
typedef struct {
    const gmm_model *model;
    const gmm_material *material;
    const gmm_vertex *v;
    weights w;
} place;

/* Leaves in uv where the corners lie on the map. */
static gmm_vec3 map_at(const place *at, const gmm_material_map *map, gmm_vec2 uv[3]) {
    gmm_map_corners(uv, at->material, map, at->v);
    return map->texture < 0 ? vec3(1, 1, 1)
                            : gmm_texture_mean(&at->model->textures[map->texture], map->sampler,
                                               footprint_of(uv, at->w));
}

static gmm_vec3 vertex_light(const gmm_vertex *v) {
    return gmm_pixel_linear(
        (gmm_pixel){255 - v->shade[0], 255 - v->shade[1], 255 - v->shade[2], 0});
}

/* Textures and vertex colours, which multiply as light does. */
static gmm_vec3 paint(const place *at) {
    const gmm_material *material = at->material;
    const gmm_vertex *v = at->v;
    gmm_vec3 color = gmm_pixel_rgb(material->color), factor = vec3(1, 1, 1);
    if (material->texture >= 0) {
        const gmm_texture *texture = &at->model->textures[material->texture];
        gmm_vec2 uv[3];
        gmm_map_corners(uv, material, NULL, v);
        gmm_footprint under = footprint_of(uv, at->w);
        if (material->multiplies) {
            factor = gmm_texture_mean(texture, material->sampler, under);
        } else {
            gmm_pixel texel = gmm_texel_at(&texture->image, material->sampler, under.uv);
            color =
                vec3_mix(color, gmm_pixel_rgb(texel), material->cutoff ? 1 : (float)texel.a / 255);
        }
    }
    factor =
        vec3_mul(factor, blend(vertex_light(v), vertex_light(v + 1), vertex_light(v + 2), at->w));
    if (factor.x == 1 && factor.y == 1 && factor.z == 1)
        return color;
    gmm_pixel stored = {gmm_byte(color.x), gmm_byte(color.y), gmm_byte(color.z), 0};
    return vec3_srgb_of(vec3_mul(gmm_pixel_linear(stored), factor));
}

/* front is -1 where the surface is seen from behind. */
static void apply_maps(gmm_surface *surface, const place *at, float front) {
    const gmm_material_map *maps = at->material->maps;
    gmm_vec2 uv[3];
    if (maps[GMM_MAP_GLOW].strength > 0) {
        gmm_vec3 light = vec3_mul(gmm_pixel_linear(at->material->glow_color),
                                  map_at(at, &maps[GMM_MAP_GLOW], uv));
        surface->glow =
            vec3_srgb_of(vec3_min(vec3_scale(light, maps[GMM_MAP_GLOW].strength), vec3(1, 1, 1)));
    }
    if (maps[GMM_MAP_NORMAL].texture >= 0) {
        gmm_vec3 n = vec3_sub(map_at(at, &maps[GMM_MAP_NORMAL], uv), vec3(0.5F, 0.5F, 0.5F));
        surface->normal = tilted(vec3_scale(surface->normal, GMM_MAX(n.z, 0.01F)), at->v, uv,
                                 (gmm_vec2){n.x, n.y}, front * maps[GMM_MAP_NORMAL].strength);
    }
    if (maps[GMM_MAP_OCCLUSION].texture >= 0) {
        float shut = 1 - map_at(at, &maps[GMM_MAP_OCCLUSION], uv).x;
        surface->open = GMM_MAX(1 - shut * maps[GMM_MAP_OCCLUSION].strength, 0);
    }
    if (maps[GMM_MAP_ROUGHNESS].texture >= 0) {
        float roughness = map_at(at, &maps[GMM_MAP_ROUGHNESS], uv).y;
        surface->specular =
            gmm_specular_of(GMM_MIN(roughness * maps[GMM_MAP_ROUGHNESS].strength, 1));
    }
}

gmm_surface gmm_surface_at(const gmm_model *model, const gmm_triangle *triangle,
                           const gmm_vec3 corners[3], gmm_vec2 sample, gmm_vec3 eye) {
    const gmm_vertex *v = triangle->corners;
    const gmm_material *material = &model->materials[triangle->material];
    weights w = weights_at(corners, sample);
    place at = {model, material, v, w};
    gmm_surface surface = {blend(v[0].position, v[1].position, v[2].position, w),
                           vec3_unit(gmm_triangle_normal(triangle)),
                           vec3_unit(blend(v[0].normal, v[1].normal, v[2].normal, w)),
                           paint(&at),
                           .material = material,
                           material->specular,
                           1};
    float front = vec3_dot(surface.face, eye) < 0 ? -1 : 1;
    surface.face = vec3_scale(surface.face, front);
    if (vec3_dot(surface.normal, surface.face) < 0)
        surface.normal = vec3_scale(surface.normal, -1);
    apply_maps(&surface, &at, front);
    if (material->translucency > 0)
        surface.normal =
            vec3_unit(vec3_add(surface.normal, vec3(0, 0, 0.5F * material->translucency)));

    const gmm_vec2 uv[] = {v[0].uv, v[1].uv, v[2].uv};
    gmm_relief relief = gmm_pattern_sample(
        &material->pattern, material->tile < 0 ? NULL : &model->textures[material->tile].image,
        footprint_of(uv, w));
    float low = GMM_CLAMP(1 - surface.position.z / GRIME_HEIGHT, 0, 1);
    surface.albedo =
        gmm_shade_color(surface.albedo, relief.tone * (1 - material->grime * low * low));
    if (material->bump > 0 && (relief.slope.x != 0 || relief.slope.y != 0))
        surface.normal = tilted(surface.normal, v, uv, relief.slope, -0.7F * material->bump);
    return surface;
}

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

static gmm_vec3 lit_color(const gmm_surface *surface, gmm_vec3 light, float glint) {
    gmm_vec3 linear =
        vec3_step(vec3_mul(vec3_mul(surface->albedo, surface->albedo), light), SUNLIGHT, glint);
    linear = vec3_add(linear, vec3_mul(surface->glow, surface->glow));
    return vec3(sqrtf(linear.x), sqrtf(linear.y), sqrtf(linear.z));
}

gmm_vec3 gmm_surface_light(const gmm_surface *surface, const gmm_bake_desc *desc, gmm_vec3 eye,
                           float ambient, float sunlit) {
    const gmm_material *material = surface->material;
    if (material->unlit)
        return surface->albedo;
    float wrap = 0.3F * material->translucency;
    float facing = GMM_MAX((vec3_dot(surface->normal, desc->sun) + wrap) / (1 + wrap), 0);
    /* A fifth of the sun comes as from a wide source, so that forms still read in shadow. */
    float sun = facing * (0.2F * ambient + 0.8F * GMM_MAX(sunlit, wrap * ambient));
    gmm_vec3 sky = vec3_mix(GROUNDLIGHT, SKYLIGHT, 0.5F + 0.5F * surface->normal.z);
    gmm_vec3 light = vec3_step(vec3_scale(sky, 0.3F + 0.7F * ambient), SUNLIGHT, sun);
    light = vec3_mix(desc->toon_count ? toon_light(light, desc) : light, vec3(1.15F, 1.15F, 1.15F),
                     material->emissive);

    float glint = GMM_MAX(vec3_dot(surface->normal, vec3_unit(vec3_add(desc->sun, eye))), 0);
    for (int squarings = 0; squarings < 5; squarings++)
        glint *= glint;
    glint = desc->toon_count ? (float)(glint > 0.5F && surface->specular > 0.1F) : glint;
    gmm_vec3 color = lit_color(surface, light, 0.6F * glint * sunlit * surface->specular);
    if (!material->mask)
        return color;
    gmm_vec3 top =
        lit_color(surface, vec3_max(light, vec3_add(SUNLIGHT, SKYLIGHT)), 0.6F * surface->specular);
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
