/* A network in floating point, forwards and backwards. */
#ifdef __AVX2__
#define GMM_AVX2
#endif

#include "core/simd.h"
#include "training.h"

enum { PLANE = (CANVAS_AREA + 17) * GMM_NET_WIDE + 7 * 2 * BLOCK };
enum { STEEPEST = 2047 }; /* slopes are rounded to this range, so that sums of them fit */

static const float MOST = GMM_NET_MOST;

INLINE void store_rounded(int16_t *to, f32xn values) {
    i32xn_store_i16(to, i32xn_from(values + 32768.5F) - 32768);
}

INLINE f32xn only_where(i32xn mask, f32xn values) {
    return (f32xn)(mask & (i32xn)values);
}

/* It adds the biases to the sums, too. */
static void activate(int16_t *out, float *sums, const float *biases, int count, int half) {
    for (int i = 2 * half; i < 2 * half * (count + 1); i += 2 * half)
        for (int c = 0; c < half; c += GMM_LANES) {
            f32xn first = f32xn_load(sums + i + c) + f32xn_load(biases + c);
            f32xn second = f32xn_load(sums + i + half + c) + f32xn_load(biases + half + c);
            f32xn_store(sums + i + c, first);
            f32xn_store(sums + i + half + c, second);
            f32xn gated = f32xn_clamp(second, -MOST, MOST) * f32xn_clamp(first + 1, 0, 2);
            store_rounded(out + i + c, f32xn_clamp(first, 0, MOST) * (float)GMM_NET_ONE);
            store_rounded(out + i + half + c, gated * (float)GMM_NET_ONE);
        }
}

/* Keeps sums away from the clamp, past which they would learn nothing. */
INLINE f32xn restraint(f32xn sums) {
    return 2e-7F * (sums - f32xn_clamp(sums, -MOST / 2, MOST / 2));
}

/* Turns the sums into their slopes. */
static void activate_back(float *sums, const float *slope, const float *shared, int count,
                          int half) {
    for (int i = 2 * half; i < 2 * half * (count + 1); i += 2 * half)
        for (int c = 0; c < half; c += GMM_LANES) {
            f32xn first = f32xn_load(sums + i + c), second = f32xn_load(sums + i + half + c);
            f32xn own = f32xn_load(slope + i + c) + f32xn_load(shared + c);
            f32xn gated = f32xn_load(slope + i + half + c) + f32xn_load(shared + half + c);
            f32xn as_gate = gated * f32xn_clamp(second, -MOST, MOST);
            f32xn_store(sums + i + c, only_where((first > 0) & (first < MOST), own) +
                                          only_where(f32xn_abs(first) < 1, as_gate) +
                                          restraint(first));
            f32xn_store(sums + i + half + c,
                        only_where(f32xn_abs(second) < MOST, gated * f32xn_clamp(first + 1, 0, 2)) +
                            restraint(second));
        }
}

/* Also sums each channel. Returns what a unit is worth. */
static float round_slopes(int16_t *to, float *total, const float *slope, int count, int channels) {
    float most = 1e-20F;
    for (int c = 0; c < channels; c += GMM_LANES) {
        f32xn sum = {0}, steepest = {0};
        for (int i = 1; i <= count; i++) {
            f32xn own = f32xn_load(slope + (size_t)i * channels + c);
            sum += own, steepest = f32xn_max(steepest, f32xn_abs(own));
        }
        f32xn_store(total + c, sum);
        for (int j = 0; j < GMM_LANES; j++)
            most = GMM_MAX(most, steepest[j]);
    }
    memset(to, 0, channels * sizeof *to);
    for (int i = channels; i < (count + 1) * channels; i += GMM_LANES)
        store_rounded(to + i, f32xn_load(slope + i) * (STEEPEST / most));
    return most / STEEPEST;
}

/* The slope of an absolute error that is rounded near zero. */
static float pull(float miss) {
    return GMM_CLAMP(miss * 50, -1, 1);
}

/* A pixel that should be wholly solid or clear costs little until it shows, and then more. */
static float alpha_slope(float alpha, int truth, score *s) {
    float miss = alpha - (float)truth / 255;
    if (truth % 255) {
        bool counted = truth > 8 && truth < 247;
        s->soft += counted,
            s->soft_error += counted * fabsf(GMM_CLAMP(alpha, 0, 1) - truth / 255.0F);
        return pull(miss);
    }
    float short_by = truth ? -miss : miss;
    *(truth ? &s->solid : &s->clear) += 1, *(truth ? &s->lost : &s->left) += short_by > 0.1F;
    return short_by < 0 ? 0 : pull(miss) * (short_by < 0.06F ? 0.2F : 0.65F);
}

/* Turns the head's outputs into the slope of the loss. */
static void judge(float *outputs, const float *biases, const example *e, const gmm_lift *inner,
                  score *s) {
    const gmm_band *band = &e->band;
    float weight = 1 / sqrtf(2000.0F * (float)band->count); /* small subjects matter too */
    for (int i = 1; i <= band->count; i++) {
        float *out = outputs + (size_t)i * GMM_NET_NARROW;
        *(block *)out += *(const block *)biases;
        float alpha = out[0] + 0.5F;
        gmm_vec3 miss =
            gmm_key_to_yuv(vec3_sub(gmm_key_rgb(band->seen[i]), gmm_key_rgb(e->truth[i])));
        miss = vec3_scale(miss, 1.0F / GMM_LIFT_UNIT);
        gmm_lift wrong = {miss.x, miss.y * band->hue.y + miss.z * band->hue.z,
                          miss.z * band->hue.y - miss.y * band->hue.z};
        wrong += (1 - GMM_CLAMP(alpha, 0, 1)) * inner[i];
        block slope = {alpha_slope(alpha, e->truth[i].a, s)};
        float share = (float)e->truth[i].a / 255;
        for (int c = 1; c < GMM_NET_OUTPUTS; c++) {
            slope[c] = 0.12F * share * pull(out[c] + wrong[c - 1]);
            s->color += share, s->color_error += share * fabsf(out[c] + wrong[c - 1]);
        }
        *(block *)out = weight * slope;
    }
}

static float *sums_of(const lesson *l, int layer) {
    return l->sums + (size_t)layer * PLANE;
}

static int16_t *input_of(const lesson *l, int layer) {
    return l->inputs + (size_t)layer * PLANE;
}

static void pool_into_biases(float *biases, lesson *l, const network *net,
                             const gmm_net_layer *layer, int count) {
    int32_t totals[GMM_NET_WIDE] = {0};
    const int16_t *in = input_of(l, GMM_NET_POOLED);
    for (int first = 0; first < layer->inputs; first += BLOCK)
        for (int i = 1; i <= count; i++)
#pragma GCC unroll 1
            for (int c = 0; c < BLOCK; c++)
                totals[first + c] += in[i * layer->inputs + first + c];
    for (int c = 0; c < layer->inputs; c++) {
        l->mean[c] = (float)totals[c] / (float)(count * GMM_NET_ONE) - net->usual[c];
        for (int out = 0; out < layer->outputs; out++)
            biases[out] += net->numbers[layer->pooled + c * layer->outputs + out] * l->mean[c];
    }
}

static void go_forwards(lesson *l, const network *net, graph g, int view) {
    for (int i = 0; i < net->depth; i++) {
        gmm_net_layer layer = gmm_net_layer_of(net->shape, i, view);
        float biases[GMM_NET_WIDE], *sums = sums_of(l, i);
        memcpy(biases, net->numbers + layer.biases, layer.outputs * sizeof *biases);
        if (i == GMM_NET_POOLED)
            pool_into_biases(biases, l, net, &layer, g.count);
        convolve(sums, 1.0F / (GMM_NET_ONE * GMM_NET_ONE), input_of(l, i),
                 net->whole + layer.weights, &layer, g);
        if (!layer.is_head)
            activate(input_of(l, i + 1), sums, biases, g.count, layer.outputs / 2);
    }
}

static void go_backwards(lesson *l, const network *net, graph g, int view) {
    float *of_input = sums_of(l, net->depth);
    int16_t *slope = input_of(l, net->depth);
    for (int i = net->depth - 1; i >= 0; i--) {
        gmm_net_layer layer = gmm_net_layer_of(net->shape, i, view), back = layer;
        float *total = l->gradient + layer.biases, of_mean[GMM_NET_WIDE] = {0};
        float scale =
            round_slopes(slope, total, sums_of(l, i), g.count, layer.outputs) / GMM_NET_ONE;
        for (int j = 0; i == GMM_NET_POOLED && j < layer.inputs * layer.outputs; j++) {
            int c = j / layer.outputs, out = j % layer.outputs;
            l->gradient[layer.pooled + j] = total[out] * l->mean[c];
            of_mean[c] += net->numbers[layer.pooled + j] * total[out] / (float)g.count;
        }
        correlate(l->gradient + layer.weights, scale, slope, input_of(l, i), &layer, g);
        if (i == 0)
            break;
        back.inputs = layer.outputs, back.outputs = layer.inputs;
        convolve(of_input, scale, slope, net->turned + layer.weights, &back, g);
        activate_back(sums_of(l, i - 1), of_input, of_mean, g.count, layer.inputs / 2);
    }
}

void learn(lesson *l, const network *net, const example *e, int view) {
    if (!l->gradient) {
        l->gradient = in_blocks(net->count * sizeof(float));
        l->sums = in_blocks((net->depth + 1) * sizeof(float) * PLANE);
        l->inputs = in_blocks((net->depth + 1) * sizeof(int16_t) * PLANE);
    }
    memset(l->gradient, 0, net->count * sizeof(float));
    gmm_band_description d = GMM_SIMD_CALL(gmm_band_describe)(&e->band);
    graph g = {e->band.count, d.around};
    for (int i = 1; i <= g.count; i++)
        gmm_net_mirror(d.features[i] + GMM_BAND_PARITY, e->band.places[i], view);
    memcpy(input_of(l, 0), d.features, (g.count + 1) * sizeof *d.features);
    go_forwards(l, net, g, view);
    judge(sums_of(l, net->depth - 1), net->numbers + net->count - GMM_NET_NARROW, e, d.inner,
          &l->score);
    go_backwards(l, net, g, view);
    gmm_band_description_free(&d);
}
