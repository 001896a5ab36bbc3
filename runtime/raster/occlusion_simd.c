#include "core/simd.h"
#include "raster/occlusion.h"

/* Eight rays that lie near each other when seen down the axis. */
typedef struct {
    float u[GMM_GROUP], v[GMM_GROUP], w[GMM_GROUP]; /* w is along the axis */
    float sense[GMM_GROUP];                         /* +1 or -1 */
    float nearest[GMM_GROUP];
} ray_block;

typedef struct {
    gmm_vec3 u, v, w, centre;
    /* Two grids, for the rays along the axis and then those against it. A row's cells are
       consecutive, so a span of them is one run of rays. */
    float left, top, per_u, per_v;
    int columns, rows;
    int32_t *cell_end; /* where each cell's rays end; [-1] is 0 */
    ray_block *blocks;
    /* For each point, in its own order. */
    float *point_u, *point_v, *point_w, *cosine;
    int32_t *slot;
} view;

typedef struct {
    f32xn u, v, w;
} projected;

static f32xn dot(f32xn x, f32xn y, f32xn z, gmm_vec3 axis) {
    return x * axis.x + y * axis.y + z * axis.z;
}

static inline projected project(const view *eye, float *const arrays[3], size_t at,
                                gmm_vec3 origin) {
    f32xn x = f32xn_load(arrays[0] + at) - origin.x, y = f32xn_load(arrays[1] + at) - origin.y;
    f32xn z = f32xn_load(arrays[2] + at) - origin.z;
    return (projected){dot(x, y, z, eye->u), dot(x, y, z, eye->v), dot(x, y, z, eye->w)};
}

static i32xn column_of(const view *eye, f32xn u) {
    return i32xn_from(f32xn_clamp((u - eye->left) * eye->per_u, 0, (float)eye->columns - 1));
}

static i32xn row_of(const view *eye, f32xn v) {
    return i32xn_from(f32xn_clamp((v - eye->top) * eye->per_v, 0, (float)eye->rows - 1));
}

static void project_points(view *eye, const gmm_ray_scene *scene, float lift) {
    f32xn low_u = f32xn_all(INFINITY), low_v = low_u, high_u = -low_u, high_v = -low_u;
    for (size_t i = 0; i < scene->point_count; i += GMM_LANES) {
        projected p = project(eye, scene->points, i, eye->centre);
        projected n = project(eye, scene->normals, i, (gmm_vec3){0});
        f32xn u = p.u + n.u * lift, v = p.v + n.v * lift;
        f32xn_store(eye->point_u + i, u);
        f32xn_store(eye->point_v + i, v);
        f32xn_store(eye->point_w + i, p.w + n.w * lift);
        f32xn_store(eye->cosine + i, n.w);
        low_u = f32xn_min(u, low_u), high_u = f32xn_max(u, high_u);
        low_v = f32xn_min(v, low_v), high_v = f32xn_max(v, high_v);
    }
    gmm_vec3 low = vec3(low_u[0], low_v[0], 0), high = vec3(high_u[0], high_v[0], 0);
    for (int lane = 1; lane < GMM_LANES; lane++) {
        low = vec3_min(low, vec3(low_u[lane], low_v[lane], 0));
        high = vec3_max(high, vec3(high_u[lane], high_v[lane], 0));
    }
    eye->left = low.x;
    eye->top = low.y;
    eye->per_u = (float)eye->columns / (high.x - low.x + 1e-4F);
    eye->per_v = (float)eye->rows / (high.y - low.y + 1e-4F);
}

/* A counting sort by cell. */
static void sort_points(view *eye, size_t count, const gmm_ray_batch *batch) {
    int cells = 2 * eye->columns * eye->rows;
    int32_t *slot = eye->slot, *cell_end = eye->cell_end;
    memset(cell_end - 1, 0, (cells + 2) * sizeof *cell_end);
    for (size_t i = 0; i < count; i += GMM_LANES) {
        i32xn against = (f32xn_load(eye->cosine + i) < 0) & (batch->one_way ? 0 : -1);
        i32xn row = row_of(eye, f32xn_load(eye->point_v + i)) + (against & eye->rows);
        i32xn_store(slot + i, row * eye->columns + column_of(eye, f32xn_load(eye->point_u + i)));
    }
    for (size_t i = 0; i < count; i++)
        cell_end[slot[i] + 1]++;
    for (int cell = 1, sum = 0; cell < cells; cell++)
        cell_end[cell] = sum += cell_end[cell];
    for (size_t i = 0; i < count; i++) {
        int32_t to = slot[i] = cell_end[slot[i]]++, lane = to & 7;
        ray_block *block = &eye->blocks[to >> 3];
        block->u[lane] = eye->point_u[i];
        block->v[lane] = eye->point_v[i];
        block->w[lane] = eye->point_w[i];
        block->sense[lane] = batch->one_way || eye->cosine[i] >= 0 ? 1 : -1;
        block->nearest[lane] = batch->reach;
    }
}

/* A triangle in each lane, as its first corner and the planes of its two barycentric weights. */
typedef struct {
    projected corner;
    f32xn b_per_u, b_per_v, c_per_u, c_per_v, b_rise, c_rise;
    i32xn left, right, top, bottom;
    size_t first; /* among the model's triangles */
} flat_triangles;

/* holed is the model if the triangle has holes, or else NULL. */
__attribute__((always_inline)) static inline void hit_triangle(const view *eye,
                                                               const flat_triangles *t, int lane,
                                                               const int32_t *grid,
                                                               const gmm_model *holed) {
    const float seam = 1e-5F; /* no ray slips between two triangles */
    f32xn u = f32xn_all(t->corner.u[lane]), v = f32xn_all(t->corner.v[lane]),
          w = f32xn_all(t->corner.w[lane]);
    f32xn bu = f32xn_all(t->b_per_u[lane]), bv = f32xn_all(t->b_per_v[lane]),
          bw = f32xn_all(t->b_rise[lane]);
    f32xn cu = f32xn_all(t->c_per_u[lane]), cv = f32xn_all(t->c_per_v[lane]),
          cw = f32xn_all(t->c_rise[lane]);
    int left = t->left[lane], right = t->right[lane];
    for (int row = t->top[lane]; row <= t->bottom[lane]; row++) {
        const int32_t *ends = grid + row * eye->columns;
        for (int first = ends[left - 1], end = ends[right]; first < end; first = (first | 7) + 1) {
            ray_block *rays = &eye->blocks[first >> 3];
            GMM_EACH_VECTOR_OF_GROUP(i) {
                f32xn du = f32xn_load(rays->u + i) - u, dv = f32xn_load(rays->v + i) - v;
                f32xn b = du * bu + dv * bv, c = du * cu + dv * cv,
                      nearest = f32xn_load(rays->nearest + i);
                f32xn distance =
                    (w - f32xn_load(rays->w + i) + b * bw + c * cw) * f32xn_load(rays->sense + i);
                i32xn hit = (f32xn_min(f32xn_min(b, c), 1 - b - c) >= -seam) & (distance > 0);
                for (unsigned lanes = holed ? i32xn_bits(hit & (distance < nearest)) : 0; lanes;
                     lanes &= lanes - 1) {
                    int ray = __builtin_ctz(lanes);
                    hit[ray] = gmm_hole_at(holed, t->first + lane, b[ray], c[ray]) ? 0 : -1;
                }
                /* A miss becomes NaN, which min passes over. */
                f32xn_store(rays->nearest + i, f32xn_min((f32xn)((i32xn)distance | ~hit), nearest));
            }
        }
    }
}

static void hit_triangles(const view *eye, const gmm_ray_scene *scene, bool one_way) {
    const int32_t *grids[] = {eye->cell_end, eye->cell_end + eye->columns * eye->rows};
    const int32_t along = grids[1][-1], against = (int32_t)scene->point_count - along;
    for (size_t i = 0; i < scene->triangle_count; i += GMM_LANES) {
        projected a = project(eye, scene->corners, i, eye->centre);
        projected b = project(eye, scene->corners + 3, i, eye->centre);
        projected c = project(eye, scene->corners + 6, i, eye->centre);
        f32xn area = (b.u - a.u) * (c.v - a.v) - (c.u - a.u) * (b.v - a.v), scale = 1 / area;
        flat_triangles t = {
            a,
            (c.v - a.v) * scale,
            (a.u - c.u) * scale,
            (a.v - b.v) * scale,
            (b.u - a.u) * scale,
            b.w - a.w,
            c.w - a.w,
            column_of(eye, f32xn_min(f32xn_min(a.u, b.u), c.u)),
            column_of(eye, f32xn_max(f32xn_max(a.u, b.u), c.u)),
            row_of(eye, f32xn_min(f32xn_min(a.v, b.v), c.v)),
            row_of(eye, f32xn_max(f32xn_max(a.v, b.v), c.v)),
            i,
        };
        /* A ray from outside meets a solid's near side first, so its far side needs no test. The
           sun's rays start higher, perhaps inside a neighbour, and test both. */
        f32xn solid = f32xn_load(scene->solid + i);
        i32xn seen = f32xn_abs(area) > 1e-10F, real = seen & (solid >= 0),
              two_sided = (solid == 0) | (one_way ? -1 : 0);
        for (unsigned lanes = i32xn_bits(seen & ~real); lanes; lanes &= lanes - 1)
            for (int grid = 0; grid < 2; grid++)
                hit_triangle(eye, &t, __builtin_ctz(lanes), grids[grid], scene->model);
        for (unsigned lanes = along ? i32xn_bits(real & (two_sided | (area < 0))) : 0; lanes;
             lanes &= lanes - 1)
            hit_triangle(eye, &t, __builtin_ctz(lanes), grids[0], NULL);
        for (unsigned lanes = against ? i32xn_bits(real & (two_sided | (area > 0))) : 0; lanes;
             lanes &= lanes - 1)
            hit_triangle(eye, &t, __builtin_ctz(lanes), grids[1], NULL);
    }
}

static float *nearest_of(const view *eye, size_t point) {
    return &eye->blocks[eye->slot[point] >> 3].nearest[eye->slot[point] & 7];
}

static void gather(const view *eye, const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                   float *shut, float *weight) {
    for (size_t i = 0; i < scene->point_count; i += GMM_LANES) {
        float found[GMM_LANES];
        for (int lane = 0; lane < GMM_LANES; lane++)
            found[lane] = *nearest_of(eye, i + lane);
        f32xn nearest = f32xn_load(found), cosine = f32xn_load(eye->cosine + i);
        if (batch->ground) { /* axes point up, so the rays that go down are those against them */
            f32xn z =
                f32xn_load(scene->points[2] + i) + f32xn_load(scene->normals[2] + i) * batch->lift;
            nearest =
                f32xn_select((cosine < 0) & (z > 0), f32xn_min(z / eye->w.z, nearest), nearest);
        }
        cosine = batch->one_way ? f32xn_all(1) : f32xn_abs(cosine);
        f32xn_store(shut + i, f32xn_load(shut + i) + cosine * (1 - nearest / batch->reach));
        f32xn_store(weight + i, f32xn_load(weight + i) + cosine);
    }
}

void GMM_SIMD_NAME(gmm_trace_batch)(const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                                    float *shut, float *weight) {
    size_t count = scene->point_count;
    /* Tall rows test more rays, but a small triangle then spans one row and not two. */
    float side = sqrtf((float)count);
    view eye = {.centre = scene->centre, .columns = (int)side + 1, .rows = (int)(side / 5) + 1};
    int32_t *cells = GMM_NEW(int32_t, 2 * (size_t)eye.columns * eye.rows + 2);
    float *floats = GMM_NEW(float, 4 * count);
    eye.cell_end = cells + 1;
    eye.blocks = GMM_NEW(ray_block, count / GMM_GROUP);
    eye.slot = GMM_NEW(int32_t, count);
    eye.point_u = floats, eye.point_v = floats + count, eye.point_w = floats + 2 * count,
    eye.cosine = floats + 3 * count;
    for (int i = 0; i < batch->count; i++) {
        eye.w = batch->axes[i];
        eye.v = vec3_across(eye.w);
        eye.u = vec3_cross(eye.v, eye.w);
        project_points(&eye, scene, batch->lift);
        sort_points(&eye, count, batch);
        size_t row = i * batch->known.stride;
        for (size_t j = 0; j < batch->known_count; j++)
            *nearest_of(&eye, j) = GMM_MIN(batch->known.rows[row + j], batch->reach);
        hit_triangles(&eye, scene, batch->one_way);
        for (size_t j = 0; batch->known.learns && j < batch->known_count; j++)
            batch->known.rows[row + j] = *nearest_of(&eye, j);
        gather(&eye, scene, batch, shut, weight);
    }
    free(eye.slot);
    free(eye.blocks);
    free(floats);
    free(cells);
}
