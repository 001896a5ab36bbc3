#include "raster/surface.h"

#include "image/srgb.h"

static const float GRIME_HEIGHT = 0.6F;

gmm_vec3 gmm_shade_color(gmm_vec3 color, float tone) {
    float change = tone - 1;
    return vec3_max(vec3_mul(color, vec3(1 + change * 1.08F, 1 + change, 1 + change * 0.78F)),
                    (gmm_vec3){0});
}

gmm_weights gmm_weights_at(const gmm_vec3 p[3], gmm_vec2 sample) {
    double bx = (double)p[1].x - p[0].x, by = (double)p[1].y - p[0].y;
    double cx = (double)p[2].x - p[0].x, cy = (double)p[2].y - p[0].y;
    double x = (double)sample.x - p[0].x, y = (double)sample.y - p[0].y;
    double area = bx * cy - cx * by, scale = area != 0 ? 1 / area : 0;
    /* A sliver seen edge-on can be hit by a sample that lies just outside it. */
    return (gmm_weights){GMM_CLAMP((x * cy - y * cx) * scale, -0.02, 1.02),
                         GMM_CLAMP((y * bx - x * by) * scale, -0.02, 1.02),
                         {(float)(cy * scale), (float)(-by * scale)},
                         {(float)(-cx * scale), (float)(bx * scale)}};
}

static gmm_vec3 blend(gmm_vec3 a, gmm_vec3 b, gmm_vec3 c, gmm_weights w) {
    return vec3_step(vec3_step(a, vec3_sub(b, a), (float)w.b), vec3_sub(c, a), (float)w.c);
}

static gmm_footprint footprint_of(const gmm_vec2 uv[3], gmm_weights w) {
    return (gmm_footprint){gmm_uv_at(uv, (float)w.b, (float)w.c),
                           gmm_uv_change(uv, w.per_x.x, w.per_x.y),
                           gmm_uv_change(uv, w.per_y.x, w.per_y.y)};
}

/* The directions in which u and v grow over a triangle, both turned round if its uv is mirrored. */
typedef struct {
    gmm_vec3 along_u, along_v;
    float sign; /* -1 if it is */
} tangents;

static tangents tangents_of(const gmm_vertex v[3], const gmm_vec2 uv[3]) {
    gmm_vec3 ab = vec3_sub(v[1].position, v[0].position),
             ac = vec3_sub(v[2].position, v[0].position);
    gmm_vec2 b = gmm_uv_change(uv, 1, 0), c = gmm_uv_change(uv, 0, 1);
    return (tangents){vec3_step(vec3_scale(ab, c.y), ac, -b.y),
                      vec3_step(vec3_scale(ac, b.x), ab, -c.x), b.x * c.y > c.x * b.y ? 1 : -1};
}

/* tilt is how far the normal goes along u and along v. */
static gmm_vec3 tilted(gmm_vec3 normal, tangents t, gmm_vec2 tilt, float strength) {
    strength *= t.sign;
    return vec3_unit(vec3_step(vec3_step(normal, vec3_unit(t.along_u), tilt.x * strength),
                               vec3_unit(t.along_v), tilt.y * strength));
}

/* Normal maps are baked for tangents that are square to the smooth normal, and to each other. */
static tangents squared_to(tangents t, gmm_vec3 normal, gmm_vec3 face) {
    float hand = vec3_dot(vec3_cross(t.along_u, t.along_v), face);
    t.along_u = vec3_step(t.along_u, normal, -vec3_dot(t.along_u, normal));
    t.along_v = vec3_scale(vec3_cross(normal, t.along_u), hand < 0 ? -1 : 1);
    return t;
}

/* One sample of one triangle. */
typedef struct {
    const gmm_model *model;
    const gmm_material *material;
    const gmm_vertex *v;
    gmm_weights w;
    bool fine;
    /* The last map that was read. Most lie alike, so its place serves the next. */
    const gmm_material_map *map;
    gmm_vec2 uv[3];
    gmm_footprint under;
} place;

static gmm_vec3 filtered(const place *at, int texture, gmm_sampler sampler, gmm_footprint under) {
    return (at->fine ? gmm_texture_tap : gmm_texture_mean)(&at->model->textures[texture], sampler,
                                                           under);
}

static bool lie_alike(const gmm_material_map *a, const gmm_material_map *b) {
    bool alike = a->second_uv == b->second_uv;
    for (int i = 0; i < 6; i++)
        alike &= a->matrix[i] == b->matrix[i];
    return alike;
}

static gmm_vec3 map_at(place *at, const gmm_material_map *map) {
    if (map->texture < 0)
        return vec3(1, 1, 1);
    if (!at->map || !lie_alike(at->map, map)) {
        gmm_map_corners(at->uv, at->material, map, at->v);
        at->under = footprint_of(at->uv, at->w), at->map = map;
    }
    return filtered(at, map->texture, map->sampler, at->under);
}

static gmm_vec3 vertex_light(const gmm_vertex *v) {
    return gmm_pixel_linear(
        (gmm_pixel){255 - v->shade[0], 255 - v->shade[1], 255 - v->shade[2], 0});
}

/* Returns a colour in sRGB. Textures and vertex colours multiply its light by the factor. */
static gmm_vec3 paint(const place *at, gmm_vec3 *factor) {
    const gmm_material *material = at->material;
    const gmm_vertex *v = at->v;
    gmm_vec3 color = gmm_pixel_rgb(material->color);
    *factor = blend(vertex_light(v), vertex_light(v + 1), vertex_light(v + 2), at->w);
    if (material->texture < 0)
        return color;
    gmm_vec2 uv[3];
    gmm_map_corners(uv, material, NULL, v);
    gmm_footprint under = footprint_of(uv, at->w);
    if (material->multiplies) {
        *factor = vec3_mul(filtered(at, material->texture, material->sampler, under), *factor);
        return color;
    }
    gmm_pixel texel =
        gmm_texel_at(&at->model->textures[material->texture].image, material->sampler, under.uv);
    return vec3_mix(color, gmm_pixel_rgb(texel),
                    material->cutoff || (at->fine && material->blends) ? 1 : (float)texel.a / 255);
}

static gmm_vec3 linear_of(gmm_vec3 color) {
    return gmm_pixel_linear(
        (gmm_pixel){gmm_byte(color.x), gmm_byte(color.y), gmm_byte(color.z), 0});
}

/* front is -1 where the surface is seen from behind. The glow is left linear. */
static void apply_maps(gmm_surface *surface, place *at, float front) {
    const gmm_material_map *maps = at->material->maps, *metal = &maps[GMM_MAP_METAL],
                           *rough = &maps[GMM_MAP_ROUGHNESS];
    if (maps[GMM_MAP_GLOW].strength > 0) {
        gmm_vec3 light =
            vec3_mul(gmm_pixel_linear(at->material->glow_color), map_at(at, &maps[GMM_MAP_GLOW]));
        surface->glow = vec3_scale(light, maps[GMM_MAP_GLOW].strength);
    }
    if (maps[GMM_MAP_NORMAL].texture >= 0) {
        gmm_vec3 n = vec3_sub(map_at(at, &maps[GMM_MAP_NORMAL]), vec3(0.5F, 0.5F, 0.5F));
        surface->normal =
            tilted(vec3_scale(surface->normal, GMM_MAX(n.z, 0.01F)),
                   squared_to(tangents_of(at->v, at->uv), surface->normal, surface->face),
                   (gmm_vec2){n.x, n.y}, front * maps[GMM_MAP_NORMAL].strength);
    }
    if (maps[GMM_MAP_OCCLUSION].texture >= 0) {
        float shut = 1 - map_at(at, &maps[GMM_MAP_OCCLUSION]).x;
        surface->open = GMM_MAX(1 - shut * maps[GMM_MAP_OCCLUSION].strength, 0);
    }
    gmm_vec3 texel = {0, 0, 0};
    if (rough->texture >= 0) {
        texel = map_at(at, rough);
        surface->roughness = GMM_CLAMP(texel.y * rough->strength, 0, 1);
        surface->specular = gmm_specular_of(surface->roughness);
    }
    if (metal->texture >= 0) { /* glTF has both in one picture */
        texel =
            metal->texture == rough->texture && lie_alike(metal, rough) ? texel : map_at(at, metal);
        surface->metal = GMM_CLAMP(texel.z * metal->strength, 0, 1);
    }
}

/* All but the albedo. */
static gmm_surface shape_of(place *at, const gmm_triangle *triangle, gmm_vec3 eye) {
    const gmm_vertex *v = at->v;
    const gmm_material *material = at->material;
    gmm_surface surface = {blend(v[0].position, v[1].position, v[2].position, at->w),
                           vec3_unit(gmm_triangle_normal(triangle)),
                           vec3_unit(blend(v[0].normal, v[1].normal, v[2].normal, at->w)),
                           .material = material,
                           material->specular,
                           1,
                           material->metal,
                           material->roughness};
    float front = vec3_dot(surface.face, eye) < 0 ? -1 : 1;
    surface.face = vec3_scale(surface.face, front);
    if (vec3_dot(surface.normal, surface.face) < 0)
        surface.normal = vec3_scale(surface.normal, -1);
    surface.smooth = surface.normal;
    apply_maps(&surface, at, front);
    if (material->translucency > 0)
        surface.normal =
            vec3_unit(vec3_add(surface.normal, vec3(0, 0, 0.5F * material->translucency)));

    const gmm_vec2 uv[] = {v[0].uv, v[1].uv, v[2].uv};
    gmm_pattern_point relief = {.tone = 1};
    if (material->pattern.kind != GMM_PATTERN_PLAIN || material->pattern.grain > 0)
        relief = gmm_pattern_sample(&material->pattern,
                                    material->tile < 0 ? NULL
                                                       : &at->model->textures[material->tile].image,
                                    footprint_of(uv, at->w), at->fine);
    float low = GMM_CLAMP(1 - surface.position.z / GRIME_HEIGHT, 0, 1);
    surface.tone = relief.tone * (1 - material->grime * low * low);
    if (material->bump > 0 && (relief.slope.x != 0 || relief.slope.y != 0))
        surface.normal =
            tilted(surface.normal, tangents_of(v, uv), relief.slope, -0.7F * material->bump);
    return surface;
}

static gmm_vec3 stored_glow(gmm_vec3 light) {
    return vec3_largest(light) > 0 ? vec3_srgb_of(vec3_min(light, vec3(1, 1, 1))) : vec3(0, 0, 0);
}

__attribute__((flatten)) gmm_surface
gmm_surface_at(const gmm_model *model, const gmm_triangle *triangle, gmm_weights w, gmm_vec3 eye) {
    place at = {model, &model->materials[triangle->material], triangle->corners, w, .fine = false};
    gmm_surface surface = shape_of(&at, triangle, eye);
    gmm_vec3 factor, color = paint(&at, &factor);
    if (factor.x != 1 || factor.y != 1 || factor.z != 1)
        color = vec3_srgb_of(vec3_mul(linear_of(color), factor));
    surface.albedo = gmm_shade_color(color, surface.tone);
    surface.glow = stored_glow(surface.glow);
    return surface;
}

__attribute__((flatten)) gmm_surface gmm_fine_surface_at(const gmm_model *model,
                                                         const gmm_triangle *triangle,
                                                         gmm_weights w, gmm_vec3 eye) {
    place at = {model, &model->materials[triangle->material], triangle->corners, w, .fine = true};
    gmm_surface surface = shape_of(&at, triangle, eye);
    gmm_vec3 factor, color = paint(&at, &factor),
                     shade = gmm_shade_color(vec3(1, 1, 1), surface.tone);
    surface.albedo = vec3_min(vec3_mul(vec3_mul(linear_of(color), factor), vec3_mul(shade, shade)),
                              vec3(1, 1, 1));
    return surface;
}

gmm_surface gmm_surface_stored(gmm_surface fine) {
    fine.albedo = vec3_srgb_of(fine.albedo);
    fine.glow = stored_glow(fine.glow);
    return fine;
}
