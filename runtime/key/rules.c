#include "key/rules.h"

#include "core/memory.h"

enum { ALIKE = 48, SAMPLES = 256 };

/* The rows of a picture, or its columns. */
typedef struct {
    gmm_pixel *pixels;
    int count, length;
    size_t across, along; /* strides */
} lines;

static int apart(gmm_pixel a, gmm_pixel b) {
    return abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b) + abs(a.a - b.a);
}

/* The mean of the largest group of like samples, and their share. */
static float commonest(const gmm_pixel *samples, int count, int tries, gmm_pixel *color) {
    int most = 0;
    for (int i = 0; i < tries; i++) {
        gmm_pixel tried = samples[(2 * i + 1) * count / (2 * tries)];
        int n = 0, r = 0, g = 0, b = 0;
        for (const gmm_pixel *p = samples; p < samples + count; p++)
            if (apart(tried, *p) < ALIKE)
                n++, r += p->r, g += p->g, b += p->b;
        if (n > most)
            most = n,
            *color = (gmm_pixel){(r + n / 2) / n, (g + n / 2) / n, (b + n / 2) / n, tried.a};
    }
    return (float)most / (float)count;
}

/* Whether a line has one colour that is not the backdrop's. */
static bool is_ruled(const lines *l, int line, gmm_pixel backdrop, gmm_pixel *color) {
    gmm_pixel samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] =
            l->pixels[line * l->across + (size_t)(i * (l->length - 1) / (SAMPLES - 1)) * l->along];
    /* A staff stops short of the edges. */
    if (apart(samples[0], backdrop) < ALIKE / 2 ||
        apart(samples[SAMPLES - 1], backdrop) < ALIKE / 2)
        return false;
    return commonest(samples, SAMPLES, 4, color) > 0.9F && apart(*color, backdrop) >= ALIKE;
}

static void paint_line(const lines *l, int line, gmm_pixel color, gmm_pixel backdrop) {
    for (int i = 0; i < l->length; i++) {
        gmm_pixel *pixel = l->pixels + line * l->across + i * l->along;
        if (apart(*pixel, color) < 2 * ALIKE)
            *pixel = backdrop;
    }
}

/* Looks at `l`, and paints `painted`, since a line is broken once those across it are gone. */
static void paint_bands(lines l, gmm_pixel *painted, gmm_pixel backdrop) {
    gmm_pixel *colors = GMM_NEW(gmm_pixel, l.count);
    lines out = l;
    out.pixels = painted;
    for (int from = 0, to = 0; from < l.count; from = ++to) {
        while (to < l.count && is_ruled(&l, to, backdrop, &colors[to]))
            to++;
        for (int line = from; line < to && to - from <= l.count / 12; line++)
            paint_line(&out, line, colors[line], backdrop);
    }
    free(colors);
}

void gmm_rules_paint_out(const gmm_image *picture) {
    enum { SIDE = 32 };
    int width = picture->width, height = picture->height;
    gmm_pixel samples[SIDE * SIDE], backdrop = {0};
    for (int i = 0; i < SIDE * SIDE; i++)
        samples[i] = *gmm_image_at(picture, (i % SIDE * 2 + 1) * width / (2 * SIDE),
                                   (i / SIDE * 2 + 1) * height / (2 * SIDE));
    if (commonest(samples, SIDE * SIDE, 61, &backdrop) < 0.4F || backdrop.a < 255)
        return;
    gmm_pixel *before = gmm_copy(picture->pixels, gmm_image_area(picture) * sizeof *before);
    paint_bands((lines){before, height, width, width, 1}, picture->pixels, backdrop);
    paint_bands((lines){before, width, height, 1, width}, picture->pixels, backdrop);
    free(before);
}
