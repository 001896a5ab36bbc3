#include "import/planting.h"

#include <stdbool.h>

#include "core/memory.h"

/* In legs: the most clearance of a foot that is down, the least stride, and the largest nudge. */
static const float DOWN = 0.015F, LEAST_STRIDE = 0.3F, MOST_NUDGE = 0.2F;

typedef struct {
    gmm_vec3 pace; /* the body's shift in a step */
    gmm_vec3 back; /* the mean shift of a planted foot, as the body sees it */
} walk;

/* A foot that skims the ground on its way forward is not planted. */
static bool is_planted(const walk *w, const gmm_footfall *fall) {
    return fall->clearance < DOWN &&
           vec3_dot(vec3_sub(fall->shift, w->pace), w->back) >= 0.2F * vec3_dot(w->back, w->back);
}

static void find_back(walk *w, const gmm_footfall *falls, size_t count) {
    gmm_vec3 sum = {0, 0, 0};
    float planted = 0;
    for (size_t i = 0; i < count; i++)
        if (is_planted(w, &falls[i]))
            sum = vec3_add(sum, vec3_sub(falls[i].shift, w->pace)), planted += 1;
    w->back = planted > 0 ? vec3_scale(sum, 1 / planted) : sum;
}

/* Holds a foot through `length` steps, about the place where it was on average. */
static void hold(gmm_vec3 *nudges, const gmm_footfall *falls, size_t count, size_t first,
                 size_t length, gmm_vec3 ground) {
    gmm_vec3 nudge = {0, 0, 0}, mean = nudge;
    for (size_t i = first; i <= first + length; i++) {
        nudges[i % count] = nudge;
        mean = vec3_step(mean, nudge, 1 / (float)(length + 1));
        nudge = vec3_add(nudge, vec3_sub(ground, falls[i % count].shift));
    }
    for (size_t i = first; i <= first + length; i++) {
        nudge = vec3_sub(nudges[i % count], mean);
        nudges[i % count] = vec3_scale(vec3_unit(nudge), GMM_MIN(vec3_length(nudge), MOST_NUDGE));
    }
}

/* How many steps from `first` on are planted, or are not. */
static size_t run_from(const walk *w, const gmm_footfall *falls, size_t count, size_t first,
                       bool planted) {
    size_t length = 0;
    while (length < count && is_planted(w, &falls[(first + length) % count]) == planted)
        length++;
    return length;
}

static void plant_foot(gmm_vec3 *nudges, const gmm_footfall *falls, size_t count, const walk *w,
                       gmm_vec3 ground) {
    size_t lifts = run_from(w, falls, count, 0, true),
           first_swing = run_from(w, falls, count, lifts, false);
    if (lifts == count || first_swing == count)
        return;
    size_t start = lifts + first_swing;
    for (int swinging = 0; swinging < 2; swinging++) {
        for (size_t i = start, stance, swing; i < start + count; i += stance + swing) {
            stance = run_from(w, falls, count, i, true);
            swing = run_from(w, falls, count, i + stance, false);
            if (!swinging)
                hold(nudges, falls, count, i, stance, ground);
            gmm_vec3 from = nudges[(i + stance) % count], to = nudges[(i + stance + swing) % count];
            for (size_t j = 1; swinging && j < swing; j++)
                nudges[(i + stance + j) % count] = vec3_mix(from, to, (float)j / (float)swing);
        }
    }
}

void gmm_plant_feet(gmm_vec3 *nudges, const gmm_footfall *falls, size_t count, gmm_vec3 travel) {
    walk w = {.pace = vec3_scale(travel, 1 / (float)count)};
    find_back(&w, falls, 2 * count); /* of all that is down, which gives the direction */
    find_back(&w, falls, 2 * count);
    if (!(vec3_length(w.back) * (float)count > LEAST_STRIDE))
        return;
    /* Under a walk on the spot, it is the ground that moves. */
    gmm_vec3 ground = vec3_length(travel) > LEAST_STRIDE ? vec3(0, 0, 0) : vec3_add(w.back, w.pace);
    plant_foot(nudges, falls, count, &w, ground);
    plant_foot(nudges + count, falls + count, count, &w, ground);
}
