/* Faint hair only darkens the screen a little, as a crease does, and is cleared with the cloth. But
   it ends near the rest of the hair, and on the whole its hue leans to the hair's. */
#include "key/soft.h"

static const float FAINTEST = 0.04F;

static void enter(gmm_softening *s, int at, gmm_mark_list *region) {
    const gmm_keying *k = s->k;
    if (!(k->marks[at] & GMM_MARK_CLEAR) || s->state[at])
        return;
    s->state[at] = GMM_SOFT_CLOTH;
    if (gmm_marked_lift(k, at) > 0.75F * k->tolerance)
        GMM_PUSH(*region, at);
}

/* What sets a colour apart from every shade of the screen. */
static gmm_vec3 lean_of(gmm_vec3 color, gmm_vec3 screen) {
    return vec3_step(color, screen, -vec3_dot(color, screen) / (vec3_dot(screen, screen) + 1));
}

static bool is_wisp(const gmm_softening *s, const gmm_mark_list *region) {
    const gmm_keying *k = s->k;
    gmm_vec3 color = {0}, screen = {0}, own = {0};
    for (size_t i = 0; i < region->count; i += 1 + region->count / 256) {
        int at = region->items[i];
        color = vec3_add(color, gmm_marked_color(k, at));
        screen = vec3_add(screen, gmm_marked_screen(k, at));
        own = vec3_add(own, s->subject.colors[gmm_soft_cell(s, at)]);
    }
    gmm_vec3 lean = lean_of(own, screen);
    return vec3_dot(lean_of(color, screen), lean) >
           0.03F * vec3_length(lean) * gmm_key_distance(color, screen);
}

/* False if the region goes on too far. */
static bool flood(gmm_softening *s, gmm_mark_list *region) {
    const gmm_keying *k = s->k;
    size_t from = 0;
    for (int ring = 0; from < region->count; ring++)
        for (size_t end = region->count; from < end; from++)
            for (int side = 0; side < 4; side++) {
                if (ring * 5 > GMM_MAX(k->src->width, k->src->height))
                    return false;
                enter(s, gmm_mark_beside(k, region->items[from], side), region);
            }
    return true;
}

void gmm_soft_take_wisps(gmm_softening *s) {
    gmm_keying *k = s->k;
    gmm_mark_list region = {0};
    size_t given = s->mixed.count;
    for (size_t i = 0; i < given; i++) {
        region.count = 0;
        for (int side = 0; side < 4; side++)
            enter(s, gmm_mark_beside(k, s->mixed.items[i], side), &region);
        if (!region.count || !flood(s, &region) ||
            gmm_marks_are_low(k, region.items, region.count) || !is_wisp(s, &region))
            continue;
        for (size_t j = 0; j < region.count; j++) {
            int at = region.items[j];
            k->spans[at / k->stride] = (gmm_key_span){0, k->src->width};
            gmm_soft_mix_in(s, at);
        }
    }
    if ((s->mixed.count - given) * 8 > given)
        s->faintest = FAINTEST;
    free(region.items);
}
