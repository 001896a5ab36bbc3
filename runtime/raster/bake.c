#include "raster/bake.h"

#include "raster/occlusion.h"
#include "raster/samples.h"
#include "raster/texel.h"

enum { TEXELS_PER_TASK = 2048 };

typedef struct {
    int x, y;
} place;

typedef struct {
    const gmm_model *model;
    const gmm_bake_desc *desc;
    gmm_view_axes axes;
    gmm_samples samples;
    /* For each covered pixel. */
    GMM_LIST(place) pixels;
    gmm_surface *surfaces;
    gmm_vec3 *points, *faces;
    float *ambient, *sunlit;
    gmm_sprite *out;
} baking;

/* Returns the rectangle round them. */
static gmm_rect list_pixels(baking *job) {
    gmm_rect area = job->samples.scan.area, covered = {area.x, area.y, 0, 0};
    const gmm_sample *sample = job->samples.items;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            if (sample++->hits) {
                GMM_PUSH(job->pixels, (place){x, y});
                covered = gmm_rect_with(covered, x, y);
            }
        }
    }
    return covered;
}

static void find_surfaces(void *context, size_t task) {
    baking *job = context;
    for (size_t i = task * TEXELS_PER_TASK;
         i < GMM_MIN((task + 1) * TEXELS_PER_TASK, job->pixels.count); i++) {
        place at = job->pixels.items[i];
        job->surfaces[i] = gmm_samples_surface(&job->samples, at.x, at.y, job->axes.eye);
        job->points[i] = job->surfaces[i].position;
        job->faces[i] = job->surfaces[i].face;
    }
}

static void write_layers(void *context, size_t task) {
    baking *job = context;
    const gmm_samples *samples = &job->samples;
    for (size_t i = task * TEXELS_PER_TASK;
         i < GMM_MIN((task + 1) * TEXELS_PER_TASK, job->pixels.count); i++) {
        place at = job->pixels.items[i];
        gmm_texel texel = {&job->surfaces[i], gmm_outline_tone(&samples, 1, at.x, at.y, job->desc),
                           job->ambient[i], job->sunlit[i],
                           gmm_sample_alpha(gmm_samples_at(samples, at.x, at.y), job->desc)};
        gmm_texel_write(job->out, at.x, at.y, &texel, job->desc, &job->axes);
    }
}

static void shade(baking *job, gmm_pool *pool) {
    size_t count = job->pixels.count, tasks = (count + TEXELS_PER_TASK - 1) / TEXELS_PER_TASK;
    job->surfaces = GMM_NEW(gmm_surface, count);
    job->points = GMM_NEW(gmm_vec3, 2 * count);
    job->faces = job->points + count;
    job->ambient = GMM_NEW(float, 2 * count);
    job->sunlit = job->ambient + count;
    gmm_pool_for(pool, tasks, find_surfaces, job);
    gmm_occlusion(&(gmm_occlusion_desc){job->model, job->points, job->faces, count, job->desc->rays,
                                        job->desc->reach, job->desc->ground,
                                        .sun = job->desc->lights.lamps[GMM_SUN]},
                  job->ambient, job->sunlit, pool);
    gmm_pool_for(pool, tasks, write_layers, job);
    free(job->ambient);
    free(job->points);
    free(job->surfaces);
}

bool gmm_bake(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc, gmm_pool *pool,
              gmm_error *err) {
    baking job = {model, desc, gmm_view_axes_of(&desc->camera), .out = out};
    if (!gmm_samples_take(&job.samples, model, desc, pool, err))
        return false;
    bool ok = gmm_texels_create(out, gmm_texels_describe(model), list_pixels(&job), err);
    if (ok)
        shade(&job, pool);
    free(job.pixels.items);
    gmm_samples_free(&job.samples);
    return ok;
}
