#include "core/simd.h"
#include "raster/rays.h"

/* Eight rays that lie near each other when seen down the axis. */
typedef struct {
    float u[GMM_GROUP], v[GMM_GROUP], w[GMM_GROUP]; /* w is along the axis */
    float sense[GMM_GROUP];                         /* +1 or -1 */
    float nearest[GMM_GROUP];
    int32_t triangle[GMM_GROUP]; /* that it meets there, if that is wanted */
} ray_block;

typedef struct {
    gmm_vec3 u, v, w, centre;
    /* Two grids, for the rays along the axis and then those against it. A row's cells are
       consecutive, so a span of them is one run of rays. */
    float left, top, per_u, per_v;
    int columns, rows;
    bool parted;       /* or else all rays are in the first grid, and meet both sides of a solid */
    int32_t *cell_end; /* where each cell's rays end; [-1] is 0 */
    ray_block *blocks;
    bool named; /* the triangles that rays meet are wanted */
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

static void span_grid(view *eye, gmm_vec3 low, gmm_vec3 high) {
    eye->left = low.x;
    eye->top = low.y;
    eye->per_u = (float)eye->columns / (high.x - low.x + 1e-4F);
    eye->per_v = (float)eye->rows / (high.y - low.y + 1e-4F);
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
    span_grid(eye, low, high);
}

/* A counting sort by cell. */
static void sort_points(view *eye, size_t count, const gmm_ray_batch *batch) {
    int cells = (eye->parted ? 2 : 1) * eye->columns * eye->rows;
    int32_t *slot = eye->slot, *cell_end = eye->cell_end;
    memset(cell_end - 1, 0, (cells + 2) * sizeof *cell_end);
    for (size_t i = 0; i < count; i += GMM_LANES) {
        i32xn against = (f32xn_load(eye->cosine + i) < 0) & (eye->parted ? -1 : 0);
        i32xn row = row_of(eye, f32xn_load(eye->point_v + i)) + (against & eye->rows);
        i32xn_store(slot + i, row * eye->columns + column_of(eye, f32xn_load(eye->point_u + i)));
    }
    for (size_t i = 0; i < count; i++)
        cell_end[slot[i] + 1]++;
    for (int cell = 1, sum = 0; cell < cells; cell++)
        cell_end[cell] = sum += cell_end[cell];
    const float *u = eye->point_u, *v = eye->point_v, *w = eye->point_w, *cosine = eye->cosine;
    ray_block *blocks = eye->blocks;
    for (size_t i = 0; i < count; i++) {
        int32_t to = slot[i] = cell_end[slot[i]]++, lane = to & 7;
        ray_block *block = &blocks[to >> 3];
        block->u[lane] = u[i], block->v[lane] = v[i], block->w[lane] = w[i];
        block->sense[lane] = cosine[i];
    }
    for (ray_block *block = blocks; block < blocks + count / GMM_GROUP; block++) {
        GMM_EACH_VECTOR_OF_GROUP(i) {
            i32xn along = (f32xn_load(block->sense + i) >= 0) | (batch->one_way ? -1 : 0);
            f32xn_store(block->sense + i, f32xn_select(along, f32xn_all(1), f32xn_all(-1)));
            f32xn_store(block->nearest + i, f32xn_all(batch->reach));
        }
    }
}

enum { CHUNK = 128, MOST_SPANS = 1024 };

/* A chunk of triangles, as first corners and the planes of their two barycentric weights. */
typedef struct {
    float u[CHUNK], v[CHUNK], w[CHUNK];
    float b_per_u[CHUNK], b_per_v[CHUNK], b_rise[CHUNK], c_per_u[CHUNK], c_per_v[CHUNK],
        c_rise[CHUNK];
    size_t first; /* among the model's triangles */
} flat_triangles;

/* The blocks that each triangle must test. Most are a block or two, so loops over rows and blocks
   would mostly be guessed wrong: they are listed first, and then tested without a branch. */
typedef struct {
    int count;
    int32_t triangle[MOST_SPANS + 1], first[MOST_SPANS + 1], last[MOST_SPANS + 1];
} spans;

/* The cells under a group of triangles. */
typedef struct {
    i32xn left, right, top, bottom;
} cells;

/* holed is the model if the triangles have holes, or else NULL. */
__attribute__((always_inline)) static inline void hit_block(ray_block *rays,
                                                            const flat_triangles *t, int32_t at,
                                                            const gmm_model *holed, bool named) {
    const float seam = 1e-5F; /* no ray slips between two triangles */
    GMM_EACH_VECTOR_OF_GROUP(i) {
        f32xn du = f32xn_load(rays->u + i) - t->u[at], dv = f32xn_load(rays->v + i) - t->v[at];
        f32xn b = du * t->b_per_u[at] + dv * t->b_per_v[at],
              c = du * t->c_per_u[at] + dv * t->c_per_v[at],
              nearest = f32xn_load(rays->nearest + i);
        f32xn distance =
            (t->w[at] - f32xn_load(rays->w + i) + b * t->b_rise[at] + c * t->c_rise[at]) *
            f32xn_load(rays->sense + i);
        i32xn hit = (f32xn_min(f32xn_min(b, c), 1 - b - c) >= -seam) & (distance > 0) &
                    (distance < nearest);
        for (unsigned lanes = holed ? i32xn_bits(hit) : 0; lanes; lanes &= lanes - 1) {
            int ray = __builtin_ctz(lanes);
            hit[ray] = gmm_hole_at(holed, t->first + at, b[ray], c[ray]) ? 0 : -1;
        }
        if (named)
            i32xn_store(rays->triangle + i, i32xn_select(hit, i32xn_all((int32_t)t->first + at),
                                                         i32xn_load(rays->triangle + i)));
        f32xn_store(rays->nearest + i, f32xn_select(hit, distance, nearest));
    }
}

__attribute__((always_inline)) static inline void hit_spans(ray_block *blocks,
                                                            const flat_triangles *t,
                                                            const spans *list,
                                                            const gmm_model *holed, bool named) {
    for (int32_t i = 0, count = list->count, done = 0; i < count;) {
        int32_t block = list->first[i] + done, ends = block == list->last[i];
        hit_block(&blocks[block], t, list->triangle[i], holed, named);
        i += ends, done = (done + 1) & (ends - 1);
    }
}

static void flush(const view *eye, const flat_triangles *t, spans *list, const gmm_model *holed) {
    if (holed)
        hit_spans(eye->blocks, t, list, holed, true);
    else if (eye->named)
        hit_spans(eye->blocks, t, list, NULL, true);
    else
        hit_spans(eye->blocks, t, list, NULL, false);
    list->count = 0;
}

/* Lists a row of each triangle at a time. grids has each one's first row, or -1 to leave it out. */
static inline void add_spans(const view *eye, const flat_triangles *t, spans *list,
                             const gmm_model *holed, const cells under[GMM_GROUP_VECTORS],
                             const i32xn grids[GMM_GROUP_VECTORS], int at) {
    for (int row = 0;; row++) {
        unsigned left = 0;
        GMM_EACH_VECTOR_OF_GROUP(i) {
            const cells *own = &under[i / GMM_LANES];
            i32xn wanted = (grids[i / GMM_LANES] >= 0) & (own->top + row <= own->bottom),
                  start = (grids[i / GMM_LANES] + own->top + row) * eye->columns & wanted,
                  first = i32xn_gather(eye->cell_end - 1, 4 * (start + own->left)),
                  end = i32xn_gather(eye->cell_end, 4 * (start + own->right));
            unsigned kept = i32xn_bits(wanted & (first < end));
            i32xn_store(list->triangle + list->count, i32xn_pack(GMM_LANE_INDEX + at + i, kept));
            i32xn_store(list->first + list->count, i32xn_pack(first >> 3, kept));
            i32xn_store(list->last + list->count, i32xn_pack((end - 1) >> 3, kept));
            list->count += __builtin_popcount(kept);
            left |= i32xn_bits(wanted & (own->top + row < own->bottom));
        }
        if (list->count > MOST_SPANS - GMM_GROUP)
            flush(eye, t, list, holed);
        if (!left)
            return;
    }
}

/* Returns twice their areas, which are negative where they face along the axis. */
static inline f32xn flatten(const view *eye, const gmm_ray_scene *scene, flat_triangles *t, int at,
                            cells *under) {
    projected a = project(eye, scene->corners, t->first + at, eye->centre);
    projected b = project(eye, scene->corners + 3, t->first + at, eye->centre);
    projected c = project(eye, scene->corners + 6, t->first + at, eye->centre);
    f32xn area = (b.u - a.u) * (c.v - a.v) - (c.u - a.u) * (b.v - a.v), scale = 1 / area;
    f32xn_store(t->u + at, a.u), f32xn_store(t->v + at, a.v), f32xn_store(t->w + at, a.w);
    f32xn_store(t->b_per_u + at, (c.v - a.v) * scale),
        f32xn_store(t->b_per_v + at, (a.u - c.u) * scale);
    f32xn_store(t->c_per_u + at, (a.v - b.v) * scale),
        f32xn_store(t->c_per_v + at, (b.u - a.u) * scale);
    f32xn_store(t->b_rise + at, b.w - a.w), f32xn_store(t->c_rise + at, c.w - a.w);
    *under = (cells){column_of(eye, f32xn_min(f32xn_min(a.u, b.u), c.u)),
                     column_of(eye, f32xn_max(f32xn_max(a.u, b.u), c.u)),
                     row_of(eye, f32xn_min(f32xn_min(a.v, b.v), c.v)),
                     row_of(eye, f32xn_max(f32xn_max(a.v, b.v), c.v))};
    return area;
}

/* A ray from outside meets a solid's near side first, so its far side needs no test. The sun's rays
   start higher, perhaps inside a neighbour, and test both. */
static void add_group(const view *eye, const gmm_ray_scene *scene, flat_triangles *t, int at,
                      spans lists[2]) {
    cells under[GMM_GROUP_VECTORS];
    i32xn grids[4][GMM_GROUP_VECTORS]; /* two passes for whole triangles, and two for those with
                                          holes */
    unsigned used[4] = {0};
    GMM_EACH_VECTOR_OF_GROUP(i) {
        f32xn area = flatten(eye, scene, t, at + i, &under[i / GMM_LANES]),
              solid = f32xn_load(scene->solid + t->first + at + i);
        i32xn seen = f32xn_abs(area) > 1e-10F, real = seen & (solid >= 0),
              both_ways = i32xn_all(eye->parted ? -1 : 0);
        const i32xn passes[] = {((solid > 0) & (area > 0) & both_ways & eye->rows) | ~real,
                                eye->rows | ~(real & (solid == 0) & both_ways), ~seen | real,
                                eye->rows | ~(seen & both_ways) | real};
        for (int pass = 0; pass < 4; pass++)
            grids[pass][i / GMM_LANES] = passes[pass], used[pass] |= i32xn_bits(passes[pass] >= 0);
    }
    for (int pass = 0; pass < 4; pass++)
        if (used[pass])
            add_spans(eye, t, &lists[pass / 2], pass < 2 ? NULL : scene->model, under, grids[pass],
                      at);
}

static void hit_triangles(const view *eye, const gmm_ray_scene *scene) {
    flat_triangles t;
    spans lists[2];
    lists[0].count = lists[1].count = 0;
    for (t.first = 0; t.first < scene->triangle_count; t.first += CHUNK) {
        for (int at = 0; at < CHUNK && t.first + at < scene->triangle_count; at += GMM_GROUP)
            add_group(eye, scene, &t, at, lists);
        flush(eye, &t, &lists[0], NULL);
        flush(eye, &t, &lists[1], scene->model);
    }
}

static float *nearest_of(const view *eye, size_t point) {
    return &eye->blocks[eye->slot[point] >> 3].nearest[eye->slot[point] & 7];
}

/* found has each ray's distance, or is NULL if the view does. */
static void gather(const view *eye, const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                   const float *found, float *shut, float *weight) {
    for (size_t i = 0; i < scene->point_count; i += GMM_LANES) {
        float sorted[GMM_LANES];
        for (int lane = 0; !found && lane < GMM_LANES; lane++)
            sorted[lane] = *nearest_of(eye, i + lane);
        f32xn nearest = f32xn_load(found ? found + i : sorted),
              cosine = f32xn_load(eye->cosine + i);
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

static void size_grid(view *eye, size_t count) {
    /* Tall rows test more rays, but a small triangle then spans one row and not two. */
    float side = sqrtf((float)count);
    eye->columns = (int)(side * (eye->named ? 1.5F : 1)) + 1;
    eye->rows = (int)(side / (eye->named ? 2.5F : 5)) + 1;
}

/* The model's box, as seen down the axis. */
static gmm_bounds project_box(const view *eye, gmm_bounds box) {
    const float SLACK = 1e-3F;
    gmm_vec3 middle = vec3_sub(vec3_mix(box.min, box.max, 0.5F), eye->centre),
             half = vec3_scale(vec3_sub(box.max, box.min), 0.5F);
    const gmm_vec3 axes[] = {eye->u, eye->v, eye->w};
    float at[3], reach[3];
    for (int i = 0; i < 3; i++) {
        at[i] = vec3_dot(middle, axes[i]);
        reach[i] = vec3_dot(half, vec3_max(axes[i], vec3_scale(axes[i], -1))) + SLACK;
    }
    return (gmm_bounds){vec3(at[0] - reach[0], at[1] - reach[1], at[2] - reach[2]),
                        vec3(at[0] + reach[0], at[1] + reach[1], at[2] + reach[2])};
}

/* Lists the rays that enter the box before their known hits. */
static size_t choose_rays(const view *eye, const gmm_ray_batch *batch, gmm_bounds box,
                          const float *found, size_t count, int32_t *chosen) {
    size_t taken = 0;
    for (size_t i = 0; i < count; i += GMM_LANES) {
        f32xn u = f32xn_load(eye->point_u + i), v = f32xn_load(eye->point_v + i),
              w = f32xn_load(eye->point_w + i), known = f32xn_load(found + i);
        i32xn against = (f32xn_load(eye->cosine + i) < 0) & (batch->one_way ? 0 : -1);
        f32xn low = f32xn_select(against, w - known, w), high = f32xn_select(against, w, w + known);
        i32xn enters = (u >= box.min.x) & (u <= box.max.x) & (v >= box.min.y) & (v <= box.max.y) &
                       (high >= box.min.z) & (low <= box.max.z);
        for (unsigned lanes = i32xn_bits(enters); lanes; lanes &= lanes - 1)
            chosen[taken++] = (int32_t)i + __builtin_ctz(lanes);
    }
    return taken;
}

/* Gear is small beside the points that it may shade, so only the rays that can meet it are sorted.
   spare has room for five numbers a point. */
static void trace_on(const view *eye, const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                     float *found, float *spare) {
    size_t room = scene->point_count;
    int32_t *chosen = (int32_t *)(spare + 4 * room);
    gmm_bounds box = project_box(eye, scene->box);
    size_t count = choose_rays(eye, batch, box, found, room, chosen);
    if (!count)
        return;
    gmm_ray_scene fewer = *scene;
    fewer.point_count = gmm_whole_groups((int)count);
    view near = *eye;
    near.point_u = spare, near.point_v = spare + room, near.point_w = spare + 2 * room,
    near.cosine = spare + 3 * room;
    for (size_t i = 0; i < fewer.point_count; i++) {
        int32_t from = chosen[GMM_MIN(i, count - 1)];
        near.point_u[i] = eye->point_u[from], near.point_v[i] = eye->point_v[from];
        near.point_w[i] = eye->point_w[from], near.cosine[i] = eye->cosine[from];
    }
    size_grid(&near, fewer.point_count);
    span_grid(&near, box.min, box.max);
    sort_points(&near, fewer.point_count, batch);
    hit_triangles(&near, &fewer);
    for (size_t i = 0; i < count; i++)
        found[chosen[i]] = GMM_MIN(found[chosen[i]], *nearest_of(&near, i));
}

/* With room for so many more numbers a point, after its cosines. */
static view new_view(const gmm_ray_scene *scene, const gmm_ray_batch *batch, bool named,
                     size_t more) {
    size_t count = scene->point_count;
    view eye = {.centre = scene->centre, .parted = !named && !batch->one_way, .named = named};
    size_grid(&eye, count);
    float *floats = gmm_realloc(NULL, (4 + more) * count, sizeof *floats);
    eye.cell_end = GMM_NEW(int32_t, 2 * (size_t)eye.columns * eye.rows + 2) + 1;
    eye.blocks = GMM_NEW(ray_block, count / GMM_GROUP);
    eye.slot = GMM_NEW(int32_t, count);
    eye.point_u = floats, eye.point_v = floats + count, eye.point_w = floats + 2 * count,
    eye.cosine = floats + 3 * count;
    return eye;
}

static void free_view(const view *eye) {
    free(eye->slot);
    free(eye->blocks);
    free(eye->point_u);
    free(eye->cell_end - 1);
}

static void look_along(view *eye, gmm_vec3 axis) {
    eye->w = axis;
    eye->v = vec3_across(eye->w);
    eye->u = vec3_cross(eye->v, eye->w);
}

void GMM_SIMD_NAME(gmm_trace_batch)(const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                                    float *shut, float *weight) {
    size_t count = scene->point_count;
    view eye = new_view(scene, batch, false, batch->known.rows ? 6 : 0);
    float *found = batch->known.rows ? eye.cosine + count : NULL;
    for (int i = 0; i < batch->count; i++) {
        look_along(&eye, batch->axes[i]);
        project_points(&eye, scene, batch->lift);
        if (found) {
            float *known = batch->known.rows + i * batch->known.stride;
            memcpy(found, known, batch->known_count * sizeof *found);
            for (size_t j = 0; j < count; j += GMM_LANES)
                f32xn_store(found + j, f32xn_min(f32xn_load(found + j), f32xn_all(batch->reach)));
            trace_on(&eye, scene, batch, found, found + count);
            memcpy(known, found, batch->known.learns ? batch->known_count * sizeof *found : 0);
        } else {
            sort_points(&eye, count, batch);
            hit_triangles(&eye, scene);
        }
        gather(&eye, scene, batch, found, shut, weight);
    }
    free_view(&eye);
}

void GMM_SIMD_NAME(gmm_find_hits)(const gmm_ray_scene *scene, const gmm_ray_batch *batch,
                                  gmm_hit *hits) {
    view eye = new_view(scene, batch, true, 0);
    for (int i = 0; i < batch->count; i++) {
        look_along(&eye, batch->axes[i]);
        project_points(&eye, scene, batch->lift);
        sort_points(&eye, scene->point_count, batch);
        hit_triangles(&eye, scene);
        for (size_t j = 0; j < scene->point_count; j++) {
            const ray_block *block = &eye.blocks[eye.slot[j] >> 3];
            float distance = block->nearest[eye.slot[j] & 7];
            *hits++ =
                (gmm_hit){distance, block->triangle[eye.slot[j] & 7] | -(distance >= batch->reach)};
        }
    }
    free_view(&eye);
}
