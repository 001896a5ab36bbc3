#include "font/shape.h"

#include <math.h>

typedef gmm_shape_point point;

/* In pixels. Points lie on a fine grid, so that edges which meet have equal ends. */
#define GRID 65536.0
#define FLATNESS 0.008 /* how far an edge may be from its curve */
#define TOUCHING (2 / GRID)
#define BESIDE (8 / GRID)

enum { MAX_CURVE_EDGES = 128, MAX_BANDS = 256, MAX_TESTS = 1 << 26 };

static point snapped(double x, double y) {
    return (point){floor(x * GRID + 0.5) / GRID, floor(y * GRID + 0.5) / GRID};
}

static double length(point v) {
    return sqrt(gmm_shape_dot(v, v));
}

static point direction(point v, point otherwise) {
    double size = length(v);
    return size > TOUCHING ? (point){v.x / size, v.y / size} : otherwise;
}

typedef struct {
    gmm_shape *shape;
    double scale;
    point pen;
} tracer;

static point placed(const tracer *t, const FT_Vector *v) {
    return snapped((double)v->x * t->scale, (double)-v->y * t->scale);
}

static int add_edge(tracer *t, point to, point leaves, point arrives) {
    point step = gmm_shape_minus(to, t->pen);
    double size = length(step);
    if (size > 0) {
        point along = {step.x / size, step.y / size};
        GMM_PUSH(*t->shape, (gmm_edge){t->pen, to, along, direction(leaves, along),
                                       direction(arrives, along), 0});
    }
    t->pen = to;
    return t->shape->count > GMM_SHAPE_MAX_EDGES;
}

static point mix(point a, point b, double share) {
    return (point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static double bend(point a, point b, point c) {
    return length((point){a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y});
}

/* A cubic Bezier curve, in as many even steps as Wang's formula asks for. */
static int add_curve(tracer *t, point b, point c, point d) {
    point a = t->pen, leaves = gmm_shape_minus(gmm_shape_order(a, b) ? b : c, a);
    double steps = ceil(sqrt(0.75 * fmax(bend(a, b, c), bend(b, c, d)) / FLATNESS));
    int count = (int)GMM_CLAMP(steps, 1, MAX_CURVE_EDGES);
    for (int i = 1; i < count; i++) {
        double share = (double)i / count;
        point middle = mix(b, c, share);
        point early = mix(mix(a, b, share), middle, share),
              late = mix(middle, mix(c, d, share), share);
        point on = mix(early, late, share), heading = gmm_shape_minus(late, early);
        add_edge(t, snapped(on.x, on.y), leaves, heading);
        leaves = heading;
    }
    return add_edge(t, d, leaves, gmm_shape_minus(d, gmm_shape_order(c, d) ? c : b));
}

static int move_to(const FT_Vector *to, void *context) {
    ((tracer *)context)->pen = placed(context, to);
    return 0;
}

static int line_to(const FT_Vector *to, void *context) {
    return add_edge(context, placed(context, to), (point){0}, (point){0});
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *context) {
    tracer *t = context;
    point middle = placed(t, control), end = placed(t, to);
    return add_curve(t, mix(t->pen, middle, 2.0 / 3), mix(end, middle, 2.0 / 3), end);
}

static int cubic_to(const FT_Vector *b, const FT_Vector *c, const FT_Vector *to, void *context) {
    return add_curve(context, placed(context, b), placed(context, c), placed(context, to));
}

bool gmm_shape_load(gmm_shape *shape, const gmm_face *face, uint32_t code, gmm_error *err) {
    /* Doubled, so that the points which TrueType implies halfway between two others are exact. */
    static const FT_Outline_Funcs TRACE = {move_to, line_to, conic_to, cubic_to, 1, 0};
    tracer t = {.shape = shape, .scale = face->design_scale / 2};
    if (!gmm_face_load_design(face, code, err))
        return false;
    return !face->ft.FT_Outline_Decompose(&face->face->glyph->outline, &TRACE, &t) ||
           gmm_fail(err, "the glyph of U+%04X is damaged, or has over %d edges", code,
                    GMM_SHAPE_MAX_EDGES);
}

/* Where an edge is met by another. */
typedef struct {
    size_t edge;
    double distance;
    point at;
} cut;

typedef struct {
    const gmm_edge *edges;
    double top, band_height;
    int band_count;
    GMM_LIST(uint32_t) bands[MAX_BANDS]; /* the edges that reach into each level strip */
    GMM_LIST(cut) cuts;
    size_t tests;
} merger;

static int band_at(const merger *m, double y) {
    return (int)GMM_CLAMP((y - m->top) / m->band_height, 0, m->band_count - 1);
}

static int first_band(const merger *m, const gmm_edge *edge) {
    return band_at(m, GMM_MIN(edge->from.y, edge->to.y) - TOUCHING);
}

static void fill_bands(merger *m, size_t count) {
    double bottom = m->top = m->edges[0].from.y;
    for (size_t i = 0; i < count; i++) {
        m->top = GMM_MIN(m->top, m->edges[i].from.y);
        bottom = GMM_MAX(bottom, m->edges[i].from.y);
    }
    m->band_count = (int)GMM_MIN(count / 6 + 1, (size_t)MAX_BANDS);
    m->band_height = (bottom - m->top + TOUCHING) / m->band_count;
    for (uint32_t i = 0; i < count; i++) {
        const gmm_edge *edge = &m->edges[i];
        int last = band_at(m, GMM_MAX(edge->from.y, edge->to.y) + TOUCHING);
        for (int band = first_band(m, edge); band <= last; band++)
            GMM_PUSH(m->bands[band], i);
    }
}

static double side_of(const gmm_edge *edge, point p) {
    double side = gmm_shape_cross(edge->along, gmm_shape_minus(p, edge->from));
    return fabs(side) <= TOUCHING ? 0 : side;
}

static void add_cut(merger *m, size_t index, point at) {
    const gmm_edge *edge = &m->edges[index];
    double distance = gmm_shape_dot(edge->along, gmm_shape_minus(at, edge->from));
    if (distance > 0 && gmm_shape_dot(edge->along, gmm_shape_minus(edge->to, at)) > 0)
        GMM_PUSH(m->cuts, (cut){index, distance, at});
}

static void cut_pair(merger *m, size_t i, size_t k) {
    const gmm_edge *a = &m->edges[i], *b = &m->edges[k];
    double sides[] = {side_of(a, b->from), side_of(a, b->to), side_of(b, a->from),
                      side_of(b, a->to)};
    if (sides[0] * sides[1] > 0 || sides[2] * sides[3] > 0)
        return;
    const point ends[] = {b->from, b->to, a->from, a->to};
    for (int end = 0; end < 4; end++)
        if (sides[end] == 0)
            add_cut(m, end < 2 ? i : k, ends[end]);
    if (sides[0] * sides[1] < 0 && sides[2] * sides[3] < 0) {
        point at = mix(b->from, b->to, sides[0] / (sides[0] - sides[1]));
        add_cut(m, i, snapped(at.x, at.y));
        add_cut(m, k, snapped(at.x, at.y));
    }
}

static bool within_limits(const merger *m) {
    return m->tests < MAX_TESTS && m->cuts.count <= GMM_SHAPE_MAX_EDGES;
}

static void find_cuts(merger *m) {
    for (int band = 0; band < m->band_count; band++) {
        const uint32_t *members = m->bands[band].items;
        size_t count = m->bands[band].count;
        for (size_t i = 0; i < count && within_limits(m); i++) {
            if (first_band(m, &m->edges[members[i]]) != band)
                continue;
            m->tests += count;
            /* A pair is tried once, in the band where the later of the two begins. */
            for (size_t k = 0; k < count; k++)
                if (k > i || first_band(m, &m->edges[members[k]]) != band)
                    cut_pair(m, members[i], members[k]);
        }
    }
}

/* By the non-zero rule, as TrueType and CFF fill. */
static bool is_ink(merger *m, point p) {
    int band = band_at(m, p.y), winding = 0;
    m->tests += m->bands[band].count;
    for (size_t i = 0; i < m->bands[band].count; i++) {
        const gmm_edge *edge = &m->edges[m->bands[band].items[i]];
        double x;
        if (gmm_edge_crosses(edge, p.y, &x) && x < p.x)
            winding += edge->to.y > edge->from.y ? 1 : -1;
    }
    return winding != 0;
}

static point reversed(point v) {
    return (point){-v.x, -v.y};
}

static void keep_if_border(merger *m, gmm_shape *border, gmm_edge e) {
    if (gmm_shape_order(e.from, e.to) == 0)
        return;
    point middle = mix(e.from, e.to, 0.5), aside = {-e.along.y * BESIDE, e.along.x * BESIDE};
    bool inner = is_ink(m, gmm_shape_minus(middle, reversed(aside)));
    if (inner == is_ink(m, gmm_shape_minus(middle, aside)))
        return;
    GMM_PUSH(*border, inner ? e
                            : (gmm_edge){e.to, e.from, reversed(e.along), reversed(e.arrives),
                                         reversed(e.leaves), 0});
}

static int compare_cuts(const void *left, const void *right) {
    const cut *a = left, *b = right;
    if (a->edge != b->edge)
        return a->edge < b->edge ? -1 : 1;
    return a->distance != b->distance ? (a->distance < b->distance ? -1 : 1)
                                      : gmm_shape_order(a->at, b->at);
}

static int compare_edges(const void *left, const void *right) {
    const gmm_edge *a = left, *b = right;
    int orders[] = {gmm_shape_order(a->from, b->from), gmm_shape_order(a->to, b->to),
                    gmm_shape_order(a->along, b->along), gmm_shape_order(a->leaves, b->leaves),
                    gmm_shape_order(a->arrives, b->arrives)};
    for (size_t i = 0; i < GMM_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

/* Contours that run along each other leave the same edge twice. */
static void sort_and_drop_twins(gmm_shape *shape) {
    if (shape->count)
        qsort(shape->items, shape->count, sizeof *shape->items, compare_edges);
    size_t kept = 0;
    for (size_t i = 0; i < shape->count; i++) {
        const gmm_edge *edge = &shape->items[i];
        if (kept == 0 || gmm_shape_order(edge->from, shape->items[kept - 1].from) ||
            gmm_shape_order(edge->to, shape->items[kept - 1].to))
            shape->items[kept++] = *edge;
    }
    shape->count = kept;
}

bool gmm_shape_merge(gmm_shape *shape) {
    if (shape->count == 0)
        return true;
    merger m = {.edges = shape->items};
    gmm_shape border = {0};
    fill_bands(&m, shape->count);
    find_cuts(&m);
    if (m.cuts.count)
        qsort(m.cuts.items, m.cuts.count, sizeof(cut), compare_cuts);
    for (size_t i = 0, next = 0; i < shape->count && within_limits(&m); i++) {
        gmm_edge rest = shape->items[i];
        for (; next < m.cuts.count && m.cuts.items[next].edge == i; next++) {
            point at = m.cuts.items[next].at;
            keep_if_border(&m, &border,
                           (gmm_edge){rest.from, at, rest.along, rest.leaves, rest.along, 0});
            rest.from = at;
            rest.leaves = rest.along;
        }
        keep_if_border(&m, &border, rest);
    }
    sort_and_drop_twins(&border);
    for (int band = 0; band < m.band_count; band++)
        free(m.bands[band].items);
    free(m.cuts.items);
    free(shape->items);
    *shape = border;
    return within_limits(&m);
}

bool gmm_shape_stroke_width(const gmm_face *face, const uint32_t *codes, size_t count,
                            double *width, gmm_error *err) {
    double twice_area = 0, perimeter = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        gmm_shape shape = {0};
        ok = gmm_shape_load(&shape, face, codes[i], err);
        size_t edges = ok && gmm_shape_merge(&shape) ? shape.count : 0;
        for (size_t k = 0; k < edges; k++) {
            twice_area += gmm_shape_cross(shape.items[k].from, shape.items[k].to);
            perimeter += length(gmm_shape_minus(shape.items[k].to, shape.items[k].from));
        }
        free(shape.items);
    }
    *width = perimeter > 0 ? twice_area / perimeter : 0;
    return ok;
}
