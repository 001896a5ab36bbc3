/* Unmixes hair, smoke and veils by their share of the screen's hue, against the subject's colour
   where they end, and takes the screen's light off solid things. */
#include "key/soft.h"

enum { FRINGE = 12 }; /* how far from a patch its hue is followed, if it does not fade */
enum { BATCH = 1024, CELLS_ACROSS = 128 };

/* The networks may have given alpha to what was marked clear. */
static bool is_seen(const gmm_keying *k, int at) {
    return gmm_mark_is_kept(k, at) ||
           (!(k->marks[at] & GMM_MARK_OUTSIDE) && gmm_marked_pixel(k, k->dst, at)->a);
}

/* Takes in the rim out to the screen. Inward, a mixture goes on after the hue has gone, for as long
   as its colour keeps moving away from the screen's. */
static void widen(gmm_softening *s) {
    const gmm_keying *k = s->k;
    size_t from = 0;
    for (int ring = 0; from < s->mixed.count; ring++)
        for (size_t end = s->mixed.count; from < end; from++) {
            int at = s->mixed.items[from];
            float here = gmm_marked_spill(k, at);
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, at, side);
                if (s->state[next] || !is_seen(k, next))
                    continue;
                float there = gmm_marked_spill(k, next);
                if (there > 0 ? ring < FRINGE || there < here : there < here - 1)
                    gmm_soft_mix_in(s, next);
            }
        }
}

static float alpha_by_hue(const gmm_keying *k, gmm_vec3 color, gmm_vec3 screen) {
    return GMM_CLAMP(1 - gmm_screen_spill(&k->screen, color) / gmm_soft_full_spill(k, screen), 0,
                     1);
}

/* The subject's own colour is what lies just beyond the mixture. */
static void find_subject(gmm_softening *s) {
    const gmm_keying *k = s->k;
    const gmm_color_grid *grid = &s->subject;
    int count = gmm_grid_count(grid);
    float *weights = GMM_NEW(float, count);
    bool *known = GMM_NEW(bool, count), any = false;
    for (size_t i = 0; i < s->mixed.count; i++)
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, s->mixed.items[i], side);
            if (s->state[next] || !gmm_soft_is_deep(k, next) || gmm_marked_spill(k, next) > 0)
                continue;
            int cell = gmm_soft_cell(s, next);
            grid->colors[cell] = vec3_add(grid->colors[cell], gmm_marked_color(k, next));
            weights[cell]++, any = true;
        }
    for (size_t i = 0; !any && i < s->mixed.count; i++) { /* smoke has nothing solid */
        int at = s->mixed.items[i], cell = gmm_soft_cell(s, at);
        gmm_vec3 color = gmm_marked_color(k, at), screen = gmm_marked_screen(k, at);
        float alpha = alpha_by_hue(k, color, screen);
        if (alpha > 0.25F)
            grid->colors[cell] = vec3_add(grid->colors[cell], gmm_key_pure(color, screen, alpha)),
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

static gmm_pixel unmix(const gmm_softening *s, int x, int y) {
    const gmm_keying *k = s->k;
    gmm_pixel pixel = *gmm_image_at(k->src, x, y);
    gmm_vec3 color = gmm_key_rgb(pixel), screen = gmm_screen_at(&k->screen, x, y);
    gmm_vec3 own = gmm_grid_at(&s->subject, x, y);
    gmm_vec3 lift = vec3_sub(color, screen), whole = vec3_sub(own, screen);
    float full = gmm_soft_full_spill(k, screen);
    float spill = gmm_screen_spill(&k->screen, color);
    /* The hue says how much is subject at most, and the subject's colour how much if it fits. */
    float by_hue = alpha_by_hue(k, color, screen);
    float along = GMM_CLAMP(vec3_dot(lift, whole) / (vec3_dot(whole, whole) + 1), 0, 1);
    float misfit = gmm_key_distance(lift, vec3_scale(whole, along));
    float least = (full - spill) / (full - GMM_MIN(gmm_screen_spill(&k->screen, own), 0));
    float fit = 1 - ramp(misfit, 8, 32);
    float alpha = by_hue + fit * (GMM_CLAMP(along, GMM_MIN(least, by_hue), by_hue) - by_hue);
    float faintest = k->screen.uneven ? 0.12F : 0.03F; /* cloth varies that much by itself */
    if (alpha <= faintest || k->marks[y * k->stride + x] & GMM_MARK_CLEAR)
        return (gmm_pixel){0};
    /* Dividing by a small alpha magnifies noise. */
    gmm_vec3 pure = vec3_mix(own, gmm_key_pure(color, screen, alpha), ramp(alpha, 0, 0.6F));
    return gmm_key_pixel(gmm_key_despill(k, pure, 0), ramp(alpha, faintest, 0.94F) * pixel.a / 255);
}

static void unmix_batch(void *context, size_t batch) {
    const gmm_softening *s = context;
    for (size_t i = batch * BATCH; i < GMM_MIN((batch + 1) * BATCH, s->mixed.count); i++) {
        int x = s->mixed.items[i] % s->k->stride, y = s->mixed.items[i] / s->k->stride;
        *gmm_image_at(s->k->dst, x, y) = unmix(s, x, y);
    }
}

static void take_spill(gmm_softening *s) {
    const gmm_keying *k = s->k;
    size_t from = 0;
    for (int ring = 0; ring < FRINGE; ring++)
        for (size_t end = s->spilt.count; from < end; from++)
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, s->spilt.items[from], side);
                if (!s->state[next] && gmm_mark_is_kept(k, next) && gmm_marked_spill(k, next) > 0) {
                    s->state[next] = GMM_SOFT_SPILT;
                    GMM_PUSH(s->spilt, next);
                }
            }
    for (size_t i = 0; i < s->spilt.count; i++) {
        gmm_pixel *pixel = gmm_marked_pixel(k, k->dst, s->spilt.items[i]);
        *pixel = gmm_key_pixel(gmm_key_despill(k, gmm_key_rgb(*pixel), 0), pixel->a * (1.0F / 255));
    }
}

bool gmm_key_unmix_by_hue(gmm_keying *k, gmm_pool *pool) {
    int width = k->src->width, height = k->src->height;
    int cell = GMM_MAX(GMM_MAX(width, height) / CELLS_ACROSS, 4);
    gmm_softening s = {k, .subject = gmm_grid_new(width, height, cell)};
    gmm_soft_find_patches(&s);
    if (s.mixed.count) {
        widen(&s);
        find_subject(&s);
        gmm_pool_for(pool, (s.mixed.count + BATCH - 1) / BATCH, unmix_batch, &s);
    }
    take_spill(&s);
    if (s.state)
        free(s.state - k->stride);
    free(s.mixed.items);
    free(s.spilt.items);
    free(s.subject.colors);
    return s.mixed.count;
}
