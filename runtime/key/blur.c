/* A subject that is out of focus fades into the screen all round, over a width that its outline
   shows. This needs no hue, so it serves on white, and for a subject that has the screen's. */
#include "key/passes.h"

enum { SAMPLES = 96, NARROWEST = 7, WIDEST = 256, LEAST_LIFT = 48 };

/* How many steps the colour takes to leave the screen's, or 0 if it jumps. */
static int measure_slope(const gmm_keying *k, int at, int step) {
    gmm_vec3 screen = gmm_marked_screen(k, at);
    float lift = 0, steepest = 0;
    int width = 0;
    for (; width < WIDEST && gmm_mark_is_kept(k, at); at += step, width++) {
        float rise = gmm_key_distance(gmm_marked_color(k, at), screen) - lift;
        if (width > 1 && rise < 0.2F * steepest)
            break;
        lift += rise, steepest = GMM_MAX(steepest, width ? rise : rise - k->tolerance);
    }
    return lift > LEAST_LIFT && steepest < 0.3F * lift ? width : 0;
}

/* The width that two thirds of the outline reach. */
static int measure_width(const gmm_keying *k) {
    int counts[WIDEST + 1] = {0}, total = 0;
    for (size_t i = 0; i < k->outline.count; i += gmm_sample_step(&k->outline, SAMPLES)) {
        int at = k->outline.items[i], least = WIDEST;
        for (int side = 0; side < 4; side++) {
            int step = gmm_mark_beside(k, 0, side);
            int width = k->marks[at - step] & GMM_MARK_CLEAR ? measure_slope(k, at, step) : WIDEST;
            least = GMM_MIN(least, width);
        }
        counts[least]++, total++;
    }
    int width = 0;
    for (int below = counts[0]; below * 3 < total;)
        below += counts[++width];
    return width;
}

static gmm_mark_list climb(const gmm_keying *k, int depth) {
    gmm_mark_list slope = {0};
    for (size_t i = 0; i < k->outline.count; i++) {
        k->marks[k->outline.items[i]] |= GMM_MARK_BLURRED;
        GMM_PUSH(slope, k->outline.items[i]);
    }
    size_t from = 0;
    for (int ring = 0; ring < depth; ring++)
        for (size_t end = slope.count; from < end; from++) {
            float least = gmm_marked_lift(k, slope.items[from]) * 1.01F;
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, slope.items[from], side);
                if (gmm_mark_is_kept(k, next) && !(k->marks[next] & GMM_MARK_BLURRED) &&
                    (ring < depth / 4 || gmm_marked_lift(k, next) > least)) {
                    k->marks[next] |= GMM_MARK_BLURRED;
                    GMM_PUSH(slope, next);
                }
            }
        }
    return slope;
}

/* From the top down, each pixel of dst takes the colour at the top of the slope above it. */
static void hand_colors_down(const gmm_keying *k, const gmm_mark_list *slope) {
    for (size_t i = slope->count; i--;) {
        int at = slope->items[i];
        gmm_vec3 sum = {0};
        float total = 0, lift = gmm_marked_lift(k, at);
        for (int j = 0; j < 9; j++) {
            int other = at + (j / 3 - 1) * k->stride + j % 3 - 1;
            if (!gmm_mark_is_kept(k, other) || k->marks[other] & GMM_MARK_BLURRED)
                continue;
            float weight = GMM_MAX(gmm_marked_lift(k, other) - lift, 0.01F);
            sum = vec3_step(sum, gmm_key_rgb(*gmm_marked_pixel(k, k->dst, other)), weight);
            total += weight;
        }
        gmm_vec3 top = total > 0 ? vec3_scale(sum, 1 / total) : gmm_marked_color(k, at);
        *gmm_marked_pixel(k, k->dst, at) = gmm_key_pixel(top, 1);
        k->marks[at] &= ~GMM_MARK_BLURRED;
    }
}

bool gmm_key_unmix_blur(const gmm_keying *k) {
    int width = measure_width(k);
    if (width < NARROWEST)
        return false;
    gmm_mark_list slope = climb(k, width * 3 / 2);
    hand_colors_down(k, &slope);
    for (size_t i = 0; i < slope.count; i++) {
        int at = slope.items[i];
        gmm_pixel *out = gmm_marked_pixel(k, k->dst, at);
        gmm_vec3 screen = gmm_marked_screen(k, at), color = gmm_marked_color(k, at);
        gmm_vec3 top = gmm_key_rgb(*out);
        float alpha = gmm_key_distance(color, screen) / (0.97F * gmm_key_distance(top, screen) + 1);
        alpha = GMM_CLAMP(alpha, 0.01F, 1);
        *out = gmm_key_pixel(vec3_mix(top, gmm_key_pure(color, screen, alpha), alpha * alpha),
                             alpha * gmm_marked_pixel(k, k->src, at)->a / 255);
    }
    free(slope.items);
    return true;
}
