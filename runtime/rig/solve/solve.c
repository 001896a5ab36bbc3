/* The solver's course; see solver.h. */
#include <string.h>

#include "rig/solve/solver.h"

/* Until it is measured, the parts may have been redrawn. */
static const gmm_likeness UNKNOWN = {.scale_spread = 0.07F, .color_spread = 0.07F, .match = 0.8F};

static bool is_free(const gmm_solver_part *part) {
    return part->area > 0 && !part->request->fixed;
}

static void place_fixed(void *context, size_t index) {
    gmm_solver *solver = context;
    gmm_solver_part *part = &solver->parts[index];
    if (part->area == 0 || !part->request->fixed)
        return;
    gmm_pose pose = gmm_pose_from(part, &part->request->at);
    GMM_PUSH(part->patches, gmm_patch_draw(solver, part, &pose));
    part->chosen = 0;
}

/* Whether it is so plainly right that another search would be wasted. */
static bool is_settled(const gmm_solver *solver, int index) {
    if (solver->parts[index].chosen < 0)
        return false;
    gmm_showing showing = gmm_stack_showing(solver, index);
    return showing.visible > 0.6F && showing.match > 0.85F &&
           showing.match > 0.95F * solver->likeness.match;
}

static bool is_astray(const gmm_solver *solver, int index) {
    if (solver->parts[index].chosen < 0)
        return true;
    gmm_showing showing = gmm_stack_showing(solver, index);
    return showing.visible < 0.3F || showing.match < 0.55F ||
           showing.match < 0.85F * solver->likeness.match;
}

/* Searches read the stack only through the covers, so each may change its own part's patches. */
static void search_part(void *context, size_t index) {
    const gmm_solver *solver = context;
    if (is_free(&solver->parts[index]) && !is_settled(solver, (int)index))
        gmm_propose(solver, (int)index, &solver->likeness.scale, 1, 40, 6);
}

static void search_other_scales(void *context, size_t index) {
    static const float FACTORS[] = {0.4F, 0.48F, 0.58F, 0.69F, 0.83F,
                                    1.2F, 1.45F, 1.75F, 2.1F,  2.5F};
    const gmm_solver *solver = context;
    float scales[GMM_COUNT(FACTORS)];
    for (size_t i = 0; i < GMM_COUNT(FACTORS); i++)
        scales[i] = FACTORS[i] * solver->likeness.scale;
    if (!is_free(&solver->parts[index]) || !is_astray(solver, (int)index))
        return;
    gmm_prepare_part(solver, (int)index, 2);
    gmm_propose(solver, (int)index, scales, GMM_COUNT(FACTORS), 10, 4);
}

static void prune_part(void *context, size_t index) {
    gmm_propose_prune(context, (int)index, 8);
}

static void realign_part(void *context, size_t index) {
    const gmm_solver *solver = context;
    if (is_free(&solver->parts[index]))
        gmm_propose_realigned(solver, (int)index, 2);
}

/* Patches drawn under another likeness cannot be compared with new ones. */
static void redraw_part(void *context, size_t index) {
    const gmm_solver *solver = context;
    gmm_solver_part *part = &solver->parts[index];
    size_t stale = part->patches.count;
    if (!is_free(part) || stale == 0)
        return;
    gmm_propose_realigned(solver, (int)index, (int)stale);
    for (size_t i = 0; i < stale; i++)
        free(part->patches.items[i].match);
    part->patches.count -= stale;
    memmove(part->patches.items, part->patches.items + stale,
            part->patches.count * sizeof(gmm_patch));
    part->chosen = part->patches.count ? part->chosen : -1;
}

typedef struct {
    const gmm_solver *solver;
    gmm_pose *poses;
} places;

static void try_twins(void *context, size_t index) {
    const places *p = context;
    if (is_free(&p->solver->parts[index]))
        gmm_propose_as_twin(p->solver, (int)index, p->poses);
}

static void share_places(gmm_solver *solver) {
    places p = {solver, GMM_NEW(gmm_pose, solver->count)};
    for (int i = 0; i < solver->count; i++)
        if (solver->parts[i].chosen >= 0)
            p.poses[i] = gmm_chosen_patch(&solver->parts[i])->pose;
    gmm_pool_for(solver->pool, solver->count, try_twins, &p);
    free(p.poses);
}

static void settle(gmm_solver *solver) {
    gmm_choose_greedily(solver);
    share_places(solver);
    gmm_choose_improve(solver);
    gmm_for_parts(solver, prune_part);
}

static float explained_share(const gmm_solver *solver) {
    const gmm_level *level = solver->pyramid.levels;
    double all = 1e-9, explained = 0;
    for (int i = 0; i < level->width * level->height; i++) {
        all += level->pixels[i][3];
        const gmm_cover *cover = &solver->covers[i];
        if ((float)cover->match[0] > 255 * 0.25F * solver->likeness.match ||
            (cover->match[0] && solver->parts[cover->part[0]].request->fixed))
            explained += level->pixels[i][3];
    }
    return (float)(explained / all);
}

static void learn(gmm_solver *solver) {
    gmm_learn_likeness(solver);
    gmm_for_parts(solver, redraw_part);
    gmm_stack_rebuild(solver);
}

static void run_round(gmm_solver *solver, void (*search)(void *solver, size_t index)) {
    gmm_for_parts(solver, search);
    settle(solver);
    gmm_for_parts(solver, realign_part);
    gmm_choose_singly(solver);
}

static void arrange(gmm_solver *solver) {
    gmm_for_parts(solver, place_fixed);
    gmm_stack_rebuild(solver);
    gmm_for_parts(solver, search_part);
    gmm_choose_greedily(solver);
    gmm_for_parts(solver, prune_part);
    learn(solver);
    run_round(solver, search_part);
    /* Some parts may have been drawn at a size of their own. */
    for (int round = 0; round < 2; round++) {
        bool varied = solver->likeness.scale_spread > 0.2F;
        if (!varied && (round > 0 || explained_share(solver) > 0.92F))
            break;
        run_round(solver, search_other_scales);
        learn(solver);
    }
    run_round(solver, search_part);
    settle(solver);
    gmm_learn_likeness(solver);
}

bool gmm_solver_arrange(gmm_solver *solver, const gmm_image *reference, const gmm_image *parts,
                        const gmm_part_request *requests, int count, gmm_pool *pool,
                        gmm_error *err) {
    *solver =
        (gmm_solver){.pool = pool, .reference = reference, .count = count, .likeness = UNKNOWN};
    solver->figure = gmm_figure_measure(reference);
    if (solver->figure.area < 1)
        return gmm_fail(err, "the reference is empty");
    solver->parts = GMM_NEW(gmm_solver_part, count);
    for (int i = 0; i < count; i++)
        solver->parts[i] =
            (gmm_solver_part){&parts[i], &requests[i], .chosen = -1, .twin = -1, .twin_margin = 1};
    gmm_prepare_measures(solver);
    solver->likeness.color_spread *= solver->contrast;
    gmm_prepare_levels(solver);
    gmm_find_scale(solver);
    gmm_prepare_levels(solver);
    arrange(solver);
    solver->explained = explained_share(solver);
    return true;
}

bool gmm_solve_layout(const gmm_image *reference, const gmm_image *parts,
                      const gmm_part_request *requests, int count, gmm_part_result *results,
                      float *explained, gmm_pool *pool, gmm_error *err) {
    gmm_solver solver;
    if (!gmm_solver_arrange(&solver, reference, parts, requests, count, pool, err))
        return false;
    *explained = solver.explained;
    gmm_judge(&solver, results);
    gmm_place_remnants(&solver, results);
    gmm_solver_free(&solver);
    return true;
}
