#include "level/seal.h"

#include <math.h>

#include "level/baked.h"

/* The pixel of the source's cell that is nearest to a place, from the pivot; -1 if any within reach
   is not opaque. */
static int64_t solid_near(const gmm_sprite *source, const gmm_lattice *lattice, double across,
                          double down, double reach) {
    const gmm_sprite_info *info = &source->info;
    int64_t nearest = -1;
    double least = INFINITY;
    for (int j = (int)floor(down - reach); j < down + reach; j++) {
        for (int i = (int)floor(across - reach); i < across + reach; i++) {
            if (!gmm_cell_holds(gmm_cell_locate(lattice, i, j)))
                continue;
            int x = i + (int)info->pivot_x, y = j + (int)info->pivot_y;
            int64_t at = (int64_t)y * info->width + x;
            if (x < 0 || y < 0 || x >= info->width || y >= info->height ||
                source->pixels[at].a < 255)
                return -1;
            double dx = i + 0.5 - across, dy = j + 0.5 - down;
            if (dx * dx + dy * dy < least) {
                least = dx * dx + dy * dy;
                nearest = at;
            }
        }
    }
    return nearest;
}

static void seal_pixel(gmm_sprite *tile, size_t to, const gmm_sprite *source, size_t from) {
    for (int layer = 0; layer < tile->info.layer_count; layer++) {
        gmm_pixel *pixel = gmm_baked_at(tile, layer, to),
                  whole = *gmm_baked_at(source, layer, from);
        if (pixel->a)
            pixel->a = GMM_MAX(pixel->a, whole.a);
        else
            *pixel = whole;
    }
}

void gmm_cell_seal(gmm_sprite *tile, const gmm_sprite *source, const gmm_seal_desc *desc) {
    double step = sqrt((double)gmm_cell_locate(&desc->from, 0, 0).whole /
                       (double)gmm_cell_locate(&desc->to, 0, 0).whole);
    for (size_t at = 0; at < (size_t)tile->info.width * tile->info.height; at++) {
        int across = (int)(at % tile->info.width) - (int)tile->info.pivot_x;
        int down = (int)(at / tile->info.width) - (int)tile->info.pivot_y;
        if (gmm_cell_holds(gmm_cell_locate(&desc->to, across, down))) {
            int64_t from = solid_near(source, &desc->from, (across + 0.5) * step,
                                      (down + 0.5) * step, GMM_MAX(step / 2, 1.0));
            if (from >= 0)
                seal_pixel(tile, at, source, (size_t)from);
        } else if (desc->cut) {
            for (int layer = 0; layer < tile->info.layer_count; layer++)
                *gmm_baked_at(tile, layer, at) = (gmm_pixel){0};
        }
    }
}
