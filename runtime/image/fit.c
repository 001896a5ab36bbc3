/* The nearest colour is found in Oklab. A dithered colour is a mix of sixteen entries, each of
   which makes up for the error of those before it, and the pattern picks among them by lightness.
 */
#include "image/fit.h"

#include "core/memory.h"
#include "image/bayer.h"
#include "image/fit_simd.h"
#include "image/oklab.h"
#include "image/srgb.h"

enum { BAND_PIXELS = 1 << 17, MOST_MEMO_BITS = 15 };

/* The search is blind to distances under about 0.005, and one level of blue can be 0.0002 of Oklab.
 */
static const float MAGNIFIED = 4096;
/* Where a palette has no near colour, another shade of the same hue looks better than another hue.
 */
static const float HUE_WEIGHT = 2;
/* With more of the error, dots of far colours stray into flat areas. */
static const float MOST_SHARE = 0.3F;

typedef struct {
    const gmm_image *image;
    const gmm_fit_desc *desc;
    gmm_vec3 points[GMM_PALETTE_MAX];  /* darkest first */
    gmm_pixel colors[GMM_PALETTE_MAX]; /* what is written for each */
    int x, y, band_rows, memo_bits, rounds;
} fitting;

typedef struct {
    uint32_t word; /* of the colour made opaque, so never zero */
    uint8_t entries[GMM_MIXED];
} mix;

/* Pixels whose mixes are not known wait to be worked out together. */
typedef struct {
    const fitting *job;
    mix *memos;
    gmm_mix_batch batch;
    struct {
        gmm_pixel *pixel;
        int rank;
    } waiting[GMM_MIX_BATCH];
    int count;
} band_state;

static gmm_vec3 point_of(gmm_pixel color) {
    gmm_vec3 lab = gmm_oklab_of(gmm_pixel_linear(color));
    return vec3_scale(vec3(lab.x, lab.y * HUE_WEIGHT, lab.z * HUE_WEIGHT), MAGNIFIED);
}

static gmm_pixel opaque(gmm_pixel color) {
    color.a = 255;
    return color;
}

static mix *memo_of(const band_state *band, gmm_pixel color) {
    return &band->memos[gmm_pixel_hash(opaque(color), band->job->memo_bits)];
}

static void put(const fitting *job, gmm_pixel *pixel, int entry) {
    gmm_pixel color = job->colors[entry];
    color.a = job->desc->as_index || job->desc->hard_alpha ? 255 : pixel->a;
    *pixel = color;
}

static void settle(band_state *band) {
    const fitting *job = band->job;
    for (int i = 0; i < band->count; i++) {
        gmm_vec3 point = point_of(*band->waiting[i].pixel);
        band->batch.wanted[0][i] = point.x;
        band->batch.wanted[1][i] = point.y;
        band->batch.wanted[2][i] = point.z;
    }
    /* The errors add up, so a little of them goes a long way. */
    float share = job->desc->dither * job->desc->dither * MOST_SHARE;
    GMM_SIMD_CALL(gmm_find_mixes)
    (&band->batch, job->points, job->desc->palette.count, job->rounds, share);
    for (int i = 0; i < band->count; i++) {
        gmm_pixel *pixel = band->waiting[i].pixel;
        mix *memo = memo_of(band, *pixel);
        memo->word = gmm_pixel_word(opaque(*pixel));
        for (int round = 0; round < job->rounds; round++)
            memo->entries[round] = (uint8_t)band->batch.entries[round][i];
        put(job, pixel, memo->entries[band->waiting[i].rank]);
    }
    band->count = 0;
}

static void fit_band(void *context, size_t index) {
    const fitting *job = context;
    band_state band = {.job = job, .memos = GMM_NEW(mix, (size_t)1 << job->memo_bits)};
    int top = (int)index * job->band_rows,
        bottom = GMM_MIN(top + job->band_rows, job->image->height);
    int least_alpha = job->desc->hard_alpha ? 128 : 1;
    for (int y = top; y < bottom; y++) {
        gmm_pixel *pixel = gmm_image_at(job->image, 0, y);
        for (int x = 0; x < job->image->width; x++, pixel++) {
            int rank = job->rounds > 1 ? gmm_bayer(x - job->x, y - job->y) : 0;
            const mix *memo = memo_of(&band, *pixel);
            if (pixel->a < least_alpha) {
                *pixel = (gmm_pixel){0};
            } else if (memo->word == gmm_pixel_word(opaque(*pixel))) {
                put(job, pixel, memo->entries[rank]);
            } else {
                band.waiting[band.count].pixel = pixel;
                band.waiting[band.count].rank = rank;
                if (++band.count == GMM_MIX_BATCH)
                    settle(&band);
            }
        }
    }
    settle(&band);
    free(band.memos);
}

void gmm_image_fit(const gmm_image *image, const gmm_fit_desc *desc, int x, int y, gmm_pool *pool) {
    fitting job = {image,
                   desc,
                   .x = x,
                   .y = y,
                   .band_rows = BAND_PIXELS / image->width,
                   .memo_bits = 6,
                   .rounds = desc->dither > 0 ? GMM_MIXED : 1};
    while (job.memo_bits < MOST_MEMO_BITS && gmm_image_area(image) >> job.memo_bits > 4)
        job.memo_bits++;
    for (int i = 0; i < desc->palette.count; i++) {
        gmm_vec3 point = point_of(desc->palette.colors[i]);
        int at = i;
        for (; at > 0 && job.points[at - 1].x > point.x; at--)
            job.points[at] = job.points[at - 1], job.colors[at] = job.colors[at - 1];
        job.points[at] = point;
        job.colors[at] = desc->as_index ? (gmm_pixel){i, i, i, 255} : desc->palette.colors[i];
    }
    gmm_pool_for(pool, (size_t)(image->height + job.band_rows - 1) / job.band_rows, fit_band, &job);
}
