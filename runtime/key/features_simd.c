/* What a network is told of each pixel of the band. */
#include "key/band.h"
#include "key/lanes.h"

enum { INNER_REACH = 3 };

/* A few rows of the picture hold the indices of their pixels that are in the band. */
static void link_neighbours(const gmm_band *band, gmm_band_links *around) {
    const gmm_band_place *places = band->places;
    int width = 0;
    for (int i = 1; i <= band->count; i++)
        width = GMM_MAX(width, places[i].x + 3);
    int *rows = GMM_NEW(int, 4 * (size_t)width);
#define ROW(y) (rows + (size_t)((y)&3) * width)
    for (int i = 1, oldest = 1, newest = 1; i <= band->count;) {
        int y = places[i].y;
        for (; places[oldest].y < y - 1; oldest++)
            ROW(places[oldest].y)[places[oldest].x + 1] = 0;
        for (; newest <= band->count && places[newest].y <= y + 1; newest++)
            ROW(places[newest].y)[places[newest].x + 1] = newest;
        for (; i <= band->count && places[i].y == y; i++)
            for (int row = 0; row < 3; row++)
                memcpy(around[i] + 3 * row, ROW(y + row - 1) + places[i].x, 3 * sizeof *rows);
    }
    free(rows);
    for (int i = 1; i <= band->count; i++)
#pragma GCC unroll 9
        for (int tap = 0; tap < GMM_BAND_TAPS; tap++)
            around[i][GMM_BAND_TAPS + tap] = around[around[i][tap]][tap];
}

typedef struct {
    f32xn luma, along, across;
} lifts;

static inline lifts lifts_of(i32xn pixels, i32xn base, gmm_vec3 hue) {
    f32xn rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = f32xn_from((pixels >> 8 * c & 255) - (base >> 8 * c & 255)) / (float)GMM_LIFT_UNIT;
    f32xn luma = GMM_KEY_LUMA.x * rgb[0] + GMM_KEY_LUMA.y * rgb[1] + GMM_KEY_LUMA.z * rgb[2];
    f32xn u = (rgb[2] - luma) * 0.564F, v = (rgb[0] - luma) * 0.713F;
    return (lifts){luma, u * hue.y + v * hue.z, v * hue.y - u * hue.z};
}

static inline lifts mixed_at(const gmm_band *band, int i) {
    return lifts_of(i32xn_load(band->seen + i), i32xn_load(band->behind + i), band->hue);
}

/* Each lift times a weight, and that weight. A colour that is further from the screen's has less of
   the screen in it, and counts for far more. */
static void weigh(gmm_lift *to, const gmm_band *band) {
    for (int i = 1; i <= band->count; i += GMM_LANES) {
        lifts l = mixed_at(band, i);
        f32xn weight = l.along * l.along + l.across * l.across + 0.15F * l.luma * l.luma + 0.01F;
        weight *= weight, weight *= weight;
#pragma GCC unroll 8
        for (int j = 0; j < GMM_LANES; j++)
            to[i + j] = (gmm_lift){l.luma[j], l.along[j], l.across[j], 1} * weight[j];
    }
}

static void spread(gmm_lift *restrict to, const gmm_lift *from, gmm_band_links *around, int count) {
    for (int i = 1; i <= count; i++) {
        const int *a = around[i];
        to[i] = (from[a[0]] + from[a[1]] + from[a[2]]) + (from[a[3]] + from[i] + from[a[5]]) +
                (from[a[6]] + from[a[7]] + from[a[8]]);
    }
}

static inline f32xn channel_of(const gmm_lift *from, int channel) {
#define CHANNEL(lane) from[lane][channel]
    return (f32xn){GMM_EACH_LANE(CHANNEL)};
}

/* How many channels are at or near a level. A decoder clips at 0 and 255, which spoils luma. */
static inline f32xn channels_at(i32xn pixels, float level) {
    f32xn rgb[3], sum = {0};
    unpack_rgb(pixels, rgb);
    for (int c = 0; c < 3; c++)
        sum += at_least(1 - 0.5F * f32xn_abs(rgb[c] - level), 0);
    return sum;
}

static inline void describe_lanes(const gmm_band *band, const gmm_band_description *d, int i) {
    i32xn xy = i32xn_load(band->places + i);
    lifts mixed = mixed_at(band, i);
    lifts bare = lifts_of(i32xn_load(band->behind + i), i32xn_all(0), band->hue);
    lifts own = {channel_of(d->inner + i, 0), channel_of(d->inner + i, 1),
                 channel_of(d->inner + i, 2)};
    /* Quotients are hard to learn, so it is told what luma and colour each make of alpha. */
    f32xn by_hue = (mixed.along * own.along + mixed.across * own.across) /
                   (own.along * own.along + own.across * own.across + 0.04F);
    f32xn by_luma = (mixed.luma - by_hue * own.luma) * own.luma / (own.luma * own.luma + 0.02F);
    const f32xn features[GMM_BAND_FEATURES] = {
        2 * mixed.luma,
        mixed.along + 0.5F,
        mixed.across,
        1.5F * mixed.luma / (f32xn_abs(mixed.luma) + 0.15F),
        own.luma,
        own.along + 1,
        own.across,
        2 * f32xn_clamp(by_hue, -0.5F, 1.5F) - 1,
        2 * f32xn_clamp(by_luma, -0.7F, 0.7F),
        0.7F * channels_at(i32xn_load(band->seen + i), 0),
        0.7F * channels_at(i32xn_load(band->seen + i), 255),
        bare.luma - 1.3F,
        bare.along - 0.8F,
        f32xn_all(0.5F), /* tells the band from what lies outside it */
        [GMM_BAND_PARITY] = f32xn_from(xy & 1) - 0.5F,
        f32xn_from(xy >> 16 & 1) - 0.5F,
    };
    for (int c = 0; c < GMM_BAND_FEATURES; c += 2) {
        i32xn pairs = (i32xn_from(features[c] * (float)GMM_NET_ONE) & 0xffff) |
                      i32xn_from(features[c + 1] * (float)GMM_NET_ONE) * 0x10000;
#pragma GCC unroll 8
        for (int j = 0; j < GMM_LANES; j++)
            memcpy(d->features[i + j] + c, &(int32_t){pairs[j]}, sizeof(int32_t));
    }
}

gmm_band_description GMM_SIMD_NAME(gmm_band_describe)(const gmm_band *band) {
    size_t room = gmm_band_room(band);
    gmm_band_description d = {gmm_alloc(room, sizeof *d.around),
                              gmm_alloc(room, sizeof *d.features), GMM_NEW(gmm_lift, room)};
    link_neighbours(band, d.around);
    gmm_lift *sums = GMM_NEW(gmm_lift, room);
    weigh(d.inner, band);
    for (int pass = 0; pass < INNER_REACH; pass++)
        spread(pass % 2 ? d.inner : sums, pass % 2 ? sums : d.inner, d.around, band->count);
    for (int i = 1; i <= band->count; i++)
        d.inner[i] = sums[i] / sums[i][3];
    free(sums);
    for (int i = 1; i <= band->count; i += GMM_LANES)
        describe_lanes(band, &d, i);
    return d;
}
