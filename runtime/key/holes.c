/* Screen that the subject encloses, found as runs along the rows that join those above them. */
#include <string.h>

#include "key/passes.h"

typedef struct {
    int y;
    gmm_key_span span;
    int root; /* an earlier run of the same region, or itself; the first stands for the outside */
    int hole;
} run;

typedef struct {
    int area, ends, thin_ends, dark, light;
    int left, right, top, bottom;
    gmm_vec3 lift; /* from the screen, summed over the runs' middles */
} hole;

typedef struct {
    GMM_LIST(run) runs;
    GMM_LIST(hole) holes;
} layout;

static int root_of(run *runs, int i) {
    while (runs[i].root != i)
        i = runs[i].root = runs[runs[i].root].root;
    return i;
}

static void join(run *runs, int a, int b) {
    a = root_of(runs, a), b = root_of(runs, b);
    runs[GMM_MAX(a, b)].root = GMM_MIN(a, b);
}

/* The first column from x on that is clear, if x is not, or the other way round. */
static int next_change(const gmm_keying *k, int y, int x) {
    const uint8_t *marks = k->marks + (size_t)y * k->stride;
    const uint64_t each = GMM_MARK_CLEAR * 0x0101010101010101U;
    uint64_t flip = marks[x] & GMM_MARK_CLEAR ? each : 0;
    for (x = GMM_MAX(x, k->spans[y].from); x < k->spans[y].to; x += 8) {
        uint64_t eight;
        memcpy(&eight, marks + x, sizeof eight);
        if ((eight ^ flip) & each)
            return GMM_MIN(x + __builtin_ctzll((eight ^ flip) & each) / 8, k->src->width);
    }
    return flip ? k->src->width : GMM_MIN(x, k->src->width);
}

static void find_runs(const gmm_keying *k, layout *l) {
    int width = k->src->width, height = k->src->height;
    GMM_PUSH(l->runs, ((run){.y = -1}));
    for (int y = 0, above = 1; y < height; y++) {
        int first = (int)l->runs.count;
        for (int x = 0, to; x < width; x = to) {
            to = next_change(k, y, x);
            if (!(k->marks[y * k->stride + x] & GMM_MARK_CLEAR))
                continue;
            int own = (int)l->runs.count;
            bool outside = !x || !y || to == width || y == height - 1;
            GMM_PUSH(l->runs, ((run){y, {x, to}, .root = outside ? 0 : own}));
            run *runs = l->runs.items;
            while (above < first && runs[above].span.to <= x)
                above++;
            for (int i = above; i < first && runs[i].span.from < to; i++)
                join(runs, i, own);
        }
        above = first;
    }
}

static layout find_holes(const gmm_keying *k) {
    layout l = {0};
    find_runs(k, &l);
    for (int i = 1; i < (int)l.runs.count; i++) {
        run *r = &l.runs.items[i];
        r->root = root_of(l.runs.items, i);
        if (!r->root)
            continue;
        r->hole = r->root == i ? (int)l.holes.count : l.runs.items[r->root].hole;
        if (r->root == i)
            GMM_PUSH(l.holes, ((hole){.left = r->span.from, .top = r->y}));
        hole *h = &l.holes.items[r->hole];
        h->area += r->span.to - r->span.from, h->bottom = r->y + 1;
        h->left = GMM_MIN(h->left, r->span.from), h->right = GMM_MAX(h->right, r->span.to);
    }
    return l;
}

#define EACH_RUN_OF_A_HOLE(r, l)                                                                   \
    for (const run *r = (l).runs.items; r < (l).runs.items + (l).runs.count; r++)                  \
        if (r->root)

void gmm_key_restore(const gmm_keying *k, int y, gmm_key_span span) {
    size_t count = span.to - span.from;
    memset(k->marks + (size_t)y * k->stride + span.from, 0, count);
    memcpy(gmm_image_at(k->dst, span.from, y), gmm_image_at(k->src, span.from, y),
           count * sizeof(gmm_pixel));
    k->spans[y] = (gmm_key_span){0, k->src->width};
}

void gmm_key_restore_holes(gmm_keying *k) {
    layout l = find_holes(k);
    bool spares_board = k->board.square && k->desc->holes != GMM_KEY_NO;
    EACH_RUN_OF_A_HOLE(r, l) {
        for (int x = r->span.from; spares_board && x < r->span.to; x++) {
            int tone = gmm_board_solid_tone(k, x, r->y);
            l.holes.items[r->hole].dark += tone == GMM_TONE_DARK;
            l.holes.items[r->hole].light += tone == GMM_TONE_LIGHT;
        }
    }
    EACH_RUN_OF_A_HOLE(r, l) {
        const hole *h = &l.holes.items[r->hole];
        if (GMM_MIN(h->dark, h->light) * 8 >= h->area)
            continue;
        gmm_key_restore(k, r->y, r->span);
        if (spares_board && (h->dark + h->light) * 20 > k->board.square * k->board.square &&
            h->area < 4 * k->board.square * k->board.square)
            k->doubts |= GMM_DOUBT_GAP;
    }
    free(l.runs.items);
    free(l.holes.items);
}

static void measure_run(const gmm_keying *k, const run *r, const run *last, hole *h) {
    int line = 3 + GMM_MAX(k->src->width, k->src->height) / 200;
    int middle = r->y * k->stride + (r->span.from + r->span.to) / 2;
    h->ends += 2;
    h->thin_ends += r[-1].y == r->y && !r[-1].root && r->span.from - r[-1].span.to <= line;
    h->thin_ends += r < last && r[1].y == r->y && !r[1].root && r[1].span.from - r->span.to <= line;
    h->lift =
        vec3_add(h->lift, vec3_sub(gmm_marked_color(k, middle), gmm_marked_screen(k, middle)));
}

/* Gaps lie to the side, under arms and between legs, and have the screen's very colour. A large
   hole in the middle, or with only an outline round it, or of another shade, is more likely cloth.
 */
bool gmm_key_has_odd_hole(const gmm_keying *k) {
    layout l = find_holes(k);
    const run *last = l.runs.items + l.runs.count - 1;
    /* The area within the outline, and its centre: the picture's, less the outside's. */
    double area = (double)gmm_image_area(k->src);
    double x = area * k->src->width / 2, y = area * k->src->height / 2;
    for (const run *r = l.runs.items + 1; r <= last; r++) {
        double length = r->span.to - r->span.from;
        if (r->root)
            measure_run(k, r, last, &l.holes.items[r->hole]);
        else
            area -= length, x -= length * (r->span.from + r->span.to) / 2,
                y -= length * (r->y + 0.5);
    }
    bool odd = false;
    for (const hole *h = l.holes.items; h < l.holes.items + l.holes.count; h++) {
        bool central =
            x > h->left * area && x < h->right * area && y > h->top * area && y < h->bottom * area;
        bool off_color =
            !k->screen.uneven && vec3_length(h->lift) > (6 + k->screen.noise) * (float)h->ends / 2;
        odd |= h->area >= 64 && h->area > 0.04 * area &&
               (central || off_color || h->thin_ends * 2 > h->ends);
    }
    free(l.runs.items);
    free(l.holes.items);
    return odd;
}
