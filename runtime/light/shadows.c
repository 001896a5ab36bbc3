#include "light/shadows.h"

#include <string.h>

#include "core/memory.h"

enum { SUN_MAX_SIDE = 4096, SUN_BORDER = 2, LEVELS_A_TILE = 64, GROUP = 16 };

typedef struct {
    const gmm_occluders *occluders;
    gmm_sun_map map;
    gmm_vec3 corner, per_column, per_row, down; /* rays start on the plane of depth 0 */
    float levels;                               /* of depth, a tile */
    int *needs;                                 /* how many layers, for each line that is traced */
} sun_job;

static inline uint32_t sun_texel(const sun_job *job, float stop, gmm_vec3 tint) {
    float depth = GMM_CLAMP(stop * job->levels, 0, GMM_SUN_DEPTHS - 1);
    return (uint32_t)depth << GMM_SUN_DEPTH_SHIFT | gmm_tint_bits(tint);
}

/* Stores as many stretches as the map has layers, and returns how many there are. A room's first
   pane is its window, with nothing to light before it, so it starts none. */
static inline int store_ray(const sun_job *job, size_t index, const gmm_passage *passage) {
    size_t area = (size_t)job->map.width * job->map.height;
    int first = job->occluders->volume && passage->count;
    int count = GMM_MIN(passage->count - first + 1, GMM_SUN_LAYERS);
    for (int layer = 0; layer < GMM_MIN(count, job->map.layers); layer++) {
        int crossed = first + layer;
        job->map.texels[layer * area + index] =
            sun_texel(job, layer == count - 1 ? passage->stop : passage->panes[crossed].enter,
                      crossed ? passage->panes[crossed - 1].through : vec3(1, 1, 1));
    }
    return count;
}

static int trace_room_row(const sun_job *job, size_t row) {
    int need = 1;
    gmm_vec3 start = vec3_step(job->corner, job->per_row, row + 0.5F);
    for (int x = 0; x < job->map.width; x++) {
        gmm_ray ray = {vec3_step(start, job->per_column, x + 0.5F), job->down, 0, INFINITY};
        gmm_passage passage;
        gmm_volume_walk(&passage, job->occluders->volume, ray);
        if (job->occluders->relief)
            passage.stop = GMM_MIN(passage.stop, gmm_relief_trace(job->occluders->relief, ray));
        int count = store_ray(job, row * job->map.width + x, &passage);
        need = GMM_MAX(need, count);
    }
    return need;
}

/* Traces again, through the panes that the sheet's upright plane cuts. */
static int tint_column(const sun_job *job, size_t column, const gmm_ray_sheet *sheet,
                       const float *stops) {
    gmm_pane *cut = GMM_NEW(gmm_pane, job->occluders->pane_count);
    size_t count = 0;
    int need = 1;
    for (size_t i = 0; i < job->occluders->pane_count; i++) {
        gmm_pane pane = job->occluders->panes[i];
        gmm_ray track = {vec3(sheet->first.x, sheet->first.y, pane.min.z),
                         vec3(job->down.x, job->down.y, 0), -INFINITY, INFINITY};
        if (gmm_ray_clip(&track, pane.min, pane.max))
            cut[count++] = pane;
    }
    for (int y = 0; count && y < sheet->count; y++) {
        gmm_ray ray = {vec3_step(sheet->first, sheet->spacing, y), job->down, -INFINITY, stops[y]};
        gmm_passage passage = gmm_panes_trace(cut, count, ray);
        int stretches = store_ray(job, (size_t)y * job->map.width + column, &passage);
        need = GMM_MAX(need, stretches);
    }
    free(cut);
    return need;
}

static int trace_field_column(const sun_job *job, size_t column) {
    float stops[SUN_MAX_SIDE + 4 * SUN_BORDER];
    gmm_vec3 start = vec3_step(job->corner, job->per_column, column + 0.5F);
    gmm_ray_sheet sheet = {vec3_step(start, job->per_row, 0.5F), job->per_row, job->down,
                           job->map.height};
    gmm_field_trace_sheet(stops, &job->occluders->field, &sheet);
    if (job->occluders->relief)
        gmm_relief_trace_sheet(stops, job->occluders->relief, &sheet);
    for (int y = 0; y < sheet.count; y++)
        job->map.texels[(size_t)y * job->map.width + column] =
            sun_texel(job, stops[y], vec3(1, 1, 1));
    return job->occluders->pane_count ? tint_column(job, column, &sheet, stops) : 1;
}

/* Neighbouring columns share cache lines, so they go to one thread. */
static void trace_lines(void *context, size_t group) {
    const sun_job *job = context;
    size_t lines = job->occluders->volume ? job->map.height : job->map.width;
    for (size_t line = group * GROUP; line < GMM_MIN((group + 1) * GROUP, lines); line++)
        if (job->needs[line] != 1)
            job->needs[line] =
                (job->occluders->volume ? trace_room_row : trace_field_column)(job, line);
}

/* A box along the sun's own axes: across it, up, and down its rays. */
typedef struct {
    gmm_vec3 axes[3], low, high;
} sun_box;

static void include_point(sun_box *box, gmm_vec3 p) {
    p = vec3(vec3_dot(p, box->axes[0]), vec3_dot(p, box->axes[1]), vec3_dot(p, box->axes[2]));
    box->low = vec3_min(box->low, p);
    box->high = vec3_max(box->high, p);
}

/* The room or, outdoors, as much of the scene as is in view. */
static sun_box lit_box(const gmm_occluders *occluders, const gmm_view *view, sun_box empty) {
    const gmm_field_view *field = &occluders->field;
    gmm_vec3 low = vec3(field->corner.x, field->corner.y, GMM_LOWEST_LIT);
    gmm_vec3 high =
        vec3(low.x + (float)field->columns.width / GMM_FIELD_TEXELS,
             low.y + (float)field->columns.height / GMM_FIELD_TEXELS, 256 / field->levels);
    if (occluders->volume) {
        low = gmm_volume_low(occluders->volume);
        high = gmm_volume_high(occluders->volume);
    }
    sun_box scene = empty, seen = empty;
    gmm_view_rays rays = gmm_view_invert(view);
    for (int i = 0; i < 8; i++) {
        float z = i & 4 ? high.z : low.z;
        include_point(&scene, vec3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, z));
        include_point(&seen,
                      gmm_view_point(&rays, i & 1 ? view->width : 0, i & 2 ? view->height : 0, z));
    }
    if (!occluders->volume) {
        scene.low = vec3_max(scene.low, seen.low);
        scene.high = vec3_max(scene.low, vec3_min(scene.high, seen.high));
    }
    return scene;
}

gmm_sun_map gmm_sun_map_trace(const gmm_occluders *occluders, const gmm_view *view, gmm_vec3 sun,
                              float density, gmm_pool *pool) {
    gmm_vec3 across = vec3_unit(vec3(-sun.y, sun.x, 0)), up = vec3_cross(sun, across);
    gmm_vec3 down = vec3_scale(sun, -1), far = vec3(1e9F, 1e9F, 1e9F);
    sun_box box = lit_box(occluders, view, (sun_box){{across, up, down}, far, vec3_scale(far, -1)});
    gmm_vec3 low = box.low, high = box.high;
    /* A low sun stretches rows over the ground, so they are closer together. */
    gmm_vec3 scale = vec3(density, density / GMM_MAX(sun.z, 0.5F), LEVELS_A_TILE);
    scale.x = GMM_MIN(scale.x, SUN_MAX_SIDE / (high.x - low.x));
    scale.y = GMM_MIN(scale.y, SUN_MAX_SIDE / (high.y - low.y));
    scale.z = GMM_MIN(scale.z, (GMM_SUN_DEPTHS - 1) / (high.z - low.z + 2));
    /* Whole texels from the scene's corner, so that shadows hold still as the view moves. */
    gmm_vec3 offset = vec3(SUN_BORDER - floorf(low.x * scale.x),
                           SUN_BORDER - floorf(low.y * scale.y), (1 - floorf(low.z)) * scale.z);
    sun_job job = {
        .occluders = occluders,
        .map = {(int)(high.x * scale.x + offset.x) + 1 + SUN_BORDER,
                (int)(high.y * scale.y + offset.y) + 1 + SUN_BORDER, vec3_scale(across, scale.x),
                vec3_scale(up, scale.y), vec3_scale(down, scale.z), offset, NULL, 1},
        .corner = vec3_scale(down, -offset.z / scale.z),
        .per_column = vec3_scale(across, 1 / scale.x),
        .per_row = vec3_scale(up, 1 / scale.y),
        .down = down,
        .levels = scale.z,
    };
    job.corner =
        vec3_step(vec3_step(job.corner, job.per_column, -offset.x), job.per_row, -offset.y);
    size_t area = (size_t)job.map.width * job.map.height;
    size_t lines = occluders->volume ? job.map.height : job.map.width;
    job.map.texels = GMM_NEW(uint32_t, area + 1); /* three texels are read as four */
    job.needs = GMM_NEW(int, lines);
    gmm_pool_for(pool, (lines + GROUP - 1) / GROUP, trace_lines, &job);
    /* Most maps have one layer. The lines that turn out to need more are traced again. */
    for (size_t line = 0; line < lines; line++)
        job.map.layers = GMM_MAX(job.map.layers, job.needs[line]);
    if (job.map.layers > 1) {
        job.map.texels = gmm_realloc(job.map.texels, area * job.map.layers, sizeof(uint32_t));
        memset(job.map.texels + area, 0, area * (job.map.layers - 1) * sizeof(uint32_t));
        gmm_pool_for(pool, (lines + GROUP - 1) / GROUP, trace_lines, &job);
    }
    free(job.needs);
    return job.map;
}
