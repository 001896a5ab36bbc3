/* Weighs the pixels of creases and shadows against the lit screen, a vector of them at a time. */
#include "key/listed.h"

typedef struct {
    colors color, lit;
} sample;

INLINE sample sample_of(const gmm_keying *k, places p) {
    colors corners[4];
    return (sample){unpack(i32xn_gather(k->src->pixels, p.index * 4)),
                    grid_at(&k->screen.field, p, corners)};
}

INLINE f32xn largest(colors c) {
    return f32xn_max(f32xn_max(c.r, c.g), c.b);
}

void GMM_SIMD_NAME(gmm_key_select_shade)(const gmm_keying *k, const int *list, size_t count,
                                         gmm_mark_list *shade) {
    for (size_t i = 0; i < count; i += GMM_LANES) {
        sample s = sample_of(k, places_of(k, list + i, count - i));
        f32xn share = largest(s.color) / (largest(s.lit) + 1);
        f32xn full = spill_of(&k->screen, s.lit) * share;
        f32xn off = length(minus(s.color, s.lit, dot(s.color, s.lit) / (dot(s.lit, s.lit) + 1)));
        i32xn fits = GMM_IS_SHADE(&k->screen, share, spill_of(&k->screen, s.color), full, off);
        for (size_t j = 0; j < GMM_MIN(count - i, GMM_LANES); j++)
            if (fits[j])
                GMM_PUSH(*shade, list[i + j]);
    }
}

/* The edge passes take a shaded pixel for plain screen, which would hide ringing from them. */
void GMM_SIMD_NAME(gmm_key_clear_shade)(const gmm_keying *k, const int *list, size_t count) {
    for (size_t i = 0; i < count; i += GMM_LANES) {
        places p = places_of(k, list + i, count - i);
        sample s = sample_of(k, p);
        i32xn shaded = (length(difference(s.color, s.lit)) > 3 * k->tolerance) & GMM_MARK_SHADED;
        for (size_t j = 0; j < GMM_MIN(count - i, GMM_LANES); j++) {
            uint8_t *mark = k->marks + list[i + j];
            *mark = (*mark & ~GMM_MARK_SHADED) | shaded[j] | GMM_MARK_CLEAR;
            k->dst->pixels[p.index[j]] = (gmm_pixel){0};
        }
    }
}
