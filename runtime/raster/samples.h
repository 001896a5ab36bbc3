/* What a camera sees of a model in each pixel, and the outlines that follow from that. */
#pragma once

#include "raster/scan.h"
#include "raster/surface.h"

/* The one sample that gives a pixel all its layers. */
typedef struct {
    int32_t triangle;
    uint32_t part;
    float nearness;
    uint32_t hits; /* a bit for each place in the pixel that is covered; this is the lowest */
} gmm_sample;

typedef struct {
    gmm_scan scan;
    gmm_sample *items; /* for each pixel of the scan's area */
} gmm_samples;

bool gmm_samples_take(gmm_samples *samples, const gmm_model *model, const gmm_bake_desc *desc,
                      gmm_pool *pool, gmm_error *err);
void gmm_samples_free(gmm_samples *samples);

/* x and y are from the pivot, here and below. Outside the area nothing is hit. */
static inline gmm_sample gmm_samples_at(const gmm_samples *samples, int x, int y) {
    gmm_rect area = samples->scan.area;
    x -= area.x, y -= area.y;
    return x >= 0 && y >= 0 && x < area.width && y < area.height
               ? samples->items[(size_t)y * area.width + x]
               : (gmm_sample){0};
}

/* Of a pixel that is hit. */
gmm_surface gmm_samples_surface(const gmm_samples *samples, int x, int y, gmm_vec3 eye);

uint8_t gmm_sample_alpha(gmm_sample sample, const gmm_bake_desc *desc);

/* Whether a gives the pixel its surface, had its model and b's been sampled as one. */
bool gmm_sample_wins(gmm_sample a, gmm_sample b);

/* Whether a is of another part, and so much nearer that b gets an outline beside it. */
static inline bool gmm_sample_overhangs(gmm_sample a, gmm_sample b) {
    const float step = 0.16F; /* in tiles */
    return a.hits && b.hits && a.nearness > b.nearness + step && a.part != b.part;
}

/* The factor on a pixel's colour, given what several models show together. Outlines lie inside the
   silhouette, so the other layers and the depth stay exact. */
float gmm_outline_tone(const gmm_samples *const *models, int count, int x, int y,
                       const gmm_bake_desc *desc);
