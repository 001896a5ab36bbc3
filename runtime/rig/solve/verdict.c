/* How far to trust a placement. It must belong to the figure, fit in one place only, and not be
   mistaken for a twin; the confidence is the product of the three chances. Each is a logistic
   function of some signs, whose weights tests/training/verdict/fit.py gives. */
#include "core/maths.h"
#include "rig/solve/solver.h"

#include "rig/solve/verdict.inc"

typedef struct {
    const gmm_solver *solver;
    gmm_part_result *results;
} trial;

static bool is_redrawn(const gmm_solver *solver) {
    return solver->likeness.bend > 0;
}

static float ramp(float value, float from, float to) {
    return GMM_CLAMP((value - from) / (to - from), 0, 1);
}

static float distance_between(const gmm_solver_part *part, const gmm_pose *a, const gmm_pose *b) {
    gmm_placement first = gmm_pose_placement(part, a), second = gmm_pose_placement(part, b);
    return sqrtf(gmm_square(first.x - second.x) + gmm_square(first.y - second.y));
}

/* The best gain of the same pose slid aside, along or across the part. Flat colour can slide. */
static float best_slid(const gmm_solver *solver, int index) {
    const gmm_solver_part *part = &solver->parts[index];
    float best = 0;
    for (int side = 0; side < 4; side++) {
        gmm_pose pose = gmm_chosen_patch(part)->pose;
        float step = (side % 2 ? 1 : -1) * solver->tolerance / gmm_pose_scale(&pose);
        pose.x += step * (side < 2 ? pose.a : -pose.b),
            pose.y += step * (side < 2 ? pose.b : pose.a);
        gmm_patch patch = gmm_patch_draw(solver, part, &pose);
        float gain = gmm_stack_gain(solver, index, &patch);
        best = GMM_MAX(best, gain);
        free(patch.match);
    }
    return best;
}

/* The best gain of any other place that the search found. */
static float best_rival(const gmm_solver *solver, int index) {
    const gmm_solver_part *part = &solver->parts[index];
    const gmm_pose *chosen = &gmm_chosen_patch(part)->pose;
    float best = 0;
    for (size_t i = 0; i < part->patches.count; i++)
        if (distance_between(part, chosen, &part->patches.items[i].pose) > solver->tolerance)
            best = GMM_MAX(best, gmm_stack_gain(solver, index, &part->patches.items[i]));
    return best;
}

static void weigh_belonging(const gmm_solver *solver, int index, const gmm_showing *showing,
                            float *signs) {
    /* An odd scale or colour is forgiven where much detail plainly matches. */
    float plain = ramp(showing->match / solver->likeness.match, 0.8F, 0.95F) *
                  ramp(showing->match, 0.6F, 0.75F) * ramp(showing->detail, 80, 300) *
                  ramp(showing->visible, 0.3F, 0.6F);
    signs[GMM_SIGN_BELONGS] = 1;
    signs[GMM_SIGN_MATCH] = showing->match;
    signs[GMM_SIGN_PRIOR] =
        GMM_MAX(gmm_chosen_patch(&solver->parts[index])->prior, 0.5F + 0.42F * plain);
    signs[GMM_SIGN_DETAIL] = (float)gmm_log(GMM_CLAMP(showing->detail, 5, 1000));
    signs[GMM_SIGN_REDRAWN] = is_redrawn(solver);
    /* Strangers match a little everywhere, and so leave much of the figure unexplained. */
    signs[GMM_SIGN_LIKENESS] = solver->likeness.match - 0.8F;
    signs[GMM_SIGN_EXPLAINED] =
        GMM_MIN(solver->explained - 0.9F, 0) * ramp(solver->likeness.match, 0.88F, 0.8F);
}

static void weigh_place(const gmm_solver *solver, int index, const gmm_showing *showing,
                        float *signs) {
    float gain = gmm_stack_gain(solver, index, gmm_chosen_patch(&solver->parts[index]));
    float rival = 1 - best_rival(solver, index) / GMM_MAX(gain, 1);
    float slid = 1 - best_slid(solver, index) / GMM_MAX(gain, 1);
    signs[GMM_SIGN_ONE_PLACE] = 1;
    signs[GMM_SIGN_LEAD] = GMM_CLAMP(rival, 0, 0.5F);
    signs[GMM_SIGN_GRIP] = GMM_CLAMP(slid, 0, 0.2F);
    signs[GMM_SIGN_VISIBLE] = GMM_MIN(showing->visible, 0.3F);
    signs[GMM_SIGN_GAIN] = GMM_CLAMP(gain / (showing->weight + 1), 0, 0.4F);
}

/* Redrawing changes a part as much as its twin differs from it, so then a small lead proves
 * nothing. */
static float twin_margin(const gmm_solver *solver, int index, int *twin) {
    const gmm_solver_part *part = &solver->parts[index];
    float margin = part->twin_margin;
    *twin = part->twin;
    for (int i = 0; i < solver->count && part->request->hint_width == 0; i++) {
        const gmm_solver_part *other = &solver->parts[i];
        if (i == index || other->area == 0 || other->request->fixed ||
            other->request->hint_width > 0)
            continue;
        float unlike = gmm_part_unlikeness(part, other);
        bool opposite = part->request->side * other->request->side < 0;
        /* An exact copy that was never tried in its place might fit as well. */
        float most = is_redrawn(solver) ? 0.4F + 2 * GMM_MAX(unlike - (opposite ? 1 : 0.1F), 0)
                     : unlike < 1e-4F && i != part->twin ? 0.05F
                                                         : 1;
        if (most < margin)
            margin = most, *twin = i;
    }
    return margin;
}

gmm_evidence gmm_evidence_of(const gmm_solver *solver, int index) {
    gmm_evidence evidence = {.showing = gmm_stack_showing(solver, index)};
    weigh_belonging(solver, index, &evidence.showing, evidence.signs);
    weigh_place(solver, index, &evidence.showing, evidence.signs);
    evidence.signs[GMM_SIGN_NO_MIX_UP] = 1;
    float margin = twin_margin(solver, index, &evidence.twin);
    if (is_redrawn(solver))
        evidence.signs[GMM_SIGN_REDRAWN_MARGIN] = GMM_MAX(margin, 0);
    else
        evidence.signs[GMM_SIGN_EXACT_MARGIN] = GMM_CLAMP(margin, 0, 0.2F);
    return evidence;
}

/* The chance that the signs from `first` up to `end` give. */
static float chance(const float *signs, int first, int end) {
    float odds = 0;
    for (int i = first; i < end; i++)
        odds += WEIGHTS[i] * signs[i];
    return (float)(1 / (1 + gmm_exp(-GMM_CLAMP(odds, -30, 30))));
}

static void judge_part(void *context, size_t item) {
    const trial *t = context;
    const gmm_solver *solver = t->solver;
    int index = (int)item;
    const gmm_solver_part *part = &solver->parts[index];
    gmm_part_result *result = &t->results[index];
    *result = (gmm_part_result){part->area > 0 ? GMM_PART_NOT_FOUND : GMM_PART_EMPTY, .twin = -1};
    if (part->chosen < 0)
        return;
    gmm_evidence evidence = gmm_evidence_of(solver, index);
    result->status = GMM_PART_PLACED;
    result->at = gmm_pose_placement(part, &gmm_chosen_patch(part)->pose);
    for (int z = 0; z < solver->stacked; z++)
        if (solver->order[z] == index)
            result->at.z = z;
    result->visible = evidence.showing.visible, result->match = evidence.showing.match;
    result->confidence = 1;
    if (part->request->fixed)
        return;
    float place = chance(evidence.signs, GMM_SIGN_BELONGS, GMM_SIGN_ONE_PLACE) *
                  chance(evidence.signs, GMM_SIGN_ONE_PLACE, GMM_SIGN_NO_MIX_UP);
    float name = chance(evidence.signs, GMM_SIGN_NO_MIX_UP, GMM_SIGN_COUNT);
    result->confidence = place * name;
    result->twin = name < place && place >= 0.5F ? evidence.twin : -1;
}

/* A hint says that the part is there, even if nothing of it shows. */
static void place_by_hint(const gmm_solver *solver, gmm_solver_part *part) {
    const gmm_part_request *hint = part->request;
    gmm_pose pose =
        gmm_pose_make(hint->hint_x + hint->hint_width / 2, hint->hint_y + hint->hint_height / 2,
                      solver->likeness.scale, 0, false);
    part->chosen = (int)part->patches.count;
    GMM_PUSH(part->patches, gmm_patch_draw(solver, part, &pose));
}

void gmm_judge(gmm_solver *solver, gmm_part_result *results) {
    for (int i = 0; i < solver->count; i++) {
        gmm_solver_part *part = &solver->parts[i];
        if (part->area == 0 || part->request->fixed)
            continue;
        if (part->request->hint_width > 0) {
            if (part->chosen < 0)
                place_by_hint(solver, part);
        } else if (part->chosen >= 0) {
            gmm_showing showing = gmm_stack_showing(solver, i);
            float signs[GMM_SIGN_COUNT];
            weigh_belonging(solver, i, &showing, signs);
            /* By its own signs only: a poor match of the whole is reported as that. */
            if (chance(signs, GMM_SIGN_BELONGS, GMM_SIGN_LIKENESS) < LEAST_CHANCE)
                part->chosen = -1;
        }
    }
    gmm_stack_rebuild(solver);
    gmm_pool_for(solver->pool, solver->count, judge_part, &(trial){solver, results});
}
