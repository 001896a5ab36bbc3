#include "pack/page.h"

#include <string.h>

#include "core/memory.h"

typedef struct {
    int left, top, right, bottom; /* the last two are past the end */
} box;

/* A whole pixel, so that the compiler can fill vectors. */
typedef uint32_t __attribute__((may_alias)) word;
static const union {
    gmm_pixel pixel;
    uint32_t bits;
} ALPHA = {{0, 0, 0, 255}};

static inline word visible_or(word pixel, word other) {
    return pixel & ALPHA.bits ? pixel : other;
}

/* The colour layers decide: a normal map is often opaque all over. */
static gmm_rect visible_part(const gmm_sprite *sprite) {
    box all = {sprite->info.width, sprite->info.height, 0, 0};
    for (int i = 0; i < sprite->info.layer_count; i++) {
        if (i > 0 && sprite->info.layers[i].kind != GMM_LAYER_COLOR)
            continue;
        gmm_image layer = gmm_sprite_layer(sprite, i);
        gmm_rect r = gmm_image_bounds(&layer);
        if (r.width > 0)
            all = (box){GMM_MIN(all.left, r.x), GMM_MIN(all.top, r.y),
                        GMM_MAX(all.right, r.x + r.width), GMM_MAX(all.bottom, r.y + r.height)};
    }
    return all.right ? (gmm_rect){all.left, all.top, all.right - all.left, all.bottom - all.top}
                     : (gmm_rect){0, 0, 1, 1};
}

bool gmm_pack_trim(gmm_sprite *dst, const gmm_sprite *src, bool trim, gmm_error *err) {
    gmm_rect whole = {0, 0, src->info.width, src->info.height};
    gmm_rect kept = trim ? visible_part(src) : whole;
    if (!gmm_sprite_crop(dst, src, kept, err))
        return false;
    dst->info.frame = (gmm_rect){kept.x, kept.y, whole.width, whole.height};
    for (int i = 0; i < dst->info.layer_count; i++) {
        gmm_image layer = gmm_sprite_layer(dst, i);
        size_t count = dst->info.layers[i].kind == GMM_LAYER_COLOR ? gmm_image_area(&layer) : 0;
        word *pixels = (word *)layer.pixels;
        for (size_t at = 0; at < count; at++)
            pixels[at] = visible_or(pixels[at], 0);
    }
    return true;
}

/* The y-th row of the sprite as it lies on the page. */
static void copy_row(gmm_pixel *row, const gmm_image *sprite, int turn, int y) {
    if (!turn) {
        memcpy(row, gmm_image_at(sprite, 0, y), sprite->width * sizeof *row);
        return;
    }
    const gmm_pixel *from = turn > 0 ? gmm_image_at(sprite, y, sprite->height - 1)
                                     : gmm_image_at(sprite, sprite->width - 1 - y, 0);
    for (ptrdiff_t x = 0, count = sprite->height, step = -turn * sprite->width; x < count; x++)
        row[x] = from[x * step];
}

gmm_rect gmm_page_reach(gmm_rect sprite, gmm_page_style style) {
    int by = style.align ? style.margin : style.extrude + (style.margin > style.extrude);
    int step = GMM_MAX(style.align, 1);
    int left = GMM_MAX(sprite.x - by, 0) / step * step,
        top = GMM_MAX(sprite.y - by, 0) / step * step;
    return (gmm_rect){left, top, (sprite.x + sprite.width + by + step - 1) / step * step - left,
                      (sprite.y + sprite.height + by + step - 1) / step * step - top};
}

/* Moves some edges out, but not past the limit. */
static box grow(box inner, int edges, int by, box limit) {
    return (box){GMM_MAX(inner.left - (edges & GMM_EDGE_LEFT ? by : 0), limit.left),
                 GMM_MAX(inner.top - (edges & GMM_EDGE_TOP ? by : 0), limit.top),
                 GMM_MIN(inner.right + (edges & GMM_EDGE_RIGHT ? by : 0), limit.right),
                 GMM_MIN(inner.bottom + (edges & GMM_EDGE_BOTTOM ? by : 0), limit.bottom)};
}

/* Copies the sprite to inner, and repeats its edges out to outer. */
static void fill(const gmm_image *page, const gmm_image *sprite, int turn, box inner, box outer) {
    for (int y = outer.top; y < outer.bottom; y++) {
        gmm_pixel *row = gmm_image_at(page, 0, y);
        copy_row(row + inner.left, sprite, turn,
                 GMM_CLAMP(y, inner.top, inner.bottom - 1) - inner.top);
        for (int x = outer.left; x < inner.left; x++)
            row[x] = row[inner.left];
        for (int x = inner.right; x < outer.right; x++)
            row[x] = row[inner.right - 1];
    }
}

/* Linear filtering reaches one pixel, so the bleed does. A neighbour's colour is copied and not
   averaged: that compresses better, and keeps a small palette small. */
static void bleed(const gmm_image *page, box area) {
    int width = area.right - area.left;
    /* For each column, its visible pixel nearest to the row; a clear column stands at each end. */
    word *restrict columns = GMM_NEW(word, width + 2);
    for (int y = area.top; y < area.bottom; y++) {
        word *row = (word *)gmm_image_at(page, area.left, y);
        const word *above = y > area.top ? row - page->width : row;
        const word *below = y + 1 < area.bottom ? row + page->width : row;
        for (int x = 0; x < width; x++)
            columns[x + 1] = visible_or(row[x], visible_or(above[x], below[x]));
        for (int x = 0; x < width; x++) {
            word near = visible_or(columns[x + 1], visible_or(columns[x], columns[x + 2]));
            row[x] = visible_or(row[x], near & ALPHA.bits ? near & ~ALPHA.bits : row[x]);
        }
    }
    free(columns);
}

static void premultiply(const gmm_image *page, box area) {
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++) {
            gmm_pixel *p = gmm_image_at(page, x, y);
            *p = gmm_pixel_premultiplied(*p);
        }
}

void gmm_page_draw(const gmm_page_rows *rows, const gmm_image *sprite, gmm_page_place place,
                   gmm_page_style style) {
    const gmm_image *page = &rows->pixels;
    int top = place.y - rows->top;
    box inner = {place.x, top, place.x + (place.turn ? sprite->height : sprite->width),
                 top + (place.turn ? sprite->width : sprite->height)};
    int edges = (place.edges * 0x11) >> (4 - place.turn) % 4; /* the bits go round with the sides */
    gmm_rect reach = gmm_page_reach(
        (gmm_rect){place.x, place.y, inner.right - inner.left, inner.bottom - top}, style);
    box own = {reach.x, GMM_MAX(reach.y - rows->top, 0),
               GMM_MIN(reach.x + reach.width, page->width),
               GMM_MIN(reach.y + reach.height - rows->top, page->height)};
    box outer =
        grow(inner, edges, style.align && style.extrude ? GMM_IMAGE_MAX_SIDE : style.extrude, own);
    fill(page, sprite, place.turn, inner, outer);
    if (style.premultiply)
        premultiply(page, outer);
    else if (style.bleed)
        bleed(page, own);
}
