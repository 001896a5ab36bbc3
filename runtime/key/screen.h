/* The screen's colour at every place, also behind the subject. */
#pragma once

#include "key/grid.h"
#include "key/key.h"

typedef struct {
    gmm_color_grid field;
    gmm_vec3 key;      /* its typical colour */
    bool strong[3];    /* the channels that give it its hue */
    bool neutral;      /* white, grey or black: it has no hue to spill */
    bool one_hue;      /* it has those channels all over, so they say how much of it shows */
    bool uneven;       /* cloth or paint under real light, so it may have creases and shadows */
    float noise;       /* how far a typical pixel of it strays */
    float drift;       /* the furthest that its field is from the key */
    float least_spill; /* anywhere in its field */
    int border_samples, border_dropped;
} gmm_screen;

gmm_screen gmm_screen_of_grey(const gmm_image *image, float grey);
bool gmm_screen_find(gmm_screen *screen, const gmm_image *image, gmm_pixel hint, gmm_error *err);

static inline gmm_vec3 gmm_screen_at(const gmm_screen *screen, int x, int y) {
    return gmm_grid_at(&screen->field, x, y);
}

static inline gmm_vec3 gmm_key_rgb(gmm_pixel pixel) {
    return (gmm_vec3){pixel.r, pixel.g, pixel.b};
}

static inline float gmm_key_distance(gmm_vec3 a, gmm_vec3 b) {
    gmm_vec3 apart = vec3_sub(a, b);
    return sqrtf(vec3_dot(apart, apart));
}

static inline float gmm_key_chroma(gmm_vec3 color) {
    return vec3_largest(color) - GMM_MIN(GMM_MIN(color.x, color.y), color.z);
}

/* How much of the screen's hue a colour has: for green, G - max(R, B). */
static inline float gmm_screen_spill(const gmm_screen *screen, gmm_vec3 color) {
    float channels[] = {color.x, color.y, color.z}, strong = 255, weak = 0;
    for (int i = 0; i < 3; i++) {
        if (screen->strong[i])
            strong = channels[i] < strong ? channels[i] : strong;
        else
            weak = channels[i] > weak ? channels[i] : weak;
    }
    return strong - weak;
}

/* How far a colour is from every brighter or darker shade of another. */
static inline float gmm_key_off_shade(gmm_vec3 color, gmm_vec3 of) {
    return gmm_key_distance(color, vec3_scale(of, vec3_dot(color, of) / (vec3_dot(of, of) + 1)));
}

/* A deep shadow is greyer than the lit screen, but has no other tint. Skin that the screen lights
   has. */
static inline bool gmm_screen_has_hue(const gmm_screen *screen, gmm_vec3 color, gmm_vec3 lit) {
    float full = gmm_screen_spill(screen, lit) * vec3_largest(color) / (vec3_largest(lit) + 1);
    float tint = vec3_dot(color, vec3_unit(vec3_cross(lit, vec3(1, 1, 1))));
    return gmm_screen_spill(screen, color) > 0.6F * full &&
           fabsf(tint) < 3 + screen->noise + 0.2F * full;
}

/* For numbers or vectors of them: a colour's share of the lit screen's light, its spill, the spill
   that the screen would have in that light, and how far it is off every shade of the screen. */
#define GMM_IS_SHADE(screen, share, spill, full, off)                                              \
    (((share) > 0.28F) & ((spill) > 0.7F * (full)) & ((spill) > 12) &                              \
     ((off) < 2 + (screen)->noise + 0.25F * (full)))

/* Whether a colour is the screen's, which is `lit` here, under more or less light. The paler the
   screen, the less its hue sets it apart, and the nearer a colour must be. */
static inline bool gmm_screen_is_shade(const gmm_screen *screen, gmm_vec3 color, gmm_vec3 lit) {
    float share = vec3_largest(color) / (vec3_largest(lit) + 1);
    float spill = gmm_screen_spill(screen, color), full = gmm_screen_spill(screen, lit) * share;
    return GMM_IS_SHADE(screen, share, spill, full, gmm_key_off_shade(color, lit));
}
