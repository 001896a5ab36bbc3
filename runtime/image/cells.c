#include "image/cells.h"

#include <stdlib.h>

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
    return (gmm_cell){(float)r / whole, (float)g / whole, (float)b / whole, (float)a / whole,
                      (float)detail / (6 * whole)};
}

void gmm_image_cells(gmm_cell *cells, const gmm_image *image, int columns, int rows) {
    int width = image->width, height = image->height;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            *cells++ = mean_of(image, column * width / columns, row * height / rows,
                               (column + 1) * width / columns, (row + 1) * height / rows);
}
