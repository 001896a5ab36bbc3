#include "texture/cut.h"

#include "pack/page.h"

enum { MAX_PIXELS = GMM_TEXTURE_MAX_BLOCK * GMM_TEXTURE_MAX_BLOCK };

typedef struct {
    int r, g, b, weight;
} blend;

static void blend_add(blend *sum, gmm_pixel p, int weight) {
    *sum = (blend){sum->r + p.r * weight, sum->g + p.g * weight, sum->b + p.b * weight,
                   sum->weight + weight};
}

static gmm_pixel clear_pixel_of(blend sum) {
    int whole = GMM_MAX(sum.weight, 1), half = whole / 2;
    return (gmm_pixel){(sum.r + half) / whole, (sum.g + half) / whole, (sum.b + half) / whole, 0};
}

/* Filtering mixes the colour under clear pixels into a sprite's edge. All those of a block get one
   colour, which leaves the most bits for what shows: the mean of the visible pixels beside them. */
static void color_clear_pixels(gmm_pixel *block, int side, const gmm_image *level, gmm_rect cell,
                               int left, int top) {
    blend sum = {0};
    int right = GMM_MIN(left + side + 1, cell.x + cell.width);
    int bottom = GMM_MIN(top + side + 1, cell.y + cell.height);
    for (int y = GMM_MAX(top - 1, cell.y); y < bottom; y++)
        for (int x = GMM_MAX(left - 1, cell.x); x < right; x++) {
            gmm_pixel p = *gmm_image_at(level, x, y);
            if (!p.a)
                continue;
            int beside = 0;
            for (int v = GMM_MAX(y - top - 1, 0); v < GMM_MIN(y - top + 2, side); v++)
                for (int u = GMM_MAX(x - left - 1, 0); u < GMM_MIN(x - left + 2, side); u++)
                    beside += !block[v * side + u].a;
            blend_add(&sum, p, beside * p.a);
        }
    gmm_pixel fill = clear_pixel_of(sum);
    for (int i = 0; i < side * side; i++)
        block[i] = block[i].a ? block[i] : fill;
}

/* A block that hangs over the level's edge repeats it. */
static void read_block(gmm_pixel *block, const gmm_texture_desc *desc, const gmm_image *level,
                       gmm_rect cell, int left, int top) {
    int side = desc->block;
    bool any_clear = false;
    for (int y = 0; y < side; y++) {
        const gmm_pixel *row = gmm_image_at(level, 0, GMM_MIN(top + y, level->height - 1));
        for (int x = 0; x < side; x++) {
            gmm_pixel p = row[GMM_MIN(left + x, level->width - 1)];
            block[y * side + x] = desc->premultiply ? gmm_pixel_premultiplied(p) : p;
            any_clear |= !p.a;
        }
    }
    if (any_clear && !desc->premultiply)
        color_clear_pixels(block, side, level, cell, left, top);
}

static uint32_t distinct(gmm_cut *cut, const gmm_pixel *block) {
    size_t size = sizeof *block * cut->desc.block * cut->desc.block;
    gmm_hash hash = gmm_hash_bytes(block, size);
    uintptr_t number = (uintptr_t)gmm_map_get(&cut->seen, hash); /* from 1 */
    if (!number) {
        gmm_buffer_add(&cut->pixels, block, size);
        number = cut->pixels.size / size;
        gmm_map_set(&cut->seen, hash, (void *)number); /* NOLINT(performance-no-int-to-ptr) */
    }
    return (uint32_t)number - 1;
}

void gmm_cut_level(gmm_cut *cut, const gmm_image *level, int top, int bottom, const gmm_rect *cells,
                   size_t cell_count) {
    int side = cut->desc.block, across = gmm_blocks_along(level->width, side);
    size_t first = cut->places.count;
    gmm_pixel block[MAX_PIXELS] = {0};
    uint32_t empty = distinct(cut, block);
    for (int i = across * gmm_blocks_along(bottom - top, side); i > 0; i--)
        GMM_PUSH(cut->places, empty);
    for (size_t i = 0; i < cell_count; i++) {
        gmm_rect cell = cells[i];
        int end = GMM_MIN(cell.y + cell.height, bottom);
        for (int y = GMM_MAX(cell.y, top); y < end; y += side) {
            uint32_t *row = cut->places.items + first + (size_t)((y - top) / side) * across;
            for (int x = cell.x; x < cell.x + cell.width; x += side) {
                read_block(block, &cut->desc, level, cell, x, y);
                row[x / side] = distinct(cut, block);
            }
        }
    }
}

gmm_block_stack gmm_cut_stack(const gmm_cut *cut) {
    int side = cut->desc.block;
    return (gmm_block_stack){side, (int)(cut->pixels.size / sizeof(gmm_pixel) / side),
                             (gmm_pixel *)cut->pixels.data};
}

void gmm_cut_spread(gmm_buffer *bytes, const gmm_cut *cut, const gmm_block *encoded) {
    for (size_t i = 0; i < cut->places.count; i++)
        gmm_buffer_add(bytes, &encoded[cut->places.items[i]], sizeof *encoded);
}

void gmm_cut_free(gmm_cut *cut) {
    free(cut->pixels.data);
    free(cut->places.items);
    gmm_map_free(&cut->seen);
}
