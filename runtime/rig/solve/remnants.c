/* A last look, for parts that are exact copies of what the reference shows. An eyelid, a claw or a
   translucent shadow is a few faint pixels at the working size, with its like all over the figure.
   But once the rest is drawn, the few pixels that are still wrong say where it goes. */
#include "rig/solve/redraw.h"

enum { MOST_SPOTS = 96, FEW = 32, MANY = 256, TURNS = 24, CANDIDATES = 8 };

#define WRONG 0.4F      /* the error of a pixel that wants explaining */
#define UNSETTLED 0.9F  /* the confidence below which a part is looked for again */
#define FOUND_LATE 0.5F /* the confidence of a find, for which the verdict has no signs */
#define LEAST_MENDED 5  /* pixels */

typedef struct {
    gmm_rgba color;
    float x, y; /* in part pixels from its centre of mass */
} probe;

typedef struct {
    gmm_pose pose;
    float score;
} candidate;

typedef struct {
    const gmm_redrawing *drawing;
    int index, spots[MOST_SPOTS], spot_count, probe_count;
    probe probes[MANY];
    candidate best[2 * TURNS]; /* at each turn, either way round */
} hunt;

/* The golden ratio spreads any first few of them evenly. */
static int scattered(int index, int total) {
    return (int)((uint64_t)((uint32_t)index * 2654435769U) * (uint64_t)total >> 32);
}

static void pick_probes(hunt *h) {
    const gmm_level *level = h->drawing->parts[h->index].pyramid.levels;
    const gmm_solver_part *part = &h->drawing->solver->parts[h->index];
    int size = level->width * level->height, count = 0, *solid = GMM_NEW(int, size);
    float densest = 0;
    for (int i = 0; i < size; i++)
        densest = GMM_MAX(densest, level->pixels[i][3]);
    for (int i = 0; i < size; i++)
        if (level->pixels[i][3] > 0.3F * densest)
            solid[count++] = i;
    h->probe_count = GMM_MIN(count, MANY);
    for (int i = 0; i < h->probe_count; i++) {
        int at = solid[scattered(i, count)], column = at % level->width, row = at / level->width;
        h->probes[i] =
            (probe){level->pixels[at], level->left + ((float)column + 0.5F) / level->zoom - part->x,
                    level->top + ((float)row + 0.5F) / level->zoom - part->y};
    }
    free(solid);
}

static float error_with(const hunt *h, const probe *p, int at) {
    gmm_rgba color = gmm_rgba_over(p->color, h->drawing->pixels[at]);
    return gmm_color_error(color, h->drawing->reference.levels->pixels[at]);
}

static bool mends(const hunt *h, const probe *p, int at) {
    return error_with(h, p, at) < 0.5F * h->drawing->errors[at];
}

/* Wrong pixels that some colour of the part would put right. A lone one is only a ragged edge. */
static void pick_spots(hunt *h) {
    const gmm_level *level = h->drawing->reference.levels;
    const float *errors = h->drawing->errors;
    GMM_LIST(int) all = {0};
    for (int at = level->width; at < level->width * (level->height - 1); at++) {
        if (errors[at] < WRONG || errors[at + 1] + errors[at + level->width] < 2 * WRONG)
            continue;
        int i = 0, count = GMM_MIN(h->probe_count, FEW);
        while (i < count && !mends(h, &h->probes[i], at))
            i++;
        if (i < count)
            GMM_PUSH(all, at);
    }
    h->spot_count = (int)GMM_MIN(all.count, MOST_SPOTS);
    for (int i = 0; i < h->spot_count; i++)
        h->spots[i] = all.items[(size_t)i * all.count / h->spot_count];
    free(all.items);
}

/* The share of some probes that the pose mends. One that does not fit may be covered, so it costs
   little, unless it lies off the figure. */
static float score_of(const hunt *h, const gmm_pose *pose, int most) {
    const gmm_level *level = h->drawing->reference.levels;
    float left = gmm_level_x(level, pose->x), top = gmm_level_y(level, pose->y), score = 0;
    float a = pose->a * level->zoom, b = pose->b * level->zoom;
    int count = GMM_MIN(h->probe_count, most);
    for (const probe *p = h->probes; p < h->probes + count; p++) {
        float u = p->x * pose->flip;
        int at = gmm_level_index(level, left + a * u - b * p->y, top + b * u + a * p->y);
        float mended = h->drawing->errors[at] - error_with(h, p, at);
        score += mended > 0 || level->pixels[at][3] < 0.5F * p->color[3] ? mended : 0.1F * mended;
    }
    return score / (float)count;
}

/* At one turn, puts each probe on each spot that it would mend. */
static void scan_turn(void *context, size_t item) {
    hunt *h = context;
    const gmm_level *level = h->drawing->reference.levels;
    int turn = (int)item / 2;
    gmm_pose pose = gmm_pose_make(0, 0, h->drawing->solver->likeness.scale,
                                  360.0F * (float)turn / TURNS, item % 2);
    h->best[item] = (candidate){pose, 0};
    for (const int *at = h->spots; at < h->spots + h->spot_count; at++)
        for (const probe *p = h->probes; p < h->probes + GMM_MIN(h->probe_count, FEW / 2); p++) {
            if (!mends(h, p, *at))
                continue;
            int column = *at % level->width, row = *at / level->width;
            float u = p->x * pose.flip;
            pose.x =
                level->left + ((float)column + 0.5F) / level->zoom - pose.a * u + pose.b * p->y;
            pose.y = level->top + ((float)row + 0.5F) / level->zoom - pose.b * u - pose.a * p->y;
            float score = score_of(h, &pose, FEW);
            if (score > h->best[item].score)
                h->best[item] = (candidate){pose, score};
        }
}

/* Move 0 to 5 shifts the pose, or turns the part's rim, by that many reference pixels. */
static gmm_pose nudged(gmm_pose pose, int move, float pixels, float radius) {
    float by = move % 2 ? pixels : -pixels, a = pose.a;
    if (move < 4) {
        *(move < 2 ? &pose.x : &pose.y) += by;
        return pose;
    }
    float tangent = by / (radius * gmm_pose_scale(&pose) + 1),
          cosine = 1 / sqrtf(1 + tangent * tangent);
    pose.a = (a - pose.b * tangent) * cosine, pose.b = (pose.b + a * tangent) * cosine;
    return pose;
}

static float rough_worth(const hunt *h, const gmm_pose *pose) {
    return score_of(h, pose, MANY);
}

static float true_worth(const hunt *h, const gmm_pose *pose) {
    return gmm_redraw_try(h->drawing, h->index, pose).mended;
}

/* Nudges it uphill, by steps that halve from one size to another, in pixels of the drawing. */
static void climb(const hunt *h, candidate *c, float (*worth)(const hunt *, const gmm_pose *),
                  float from, int sizes) {
    float radius = h->drawing->solver->parts[h->index].radius;
    float pixels = from / h->drawing->reference.levels->zoom;
    c->score = worth(h, &c->pose);
    for (int size = 0; size < sizes; size++, pixels /= 2)
        for (int move = 0, failed = 0; move < 48 && failed < 6; move++) {
            gmm_pose pose = nudged(c->pose, move % 6, pixels, radius);
            float score = worth(h, &pose);
            failed = score > c->score ? 0 : failed + 1;
            *c = score > c->score ? (candidate){pose, score} : *c;
        }
}

static void weigh_candidate(void *context, size_t item) {
    hunt *h = context;
    candidate *c = &h->best[item];
    if (c->score <= 0)
        return;
    climb(h, c, rough_worth, 4, 3);
    c->score = true_worth(h, &c->pose) * (c->pose.flip < 0 ? 0.9F : 1);
}

static void bring_best_first(candidate *list, int count, int wanted) {
    for (int i = 0; i < wanted; i++)
        for (int j = i + 1; j < count; j++)
            if (list[j].score > list[i].score) {
                candidate better = list[j];
                list[j] = list[i], list[i] = better;
            }
}

/* The best pose of a part that is not drawn, if it may mend more pixels than that. */
static gmm_trial look_for(const gmm_redrawing *drawing, int index, float wanted) {
    hunt h = {.drawing = drawing, .index = index};
    pick_probes(&h);
    pick_spots(&h);
    gmm_pool_for(drawing->solver->pool, GMM_COUNT(h.best), scan_turn, &h);
    bring_best_first(h.best, GMM_COUNT(h.best), CANDIDATES);
    gmm_pool_for(drawing->solver->pool, CANDIDATES, weigh_candidate, &h);
    bring_best_first(h.best, CANDIDATES, 1);
    if (h.best->score < wanted / 2)
        return (gmm_trial){0};
    climb(&h, h.best, true_worth, 0.5F, 2);
    return gmm_redraw_try(drawing, index, &h.best->pose);
}

/* A hidden copy would mend the edges of one that shows, if that is a little out of line. */
static bool lies_on_its_copy(const gmm_redrawing *drawing, int index, const gmm_pose *pose) {
    const gmm_solver_part *parts = drawing->solver->parts;
    for (const int *other = drawing->order; other < drawing->order + drawing->stacked; other++)
        if (gmm_part_unlikeness(&parts[index], &parts[*other]) < 0.01F &&
            gmm_pose_distance(&parts[index], pose, &drawing->parts[*other].pose) <
                0.3F * parts[index].radius * gmm_pose_scale(pose))
            return true;
    return false;
}

static void reconsider(gmm_redrawing *drawing, int index, gmm_part_result *result) {
    const gmm_solver *solver = drawing->solver;
    const gmm_solver_part *part = &solver->parts[index];
    bool placed = result->status == GMM_PART_PLACED;
    gmm_pose pose = drawing->parts[index].pose;
    int depth = placed ? gmm_redraw_lift(drawing, index) : 0;
    gmm_trial held = placed ? gmm_redraw_try(drawing, index, &pose) : (gmm_trial){0};
    float wanted = LEAST_MENDED + 1.5F * GMM_MAX(held.mended, 0);
    bool plain = held.mended > 0.6F * held.whole && placed; /* no other place could beat it */
    gmm_trial found = plain ? (gmm_trial){0} : look_for(drawing, index, wanted);
    bool better = found.mended > wanted && found.mended > 3 * found.left &&
                  found.mended > 0.1F * found.whole &&
                  !lies_on_its_copy(drawing, index, &found.pose);
    if (better) {
        *result = (gmm_part_result){GMM_PART_PLACED,
                                    gmm_pose_placement(part, &found.pose),
                                    found.shown / found.whole,
                                    1 - found.left / found.shown,
                                    FOUND_LATE,
                                    -1};
        pose = found.pose, depth = found.depth;
    }
    if (better || placed)
        gmm_redraw_lay(drawing, index, &pose, depth);
}

static bool is_unsettled(const gmm_solver_part *part, const gmm_part_result *result) {
    return part->area > 0 && !part->request->fixed && part->request->hint_width == 0 &&
           result->confidence < UNSETTLED && result->twin < 0;
}

void gmm_place_remnants(const gmm_solver *solver, gmm_part_result *results) {
    int open[GMM_SOLVE_MAX_PARTS], count = 0;
    for (int i = 0; i < solver->count; i++) {
        if (!is_unsettled(&solver->parts[i], &results[i]))
            continue;
        int at = count++; /* the largest first, so that no speck takes a piece of its place */
        for (; at > 0 && solver->parts[open[at - 1]].area < solver->parts[i].area; at--)
            open[at] = open[at - 1];
        open[at] = i;
    }
    if (count == 0 || solver->likeness.bend > 0 || solver->explained < 0.75F)
        return;
    gmm_redrawing drawing;
    gmm_redraw_start(&drawing, solver);
    for (int i = 0; i < count; i++)
        reconsider(&drawing, open[i], &results[open[i]]);
    for (int z = 0; z < drawing.stacked; z++)
        results[drawing.order[z]].at.z = z;
    gmm_redraw_free(&drawing);
}
