#include "key/refine.h"

#include "key/net.h"

static const int16_t FOR_STILLS[] __attribute__((aligned(64))) = {
#include "key/still.inc"
};

static const int16_t FOR_CLIPS[] __attribute__((aligned(64))) = {
#include "key/clip.inc"
};

enum { BATCH = 4096 };     /* pixels to a task */
enum { DEPTH = 4 };        /* from an edge to the pure subject */
enum { STILL_VIEWS = 4 };  /* all eight gain next to nothing */
enum { BLEMISH = 32 };     /* levels */
enum { FAINT_LIFT = 44 };  /* levels */
enum { FAINT_CHANGE = 4 }; /* levels; an opaque pixel that would change less is left as it is */

typedef struct {
    const gmm_keying *k;
    gmm_band band;
    gmm_band_description description;
    int views; /* mirror images, whose mistakes partly cancel */
    int32_t (*sums)[GMM_NET_OUTPUTS];
    float contrast; /* of alpha */
} refining;

static gmm_vec3 in_rgb(gmm_lift lift, gmm_vec3 hue) {
    lift *= (float)GMM_LIFT_UNIT;
    return gmm_key_to_rgb(
        vec3(lift[0], lift[1] * hue.y - lift[2] * hue.z, lift[1] * hue.z + lift[2] * hue.y));
}

/* The networks have seen no real cloth, and no subject as near the screen as a black one is to its
   shadow. Where even the strongest colour nearby is hardly off the screen's, hue decides: a crease
   or a speck has the screen's. And a pixel of the screen's very hue is mostly screen. */
static float bounded(const refining *job, int i, float alpha) {
    const gmm_keying *k = job->k;
    gmm_lift inner = job->description.inner[i] * (float)GMM_LIFT_UNIT;
    gmm_vec3 behind = gmm_key_rgb(job->band.behind[i]), seen = gmm_key_rgb(job->band.seen[i]);
    int mark = k->marks[job->band.places[i].y * k->stride + job->band.places[i].x];
    if (mark & GMM_MARK_TINGED && k->desc->holes != GMM_KEY_NO)
        alpha = GMM_MIN(alpha, 4 * gmm_key_distance(seen, behind) / (vec3_length(behind) + 1));
    float lift = inner[0] * inner[0] + inner[1] * inner[1] + inner[2] * inner[2];
    if (!k->screen.neutral && lift < FAINT_LIFT * FAINT_LIFT) {
        float share =
            gmm_screen_spill(&k->screen, seen) / GMM_MAX(gmm_screen_spill(&k->screen, behind), 1);
        alpha = share > 0.5F && lift < BLEMISH * BLEMISH ? 0 : GMM_MAX(alpha, 1 - 3 * share);
    }
    return GMM_MIN(alpha, 1);
}

/* What the subject is like just inside the band, or all through a part too thin to have an inside.
 */
typedef struct {
    gmm_vec3 color;
    float spill; /* any more than this came from the screen */
} interior;

static interior look_inside(const refining *job, int i) {
    const gmm_keying *k = job->k;
    gmm_band_place at = job->band.places[i];
    interior found = {0};
    float count = 0;
#pragma GCC unroll 9
    for (int tap = 0; tap < GMM_BAND_TAPS; tap++) {
        int x = at.x + DEPTH * (tap % 3 - 1), y = at.y + DEPTH * (tap / 3 - 1);
        if (k->marks[y * k->stride + x] & (GMM_MARK_CLEAR | GMM_MARK_OUTSIDE | GMM_MARK_QUEUED))
            continue;
        gmm_vec3 color = gmm_key_rgb(*gmm_image_at(k->src, x, y));
        float spill = gmm_screen_spill(&k->screen, color);
        found = (interior){vec3_add(found.color, color), GMM_MAX(found.spill, spill)};
        count++;
    }
    gmm_vec3 inner = in_rgb(job->description.inner[i], job->band.hue);
    inner = vec3_add(inner, gmm_key_rgb(job->band.behind[i]));
    /* A real screen tints thin parts itself. */
    float spill = k->screen.uneven ? 0 : gmm_screen_spill(&k->screen, inner);
    return (interior){count > 0 ? vec3_scale(found.color, 1 / count) : inner,
                      GMM_MAX(found.spill, spill)};
}

/* Whether a pixel is within two of one that is mostly screen. */
static bool is_exposed(const refining *job, int i) {
    int32_t least = job->sums[i][0];
    for (int tap = 0; tap < GMM_BAND_TAPS; tap++)
        least = GMM_MIN(least, job->sums[job->description.around[i][GMM_BAND_TAPS + tap]][0]);
    return least < 0;
}

/* A wrong guess towards the screen's hue shows as a fringe. So a colour that has more of it than
   the inner one would have, in the same light, moves towards that. */
static gmm_vec3 without_fringe(const gmm_keying *k, gmm_vec3 color, gmm_vec3 inner) {
    float luma = vec3_dot(color, GMM_KEY_LUMA), usual = vec3_dot(inner, GMM_KEY_LUMA);
    inner = luma < usual ? vec3_scale(inner, GMM_MAX(luma, 0) / GMM_MAX(usual, 1))
                         : vec3_step(inner, vec3(1, 1, 1), luma - usual);
    float excess = gmm_screen_spill(&k->screen, color) - gmm_screen_spill(&k->screen, inner);
    return vec3_mix(color, inner, 0.7F * GMM_CLAMP(excess / 16, 0, 1) * k->desc->despill);
}

/* What is seen is alpha of the subject and the rest of the screen, so the subject's colour lies
   that rest of its lift further on. The network says what to add to that. */
static void unmix(const refining *job, int i, gmm_pixel *pixel) {
    const gmm_keying *k = job->k;
    const int32_t *sums = job->sums[i];
    gmm_lift out = (gmm_lift){(float)sums[1], (float)sums[2], (float)sums[3], (float)sums[0]} *
                   (1 / (float)(job->views * GMM_NET_ONE));
    float alpha = bounded(job, i, job->contrast * out[3] + 0.5F);
    if (alpha < 0.03F) {
        *pixel = (gmm_pixel){0};
        return;
    }
    gmm_vec3 change = in_rgb(out + (1 - alpha) * job->description.inner[i], job->band.hue);
    gmm_pixel seen = job->band.seen[i];
    bool exposed = k->smeared && is_exposed(job, i);
    if (!exposed && alpha > 0.97F && pixel->a &&
        vec3_dot(change, change) < FAINT_CHANGE * FAINT_CHANGE)
        return;
    gmm_vec3 color = vec3_add(gmm_key_rgb(seen), change);
    if (exposed || (!k->screen.neutral && gmm_screen_spill(&k->screen, color) > 0)) {
        interior inside = look_inside(job, i);
        color = gmm_key_despill(k, exposed ? without_fringe(k, color, inside.color) : color,
                                inside.spill);
    }
    *pixel = gmm_key_pixel(color, (alpha > 0.97F ? 1 : alpha) * seen.a / 255);
}

static void unmix_batch(void *context, size_t batch) {
    const refining *job = context;
    for (int i = 1 + (int)batch * BATCH; i <= GMM_MIN(((int)batch + 1) * BATCH, job->band.count);
         i++) {
        gmm_band_prefetch(&job->band, i, job->k->dst);
        gmm_band_place ahead = job->band.places[GMM_MIN(i + 32, job->band.count)];
        int below = GMM_MIN(ahead.y + DEPTH, job->k->src->height - 1); /* for look_inside */
        __builtin_prefetch(gmm_image_at(job->k->src, ahead.x, below));
        __builtin_prefetch(job->k->marks + below * job->k->stride + ahead.x);
        unmix(job, i, gmm_image_at(job->k->dst, job->band.places[i].x, job->band.places[i].y));
    }
}

static bool lies_across(const refining *job, int i, int tap) {
    int other = job->description.around[i][tap];
    return other && (job->sums[other][0] > 0) != (job->sums[i][0] > 0);
}

/* Where an outline steps, a smooth one is about half covered. If the network finds the steps far
   crisper than that, the whole subject has hard edges, and the alpha left between is only doubt. */
static float judge_contrast(const refining *job) {
    float softness = 4, steps = 4, outside = 0, length = 1; /* a few steps prove nothing */
    for (int i = 1; i <= job->band.count; i++) {
        bool up = lies_across(job, i, 1), left = lies_across(job, i, 3);
        outside += (float)(job->sums[i][0] < 0), length += (float)(up || left);
        if ((up || lies_across(job, i, 7)) && (left || lies_across(job, i, 5))) {
            float sure = 2 * (float)job->sums[i][0] / (float)(job->views * GMM_NET_ONE);
            softness += GMM_MAX(1 - sure * sure, 0), steps++;
        }
    }
    /* The further ringing reaches into the screen, the more doubt a hard edge leaves. */
    float limit = 0.3F + 0.175F * GMM_CLAMP((outside / length - 2.5F) / 0.7F, 0, 1);
    return 1 + 4 * GMM_CLAMP((limit - softness / steps) / 0.06F, 0, 1);
}

void gmm_key_refine(const gmm_keying *k, gmm_pool *pool) {
    bool clip = k->desc->in_clip;
    refining job = {k, GMM_SIMD_CALL(gmm_band_find)(k), .views = clip ? 1 : STILL_VIEWS};
    job.description = GMM_SIMD_CALL(gmm_band_describe)(&job.band);
    job.sums = gmm_alloc(gmm_band_room(&job.band), sizeof *job.sums);
    for (int view = 0; job.band.count && view < job.views; view++)
        gmm_net_run(clip ? GMM_CLIP_SHAPE : GMM_STILL_SHAPE, clip ? FOR_CLIPS : FOR_STILLS,
                    &job.band, &job.description, view, job.sums, pool);
    for (int i = 1; i <= job.band.count; i++) {
        gmm_band_place at = job.band.places[i];
        gmm_key_span *span = &k->spans[at.y];
        *span = (gmm_key_span){GMM_MIN(span->from, at.x), GMM_MAX(span->to, at.x + 1)};
        k->marks[at.y * k->stride + at.x] |= GMM_MARK_QUEUED;
    }
    job.contrast = clip ? 1 : judge_contrast(&job); /* frames judged apart would flicker */
    gmm_pool_for(pool, (job.band.count + BATCH - 1) / BATCH, unmix_batch, &job);
    free(job.sums);
    gmm_band_description_free(&job.description);
    gmm_band_free(&job.band);
}
