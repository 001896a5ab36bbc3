/* Screen that the subject encloses. */
#include "image/stripes.h"
#include "key/passes.h"

typedef struct {
    int area, ends, thin_ends, dark, light;
    int left, right, top, bottom;
    gmm_vec3 lift; /* from the screen, summed over the runs' middles */
} hole;

typedef struct {
    gmm_stripes runs; /* of screen. A label is a hole's number from 1, or 0 for the outside */
    GMM_LIST(hole) holes;
} layout;

/* The first column from x on that is clear, if x is not, or the other way round. */
static int next_change(const gmm_keying *k, int y, int x) {
    const uint8_t *marks = k->marks + (size_t)y * k->stride;
    const uint64_t each = GMM_MARK_CLEAR * GMM_EACH_MARK;
    uint64_t flip = marks[x] & GMM_MARK_CLEAR ? each : 0;
    for (x = GMM_MAX(x, k->spans[y].from); x < k->spans[y].to; x += 8) {
        uint64_t eight = gmm_eight_marks(marks + x);
        if ((eight ^ flip) & each)
            return GMM_MIN(x + __builtin_ctzll((eight ^ flip) & each) / 8, k->src->width);
    }
    return flip ? k->src->width : GMM_MIN(x, k->src->width);
}

/* The first stands for all that is beyond the picture. */
static gmm_stripes find_runs(const gmm_keying *k) {
    int width = k->src->width, height = k->src->height;
    gmm_stripes runs = {0};
    gmm_stripes_add(&runs, -1, 0, width);
    for (int y = 0; y < height; y++)
        for (int x = 0, to; x < width; x = to) {
            to = next_change(k, y, x);
            if (!(k->marks[y * k->stride + x] & GMM_MARK_CLEAR))
                continue;
            gmm_stripes_add(&runs, y, x, to);
            if (!x || to == width || y == height - 1)
                gmm_stripes_join(&runs, 0, (int)runs.count - 1);
        }
    gmm_stripes_connect(&runs, false);
    return runs;
}

static hole *hole_of(const layout *l, const gmm_stripe *r) {
    return &l->holes.items[r->label - 1];
}

static layout find_holes(const gmm_keying *k) {
    layout l = {.runs = find_runs(k)};
    for (int i = 1; i < (int)l.runs.count; i++) {
        gmm_stripe *r = &l.runs.items[i], *root = gmm_stripes_root(&l.runs, i);
        if (r == root)
            GMM_PUSH(l.holes, ((hole){r->area, .left = r->from, .top = r->y}));
        r->label = r == root ? (int)l.holes.count : root->label;
        if (!r->label)
            continue;
        hole *h = hole_of(&l, r);
        h->left = GMM_MIN(h->left, r->from), h->right = GMM_MAX(h->right, r->to),
        h->bottom = r->y + 1;
    }
    return l;
}

#define EACH_RUN_OF_A_HOLE(r, l)                                                                   \
    for (const gmm_stripe *r = (l).runs.items; r < (l).runs.items + (l).runs.count; r++)           \
        if (r->label)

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
        for (int x = r->from; spares_board && x < r->to; x++) {
            int tone = gmm_board_solid_tone(k, x, r->y);
            hole_of(&l, r)->dark += tone == GMM_TONE_DARK;
            hole_of(&l, r)->light += tone == GMM_TONE_LIGHT;
        }
    }
    EACH_RUN_OF_A_HOLE(r, l) {
        const hole *h = hole_of(&l, r);
        if (GMM_MIN(h->dark, h->light) * 8 >= h->area)
            continue;
        gmm_key_restore(k, r->y, (gmm_key_span){r->from, r->to});
        if (spares_board && (h->dark + h->light) * 20 > k->board.square * k->board.square &&
            h->area < 4 * k->board.square * k->board.square)
            k->doubts |= GMM_DOUBT_GAP;
    }
    free(l.runs.items);
    free(l.holes.items);
}

static void measure_run(const gmm_keying *k, const gmm_stripe *r, const gmm_stripe *last, hole *h) {
    int line = 3 + GMM_MAX(k->src->width, k->src->height) / 200;
    int middle = r->y * k->stride + (r->from + r->to) / 2;
    h->ends += 2;
    h->thin_ends += r[-1].y == r->y && !r[-1].label && r->from - r[-1].to <= line;
    h->thin_ends += r < last && r[1].y == r->y && !r[1].label && r[1].from - r->to <= line;
    h->lift =
        vec3_add(h->lift, vec3_sub(gmm_marked_color(k, middle), gmm_marked_screen(k, middle)));
}

/* Gaps lie to the side, under arms and between legs, and have the screen's very colour. A large
   hole in the middle, or with only an outline round it, or of another shade, is more likely cloth.
 */
bool gmm_key_has_odd_hole(const gmm_keying *k) {
    layout l = find_holes(k);
    const gmm_stripe *last = l.runs.items + l.runs.count - 1;
    /* The area within the outline, and its centre: the picture's, less the outside's. */
    double area = (double)gmm_image_area(k->src);
    double x = area * k->src->width / 2, y = area * k->src->height / 2;
    for (const gmm_stripe *r = l.runs.items + 1; r <= last; r++) {
        double length = r->to - r->from;
        if (r->label)
            measure_run(k, r, last, hole_of(&l, r));
        else
            area -= length, x -= length * (r->from + r->to) / 2, y -= length * (r->y + 0.5);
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
