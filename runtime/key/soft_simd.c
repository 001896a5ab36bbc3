/* Weighs listed pixels against the screen's colour and the subject's, a vector of them at a time.
 */
#include "key/listed.h"
#include "key/soft.h"

enum { FITS = 8 }; /* how far a mixture strays from the line between its two colours */

typedef struct {
    i32xn pixels;
    colors color, screen;
    colors lift, whole; /* from the screen to the pixel, and to the subject's own colour */
} mixture;

INLINE colors choose(i32xn mask, colors yes, colors no) {
    return (colors){f32xn_select(mask, yes.r, no.r), f32xn_select(mask, yes.g, no.g),
                    f32xn_select(mask, yes.b, no.b)};
}

INLINE f32xn share_along(colors lift, colors whole) {
    return at_least(dot(lift, whole) / (dot(whole, whole) + 1), 0);
}

INLINE f32xn misfit_of(colors lift, colors whole) {
    return length(minus(lift, whole, share_along(lift, whole)));
}

/* Where two of the subject's colours meet, one of them may fit better than their blend. */
INLINE mixture mixture_at(const gmm_softening *s, places p) {
    colors corners[4];
    mixture m = {.pixels = i32xn_gather(s->k->src->pixels, p.index * 4)};
    m.color = unpack(m.pixels), m.screen = grid_at(&s->k->screen.field, p, corners);
    m.lift = difference(m.color, m.screen);
    m.whole = difference(grid_at(&s->subject, p, corners), m.screen);
    f32xn least = misfit_of(m.lift, m.whole);
    for (int i = 0; i < 4 && i32xn_bits(least > FITS); i++) {
        colors whole = difference(corners[i], m.screen);
        f32xn misfit = misfit_of(m.lift, whole);
        i32xn better = (least > FITS) & (misfit < 0.7F * least);
        m.whole = choose(better, whole, m.whole), least = f32xn_select(better, misfit, least);
    }
    return m;
}

/* A yellowish green leaves olive where only its green is taken away, and a bluish one teal. */
INLINE colors despill(const gmm_keying *k, colors c) {
    gmm_vec3 key = k->screen.key;
    float lean = (key.x - key.z) / (gmm_key_chroma(key) + 1);
    lean = key.y == vec3_largest(key) && fabsf(lean) > 0.4F ? 0.4F * lean : 0;
    f32xn excess = at_least(spill_of(&k->screen, c) + at_least(lean * (c.r - c.b), 0), 0);
    const bool *strong = k->screen.strong;
    return minus(c, spread(vec3(strong[0], strong[1], strong[2])), excess * k->desc->despill);
}

INLINE i32xn byte_of(f32xn value) {
    return i32xn_from(f32xn_clamp(value, 0, 255) + 0.5F);
}

INLINE i32xn pack(colors c, i32xn alpha) {
    return byte_of(c.r) | byte_of(c.g) << 8 | byte_of(c.b) << 16 | (i32xn)((u32xn)alpha << 24);
}

INLINE void scatter(const gmm_image *image, places p, i32xn pixels, size_t count) {
    for (size_t i = 0; i < GMM_MIN(count, GMM_LANES); i++)
        memcpy(image->pixels + p.index[i], &(int32_t){pixels[i]}, sizeof(gmm_pixel));
}

/* The hue says how much is subject at most, and the subject's colour how much if it fits. */
INLINE f32xn alpha_of(const gmm_screen *screen, const mixture *m) {
    f32xn full = at_least(spill_of(screen, m->screen), GMM_SOFT_PALEST);
    f32xn spill = spill_of(screen, m->color), by_hue = f32xn_clamp(1 - spill / full, 0, 1);
    f32xn own_spill = spill_of(screen, minus(m->screen, m->whole, f32xn_all(-1)));
    f32xn least = (full - spill - 0.08F * length(m->lift)) / (full + at_least(-own_spill, 0));
    f32xn along = f32xn_min(share_along(m->lift, m->whole), f32xn_all(1));
    f32xn fit = 1 - ramp(length(minus(m->lift, m->whole, along)), FITS, 32);
    return by_hue + fit * (f32xn_min(f32xn_max(along, least), by_hue) - by_hue);
}

void GMM_SIMD_NAME(gmm_soft_unmix)(const gmm_softening *s, const int *list, size_t count) {
    const gmm_keying *k = s->k;
    for (size_t i = 0; i < count; i += GMM_LANES) {
        places p = places_of(k, list + i, count - i);
        mixture m = mixture_at(s, p);
        f32xn alpha = alpha_of(&k->screen, &m);
        colors pure = minus(m.screen, m.lift, -1 / at_least(alpha, 0.01F));
        pure = (colors){f32xn_clamp(pure.r, 0, 255), f32xn_clamp(pure.g, 0, 255),
                        f32xn_clamp(pure.b, 0, 255)};
        /* Dividing by a small alpha magnifies noise. */
        pure = mix(minus(m.screen, m.whole, f32xn_all(-1)), pure, ramp(alpha, 0, 0.6F));
        i32xn cover = byte_of(ramp(alpha, s->faintest, 0.94F) * f32xn_from(m.pixels >> 24 & 255));
        scatter(k->dst, p, pack(despill(k, pure), cover) & (cover > 0), count - i);
    }
}

void GMM_SIMD_NAME(gmm_soft_despill)(const gmm_keying *k, const int *list, size_t count) {
    for (size_t i = 0; i < count; i += GMM_LANES) {
        places p = places_of(k, list + i, count - i);
        i32xn pixels = i32xn_gather(k->dst->pixels, p.index * 4);
        scatter(k->dst, p, pack(despill(k, unpack(pixels)), pixels >> 24 & 255), count - i);
    }
}

void GMM_SIMD_NAME(gmm_soft_mix_in_cores)(gmm_softening *s, const int *list, size_t count) {
    for (size_t i = 0; i < count; i += GMM_LANES) {
        mixture m = mixture_at(s, places_of(s->k, list + i, count - i));
        f32xn along = share_along(m.lift, m.whole);
        i32xn core = (along < 0.92F) & (misfit_of(m.lift, m.whole) < 6 + 40 * (1 - along));
        for (size_t j = 0; j < GMM_MIN(count - i, GMM_LANES); j++)
            if (core[j])
                gmm_soft_mix_in(s, list[i + j]);
    }
}
