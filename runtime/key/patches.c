/* Loose hair, blur, smoke and veils let the screen through far from the outline. They are patches
   of its hue, and so are green clothes on green. But a mixture has every strength of that hue, from
   the screen's own down to none, where clothes keep to theirs and end at an edge. */
#include "key/soft.h"

enum { BINS = 4, PROBE_STRIDE = 3, LEAST_SPILL = 6 };
enum { SMALL = 100, LARGE = 600 }; /* pixels */
enum { NEARBY = 6 };               /* cells */

static const float LEAST_TINT = 0.12F;

typedef struct {
    size_t from, to;   /* in the list of all patches' pixels */
    int by_tint[BINS]; /* the last counts only colours near the screen's */
    int outer, inner;  /* pixels towards the screen, and towards the rest of the subject */
    float tint, outer_tint, inner_tint; /* sums */
    int dark, gone;                     /* the edge passes cleared those that are gone */
    bool mixed;
} patch;

typedef struct {
    gmm_keying *k;
    gmm_softening *out;
    gmm_mark_list pixels;
    GMM_LIST(patch) patches;
} search;

#define EACH_PATCH(p, s)                                                                           \
    for (patch *p = (s)->patches.items; p < (s)->patches.items + (s)->patches.count; p++)

/* The share of the screen's hue that a pixel has, or 0, where the screen has so much. */
static float tint_at(const gmm_keying *k, int at, float full) {
    float spill = gmm_marked_spill(k, at);
    return spill < LEAST_SPILL ? 0 : spill / full;
}

/* The nearest cell is exact enough to judge a whole patch by. */
static gmm_vec3 screen_near(const gmm_keying *k, int at) {
    const gmm_color_grid *field = &k->screen.field;
    return field->colors[gmm_grid_cell(field, at % k->stride, at / k->stride)];
}

static float full_at(const gmm_keying *k, int at) {
    return gmm_soft_full_spill(k, screen_near(k, at));
}

static int bin_of(const gmm_keying *k, gmm_vec3 color, gmm_vec3 screen, float tint) {
    if (tint < 0.7F)
        return tint < 0.3F ? 0 : tint < 0.5F ? 1 : 2;
    /* A shadow has only the room's light, which may be of another colour. */
    float slack =
        k->screen.uneven && vec3_largest(color) < 0.9F * vec3_largest(screen) ? 0.4F : 0.25F;
    return gmm_key_off_shade(color, screen) < slack * gmm_screen_spill(&k->screen, screen)
               ? BINS - 1
               : 2;
}

static int area_of(const patch *p) {
    return (int)(p->to - p->from);
}

/* It lies between strands of the subject, or along its side. */
static bool is_streak(const patch *p) {
    return p->inner * 2 > p->outer && area_of(p) < 4 * (p->inner + p->outer);
}

/* A band along the subject's side, no deeper than the screen's light reaches. */
static bool is_rim(const gmm_keying *k, const patch *p, int length) {
    float deepest = 2 + 0.01F * GMM_MAX(k->src->width, k->src->height);
    return k->screen.uneven && p->inner * 2 > p->outer && area_of(p) < deepest * length;
}

/* Black things mirror the screen. That is dark right up to the outline, where a mixture fades. */
static bool is_sheen(const gmm_keying *k, const patch *p) {
    return p->dark * 5 > area_of(p) * 4 && is_rim(k, p, GMM_MIN(p->inner, p->outer));
}

/* What is left of a crease or a shadow. */
static bool is_cloth(const gmm_keying *k, const patch *p) {
    return k->screen.uneven && p->tint > 0.7F * area_of(p) && p->by_tint[BINS - 1] * 4 > area_of(p);
}

static int fewest_by_tint(const patch *p) {
    return GMM_MIN(GMM_MIN(p->by_tint[0], p->by_tint[1]), p->by_tint[2]);
}

/* It lies all along the subject. On a dull screen, most of a glow still has the full hue. */
static bool is_glow(const patch *p) {
    return area_of(p) >= LARGE && p->outer_tint > 0.75F * p->outer &&
           p->inner_tint < 0.24F * p->inner && p->inner * 3 > p->outer * 2 &&
           fewest_by_tint(p) * 12 >= area_of(p);
}

static bool is_mixture(const gmm_keying *k, const patch *p) {
    int area = area_of(p), fewest = fewest_by_tint(p);
    int most = GMM_MAX(GMM_MAX(p->by_tint[0], p->by_tint[1]), p->by_tint[2]);
    float outer = p->outer_tint / GMM_MAX(p->outer, 1),
          inner = p->inner_tint / GMM_MAX(p->inner, 1);
    bool reaches_screen = GMM_MIN(fewest, p->by_tint[BINS - 1]) * 25 >= area;
    bool fades_inward = fewest * (is_streak(p) ? 16 : 7) >= area && p->inner * 2 > p->outer &&
                        inner < 0.24F && outer > inner + 0.18F;
    /* Thin smoke never loses the hue, but it starts from the screen's colour, with no edge. */
    bool is_haze = area >= LARGE && outer > 0.75F && p->tint > 0.45F * area &&
                   p->tint < (outer - 0.1F) * area && p->by_tint[BINS - 1] * 10 > area;
    return area >= 16 && !is_sheen(k, p) &&
           (is_cloth(k, p) || is_haze || is_glow(p) ||
            (most * 10 < area * 7 && (reaches_screen || fades_inward)));
}

static void survey_patch(search *s, int start) {
    const gmm_keying *k = s->k;
    if (s->out->state[start] || !gmm_soft_is_deep(k, start) ||
        tint_at(k, start, full_at(k, start)) < LEAST_TINT)
        return;
    patch p = {.from = s->pixels.count};
    s->out->state[start] = GMM_SOFT_PATCH;
    GMM_PUSH(s->pixels, start);
    for (size_t i = p.from; i < s->pixels.count; i++) {
        int at = s->pixels.items[i];
        gmm_vec3 color = gmm_marked_color(k, at), screen = screen_near(k, at);
        float full = gmm_soft_full_spill(k, screen), tint = tint_at(k, at, full);
        p.by_tint[bin_of(k, color, screen, tint)]++, p.tint += tint;
        p.gone += k->shadowed && !gmm_marked_pixel(k, k->dst, at)->a;
        p.dark += k->screen.uneven && vec3_largest(color) < 0.5F * vec3_largest(screen);
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, at, side);
            if (s->out->state[next] || !gmm_mark_is_kept(k, next))
                continue;
            if (tint_at(k, next, full) < LEAST_TINT) {
                p.inner++, p.inner_tint += tint;
            } else if (!gmm_soft_is_deep(k, next)) {
                p.outer++, p.outer_tint += tint;
            } else {
                s->out->state[next] = GMM_SOFT_PATCH;
                GMM_PUSH(s->pixels, next);
            }
        }
    }
    p.to = s->pixels.count;
    bool was_shadow = p.gone * 10 > area_of(&p) * 7 && p.inner * 3 >= p.outer;
    if (!was_shadow)
        GMM_PUSH(s->patches, p);
}

/* Looks just beyond the depth of a sharp edge, so that a picture with no other costs little. */
static void probe_outline(search *s, float least) {
    const gmm_keying *k = s->k;
    gmm_mark_list hits = {0};
    for (size_t i = 0; i < k->outline.count; i += PROBE_STRIDE) {
        gmm_marked_prefetch(k, &k->outline, i);
        for (int side = 0, at = k->outline.items[i]; side < 4; side++) {
            int step = gmm_mark_beside(k, 0, side), inside = at - GMM_SOFT_DEPTH * step;
            if (k->marks[at + step] & GMM_MARK_CLEAR && gmm_soft_is_deep(k, inside) &&
                gmm_marked_spill(k, inside) >= LEAST_SPILL &&
                tint_at(k, inside, full_at(k, inside)) >= least)
                GMM_PUSH(hits, inside);
        }
    }
    /* On a clean screen, a few are only the corners of a sharp outline. */
    bool worthwhile = k->screen.uneven || hits.count * PROBE_STRIDE * 50 > k->outline.count;
    if (hits.count && worthwhile)
        s->out->state = GMM_NEW(uint8_t, (size_t)k->stride * (k->src->height + 2)) + k->stride;
    for (size_t i = 0; worthwhile && i < hits.count; i++)
        survey_patch(s, hits.items[i]);
    free(hits.items);
}

static void survey_subject(search *s) {
    const gmm_keying *k = s->k;
    gmm_mark_list tinted = {0};
    for (int y = 0; y < k->src->height; y++) {
        tinted.count = 0;
        GMM_SIMD_CALL(gmm_key_collect_tinted)(k, y, LEAST_SPILL, &tinted);
        for (size_t i = 0; i < tinted.count; i++)
            survey_patch(s, tinted.items[i]);
    }
    free(tinted.items);
}

static bool is_plain_mixture(const patch *p) {
    return area_of(p) >= LARGE && p->by_tint[BINS - 1] * 10 > area_of(p);
}

static void mix_patch(search *s, patch *p) {
    p->mixed = true;
    for (size_t i = p->from; i < p->to; i++)
        gmm_soft_mix_in(s->out, s->pixels.items[i]);
    if (!is_plain_mixture(p) && !is_streak(p) && !is_glow(p) &&
        (size_t)area_of(p) * 100 > gmm_image_area(s->k->src))
        s->k->doubts |= GMM_DOUBT_SHEER;
}

/* A glow may close round a gap. Its hue then fades out on all sides, where paint ends at an edge.
 */
static bool is_pool(const patch *p) {
    return !p->outer && area_of(p) >= SMALL && p->inner_tint < 0.18F * p->inner &&
           fewest_by_tint(p) * 6 > area_of(p);
}

/* Strands cut a mixture into pieces, most too small to judge. They go with the larger ones nearby.
 */
static void adopt_neighbours(search *s) {
    const gmm_keying *k = s->k;
    const gmm_color_grid *grid = &s->out->subject;
    uint8_t *near = GMM_NEW(uint8_t, gmm_grid_count(grid));
    for (size_t i = 0; i < s->out->mixed.count; i++)
        near[gmm_soft_cell(s->out, s->out->mixed.items[i])] = NEARBY;
    for (int ring = NEARBY; ring > 1; ring--)
        for (int cell = 0; cell < gmm_grid_count(grid); cell++)
            for (int side = 0; near[cell] == ring && side < 4; side++) {
                int other = gmm_grid_beside(grid, cell, side);
                if (other >= 0 && !near[other])
                    near[other] = ring - 1;
            }
    size_t sure = s->out->mixed.count;
    EACH_PATCH(p, s) {
        size_t area = p->to - p->from, nearby = 0;
        for (size_t i = p->from; i < p->to; i++)
            nearby += near[gmm_soft_cell(s->out, s->pixels.items[i])] > 0;
        bool bright = k->screen.uneven && p->tint > 0.55F * (float)area;
        if (!p->mixed && area < sure && !is_sheen(k, p) &&
            (bright || (is_pool(p) && area * 4 < sure) ||
             (nearby * 2 > area && (is_streak(p) || is_mixture(k, p)))))
            mix_patch(s, p);
    }
    free(near);
}

/* A real screen throws its light on the subject's sides, where it fades towards the front. */
static bool is_spilt(const gmm_keying *k, const patch *p) {
    bool fades = p->tint < 0.4F * area_of(p) && p->inner_tint < 0.18F * p->inner;
    return is_sheen(k, p) || (fades && p->outer && is_rim(k, p, p->inner));
}

/* And on whatever pale thing faces it. That is too faint to be the subject's own colour. */
static bool is_lit(const gmm_keying *k, const patch *p) {
    return k->screen.uneven && p->tint < 0.22F * area_of(p) && p->dark * 2 < area_of(p);
}

typedef struct {
    size_t mixed, painted;
} areas;

static areas add_up(const search *s) {
    areas sum = {0};
    EACH_PATCH(p, s) {
        if (is_mixture(s->k, p))
            sum.mixed += area_of(p);
        else if (!is_spilt(s->k, p) && !(is_streak(p) && area_of(p) < LARGE) && !is_lit(s->k, p))
            sum.painted += area_of(p);
    }
    return sum;
}

/* Compression smears a narrow gap into a small mixture, which the edge passes know better. And on a
   subject that has the hue itself, only a plain case counts. */
static void choose_mixtures(search *s, areas sum) {
    gmm_keying *k = s->k;
    int least = sum.mixed * 4 > k->outline.count * 3 ? 0 : k->screen.uneven ? SMALL : LARGE;
    EACH_PATCH(p, s) {
        if (is_mixture(k, p) &&
            (is_plain_mixture(p) || (is_cloth(k, p) && p->inner * 3 < p->outer) ||
             (sum.mixed > sum.painted && area_of(p) >= least)))
            mix_patch(s, p);
    }
}

void gmm_soft_find_patches(gmm_softening *out) {
    search s = {out->k, .out = out};
    probe_outline(&s, s.k->screen.uneven ? LEAST_TINT : 0.45F);
    if (add_up(&s).mixed >= GMM_MAX(SMALL, s.k->outline.count / (s.k->screen.uneven ? 20 : 5)))
        survey_subject(&s);
    areas sum = add_up(&s);
    choose_mixtures(&s, sum);
    if (out->mixed.count)
        adopt_neighbours(&s);
    EACH_PATCH(p, &s) {
        bool spilt = is_spilt(s.k, p) ||
                     (sum.mixed > sum.painted &&
                      (is_mixture(s.k, p) || (out->mixed.count && p->outer && is_streak(p))));
        for (size_t i = p->from; spilt && !p->mixed && i < p->to; i++)
            GMM_PUSH(out->spilt, s.pixels.items[i]);
    }
    free(s.pixels.items);
    free(s.patches.items);
}
