/* What the solver's passes share.

   The solver looks for the stack of parts that best redraws the reference. A coarse search over
   every position, turn and mirroring proposes poses (search.c); each is aligned to a fraction of a
   pixel (align.c) and drawn as a patch of how well it matches (patch.c). The stack takes those that
   add most (stack.c, choose.c), and the search runs again on what is still unexplained. */
#pragma once

#include <math.h>

#include "key/figure.h"
#include "rig/solve.h"
#include "rig/solve/pyramid.h"

enum { GMM_BEND_NODES = 5, GMM_NO_PART = 0xffff };

/* A match below this costs more than leaving the pixel unexplained. */
#define GMM_NEUTRAL_MATCH 0.3F

/* A point u, in part pixels from the part's centre of mass, is bent, flipped, and then lands at
   (x + a u.x - b u.y, y + b u.x + a u.y). */
typedef struct {
    gmm_rgba gain, offset; /* from its colours to the reference's */
    float x, y, a, b;
    float flip;           /* -1 if mirrored, else 1 */
    float expected_scale; /* what alignment leans toward; firmly if it is the shared one */
    bool bent;
    float bend[GMM_BEND_NODES * GMM_BEND_NODES][2]; /* shifts on a grid over the part's box */
} gmm_pose;

/* A pose, drawn on the reference's first level. */
typedef struct {
    gmm_pose pose;
    gmm_rect box;
    uint8_t *match; /* 0 outside the part, else 1..255 */
    float weight;   /* of the pixels it covers */
    float spill;    /* the cost of what lies on the background */
    float prior;    /* 0..1: less for an odd scale, colour or mirroring */
    float alone;    /* what its matching pixels are worth, whatever else is there */
    float detail;   /* and the part of that which is edges */
    float gain;     /* what it last added to the stack */
} gmm_patch;

/* The four nodes of the bend's grid round a point of the part, and their shares. */
typedef struct {
    int nodes[4];
    float shares[4];
} gmm_bend_cell;

/* Eight of the pixels by which a part is aligned; spare lanes are zero. Lengths are part pixels. */
typedef struct {
    float color[4][8], across[4][8], down[4][8]; /* and its slopes */
    float x[8], y[8], weight[8];
    float out_x[8], out_y[8]; /* to what shows through a soft edge */
    gmm_bend_cell cells[8];
    bool soft; /* whether any is on one */
} gmm_point_group;

typedef struct {
    gmm_point_group *groups;
    int count;
} gmm_points;

typedef struct {
    const gmm_image *image;
    const gmm_part_request *request;
    gmm_rect box;
    gmm_rgba color;   /* its mean */
    float x, y, area; /* its centre of mass and size, in its own pixels */
    float radius, thickness, softness;
    gmm_pyramid pyramid;
    gmm_points points[GMM_PYRAMID_LEVELS];
    GMM_LIST(gmm_patch) patches;
    int chosen;    /* the index of its patch in the stack, or -1 */
    int64_t worth; /* of its visible pixels */
    int twin;
    float twin_margin; /* what changing places would lose, as a share of its gain */
} gmm_solver_part;

/* How far the parts are from exact copies of what the reference shows. */
typedef struct {
    float scale;        /* the one they share */
    float scale_spread; /* relative */
    float color_spread;
    float bend;  /* a share of a part's size */
    float match; /* that of a part in its right place */
} gmm_likeness;

/* The two uppermost parts at a pixel, so that any one can be imagined away. */
typedef struct {
    uint16_t part[2];
    uint8_t match[2];
} gmm_cover;

typedef struct {
    gmm_pool *pool;
    float tolerance; /* in reference pixels: places nearer than this are the same */
    const gmm_image *reference;
    gmm_figure figure;
    float softness, shared_softness; /* the blur of its outline, and what all are blurred to */
    float contrast;
    float explained; /* the share of the figure that the stack accounts for */
    gmm_pyramid pyramid;
    float *planes[GMM_PYRAMID_LEVELS]; /* for the search: r, g, b, alpha and the edge vector */
    float *weights;                    /* of the first level's pixels; edges weigh more */
    gmm_solver_part *parts;
    int count;
    gmm_likeness likeness;
    gmm_cover *covers, *leaders; /* leaders is scratch */
    int64_t *claims; /* count x count: the evidence that the row's part is before the column's */
    int order[GMM_SOLVE_MAX_PARTS], stacked; /* from the back */
} gmm_solver;

static inline float gmm_pose_scale(const gmm_pose *pose) {
    return sqrtf(pose->a * pose->a + pose->b * pose->b);
}

static inline float gmm_square(float x) {
    return x * x;
}

/* How many pixels of the level it is from a pixel of a soft edge to clear of it. */
static inline float gmm_edge_reach(float alpha, float softness) {
    return (0.9F + 1.7F * alpha) * sqrtf(1 + 2 * GMM_MIN(softness * softness, 4));
}

static inline gmm_patch *gmm_chosen_patch(const gmm_solver_part *part) {
    return &part->patches.items[part->chosen];
}

static inline void gmm_for_parts(gmm_solver *solver, void (*body)(void *solver, size_t index)) {
    gmm_pool_for(solver->pool, solver->count, body, solver);
}

static inline gmm_rect gmm_boxes_overlap(gmm_rect a, gmm_rect b) {
    int x = GMM_MAX(a.x, b.x), width = GMM_MIN(a.x + a.width, b.x + b.width) - x;
    int y = GMM_MAX(a.y, b.y), height = GMM_MIN(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? (gmm_rect){x, y, width, height} : (gmm_rect){0};
}

/* A part far larger than the figure cannot be placed; this bounds what it costs. */
static inline float gmm_largest_zoom(const gmm_level *level, const gmm_solver_part *part) {
    return 2 * (float)GMM_MAX(level->width, level->height) /
           (float)GMM_MAX(part->box.width, part->box.height);
}

/* prepare.c */
/* Measures the reference and the parts, and guesses their scale from their areas. */
void gmm_prepare_measures(gmm_solver *solver);
/* Brings them to one working size and sharpness, at the likeness's scale. */
void gmm_prepare_levels(gmm_solver *solver);
/* The same for one part, with detail enough for `headroom` times that scale. */
void gmm_prepare_part(const gmm_solver *solver, int index, float headroom);
void gmm_solver_free(gmm_solver *solver);

/* part.c */
/* Builds its pyramid and points, in place of any it had. */
void gmm_part_prepare(gmm_solver_part *part, gmm_pyramid_desc desc);
void gmm_part_drop_patches(gmm_solver_part *part);
void gmm_part_free(gmm_solver_part *part);
/* 0 for parts of one size, build and mean colour; past 1 they could not be taken for each other. */
float gmm_part_unlikeness(const gmm_solver_part *a, const gmm_solver_part *b);
gmm_pose gmm_pose_make(float x, float y, float scale, float degrees, bool mirrored);
gmm_pose gmm_pose_from(const gmm_solver_part *part, const gmm_placement *at);
gmm_placement gmm_pose_placement(const gmm_solver_part *part, const gmm_pose *pose);
/* How far the two poses put the part's rim apart, roughly. Mirroring counts as far. */
float gmm_pose_distance(const gmm_solver_part *part, const gmm_pose *a, const gmm_pose *b);
/* Whether the part's hint, if it has one, lets its centre of mass be there. slack is in pixels. */
bool gmm_hint_allows(const gmm_part_request *request, float x, float y, float slack);

static inline gmm_bend_cell gmm_bend_cell_at(const gmm_solver_part *part, float x, float y) {
    float last = GMM_BEND_NODES - 1;
    float u = (x + part->x - (float)part->box.x) * (last / (float)part->box.width);
    float v = (y + part->y - (float)part->box.y) * (last / (float)part->box.height);
    u = GMM_CLAMP(u, 0, last - 0.001F), v = GMM_CLAMP(v, 0, last - 0.001F);
    int node = (int)v * GMM_BEND_NODES + (int)u;
    u -= (float)(int)u, v -= (float)(int)v;
    return (gmm_bend_cell){{node, node + 1, node + GMM_BEND_NODES, node + GMM_BEND_NODES + 1},
                           {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}};
}

static inline float gmm_bend_shift(const gmm_pose *pose, const gmm_bend_cell *cell, int axis) {
    return (pose->bend[cell->nodes[0]][axis] * cell->shares[0] +
            pose->bend[cell->nodes[1]][axis] * cell->shares[1]) +
           (pose->bend[cell->nodes[2]][axis] * cell->shares[2] +
            pose->bend[cell->nodes[3]][axis] * cell->shares[3]);
}

/* One part's view of the reference: open is 0..255 for each pixel of the first level, and says how
   much of it the other parts leave unexplained. */
typedef struct {
    const gmm_solver *solver;
    const gmm_solver_part *part;
    const uint8_t *open;
} gmm_view;

/* search.c */
void gmm_search_prepare(gmm_solver *solver, int level);
/* The level at which the part is just large enough to be told by. */
int gmm_search_level(const gmm_view *view, float scale);
/* Fills in the most promising poses near that scale, and returns how many. */
int gmm_search(const gmm_view *view, float scale, gmm_pose *poses, int most);

/* align.c. Moves the pose to the nearest best fit on that level, and returns a rough gain. */
float gmm_align(const gmm_view *view, gmm_pose *pose, int level, int steps, bool may_bend);

/* patch.c */
void gmm_patch_weigh_reference(gmm_solver *solver);
/* The box on that level that the part can reach in that pose. */
gmm_rect gmm_patch_bounds(const gmm_level *level, const gmm_solver_part *part,
                          const gmm_pose *pose);
gmm_patch gmm_patch_draw(const gmm_solver *solver, const gmm_solver_part *part,
                         const gmm_pose *pose);

/* propose.c. Adds up to `keep` new patches near that scale to the part. */
void gmm_propose(const gmm_solver *solver, int index, const float *scales, int scale_count,
                 int tries, int keep);
/* Aligns the part's patches again, against the stack as it is now, and adds the results. */
void gmm_propose_realigned(const gmm_solver *solver, int index, int keep);
/* Adds patches at the places of the parts that look like this one. poses has each
   placed part's, and is zeroed for the rest. */
void gmm_propose_as_twin(const gmm_solver *solver, int index, const gmm_pose *poses);
/* Keeps the chosen patch and the best few others. */
void gmm_propose_prune(const gmm_solver *solver, int index, int keep);

/* stack.c */
/* Orders and paints the chosen patches. */
void gmm_stack_rebuild(gmm_solver *solver);
/* Gives the part that patch, or none for -1, and brings the stack up to date. */
void gmm_stack_choose(gmm_solver *solver, int index, int chosen);
/* How well the stack redraws the reference. */
double gmm_stack_total(const gmm_solver *solver);
/* What the patch would add to the stack without that part, at its best depth. */
float gmm_stack_gain(const gmm_solver *solver, int index, const gmm_patch *patch);
/* For a gmm_view. The caller frees it. */
uint8_t *gmm_stack_open(const gmm_solver *solver, int index);

typedef struct {
    float visible, match;
    float weight; /* of the visible pixels */
    float detail; /* the part of that weight that is matched edges */
} gmm_showing;

gmm_showing gmm_stack_showing(const gmm_solver *solver, int index);

/* choose.c */
/* Stacks parts that are not yet placed, the most convincing first. */
void gmm_choose_greedily(gmm_solver *solver);
/* Moves each part to its best patch, and returns whether any moved. */
bool gmm_choose_singly(gmm_solver *solver);
/* The same, and lets parts change places. */
void gmm_choose_improve(gmm_solver *solver);

/* likeness.c */
typedef struct {
    float value, weight;
} gmm_vote;

/* The value below which that share of the weight lies. Sorts the votes. */
float gmm_quantile(gmm_vote *votes, int count, float share);
/* Finds the scale that the largest parts agree on, starting from the likeness's. */
void gmm_find_scale(gmm_solver *solver);
/* Measures the likeness on the parts that are well placed. */
void gmm_learn_likeness(gmm_solver *solver);

/* solve.c. Stacks the parts, as gmm_solve_layout takes them. On success, free the solver. */
bool gmm_solver_arrange(gmm_solver *solver, const gmm_image *reference, const gmm_image *parts,
                        const gmm_part_request *requests, int count, gmm_pool *pool,
                        gmm_error *err);

/* verdict.c */
/* The signs for each of three chances. The first of each group is always 1. */
enum {
    GMM_SIGN_BELONGS,
    GMM_SIGN_MATCH,
    GMM_SIGN_PRIOR,
    GMM_SIGN_DETAIL,
    GMM_SIGN_REDRAWN,
    GMM_SIGN_LIKENESS, /* this and the next are the whole character's */
    GMM_SIGN_EXPLAINED,

    GMM_SIGN_ONE_PLACE,
    GMM_SIGN_LEAD, /* over the best other place */
    GMM_SIGN_GRIP, /* what sliding aside would lose */
    GMM_SIGN_VISIBLE,
    GMM_SIGN_GAIN,

    GMM_SIGN_NO_MIX_UP,
    GMM_SIGN_EXACT_MARGIN,
    GMM_SIGN_REDRAWN_MARGIN,
    GMM_SIGN_COUNT
};

typedef struct {
    float signs[GMM_SIGN_COUNT];
    gmm_showing showing;
    int twin; /* the part that it could best change places with, or -1 */
} gmm_evidence;

/* Of a part that is in the stack. */
gmm_evidence gmm_evidence_of(const gmm_solver *solver, int index);
/* Takes out the parts that fit no better than chance, and fills a result for each part. */
void gmm_judge(gmm_solver *solver, gmm_part_result *results);

/* remnants.c. Looks again for the parts that the results lack or doubt, and corrects those. */
void gmm_place_remnants(const gmm_solver *solver, gmm_part_result *results);
