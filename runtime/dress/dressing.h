/* What the stages of gmm_dress share. */
#pragma once

#include "dress/dress.h"
#include "raster/occlusion.h"
#include "raster/samples.h"
#include "raster/texel.h"

/* A pixel of some gear that the body does not hide. */
typedef struct {
    int x, y;
    float nearness;
    uint8_t gear, alpha;
    uint8_t number; /* of the sprite that draws it last */
} gmm_fragment;

enum { GMM_MAX_GEAR_SPRITES = 4 };

typedef struct {
    gmm_model model;     /* its triangles alone */
    gmm_samples samples; /* none for a turret */
    size_t first, count; /* its fragments */
    int sprite_count, orders[GMM_MAX_GEAR_SPRITES];
} gmm_worn;

typedef struct {
    const gmm_dress_desc *desc;
    gmm_pool *pool;
    gmm_error *err;
    gmm_pieces *out;
    gmm_view_axes axes;
    gmm_vec3 shift; /* by which the triangles have been moved */
    gmm_worn *gear;
    GMM_LIST(gmm_fragment) fragments; /* the body's first and the turrets' last */
    /* For each fragment but the turrets', lit with the body and its own gear in place. */
    size_t lit_count;
    gmm_surface *surfaces;
    gmm_vec3 *points, *faces;
    float *ambient, *sunlit;
    float *ray_hits; /* the rows of a gmm_ray_hits */
} gmm_dressing;

static inline bool gmm_worn_together(const gmm_dressing *job, int a, int b) {
    return job->desc->gear[a].slot != job->desc->gear[b].slot;
}

static inline bool gmm_shades_by_facing(const gmm_dressing *job, int gear) {
    return job->desc->shade == GMM_SHADE_FACINGS && job->desc->gear[gear].turns;
}

/* turret.c. A shade or shadow that serves all of a turret's facings is judged from a few. Other
   gear has one pose. */
enum { GMM_JUDGED_POSES = 8 };
int gmm_gear_poses(const gmm_dressing *job, int gear);
/* The caller frees its triangles. */
gmm_model gmm_gear_pose(const gmm_dressing *job, int gear, int pose, int poses);
/* Clears what the body hides whichever way it faces, such as a shaft that is sunk in the deck. */
bool gmm_clear_sunken(const gmm_dressing *job, int gear, const gmm_samples *facings, int count);
/* Adds a fragment wherever any facing has one, at their median nearness. */
bool gmm_add_turret_fragments(gmm_dressing *job, int gear);
void gmm_sort_floats(float *values, int count);

/* fragments.c */
bool gmm_add_fragments(gmm_dressing *job, int gear);
/* Sends the rays of some fragments on from their known hits, and gives the light that results. */
void gmm_trace_fragments(const gmm_dressing *job, const gmm_model *model, size_t first,
                         size_t count, bool learns, float *ambient, float *sunlit);
/* Its texel, with the outline that it has when that gear is worn too; 0 for no more. */
gmm_texel gmm_fragment_texel(const gmm_dressing *job, size_t index, int beside);

/* order.c: sets the gear's orders and the fragments' numbers. */
void gmm_order_gear(gmm_dressing *job);

/* shade.c and shadows.c add their pieces. */
bool gmm_add_shades(gmm_dressing *job);
bool gmm_add_shadows(gmm_dressing *job);

/* dots.c: a piece with one layer, from its pixels. */
typedef struct {
    int x, y;
    gmm_pixel color;
} gmm_dot;
typedef GMM_LIST(gmm_dot) gmm_dots;
bool gmm_add_dots(gmm_dressing *job, gmm_piece_info info, const gmm_dots *dots);

/* The smallest rectangle that holds both. Either may be empty. */
static inline gmm_rect gmm_rect_joined(gmm_rect a, gmm_rect b) {
    return b.width
               ? gmm_rect_with(gmm_rect_with(a, b.x, b.y), b.x + b.width - 1, b.y + b.height - 1)
               : a;
}
