/* Each pixel learns the nearest solid one in its column, and then the nearest of those in its row.
   A line inside the shape is the line outside all the rest. */
#include "draw/outline.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"

enum { SOLID = 128, NONE = INT8_MAX, FAR = INT16_MAX };

/* Alpha, with a border of one pixel for what lies beyond the picture. */
typedef struct {
    int width, height;
    uint8_t *alpha;
} shape;

static shape shape_of(const gmm_image *image, bool inverted) {
    shape s = {image->width + 2, image->height + 2, NULL};
    uint8_t beyond = inverted ? 255 : 0;
    s.alpha = memset(gmm_alloc(s.width, s.height), beyond, (size_t)s.width * s.height);
    for (int y = 0; y < image->height; y++) {
        const gmm_pixel *row = gmm_image_at(image, 0, y);
        uint8_t *to = s.alpha + (size_t)(y + 1) * s.width + 1;
        for (int x = 0, width = image->width; x < width; x++)
            to[x] = row[x].a ^ beyond;
    }
    return s;
}

/* Whether most steps across the edge meet a pixel that is partly clear. */
static bool is_antialiased(const shape *s) {
    long lead = 0;
    for (size_t i = 0, end = (size_t)s->width * (s->height - 1); i < end; i++) {
        int here = s->alpha[i], right = s->alpha[i + 1], below = s->alpha[i + s->width];
        if ((here ^ right) & SOLID)
            lead += abs(here - right) < 255 ? 1 : -1;
        if ((here ^ below) & SOLID)
            lead += abs(here - below) < 255 ? 1 : -1;
    }
    return lead > 0;
}

/* For each pixel, the rows to the nearest solid one in its column; NONE if there are more than
   reach. */
static int8_t *rows_to_solid(const shape *s, int reach) {
    size_t width = s->width, area = width * s->height;
    int8_t *rows = gmm_alloc(area, 1);
    for (size_t i = 0; i < area; i++) {
        int above = i < width || rows[i - width] == NONE ? -NONE : rows[i - width] - 1;
        rows[i] = (int8_t)(s->alpha[i] & SOLID ? 0 : -above <= reach ? above : NONE);
    }
    for (size_t i = area - width; i-- > 0;) {
        int below = rows[i + width] + 1;
        if (below > 0 && below <= reach && below < abs(rows[i]))
            rows[i] = (int8_t)below;
    }
    return rows;
}

static int squared(int across, int down, bool square) {
    return square ? GMM_MAX(across * across, down * down) : across * across + down * down;
}

typedef struct {
    int16_t squared, x;
} closest;

static void find_closest(closest *found, const int8_t *rows, int width, int reach, bool square) {
    for (int x = 0; x < width; x++)
        found[x] = (closest){rows[x] ? FAR : 0, (int16_t)x};
    for (int from = 0; from < width; from++) {
        for (int way = -1; rows[from] != NONE && way <= 1; way += 2) {
            for (int x = from; x >= 0 && x < width && abs(x - from) <= reach; x += way) {
                /* From a column with a solid pixel as near, the rest are no farther. */
                if (x != from && abs(rows[x]) <= abs(rows[from]))
                    break;
                int apart = squared(x - from, rows[from], square);
                if (apart < found[x].squared)
                    found[x] = (closest){(int16_t)apart, (int16_t)from};
            }
        }
    }
}

/* A pixel's alpha says how far into it the true edge lies, so the line's edge is as smooth as the
   shape's. */
static float smooth_cover(const shape *s, int x, int y, int near_x, int near_y,
                          const gmm_outline_desc *desc) {
    float cover = 0;
    for (int v = GMM_MAX(near_y - 1, 0); v <= GMM_MIN(near_y + 1, s->height - 1); v++) {
        for (int u = GMM_MAX(near_x - 1, 0); u <= GMM_MIN(near_x + 1, s->width - 1); u++) {
            uint8_t alpha = s->alpha[(size_t)v * s->width + u];
            float apart = sqrtf((float)squared(u - x, v - y, desc->square));
            if (alpha)
                cover = GMM_MAX(cover, desc->width + (float)alpha / 255 - apart);
        }
    }
    return GMM_MIN(cover, 1);
}

static bool is_edge(const shape *s, size_t at) {
    const uint8_t *a = s->alpha + at;
    return !(a[-1] & a[1] & a[-s->width] & a[s->width] & SOLID);
}

static void paint(gmm_pixel *pixel, gmm_pixel line, bool inside) {
    gmm_pixel over = inside ? line : *pixel, under = inside ? *pixel : line;
    under.a = inside ? 255 : under.a;
    gmm_image_blit(&(gmm_image){1, 1, &under}, &(gmm_image){1, 1, &over}, 0, 0, GMM_BLIT_OVER);
    under.a = inside ? pixel->a : under.a;
    *pixel = under;
}

/* nearest is where the closest solid pixel lies in a layer, as `at` is for this one. */
static void draw_pixel(const gmm_sprite *sprite, size_t at, size_t nearest, gmm_pixel line,
                       bool inside) {
    uint8_t was = sprite->pixels[at].a;
    for (int i = 0; i < sprite->info.layer_count; i++) {
        gmm_pixel *layer = gmm_sprite_layer(sprite, i).pixels;
        if (sprite->info.layers[i].kind == GMM_LAYER_COLOR) {
            if (layer[at].a || !inside)
                paint(&layer[at], line, inside);
        } else if (strcmp(sprite->info.layers[i].name, GMM_INDEX_LAYER) == 0) {
            if (inside ? line.a >= SOLID : was < SOLID)
                layer[at] = (gmm_pixel){0};
        } else if (!inside) {
            layer[at] = layer[layer[at].a ? at : nearest];
            layer[at].a = layer[at].a ? sprite->pixels[at].a : 0;
        }
    }
}

void gmm_outline(const gmm_sprite *sprite, const gmm_outline_desc *desc) {
    gmm_image image = gmm_sprite_layer(sprite, 0);
    shape s = shape_of(&image, desc->inside);
    bool smooth = desc->edge == GMM_EDGE_AUTO ? is_antialiased(&s) : desc->edge == GMM_EDGE_SMOOTH;
    int whole = GMM_MAX((int)(desc->width + 0.5F), 1), reach = smooth ? whole + 2 : whole;
    int limit = smooth ? reach * reach : whole * whole + whole - 1;
    int8_t *rows = rows_to_solid(&s, reach);
    closest *found = GMM_NEW(closest, s.width);
    for (int y = 1; y <= image.height; y++) {
        size_t start = (size_t)y * s.width;
        find_closest(found, rows + start, s.width, reach, desc->square);
        for (int x = 1; x <= image.width; x++) {
            /* The line runs on under a soft edge, but not under a body that is partly clear. */
            if (found[x].squared > limit ||
                (!found[x].squared && (s.alpha[start + x] == 255 || !is_edge(&s, start + x))))
                continue;
            int near_x = found[x].x, near_y = y + rows[start + near_x];
            gmm_pixel line = desc->color;
            if (smooth)
                line.a =
                    gmm_byte(smooth_cover(&s, x, y, near_x, near_y, desc) * (float)line.a / 255);
            if (line.a)
                draw_pixel(sprite, (size_t)(y - 1) * image.width + x - 1,
                           (size_t)(near_y - 1) * image.width + near_x - 1, line, desc->inside);
        }
    }
    free(found);
    free(rows);
    free(s.alpha);
}
