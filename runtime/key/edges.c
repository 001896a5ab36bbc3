/* Unmixes edges, from the screen inward for as long as they are translucent. A pixel C over the
   screen B is a F + (1 - a) B, and F is sought among its neighbours, as in Gastal and Oliveira,
   "Shared Sampling for Real-Time Alpha Matting" (2010). */
#include <assert.h>

#include "key/refine.h"

enum { BATCH = 256 };

typedef struct {
    const gmm_keying *k;
    gmm_mark_list ring;
} edge_job;

static gmm_vec3 chroma(gmm_vec3 c) {
    float luma = vec3_dot(c, GMM_KEY_LUMA);
    return (gmm_vec3){c.x - luma, c.y - luma, c.z - luma};
}

static gmm_pixel unmix(const edge_job *job, int x, int y) {
    const gmm_keying *k = job->k;
    gmm_pixel pixel = *gmm_image_at(k->src, x, y);
    gmm_vec3 color = gmm_key_rgb(pixel), screen = gmm_screen_at(&k->screen, x, y);
    gmm_explanation found = GMM_SIMD_CALL(gmm_key_explain)(k, x, y, screen);
    float alpha = found.alpha, allowed = 255;
    if (!k->screen.neutral) {
        /* A thin strand has no pure neighbour, but its share of the screen's hue betrays it. */
        allowed = found.has_inner ? GMM_MAX(gmm_screen_spill(&k->screen, found.inner), 0) : 0;
        float full = gmm_screen_spill(&k->screen, screen);
        float by_hue = (full - gmm_screen_spill(&k->screen, color)) / GMM_MAX(full - allowed, 1);
        bool tinged = k->marks[y * k->stride + x] & GMM_MARK_TINGED;
        if (full - allowed > 32 && (alpha == 1 || !found.has_inner || tinged))
            alpha = GMM_MIN(alpha, by_hue);
        if (found.alpha < 1) /* in a wide edge, that inner colour is a mixture too */
            allowed = GMM_CLAMP(gmm_screen_spill(&k->screen, found.color), 0, allowed);
    }
    if (alpha < 0.04F)
        return (gmm_pixel){0};
    if (alpha > 0.95F)
        alpha = 1;
    gmm_vec3 pure = gmm_key_pure(color, screen, alpha);
    if (alpha < 0.75F) /* dividing by a small alpha magnifies noise */
        pure = vec3_mix(found.alpha == 1 && found.has_inner ? found.inner : found.color, pure,
                        alpha / 0.75F);
    return gmm_key_pixel(gmm_key_despill(k, pure, allowed), alpha * pixel.a / 255);
}

static void unmix_batch(void *context, size_t batch) {
    const edge_job *job = context;
    for (size_t i = batch * BATCH; i < GMM_MIN((batch + 1) * BATCH, job->ring.count); i++) {
        int x = job->ring.items[i] % job->k->stride, y = job->ring.items[i] / job->k->stride;
        *gmm_image_at(job->k->dst, x, y) = unmix(job, x, y);
    }
}

static void enqueue(const gmm_keying *k, int at, gmm_mark_list *ring) {
    if (k->marks[at] & (GMM_MARK_CLEAR | GMM_MARK_OUTSIDE | GMM_MARK_QUEUED))
        return;
    k->marks[at] |= GMM_MARK_QUEUED;
    GMM_PUSH(*ring, at);
}

gmm_mark_list gmm_key_find_outline(const gmm_keying *k) {
    static_assert(GMM_MARK_CLEAR == 1 && GMM_MARK_OUTSIDE == 1 << 5, "the flags are shifted below");
    gmm_mark_list outline = {0};
    for (int y = 0, stride = k->stride; y < k->src->height; y++)
        for (int at = y * stride + k->spans[y].from, end = y * stride + k->spans[y].to; at < end;
             at += 8) {
            const uint8_t *m = k->marks + at;
            uint64_t own = gmm_eight_marks(m),
                     beside = gmm_eight_marks(m - 1) | gmm_eight_marks(m + 1) |
                              gmm_eight_marks(m - stride) | gmm_eight_marks(m + stride);
            for (uint64_t bits = beside & ~(own | own >> 5) & GMM_EACH_MARK; bits; bits &= bits - 1)
                GMM_PUSH(outline, at + __builtin_ctzll(bits) / 8);
        }
    return outline;
}

/* Compares how abruptly colour and brightness change across the outline. A decoder either blurs
   colour or repeats it in pairs of pixels. */
static bool is_smeared(const gmm_keying *k, const gmm_mark_list *outline) {
    float bend[2] = {0}, by_parity[2][2] = {0};
    for (size_t i = 0; i < outline->count; i += 1 + outline->count / 1024) {
        int x = outline->items[i] % k->stride, y = outline->items[i] / k->stride;
        for (int step = GMM_MAX(x - 3, 1); step <= GMM_MIN(x + 3, k->src->width - 2); step++) {
            const gmm_pixel *p = gmm_image_at(k->src, step, y);
            gmm_vec3 in = vec3_sub(gmm_key_rgb(p[0]), gmm_key_rgb(p[-1]));
            gmm_vec3 turn = vec3_sub(vec3_sub(gmm_key_rgb(p[1]), gmm_key_rgb(p[0])), in);
            bend[0] += vec3_dot(turn, GMM_KEY_LUMA) * vec3_dot(turn, GMM_KEY_LUMA);
            by_parity[0][step % 2] += vec3_dot(in, GMM_KEY_LUMA) * vec3_dot(in, GMM_KEY_LUMA);
            by_parity[1][step % 2] += vec3_dot(chroma(in), chroma(in));
            bend[1] += vec3_dot(chroma(turn), chroma(turn));
        }
    }
    float change[] = {by_parity[0][0] + by_parity[0][1], by_parity[1][0] + by_parity[1][1]};
    bool blurred = bend[1] * change[0] < 0.5F * bend[0] * change[1];
    bool paired = by_parity[1][1] * by_parity[0][0] < 0.25F * by_parity[0][1] * by_parity[1][0];
    return !k->screen.neutral && (blurred || paired);
}

/* The mean second difference of the screen just outside the outline: a gradient has none. */
static float measure_grain(const gmm_keying *k, const gmm_mark_list *outline) {
    float sum = 0, count = 1;
    for (size_t i = 0; i < outline->count; i += 1 + outline->count / 512)
        for (int side = 0; side < 4; side++) {
            int step = gmm_mark_beside(k, 0, side), at = outline->items[i] + 3 * step;
            const uint8_t *m = k->marks + at;
            if (!(m[-step] & m[0] & m[step] & GMM_MARK_CLEAR) ||
                (m[-step] | m[0] | m[step]) & GMM_MARK_SHADED)
                continue;
            gmm_vec3 ends = vec3_add(gmm_key_rgb(*gmm_marked_pixel(k, k->src, at - step)),
                                     gmm_key_rgb(*gmm_marked_pixel(k, k->src, at + step)));
            gmm_vec3 middle = gmm_key_rgb(*gmm_marked_pixel(k, k->src, at));
            sum += gmm_key_distance(ends, vec3_scale(middle, 2)), count++;
        }
    return sum / count;
}

static void unmix_rings(edge_job *job, gmm_pool *pool) {
    const gmm_keying *k = job->k;
    gmm_mark_list next = {0}, gaps = {0};
    for (int y = 0; k->desc->holes != GMM_KEY_NO && y < k->src->height; y++)
        gmm_key_collect(k, y, GMM_MARK_TINGED, &gaps);
    for (size_t i = 0; i < gaps.count; i++)
        enqueue(k, gaps.items[i], &job->ring);
    free(gaps.items);
    int deepest = k->desc->soft == GMM_KEY_AUTO ? GMM_KEY_FITTED_SOFT : k->desc->soft;
    for (int depth = 0; depth < deepest; depth++) {
        gmm_pool_for(pool, (job->ring.count + BATCH - 1) / BATCH, unmix_batch, job);
        next.count = 0;
        for (size_t i = 0; i < job->ring.count; i++) {
            int at = job->ring.items[i];
            for (int side = 0; side < 4 && gmm_marked_pixel(k, k->dst, at)->a < 160; side++)
                enqueue(k, gmm_mark_beside(k, at, side), &next);
        }
        gmm_mark_list done = job->ring;
        job->ring = next, next = done;
    }
    free(next.items);
}

void gmm_key_unmix_edges(gmm_keying *k, const gmm_mark_list *outline, gmm_pool *pool) {
    if (!k->desc->soft)
        return;
    k->smeared = is_smeared(k, outline);
    k->grain = measure_grain(k, outline);
    if (gmm_key_is_degraded(k)) {
        gmm_key_refine(k, pool);
        return;
    }
    edge_job job = {.k = k};
    for (size_t i = 0; i < outline->count; i++)
        enqueue(k, outline->items[i], &job.ring);
    unmix_rings(&job, pool);
    free(job.ring.items);
}
