/* The soft light over the hard pixels (shafts and bloom, at half size), and the finished picture.
 */
#include "light/lanes.h"

enum { AIR_STEPS = 24 };

static const float BLOOM_THRESHOLD = 0.7F, BLOOM_LIMIT = 3;

#define DOUBLED(lane) (2 * (lane))
#define HALVED(lane) ((lane) / 2)
#define HALVED_UP(lane) (((lane) + 1) / 2)

LANES_INLINE i32xn even_lanes(i32xn a, i32xn b) {
    return __builtin_shufflevector(a, b, GMM_EACH_LANE(DOUBLED));
}

/* The sunlight that the room's air scatters between the surfaces and the eye. Neighbours start
   their steps at four different offsets, which the blur then averages. */
static v3 shafts(const gmm_frame *frame, int x, int y) {
    const gmm_frame_options *options = frame->desc.options;
    const gmm_sun_map *map = &frame->sun;
    i32xn heights =
        even_lanes(load_pixels(frame->desc.solid, GMM_HEIGHT, 2 * x, 2 * y),
                   load_pixels(frame->desc.solid, GMM_HEIGHT, 2 * x + GMM_LANES, 2 * y));
    f32xn z = f32xn_max(height_of(heights), f32xn_all(0));
    v3 from = point_at(&frame->rays, 2 * (x + GMM_LANE_INDEX), 2 * y, z);
    /* The air ends inside the walls, shown or not: beyond them it is always sunny. */
    gmm_vec3 eye = frame->rays.eye, end = vec3_sub(options->room, vec3(0.16F, 0.16F, 0.1F));
    f32xn rise =
        f32xn_min(f32xn_min((end.x - from.x) / eye.x, (end.y - from.y) / eye.y), end.z - z);
    i32xn inside = (heights != 0) & (rise > 0) & (from.x > 0.05F) & (from.y > 0.05F);
    v3 sum = {0};
    if (!i32xn_bits(inside))
        return sum;

    f32xn step = only(inside, rise * (1.0F / AIR_STEPS));
    f32xn offset = f32xn_from((GMM_LANE_INDEX & 1) * 2 ^ (y & 1) * 3) * 0.25F + 0.125F;
    v3 start = v3_add(toward_sun_map(map, from), v3_all(map->offset));
    v3 way = toward_sun_map(map, v3_all(eye));
    for (int i = 0; i < AIR_STEPS; i++) {
        f32xn t = (offset + (float)i) * step;
        v3 at = v3_step(start, way, t);
        i32xn index =
            cell_of(at.y, 0, map->height - 1) * map->width + cell_of(at.x, 0, map->width - 1);
        f32xn density = 1 - (z + t) * (0.55F / options->room.z);
        sum = add_sun_texels(sum, map, index, i32xn_gather(map->texels, index << 2),
                             cell_of(at.z + 2, 1, GMM_SUN_DEPTHS - 1), density);
    }
    float scatter = options->moment.shafts * vec3_length(eye) / GMM_SUN_TINTS;
    return v3_scale(v3_mul(sum, v3_all(options->moment.sun)), step * scatter);
}

void GMM_SIMD_NAME(gmm_glow_row)(void *context, size_t row) {
    const gmm_frame *frame = context;
    const gmm_frame_options *options = frame->desc.options;
    int y = (int)row;
    for (int x = 0; x < frame->air.width; x += GMM_LANES) {
        if (frame->sun.texels && options->moment.shafts > 0)
            store_planes(&frame->air, x, y, shafts(frame, x, y));
        i32xn shown = 2 * (x + GMM_LANE_INDEX) < options->view.width;
        for (int c = 0; c < 3; c++) {
            const float *lit = gmm_planes_row(&frame->lit, c, 2 * y) + 2 * x;
            f32xn value = (f32xn)even_lanes(i32xn_load(lit), i32xn_load(lit + GMM_LANES));
            f32xn excess = f32xn_clamp(value - BLOOM_THRESHOLD, 0, BLOOM_LIMIT);
            f32xn_store(gmm_planes_row(&frame->bloom, c, y) + x,
                        only(shown, excess * options->moment.bloom));
        }
    }
}

void GMM_SIMD_NAME(gmm_blur_row)(void *context, size_t row) {
    const gmm_blur *blur = context;
    ptrdiff_t stride = blur->down ? (ptrdiff_t)gmm_planes_stride(blur->from) : 1;
    float peak = blur->radius + 1;
    for (int c = 0; c < 3; c++) {
        const float *from = gmm_planes_row(blur->from, c, (int)row);
        float *to = gmm_planes_row(blur->to, c, (int)row);
        for (int x = 0; x < blur->from->width; x += GMM_LANES) {
            f32xn sum = f32xn_load(from + x) * peak;
            for (int i = 1; i <= blur->radius; i++)
                sum += (f32xn_load(from + x - i * stride) + f32xn_load(from + x + i * stride)) *
                       (peak - i);
            f32xn_store(to + x, sum * (1 / (peak * peak)));
        }
    }
}

/* One channel of the shafts and bloom, enlarged: odd pixels lie halfway between two samples. */
LANES_INLINE f32xn glow_at(const gmm_frame *frame, int c, int x, int y) {
    f32xn sum = {0};
    for (int i = 0; i < 2; i++)
        sum += f32xn_load(gmm_planes_row(&frame->air, c, (y + i) / 2) + x / 2) +
               f32xn_load(gmm_planes_row(&frame->bloom, c, (y + i) / 2) + x / 2);
    return 0.25F * (__builtin_shufflevector(sum, sum, GMM_EACH_LANE(HALVED)) +
                    __builtin_shufflevector(sum, sum, GMM_EACH_LANE(HALVED_UP)));
}

/* Short slanting streaks that brighten toward their heads. */
LANES_INLINE f32xn raindrops(i32xn x, int y, float seconds) {
    i32xn lane = x + (y >> 2);
    i32xn fallen = y - ((int)(seconds * 300) & 0xffff) + (hash(lane, i32xn_all(0)) & 63) + 0x10000;
    i32xn streak = (hash(lane, fallen >> 6) < 14000) & ((fallen & 63) < 10);
    return only(streak, f32xn_from((fallen & 63) + 1) * 0.1F);
}

LANES_INLINE i32xn tone(f32xn linear) {
    linear = f32xn_max(linear, f32xn_all(0));
    return i32xn_from(saturate(f32xn_sqrt(linear / (1 + 0.72F * linear))) * 255 + 0.5F);
}

void GMM_SIMD_NAME(gmm_finish_row)(void *context, size_t row) {
    const gmm_frame *frame = context;
    const gmm_moment *moment = &frame->desc.options->moment;
    int y = (int)row, width = frame->picture.width;
    bool tiled = frame->desc.options->tiled;
    gmm_vec2 corner = tiled ? frame->desc.options->view.corner : (gmm_vec2){0, 0};
    float vignette = tiled ? 0 : moment->vignette, down = (y + 0.5F) / frame->picture.height - 0.5F;
    for (int x = 0; x < width; x += GMM_LANES) {
        v3 glow = {glow_at(frame, 0, x, y), glow_at(frame, 1, x, y), glow_at(frame, 2, x, y)};
        v3 color = v3_add(load_planes(&frame->lit, x, y), glow);
        if (moment->rain > 0)
            color = v3_step(
                color, v3_all(moment->fog_color),
                raindrops(x + (int)corner.x + GMM_LANE_INDEX, y + (int)corner.y, moment->seconds) *
                    moment->rain);
        f32xn grey = v3_dot(color, v3_all(vec3(0.2126F, 0.7152F, 0.0722F)));
        color = v3_mix((v3){grey, grey, grey}, color, f32xn_all(moment->saturation));
        f32xn across = (f32xn_from(x + GMM_LANE_INDEX) + 0.5F) * (1.0F / width) - 0.5F;
        color = v3_scale(color, 1 - 2 * vignette * (across * across + down * down));
        i32xn pixels = tone(color.x) | tone(color.y) << 8 | tone(color.z) << 16 | ~0xffffff;
        i32xn_store_first(gmm_image_at(&frame->picture, x, y), pixels, width - x);
    }
}
