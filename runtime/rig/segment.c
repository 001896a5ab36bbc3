#include "rig/segment.h"

#include <math.h>
#include <string.h>

#include "image/stripes.h"

enum { FAINT = 8 };

typedef struct {
    gmm_stripes list; /* of solid pixels. A root's label is its piece */
    int *row_starts;
} runs;

static runs find_runs(const gmm_image *sheet) {
    runs r = {.row_starts = GMM_NEW(int, sheet->height + 1)};
    for (int y = 0; y < sheet->height; y++) {
        for (int x = 0; x < sheet->width; x++) {
            int from = x;
            while (x < sheet->width && gmm_image_at(sheet, x, y)->a > FAINT)
                x++;
            if (x > from)
                gmm_stripes_add(&r.list, y, from, x);
        }
        r.row_starts[y + 1] = (int)r.list.count;
    }
    return r;
}

/* Joins runs with at most `gap` clear pixels between them. Islands under `least` are passed over,
   so that a trail of dust cannot tie two parts together. */
static void join_near(const runs *r, int gap, int least) {
    const gmm_stripe *items = r->list.items;
    for (int i = 0; i < (int)r->list.count; i++) {
        if (gmm_stripes_root(&r->list, i)->area < least)
            continue;
        for (int y = GMM_MAX(items[i].y - gap - 1, 0); y <= items[i].y; y++) {
            int low = r->row_starts[y], end = r->row_starts[y + 1];
            for (int high = end; low < high;) {
                int middle = (low + high) / 2;
                if (items[middle].to + gap < items[i].from)
                    low = middle + 1;
                else
                    high = middle;
            }
            for (int j = low; j < end && items[j].from <= items[i].to + gap; j++)
                if (gmm_stripes_root(&r->list, j)->area >= least)
                    gmm_stripes_join(&r->list, i, j);
        }
    }
}

/* Parts spill downward, so it is the topmost cell that holds half as much as the fullest. */
static int cell_of(const int *overlaps, int columns, int rows) {
    int most = 0;
    for (int i = 0; i < columns * rows; i++)
        most = GMM_MAX(most, overlaps[i]);
    int best = 0;
    while (2 * overlaps[best] < most)
        best++;
    for (int i = best + 1; i % columns; i++)
        best = overlaps[i] > overlaps[best] ? i : best;
    return best;
}

static void grow(gmm_piece *piece, const gmm_stripe *r) {
    gmm_rect *box = &piece->box;
    if (piece->area == 0)
        *box = (gmm_rect){r->from, r->y, 0, 0};
    int right = GMM_MAX(box->x + box->width, r->to);
    box->x = GMM_MIN(box->x, r->from);
    box->width = right - box->x, box->height = r->y + 1 - box->y;
    piece->area += r->to - r->from;
}

static void describe(const gmm_image *labels, gmm_buffer *out, const runs *r, int count,
                     int columns, int rows) {
    gmm_piece *pieces = GMM_NEW(gmm_piece, count + 1);
    int *overlaps = GMM_NEW(int, (count + 1) * columns * rows);
    for (int i = 0; i < (int)r->list.count; i++) {
        const gmm_stripe *at = &r->list.items[i];
        int piece = gmm_stripes_root(&r->list, i)->label;
        int *row = overlaps + (piece * rows + at->y * rows / labels->height) * columns;
        grow(&pieces[piece], at);
        for (int x = at->from; piece && x < at->to; x++) {
            *gmm_image_at(labels, x, at->y) = (gmm_pixel){piece & 255, piece >> 8, 0, 255};
            row[x * columns / labels->width]++;
        }
    }
    for (int i = 1; i <= count; i++)
        pieces[i].cell = cell_of(overlaps + i * columns * rows, columns, rows);
    gmm_buffer_add(out, pieces + 1, count * sizeof *pieces);
    free(overlaps);
    free(pieces);
}

bool gmm_segment_sheet(const gmm_image *labels, gmm_buffer *pieces, const gmm_image *sheet,
                       int columns, int rows, gmm_error *err) {
    float cell = (float)gmm_image_area(sheet) / (float)(columns * rows);
    int least = GMM_MAX((int)(0.002F * cell), 4), count = 0;
    runs r = find_runs(sheet);
    gmm_stripes_connect(&r.list, true);
    join_near(&r, (int)(0.015F * sqrtf(cell)), least / 16);
    for (int i = 0; i < (int)r.list.count; i++)
        if (r.list.items[i].parent == i && r.list.items[i].area >= least)
            r.list.items[i].label = ++count;
    if (count <= GMM_SHEET_MAX_PIECES)
        describe(labels, pieces, &r, count, columns, rows);
    for (int i = 0; i < (int)r.list.count; i++) {
        const gmm_stripe *at = &r.list.items[i];
        if (at->parent == i && !at->label && at->area >= GMM_MAX(least / 8, 4)) {
            gmm_piece speck = {{at->from, at->y, 1, 1}, -1, at->area};
            gmm_buffer_add(pieces, &speck, sizeof speck);
        }
    }
    free(r.list.items);
    free(r.row_starts);
    return count <= GMM_SHEET_MAX_PIECES ||
           gmm_fail(err, "the sheet has %d pieces; the limit is %d", count, GMM_SHEET_MAX_PIECES);
}

void gmm_segment_cut(const gmm_image *dst, const gmm_image *sheet, const gmm_image *labels,
                     int piece, int x, int y) {
    for (int v = GMM_MAX(y, 0); v < GMM_MIN(y + dst->height, sheet->height); v++)
        for (int u = GMM_MAX(x, 0); u < GMM_MIN(x + dst->width, sheet->width); u++) {
            gmm_pixel label = *gmm_image_at(labels, u, v);
            if ((label.r | label.g << 8) == piece)
                *gmm_image_at(dst, u - x, v - y) = *gmm_image_at(sheet, u, v);
        }
}
