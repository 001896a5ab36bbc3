/* Each runner has a width, and an order in which the skyline takes the cells. It tries to fill a
   page a little smaller than the best so far, and changes its order at random, keeping any change
   that leaves out no more. After each round the worse half of the runners drop out. */
#include "pack/tighten.h"

#include <assert.h>
#include <string.h>

#include "pack/skyline.h"

/* A try costs about count * (count + PLACING_STEPS) steps. At effort 1, a page gets STEPS. */
enum { STEPS = 1500000000, PLACING_STEPS = 400, MOST_TRIES = 40000, FITTING_SHARE = 4 };
enum { MOST_RUNNERS = 256, LEAST_TRIES_EACH = 8, NEAR_CELLS = 20 };

typedef struct {
    int width, height; /* of the room that it tries to fill */
    gmm_cell *order, *tried;
    int64_t left_out; /* the area that its order does not place */
    uint64_t random;
    size_t index;
    gmm_arrangement best; /* without cells until it has one */
} runner;

typedef struct {
    const gmm_layout_desc *desc;
    size_t count, tries;
    int64_t cell_area;
    int64_t area_to_beat; /* or 0, to fill the largest page */
    runner *runners;
} race;

/* Knuth's MMIX generator. */
static size_t random_below(runner *own, size_t limit) {
    own->random = own->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((own->random >> 32) * limit >> 32);
}

/* The tallest room of this width whose page is smaller than the area. */
static int height_under(const gmm_layout_desc *desc, int width, int64_t area) {
    int64_t most = GMM_MIN((area - 1) / gmm_arrange_side(desc, width), desc->max_height);
    while (desc->power_of_two && most & (most - 1))
        most &= most - 1;
    return gmm_arrange_room(desc, (int)most);
}

static int64_t try_order(const race *job, runner *own, int64_t limit) {
    memcpy(own->tried, own->order, job->count * sizeof(gmm_cell));
    return GMM_SIMD_CALL(gmm_skyline_pack)(own->tried, job->count, own->width, own->height,
                                           job->desc->rotate, limit);
}

static void aim(const race *job, runner *own, int64_t area) {
    own->height = area ? height_under(job->desc, own->width, area)
                       : gmm_arrange_room(job->desc, job->desc->max_height);
    bool has_room = own->height > 0 && (int64_t)own->width * own->height >= job->cell_area;
    own->left_out = has_room ? try_order(job, own, INT64_MAX) : INT64_MAX;
}

static void swap(gmm_cell *a, gmm_cell *b) {
    gmm_cell first = *a;
    *a = *b;
    *b = first;
}

static void change_order(const race *job, runner *own) {
    size_t first = random_below(own, job->count), second = random_below(own, job->count);
    if (random_below(own, 4)) /* mostly a small change, which is likelier to be kept */
        second = first + 1 + random_below(own, 1 + random_below(own, NEAR_CELLS));
    gmm_cell *a = own->order + first, *b = own->order + GMM_MIN(second, job->count - 1);
    bool turns = job->desc->rotate && random_below(own, 4) == 0;
    if (turns)
        gmm_cell_turn(a);
    else
        swap(a, b);
    int64_t left_out = try_order(job, own, own->left_out);
    if (left_out <= own->left_out)
        own->left_out = left_out;
    else if (turns)
        gmm_cell_turn(a);
    else
        swap(a, b);
}

static void run(void *context, size_t index) {
    const race *job = context;
    runner *own = &job->runners[index];
    aim(job, own, job->area_to_beat);
    for (size_t tries = 0; own->left_out < INT64_MAX; tries++) {
        if (own->left_out) {
            if (tries >= job->tries)
                return;
            change_order(job, own);
            continue;
        }
        free(own->best.cells);
        own->best = (gmm_arrangement){gmm_copy(own->tried, job->count * sizeof(gmm_cell)),
                                      .count = job->count};
        gmm_arrange_measure(&own->best, job->desc);
        if (!job->area_to_beat)
            return;
        aim(job, own, (int64_t)own->best.width * own->best.height);
    }
}

/* The area that a runner would need for all its cells. */
static int64_t promise_of(const runner *own) {
    return own->left_out == INT64_MAX ? INT64_MAX
                                      : (int64_t)own->width * own->height + 2 * own->left_out;
}

static int more_promising(const void *a, const void *b) {
    const runner *first = a, *second = b;
    if (promise_of(first) != promise_of(second))
        return promise_of(first) < promise_of(second) ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static runner enter(const race *job, const gmm_arrangement *page, size_t index) {
    const gmm_layout_desc *desc = job->desc;
    int width = gmm_arrange_room(desc, desc->max_width);
    if (job->area_to_beat)
        width = gmm_arrange_width(desc, gmm_arrange_widths(page, desc), index);
    return (runner){.width = width,
                    .order = gmm_arrange_sorted(page, desc, index % GMM_ORDERS),
                    .tried = GMM_NEW(gmm_cell, job->count),
                    .random = index,
                    .index = index};
}

/* A few cells have few orders worth trying. */
static size_t tries_for(uint64_t count, const gmm_layout_desc *desc) {
    assert(count > 0);
    uint64_t useful = GMM_MIN(MOST_TRIES, 64 * count * count) * desc->effort;
    return GMM_MIN((uint64_t)STEPS * desc->effort / (count * (count + PLACING_STEPS)), useful);
}

/* True if it replaced the page. */
static bool search(gmm_arrangement *page, const gmm_layout_desc *desc, bool fitting,
                   gmm_pool *pool) {
    race job = {desc, page->count,
                .area_to_beat = fitting ? 0 : (int64_t)page->width * page->height};
    for (size_t i = 0; i < page->count; i++)
        job.cell_area += (int64_t)page->cells[i].width * page->cells[i].height;
    size_t tries = tries_for(page->count, desc) / (fitting ? FITTING_SHARE : 1);
    size_t entered = fitting ? GMM_ORDERS : MOST_RUNNERS, rounds = 0;
    while (entered * LEAST_TRIES_EACH > tries)
        entered /= 2;
    while (entered >> rounds > 1 || (entered && !rounds))
        rounds++;
    job.runners = GMM_NEW(runner, entered);
    for (size_t i = 0; i < entered; i++)
        job.runners[i] = enter(&job, page, i);
    bool found = false;
    for (size_t round = 0; round < rounds && !(fitting && found); round++) {
        size_t running = entered >> round;
        job.tries = tries / rounds / running + 1;
        gmm_pool_for(pool, running, run, &job);
        for (const runner *own = job.runners; own < job.runners + running; own++) {
            if (!own->best.cells || !(fitting || gmm_arrange_is_smaller(&own->best, page)))
                continue;
            memcpy(page->cells, own->best.cells, page->count * sizeof(gmm_cell));
            gmm_arrange_measure(page, desc);
            found = true;
        }
        job.area_to_beat = fitting ? 0 : (int64_t)page->width * page->height;
        qsort(job.runners, running, sizeof(runner), more_promising);
    }
    for (const runner *own = job.runners; own < job.runners + entered; own++) {
        free(own->order);
        free(own->tried);
        free(own->best.cells);
    }
    free(job.runners);
    return found;
}

void gmm_tighten(gmm_arrangement *page, const gmm_layout_desc *desc, gmm_pool *pool) {
    search(page, desc, false, pool);
}

bool gmm_tighten_to_fit(gmm_arrangement *page, const gmm_layout_desc *desc, gmm_pool *pool) {
    return search(page, desc, true, pool);
}
