#include "image/swap.h"

#include "core/memory.h"

enum { MEMO_BITS = 10 };

/* The place of the nearest colour of `from` that is within the tolerance, or -1. */
static int match(gmm_pixel color, const gmm_swap_desc *desc) {
    int best = -1, least = INT32_MAX;
    for (int i = 0; i < desc->from.count; i++) {
        gmm_pixel from = desc->from.colors[i];
        int r = abs(color.r - from.r), g = abs(color.g - from.g), b = abs(color.b - from.b);
        if (GMM_MAX(r, GMM_MAX(g, b)) <= desc->tolerance && r * r + g * g + b * b < least)
            best = i, least = r * r + g * g + b * b;
    }
    return best;
}

static gmm_pixel swapped(gmm_pixel color, const gmm_swap_desc *desc) {
    int best = match(color, desc);
    if (best < 0)
        return color;
    gmm_pixel from = desc->from.colors[best], to = desc->to.colors[best];
    return (gmm_pixel){GMM_CLAMP(to.r + color.r - from.r, 0, 255),
                       GMM_CLAMP(to.g + color.g - from.g, 0, 255),
                       GMM_CLAMP(to.b + color.b - from.b, 0, 255), color.a};
}

void gmm_image_swap(const gmm_image *image, const gmm_swap_desc *desc) {
    struct {
        gmm_pixel before, after;
    } memos[1 << MEMO_BITS] = {0};
    for (gmm_pixel *pixel = image->pixels, *end = pixel + gmm_image_area(image); pixel < end;
         pixel++) {
        if (!pixel->a)
            continue;
        uint32_t slot = gmm_pixel_hash(*pixel, MEMO_BITS);
        if (gmm_pixel_word(memos[slot].before) != gmm_pixel_word(*pixel)) {
            memos[slot].before = *pixel;
            memos[slot].after = swapped(*pixel, desc);
        }
        *pixel = memos[slot].after;
    }
}

void gmm_image_find_colors(const gmm_image *image, const gmm_swap_desc *desc,
                           gmm_found_colors *found) {
    uint32_t seen[1 << MEMO_BITS] = {0};
    for (const gmm_pixel *pixel = image->pixels, *end = pixel + gmm_image_area(image); pixel < end;
         pixel++) {
        uint32_t *memo = &seen[gmm_pixel_hash(*pixel, MEMO_BITS)];
        if (!pixel->a || *memo == gmm_pixel_word(*pixel))
            continue;
        *memo = gmm_pixel_word(*pixel);
        int place = match(*pixel, desc);
        if (place >= 0)
            found->has[place] = true;
        else if (!found->stray.a)
            found->stray = *pixel;
    }
}
