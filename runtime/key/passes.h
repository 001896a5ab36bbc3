/* What the keyer's passes share: a mark for each pixel. */
#pragma once

#include "core/dispatch.h"
#include "core/memory.h"
#include "key/screen.h"

enum {
    GMM_MARK_CLEAR = 1,    /* screen, or a shadow on it */
    GMM_MARK_SHADED = 2,   /* the screen's hue, darker */
    GMM_MARK_TINGED = 4,   /* mostly screen, so perhaps a gap too narrow to show it pure */
    GMM_MARK_VISITED = 8,  /* by a flood */
    GMM_MARK_QUEUED = 16,  /* for unmixing */
    GMM_MARK_OUTSIDE = 32, /* the margin */
};

enum { GMM_MARK_MARGIN = 8 }; /* round the marks, so that neighbours need no bounds checks */

typedef GMM_LIST(int) gmm_mark_list; /* offsets from the first pixel's mark */

typedef struct {
    const gmm_image *src, *dst;
    const gmm_key_desc *desc;
    gmm_screen screen;
    float tolerance;
    uint8_t *marks; /* the first pixel's */
    int stride;
} gmm_keying;

static inline gmm_pixel *gmm_marked_pixel(const gmm_keying *k, const gmm_image *image, int at) {
    return gmm_image_at(image, at % k->stride, at / k->stride);
}

/* Marks a row, and copies to dst what is not screen. */
GMM_SIMD_DECLARE(void, gmm_key_mark_row, const gmm_keying *k, int y);
/* Appends the row's pixels that have any of the flags. */
void gmm_key_collect(const gmm_keying *k, int y, int flags, gmm_mark_list *list);
void gmm_key_restore_holes(const gmm_keying *k);
void gmm_key_clear_shadows(const gmm_keying *k);
void gmm_key_unmix_edges(const gmm_keying *k, gmm_pool *pool);
