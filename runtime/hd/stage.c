#include "hd/stage.h"

#include "core/maths.h"

/* In pixels, and at least in tiles: how far from a surface its rays start. */
static const float LIFT = 0.03F, LEAST_LIFT = 2e-5F;

gmm_stage *gmm_stage_new(const gmm_model *model, const gmm_bake_desc *desc, const gmm_sky *sky,
                         gmm_pool *pool) {
    gmm_stage *stage = GMM_NEW(gmm_stage, 1);
    stage->model = model, stage->desc = desc, stage->sky = sky, stage->pool = pool;
    stage->eye = gmm_camera_eye(&desc->camera);
    stage->pixel = 1 / vec3_length(gmm_camera_x(&desc->camera));
    stage->tracer = gmm_tracer_of(model, GMM_MAX(LIFT * stage->pixel, LEAST_LIFT));
    stage->scene = gmm_ray_scene_of(model);
    return stage;
}

void gmm_stage_free(gmm_stage *stage) {
    gmm_tracer_free(&stage->tracer);
    free(stage->scene.corners[0]);
    free(stage->grids);
    free(stage->patches);
    free(stage);
}

gmm_vec3 gmm_sky_axis(int index, int count) {
    double z = (index + 0.5) / count, radius = sqrt(1 - z * z), sine, cosine;
    gmm_sincos_degrees(index * GMM_SILVER_TURN + 20, &sine, &cosine);
    return vec3((float)(radius * cosine), (float)(radius * sine), (float)z);
}

gmm_hit *gmm_stage_hits(const gmm_ray_scene *scene, const gmm_vec3 *axes, int count, bool one_way) {
    gmm_hit *hits = gmm_realloc(NULL, scene->point_count * count + 1, sizeof *hits);
    gmm_ray_batch batch = {axes, count, GMM_ENDLESS, .one_way = one_way};
    if (scene->point_count)
        GMM_SIMD_CALL(gmm_find_hits)(scene, &batch, hits);
    return hits;
}
