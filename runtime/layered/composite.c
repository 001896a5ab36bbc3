#include "layered/composite.h"

#include <string.h>

#include "image/blend.h"
#include "layered/adjust.h"
#include "layered/finish.h"

enum { STRIP = 32 };
static const size_t MOST_UNPACKED = (size_t)1 << 32;

typedef struct {
    const gmm_layer_tree *tree;
    const gmm_image *out;
    int x, y, colors, padded, depth;
    gmm_plane_reader *readers;
    size_t longest_row;
    const gmm_conversion *conversion;
    atomic_bool damaged;
} drawing;

/* One thread's rows. A group is drawn in the row after that of what is under it. */
typedef struct {
    drawing *job;
    int y;
    gmm_row top, mixed;
    uint8_t *spare;
} strip;

static bool is_group(const gmm_node *node) {
    return node->kind >= GMM_NODE_GROUP && node->kind <= GMM_NODE_THROUGH;
}

static int own_planes(const gmm_node *node, int colors) {
    return node->kind <= GMM_NODE_MATTED ? colors + 1 : 0;
}

static void read_plane(const strip *s, int plane, float *row, gmm_stretch part) {
    if (!gmm_plane_read(&s->job->readers[plane], s->job->x + part.from, s->y, part.to - part.from,
                        row + part.from, s->spare)) {
        s->job->damaged = true;
        GMM_SIMD_CALL(gmm_row_fill)(row + part.from, 0, part.to - part.from);
    }
}

/* Multiplies alpha by the node's masks, and gives the part where any is left. */
static gmm_stretch mask(const strip *s, const gmm_node *node, float *alpha, gmm_stretch part) {
    for (int i = 0; i < node->masks; i++) {
        read_plane(s, node->plane + own_planes(node, part.colors) + i, s->mixed.alpha, part);
        GMM_SIMD_CALL(gmm_row_multiply)(alpha, s->mixed.alpha, part);
    }
    return node->operation == GMM_KEEP ? part : GMM_SIMD_CALL(gmm_row_covered)(alpha, part);
}

/* Copies a row, or with none clears it. */
static void set_row(const gmm_row *row, const gmm_row *from, gmm_stretch part) {
    size_t size = (part.to - part.from) * sizeof(float);
    for (int c = 0; c <= part.colors; c++) {
        float *to = (c < part.colors ? row->color[c] : row->alpha) + part.from;
        if (from)
            memcpy(to, (c < part.colors ? from->color[c] : from->alpha) + part.from, size);
        else
            memset(to, 0, size);
    }
}

static void remove_matte(const gmm_row *row, gmm_stretch part, int space) {
    for (int c = 0; c < part.colors; c++) {
        float white = space == GMM_SPACE_LAB && c ? 128.0F / 255 : 1, *color = row->color[c];
        for (int x = part.from; x < part.to; x++)
            if (row->alpha[x] > 0 && row->alpha[x] < 1)
                color[x] = GMM_MAX(white + (color[x] - white) / row->alpha[x], 0);
    }
}

/* In eight of Photoshop's modes, fill moves the layer's colour toward the one that changes nothing,
   where opacity would fade the result. This is that colour, or -1. */
static float neutral_of(int mode) {
    switch (mode) {
    case GMM_BLEND_DODGE:
    case GMM_BLEND_ADD:
    case GMM_BLEND_DIFFERENCE:
        return 0;
    case GMM_BLEND_BURN:
    case GMM_BLEND_LINEAR_BURN:
        return 1;
    case GMM_BLEND_VIVID_LIGHT:
    case GMM_BLEND_LINEAR_LIGHT:
    case GMM_BLEND_HARD_MIX:
        return 0.5F;
    default:
        return -1;
    }
}

static void mix_by_fill(const strip *s, const gmm_node *node, const gmm_row *top,
                        gmm_stretch part) {
    float neutral = neutral_of(node->mode);
    for (int x = part.from; x < part.to; x++) {
        float share = node->glows && top->alpha[x] > 1e-6F ? GMM_MIN(top->alpha[x], 1) : 1;
        float fill = node->fill * share;
        for (int c = 0; c < part.colors; c++) {
            float *under = &s->mixed.color[c][x], own = top->color[c][x];
            float mixed =
                node->mode == GMM_BLEND_HARD_MIX && fill < 1
                    ? GMM_CLAMP((*under + (own - 1) * fill) / (1 - fill), 0, 1)
                    : gmm_blend_channel(node->mode, *under, neutral + (own - neutral) * fill);
            *under += (mixed - *under) / share; /* since drawing multiplies by alpha again */
        }
    }
}

static void blend(const strip *s, const gmm_node *node, const gmm_row *under, const gmm_row *top,
                  gmm_stretch part) {
    const gmm_row *mixed = node->mode == GMM_BLEND_NORMAL ? top : &s->mixed;
    bool by_fill = (node->fill < 1 || node->glows) && neutral_of(node->mode) >= 0;
    if (mixed != top)
        GMM_SIMD_CALL(gmm_row_straighten)(mixed, under, part);
    if (by_fill)
        mix_by_fill(s, node, top, part);
    else if (mixed != top)
        gmm_blend_rows(node->mode, mixed->color, top->color, part.colors, part.from, part.to);
    float opacity = node->opacity * node->fill;
    GMM_SIMD_CALL(gmm_row_draw)
    (under, top, mixed, part, node->operation, opacity, by_fill ? node->opacity : opacity);
}

static void draw_nodes(const strip *s, const gmm_node *node, int count, const gmm_row *under,
                       gmm_stretch within);

static void draw_group(const strip *s, const gmm_node *node, const gmm_row *under,
                       gmm_stretch part) {
    const gmm_row *apart = under + 1;
    set_row(apart, node->kind == GMM_NODE_THROUGH ? under : NULL, part);
    draw_nodes(s, node + 1, node->members, apart, part);
    if (node->kind != GMM_NODE_THROUGH) {
        GMM_SIMD_CALL(gmm_row_straighten)(apart, apart, part);
        if (node->kind == GMM_NODE_FILLED)
            GMM_SIMD_CALL(gmm_row_fill)(apart->alpha + part.from, 1, part.to - part.from);
        blend(s, node, under, apart, mask(s, node, apart->alpha, part));
        return;
    }
    GMM_SIMD_CALL(gmm_row_fill)(s->top.alpha + part.from, 1, part.to - part.from);
    part = mask(s, node, s->top.alpha, part);
    GMM_SIMD_CALL(gmm_row_fade)(under, apart, s->top.alpha, part, node->opacity * node->fill);
}

static void draw_layer(const strip *s, const gmm_node *node, const gmm_row *under,
                       gmm_stretch part) {
    const gmm_layer_tree *tree = s->job->tree;
    if (own_planes(node, part.colors)) {
        read_plane(s, node->plane + part.colors, s->top.alpha, part);
        part = mask(s, node, s->top.alpha, part);
        for (int c = 0; c < part.colors; c++)
            read_plane(s, node->plane + c, s->top.color[c], part);
        if (node->kind == GMM_NODE_MATTED)
            remove_matte(&s->top, part, tree->space);
    } else {
        GMM_SIMD_CALL(gmm_row_fill)(s->top.alpha + part.from, 1, part.to - part.from);
        part = mask(s, node, s->top.alpha, part);
        GMM_SIMD_CALL(gmm_row_straighten)(&s->top, under, part);
        gmm_row_adjust(&s->top, part, node->kind,
                       tree->tables + (size_t)node->table * GMM_TABLE_SIZE, tree->deep);
    }
    blend(s, node, under, &s->top, part);
}

static void draw_nodes(const strip *s, const gmm_node *node, int count, const gmm_row *under,
                       gmm_stretch within) {
    for (const gmm_node *end = node + count; node < end; node += 1 + node->members) {
        int left = node->x - s->job->x;
        gmm_stretch part = {
            GMM_MAX(left & -GMM_ROW_GROUP, within.from),
            GMM_MIN((left + node->width + GMM_ROW_GROUP - 1) & -GMM_ROW_GROUP, within.to),
            within.colors};
        if (s->y >= node->y && s->y < node->y + node->height && part.from < part.to)
            (is_group(node) ? draw_group : draw_layer)(s, node, under, part);
    }
}

static gmm_row take_row(float **memory, const drawing *job) {
    gmm_row row = {.alpha = *memory};
    for (int c = 0; c < GMM_MOST_COLORS; c++)
        row.color[c] = *memory += c < job->colors ? job->padded : 0;
    *memory += job->padded;
    return row;
}

static void draw_strip(void *context, size_t index) {
    drawing *job = context;
    size_t row_floats = (size_t)job->padded * (job->colors + 1);
    float *memory = gmm_realloc(NULL, row_floats * (job->depth + 3), sizeof(float)), *next = memory;
    gmm_row *stack = GMM_NEW(gmm_row, job->depth + 1);
    size_t spare_size = GMM_MAX(job->longest_row, GMM_FINISH_SPARE * (size_t)job->padded);
    strip s = {job, .spare = gmm_realloc(NULL, spare_size, 1)};
    s.top = take_row(&next, job);
    s.mixed = take_row(&next, job);
    for (int level = 0; level <= job->depth; level++)
        stack[level] = take_row(&next, job);
    gmm_stretch whole = {0, job->padded, job->colors};
    int first = (int)index * STRIP;
    for (int y = first; y < GMM_MIN(first + STRIP, job->out->height); y++) {
        s.y = job->y + y;
        set_row(stack, NULL, whole);
        draw_nodes(&s, job->tree->nodes, job->tree->node_count, stack, whole);
        GMM_SIMD_CALL(gmm_row_straighten)(stack, stack, whole);
        gmm_row_finish(&(gmm_image){job->out->width, 1, gmm_image_at(job->out, 0, y)}, stack,
                       job->tree, job->conversion, s.spare);
    }
    free(stack);
    free(s.spare);
    free(memory);
}

static bool check_nodes(drawing *job, const gmm_node *node, int count, int depth) {
    const gmm_layer_tree *tree = job->tree;
    job->depth = GMM_MAX(job->depth, depth);
    for (const gmm_node *end = node + count; node < end; node += 1 + node->members) {
        int tables = node->kind >= GMM_NODE_TABLES ? job->colors : 0;
        if (node->members >= end - node || node->table + tables > tree->table_count ||
            node->plane + own_planes(node, job->colors) + node->masks > tree->plane_count ||
            (node->kind >= GMM_NODE_MAP && job->colors < 3))
            return false;
        if (is_group(node) &&
            (depth == GMM_MOST_NESTED || !check_nodes(job, node + 1, node->members, depth + 1)))
            return false;
    }
    return true;
}

static bool check(drawing *job, gmm_error *err) {
    const gmm_layer_tree *tree = job->tree;
    size_t cost = 0;
    bool sound = check_nodes(job, tree->nodes, tree->node_count, 0);
    for (int i = 0; sound && i < tree->plane_count; i++) {
        const gmm_plane *plane = &tree->planes[i];
        sound = plane->input < tree->input_count && plane->table <= tree->table_count;
        cost += sound ? gmm_plane_cost(plane, &tree->inputs[plane->input]) : 0;
    }
    if (!sound)
        return gmm_fail(err, "the layers do not make a tree that can be drawn");
    return cost <= MOST_UNPACKED ||
           gmm_fail(err, "its layers unpack to over %zu GiB, which is the limit",
                    MOST_UNPACKED >> 30);
}

static bool open_plane(const drawing *job, size_t index, gmm_error *err) {
    const gmm_plane *plane = &job->tree->planes[index];
    bool ok = gmm_plane_open(&job->readers[index], plane, &job->tree->inputs[plane->input], err);
    if (plane->table)
        job->readers[index].table = job->tree->tables + (size_t)(plane->table - 1) * GMM_TABLE_SIZE;
    return ok;
}

static void try_plane(void *context, size_t index) {
    drawing *job = context;
    gmm_error err;
    if (!open_plane(job, index, &err)) {
        gmm_plane_close(&job->readers[index]);
        job->readers[index] = (gmm_plane_reader){0};
    }
}

bool gmm_layers_draw(const gmm_image *out, int x, int y, const gmm_layer_tree *tree, gmm_pool *pool,
                     gmm_error *err) {
    drawing job = {.tree = tree, .out = out, .x = x, .y = y, .colors = gmm_colors_of(tree->space)};
    job.padded = (out->width + GMM_ROW_GROUP - 1) & -GMM_ROW_GROUP;
    if (!check(&job, err) || !gmm_finish_find(tree, &job.conversion, err))
        return false;
    job.readers = GMM_NEW(gmm_plane_reader, tree->plane_count + 1);
    gmm_pool_for(pool, tree->plane_count, try_plane, &job);
    bool ok = true;
    for (int i = 0; ok && i < tree->plane_count; i++) {
        /* The first that failed is opened again for its error, which no timing then decides. */
        ok = job.readers[i].plane || open_plane(&job, i, err);
        job.longest_row = GMM_MAX(job.longest_row, job.readers[i].row_size);
    }
    if (ok)
        gmm_pool_for(pool, (out->height + STRIP - 1) / STRIP, draw_strip, &job);
    for (int i = 0; i < tree->plane_count; i++)
        gmm_plane_close(&job.readers[i]);
    free(job.readers);
    return ok && (!job.damaged || gmm_fail(err, "the file is damaged: a row of pixels is short"));
}
