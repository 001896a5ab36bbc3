/* Unmixes hair, smoke and veils by their share of the screen's hue, against the subject's colour
   where they end, and takes the screen's light off solid things. */
#include "key/soft.h"

enum { FRINGE = 12 }; /* how far from a patch its hue is followed, if it does not fade */
enum { BATCH = 1024, CELLS_ACROSS = 128 };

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
                if (s->state[next] || k->marks[next] & GMM_MARK_OUTSIDE)
                    continue;
                if (k->marks[next] & GMM_MARK_CLEAR) { /* the networks may have given it alpha */
                    gmm_key_clear(k, next);
                    continue;
                }
                float there = gmm_marked_spill(k, next);
                if (there > 0 ? ring < FRINGE || there < here : there < here - 1)
                    gmm_soft_mix_in(s, next);
            }
        }
}

/* The cores of thin strands have lost the screen's hue, but not all of its colour. */
static void take_cores(gmm_softening *s) {
    const gmm_keying *k = s->k;
    gmm_mark_list beyond = {0};
    size_t from = 0;
    for (int ring = 0; ring < FRINGE; ring++) {
        size_t first = beyond.count;
        for (; from < s->mixed.count; from++)
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, s->mixed.items[from], side);
                if (!s->state[next] && gmm_mark_is_kept(k, next)) {
                    s->state[next] = GMM_SOFT_PATCH;
                    GMM_PUSH(beyond, next);
                }
            }
        if (beyond.count > first)
            GMM_SIMD_CALL(gmm_soft_mix_in_cores)(s, beyond.items + first, beyond.count - first);
    }
    for (size_t i = 0; i < beyond.count; i++)
        if (s->state[beyond.items[i]] == GMM_SOFT_PATCH)
            s->state[beyond.items[i]] = GMM_SOFT_UNSEEN;
    free(beyond.items);
}

static void unmix_batch(void *context, size_t batch) {
    const gmm_softening *s = context;
    size_t first = batch * BATCH, count = GMM_MIN(BATCH, s->mixed.count - first);
    GMM_SIMD_CALL(gmm_soft_unmix)(s, s->mixed.items + first, count);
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
    GMM_SIMD_CALL(gmm_soft_despill)(k, s->spilt.items, s->spilt.count);
}

bool gmm_key_unmix_by_hue(gmm_keying *k, gmm_pool *pool) {
    int width = k->src->width, height = k->src->height;
    int cell = GMM_MAX(GMM_MAX(width, height) / CELLS_ACROSS, 4);
    gmm_softening s = {k, .subject = gmm_grid_new(width, height, cell)};
    s.faintest = k->screen.uneven ? 0.12F : 0.03F; /* cloth varies that much by itself */
    gmm_soft_find_patches(&s);
    if (s.mixed.count) {
        widen(&s);
        gmm_soft_find_subject(&s);
        if (k->screen.uneven)
            gmm_soft_take_wisps(&s);
        take_cores(&s);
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
