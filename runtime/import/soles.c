#include "import/soles.h"

enum { MOST_SEEN = 4096, MOST_FOLLOWED = 128 };

static const float SOLE = 0.06F, DOWN = 0.02F; /* of the height */

/* Some of the vertices that are lowest at rest. */
static size_t find_soles(uint32_t soles[MOST_SEEN], const gmm_scene *scene, gmm_transform place,
                         float *height) {
    size_t count = 0, low = 0, kept = 0;
    for (size_t i = 0; i < scene->vertices.count; i += 1 + scene->vertices.count / MOST_SEEN)
        soles[count++] = (uint32_t)i;
    gmm_vec3 *points = GMM_NEW(gmm_vec3, count);
    gmm_pose_points(points, scene, &(gmm_moment){-1, 0, place}, soles, count);
    float bottom = INFINITY, top = -INFINITY;
    for (size_t i = 0; i < count; i++)
        bottom = GMM_MIN(bottom, points[i].z), top = GMM_MAX(top, points[i].z);
    for (size_t i = 0; i < count; i++)
        if (points[i].z <= bottom + SOLE * (top - bottom))
            soles[low++] = soles[i];
    for (size_t i = 0; i < low; i += 1 + low / MOST_FOLLOWED)
        soles[kept++] = soles[i];
    free(points);
    *height = top - bottom;
    return kept;
}

/* A toe that skims the ground may be lower than the planted foot, so the most usual shift counts.
 */
static gmm_footing footing_of(const gmm_vec3 *before, const gmm_vec3 *after, size_t count,
                              float band) {
    gmm_footing footing = {.height = INFINITY};
    for (size_t i = 0; i < count; i++)
        footing.height = GMM_MIN(footing.height, (before[i].z + after[i].z) / 2);
    gmm_vec3 shifts[MOST_FOLLOWED];
    float votes[MOST_FOLLOWED];
    size_t down = 0;
    for (size_t i = 0; i < count; i++) {
        float over = (before[i].z + after[i].z) / 2 - footing.height;
        if (over < band)
            shifts[down] = vec3_sub(after[i], before[i]), votes[down++] = 2 * band - over;
    }
    float least = INFINITY;
    for (size_t i = 0; i < down; i++) {
        float apart = 0;
        for (size_t j = 0; j < down; j++)
            apart +=
                votes[j] * (fabsf(shifts[i].x - shifts[j].x) + fabsf(shifts[i].y - shifts[j].y));
        if (apart < least)
            least = apart, footing.shift = shifts[i];
    }
    return footing;
}

void gmm_soles_follow(gmm_footing *footings, int steps, const gmm_scene *scene,
                      const gmm_moment *from, float seconds) {
    uint32_t soles[MOST_SEEN];
    float height;
    size_t count = find_soles(soles, scene, from->place, &height);
    gmm_vec3 points[2][MOST_FOLLOWED];
    gmm_moment moment = *from;
    gmm_pose_points(points[0], scene, &moment, soles, count);
    for (int step = 0; step < steps; step++) {
        gmm_vec3 *before = points[step % 2], *after = points[1 - step % 2];
        moment.seconds = from->seconds + seconds * (float)(step + 1) / (float)steps;
        gmm_pose_points(after, scene, &moment, soles, count);
        footings[step] = footing_of(before, after, count, DOWN * height);
    }
}
