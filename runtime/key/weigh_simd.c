/* Weighs pixels against the screen: all of them once, and those on edges with their neighbours. */
#include "image/palette.h"
#include "key/colors.h"
#include "key/lanes.h"

/* How far a colour may turn from the screen's and keep its hue, as 1 / cos^2. A pale screen is not
   far from grey. */
static float cone_of(gmm_vec3 key) {
    float sum = key.x + key.y + key.z, to_grey = 3 * vec3_dot(key, key) / (sum * sum + 1) - 1;
    return 1 + GMM_MIN(0.16F * to_grey, 0.04F);
}

/* For colours that are not the screen's. */
INLINE i32xn mark_hue(colors color, colors screen, float cone) {
    f32xn power = dot(screen, screen) + 1, along = dot(color, screen);
    i32xn same_hue = dot(color, color) * power < cone * along * along;
    if (!i32xn_bits(same_hue))
        return same_hue;
    return same_hue & (((along > 0.3F * power) & (along < power) & GMM_MARK_SHADED) |
                       ((along > 0.55F * power) & GMM_MARK_TINGED));
}

typedef struct {
    const gmm_pixel *from;
    gmm_pixel *to;
    uint8_t *marks;
    float reach; /* the tolerance, squared */
    float cone;
    bool neutral;
    gmm_key_span span; /* in whole groups */
} row_job;

INLINE void widen_span(row_job *row, int x) {
    row->span = (gmm_key_span){GMM_MIN(row->span.from, x & -GMM_GROUP), gmm_whole_groups(x + 1)};
}

INLINE void mark_lanes(row_job *row, int x, int count, colors screen) {
    i32xn pixels = i32xn_load_first(row->from + x, count);
    colors color = unpack(pixels);
    colors apart = {color.r - screen.r, color.g - screen.g, color.b - screen.b};
    i32xn clear = (dot(apart, apart) <= row->reach) | (GMM_LANE_INDEX >= count);
    pixels &= ~clear;
    i32xn_store_first(row->to + x, pixels, count);
    if (i32xn_bits(clear) == GMM_ALL_LANES) {
        memset(row->marks + x, GMM_MARK_CLEAR, count);
        return;
    }
    widen_span(row, x);
    i32xn marks = (clear & GMM_MARK_CLEAR) |
                  (row->neutral ? pixels & 0 : mark_hue(color, screen, row->cone) & ~clear);
    uint8_t bytes[GMM_LANES];
    i32xn_store_u8(bytes, marks);
    memcpy(row->marks + x, bytes, count);
}

/* On an even screen most pixels are plainly screen or plainly not, and bytes can tell which. */
typedef struct {
    u8xn screen, slack; /* a pixel this near in each channel is within the tolerance */
    hue_channels hue;
    bool can_clear;
    bool vivid; /* a pixel with none of the screen's hue is outside the tolerance and the cone */
} shortcut;

static shortcut shortcut_for(const gmm_keying *k) {
    const gmm_screen *screen = &k->screen;
    int slack = (int)GMM_CLAMP((k->tolerance - screen->drift - 1) * 0.577F, 0, 255);
    float margin = GMM_MAX(0.2F * (vec3_length(screen->key) + screen->drift), k->tolerance);
    return (shortcut){(u8xn)i32xn_all((int32_t)gmm_pixel_word(gmm_key_pixel(screen->key, 1))),
                      (u8xn)i32xn_all(slack * 0x010101 | ~0xffffff), hue_channels_of(screen),
                      slack > 0, !screen->neutral && screen->least_spill > 1.42F * margin};
}

/* Returns the column of the first vector that needs a closer look. */
INLINE int take_shortcut(row_job *row, int x, int width, const shortcut *cut) {
    for (; x + GMM_LANES <= width; x += GMM_LANES) {
        i32xn pixels = i32xn_load(row->from + x);
        u8xn apart = u8xn_distance((u8xn)pixels, cut->screen);
        if (cut->can_clear &&
            i32xn_bits((i32xn)u8xn_min(apart, cut->slack) == (i32xn)apart) == GMM_ALL_LANES) {
            memset(row->to + x, 0, sizeof pixels);
            memset(row->marks + x, GMM_MARK_CLEAR, GMM_LANES);
        } else if (cut->vivid && !i32xn_bits(spill_in(pixels, &cut->hue) > 0)) {
            memcpy(row->to + x, &pixels, sizeof pixels);
            memset(row->marks + x, GMM_MARK_HUELESS, GMM_LANES);
            widen_span(row, x);
        } else {
            break;
        }
    }
    return x;
}

void GMM_SIMD_NAME(gmm_key_mark_row)(const gmm_keying *k, int y) {
    int width = k->src->width, span = (2 * k->screen.field.cell / GMM_GROUP + 1) * GMM_GROUP;
    row_job row = {gmm_image_at(k->src, 0, y),
                   gmm_image_at(k->dst, 0, y),
                   k->marks + (size_t)y * k->stride,
                   k->tolerance * k->tolerance,
                   cone_of(k->screen.key),
                   k->screen.neutral,
                   {width, 0}};
    shortcut cut = shortcut_for(k);
    gmm_vec3 left = {0}, right = {0}, slope = {0}; /* the screen is linear over each span */
    for (int x = 0, start = -2 * span; (x = take_shortcut(&row, x, width, &cut)) < width;
         x += GMM_LANES) {
        if (x >= start + span) {
            bool next = x < start + 2 * span;
            start = x / span * span;
            left = next ? right : gmm_screen_at(&k->screen, start, y);
            right = gmm_screen_at(&k->screen, start + span, y);
            slope = vec3_scale(vec3_sub(right, left), 1.0F / span);
        }
        f32xn along = f32xn_from(GMM_LANE_INDEX + (x - start));
        colors screen = {left.x + slope.x * along, left.y + slope.y * along,
                         left.z + slope.z * along};
        if (x + GMM_LANES <= width)
            mark_lanes(&row, x, GMM_LANES, screen);
        else
            mark_lanes(&row, x, width - x, screen);
    }
    k->spans[y] = (gmm_key_span){row.span.from, GMM_MIN(row.span.to, width)};
}

/* Whether the screen is too far off to have coloured the pixel. */
static inline bool is_pure(const gmm_keying *k, int at) {
    return !((k->marks[at] | gmm_marks_around(k, at, 1)) & (GMM_MARK_CLEAR | GMM_MARK_TINGED)) &&
           !(gmm_marks_around(k, at, 2) & GMM_MARK_CLEAR);
}

gmm_explanation GMM_SIMD_NAME(gmm_key_explain)(const gmm_keying *k, int x, int y, gmm_vec3 screen) {
    static const int DX[] = {1, -1, 0, 0, 1, -1, 1, -1}, DY[] = {0, 0, 1, -1, 1, -1, -1, 1};
    gmm_explanation best = {gmm_key_rgb(*gmm_image_at(k->src, x, y)), .alpha = 1};
    colors lift = spread(vec3_sub(best.color, screen));
    float lowest = 0.97F, nearest = INFINITY;
    float slack = 12 + 2 * k->screen.noise;
    for (int reach = 1; reach <= 4; reach *= 2) {
        gmm_pixel pixels[GMM_GROUP] = {0};
        unsigned present = 0;
        for (int i = 0; i < GMM_GROUP; i++) {
            int u = x + DX[i] * reach, v = y + DY[i] * reach;
            if (!(k->marks[v * k->stride + u] & (GMM_MARK_CLEAR | GMM_MARK_OUTSIDE)))
                pixels[i] = *gmm_image_at(k->src, u, v), present |= 1U << i;
        }
        float alphas[GMM_GROUP], costs[GMM_GROUP], distances[GMM_GROUP];
        GMM_EACH_VECTOR_OF_GROUP(i) {
            colors full = minus(unpack(i32xn_load(pixels + i)), spread(screen), f32xn_all(1));
            f32xn alpha = f32xn_clamp(dot(lift, full) / (dot(full, full) + 1), 0, 1);
            colors misfit = minus(lift, full, alpha), apart = minus(lift, full, f32xn_all(1));
            f32xn_store(alphas + i, alpha);
            f32xn_store(costs + i,
                        alpha + f32xn_sqrt(dot(misfit, misfit)) / (slack * (3.5F - 2 * alpha)));
            f32xn_store(distances + i, dot(apart, apart));
        }
        for (; present; present &= present - 1) {
            int i = __builtin_ctz(present),
                at = (y + DY[i] * reach) * k->stride + x + DX[i] * reach;
            if (costs[i] < lowest)
                lowest = costs[i], best.color = gmm_key_rgb(pixels[i]), best.alpha = alphas[i];
            if (distances[i] < nearest && is_pure(k, at))
                nearest = distances[i], best.inner = gmm_key_rgb(pixels[i]), best.has_inner = true;
        }
    }
    return best;
}
