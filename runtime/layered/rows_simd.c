#include "layered/rows.h"

#include "core/simd.h"

#define EACH_VECTOR(x, part) for (int x = (part).from; x < (part).to; x += GMM_LANES)

void GMM_SIMD_NAME(gmm_row_fill)(float *out, float value, int count) {
    int x = 0;
    for (; x + GMM_LANES <= count; x += GMM_LANES)
        f32xn_store(out + x, f32xn_all(value));
    for (; x < count; x++)
        out[x] = value;
}

void GMM_SIMD_NAME(gmm_row_widen)(float *out, const uint8_t *bytes, int step, int count) {
    const float level = 1.0F / 255;
    int x = 0;
    for (; step == 1 && x + GMM_LANES <= count; x += GMM_LANES)
        f32xn_store(out + x, f32xn_from(i32xn_load_u8(bytes + x)) * level);
    /* This reads three bytes too many, so it stops short of the last pixel. */
    for (; step == 4 && x + GMM_LANES < count; x += GMM_LANES)
        f32xn_store(out + x, f32xn_from(i32xn_load(bytes + (size_t)x * 4) & 255) * level);
    for (; x < count; x++)
        out[x] = (float)bytes[(size_t)x * step] * level;
}

void GMM_SIMD_NAME(gmm_row_multiply)(float *out, const float *by, gmm_stretch part) {
    EACH_VECTOR(x, part) {
        f32xn_store(out + x, f32xn_load(out + x) * f32xn_clamp(f32xn_load(by + x), 0, 1));
    }
}

static bool is_clear(const float *group) {
    unsigned any = 0;
    GMM_EACH_VECTOR_OF_GROUP(first) {
        any |= i32xn_bits(f32xn_load(group + first) > 0);
    }
    return !any;
}

gmm_stretch GMM_SIMD_NAME(gmm_row_covered)(const float *alpha, gmm_stretch part) {
    while (part.from < part.to && is_clear(alpha + part.from))
        part.from += GMM_GROUP;
    while (part.from < part.to && is_clear(alpha + part.to - GMM_GROUP))
        part.to -= GMM_GROUP;
    return part;
}

void GMM_SIMD_NAME(gmm_row_straighten)(const gmm_row *out, const gmm_row *row, gmm_stretch part) {
    EACH_VECTOR(x, part) {
        f32xn alpha = f32xn_max(f32xn_load(row->alpha + x), f32xn_all(1e-9F));
        for (int c = 0; c < part.colors; c++)
            f32xn_store(out->color[c] + x, f32xn_load(row->color[c] + x) / alpha);
    }
}

/* Exact at both ends, so that an opaque layer keeps its values. */
static inline f32xn between(f32xn from, f32xn to, f32xn share) {
    return from * (1 - share) + to * share;
}

static inline void move(float *at, f32xn to, f32xn share) {
    f32xn_store(at, between(f32xn_load(at), to, share));
}

static void draw_plainly(gmm_row under, gmm_row top, gmm_stretch part, float opacity) {
    EACH_VECTOR(x, part) {
        f32xn cover = f32xn_min(f32xn_load(top.alpha + x), f32xn_all(1)) * opacity;
        for (int c = 0; c < part.colors; c++)
            move(under.color[c] + x, f32xn_load(top.color[c] + x), cover);
        move(under.alpha + x, f32xn_all(1), cover);
    }
}

void GMM_SIMD_NAME(gmm_row_draw)(const gmm_row *under, const gmm_row *top, const gmm_row *mixed,
                                 gmm_stretch part, int operation, float opacity,
                                 float mixed_opacity) {
    if (operation == GMM_OVER && mixed == top) {
        draw_plainly(*under, *top, part, opacity);
        return;
    }
    EACH_VECTOR(x, part) {
        f32xn one = f32xn_all(1), shape = f32xn_min(f32xn_load(top->alpha + x), one);
        f32xn cover = shape * opacity, alpha = f32xn_load(under->alpha + x);
        f32xn gained = operation == GMM_OVER ? cover * (1 - alpha) : f32xn_all(0);
        f32xn kept = operation == GMM_KEEP ? cover : 1 - cover;
        for (int c = 0; c < part.colors; c++) {
            f32xn color = f32xn_load(under->color[c] + x), own = f32xn_load(top->color[c] + x);
            if (operation == GMM_PLUS)
                color = f32xn_min(color + own * cover, one);
            else if (operation == GMM_KEEP || operation == GMM_ERASE)
                color *= kept;
            else
                color =
                    between(color, alpha * f32xn_load(mixed->color[c] + x), shape * mixed_opacity) +
                    gained * own;
            f32xn_store(under->color[c] + x, color);
        }
        f32xn_store(under->alpha + x, operation == GMM_PLUS   ? f32xn_min(alpha + cover, one)
                                      : operation <= GMM_ATOP ? alpha + gained
                                                              : alpha * kept);
    }
}

void GMM_SIMD_NAME(gmm_row_fade)(const gmm_row *row, const gmm_row *toward, const float *share,
                                 gmm_stretch part, float opacity) {
    EACH_VECTOR(x, part) {
        f32xn by = f32xn_load(share + x) * opacity;
        for (int c = 0; c < part.colors; c++)
            move(row->color[c] + x, f32xn_load(toward->color[c] + x), by);
        move(row->alpha + x, f32xn_load(toward->alpha + x), by);
    }
}

void GMM_SIMD_NAME(gmm_row_narrow)(void *out, const float *const channels[4], int count) {
    for (int x = 0; x < count; x += GMM_LANES) {
        u32xn pixels = {0};
        for (int c = 0; c < 4; c++)
            pixels |= (u32xn)i32xn_from(f32xn_clamp(f32xn_load(channels[c] + x), 0, 1) * 255 + 0.5F)
                      << 8 * c;
        i32xn_store((uint32_t *)out + x, (i32xn)pixels);
    }
}
