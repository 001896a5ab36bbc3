/* A body and all its gear to sprites that a game draws over each other. docs/dressing.md describes
   the pieces. A triangle's `holdout` is the number of its gear, and the body is gear 0. */
#pragma once

#include "raster/bake.h"

enum { GMM_MAX_GEAR = 256 };

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int slot;       /* gear of one slot is never worn together; the body's is 0 */
    int turns;      /* its own facings, or 0 if it turns with the body */
    gmm_vec3 mount; /* what it then turns about */
} gmm_gear;

/* Each does what those before it do. */
typedef enum {
    GMM_SHADE_NONE,
    GMM_SHADE_BODY,    /* gear shades the body */
    GMM_SHADE_GEAR,    /* and other gear */
    GMM_SHADE_FACINGS, /* a turret has shades and a shadow for each of its facings */
} gmm_shade_mode;

typedef struct {
    gmm_bake_desc look;
    float degrees; /* by which the model and the mounts have been turned */
    int shade;     /* a gmm_shade_mode */
    int shadow, stamp;
    /* If not 0, only this gear is made, with the ground under its mount as the pivot. The body
       shuts out some of its sky, but neither hides it nor shadows it, since that may face another
       way. */
    int turret;
    int count;
    gmm_gear gear[];
} gmm_dress_desc;

/* Some of the gear, as bits. */
typedef struct {
    int words[GMM_MAX_GEAR / 32];
} gmm_gear_set;

typedef enum {
    GMM_PIECE_SPRITE, /* number 0 is all of the gear; the others draw some of it again, in front */
    GMM_PIECE_TURRET, /* only a place in the order: its sprites are made apart */
    GMM_PIECE_SHADE,  /* what the gear does to the light of the sprite `number` of the gear `on` */
    GMM_PIECE_SHADOW, /* the gear's own part of the ground shadow */
    GMM_PIECE_SHARED, /* a part that is wanted when any of the casters is worn */
    GMM_PIECE_STAMP,
} gmm_piece_kind;

/* Stored as bytes. */
typedef struct {
    int kind, gear, number, on;
    int order;  /* sprites and turrets are drawn by this, each followed by the shades that share it
                 */
    int facing; /* from 1, if it serves only that facing of a turret */
    int blank;
    gmm_gear_set casters;
} gmm_piece_info;

typedef struct {
    gmm_piece_info info;
    gmm_sprite sprite;
} gmm_piece;

typedef GMM_LIST(gmm_piece) gmm_pieces;

/* Adds the pieces. The caller frees them, on failure too. */
bool gmm_dress(gmm_pieces *out, const gmm_model *model, const gmm_dress_desc *desc, gmm_pool *pool,
               gmm_error *err);
