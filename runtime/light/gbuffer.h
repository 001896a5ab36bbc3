/* Composes baked sprites by the height of each pixel: under one pixel, higher is nearer. */
#pragma once

#include "image/sprite.h"
#include "light/view.h"

/* The layers of a G-buffer, which are those of a baked sprite but for two alphas: albedo's is
   opacity, and material's is a gmm_surface. It has the last only if a sprite in it does, and there
   the other sprites are clear. */
enum { GMM_ALBEDO, GMM_NORMAL, GMM_HEIGHT, GMM_MATERIAL, GMM_ORM, GMM_GBUFFER_LAYERS };
enum { GMM_GBUFFER_Z0 = -4, GMM_GBUFFER_Z1 = 20 };

typedef enum {
    GMM_SURFACE_WALKER = 252,
    GMM_SURFACE_WINDOW,
    GMM_SURFACE_GROUND,
    GMM_SURFACE_OBJECT
} gmm_surface;

typedef enum {
    GMM_CUT_NEVER,
    GMM_CUT_WHOLE,
    GMM_CUT_BEFORE_FOCUS, /* only the pixels that hide a focus box */
} gmm_cut;

typedef struct {
    const gmm_sprite *sprite;
    int x, y; /* of its pivot in the frame */
    float z;  /* added to its heights */
    gmm_surface surface;
    gmm_cut cut;
    float rim; /* when cut whole, it is more opaque above this height */
} gmm_draw;

typedef struct {
    gmm_vec3 low, high;
} gmm_focus;

typedef struct {
    gmm_view view;
    bool ghosts; /* take the pixels that are cut away, and not those that stay */
    const gmm_draw *draws;
    size_t draw_count;
    const gmm_focus *foci;
    size_t focus_count;
} gmm_gbuffer_desc;

/* Ties go to the later draw. Fails if a sprite lacks a layer. */
bool gmm_gbuffer_compose(gmm_sprite *gbuffer, const gmm_gbuffer_desc *desc, gmm_error *err);
