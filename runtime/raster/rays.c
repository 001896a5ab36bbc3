#include "raster/rays.h"

static size_t padded(size_t count) {
    return (count + 7) & ~(size_t)7;
}

gmm_ray_scene gmm_ray_scene_of(const gmm_model *model) {
    size_t count = padded(model->triangle_count);
    gmm_ray_scene scene = {model, .triangle_count = count};
    float *memory = GMM_NEW(float, 10 * count);
    for (int i = 0; i < 9; i++)
        scene.corners[i] = memory + i * count;
    scene.solid = memory + 9 * count;
    for (size_t i = 0; i < model->triangle_count; i++) {
        const gmm_material *material = gmm_material_of(model, i);
        scene.solid[i] = material->cutoff ? -1.0F : (float)model->triangles[i].solid;
        for (size_t j = 0; j < 3 && !material->shadowless; j++) { /* or else it stays a point */
            gmm_vec3 corner = model->triangles[i].corners[j].position;
            scene.corners[3 * j][i] = corner.x;
            scene.corners[3 * j + 1][i] = corner.y;
            scene.corners[3 * j + 2][i] = corner.z;
        }
    }
    return scene;
}

void gmm_ray_scene_reserve(gmm_ray_scene *scene, size_t count) {
    count = padded(count);
    float *memory = gmm_realloc(NULL, 6 * count, sizeof *memory);
    for (int i = 0; i < 3; i++) {
        scene->points[i] = memory + i * count;
        scene->normals[i] = memory + (3 + i) * count;
    }
}

void gmm_ray_scene_pad(gmm_ray_scene *scene, size_t count) {
    scene->point_count = padded(count);
    for (size_t i = count; i < scene->point_count; i++)
        for (int j = 0; j < 3; j++)
            scene->points[j][i] = scene->points[j][i - 1],
            scene->normals[j][i] = scene->normals[j][i - 1];
}
