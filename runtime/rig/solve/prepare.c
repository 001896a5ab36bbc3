/* Makes the reference and the parts comparable: one resolution, one sharpness, enough contrast. */
#include "rig/solve/solver.h"

/* Parts overlap: together they have about this many times the figure's area. */
#define OVERLAP 1.4F
#define ROOT_PI 1.7724539F

/* The blur of the outline, in pixels: across a Gaussian edge, a (1 - a) sums to sigma / root pi. */
static float softness(const gmm_image *image, gmm_rect box) {
    double soft = 0, length = 1;
    for (int y = box.y; y + 1 < box.y + box.height; y++)
        for (int x = box.x; x + 1 < box.x + box.width; x++) {
            const gmm_pixel *p = gmm_image_at(image, x, y);
            int across = p[1].a - p->a, down = p[image->width].a - p->a;
            if (across || down) {
                soft += p->a * (255 - p->a) / 255.0;
                length += sqrt(across * across + down * down);
            }
        }
    return ROOT_PI * (float)(soft / length);
}

/* What brings a dark or dull figure's colours up to a usual spread. */
static float contrast_for(const gmm_image *image, gmm_rect box) {
    double sums[3] = {0}, squares = 0, count = 1e-9;
    int step = 1 + GMM_MAX(box.width, box.height) / 512;
    for (int y = box.y; y < box.y + box.height; y += step)
        for (int x = box.x; x < box.x + box.width; x += step) {
            gmm_pixel p = *gmm_image_at(image, x, y);
            sums[0] += p.r * p.a, sums[1] += p.g * p.a, sums[2] += p.b * p.a;
            squares += (p.r * p.r + p.g * p.g + p.b * p.b) * p.a, count += p.a;
        }
    squares -= (sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2]) / count;
    float spread = (float)sqrt(GMM_MAX(squares / count, 1)) / 255;
    return GMM_CLAMP(0.3F / spread, 1, 2.5F);
}

static void measure_part(void *context, size_t index) {
    gmm_solver_part *part = &((gmm_solver *)context)->parts[index];
    gmm_figure figure = gmm_figure_measure(part->image);
    part->box = figure.box;
    part->x = figure.x, part->y = figure.y, part->area = figure.area;
    part->softness = softness(part->image, part->box);
}

void gmm_prepare_measures(gmm_solver *solver) {
    gmm_rect box = solver->figure.box;
    gmm_for_parts(solver, measure_part);
    float area = 1;
    for (int i = 0; i < solver->count; i++)
        area += solver->parts[i].area;
    solver->likeness.scale = sqrtf(OVERLAP * solver->figure.area / area);
    solver->softness = softness(solver->reference, box);
    solver->contrast = contrast_for(solver->reference, box);
    solver->tolerance = 0.015F * (float)GMM_MAX(box.width, box.height);
}

/* The working size follows the number of parts and the smallest of them, not the picture's. */
static float working_zoom(const gmm_solver *solver) {
    const gmm_figure *figure = &solver->figure;
    float smallest = INFINITY;
    for (int i = 0; i < solver->count; i++)
        if (solver->parts[i].area > 0)
            smallest = GMM_MIN(smallest, solver->parts[i].area);
    float pixels = GMM_CLAMP(2000 * (float)solver->count, 32000, 160000);
    float usual = sqrtf(pixels / figure->area);
    float zoom = GMM_CLAMP(9 / (sqrtf(smallest) * solver->likeness.scale), usual, 1.6F * usual);
    /* Blur leaves nothing to see at a finer one. */
    zoom = GMM_MIN(zoom, GMM_MAX(1.0F / (solver->shared_softness + 1e-3F), 0.6F * usual));
    float roomiest = sqrtf(1.5e6F / ((float)figure->box.width * (float)figure->box.height));
    return GMM_MIN(GMM_MIN(zoom, roomiest), GMM_MAX(1, GMM_MIN(zoom / 2, 3)));
}

/* In reference pixels: a low one, since thin parts and glows only seem blurred. */
static float parts_softness(const gmm_solver *solver) {
    gmm_vote votes[GMM_SOLVE_MAX_PARTS];
    for (int i = 0; i < solver->count; i++)
        votes[i] = (gmm_vote){solver->parts[i].softness, sqrtf(solver->parts[i].area)};
    return gmm_quantile(votes, solver->count, 0.4F) * solver->likeness.scale;
}

/* What to add to one blur to make the other, up to two working pixels. */
static float blur_between(float from, float to, float zoom) {
    return GMM_MIN(sqrtf(GMM_MAX(to * to - from * from, 0)), 2 / zoom);
}

void gmm_prepare_part(const gmm_solver *solver, int index, float headroom) {
    gmm_solver_part *part = &solver->parts[index];
    const gmm_level *level = solver->pyramid.levels;
    if (part->area == 0)
        return;
    float scale = part->request->fixed ? part->request->at.scale : solver->likeness.scale;
    float zoom = GMM_MIN(level->zoom * scale * headroom, gmm_largest_zoom(level, part));
    float blur = blur_between(part->softness, solver->shared_softness / scale, zoom / headroom);
    gmm_part_prepare(part, (gmm_pyramid_desc){zoom, blur, solver->contrast});
}

static void prepare_part(void *context, size_t index) {
    gmm_prepare_part(context, (int)index, 1);
}

static void prepare_level(void *context, size_t index) {
    gmm_search_prepare(context, (int)index);
}

static void free_levels(gmm_solver *solver) {
    for (int i = 0; i < GMM_PYRAMID_LEVELS; i++)
        free(solver->planes[i]);
    gmm_pyramid_free(&solver->pyramid);
    free(solver->weights);
    free(solver->covers);
    free(solver->leaders);
    free(solver->claims);
}

void gmm_prepare_levels(gmm_solver *solver) {
    free_levels(solver);
    float parts = parts_softness(solver);
    solver->shared_softness = GMM_MAX(parts, solver->softness);
    float zoom = working_zoom(solver);
    gmm_pyramid_desc desc = {zoom, blur_between(solver->softness, parts, zoom), solver->contrast};
    gmm_pyramid_build(&solver->pyramid, solver->reference, solver->figure.box, desc);
    gmm_pool_for(solver->pool, GMM_PYRAMID_LEVELS, prepare_level, solver);
    gmm_patch_weigh_reference(solver);
    const gmm_level *level = solver->pyramid.levels;
    solver->covers = GMM_NEW(gmm_cover, level->width * level->height);
    solver->leaders = GMM_NEW(gmm_cover, level->width * level->height);
    solver->claims = GMM_NEW(int64_t, solver->count * solver->count);
    gmm_stack_rebuild(solver);
    gmm_for_parts(solver, prepare_part);
}

void gmm_solver_free(gmm_solver *solver) {
    for (int i = 0; i < solver->count; i++)
        gmm_part_free(&solver->parts[i]);
    free_levels(solver);
    free(solver->parts);
}
