#include "pack/repeats.h"

#include "core/memory.h"
#include "deflate/symbols.h"
#include "image/palette.h"

enum { WINDOW = GMM_DEFLATE_WINDOW / 4, LONGEST = GMM_LONGEST_MATCH / 4, TABLE_BITS = 16 };
enum { NEW_PIXEL_BITS = 26, MATCH_BITS = 7 }; /* a match also pays for the bits of its distance */
static const size_t LENGTHS[] = {1, 2, 4};

static uint32_t hash_of(const gmm_pixel *pixels, size_t count) {
    uint32_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = ((hash << 13 | hash >> 19) + gmm_pixel_word(pixels[i]) + 1) * 0x9e3779b1U;
    return hash >> (32 - TABLE_BITS);
}

static size_t length_of(const gmm_pixel *here, size_t distance, size_t most) {
    size_t length = 0;
    while (length < most &&
           gmm_pixel_word(here[length]) == gmm_pixel_word((here - distance)[length]))
        length++;
    return length;
}

uint64_t gmm_page_estimate(const gmm_image *page) {
    uint32_t *seen = GMM_NEW(uint32_t, GMM_COUNT(LENGTHS) << TABLE_BITS);
    size_t area = gmm_image_area(page), covered = 0;
    uint64_t bits = 0;
    for (size_t at = 0; at + LENGTHS[GMM_COUNT(LENGTHS) - 1] <= area; at++) {
        size_t best = 0, best_distance = 0;
        for (size_t rung = 0; rung < GMM_COUNT(LENGTHS); rung++) {
            uint32_t *last = &seen[rung << TABLE_BITS | hash_of(page->pixels + at, LENGTHS[rung])];
            size_t distance = at - *last;
            *last = (uint32_t)at;
            if (at < covered || !distance || distance > WINDOW)
                continue;
            size_t length = length_of(page->pixels + at, distance, GMM_MIN(area - at, LONGEST));
            best_distance = length > best ? distance : best_distance;
            best = GMM_MAX(best, length);
        }
        if (at < covered)
            continue;
        bits += best ? MATCH_BITS + 64 - __builtin_clzll(best_distance) : NEW_PIXEL_BITS;
        covered = at + best;
    }
    free(seen);
    return bits / 8 + 1;
}
