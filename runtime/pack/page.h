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
    /* If not 0, a sprite and its margin have a cell to themselves, whose sides are multiples of
       this. Any extrusion fills it. */
    int align;
} gmm_page_style;

/* Some of a page's rows. */
typedef struct {
    gmm_image pixels;
    int top; /* the page's row that they start at */
} gmm_page_rows;

/* What drawing a sprite in this rectangle may change: its cell, if it has one. It is not cut to the
   page on the right or at the bottom. */
gmm_rect gmm_page_reach(gmm_rect sprite, gmm_page_style style);

static inline gmm_pixel gmm_pixel_premultiplied(gmm_pixel p) {
    return (gmm_pixel){(p.r * p.a + 127) / 255, (p.g * p.a + 127) / 255, (p.b * p.a + 127) / 255,
                       p.a};
}

/* Touches only the sprite's rectangle and margin, so sprites can be drawn side by side. Where the
   rows are not the page's first or last, the outermost one lacks some of its bleed. */
void gmm_page_draw(const gmm_page_rows *rows, const gmm_image *sprite, gmm_page_place place,
                   gmm_page_style style);
