/* What the keyer's passes share: a mark for each pixel. */
#pragma once

#include <string.h>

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
    GMM_MARK_BLURRED = 64,
    GMM_MARK_HUELESS = 128, /* known to have none of the screen's hue, so passes may skip it */
};

enum { GMM_MARK_MARGIN = 8 }; /* round the marks, so that neighbours need no bounds checks */

typedef GMM_LIST(int) gmm_mark_list; /* offsets from the first pixel's mark */

/* For looking at no more than so many. It is odd, or it might meet only the left end of each row.
 */
static inline size_t gmm_sample_step(const gmm_mark_list *outline, size_t most) {
    return (1 + outline->count / most) | 1;
}

/* Outside these columns, a row is all screen. */
typedef struct {
    int from, to;
} gmm_key_span;

/* A painted checkerboard: its two greys, and the side of a square, which is 0 if there is none. */
typedef struct {
    int dark, light, square;
    int chroma; /* the most that its pixels have */
} gmm_board;

enum { GMM_TONE_DARK = 1, GMM_TONE_LIGHT = 2, GMM_TONE_BETWEEN = 4 };

typedef struct {
    const gmm_image *src, *dst, *around;
    const gmm_key_desc *desc;
    gmm_screen screen;
    gmm_board board;
    float tolerance;
    uint8_t *marks; /* the first pixel's */
    int stride;
    gmm_key_span *spans;   /* by row */
    gmm_mark_list outline; /* the pixels that touch the screen */
    bool smeared;          /* colour has half the resolution of luma */
    float grain;           /* how rough the screen is beside the subject, from noise or ringing */
    bool shadowed;         /* edges were weighed against the shadows beside them */
    bool softened;         /* it was unmixed further in than an edge reaches */
    int doubts;
} gmm_keying;

/* Every pass up to the edges. Given the pictures and desc, it fills in the rest of k, which on
   success is the caller's to free. */
bool gmm_key_roughly(gmm_keying *k, gmm_pool *pool, gmm_error *err);
void gmm_keying_free(const gmm_keying *k);

static inline gmm_pixel *gmm_marked_pixel(const gmm_keying *k, const gmm_image *image, int at) {
    return gmm_image_at(image, at % k->stride, at / k->stride);
}

/* An outline's pixels lie too far apart for the processor to see them coming. */
static inline void gmm_marked_prefetch(const gmm_keying *k, const gmm_mark_list *list, size_t i) {
    int at = list->items[GMM_MIN(i + 24, list->count - 1)], x = at % k->stride, y = at / k->stride;
    for (int row = y - 4; row <= y + 4; row += 4)
        __builtin_prefetch(gmm_image_at(k->src, x, GMM_CLAMP(row, 0, k->src->height - 1)));
}

static inline gmm_vec3 gmm_marked_color(const gmm_keying *k, int at) {
    return gmm_key_rgb(*gmm_marked_pixel(k, k->src, at));
}

static inline gmm_vec3 gmm_marked_screen(const gmm_keying *k, int at) {
    return gmm_screen_at(&k->screen, at % k->stride, at / k->stride);
}

/* How far a pixel is from the screen's colour. */
static inline float gmm_marked_lift(const gmm_keying *k, int at) {
    return gmm_key_distance(gmm_marked_color(k, at), gmm_marked_screen(k, at));
}

static inline bool gmm_marked_is_dark(const gmm_keying *k, int at) {
    return vec3_largest(gmm_marked_color(k, at)) < 0.5F * vec3_largest(gmm_marked_screen(k, at));
}

static inline float gmm_marked_spill(const gmm_keying *k, int at) {
    return gmm_screen_spill(&k->screen, gmm_marked_color(k, at));
}

static inline bool gmm_mark_is_kept(const gmm_keying *k, int at) {
    return !(k->marks[at] & (GMM_MARK_CLEAR | GMM_MARK_OUTSIDE));
}

static inline void gmm_key_clear(const gmm_keying *k, int at) {
    k->marks[at] |= GMM_MARK_CLEAR;
    *gmm_marked_pixel(k, k->dst, at) = (gmm_pixel){0};
}

/* side is 0..3. */
static inline int gmm_mark_beside(const gmm_keying *k, int at, int side) {
    return at + (side & 1 ? 1 : -1) * (side & 2 ? k->stride : 1);
}

/* Whether all lie in the picture's lowest quarter, where shadows on the ground do. */
static inline bool gmm_marks_are_low(const gmm_keying *k, const int *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (list[i] < k->src->height * 3 / 4 * k->stride)
            return false;
    return true;
}

/* The marks from here on, the first in the lowest byte. */
static inline uint64_t gmm_eight_marks(const uint8_t *marks) {
    uint64_t eight;
    memcpy(&eight, marks, sizeof eight);
    return eight;
}

#define GMM_EACH_MARK 0x0101010101010101U

static inline bool gmm_eight_are_hueless(const uint8_t *marks) {
    return !(~gmm_eight_marks(marks) & GMM_MARK_HUELESS * GMM_EACH_MARK);
}

/* The flags of the four pixels that are reach away. */
static inline int gmm_marks_around(const gmm_keying *k, int at, int reach) {
    const uint8_t *mark = k->marks + at;
    int down = reach * k->stride;
    return mark[reach] | mark[-reach] | mark[down] | mark[-down];
}

/* Takes away the screen's hue beyond what is allowed. */
static inline gmm_vec3 gmm_key_despill(const gmm_keying *k, gmm_vec3 color, float allowed) {
    float excess = GMM_MAX(gmm_screen_spill(&k->screen, color) - allowed, 0) * k->desc->despill;
    const bool *strong = k->screen.strong;
    return vec3_sub(color, vec3_scale((gmm_vec3){strong[0], strong[1], strong[2]}, excess));
}

/* What, laid over the screen with this alpha, gives the colour. */
static inline gmm_vec3 gmm_key_pure(gmm_vec3 color, gmm_vec3 screen, float alpha) {
    return vec3_min(vec3_max(vec3_mix(screen, color, 1 / alpha), vec3(0, 0, 0)),
                    vec3(255, 255, 255));
}

/* alpha is 0..1. */
static inline gmm_pixel gmm_key_pixel(gmm_vec3 color, float alpha) {
    color = vec3_scale(color, 1.0F / 255);
    return (gmm_pixel){gmm_byte(color.x), gmm_byte(color.y), gmm_byte(color.z), gmm_byte(alpha)};
}

#define GMM_KEY_LUMA ((gmm_vec3){0.299F, 0.587F, 0.114F})

static inline gmm_vec3 gmm_key_to_yuv(gmm_vec3 c) {
    float luma = vec3_dot(c, GMM_KEY_LUMA);
    return vec3(luma, (c.z - luma) * 0.564F, (c.x - luma) * 0.713F);
}

static inline gmm_vec3 gmm_key_to_rgb(gmm_vec3 c) {
    return vec3(c.x + 1.402F * c.z, c.x - 0.344F * c.y - 0.714F * c.z, c.x + 1.772F * c.y);
}

typedef struct {
    gmm_vec3 color; /* the neighbour that, mixed with the screen, best explains a pixel */
    float alpha;
    gmm_vec3 inner; /* the most alike of those that are well inside the subject */
    bool has_inner;
} gmm_explanation;

GMM_SIMD_DECLARE(gmm_explanation, gmm_key_explain, const gmm_keying *k, int x, int y,
                 gmm_vec3 screen);
/* Marks a row, and copies to dst what is not screen. */
GMM_SIMD_DECLARE(void, gmm_key_mark_row, const gmm_keying *k, int y);
/* Appends the row's pixels that have any of the flags. */
void gmm_key_collect(const gmm_keying *k, int y, int flags, gmm_mark_list *list);
/* And those, not clear, that have at least so much of the screen's hue. */
GMM_SIMD_DECLARE(void, gmm_key_collect_tinted, const gmm_keying *k, int y, int least,
                 gmm_mark_list *list);
/* Makes part of a row subject again. */
void gmm_key_restore(const gmm_keying *k, int y, gmm_key_span span);
/* All of them, but for those that show a checkerboard. */
void gmm_key_restore_holes(gmm_keying *k);
/* Whether a hole seems to have been cut in clothes. */
bool gmm_key_has_odd_hole(const gmm_keying *k);
/* Whether the subject casts a shadow on the screen behind it. */
bool gmm_key_has_cast_shadow(const gmm_keying *k);

typedef struct {
    bool any;
    size_t dark; /* the area of those that are more than faint */
} gmm_ground_shadows;

gmm_ground_shadows gmm_key_clear_shadows(const gmm_keying *k);
gmm_mark_list gmm_key_find_outline(const gmm_keying *k);
void gmm_key_unmix_edges(gmm_keying *k, const gmm_mark_list *outline, gmm_pool *pool);
/* Appends those of the list that gmm_screen_is_shade would accept. */
GMM_SIMD_DECLARE(void, gmm_key_select_shade, const gmm_keying *k, const int *list, size_t count,
                 gmm_mark_list *shade);
GMM_SIMD_DECLARE(void, gmm_key_clear_shade, const gmm_keying *k, const int *list, size_t count);
/* Clears creases, shadows and specks on an uneven screen. */
void gmm_key_clear_cloth(const gmm_keying *k);
/* In place of unmixing the edges, if shadows touch them. False if none do. */
bool gmm_key_unmix_in_shadow(gmm_keying *k, gmm_pool *pool);
/* These two unmix where the screen shows through further in than an edge reaches, and return
   whether there was any such place. */
bool gmm_key_unmix_by_hue(gmm_keying *k, gmm_pool *pool);
bool gmm_key_unmix_blur(const gmm_keying *k);
/* The doubts that the finished picture raises. */
int gmm_key_doubt(const gmm_keying *k);

/* The whole picture, if it has no bars. */
gmm_rect gmm_key_inside_bars(const gmm_image *image);

gmm_board gmm_board_find(const gmm_image *image);
/* 0 for a pixel that cannot be the board. */
int gmm_board_tone(const gmm_board *board, gmm_pixel pixel);
/* 0 also unless its neighbours are clear, and have the same tone. */
int gmm_board_solid_tone(const gmm_keying *k, int x, int y);
/* In place of marking the rows. */
void gmm_board_mark(const gmm_keying *k);
/* Gives back what has one tone over more than a square. False if nothing has. */
bool gmm_board_restore_plain(const gmm_keying *k);
