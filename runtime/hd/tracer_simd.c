#include "core/simd.h"
#include "hd/tracer.h"

/* The binary tree is no deeper than its codes are long, and the log of its size. */
enum { MOST_WAITING = 64 * GMM_BRANCHES };

/* Of two at one distance the later wins, whatever the tree. */
static inline void try_triangle(gmm_hit *best, const gmm_tracer *tracer, int32_t triangle,
                                const gmm_ray *ray) {
    const float seam = 1e-5F;
    const gmm_facet *facet = &tracer->facets[triangle];
    gmm_vec3 offset = vec3_sub(ray->from, facet->corner);
    float slope = vec3_dot(facet->normal, ray->way),
          distance = -vec3_dot(facet->normal, offset) / slope;
    offset = vec3_step(offset, ray->way, distance);
    float b = vec3_dot(offset, facet->per_b), c = vec3_dot(offset, facet->per_c);
    if (!((distance > 0) & (distance <= best->distance) & (b >= -seam) & (c >= -seam) &
          (b + c <= 1 + seam)))
        return;
    if ((distance == best->distance && triangle < best->triangle) ||
        (facet->clear && distance < ray->past) ||
        (ray->sight ? facet->one_sided && slope > 0 : facet->shadowless) ||
        (facet->holed && gmm_hole_at(tracer->model, triangle, b, c)))
        return;
    *best = (gmm_hit){distance, triangle};
}

static float slowness(float way) {
    return 1 / (fabsf(way) > 1e-20F ? way : 1e-20F);
}

gmm_hit GMM_SIMD_NAME(gmm_tracer_nearest)(const gmm_tracer *tracer, const gmm_ray *ray) {
    const float from[] = {ray->from.x, ray->from.y, ray->from.z},
                slow[] = {slowness(ray->way.x), slowness(ray->way.y), slowness(ray->way.z)};
    size_t near[3], far[3]; /* where in a node the sides lie that the ray meets first and last */
    for (size_t axis = 0; axis < 3; axis++) {
        near[axis] = (axis + (slow[axis] < 0 ? 3 : 0)) * GMM_BRANCHES;
        far[axis] = (axis + (slow[axis] < 0 ? 0 : 3)) * GMM_BRANCHES;
    }
    gmm_hit best = {ray->reach, -1};
    int32_t waiting[MOST_WAITING];
    waiting[0] = 0;
    for (int count = 1; count;) {
        const gmm_box_node *node = &tracer->nodes.items[waiting[--count]];
        const float *sides = (const float *)node;
        unsigned met = 0;
        GMM_EACH_VECTOR_OF_GROUP(i) {
            f32xn enters = f32xn_all(0), leaves = f32xn_all(best.distance);
            for (int axis = 0; axis < 3; axis++) {
                enters = f32xn_max((f32xn_load(sides + near[axis] + i) - from[axis]) * slow[axis],
                                   enters);
                leaves = f32xn_min((f32xn_load(sides + far[axis] + i) - from[axis]) * slow[axis],
                                   leaves);
            }
            met |= i32xn_bits(enters <= leaves) << i;
        }
        for (; met; met &= met - 1) {
            int32_t child = node->children[__builtin_ctz(met)];
            if (child < 0)
                try_triangle(&best, tracer, ~child, ray);
            else if (child) /* only a ray that is not a number meets a box that is not there */
                waiting[count++] = child;
        }
    }
    return best;
}
