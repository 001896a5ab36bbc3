/* The screen's field is too coarse to hold a shadow that hugs the subject. Against the lit screen,
   that shadow is a dark edge. So edges are weighed against a finer field, which along the outline
   is the mean of what was cleared there. */
#include "key/passes.h"

enum { FINER = 4, LEAST_CELL = 3 };
enum { REACH = 2 };  /* cells, from the outline */
enum { ROUNDS = 6 }; /* each follows a shadow a little further in */
enum { TAPS = 3 };   /* along a cell's side */
enum { TRIED = GMM_MARK_QUEUED };

typedef struct {
    gmm_vec3 sum;
    float count;
    float darkest; /* of the screen in the cells around */
    int round, blended,
        lined; /* the last rounds that took the sum, blended it, and met the outline */
} tally;

typedef struct {
    const gmm_keying *k;
    gmm_color_grid grid;
    tally *tallies;
    int round;
} survey;

static const tally *tally_of(const survey *s, int column, int row) {
    const gmm_keying *k = s->k;
    tally *t = &s->tallies[row * s->grid.columns + column];
    if (t->round == s->round)
        return t;
    t->round = s->round, t->sum = (gmm_vec3){0}, t->count = 0;
    for (int tap = 0, cell = s->grid.cell; tap < TAPS * TAPS; tap++) {
        int x =
            GMM_MIN(column * cell + (tap % TAPS * 2 + 1) * cell / (2 * TAPS), k->src->width - 1);
        int y = GMM_MIN(row * cell + (tap / TAPS * 2 + 1) * cell / (2 * TAPS), k->src->height - 1);
        if (k->marks[y * k->stride + x] & GMM_MARK_CLEAR)
            t->sum = vec3_add(t->sum, gmm_key_rgb(*gmm_image_at(k->src, x, y))), t->count++;
    }
    return t;
}

#define EACH_CELL_AROUND(grid, u, v, column, row)                                                  \
    for (int v = GMM_MAX((row)-REACH, 0); v <= GMM_MIN((row) + REACH, (grid).rows - 1); v++)       \
        for (int u = GMM_MAX((column)-REACH, 0);                                                   \
             u <= GMM_MIN((column) + REACH, (grid).columns - 1); u++)

/* The nearest screen counts far more than the next, since a shadow changes quickly. */
static void blend(const survey *s, int column, int row) {
    static const float WEIGHTS[] = {0.01F, 0.15F, 1, 0.15F, 0.01F};
    int cell = row * s->grid.columns + column;
    if (s->tallies[cell].blended == s->round)
        return;
    s->tallies[cell].blended = s->round;
    float total = 1e-5F, darkest = 255;
    gmm_vec3 sum = vec3_scale(s->grid.colors[cell], total);
    EACH_CELL_AROUND(s->grid, u, v, column, row) {
        const tally *t = tally_of(s, u, v);
        float weight = WEIGHTS[u - column + REACH] * WEIGHTS[v - row + REACH];
        sum = vec3_step(sum, t->sum, weight), total += weight * t->count;
        if (t->count > 2)
            darkest = GMM_MIN(darkest, vec3_largest(t->sum) / t->count);
    }
    s->tallies[cell].darkest = darkest;
    s->grid.colors[cell] = vec3_scale(sum, 1 / total);
}

static gmm_vec3 lit_at(const survey *s, int column, int row) {
    int cell = s->grid.cell;
    return gmm_screen_at(&s->k->screen, column * cell + cell / 2, row * cell + cell / 2);
}

/* Where the field is right already, the faint start of a soft edge would only lead it astray. */
static bool is_shadowed(const survey *s, int column, int row) {
    gmm_vec3 sum = {0};
    float count = 0;
    for (int side = -1; side < 4; side++) {
        int u = column + (side == 0) - (side == 1), v = row + (side == 2) - (side == 3);
        if (u < 0 || v < 0 || u == s->grid.columns || v == s->grid.rows)
            continue;
        const tally *t = tally_of(s, u, v);
        sum = vec3_add(sum, t->sum), count += t->count;
    }
    gmm_vec3 lit = lit_at(s, column, row);
    float apart = vec3_length(vec3_step(sum, lit, -count));
    return count > TAPS * TAPS && apart > 0.4F * s->k->tolerance * count &&
           gmm_key_off_shade(sum, lit) < 0.5F * apart;
}

static tally *tally_at(const survey *s, int at) {
    return &s->tallies[gmm_grid_cell(&s->grid, at % s->k->stride, at / s->k->stride)];
}

/* The cell of a pixel, if no other has led to it in this round, or -1. */
static int new_cell(const survey *s, int at) {
    tally *t = tally_at(s, at);
    if (t->lined == s->round)
        return -1;
    t->lined = s->round;
    return (int)(t - s->tallies);
}

static void blend_around(const survey *s, int cell) {
    int column = cell % s->grid.columns, row = cell / s->grid.columns;
    EACH_CELL_AROUND(s->grid, u, v, column, row) {
        blend(s, u, v);
    }
}

/* False if hardly any of the outline is in shadow. */
static bool start_field(const survey *s) {
    const gmm_keying *k = s->k;
    const gmm_color_grid *grid = &s->grid;
    gmm_mark_list shadowed = {0};
    size_t total = 0;
    for (size_t i = 0; i < k->outline.count; i++) {
        int cell = new_cell(s, k->outline.items[i]);
        total += cell >= 0;
        if (cell >= 0 && is_shadowed(s, cell % grid->columns, cell / grid->columns))
            GMM_PUSH(shadowed, cell);
    }
    bool any = shadowed.count * 25 > total;
    for (int row = 0; any && row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            grid->colors[row * grid->columns + column] = lit_at(s, column, row);
    for (size_t i = 0; any && i < shadowed.count; i++)
        blend_around(s, shadowed.items[i]);
    free(shadowed.items);
    return any;
}

/* In a shadow all colours lie closer together. */
static bool matches(const gmm_keying *k, gmm_vec3 color, gmm_vec3 here) {
    float full = gmm_screen_spill(&k->screen, here);
    return gmm_screen_spill(&k->screen, color) > 0.7F * full &&
           gmm_key_distance(color, here) < GMM_MIN(k->tolerance, 0.5F * full);
}

/* A sharp shadow's own edge is too quick for any field. But it is no darker than the shadow. */
static bool is_penumbra(const gmm_keying *k, gmm_vec3 color, gmm_vec3 lit, float darkest) {
    return darkest < 0.8F * vec3_largest(lit) && vec3_largest(color) > 0.95F * darkest &&
           gmm_key_off_shade(color, lit) < 0.6F * k->tolerance;
}

static bool clear_if_screen(const survey *s, int at) {
    const gmm_keying *k = s->k;
    int x = at % k->stride, y = at / k->stride;
    const tally *t = tally_at(s, at);
    gmm_vec3 color = gmm_key_rgb(*gmm_image_at(k->src, x, y));
    if (!t->blended || gmm_screen_spill(&k->screen, color) < 8)
        return false;
    gmm_vec3 lit = gmm_screen_at(&k->screen, x, y);
    if (!gmm_screen_has_hue(&k->screen, color, lit))
        return false;
    bool plain = matches(k, color, gmm_grid_at(&s->grid, x, y));
    if (!plain && !is_penumbra(k, color, lit, t->darkest))
        return false;
    k->marks[at] = (k->marks[at] & ~GMM_MARK_SHADED) | (plain ? 0 : GMM_MARK_SHADED);
    gmm_key_clear(k, at);
    return true;
}

static gmm_mark_list follow(survey *s) {
    const gmm_keying *k = s->k;
    gmm_mark_list cleared = {0}, front = {0}, stopped = {0};
    for (size_t i = 0; i < k->outline.count; i++)
        GMM_PUSH(front, k->outline.items[i]);
    for (size_t first = 0; s->round <= ROUNDS; first = cleared.count) {
        for (size_t i = 0; i < front.count; i++) {
            int at = front.items[i];
            if (!gmm_mark_is_kept(k, at) || k->marks[at] & TRIED)
                continue;
            if (!clear_if_screen(s, at)) {
                k->marks[at] |= TRIED;
                GMM_PUSH(stopped, at);
                continue;
            }
            GMM_PUSH(cleared, at);
            for (int side = 0; side < 4; side++)
                GMM_PUSH(front, gmm_mark_beside(k, at, side));
        }
        s->round++, front.count = 0;
        for (size_t i = first; i < cleared.count; i++) {
            int cell = new_cell(s, cleared.items[i]);
            if (cell >= 0)
                blend_around(s, cell);
        }
        for (size_t i = 0; i < stopped.count; i++) {
            int at = stopped.items[i];
            k->marks[at] &= ~TRIED;
            if (tally_at(s, at)->blended == s->round)
                GMM_PUSH(front, at);
        }
        stopped.count = 0;
    }
    free(front.items);
    free(stopped.items);
    return cleared;
}

/* Whether a shadow goes on darkening where the subject is taken to begin. */
static bool fades_into_subject(const gmm_keying *k, int at) {
    for (int side = 0; side < 4; side++) {
        int step = gmm_mark_beside(k, 0, side), out = at + 2 * step, in = at - 3 * step;
        if (!(k->marks[at + step] & k->marks[out] & GMM_MARK_CLEAR) || !gmm_mark_is_kept(k, in))
            continue;
        gmm_vec3 shadow = gmm_marked_color(k, out), inside = gmm_marked_color(k, in);
        return gmm_marked_is_dark(k, out) && gmm_key_distance(shadow, inside) < 20;
    }
    return false;
}

static bool has_lost_edge(const gmm_keying *k, const gmm_mark_list *outline) {
    size_t lost = 0, total = 0;
    for (size_t i = 0; i < outline->count; i += gmm_sample_step(outline, 1024))
        total++, lost += fades_into_subject(k, outline->items[i]);
    return lost * 75 > total;
}

bool gmm_key_unmix_in_shadow(gmm_keying *k, gmm_pool *pool) {
    gmm_color_grid lit = k->screen.field;
    int cell = GMM_MAX(lit.cell / FINER, LEAST_CELL);
    survey s = {k, gmm_grid_new(k->src->width, k->src->height, cell), .round = 1};
    s.tallies = GMM_NEW(tally, gmm_grid_count(&s.grid));
    bool shadowed = start_field(&s);
    if (shadowed) {
        gmm_mark_list cleared = follow(&s);
        gmm_mark_list outline = gmm_key_find_outline(k);
        k->doubts |= has_lost_edge(k, &outline) ? GMM_DOUBT_SHADOW : 0;
        k->screen.field = s.grid;
        gmm_key_unmix_edges(k, &outline, pool);
        k->screen.field = lit;
        /* Hair and blur shade the screen too, and are told by all of their pixels. */
        for (size_t i = 0; i < cleared.count; i++)
            k->marks[cleared.items[i]] &= ~GMM_MARK_CLEAR;
        free(cleared.items);
        free(outline.items);
    }
    free(s.tallies);
    free(s.grid.colors);
    return shadowed;
}
