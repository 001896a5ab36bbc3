#include "raster/occlusion.h"

#include "core/maths.h"

/* A large sprite's axes are traced in this many groups, whatever the number of threads. */
enum { GROUPS = 8, LARGE = 4096 };

/* Far enough off the facets of a smooth surface that they do not shade each other. */
static const float SUN_LIFT = 0.03F, SUN_REACH = 1e12F;

static gmm_ray_scene make_scene(const gmm_occlusion_desc *desc) {
    const gmm_model *model = desc->model;
    gmm_ray_scene scene = gmm_ray_scene_of(model);
    if (desc->known.rows && model->triangle_count)
        scene.box = gmm_triangles_bounds(model->triangles, model->triangle_count);
    gmm_ray_scene_reserve(&scene, desc->point_count);
    gmm_bounds box = {desc->points[0], desc->points[0]};
    for (size_t i = 0; i < desc->point_count; i++) {
        gmm_ray_scene_set(&scene, i, desc->points[i], desc->normals[i]);
        box = gmm_bounds_with(box, desc->points[i]);
    }
    gmm_ray_scene_pad(&scene, desc->point_count);
    scene.centre = vec3_mix(box.min, box.max, 0.5F);
    return scene;
}

/* A Fibonacci spiral over the upper half of the sphere. */
static gmm_vec3 *make_axes(int count) {
    gmm_vec3 *axes = GMM_NEW(gmm_vec3, count);
    for (int i = 0; i < count; i++) {
        double z = (i + 0.5) / count, radius = sqrt(1 - z * z), sine, cosine;
        gmm_sincos_degrees(i * 137.50776405003785 + 20, &sine, &cosine);
        axes[i] = vec3((float)(radius * cosine), (float)(radius * sine), (float)z);
    }
    return axes;
}

typedef struct {
    gmm_ray_scene scene;
    gmm_ray_batch batches[GROUPS + 1];
    float *sums; /* shut and then weight, for each batch */
} tracing;

static void trace_group(void *context, size_t index) {
    const tracing *job = context;
    float *shut = job->sums + 2 * index * job->scene.point_count;
    GMM_SIMD_CALL(gmm_trace_batch)
    (&job->scene, &job->batches[index], shut, shut + job->scene.point_count);
}

void gmm_occlusion(const gmm_occlusion_desc *desc, float *ambient, float *sunlit, gmm_pool *pool) {
    if (!desc->point_count)
        return;
    int groups = desc->point_count >= LARGE ? GROUPS : 1;
    gmm_vec3 *axes = make_axes(desc->rays);
    gmm_vec3 suns[GMM_SOFT_SUN_RAYS];
    int sun_rays = gmm_sun_rays(&desc->sun);
    for (int i = 0; i < sun_rays; i++)
        suns[i] = gmm_lamp_direction(&desc->sun, i, sun_rays);
    tracing job = {make_scene(desc),
                   .batches = {{suns, sun_rays, SUN_REACH, SUN_LIFT, .one_way = true}}};
    size_t stride = job.scene.point_count;
    job.sums = GMM_NEW(float, 2 * stride * (groups + 1));
    for (int i = 0; i < groups; i++) {
        int first = desc->rays * i / groups, end = desc->rays * (i + 1) / groups;
        job.batches[i + 1] = (gmm_ray_batch){axes + first, end - first, desc->reach,
                                             GMM_OCCLUSION_LIFT, .ground = desc->ground};
    }
    for (size_t i = 0, row = 0; desc->known.rows && i <= (size_t)groups; i++) {
        job.batches[i].known = desc->known;
        job.batches[i].known.rows += row * desc->known.stride;
        job.batches[i].known_count = desc->point_count;
        row += job.batches[i].count;
    }
    gmm_pool_for(groups > 1 ? pool : NULL, groups + 1, trace_group, &job);
    for (size_t i = 0; i < desc->point_count; i++) {
        float shut = 0, weight = 0;
        for (int group = 1; group <= groups; group++) {
            shut += job.sums[2 * stride * group + i];
            weight += job.sums[2 * stride * group + stride + i];
        }
        ambient[i] = weight > 0 ? 1 - shut / weight : 1;
        sunlit[i] = 1 - job.sums[i] / (float)sun_rays;
    }
    free(job.sums);
    free(job.scene.corners[0]);
    free(job.scene.points[0]);
    free(axes);
}
