#include "texture/shape.h"

#include <math.h>

enum { COLOR_SHAPES = 6, SPLITS_TRIED = 3 };

const gmm_shape GMM_SHAPE_OF[GMM_SHAPES] = {
    {2, 1, 2, 4, false, false}, {1, 1, 4, 4, true, false},  {1, 2, 2, 4, true, false},
    {1, 1, 3, 6, true, false},  {1, 2, 1, 8, false, false}, {1, 1, 2, 8, false, false},
    {1, 1, 4, 8, false, true},  {2, 1, 2, 8, false, true},  {1, 2, 2, 8, false, true}};

const gmm_split GMM_SPLIT_OF[GMM_SPLITS] = {
    {28, 0xcccc},  {20, 0x8888},  {16, 0x1111},  {29, 0xecc8},  {91, 0x377f},  {9, 0xfeec},
    {107, 0x0137}, {72, 0x137f},  {149, 0xc800}, {204, 0x0013}, {50, 0xfe80},  {114, 0x17ff},
    {496, 0x0017}, {17, 0x00ff},  {78, 0xfff0},  {39, 0x0fff},  {252, 0xff71}, {828, 0x8eff},
    {43, 0x08ce},  {156, 0x008c}, {116, 0x7310}, {210, 0xceff}, {476, 0x7331}, {273, 0x088c},
    {684, 0xceef}, {359, 0x6666}, {246, 0xf00f}, {195, 0x5555}, {694, 0x0f0f}, {524, 0x36c9}};

void gmm_shaper_init(gmm_shaper *shaper, bool premultiplied) {
    shaper->premultiplied = premultiplied;
    for (int i = 0; i < GMM_SHAPES; i++)
        gmm_range_init(&shaper->ranges[i], GMM_SHAPE_OF[i].end_bits, GMM_SHAPE_OF[i].end_trit);
}

unsigned gmm_shaped_part(const gmm_shaped *block, int part) {
    unsigned second = GMM_SHAPE_OF[block->shape].parts == 2 ? GMM_SPLIT_OF[block->split].pixels : 0;
    return part ? second : GMM_ALL_PIXELS & ~second;
}

static unsigned plane_channels(const gmm_shape *shape, int plane) {
    return shape->planes == 1 ? GMM_RGBA : plane ? GMM_ALPHA : GMM_RGB;
}

void gmm_shaped_reverse(gmm_shaped *block, int part, int plane) {
    const gmm_shape *shape = &GMM_SHAPE_OF[block->shape];
    for (int c = 0; c < 4; c++) {
        uint8_t *ends = block->ends[part][c], first = ends[0];
        if (plane_channels(shape, plane) >> c & 1)
            ends[0] = ends[1], ends[1] = first;
    }
    for (int i = 0; i < 16; i++)
        if (gmm_shaped_part(block, part) >> i & 1)
            block->steps[plane][i] ^= (1 << shape->step_bits) - 1;
}

typedef struct {
    const gmm_shaper *shaper;
    gmm_target target;
    gmm_shaped best;
    float least;
} search;

static void try_shape(search *job, int index, int split) {
    const gmm_shape *shape = &GMM_SHAPE_OF[index];
    const gmm_range *range = &job->shaper->ranges[index];
    gmm_shaped block = {.shape = index, .split = split};
    float error = 0;
    for (int part = 0; part < shape->parts; part++)
        for (int plane = 0; plane < shape->planes && error < job->least; plane++) {
            gmm_line line = {gmm_shaped_part(&block, part),
                             plane_channels(shape, plane),
                             shape->step_bits,
                             {range, range, range, range}};
            error += gmm_line_fit(block.ends[part], block.steps[plane], &line, &job->target);
        }
    if (error < job->least)
        job->least = error, job->best = block;
}

/* A split helps by freeing a line from the clear pixels, so the more pixels it frees the better. */
static int freed_by(unsigned second, unsigned clear) {
    unsigned first = GMM_ALL_PIXELS & ~second;
    return __builtin_popcount(!(first & clear) ? first : !(second & clear) ? second : 0);
}

gmm_shaped gmm_shape_block(const gmm_shaper *shaper, const gmm_pixel pixels[16]) {
    search job = {shaper, .least = INFINITY};
    gmm_target_init(&job.target, pixels, shaper->premultiplied);
    for (int shape = 1; shape < COLOR_SHAPES; shape++)
        try_shape(&job, shape, 0);
    int freed[GMM_SPLITS];
    for (int split = 0; split < GMM_SPLITS; split++)
        freed[split] = freed_by(GMM_SPLIT_OF[split].pixels, job.target.clear);
    for (int trial = 0; trial < SPLITS_TRIED; trial++) {
        int best = 0;
        for (int split = 1; split < GMM_SPLITS; split++)
            best = freed[split] > freed[best] ? split : best;
        if (freed[best])
            try_shape(&job, 0, best);
        freed[best] = 0;
    }
    return job.best;
}
