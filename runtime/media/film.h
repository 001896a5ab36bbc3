/* An animated picture's frames, put together from its patches as browsers do it. */
#pragma once

#include "core/memory.h"
#include "image/sprite.h"
#include "media/profile.h"

/* In memory it is followed, for each frame, by an int (its milliseconds) and its whole picture. */
typedef struct {
    int width, height, frame_count;
    int loops;
} gmm_film;

static inline const int *gmm_film_duration(const gmm_film *film, int frame) {
    return (const int *)(film + 1) + ((size_t)film->width * film->height + 1) * frame;
}

bool gmm_film_frame(gmm_sprite *out, const gmm_film *film, int frame, gmm_error *err);

/* What becomes of a patch's rectangle once its frame has been shown. In APNG's order. */
typedef enum { GMM_DISPOSE_KEEP, GMM_DISPOSE_CLEAR, GMM_DISPOSE_RESTORE } gmm_disposal;

typedef struct {
    int x, y;
    gmm_blit_mode mode;
    gmm_disposal disposal;
    double milliseconds;
} gmm_cue;

/* A film in the making. Its owner frees bytes and canvas. */
typedef struct {
    int most_frames; /* a decoder stops at so many */
    gmm_buffer bytes;
    gmm_sprite canvas; /* the decoder creates it, and sets the next three */
    const gmm_conversion *conversion;
    int orientation;
    bool loops;
    int frame_count;
    double elapsed;
} gmm_reel;

/* Draws the patch on the canvas, and appends that as a frame. */
bool gmm_reel_add(gmm_reel *reel, const gmm_image *patch, gmm_cue cue, gmm_error *err);
