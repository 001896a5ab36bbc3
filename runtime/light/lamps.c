#include "light/lamps.h"

#include "core/memory.h"

enum { SIDE = GMM_LAMP_SIDE, PANES = GMM_LAMP_PLANES - GMM_LAMP_TINTS };

/* A Fibonacci lattice: no two of its rays lie in line along an axis or a diagonal. */
enum { EDGE_RAYS = 21, LATTICE_STEP = 13 };

/* The side of the square that they cover, in texels. Were it 1, edges would ripple between texels.
 */
static const float SPREAD = 1.9F;

/* Where neighbouring rays stop, a kink of less than KINK tiles and BEND of the way is no edge. */
static const float KINK = 0.1F, BEND = 0.1F;
static const float BURIED = -0.25F; /* an edge this far under the ground shades nothing */

typedef struct {
    uint32_t *texels;
    const gmm_occluders *occluders;
    const gmm_lamp *lamp;
    gmm_passage *middles; /* each texel's */
} lamp_job;

static gmm_vec3 octahedron_direction(float x, float y) {
    float u = GMM_CLAMP(x * (2.0F / SIDE) - 1, -1, 1), v = GMM_CLAMP(y * (2.0F / SIDE) - 1, -1, 1);
    float z = fabsf(u) + fabsf(v) - 1;
    if (z > 0)
        return vec3_unit(vec3(copysignf(1 - fabsf(v), u), copysignf(1 - fabsf(u), v), z));
    return vec3_unit(vec3(u, v, z));
}

/* It stops at the lamp's radius at the latest. */
static void trace_ray(gmm_passage *passage, const lamp_job *job, float x, float y) {
    const gmm_occluders *occluders = job->occluders;
    const gmm_lamp *lamp = job->lamp;
    gmm_vec3 way = octahedron_direction(x, y);
    gmm_ray ray = {lamp->at, way, 0, lamp->radius};
    if (occluders->relief)
        ray.far = GMM_MIN(gmm_relief_trace(occluders->relief, ray), ray.far);
    if (occluders->volume) {
        gmm_volume_walk(passage, occluders->volume, ray);
    } else {
        gmm_ray beyond = ray;
        beyond.near = lamp->fixture / GMM_MAX(sqrtf(way.x * way.x + way.y * way.y), 1e-6F);
        ray.far = GMM_MIN(gmm_field_trace(&occluders->field, beyond), ray.far);
        *passage = gmm_panes_trace(occluders->panes, occluders->pane_count, ray);
    }
    passage->stop = GMM_MIN(passage->stop, ray.far);
    passage->count = lamp->tinted ? GMM_MIN(passage->count, PANES) : 0;
}

static void trace_middles(void *context, size_t row) {
    const lamp_job *job = context;
    for (int x = 0; x < SIDE; x++)
        trace_ray(&job->middles[row * SIDE + x], job, x + 0.5F, row + 0.5F);
}

/* The colour that is left of a ray short of a distance. */
static gmm_vec3 left_before(const gmm_passage *passage, float distance) {
    int crossed = 0;
    while (crossed < passage->count && passage->panes[crossed].enter < distance)
        crossed++;
    return crossed ? passage->panes[crossed - 1].through : vec3(1, 1, 1);
}

static const gmm_passage *middle_at(const lamp_job *job, int x, int y) {
    return &job->middles[GMM_CLAMP(y, 0, SIDE - 1) * SIDE + GMM_CLAMP(x, 0, SIDE - 1)];
}

static uint32_t last_tint(const gmm_passage *passage) {
    return passage->count ? gmm_tint_bits(left_before(passage, INFINITY)) : GMM_TINT_CLEAR;
}

/* Looks along both axes and both diagonals. */
static bool has_edge(const lamp_job *job, int x, int y) {
    static const int WAYS[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const gmm_passage *middle = middle_at(job, x, y);
    float nearest = middle->stop;
    bool edge = false;
    for (size_t i = 0; i < GMM_COUNT(WAYS); i++) {
        const gmm_passage *before = middle_at(job, x - WAYS[i][0], y - WAYS[i][1]);
        const gmm_passage *after = middle_at(job, x + WAYS[i][0], y + WAYS[i][1]);
        if (last_tint(before) != last_tint(middle) || last_tint(after) != last_tint(middle))
            return true;
        edge |= fabsf(before->stop + after->stop - 2 * middle->stop) > KINK + BEND * middle->stop;
        nearest = GMM_MIN(nearest, GMM_MIN(before->stop, after->stop));
    }
    if (!edge)
        return false;
    gmm_vec3 way = octahedron_direction(x + 0.5F, y + 0.5F);
    gmm_vec3 past = vec3_step(job->lamp->at, way, nearest + KINK); /* at the foot of a cliff */
    float ground = gmm_relief_height(job->occluders->relief, past.x, past.y);
    return job->lamp->at.z + way.z * nearest > ground + BURIED;
}

static uint32_t level_of(const gmm_lamp *lamp, float distance) {
    return (uint32_t)(GMM_CLAMP(distance / lamp->radius, 0, 1) * GMM_LAMP_FULL);
}

/* Parts the rays at the widest gap between their stops, and keeps the median of either side. */
static uint32_t reach_of(const gmm_lamp *lamp, const gmm_passage *rays, int count) {
    float stops[EDGE_RAYS] = {0};
    for (int i = 0; i < count; i++) {
        int at = i;
        for (; at > 0 && stops[at - 1] > rays[i].stop; at--)
            stops[at] = stops[at - 1];
        stops[at] = rays[i].stop;
    }
    int split = 0;
    float widest = KINK + 0.2F * (stops[count - 1] - stops[0]); /* a slope has no such gap */
    for (int i = 1; i < count; i++) {
        if (stops[i] - stops[i - 1] > widest) {
            widest = stops[i] - stops[i - 1];
            split = i;
        }
    }
    float far = stops[(split + count - 1) / 2], near = split ? stops[split / 2] : far;
    return level_of(lamp, near) << 20 | level_of(lamp, far) << 8 | (count - split) * 255 / count;
}

/* The ray with the most panes says where they lie. Behind each is the mean of the rays that get
   there. */
static void store_tints(uint32_t *texel, const gmm_lamp *lamp, const gmm_passage *rays, int count) {
    const gmm_passage *most = rays;
    for (int i = 1; i < count; i++)
        most = rays[i].count > most->count ? &rays[i] : most;
    for (int pane = 0; pane < PANES; pane++, texel += GMM_LAMP_TEXELS) {
        *texel = (uint32_t)GMM_LAMP_FULL << GMM_SUN_DEPTH_SHIFT;
        if (pane >= most->count)
            continue;
        float enter = most->panes[pane].enter, arrived = 0;
        float until = pane + 1 < most->count ? (enter + most->panes[pane + 1].enter) / 2 : INFINITY;
        gmm_vec3 sum = vec3(0, 0, 0);
        for (int i = 0; i < count; i++) {
            if (&rays[i] == most || rays[i].stop > enter + KINK) {
                sum = vec3_add(sum, left_before(&rays[i], until));
                arrived++;
            }
        }
        *texel = level_of(lamp, enter) << GMM_SUN_DEPTH_SHIFT |
                 gmm_tint_bits(vec3_scale(sum, 1 / arrived));
    }
}

static uint32_t *plane_of(uint32_t *texels, int plane) {
    return texels + (size_t)plane * GMM_LAMP_TEXELS;
}

static float lattice(int index) {
    return 0.5F + ((index % EDGE_RAYS + 0.5F) / EDGE_RAYS - 0.5F) * SPREAD;
}

static void settle_row(void *context, size_t row) {
    const lamp_job *job = context;
    for (int x = 0; x < SIDE; x++) {
        size_t index = row * SIDE + x;
        gmm_passage many[EDGE_RAYS];
        int count = has_edge(job, x, (int)row) ? EDGE_RAYS : 1;
        for (int i = 0; count > 1 && i < count; i++)
            trace_ray(&many[i], job, x + lattice(i),
                      row + lattice(i * LATTICE_STEP + EDGE_RAYS / 4));
        const gmm_passage *rays = count > 1 ? many : &job->middles[index];
        plane_of(job->texels, GMM_LAMP_REACH)[index] = reach_of(job->lamp, rays, count);
        store_tints(plane_of(job->texels, GMM_LAMP_TINTS) + index, job->lamp, rays, count);
    }
}

static void bound_squares(uint32_t *texels) {
    const uint32_t *reach = plane_of(texels, GMM_LAMP_REACH);
    const uint32_t *tints = plane_of(texels, GMM_LAMP_TINTS);
    for (int i = 0; i < GMM_LAMP_TEXELS; i++) {
        uint32_t clear = GMM_LAMP_FULL, dark = 0;
        for (int corner = 0; corner < 4; corner++) {
            int at = GMM_MIN(i + corner % 2 + corner / 2 * SIDE, GMM_LAMP_TEXELS - 1);
            clear = GMM_MIN(clear, GMM_MIN(reach[at] >> 20, tints[at] >> GMM_SUN_DEPTH_SHIFT));
            dark = GMM_MAX(dark, reach[at] >> 8 & GMM_LAMP_FULL);
        }
        plane_of(texels, GMM_LAMP_BOUNDS)[i] = dark << 16 | clear;
    }
}

static bool has_pane(const uint32_t *plane) {
    for (int i = 0; i < GMM_LAMP_TEXELS; i++)
        if (plane[i] >> GMM_SUN_DEPTH_SHIFT < GMM_LAMP_FULL)
            return true;
    return false;
}

int gmm_lamp_map_trace(uint32_t *texels, const gmm_occluders *occluders, const gmm_lamp *lamp,
                       gmm_pool *pool) {
    lamp_job job = {texels, occluders, lamp, GMM_NEW(gmm_passage, GMM_LAMP_TEXELS)};
    gmm_pool_for(pool, SIDE, trace_middles, &job);
    gmm_pool_for(pool, SIDE, settle_row, &job);
    free(job.middles);
    bound_squares(texels);
    int planes = GMM_LAMP_TINTS;
    while (planes < GMM_LAMP_PLANES && has_pane(plane_of(texels, planes)))
        planes++;
    return planes;
}
