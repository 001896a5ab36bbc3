/* The placed parts drawn over one another in colour, at the reference's own size if that is modest.
   Unlike the stack of patches, this shows a few wrong pixels and sees through translucent parts. */
#pragma once

#include "rig/solve/solver.h"

typedef struct {
    gmm_pyramid pyramid;
    gmm_pose pose;
    gmm_rect box; /* on the reference's level; empty if it is not drawn */
} gmm_redrawn_part;

typedef struct {
    const gmm_solver *solver;
    gmm_pyramid reference;
    gmm_redrawn_part *parts;
    int order[GMM_SOLVE_MAX_PARTS], stacked; /* from the back */
    gmm_rgba *pixels;
    float *errors; /* of each pixel */
} gmm_redrawing;

/* What a part that is not drawn would do in some pose, at its best depth. Counts are pixels. */
typedef struct {
    gmm_pose pose;
    int depth;
    float mended; /* wrong ones that it puts right, less right ones that it spoils */
    float left;   /* those that it shows in and that are still wrong */
    float shown, whole;
} gmm_trial;

/* From 0, for the same colour, to 1 for one that is plainly another. */
static inline float gmm_color_error(gmm_rgba a, gmm_rgba b) {
    float squared = gmm_rgba_dot(a - b, a - b);
    return squared / (squared + 0.02F);
}

static inline gmm_rgba gmm_rgba_over(gmm_rgba front, gmm_rgba back) {
    return front + back * (1 - front[3]);
}

/* Draws the solver's stack. Free it afterwards. */
void gmm_redraw_start(gmm_redrawing *drawing, const gmm_solver *solver);
void gmm_redraw_free(gmm_redrawing *drawing);
/* Takes a part out, and returns the depth that it had. */
int gmm_redraw_lift(gmm_redrawing *drawing, int index);
void gmm_redraw_lay(gmm_redrawing *drawing, int index, const gmm_pose *pose, int depth);
gmm_trial gmm_redraw_try(const gmm_redrawing *drawing, int index, const gmm_pose *pose);
