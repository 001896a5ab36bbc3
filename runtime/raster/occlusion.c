#include "raster/occlusion.h"

#include "core/maths.h"

/* A large sprite's axes are traced in this many groups, whatever the number of threads. */
enum { GROUPS = 8, LARGE = 4096 };

/* Far enough off the facets of a smooth surface that they do not shade each other. */
static const float SUN_LIFT = 0.03F, SUN_REACH = 1e12F;

static size_t padded(size_t count) {
    return (count + 7) & ~(size_t)7;
}

static void scatter(float *const arrays[3], size_t index, gmm_vec3 v) {
    arrays[0][index] = v.x;
    arrays[1][index] = v.y;
    arrays[2][index] = v.z;
}

static gmm_ray_scene make_scene(const gmm_occlusion_desc *desc) {
    const gmm_model *model = desc->model;
    size_t triangles = padded(model->triangle_count), points = padded(desc->point_count);
    gmm_ray_scene scene = {model, .triangle_count = triangles, .point_count = points};
    float *memory = GMM_NEW(float, 10 * triangles + 6 * points);
    for (int i = 0; i < 9; i++)
        scene.corners[i] = memory + i * triangles;
    for (int i = 0; i < 3; i++) {
        scene.points[i] = memory + 10 * triangles + i * points;
        scene.normals[i] = scene.points[i] + 3 * points;
    }
    for (size_t i = 0; i < model->triangle_count * 3; i++)
        if (!gmm_material_of(model, i / 3)->shadowless) /* or else it stays a point */
            scatter(scene.corners + i % 3 * 3, i / 3,
                    model->triangles[i / 3].corners[i % 3].position);
    if (desc->known.rows && model->triangle_count)
        scene.box = gmm_triangles_bounds(model->triangles, model->triangle_count);
    scene.solid = memory + 9 * triangles;
    for (size_t i = 0; i < model->triangle_count; i++)
        scene.solid[i] =
            gmm_material_of(model, i)->cutoff ? -1.0F : (float)model->triangles[i].solid;
    gmm_bounds box = {desc->points[0], desc->points[0]};
    for (size_t i = 0; i < points; i++) {
        size_t from = GMM_MIN(i, desc->point_count - 1);
        scatter(scene.points, i, desc->points[from]);
        scatter(scene.normals, i, desc->normals[from]);
        box = (gmm_bounds){vec3_min(box.min, desc->points[from]),
                           vec3_max(box.max, desc->points[from])};
    }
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
    tracing job = {make_scene(desc),
                   .batches = {{&desc->sun, 1, SUN_REACH, SUN_LIFT, .one_way = true}}};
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
        sunlit[i] = job.sums[i] > 0 ? 0 : 1;
    }
    free(job.sums);
    free(job.scene.corners[0]);
    free(axes);
}
