/* Draws a pose over the reference, and marks each pixel by how well its colour and slope agree. */
#include <string.h>

#include "rig/solve/solver.h"

#define FAINT_SLOPE 0.006F /* squared, across two pixels */

void gmm_patch_weigh_reference(gmm_solver *solver) {
    const gmm_level *level = solver->pyramid.levels;
    int size = level->width * level->height;
    solver->weights = GMM_NEW(float, size);
    for (int i = level->width + 1; i < size - level->width - 1; i++) {
        const gmm_rgba *p = level->pixels + i;
        gmm_rgba across = p[1] - p[-1], down = p[level->width] - p[-level->width];
        float slope = gmm_rgba_dot(across, across) + gmm_rgba_dot(down, down);
        solver->weights[i] = p[0][3] * (1 + 2 * slope / (slope + 2 * FAINT_SLOPE));
    }
}

gmm_rect gmm_patch_bounds(const gmm_level *level, const gmm_solver_part *part,
                          const gmm_pose *pose) {
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        int column = part->box.x + corner % 2 * part->box.width;
        int row = part->box.y + corner / 2 * part->box.height;
        float u = ((float)column - part->x) * pose->flip, v = (float)row - part->y;
        float at[2] = {gmm_level_x(level, pose->x + pose->a * u - pose->b * v),
                       gmm_level_y(level, pose->y + pose->b * u + pose->a * v)};
        for (int i = 0; i < 2; i++)
            low[i] = GMM_MIN(low[i], at[i]), high[i] = GMM_MAX(high[i], at[i]);
    }
    int left = (int)GMM_CLAMP(low[0] - 3, 0, (float)level->width - 3);
    int top = (int)GMM_CLAMP(low[1] - 3, 0, (float)level->height - 3);
    int right = (int)GMM_CLAMP(high[0] + 5, (float)left + 3, (float)level->width);
    int bottom = (int)GMM_CLAMP(high[1] + 5, (float)top + 3, (float)level->height);
    return (gmm_rect){left, top, right - left, bottom - top};
}

static void draw(gmm_rgba *pixels, gmm_rect box, const gmm_level *level,
                 const gmm_solver_part *part, const gmm_pose *pose) {
    float scale = gmm_pose_scale(pose), shrink = 1 / (scale * scale * level->zoom);
    const gmm_level *source =
        &part->pyramid.levels[gmm_pyramid_nearest(&part->pyramid, level->zoom * scale * 1.15F)];
    float a = pose->a * shrink, b = pose->b * shrink;
    float left = (float)box.x - gmm_level_x(level, pose->x);
    float top = (float)box.y - gmm_level_y(level, pose->y);
    float middle_x = gmm_level_x(source, part->x), middle_y = gmm_level_y(source, part->y);
    for (int row = 0; row < box.height; row++)
        for (int column = 0; column < box.width; column++) {
            float x = left + (float)column, y = top + (float)row;
            float u = (a * x + b * y) * pose->flip, v = a * y - b * x;
            if (pose->bent) {
                gmm_bend_cell cell = gmm_bend_cell_at(part, u, v);
                u -= gmm_bend_shift(pose, &cell, 0), v -= gmm_bend_shift(pose, &cell, 1);
            }
            gmm_rgba color =
                gmm_level_sample(source, middle_x + u * source->zoom, middle_y + v * source->zoom);
            *pixels++ = color * pose->gain + pose->offset * color[3];
        }
}

/* What lies behind a soft edge is unknown, so it is taken from just outside. */
static void blend(gmm_rgba *blended, const gmm_rgba *pixels, gmm_rect box, const gmm_level *level,
                  float softness) {
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++) {
            const gmm_rgba *p = pixels + y * box.width + x;
            int behind = (box.y + y) * level->width + box.x + x;
            float alpha = p[0][3];
            if (alpha > 0.03F && alpha < 0.97F && x > 0 && y > 0 && x + 1 < box.width &&
                y + 1 < box.height) {
                float across = p[1][3] - p[-1][3], down = p[box.width][3] - p[-box.width][3];
                float reach = gmm_edge_reach(alpha, softness) /
                              (sqrtf(across * across + down * down) + 0.02F);
                behind = gmm_level_index(level, (float)(box.x + x) - across * reach,
                                         (float)(box.y + y) - down * reach);
            }
            *blended++ = *p + level->pixels[behind] * (1 - alpha);
        }
}

static float match_at(const gmm_rgba *ours, int our_width, const gmm_rgba *seen, int seen_width,
                      float noise) {
    gmm_rgba across = ours[1] - ours[-1], down = ours[our_width] - ours[-our_width];
    gmm_rgba seen_across = seen[1] - seen[-1], seen_down = seen[seen_width] - seen[-seen_width];
    gmm_rgba one = {1, 1, 1, 1}, error = *ours - *seen;
    gmm_rgba slopes =
        across * across + down * down + seen_across * seen_across + seen_down * seen_down;
    float both = gmm_rgba_dot(slopes, one);
    float shared = GMM_MAX(2 * gmm_rgba_dot(across * seen_across + down * seen_down, one), 0);
    float shape = (shared + FAINT_SLOPE) / (both + FAINT_SLOPE);
    float allowed = noise + 0.06F * shared;
    return allowed / (allowed + gmm_rgba_dot(error, error)) * (0.2F + (1 - 0.2F) * shape * shape);
}

/* Slight, except for scale: it only settles what the picture leaves open. */
static float prior_of(const gmm_likeness *likeness, const gmm_pose *pose) {
    float scale = gmm_pose_scale(pose), ratio = scale / likeness->scale;
    float odd = gmm_square((GMM_MAX(ratio, 1 / ratio) - 1) / (likeness->scale_spread + 0.01F));
    gmm_rgba shift = (pose->gain - 1) * 0.4F + pose->offset;
    float recolored = gmm_rgba_dot(shift, shift) / gmm_square(likeness->color_spread + 0.02F);
    return (1 - 0.45F * odd / (odd + 12)) * (1 - 0.3F * recolored / (recolored + 8)) *
           (pose->flip < 0 ? 0.93F : 1) * (0.99F + 0.01F * pose->a / scale);
}

gmm_patch gmm_patch_draw(const gmm_solver *solver, const gmm_solver_part *part,
                         const gmm_pose *pose) {
    const gmm_level *level = solver->pyramid.levels;
    gmm_rect box = gmm_patch_bounds(level, part, pose);
    size_t size = (size_t)box.width * box.height;
    gmm_patch patch = {*pose, box, gmm_alloc(size, 1), .prior = prior_of(&solver->likeness, pose)};
    gmm_rgba *pixels = gmm_realloc(NULL, 2 * size, sizeof *pixels), *blended = pixels + size;
    draw(pixels, box, level, part, pose);
    blend(blended, pixels, box, level, solver->shared_softness * level->zoom);
    float noise = gmm_square(0.06F + 0.3F * solver->likeness.color_spread);
    float drawn = 0;
    for (int y = 1; y + 1 < box.height; y++)
        for (int x = 1; x + 1 < box.width; x++) {
            int i = y * box.width + x, at = (box.y + y) * level->width + box.x + x;
            float alpha = pixels[i][3];
            drawn += alpha;
            if (alpha < 0.2F)
                continue;
            float match = match_at(blended + i, box.width, level->pixels + at, level->width, noise);
            patch.match[i] = (uint8_t)(1.5F + 254 * match);
            patch.alone += solver->weights[at] * match * match;
            patch.detail += (solver->weights[at] - level->pixels[at][3]) * match * match;
            patch.weight += solver->weights[at];
            patch.spill += GMM_MAX(alpha - level->pixels[at][3] - 0.3F, 0);
        }
    float whole = part->area * gmm_square(gmm_pose_scale(pose) * level->zoom);
    patch.spill =
        (solver->likeness.bend > 0 ? 2 : 4) * (patch.spill + GMM_MAX(0.9F * whole - drawn, 0));
    patch.alone = patch.alone * patch.prior - patch.spill;
    free(pixels);
    return patch;
}
