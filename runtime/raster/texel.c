#include "raster/texel.h"

void gmm_bake_set_heights(gmm_sprite_info *info, const gmm_model *model) {
    gmm_bounds bounds = gmm_triangles_bounds(model->triangles, model->triangle_count);
    /* Sixty-fourths print briefly and exactly, and give even a flat model a range. */
    info->z0 = floorf(bounds.min.z * 64) / 64;
    info->z1 = (floorf(bounds.max.z * 64) + 1) / 64;
}

gmm_sprite_info gmm_texels_describe(const gmm_model *model) {
    gmm_sprite_info info = {.has_pivot = true};
    gmm_bake_set_heights(&info, model);
    gmm_sprite_add_layer(&info, "color", GMM_LAYER_COLOR);
    gmm_sprite_add_layer(&info, "albedo", GMM_LAYER_COLOR);
    gmm_sprite_add_layer(&info, "normal", GMM_LAYER_WORLD_NORMAL);
    gmm_sprite_add_layer(&info, "height", GMM_LAYER_HEIGHT);
    gmm_sprite_add_layer(&info, "material", GMM_LAYER_ID);
    gmm_sprite_add_layer(&info, "screen_normal", GMM_LAYER_NORMAL);
    for (size_t i = 0; i < model->material_count && info.layer_count == GMM_BAKED_LAYERS; i++)
        if (model->materials[i].mask)
            gmm_sprite_add_layer(&info, "mask", GMM_LAYER_ID);
    return info;
}

bool gmm_texels_create(gmm_sprite *out, gmm_sprite_info info, gmm_rect area, gmm_error *err) {
    info.has_pivot = true;
    info.pivot_x = (float)-area.x;
    info.pivot_y = (float)-area.y;
    return gmm_sprite_create_like(out, &info, GMM_MAX(area.width, 1), GMM_MAX(area.height, 1), err);
}

gmm_view_axes gmm_view_axes_of(const gmm_camera *camera) {
    gmm_vec3 right = vec3_unit(gmm_camera_x(camera)), eye = gmm_camera_eye(camera);
    return (gmm_view_axes){right, vec3_cross(right, eye), eye};
}

static gmm_surface outlined(const gmm_texel *texel, const gmm_bake_desc *desc) {
    gmm_surface surface = *texel->surface;
    if (desc->outline > 0 && gmm_surface_emissive(&surface) < 0.5F)
        surface.albedo = gmm_shade_color(surface.albedo, texel->tone);
    return surface;
}

static gmm_pixel lit_pixel(const gmm_surface *surface, const gmm_texel *texel,
                           const gmm_bake_desc *desc, gmm_vec3 eye) {
    float ambient = texel->ambient * surface->open;
    return gmm_surface_pixel(gmm_surface_light(surface, desc, eye, ambient, texel->sunlit), desc,
                             texel->alpha);
}

gmm_pixel gmm_texel_color(const gmm_texel *texel, const gmm_bake_desc *desc, gmm_vec3 eye) {
    gmm_surface surface = outlined(texel, desc);
    return lit_pixel(&surface, texel, desc, eye);
}

static gmm_pixel normal_pixel(gmm_vec3 n, uint8_t alpha) {
    return (gmm_pixel){gmm_byte(n.x * 0.5F + 0.5F), gmm_byte(n.y * 0.5F + 0.5F),
                       gmm_byte(n.z * 0.5F + 0.5F), alpha};
}

__attribute__((flatten)) void gmm_texel_write(gmm_sprite *out, int x, int y, const gmm_texel *texel,
                                              const gmm_bake_desc *desc,
                                              const gmm_view_axes *axes) {
    gmm_surface surface = outlined(texel, desc);
    gmm_texel_store(out, x, y, &surface, lit_pixel(&surface, texel, desc, axes->eye), texel->alpha,
                    texel->ambient, desc, axes);
}

void gmm_texel_store(gmm_sprite *out, int x, int y, const gmm_surface *surface, gmm_pixel color,
                     uint8_t cover, float ambient, const gmm_bake_desc *desc,
                     const gmm_view_axes *axes) {
    const gmm_sprite_info *info = &out->info;
    const gmm_material *material = surface->material;
    double level =
        ((double)surface->position.z - info->z0) / ((double)info->z1 - info->z0) * 65535 + 0.5;
    int height = (int)GMM_CLAMP(level, 0, 65535);
    gmm_vec3 n = surface->normal;

    size_t layer = (size_t)info->width * info->height;
    gmm_pixel *to =
        out->pixels + (size_t)(y + (int)info->pivot_y) * info->width + (x + (int)info->pivot_x);
    to[GMM_BAKED_COLOR * layer] = color;
    to[GMM_BAKED_ALBEDO * layer] = gmm_surface_pixel(gmm_surface_albedo(surface), desc, color.a);
    to[GMM_BAKED_NORMAL * layer] = normal_pixel(n, cover);
    to[GMM_BAKED_HEIGHT * layer] =
        (gmm_pixel){height >> 8, height & 255, gmm_byte(material->translucency), cover};
    to[GMM_BAKED_MATERIAL * layer] =
        (gmm_pixel){gmm_byte(ambient * surface->open), gmm_byte(surface->specular),
                    gmm_byte(gmm_surface_emissive(surface)), cover};
    to[GMM_BAKED_SCREEN_NORMAL * layer] = normal_pixel(
        vec3(vec3_dot(n, axes->right), vec3_dot(n, axes->up), vec3_dot(n, axes->eye)), cover);
    if (info->layer_count > GMM_BAKED_LAYERS && info->layers[GMM_BAKED_LAYERS].name[0] == 'm')
        to[GMM_BAKED_LAYERS * layer] =
            (gmm_pixel){255 * (material->mask == 1), 255 * (material->mask == 2),
                        255 * (material->mask == 3), cover};
    if (desc->style == GMM_STYLE_HD)
        to[(info->layer_count - 1) * layer] =
            (gmm_pixel){gmm_byte(ambient * surface->open), gmm_byte(surface->roughness),
                        gmm_byte(surface->metal), cover};
}
