#include "font/field.h"

#include <math.h>
#include <string.h>

typedef gmm_shape_point point;

enum { RED = 1, GREEN = 2, BLUE = 4, WHITE = 7 };
enum { FINE = 4 };       /* samples along a pixel's side, at which a field is checked */
#define CORNER_SINE 0.14 /* a turn of over 8 degrees is a corner */

/* Which of the rectangle's samples are ink, with `fine` of them along a pixel's side. */
static bool *find_ink(const gmm_shape *shape, gmm_rect box, int fine) {
    int width = box.width * fine, height = box.height * fine;
    bool *ink = GMM_NEW(bool, (size_t)width *height);
    for (size_t i = 0; i < shape->count; i++) {
        const gmm_edge *edge = &shape->items[i];
        int first = (int)((GMM_MIN(edge->from.y, edge->to.y) - box.y) * fine);
        int last = (int)((GMM_MAX(edge->from.y, edge->to.y) - box.y) * fine);
        double x;
        for (int row = GMM_MAX(first, 0); row <= GMM_MIN(last, height - 1); row++) {
            if (!gmm_edge_crosses(edge, box.y + (row + 0.5) / fine, &x))
                continue;
            int column = (int)((x - box.x) * fine + 0.5);
            if (column < width)
                ink[(size_t)row * width + GMM_MAX(column, 0)] ^= true;
        }
    }
    for (size_t row = 0; row < (size_t)height; row++)
        for (size_t i = row * width + 1; i < (row + 1) * width; i++)
            ink[i] ^= ink[i - 1];
    return ink;
}

/* The edge that is nearest to a pixel. */
typedef struct {
    float squared;
    float side; /* the distance from its line, which runs on past its ends */
} nearest;

/* For each pixel, the nearest edge within reach of each of 1 or 3 channels. */
static nearest *find_nearest(const gmm_shape *shape, gmm_rect box, double reach, int channels) {
    size_t count = (size_t)box.width * box.height * channels;
    nearest *found = GMM_NEW(nearest, count);
    for (size_t i = 0; i < count; i++)
        found[i] = (nearest){(float)(reach * reach), NAN};
    for (size_t i = 0; i < shape->count; i++) {
        gmm_edge e = shape->items[i];
        int left = (int)fmax(GMM_MIN(e.from.x, e.to.x) - reach - box.x + 0.5, 0);
        int top = (int)fmax(GMM_MIN(e.from.y, e.to.y) - reach - box.y + 0.5, 0);
        int right = (int)fmin(GMM_MAX(e.from.x, e.to.x) + reach - box.x + 0.5, box.width);
        int bottom = (int)fmin(GMM_MAX(e.from.y, e.to.y) + reach - box.y + 0.5, box.height);
        for (int y = top; y < bottom; y++) {
            for (int x = left; x < right; x++) {
                point p = {box.x + x + 0.5, box.y + y + 0.5};
                point from = gmm_shape_minus(p, e.from), to = gmm_shape_minus(p, e.to);
                double side = gmm_shape_cross(e.along, from);
                nearest own = {(float)(gmm_shape_dot(e.along, from) <= 0 ? gmm_shape_dot(from, from)
                                       : gmm_shape_dot(e.along, to) >= 0 ? gmm_shape_dot(to, to)
                                                                         : side * side),
                               (float)side};
                nearest *best = found + ((size_t)y * box.width + x) * channels;
                /* Of two edges that meet at the nearest point, the one that faces the pixel wins.
                 */
                for (int c = 0; c < channels; c++)
                    if ((channels == 1 || e.channels >> c & 1) && own.squared <= best[c].squared &&
                        (own.squared < best[c].squared || fabsf(own.side) > fabsf(best[c].side)))
                        best[c] = own;
            }
        }
    }
    return found;
}

float *gmm_field_distances(const gmm_shape *shape, gmm_rect box, double reach) {
    size_t count = (size_t)box.width * box.height;
    nearest *found = find_nearest(shape, box, reach, 1);
    bool *ink = find_ink(shape, box, 1);
    float *distances = GMM_NEW(float, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = sqrtf(found[i].squared) * (ink[i] ? 1.0F : -1.0F);
    free(found);
    free(ink);
    return distances;
}

/* An edge with no channels yet that starts where this one ends: the one that turns most towards
   the ink, so that shapes which touch at a point stay apart. */
static gmm_edge *follower(const gmm_shape *shape, const gmm_edge *edge) {
    size_t low = 0;
    for (size_t high = shape->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (gmm_shape_order(shape->items[middle].from, edge->to) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    gmm_edge *best = NULL;
    for (; low < shape->count && gmm_shape_order(shape->items[low].from, edge->to) == 0; low++) {
        gmm_edge *next = &shape->items[low];
        if (!next->channels && (!best || gmm_shape_cross(edge->along, next->along) >
                                             gmm_shape_cross(edge->along, best->along)))
            best = next;
    }
    return best;
}

static bool begins_at_corner(gmm_edge *const *loop, size_t count, size_t index) {
    point before = loop[(index + count - 1) % count]->arrives, after = loop[index]->leaves;
    return gmm_shape_dot(before, after) <= 0 || fabs(gmm_shape_cross(before, after)) > CORNER_SINE;
}

/* The two sides of every corner must share just one channel. */
static void color_loop(gmm_edge *const *loop, size_t count) {
    static const int COLORS[] = {GREEN | BLUE, RED | BLUE, RED | GREEN};
    size_t corners = 0, start = 0;
    for (size_t i = 0; i < count; i++)
        if (begins_at_corner(loop, count, i) && corners++ == 0)
            start = i;
    for (size_t i = 0, side = 0; corners && i < count; i++) {
        size_t index = (start + i) % count;
        side += i > 0 && begins_at_corner(loop, count, index);
        size_t color = corners == 1 ? 3 * i / count : side % 3;
        bool meets_its_like = corners > 1 && side == corners - 1 && color == 0;
        loop[index]->channels = COLORS[meets_its_like ? 1 : color];
    }
}

static void color_edges(const gmm_shape *shape) {
    gmm_edge **loop = GMM_NEW(gmm_edge *, shape->count);
    for (size_t i = 0; i < shape->count; i++) {
        size_t count = 0;
        for (gmm_edge *edge = &shape->items[i]; edge && !edge->channels;) {
            edge->channels = WHITE;
            loop[count++] = edge;
            edge = gmm_shape_order(edge->to, loop[0]->from) ? follower(shape, edge) : NULL;
        }
        color_loop(loop, count);
    }
    free((void *)loop);
}

typedef struct {
    float channel[3];
} texel;

typedef struct {
    int width, height;
    texel *texels;
    float *distances;
    bool *ink; /* FINE times as wide and high */
} field;

static float median(texel t) {
    float low = GMM_MIN(t.channel[0], t.channel[1]), high = GMM_MAX(t.channel[0], t.channel[1]);
    return GMM_CLAMP(t.channel[2], low, high);
}

static texel flat(float distance) {
    return (texel){{distance, distance, distance}};
}

/* How wrongly an engine would draw the square between this texel and the three to its right and
   below: ink on the wrong side of the edge, or a speck that comes near to showing. */
static float cell_error(const field *f, int x, int y) {
    if (x < 0 || y < 0 || x + 1 >= f->width || y + 1 >= f->height)
        return 0;
    size_t at = (size_t)y * f->width + x,
           corners[] = {at, at + 1, at + f->width, at + f->width + 1};
    float error = 0;
    for (int row = 0; row < FINE; row++) {
        const bool *ink = f->ink + ((size_t)y * FINE + FINE / 2 + row) * f->width * FINE +
                          (size_t)x * FINE + FINE / 2;
        for (int column = 0; column < FINE; column++) {
            float u = ((float)column + 0.5F) / FINE, v = ((float)row + 0.5F) / FINE;
            float weights[] = {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v};
            float distance = 0, sign = ink[column] ? 1 : -1;
            texel drawn = flat(0);
            for (int i = 0; i < 4; i++) {
                distance += weights[i] * f->distances[corners[i]];
                for (int c = 0; c < 3; c++)
                    drawn.channel[c] += weights[i] * f->texels[corners[i]].channel[c];
            }
            float shortfall = GMM_CLAMP(0.3F * sign * distance, 0, 0.5F) - sign * median(drawn);
            error += GMM_MAX(shortfall, 0);
        }
    }
    return error;
}

static float error_round(const field *f, int x, int y) {
    return cell_error(f, x - 1, y - 1) + cell_error(f, x, y - 1) + cell_error(f, x - 1, y) +
           cell_error(f, x, y);
}

/* Whether two channels agree all over the cell, so that it is an ordinary field there. */
static bool is_plain(const field *f, int x, int y) {
    const texel *t = f->texels + (size_t)y * f->width + x, *below = t + f->width;
    for (int a = 0, b = 2; a < 3; b = a++)
        if (t[0].channel[a] == t[0].channel[b] && t[1].channel[a] == t[1].channel[b] &&
            below[0].channel[a] == below[0].channel[b] &&
            below[1].channel[a] == below[1].channel[b])
            return true;
    return false;
}

/* Moves the lowest or the highest channel, or both, to the median or halfway there. */
enum { MENDS = 5 };

static texel mended(texel t, int way) {
    static const float BELOW[MENDS] = {0.5F, 1, 1, 0, 0}, ABOVE[MENDS] = {1, 0.5F, 0, 1, 0};
    float middle = median(t);
    for (int c = 0; c < 3; c++)
        t.channel[c] =
            middle + (t.channel[c] - middle) * (t.channel[c] < middle ? BELOW : ABOVE)[way];
    return t;
}

static bool is_same(texel a, texel b) {
    return a.channel[0] == b.channel[0] && a.channel[1] == b.channel[1] &&
           a.channel[2] == b.channel[2];
}

/* Makes the one change to a texel of the cell that draws best. False if none draws better. */
static bool mend_cell(const field *f, int x, int y) {
    texel *chosen = NULL, best = flat(0);
    float most = 0.02F;
    for (int i = 0; i < 4; i++) {
        int column = x + i % 2, row = y + i / 2;
        texel *own = &f->texels[(size_t)row * f->width + column], kept = *own;
        float before = error_round(f, column, row);
        for (int way = 0; way < MENDS; way++) {
            *own = mended(kept, way);
            float gain = !is_same(*own, kept) ? before - error_round(f, column, row) : 0;
            if (gain > most) {
                most = gain;
                chosen = own;
                best = *own;
            }
        }
        *own = kept;
    }
    if (chosen)
        *chosen = best;
    return chosen;
}

/* Where edges of other colours come close, channels that are right at the texels cross between
   them, which draws specks and notches. */
static void mend(const field *f) {
    for (int y = 0; y + 1 < f->height; y++)
        for (int x = 0; x + 1 < f->width; x++)
            while (!is_plain(f, x, y) && cell_error(f, x, y) > 0.05F && mend_cell(f, x, y))
                continue;
}

void gmm_field_paint_multi(const gmm_image *image, gmm_shape *shape, gmm_rect box, double range) {
    size_t count = gmm_image_area(image);
    float limit = (float)range / 2, reach = limit + 1.5F;
    color_edges(shape);
    nearest *found = find_nearest(shape, box, reach, 3);
    bool *ink = find_ink(shape, box, 1);
    field f = {box.width, box.height, GMM_NEW(texel, count), GMM_NEW(float, count),
               find_ink(shape, box, FINE)};
    for (size_t i = 0; i < count; i++) {
        float sign = ink[i] ? 1 : -1, squared = INFINITY;
        for (int c = 0; c < 3; c++) {
            nearest edge = found[3 * i + c];
            squared = GMM_MIN(squared, edge.squared);
            f.texels[i].channel[c] =
                isnan(edge.side) ? sign * limit : GMM_CLAMP(edge.side, -limit, limit);
        }
        f.distances[i] = sign * fminf(sqrtf(squared), limit);
        /* Past a sharp point, the median would stay in range as far as the rectangle's border. */
        if (sign * median(f.texels[i]) < 0 || squared >= (limit + 0.5F) * (limit + 0.5F))
            f.texels[i] = flat(f.distances[i]);
    }
    mend(&f);
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[4] = {[3] = 255};
        for (int c = 0; c < 3; c++)
            bytes[c] = gmm_byte(f.texels[i].channel[c] / (float)range + 0.5F);
        memcpy(&image->pixels[i], bytes, sizeof bytes);
    }
    free(found);
    free(ink);
    free(f.texels);
    free(f.distances);
    free(f.ink);
}
