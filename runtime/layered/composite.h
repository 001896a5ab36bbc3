/* Draws a tree of layers. Rows are drawn one by one, in floats and in the file's own colour space,
   and only the result is rounded and brought to sRGB. */
#pragma once

#include "core/pool.h"
#include "layered/plane.h"
#include "layered/rows.h"
#include "media/profile.h"

enum { GMM_MOST_NESTED = 128 };

#define GMM_NODE_NAMES                                                                             \
    "pixels", "matted", "group", "filled", "through", "tables", "map", "hsl", "colorize"
enum {
    GMM_NODE_PIXELS,  /* a plane for each colour, and one for alpha */
    GMM_NODE_MATTED,  /* the same, with colours that were blended with white */
    GMM_NODE_GROUP,   /* its members are drawn apart, and then as one layer */
    GMM_NODE_FILLED,  /* the same, but opaque */
    GMM_NODE_THROUGH, /* its members are drawn straight on what is below */
    /* These take their colours from what is below them. */
    GMM_NODE_TABLES,   /* each colour by its own table */
    GMM_NODE_MAP,      /* each from the luminosity */
    GMM_NODE_HSL,      /* the table starts with a turn of the hue, a saturation and a lightness */
    GMM_NODE_COLORIZE, /* the same, but the first two replace the colour's own */
};

/* A group's members follow it, bottom first. Hashed as bytes, so it has no padding. */
typedef struct {
    int kind, mode, operation;
    int members;             /* with theirs */
    int x, y, width, height; /* it changes nothing outside */
    int plane, masks;        /* its first plane, from 0, and how many more follow its own */
    int table;               /* its first, from 0 */
    int glows;               /* its alpha counts as fill does */
    float opacity, fill;
} gmm_node;

#define GMM_SPACE_NAMES "rgb", "grey", "cmyk", "lab"
enum { GMM_SPACE_RGB, GMM_SPACE_GREY, GMM_SPACE_CMYK, GMM_SPACE_LAB };

static inline int gmm_colors_of(int space) {
    return space == GMM_SPACE_GREY ? 1 : space == GMM_SPACE_CMYK ? 4 : 3;
}

typedef struct {
    int space;
    bool deep; /* more than 8 bits, which a profile should see */
    gmm_profile profile;
    gmm_profiles *profiles; /* NULL keeps the stored values */
    const gmm_node *nodes;
    const gmm_plane *planes;
    const float *tables;
    const gmm_buffer *inputs;
    int node_count, plane_count, table_count, input_count;
} gmm_layer_tree;

/* Sets out to the part of the canvas that starts at (x, y). It checks every index. */
bool gmm_layers_draw(const gmm_image *out, int x, int y, const gmm_layer_tree *tree, gmm_pool *pool,
                     gmm_error *err);
