/* What the search for mixtures hands to their unmixing. */
#pragma once

#include "key/passes.h"

enum { GMM_SOFT_UNSEEN, GMM_SOFT_PATCH, GMM_SOFT_SPILT, GMM_SOFT_MIXED, GMM_SOFT_CLOTH };

typedef struct {
    gmm_keying *k;
    uint8_t
        *state; /* laid out as the marks are, with a row to spare; NULL until there is a patch */
    gmm_mark_list mixed; /* the screen shows through them */
    gmm_mark_list spilt; /* solid, with the screen's light on them */
    gmm_color_grid subject;
    float faintest; /* the alpha under which nothing is left */
} gmm_softening;

/* Fills in the lists and the state. */
void gmm_soft_find_patches(gmm_softening *s);
/* Fills in the subject's own colour, wherever it is mixed. */
void gmm_soft_find_subject(const gmm_softening *s);
/* Adds to the mixture its faint ends, which were cleared with the cloth. */
void gmm_soft_take_wisps(gmm_softening *s);

/* Adds those of the list that lie between the screen's colour and the subject's. */
GMM_SIMD_DECLARE(void, gmm_soft_mix_in_cores, gmm_softening *s, const int *list, size_t count);
GMM_SIMD_DECLARE(void, gmm_soft_unmix, const gmm_softening *s, const int *list, size_t count);
GMM_SIMD_DECLARE(void, gmm_soft_despill, const gmm_keying *k, const int *list, size_t count);

enum { GMM_SOFT_PALEST = 24 }; /* a screen counts as having at least so much hue */

/* Further from the screen than a sharp edge, however compressed, takes its colour. */
enum { GMM_SOFT_DEPTH = 3 };

static inline bool gmm_soft_is_deep(const gmm_keying *k, int at) {
    int around = k->marks[at];
    for (int reach = 1; reach <= GMM_SOFT_DEPTH; reach++)
        around |= gmm_marks_around(k, at, reach);
    return !(around & GMM_MARK_CLEAR) && gmm_mark_is_kept(k, at);
}

static inline float gmm_soft_full_spill(const gmm_keying *k, gmm_vec3 screen) {
    return GMM_MAX(gmm_screen_spill(&k->screen, screen), GMM_SOFT_PALEST);
}

static inline void gmm_soft_mix_in(gmm_softening *s, int at) {
    s->state[at] = GMM_SOFT_MIXED;
    GMM_PUSH(s->mixed, at);
}

static inline int gmm_soft_cell(const gmm_softening *s, int at) {
    return gmm_grid_cell(&s->subject, at % s->k->stride, at / s->k->stride);
}
