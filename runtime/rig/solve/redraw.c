#include "rig/solve/redraw.h"

#include <string.h>

/* Of the figure, and of all its parts together. */
#define MOST_PIXELS 6e5F
#define MOST_PART_PIXELS 3e6F

static gmm_rgba color_of(const gmm_redrawing *drawing, int index, const gmm_pose *pose, int column,
                         int row) {
    const gmm_level *level = drawing->reference.levels;
    const gmm_level *source = drawing->parts[index].pyramid.levels;
    const gmm_solver_part *part = &drawing->solver->parts[index];
    float shrink = 1 / ((pose->a * pose->a + pose->b * pose->b) * level->zoom);
    float x = ((float)column - gmm_level_x(level, pose->x)) * shrink;
    float y = ((float)row - gmm_level_y(level, pose->y)) * shrink;
    float u = (pose->a * x + pose->b * y) * pose->flip, v = pose->a * y - pose->b * x;
    return gmm_level_sample(source, gmm_level_x(source, part->x + u),
                            gmm_level_y(source, part->y + v));
}

static void repaint(const gmm_redrawing *drawing, gmm_rect area) {
    const gmm_level *level = drawing->reference.levels;
    for (int y = area.y; y < area.y + area.height; y++)
        memset(drawing->pixels + y * level->width + area.x, 0, area.width * sizeof(gmm_rgba));
    for (int i = 0; i < drawing->stacked; i++) {
        const gmm_redrawn_part *part = &drawing->parts[drawing->order[i]];
        gmm_rect box = gmm_boxes_overlap(area, part->box);
        for (int y = box.y; y < box.y + box.height; y++)
            for (int x = box.x; x < box.x + box.width; x++) {
                gmm_rgba *to = drawing->pixels + y * level->width + x;
                *to = gmm_rgba_over(color_of(drawing, drawing->order[i], &part->pose, x, y), *to);
            }
    }
    for (int y = area.y; y < area.y + area.height; y++)
        for (int at = y * level->width + area.x, x = 0; x < area.width; x++, at++)
            drawing->errors[at] = gmm_color_error(drawing->pixels[at], level->pixels[at]);
}

static void prepare_part(void *context, size_t index) {
    const gmm_redrawing *drawing = context;
    const gmm_solver *solver = drawing->solver;
    const gmm_solver_part *part = &solver->parts[index];
    const gmm_level *level = drawing->reference.levels;
    gmm_redrawn_part *redrawn = &drawing->parts[index];
    if (part->area == 0)
        return;
    float scale = solver->likeness.scale;
    if (part->chosen >= 0) {
        redrawn->pose = gmm_chosen_patch(part)->pose;
        redrawn->box = gmm_patch_bounds(level, part, &redrawn->pose);
        scale = gmm_pose_scale(&redrawn->pose);
    }
    float zoom = GMM_MIN(level->zoom * scale, gmm_largest_zoom(level, part));
    gmm_pyramid_build(&redrawn->pyramid, part->image, part->box,
                      (gmm_pyramid_desc){zoom, 0, solver->contrast});
}

static float zoom_for(const gmm_solver *solver) {
    float figure = (float)solver->figure.box.width * (float)solver->figure.box.height, parts = 1;
    for (const gmm_solver_part *part = solver->parts; part < solver->parts + solver->count; part++)
        parts += (float)part->box.width * (float)part->box.height *
                 gmm_square(part->chosen < 0 ? solver->likeness.scale
                                             : gmm_pose_scale(&gmm_chosen_patch(part)->pose));
    return sqrtf(GMM_MIN(GMM_MIN(MOST_PIXELS / figure, MOST_PART_PIXELS / parts), 1));
}

void gmm_redraw_start(gmm_redrawing *drawing, const gmm_solver *solver) {
    *drawing = (gmm_redrawing){.solver = solver, .stacked = solver->stacked};
    memcpy(drawing->order, solver->order, sizeof drawing->order);
    gmm_pyramid_build(&drawing->reference, solver->reference, solver->figure.box,
                      (gmm_pyramid_desc){zoom_for(solver), 0, solver->contrast});
    const gmm_level *level = drawing->reference.levels;
    drawing->parts = GMM_NEW(gmm_redrawn_part, solver->count);
    drawing->pixels = GMM_NEW(gmm_rgba, level->width * level->height);
    drawing->errors = GMM_NEW(float, level->width * level->height);
    gmm_pool_for(solver->pool, solver->count, prepare_part, drawing);
    repaint(drawing, (gmm_rect){0, 0, level->width, level->height});
}

void gmm_redraw_free(gmm_redrawing *drawing) {
    for (int i = 0; i < drawing->solver->count; i++)
        gmm_pyramid_free(&drawing->parts[i].pyramid);
    gmm_pyramid_free(&drawing->reference);
    free(drawing->parts);
    free(drawing->pixels);
    free(drawing->errors);
}

int gmm_redraw_lift(gmm_redrawing *drawing, int index) {
    int depth = 0, *order = drawing->order;
    while (order[depth] != index)
        depth++;
    drawing->stacked--;
    memmove(order + depth, order + depth + 1, (drawing->stacked - depth) * sizeof *order);
    repaint(drawing, drawing->parts[index].box);
    drawing->parts[index].box = (gmm_rect){0};
    return depth;
}

void gmm_redraw_lay(gmm_redrawing *drawing, int index, const gmm_pose *pose, int depth) {
    gmm_redrawn_part *part = &drawing->parts[index];
    int *order = drawing->order;
    memmove(order + depth + 1, order + depth, (drawing->stacked - depth) * sizeof *order);
    order[depth] = index, drawing->stacked++;
    part->pose = *pose;
    part->box = gmm_patch_bounds(drawing->reference.levels, &drawing->solver->parts[index], pose);
    repaint(drawing, part->box);
}

gmm_trial gmm_redraw_try(const gmm_redrawing *drawing, int index, const gmm_pose *pose) {
    const gmm_level *level = drawing->reference.levels;
    gmm_rect box = gmm_patch_bounds(level, &drawing->solver->parts[index], pose);
    int near[GMM_SOLVE_MAX_PARTS], count = 0;
    for (int i = 0; i < drawing->stacked; i++)
        if (gmm_boxes_overlap(box, drawing->parts[drawing->order[i]].box).width)
            near[count++] = i;
    /* Trial i has the part behind near[i], and the last has it in front of all. */
    gmm_trial trials[GMM_SOLVE_MAX_PARTS + 1] = {0};
    gmm_rgba colors[GMM_SOLVE_MAX_PARTS], behind[GMM_SOLVE_MAX_PARTS + 1] = {0};
    int stride = 1 + (int)sqrtf((float)(box.width * box.height) / 8000);
    float weight = (float)(stride * stride), whole = 0;
    for (int y = box.y; y < box.y + box.height; y += stride)
        for (int x = box.x; x < box.x + box.width; x += stride) {
            gmm_rgba own = color_of(drawing, index, pose, x, y), before = {0};
            if (own[3] < 0.02F)
                continue;
            int at = y * level->width + x;
            whole += weight * own[3];
            for (int i = 0; i < count; i++) {
                int other = drawing->order[near[i]];
                colors[i] = color_of(drawing, other, &drawing->parts[other].pose, x, y);
                behind[i + 1] = gmm_rgba_over(colors[i], behind[i]);
            }
            for (int i = count; i >= 0; i--) {
                before = i < count ? gmm_rgba_over(before, colors[i]) : before;
                gmm_rgba all = gmm_rgba_over(before, gmm_rgba_over(own, behind[i]));
                float error = gmm_color_error(all, level->pixels[at]);
                float shown = weight * own[3] * (1 - before[3]);
                trials[i].mended += weight * (drawing->errors[at] - error);
                trials[i].shown += shown, trials[i].left += shown * error;
            }
        }
    int best = 0;
    for (int i = 1; i <= count; i++)
        best = trials[i].mended > trials[best].mended ? i : best;
    trials[best].pose = *pose, trials[best].whole = whole;
    trials[best].depth = best > 0 ? near[best - 1] + 1 : 0;
    return trials[best];
}
