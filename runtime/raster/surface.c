#include "raster/surface.h"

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

static gmm_vec3 bumped(gmm_vec3 normal, const gmm_vertex v[3], gmm_vec2 slope, float bump) {
    gmm_vec3 ab = vec3_sub(v[1].position, v[0].position),
             ac = vec3_sub(v[2].position, v[0].position);
    gmm_vec2 b = gmm_uv_change(v, 1, 0), c = gmm_uv_change(v, 0, 1);
    float strength = b.x * c.y > c.x * b.y ? -0.7F * bump : 0.7F * bump;
    gmm_vec3 along_u = vec3_unit(vec3_step(vec3_scale(ab, c.y), ac, -b.y));
    gmm_vec3 along_v = vec3_unit(vec3_step(vec3_scale(ac, b.x), ab, -c.x));
    return vec3_unit(
        vec3_step(vec3_step(normal, along_u, slope.x * strength), along_v, slope.y * strength));
}

static gmm_vec3 vertex_color(const gmm_vertex *v) {
    return vec3_step(vec3(1, 1, 1), vec3(v->shade[0], v->shade[1], v->shade[2]), -1.0F / 255);
}

static gmm_vec2 divided(gmm_vec2 a, gmm_vec2 b) {
    return (gmm_vec2){a.x / b.x, a.y / b.y};
}

/* Textures and vertex colours. */
static void paint(gmm_surface *surface, const gmm_model *model, const gmm_vertex v[3], weights w,
                  gmm_footprint at) {
    const gmm_material *material = surface->material;
    gmm_vec2 size = material->texture_size;
    at = (gmm_footprint){divided(at.uv, size), divided(at.per_x, size), divided(at.per_y, size)};
    if (material->texture >= 0 && material->multiplies) {
        surface->albedo =
            vec3_mul(surface->albedo,
                     gmm_texture_mean(&model->textures[material->texture], material->wrap, at));
    } else if (material->texture >= 0) {
        gmm_pixel texel =
            gmm_texel_at(&model->textures[material->texture].image, material->wrap, at.uv);
        surface->albedo = vec3_mix(surface->albedo, gmm_pixel_rgb(texel),
                                   material->cutoff ? 1 : (float)texel.a / 255);
    }
    surface->albedo = vec3_mul(surface->albedo,
                               blend(vertex_color(v), vertex_color(v + 1), vertex_color(v + 2), w));
    if (material->glow >= 0) {
        gmm_vec3 glow =
            vec3_mul(gmm_pixel_rgb(material->glow_color),
                     gmm_texture_mean(&model->textures[material->glow], material->wrap, at));
        surface->albedo = vec3_max(surface->albedo, glow);
        surface->emissive = GMM_MAX(GMM_MAX(glow.x, glow.y), GMM_MAX(glow.z, surface->emissive));
    }
}

gmm_surface gmm_surface_at(const gmm_model *model, const gmm_triangle *triangle,
                           const gmm_vec3 corners[3], gmm_vec2 sample, gmm_vec3 eye) {
    const gmm_vertex *v = triangle->corners;
    const gmm_material *material = &model->materials[triangle->material];
    weights w = weights_at(corners, sample);
    gmm_surface surface = {blend(v[0].position, v[1].position, v[2].position, w),
                           vec3_unit(gmm_triangle_normal(triangle)),
                           vec3_unit(blend(v[0].normal, v[1].normal, v[2].normal, w)),
                           gmm_pixel_rgb(material->color),
                           material,
                           material->emissive};
    if (vec3_dot(surface.face, eye) < 0)
        surface.face = vec3_scale(surface.face, -1);
    if (vec3_dot(surface.normal, surface.face) < 0)
        surface.normal = vec3_scale(surface.normal, -1);
    if (material->translucency > 0)
        surface.normal =
            vec3_unit(vec3_add(surface.normal, vec3(0, 0, 0.5F * material->translucency)));

    gmm_vec2 uv = gmm_uv_change(v, (float)w.b, (float)w.c);
    gmm_footprint at = {{v[0].uv.x + uv.x, v[0].uv.y + uv.y},
                        gmm_uv_change(v, w.per_x.x, w.per_x.y),
                        gmm_uv_change(v, w.per_y.x, w.per_y.y)};
    paint(&surface, model, v, w, at);
    gmm_relief relief = gmm_pattern_sample(
        &material->pattern, material->tile < 0 ? NULL : &model->textures[material->tile].image, at);
    float low = GMM_CLAMP(1 - surface.position.z / GRIME_HEIGHT, 0, 1);
    surface.albedo =
        gmm_shade_color(surface.albedo, relief.tone * (1 - material->grime * low * low));
    if (material->bump > 0 && (relief.slope.x != 0 || relief.slope.y != 0))
        surface.normal = bumped(surface.normal, v, relief.slope, material->bump);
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
    return vec3(sqrtf(linear.x), sqrtf(linear.y), sqrtf(linear.z));
}

gmm_vec3 gmm_surface_light(const gmm_surface *surface, const gmm_bake_desc *desc, gmm_vec3 eye,
                           float ambient, float sunlit) {
    const gmm_material *material = surface->material;
    float wrap = 0.3F * material->translucency;
    float facing = GMM_MAX((vec3_dot(surface->normal, desc->sun) + wrap) / (1 + wrap), 0);
    /* A fifth of the sun comes as from a wide source, so that forms still read in shadow. */
    float sun = facing * (0.2F * ambient + 0.8F * GMM_MAX(sunlit, wrap * ambient));
    gmm_vec3 sky = vec3_mix(GROUNDLIGHT, SKYLIGHT, 0.5F + 0.5F * surface->normal.z);
    gmm_vec3 light = vec3_step(vec3_scale(sky, 0.3F + 0.7F * ambient), SUNLIGHT, sun);
    light = vec3_mix(desc->toon_count ? toon_light(light, desc) : light, vec3(1.15F, 1.15F, 1.15F),
                     surface->emissive);

    float glint = GMM_MAX(vec3_dot(surface->normal, vec3_unit(vec3_add(desc->sun, eye))), 0);
    for (int squarings = 0; squarings < 5; squarings++)
        glint *= glint;
    glint = desc->toon_count ? (float)(glint > 0.5F && material->specular > 0.1F) : glint;
    gmm_vec3 color = lit_color(surface, light, 0.6F * glint * sunlit * material->specular);
    if (!material->mask)
        return color;
    gmm_vec3 top = lit_color(surface, vec3_max(light, vec3_add(SUNLIGHT, SKYLIGHT)),
                             0.6F * material->specular);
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
