/* Loose hair, blur, smoke and veils let the screen through far from the outline. They are patches
   of its hue, and so are green clothes on green. But a mixture has every strength of that hue,
   right up to the screen's own colour, where clothes keep to theirs. A mixture is unmixed by its
   share of the hue, against the subject's colour where it ends. */
#include "key/passes.h"

enum { DEPTH = 3, FRINGE = 12, BINS = 4, BATCH = 1024, PROBE_STRIDE = 3, LEAST_SPILL = 6 };
enum { SMALL = 100, LARGE = 600 };
enum { UNSEEN, PATCH, SPILT, MIXED };

static const float LEAST_TINT = 0.12F;

typedef struct {
    size_t from, to;   /* in the list of all patches' pixels */
    int by_tint[BINS]; /* the last counts only colours near the screen's */
    int outer, inner;  /* pixels towards the screen, and towards the rest of the subject */
    float tint, outer_tint, inner_tint; /* sums */
    bool mixed;
} patch;

typedef struct {
    gmm_keying *k;
    uint8_t *state; /* laid out as the marks are */
    gmm_mark_list pixels, mixed;
    GMM_LIST(patch) patches;
    gmm_color_grid subject;
} softening;

#define EACH_PATCH(p, s)                                                                           \
    for (patch *p = (s)->patches.items; p < (s)->patches.items + (s)->patches.count; p++)

/* Further from the screen than a sharp edge, however compressed, takes its colour. */
static bool is_deep(const gmm_keying *k, int at) {
    int around = k->marks[at];
    for (int reach = 1; reach <= DEPTH; reach++)
        around |= gmm_marks_around(k, at, reach);
    return !(around & GMM_MARK_CLEAR) && gmm_mark_is_kept(k, at);
}

static float spill_at(const gmm_keying *k, int at) {
    return gmm_screen_spill(&k->screen, gmm_marked_color(k, at));
}

/* The share of the screen's hue that a pixel has, or 0. */
static float tint_at(const gmm_keying *k, int at) {
    float spill = spill_at(k, at);
    return spill < LEAST_SPILL
               ? 0
               : spill / GMM_MAX(gmm_screen_spill(&k->screen, gmm_marked_screen(k, at)), 24);
}

static int bin_of(const gmm_keying *k, int at, float tint) {
    if (tint < 0.7F)
        return tint < 0.3F ? 0 : tint < 0.5F ? 1 : 2;
    gmm_vec3 screen = gmm_marked_screen(k, at);
    float off = gmm_key_off_shade(gmm_marked_color(k, at), screen);
    return off < 0.25F * gmm_screen_spill(&k->screen, screen) ? BINS - 1 : 2;
}

static int area_of(const patch *p) {
    return (int)(p->to - p->from);
}

/* It lies between strands of the subject, or along its side. */
static bool is_streak(const patch *p) {
    return p->inner * 2 > p->outer && area_of(p) < 4 * (p->inner + p->outer);
}

static bool is_mixture(const gmm_keying *k, const patch *p) {
    int area = area_of(p), fewest = area, most = 0;
    for (int i = 0; i < BINS - 1; i++)
        fewest = GMM_MIN(fewest, p->by_tint[i]), most = GMM_MAX(most, p->by_tint[i]);
    float outer = p->outer_tint / GMM_MAX(p->outer, 1),
          inner = p->inner_tint / GMM_MAX(p->inner, 1);
    bool reaches_screen = GMM_MIN(fewest, p->by_tint[BINS - 1]) * 25 >= area;
    bool fades_inward = fewest * (is_streak(p) ? 16 : 7) >= area && p->inner * 2 > p->outer &&
                        inner < 0.24F && outer > inner + 0.18F;
    bool is_cloth = k->screen.uneven && p->tint > 0.7F * area;
    return area >= 16 && (is_cloth || (most * 10 < area * 7 && (reaches_screen || fades_inward)));
}

static void survey_patch(softening *s, int start) {
    const gmm_keying *k = s->k;
    if (!is_deep(k, start) || s->state[start] || tint_at(k, start) < LEAST_TINT)
        return;
    patch p = {.from = s->pixels.count};
    s->state[start] = PATCH;
    GMM_PUSH(s->pixels, start);
    for (size_t i = p.from; i < s->pixels.count; i++) {
        int at = s->pixels.items[i];
        float tint = tint_at(k, at);
        p.by_tint[bin_of(k, at, tint)]++, p.tint += tint;
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, at, side);
            if (s->state[next] || !gmm_mark_is_kept(k, next))
                continue;
            if (tint_at(k, next) < LEAST_TINT) {
                p.inner++, p.inner_tint += tint;
            } else if (!is_deep(k, next)) {
                p.outer++, p.outer_tint += tint;
            } else {
                s->state[next] = PATCH;
                GMM_PUSH(s->pixels, next);
            }
        }
    }
    p.to = s->pixels.count;
    GMM_PUSH(s->patches, p);
}

/* Looks just beyond the depth of a sharp edge, so that a picture with no other costs little. */
static void probe_outline(softening *s, float least) {
    const gmm_keying *k = s->k;
    for (size_t i = 0; i < k->outline.count; i += PROBE_STRIDE)
        for (int side = 0, at = k->outline.items[i]; side < 4; side++) {
            int step = gmm_mark_beside(k, 0, side), inside = at - DEPTH * step;
            if (k->marks[at + step] & GMM_MARK_CLEAR && gmm_mark_is_kept(k, inside) &&
                tint_at(k, inside) >= least)
                survey_patch(s, inside);
        }
}

static void survey_subject(softening *s) {
    const gmm_keying *k = s->k;
    for (int y = 0; y < k->src->height; y++)
        for (int x = k->spans[y].from; x < k->spans[y].to; x++)
            if (gmm_screen_spill(&k->screen, gmm_key_rgb(*gmm_image_at(k->src, x, y))) >=
                LEAST_SPILL)
                survey_patch(s, y * k->stride + x);
}

static void mix_in(softening *s, int at) {
    s->state[at] = MIXED;
    GMM_PUSH(s->mixed, at);
}

static void mix_patch(softening *s, patch *p) {
    p->mixed = true;
    for (size_t i = p->from; i < p->to; i++)
        mix_in(s, s->pixels.items[i]);
}

static int cell_of(const softening *s, int at) {
    return gmm_grid_cell(&s->subject, at % s->k->stride, at / s->k->stride);
}

/* Strands cut a mixture into pieces, most too small to judge. They go with the larger ones nearby.
 */
static void adopt_neighbours(softening *s) {
    const gmm_keying *k = s->k;
    const gmm_color_grid *grid = &s->subject;
    uint8_t *near = GMM_NEW(uint8_t, gmm_grid_count(grid));
    enum { REACH = 6 };
    for (size_t i = 0; i < s->mixed.count; i++)
        near[cell_of(s, s->mixed.items[i])] = REACH;
    for (int ring = REACH; ring > 1; ring--)
        for (int cell = 0; cell < gmm_grid_count(grid); cell++)
            for (int side = 0; near[cell] == ring && side < 4; side++) {
                int other = gmm_grid_beside(grid, cell, side);
                if (other >= 0 && !near[other])
                    near[other] = ring - 1;
            }
    size_t sure = s->mixed.count;
    EACH_PATCH(p, s) {
        size_t area = p->to - p->from, nearby = 0;
        for (size_t i = p->from; i < p->to; i++)
            nearby += near[cell_of(s, s->pixels.items[i])] > 0;
        bool bright = k->screen.uneven && p->tint > 0.55F * (float)area;
        if (!p->mixed && area < sure && (bright || (nearby * 2 > area && is_streak(p))))
            mix_patch(s, p);
    }
    free(near);
}

/* The networks may have given alpha to what was marked clear. */
static bool is_seen(const gmm_keying *k, int at) {
    return gmm_mark_is_kept(k, at) ||
           (!(k->marks[at] & GMM_MARK_OUTSIDE) && gmm_marked_pixel(k, k->dst, at)->a);
}

/* Takes in the rim out to the screen. Inward, a mixture goes on after the hue has gone, for as long
   as its colour keeps moving away from the screen's. */
static void widen(softening *s) {
    const gmm_keying *k = s->k;
    size_t from = 0;
    for (int ring = 0; from < s->mixed.count; ring++)
        for (size_t end = s->mixed.count; from < end; from++) {
            int at = s->mixed.items[from];
            float here = spill_at(k, at);
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, at, side);
                if (s->state[next] || !is_seen(k, next))
                    continue;
                float there = spill_at(k, next);
                if (there > 0 ? ring < FRINGE || there < here : there < here - 1)
                    mix_in(s, next);
            }
        }
}

/* The subject's own colour is what lies just beyond the mixture. */
static void find_subject(softening *s) {
    const gmm_keying *k = s->k;
    const gmm_color_grid *grid = &s->subject;
    int count = gmm_grid_count(grid);
    float *weights = GMM_NEW(float, count);
    bool *known = GMM_NEW(bool, count);
    for (size_t i = 0; i < s->mixed.count; i++)
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, s->mixed.items[i], side);
            if (s->state[next] || !is_deep(k, next) || spill_at(k, next) > 0)
                continue;
            int cell = cell_of(s, next);
            grid->colors[cell] = vec3_add(grid->colors[cell], gmm_marked_color(k, next));
            weights[cell]++;
        }
    for (int cell = 0; cell < count; cell++) {
        known[cell] = weights[cell] > 0;
        grid->colors[cell] = vec3_scale(grid->colors[cell], 1 / GMM_MAX(weights[cell], 1));
    }
    gmm_grid_fill(grid, known);
    free(weights);
    free(known);
}

static float ramp(float value, float low, float high) {
    return GMM_CLAMP((value - low) / (high - low), 0, 1);
}

static gmm_pixel as_pixel(gmm_vec3 color, float alpha) {
    color = vec3_scale(color, 1.0F / 255);
    return (gmm_pixel){gmm_byte(color.x), gmm_byte(color.y), gmm_byte(color.z), gmm_byte(alpha)};
}

static gmm_pixel unmix(const softening *s, int x, int y) {
    const gmm_keying *k = s->k;
    gmm_pixel pixel = *gmm_image_at(k->src, x, y);
    gmm_vec3 color = gmm_key_rgb(pixel), screen = gmm_screen_at(&k->screen, x, y);
    gmm_vec3 own = gmm_grid_at(&s->subject, x, y);
    gmm_vec3 lift = vec3_sub(color, screen), whole = vec3_sub(own, screen);
    float full = GMM_MAX(gmm_screen_spill(&k->screen, screen), 24);
    float spill = gmm_screen_spill(&k->screen, color);
    /* The hue says how much is subject at most, and the subject's colour how much if it fits. */
    float by_hue = GMM_CLAMP(1 - spill / full, 0, 1);
    float along = GMM_CLAMP(vec3_dot(lift, whole) / (vec3_dot(whole, whole) + 1), 0, 1);
    float misfit = gmm_key_distance(lift, vec3_scale(whole, along));
    float least = (full - spill) / (full - GMM_MIN(gmm_screen_spill(&k->screen, own), 0));
    float fit = 1 - ramp(misfit, 8, 32);
    float alpha = by_hue + fit * (GMM_CLAMP(along, GMM_MIN(least, by_hue), by_hue) - by_hue);
    float faintest = k->screen.uneven ? 0.12F : 0.03F; /* cloth varies that much by itself */
    if (alpha <= faintest || k->marks[y * k->stride + x] & GMM_MARK_CLEAR)
        return (gmm_pixel){0};
    gmm_vec3 pure = vec3_mix(screen, color, 1 / alpha);
    pure = vec3_min(vec3_max(pure, vec3(0, 0, 0)), vec3(255, 255, 255));
    pure =
        vec3_mix(own, pure, ramp(alpha, 0, 0.6F)); /* dividing by a small alpha magnifies noise */
    return as_pixel(gmm_key_despill(k, pure, 0), ramp(alpha, faintest, 0.94F) * pixel.a / 255);
}

static void unmix_batch(void *context, size_t batch) {
    const softening *s = context;
    for (size_t i = batch * BATCH; i < GMM_MIN((batch + 1) * BATCH, s->mixed.count); i++) {
        int x = s->mixed.items[i] % s->k->stride, y = s->mixed.items[i] / s->k->stride;
        *gmm_image_at(s->k->dst, x, y) = unmix(s, x, y);
    }
}

/* A real screen throws its light on the subject's sides, where it fades towards the front. */
static bool is_spilt(const gmm_keying *k, const patch *p) {
    float area = (float)area_of(p), deepest = 2 + 0.01F * GMM_MAX(k->src->width, k->src->height);
    return k->screen.uneven && p->outer && p->inner * 2 > p->outer && p->tint < 0.4F * area &&
           p->inner_tint < 0.18F * p->inner && area < deepest * p->inner;
}

static void take_spill(softening *s, const patch *p) {
    const gmm_keying *k = s->k;
    gmm_mark_list spilt = {0};
    for (size_t i = p->from; i < p->to; i++)
        GMM_PUSH(spilt, s->pixels.items[i]);
    size_t from = 0;
    for (int ring = 0; ring < FRINGE; ring++)
        for (size_t end = spilt.count; from < end; from++)
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, spilt.items[from], side);
                if (!s->state[next] && gmm_mark_is_kept(k, next) && spill_at(k, next) > 0) {
                    s->state[next] = SPILT;
                    GMM_PUSH(spilt, next);
                }
            }
    for (size_t i = 0; i < spilt.count; i++) {
        gmm_pixel *pixel = gmm_marked_pixel(k, k->dst, spilt.items[i]);
        *pixel = as_pixel(gmm_key_despill(k, gmm_key_rgb(*pixel), 0), pixel->a * (1.0F / 255));
    }
    free(spilt.items);
}

typedef struct {
    size_t mixed, painted;
} areas;

static areas add_up(const softening *s) {
    areas sum = {0};
    EACH_PATCH(p, s) {
        if (is_mixture(s->k, p))
            sum.mixed += area_of(p);
        else if (!is_spilt(s->k, p) && !(is_streak(p) && area_of(p) < LARGE))
            sum.painted += area_of(p);
    }
    return sum;
}

/* Compression smears a narrow gap into a small mixture, which the edge passes know better. And on a
   subject that has the hue itself, only a plain case counts. */
static void choose_mixtures(softening *s, areas sum) {
    gmm_keying *k = s->k;
    int least = sum.mixed * 4 > k->outline.count * 3 ? 0 : k->screen.uneven ? SMALL : LARGE;
    EACH_PATCH(p, s) {
        int area = area_of(p);
        bool plain = area >= LARGE && p->by_tint[BINS - 1] * 10 > area;
        if (!is_mixture(k, p) || !(plain || (sum.mixed > sum.painted && area >= least)))
            continue;
        mix_patch(s, p);
        if (!plain && !is_streak(p) && (size_t)area * 50 > gmm_image_area(k->src))
            k->doubts |= GMM_DOUBT_SHEER;
    }
}

void gmm_key_unmix_soft(gmm_keying *k, gmm_pool *pool) {
    int width = k->src->width, height = k->src->height;
    uint8_t *state = GMM_NEW(uint8_t, (size_t)k->stride * (height + 2));
    softening s = {k, .state = state + k->stride};
    probe_outline(&s, k->screen.uneven ? LEAST_TINT : 0.45F);
    if (add_up(&s).mixed >= SMALL)
        survey_subject(&s);
    areas sum = add_up(&s);
    choose_mixtures(&s, sum);
    if (s.mixed.count) {
        s.subject = gmm_grid_new(width, height, GMM_MAX(GMM_MAX(width, height) / 128, 4));
        adopt_neighbours(&s);
        widen(&s);
        find_subject(&s);
        gmm_pool_for(pool, (s.mixed.count + BATCH - 1) / BATCH, unmix_batch, &s);
    }
    EACH_PATCH(p, &s) {
        if (!p->mixed && (is_spilt(k, p) || (sum.mixed > sum.painted && is_mixture(k, p))))
            take_spill(&s, p);
    }
    free(state);
    free(s.pixels.items);
    free(s.mixed.items);
    free(s.patches.items);
    free(s.subject.colors);
}
