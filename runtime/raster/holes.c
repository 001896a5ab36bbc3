#include "raster/model.h"

gmm_pixel gmm_texel_under(const gmm_model *model, size_t triangle, const gmm_material_map *map,
                          float b, float c) {
    const gmm_material *material = gmm_material_of(model, triangle);
    gmm_vec2 uv[3];
    gmm_map_corners(uv, material, map, model->triangles[triangle].corners);
    return gmm_texel_at(&model->textures[map ? map->texture : material->texture].image,
                        map ? map->sampler : material->sampler, gmm_uv_at(uv, b, c));
}

float gmm_alpha_at(const gmm_model *model, size_t triangle, float b, float c) {
    const gmm_vertex *v = model->triangles[triangle].corners;
    float first = v[0].shade[3];
    float alpha = 1 - (first + (v[1].shade[3] - first) * b + (v[2].shade[3] - first) * c) / 255;
    bool textured = gmm_material_of(model, triangle)->texture >= 0;
    return alpha * (textured ? (float)gmm_texel_under(model, triangle, NULL, b, c).a : 255);
}

bool gmm_hole_at(const gmm_model *model, size_t triangle, float b, float c) {
    const gmm_material *material = gmm_material_of(model, triangle);
    const gmm_material_map *clear = &material->maps[GMM_MAP_CLEAR];
    float alpha = gmm_alpha_at(model, triangle, b, c);
    if (clear->texture >= 0 && material->transmission == 0)
        alpha *= 1 - clear->strength * (float)gmm_texel_under(model, triangle, clear, b, c).r / 255;
    return alpha < (float)material->cutoff;
}
