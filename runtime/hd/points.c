/* Which surfaces each cell shows: those that its samples meet, and those behind glass or in a
   mirror. */
#include "hd/points.h"

enum { MOST_LAYERS = 12 };

/* What is smoother than this, and reflects more than that, shows its reflection in full detail. */
static const float MIRROR_ROUGHNESS = 0.12F, MIRROR_SHARE = 0.15F;
static const float UNSEEN = 0.004F;
/* A difference in brightness within a pixel, as the eye has it. */
static const float BUSY = 0.14F;

/* One alpha cannot tint what is behind a sprite, so that is taken to be of this grey. */
static const float BACKDROP = 0.4F;

/* A line of sight, at a surface that it has met. */
typedef struct {
    int triangle;
    gmm_weights at;
    gmm_vec3 eye, weight;
} sight;

typedef struct {
    const gmm_stage *stage;
    gmm_cell_row *row;
    uint8_t samples;
    size_t first; /* of the points that these samples have */
} viewing;

/* Hanika, "Hacking the shadow terminator", 2021. */
static float bulge_of(const gmm_triangle *triangle, gmm_weights at, const gmm_surface *surface) {
    const float weights[] = {(float)(1 - at.b - at.c), (float)at.b, (float)at.c};
    float bulge = 0;
    for (int i = 0; i < 3; i++) {
        const gmm_vertex *v = &triangle->corners[i];
        float over = vec3_dot(vec3_sub(v->position, surface->position), v->normal) *
                     vec3_dot(v->normal, surface->face);
        bulge += weights[i] * GMM_MAX(over, 0);
    }
    return bulge;
}

static gmm_point point_of(const viewing *view, sight line, const gmm_surface *surface,
                          gmm_clearness clear) {
    const gmm_stage *stage = view->stage;
    const gmm_material *material = surface->material;
    gmm_point point = {vec3_step(surface->position, surface->face, stage->tracer.lift),
                       surface->face,
                       gmm_brdf_of(surface, line.eye, clear.transmission, &stage->table),
                       vec3_scale(line.weight, clear.alpha * (1 - material->emissive)),
                       bulge_of(&stage->model->triangles[line.triangle], line.at, surface),
                       surface->open,
                       vec3_scale(vec3_mul(line.weight, vec3_step(surface->glow, surface->albedo,
                                                                  1.15F * material->emissive)),
                                  clear.alpha),
                       .samples = view->samples,
                       .first = view->row->points.count == view->first,
                       .alpha = 1};
    if (material->unlit) {
        point.color = vec3_scale(vec3_mul(line.weight, surface->albedo), clear.alpha);
        point.weight = vec3(0, 0, 0);
    }
    point.mirror = surface->roughness < MIRROR_ROUGHNESS &&
                   vec3_largest(point.brdf.tint) > MIRROR_SHARE && vec3_largest(clear.passing) == 0;
    return point;
}

/* Moves the line to the next surface along a ray. False if there is none to show. */
static bool go_on(const gmm_stage *stage, sight *line, gmm_ray ray, bool reflected) {
    gmm_hit hit = gmm_trace(&stage->tracer, &ray);
    if (hit.triangle < 0 || (!reflected && stage->model->triangles[hit.triangle].holdout))
        return false;
    const gmm_facet *facet = &stage->tracer.facets[hit.triangle];
    gmm_vec2 at = gmm_facet_weights(facet, vec3_step(ray.from, ray.way, hit.distance));
    gmm_vec3 x = vec3_scale(vec3_across(facet->normal), stage->pixel / 2),
             y = vec3_cross(facet->normal, x);
    *line = (sight){hit.triangle,
                    {at.x,
                     at.y,
                     {vec3_dot(x, facet->per_b), vec3_dot(x, facet->per_c)},
                     {vec3_dot(y, facet->per_b), vec3_dot(y, facet->per_c)}},
                    vec3_scale(ray.way, -1),
                    line->weight};
    return true;
}

static void end_in_the_open(const viewing *view, gmm_vec3 weight, gmm_vec3 way, bool reflected) {
    const gmm_stage *stage = view->stage;
    gmm_point *first = &view->row->points.items[view->first],
              *last = &view->row->points.items[view->row->points.count - 1];
    if (reflected) {
        gmm_vec3 sky = gmm_sky_along(&stage->desc->lights, stage->sky, way, 0.01F);
        last->color = vec3_step(last->color, vec3_mul(weight, sky),
                                gmm_over_ground(stage->desc, last->position.z, way.z));
        return;
    }
    float through = -vec3_largest(vec3_scale(weight, -1));
    first->alpha = 1 - through;
    last->color =
        vec3_step(last->color, vec3_sub(weight, vec3(through, through, through)), BACKDROP);
}

static void follow(const viewing *view, sight line) {
    const gmm_stage *stage = view->stage;
    bool reflected = false;
    for (int layer = 1;; layer++) {
        gmm_surface surface = gmm_fine_surface_at(
            stage->model, &stage->model->triangles[line.triangle], line.at, line.eye);
        gmm_vec3 way = vec3_scale(line.eye, -1);
        gmm_clearness clear = {1, 0, {0, 0, 0}};
        if (stage->tracer.facets[line.triangle].clear)
            clear = gmm_clearness_at(&stage->tracer, line.triangle, surface.position, way);
        gmm_point point = point_of(view, line, &surface, clear);
        line.weight = point.mirror ? vec3_mul(point.weight, point.brdf.gloss)
                                   : vec3_mul(line.weight, clear.passing);
        bool ends = layer == MOST_LAYERS || vec3_largest(line.weight) < UNSEEN;
        point.mirror &= !ends;
        if (point.first || clear.alpha > 0)
            GMM_PUSH(view->row->points, point);
        if (ends)
            return;
        gmm_ray ray = gmm_ray_past(&stage->tracer, surface.position, way, GMM_ENDLESS, true);
        if (point.mirror) {
            way = vec3_step(way, point.brdf.normal, 2 * vec3_dot(line.eye, point.brdf.normal));
            way = vec3_unit(
                vec3_step(way, point.face, GMM_MAX(0.02F - vec3_dot(way, point.face), 0)));
            ray = (gmm_ray){point.position, way, GMM_ENDLESS, .sight = true}, reflected = true;
        }
        if (!go_on(stage, &line, ray, reflected)) {
            end_in_the_open(view, line.weight, way, reflected);
            return;
        }
    }
}

/* Whether two triangles are one surface at a sample. */
static bool is_one_surface(const gmm_strip *strip, int32_t a, int32_t b) {
    if (a == b || b < 0)
        return a == b;
    const gmm_stage *stage = strip->stage;
    const gmm_triangle *one = &stage->model->triangles[a], *other = &stage->model->triangles[b];
    if (one->material != other->material || one->holdout != other->holdout ||
        vec3_dot(stage->tracer.facets[a].normal, stage->tracer.facets[b].normal) < 0.95F)
        return false;
    for (int i = 0; i < 9; i++) {
        const gmm_vertex *p = &one->corners[i / 3], *q = &other->corners[i % 3];
        if (p->position.x == q->position.x && p->position.y == q->position.y &&
            p->position.z == q->position.z)
            return p->uv.x == q->uv.x && p->uv.y == q->uv.y;
    }
    return false;
}

static void add_cell(const gmm_strip *strip, gmm_cell_row *row, int x, int y, int cell,
                     bool split) {
    int32_t seen[GMM_CELL_SAMPLES];
    for (int i = 0; i < GMM_CELL_SAMPLES; i++)
        seen[i] = gmm_strip_triangle(strip, x, y, cell * GMM_CELL_SAMPLES + i);
    for (int i = 0, taken = 0; i < GMM_CELL_SAMPLES; i++) {
        if (seen[i] < 0 || taken >> i & 1 || strip->stage->model->triangles[seen[i]].holdout)
            continue;
        int samples = 0;
        gmm_vec3 middle = {0, 0, 0}; /* of those on this very triangle; z counts them */
        for (int j = i; j < (split ? i + 1 : GMM_CELL_SAMPLES); j++) {
            gmm_vec2 place = gmm_sample_place(cell * GMM_CELL_SAMPLES + j);
            samples |= (!(taken >> j & 1) && is_one_surface(strip, seen[i], seen[j])) << j;
            middle = vec3_step(middle, vec3(place.x, place.y, 1), seen[j] == seen[i]);
        }
        taken |= samples;
        gmm_weights at = gmm_weights_at(
            strip->scan->corners + 3 * (size_t)seen[i],
            (gmm_vec2){(float)x + middle.x / middle.z, (float)y + middle.y / middle.z});
        float size = split ? 0.25F : 0.5F;
        at.per_x = (gmm_vec2){at.per_x.x * size, at.per_x.y * size},
        at.per_y = (gmm_vec2){at.per_y.x * size, at.per_y.y * size};
        follow(&(viewing){strip->stage, row, (uint8_t)samples, row->points.count},
               (sight){seen[i], at, strip->stage->eye, {1, 1, 1}});
    }
}

/* Whether a pixel's cells differ so much, by their textures or a highlight, that each of its
   samples is worth a point. */
static bool is_busy(const gmm_stage *stage, const gmm_cell_row *rows, int x) {
    const gmm_lamp *sun = &stage->desc->lights.lamps[GMM_SUN];
    float low = INFINITY, high = 0, brightness = gmm_luminance(sun->color);
    for (int cell = 0; cell < 4; cell++) {
        const gmm_cell_row *row = &rows[cell / 2];
        uint32_t first = row->starts[2 * x + cell % 2];
        if (first == row->starts[2 * x + cell % 2 + 1] ||
            __builtin_popcount(row->points.items[first].samples) < 3)
            continue;
        const gmm_point *point = &row->points.items[first];
        float light = gmm_luminance(point->color) +
                      0.5F * gmm_luminance(vec3_add(point->brdf.matte, point->brdf.gloss));
        if (point->brdf.roughness < 0.35F)
            light +=
                brightness * gmm_luminance(gmm_brdf_under(&point->brdf, sun->toward, sun->size));
        low = GMM_MIN(low, light), high = GMM_MAX(high, light);
    }
    return low < 2 && sqrtf(high) - sqrtf(low) > BUSY;
}

static void add_pixel(const gmm_strip *strip, gmm_cell_row *rows, int x, int y, bool split) {
    for (int cell = 0; cell < 4; cell++) {
        gmm_cell_row *row = &rows[cell / 2];
        row->points.count = row->starts[2 * x + cell % 2];
        add_cell(strip, row, x, y, cell, split);
        row->starts[2 * x + cell % 2 + 1] = (uint32_t)row->points.count;
    }
}

static void add_row(void *context, size_t index) {
    const gmm_strip *strip = context;
    gmm_cell_row *rows = &strip->rows[2 * index];
    int width = strip->scan->area.width, y = strip->top + (int)index;
    size_t covered = 0;
    for (int x = 0; x < width; x++)
        covered += gmm_strip_triangle(strip, x, y, GMM_CENTRE_SAMPLE) >= 0;
    for (gmm_cell_row *row = rows; row < rows + 2; row++) {
        row->starts = GMM_NEW(uint32_t, 2 * width + 1);
        row->points.items =
            gmm_reserve(NULL, &row->points.capacity, 3 * covered, sizeof(gmm_point));
    }
    for (int x = 0; x < width; x++) {
        add_pixel(strip, rows, x, y, false);
        if (is_busy(strip->stage, rows, x))
            add_pixel(strip, rows, x, y, true);
    }
    for (gmm_cell_row *row = rows; row < rows + 2; row++) {
        row->own = gmm_realloc(NULL, row->points.count + 1, sizeof *row->own);
        row->across = gmm_realloc(NULL, row->points.count + 1, sizeof *row->across);
    }
}

static void scan_sample(void *context, size_t sample) {
    const gmm_strip *strip = context;
    gmm_scan scan = *strip->scan;
    size_t area = (size_t)(strip->bottom - strip->top) * scan.stride;
    scan.first_row = strip->top;
    scan.triangles = strip->triangles + sample * area;
    scan.nearness = gmm_realloc(NULL, area, sizeof *scan.nearness);
    gmm_scan_band(&scan, gmm_sample_place((int)sample), strip->top, strip->bottom);
    free(scan.nearness);
}

void gmm_strip_find_points(gmm_strip *strip) {
    size_t rows = strip->bottom - strip->top;
    strip->triangles =
        gmm_realloc(NULL, GMM_PIXEL_SAMPLES * rows * strip->scan->stride, sizeof *strip->triangles);
    strip->rows = GMM_NEW(gmm_cell_row, 2 * rows);
    gmm_pool_for(strip->stage->pool, GMM_PIXEL_SAMPLES, scan_sample, strip);
    gmm_pool_for(strip->stage->pool, rows, add_row, strip);
}

void gmm_strip_free(const gmm_strip *strip) {
    for (int i = 0; i < 2 * (strip->bottom - strip->top); i++) {
        free(strip->rows[i].points.items);
        free(strip->rows[i].starts);
        free(strip->rows[i].own);
        free(strip->rows[i].across);
    }
    free(strip->rows);
    free(strip->triangles);
}
