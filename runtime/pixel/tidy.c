/* A dot with no neighbour of its shade takes the commonest shade beside it. That neighbour is then
   not alone either, so one pass leaves none. */
#include "pixel/canvas.h"

/* A dot whose own colour differs by more is a mark on the model, such as an eye. */
static const float MARK = 0.2F;

static bool is_fill(const gmm_dot *dot) {
    return dot->surface >= 0 && !dot->line;
}

static bool are_alike(const gmm_dot *a, const gmm_dot *b) {
    return is_fill(b) && a->ramp == b->ramp && a->step == b->step;
}

static int count_alike(const gmm_canvas *canvas, const gmm_dot *shade, const gmm_dot *around) {
    int count = 0;
    for (int way = 0; way < 8; way++)
        count += are_alike(shade, around + gmm_dot_step(canvas, way)) * (way < 4 ? 2 : 1);
    return count;
}

static void tidy(const gmm_canvas *canvas, gmm_dot *own) {
    const gmm_surface *here = &canvas->surfaces[own->surface];
    const gmm_dot *best = own;
    for (int way = 0, most = 0; way < 8; way++) {
        const gmm_dot *other = own + gmm_dot_step(canvas, way);
        const gmm_surface *there = is_fill(other) ? &canvas->surfaces[other->surface] : NULL;
        if (!there || there->material != here->material ||
            gmm_contrast(vec3_scale(gmm_surface_albedo(here), there->tone),
                         vec3_scale(gmm_surface_albedo(there), here->tone)) > MARK)
            continue;
        int count = count_alike(canvas, other, own);
        if (count > most)
            most = count, best = other;
    }
    own->ramp = best->ramp, own->step = best->step;
}

void gmm_canvas_tidy(const gmm_canvas *canvas) {
    for (gmm_dot *dot = canvas->dots; dot < canvas->dots + canvas->count; dot++)
        if (is_fill(dot) && !dot->detail && !dot->meant && !count_alike(canvas, dot, dot))
            tidy(canvas, dot);
}
