#include "image/cells.h"

#include <stdlib.h>

#include "core/memory.h"

enum { BLOCK = 8 };

/* In 255ths of a level. */
typedef struct {
    int r, g, b, a;
} weighed;

static weighed weigh(const gmm_image *image, int x, int y) {
    gmm_pixel p = *gmm_image_at(image, x < 0 ? 0 : x, y < 0 ? 0 : y);
    return (weighed){p.r * p.a, p.g * p.a, p.b * p.a, 255 * p.a};
}

static int distance(weighed p, weighed q) {
    return abs(p.r - q.r) + abs(p.g - q.g) + abs(p.b - q.b);
}

static gmm_cell mean_of(const gmm_image *image, int left, int top, int right, int bottom) {
    int64_t r = 0, g = 0, b = 0, a = 0, detail = 0;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            weighed p = weigh(image, x, y);
            r += p.r;
            g += p.g;
            b += p.b;
            a += p.a;
            detail += distance(p, weigh(image, x - 1, y)) + distance(p, weigh(image, x, y - 1));
        }
    float whole = 255.0F * (float)(right - left) * (float)(bottom - top);
    return (gmm_cell){{(float)r / whole, (float)g / whole, (float)b / whole},
                      (float)a / whole,
                      .detail = (float)detail / (6 * whole)};
}

/* A small thing hardly moves the mean of a large cell, but it does move that of a block. */
static gmm_cell measure(const gmm_image *image, int left, int top, int right, int bottom) {
    gmm_cell cell = mean_of(image, left, top, right, bottom);
    int width = right - left, height = bottom - top;
    int across = GMM_MAX(width / BLOCK, 1), down = GMM_MAX(height / BLOCK, 1);
    for (int i = 0; i < 3; i++)
        cell.low[i] = cell.high[i] = cell.color[i];
    for (int y = 0; across * down > 1 && y < down; y++)
        for (int x = 0; x < across; x++) {
            gmm_cell block =
                mean_of(image, left + x * width / across, top + y * height / down,
                        left + (x + 1) * width / across, top + (y + 1) * height / down);
            for (int i = 0; i < 3; i++) {
                cell.low[i] = GMM_MIN(cell.low[i], block.color[i]);
                cell.high[i] = GMM_MAX(cell.high[i], block.color[i]);
            }
        }
    return cell;
}

void gmm_image_cells(gmm_cell *cells, const gmm_image *image, int columns, int rows) {
    int width = image->width, height = image->height;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            *cells++ = measure(image, column * width / columns, row * height / rows,
                               (column + 1) * width / columns, (row + 1) * height / rows);
}
