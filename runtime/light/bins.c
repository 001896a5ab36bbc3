#include "light/bins.h"

#include "core/memory.h"

/* Counts a thing in the bins that it reaches or, once there is room for it, puts it in them. */
static void file(gmm_bins *bins, int width, int height, gmm_rect reach, int item) {
    int right = GMM_MIN(reach.x + reach.width, width), left = GMM_MAX(reach.x, 0);
    int bottom = GMM_MIN(reach.y + reach.height, height), top = GMM_MAX(reach.y, 0);
    if (left >= right || top >= bottom)
        return;
    for (int row = top / GMM_BIN_HEIGHT; row * GMM_BIN_HEIGHT < bottom; row++) {
        for (int column = left / GMM_BIN_WIDTH; column * GMM_BIN_WIDTH < right; column++) {
            size_t *start = &bins->starts[row * bins->columns + column];
            if (bins->items)
                bins->items[--*start] = item;
            else
                ++*start;
        }
    }
}

gmm_bins gmm_bins_fill(int width, int height, const gmm_rect *reaches, int count) {
    gmm_bins bins = {(width + GMM_BIN_WIDTH - 1) / GMM_BIN_WIDTH, NULL, NULL};
    size_t all = (size_t)bins.columns * ((height + GMM_BIN_HEIGHT - 1) / GMM_BIN_HEIGHT);
    bins.starts = GMM_NEW(size_t, all + 1);
    for (int i = 0; i < count; i++)
        file(&bins, width, height, reaches[i], i);
    for (size_t bin = 0; bin < all; bin++)
        bins.starts[bin + 1] += bins.starts[bin];
    bins.items = GMM_NEW(int, bins.starts[all] + 1);
    for (int i = count - 1; i >= 0; i--)
        file(&bins, width, height, reaches[i], i);
    return bins;
}

void gmm_bins_free(gmm_bins *bins) {
    free(bins->starts);
    free(bins->items);
}
