#include "texture/line.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"

/* A clear pixel's colour shows only where filtering mixes it in. */
static const float HIDDEN_IMPORTANCE = 0.02F, ALPHA_IMPORTANCE = 1.5F;
enum { ROUNDS = 3 };

/* As in the Khronos Data Format Specification, "ASTC endpoint unquantization". */
static int value_of(int code, int bits, bool trit) {
    if (!trit)
        return code << (8 - bits) | code << (8 - bits) >> bits;
    int sign = code & 1 ? 0x1ff : 0, middle = (code & ((1 << bits) - 1)) >> 1, digit = code >> bits;
    int sum =
        bits == 4 ? digit * 22 + (middle << 6 | middle) : digit * 5 + (middle << 4 | middle >> 4);
    return (sign & 0x80) | (sum ^ sign) >> 2;
}

void gmm_range_init(gmm_range *range, int bits, bool trit) {
    *range = (gmm_range){.bits = bits, .trit = trit};
    for (int code = 1; code < (trit ? 3 : 1) << bits; code++) {
        int value = range->value_of[code] = (uint8_t)value_of(code, bits, trit);
        for (int i = GMM_MAX(value - 9, 0); i < GMM_MIN(value + 10, 256); i++)
            if (abs(value - i) < abs(range->value_of[range->code_of[i]] - i))
                range->code_of[i] = (uint8_t)code;
    }
}

int gmm_line_share(int step, int step_bits) {
    static const uint8_t SHARES[][16] = {
        {0, 64},
        {0, 21, 43, 64},
        {0, 9, 18, 27, 37, 46, 55, 64},
        {0, 4, 8, 12, 17, 21, 25, 29, 35, 39, 43, 47, 52, 56, 60, 64}};
    return SHARES[step_bits - 1][step];
}

void gmm_target_init(gmm_target *target, const gmm_pixel pixels[16], bool premultiplied) {
    target->clear = 0;
    target->zeroed = premultiplied ? GMM_RGBA : GMM_ALPHA;
    for (int i = 0; i < 16; i++) {
        gmm_pixel p = pixels[i];
        float shown = premultiplied ? 1 : (float)(p.a * p.a) / (255 * 255) + HIDDEN_IMPORTANCE;
        target->wanted[i] = (gmm_rgba){p.r, p.g, p.b, p.a};
        target->importance[i] =
            (gmm_rgba){shown, shown, shown, premultiplied ? 1 : ALPHA_IMPORTANCE};
        target->clear |= (unsigned)!p.a << i;
    }
}

bool gmm_has_clear(const gmm_pixel *pixels, int count) {
    for (int i = 0; i < count; i++)
        if (!pixels[i].a)
            return true;
    return false;
}

bool gmm_clear_shows(const gmm_pixel *wanted, const gmm_pixel *decoded, int count,
                     bool premultiplied) {
    for (int i = 0; i < count; i++) {
        gmm_pixel p = decoded[i];
        if (!wanted[i].a && (p.a || (premultiplied && (p.r || p.g || p.b))))
            return true;
    }
    return false;
}

static float total(gmm_rgba v) {
    return v[0] + v[1] + (v[2] + v[3]);
}

/* A line's own pixels. */
typedef struct {
    int count;
    unsigned zeroed; /* the channels that are 0 at the first end */
    gmm_rgba wanted[16], importance[16];
    bool held[16]; /* at the first end */
    uint8_t steps[16];
} members;

static gmm_rgba farthest(const members *own, gmm_rgba from) {
    gmm_rgba found = from;
    float most = 0;
    for (int i = 0; i < own->count; i++) {
        gmm_rgba way = own->wanted[i] - from;
        float distance = total(way * way * own->importance[i]);
        if (distance > most)
            most = distance, found = own->wanted[i];
    }
    return found;
}

static float choose_steps(members *own, const gmm_rgba ends[2], int step_bits) {
    gmm_rgba way = ends[1] - ends[0];
    float error = 0, last = (float)((1 << step_bits) - 1);
    for (int i = 0; i < own->count; i++) {
        gmm_rgba pull = way * own->importance[i], offset = own->wanted[i] - ends[0];
        float along = total(pull * offset) / (total(pull * way) + 1e-6F) * last + 0.5F;
        own->steps[i] = own->held[i] ? 0 : (uint8_t)GMM_CLAMP(along, 0, last);
        gmm_rgba miss = offset - way * ((float)gmm_line_share(own->steps[i], step_bits) / 64);
        error += total(miss * miss * own->importance[i]);
    }
    return error;
}

/* Least squares, channel by channel. A slight pull to the old ends settles what is free. */
static void choose_ends(gmm_rgba ends[2], const members *own, int step_bits) {
    const float pull = 1e-3F;
    gmm_rgba zero = {0}, first = zero + pull, both = zero, second = first;
    gmm_rgba to_first = ends[0] * pull, to_second = ends[1] * pull;
    for (int i = 0; i < own->count; i++) {
        float far = (float)gmm_line_share(own->steps[i], step_bits) / 64, near = 1 - far;
        gmm_rgba a = own->importance[i] * near, b = own->importance[i] * far;
        first += a * near, both += a * far, second += b * far;
        to_first += a * own->wanted[i], to_second += b * own->wanted[i];
    }
    ends[0] = (to_first * second - to_second * both) / (first * second - both * both + 1e-12F);
    for (int c = 0; c < 4; c++)
        ends[0][c] = own->zeroed >> c & 1 ? 0 : GMM_CLAMP(ends[0][c], 0, 255);
    ends[1] = (to_second - both * ends[0]) / second;
}

float gmm_line_fit(uint8_t ends[4][2], uint8_t steps[16], const gmm_line *line,
                   const gmm_target *target) {
    unsigned on = line->channels;
    gmm_rgba served = {(float)(on & 1), (float)(on >> 1 & 1), (float)(on >> 2 & 1),
                       (float)(on >> 3)};
    members own;
    own.count = 0;
    own.zeroed = line->pixels & target->clear ? on & target->zeroed : 0;
    gmm_rgba at[2] = {{0}};
    for (int i = 0; i < 16; i++) {
        if (!(line->pixels >> i & 1))
            continue;
        own.wanted[own.count] = target->wanted[i];
        own.importance[own.count] = target->importance[i] * served;
        own.held[own.count] = own.zeroed && target->clear >> i & 1;
        at[0] = own.held[own.count++] || !own.zeroed ? target->wanted[i] : at[0];
    }
    at[0] = own.zeroed ? at[0] : farthest(&own, at[0]);
    at[1] = farthest(&own, at[0]);
    float least = INFINITY;
    for (int round = 0; round < ROUNDS && least > 0; round++) {
        if (round)
            choose_ends(at, &own, line->step_bits);
        uint8_t codes[4][2];
        for (int c = 0; c < 4; c++)
            for (int end = 0; end < 2; end++) {
                codes[c][end] = line->ranges[c]->code_of[gmm_byte(at[end][c] / 255)];
                at[end][c] = line->ranges[c]->value_of[codes[c][end]];
            }
        float error = choose_steps(&own, at, line->step_bits);
        if (error >= least)
            break;
        least = error;
        for (int c = 0; c < 4; c++)
            if (on >> c & 1)
                memcpy(ends[c], codes[c], sizeof codes[c]);
        for (int i = 0, next = 0; i < 16; i++)
            if (line->pixels >> i & 1)
                steps[i] = own.steps[next++];
    }
    return least;
}
