/* The pixels of an atlas: cutting sprites down, and drawing them on pages. */
#pragma once

#include "image/sprite.h"

/* Creates dst as the part of src that shows (one clear pixel if none does), or all of it unless
   trim. info.frame says where it lay. Colour under clear pixels is zeroed, so that sprites that
   look the same are the same. */
bool gmm_pack_trim(gmm_sprite *dst, const gmm_sprite *src, bool trim, gmm_error *err);

enum { GMM_EDGE_LEFT = 1, GMM_EDGE_TOP = 2, GMM_EDGE_RIGHT = 4, GMM_EDGE_BOTTOM = 8 };

typedef struct {
    int x, y;
    int turn;  /* quarter turns clockwise: -1, 0 or 1 */
    int edges; /* the sides of the unturned sprite to extrude */
} gmm_page_place;

typedef struct {
    int extrude; /* how far edge pixels are repeated */
    int margin;  /* how far round a sprite the page is its own; no less than extrude */
    int bleed;   /* clear pixels take the colour of a visible neighbour */
    int premultiply;
} gmm_page_style;

/* Some of a page's rows. */
typedef struct {
    gmm_image pixels;
    int top; /* the page's row that they start at */
} gmm_page_rows;

/* How far round a sprite drawing it changes the page. */
static inline int gmm_page_reach(gmm_page_style style) {
    return style.margin > style.extrude ? style.extrude + 1 : style.extrude;
}

/* Touches only the sprite's rectangle and margin, so sprites can be drawn side by side. Where the
   rows are not the page's first or last, the outermost one lacks some of its bleed. */
void gmm_page_draw(const gmm_page_rows *rows, const gmm_image *sprite, gmm_page_place place,
                   gmm_page_style style);
