/* Black bars, and the thin frames that screenshots have, are neither screen nor subject. */
#include "key/passes.h"

enum { SAMPLES = 48, STRAYS = 2, EVEN = 20, HAIRLINE = 3, BLUR = 4 };

/* The rows or columns of a picture, counted in from one side. */
typedef struct {
    const gmm_image *image;
    bool upright, reversed;
    int count;
    int start, length; /* the stretch of each that counts */
} lines;

static gmm_vec3 sample(const lines *l, int line, int i) {
    int in = l->reversed ? l->count - 1 - line : line,
        along = l->start + (2 * i + 1) * l->length / (2 * SAMPLES);
    return gmm_key_rgb(*gmm_image_at(l->image, l->upright ? in : along, l->upright ? along : in));
}

static int count_unlike(const lines *l, int line, int other, float least) {
    int unlike = 0;
    for (int i = 0; i < SAMPLES; i++)
        unlike += gmm_key_distance(sample(l, line, i), sample(l, other, i)) > least;
    return unlike;
}

/* Video smears the screen's colour into a thin black bar, so any dark colour will do. */
static bool is_bar(const lines *l, int line) {
    gmm_vec3 color = sample(l, line, SAMPLES / 2);
    float beyond = line < HAIRLINE ? vec3_largest(sample(l, line + BLUR, SAMPLES / 2)) : 0;
    if (vec3_largest(color) > GMM_MAX(70, beyond / 2) && gmm_key_chroma(color) > 32)
        return false;
    int strays = 0;
    for (int i = 0; i < SAMPLES && strays <= STRAYS; i++)
        strays += gmm_key_distance(sample(l, line, i), color) > EVEN;
    return strays <= STRAYS;
}

/* A bar ends all along one line. A plain backdrop ends where the subject first shows. */
static int bar_depth(const lines *l) {
    int depth = 0, most = l->count * 2 / 5 - 2 * BLUR;
    while (depth < most && is_bar(l, depth) &&
           (depth <= HAIRLINE || count_unlike(l, depth, HAIRLINE, EVEN) < SAMPLES / 2))
        depth++;
    if (!depth || count_unlike(l, depth / 2, depth + BLUR, 2 * EVEN) < SAMPLES / 2)
        return 0;
    for (int end = depth + BLUR; depth < end && count_unlike(l, depth, end, 8) > SAMPLES / 2;)
        depth++;
    return depth;
}

gmm_rect gmm_key_inside_bars(const gmm_image *image) {
    int width = image->width, height = image->height;
    gmm_rect inside = {0, 0, width, height};
    /* Bars one way shorten the lines the other way, so the first pair gets a second look. */
    for (int pass = 0; pass < 3; pass++) {
        lines l = pass == 1 ? (lines){image, false, false, height, inside.x, inside.width}
                            : (lines){image, true, false, width, inside.y, inside.height};
        int before = bar_depth(&l);
        l.reversed = true;
        int between = l.count - before - bar_depth(&l);
        if (l.upright)
            inside.x = before, inside.width = between;
        else
            inside.y = before, inside.height = between;
    }
    /* With a wide margin both ways, it is a square subject on a plain backdrop. */
    bool is_subject = inside.width * 5 < width * 4 && inside.height * 5 < height * 4;
    return is_subject ? (gmm_rect){0, 0, width, height} : inside;
}
