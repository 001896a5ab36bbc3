#include "pack/arrange.h"

#include <math.h>
#include <string.h>

/* MaxRects takes about count squared steps. At effort 1, a layout gets this many. */
enum { MAXRECTS_STEPS = 3000000, MAXRECTS_TRIALS = 96, SHELF_STEPS = 40000, SHELF_TRIALS = 256 };

static int compare(int64_t a, int64_t b, const gmm_cell *first, const gmm_cell *second) {
    return a != b ? (a < b ? 1 : -1) : first->item - second->item;
}

static int taller(const void *a, const void *b) {
    const gmm_cell *first = a, *second = b;
    return compare(first->height, second->height, first, second);
}

static int wider(const void *a, const void *b) {
    const gmm_cell *first = a, *second = b;
    return compare(first->width, second->width, first, second);
}

static int larger(const void *a, const void *b) {
    const gmm_cell *first = a, *second = b;
    return compare((int64_t)first->width * first->height, (int64_t)second->width * second->height,
                   first, second);
}

gmm_cell *gmm_arrange_sorted(const gmm_arrangement *page, const gmm_layout_desc *desc,
                             gmm_order by) {
    int width = gmm_arrange_room(desc, desc->max_width);
    int height = gmm_arrange_room(desc, desc->max_height);
    gmm_cell *cells = gmm_copy(page->cells, page->count * sizeof *cells);
    for (gmm_cell *cell = cells; desc->rotate && cell < cells + page->count; cell++) {
        bool wanted = by == GMM_TALLEST_LYING ? cell->height > cell->width : cell->turned;
        if (wanted && cell->height <= width && cell->width <= height)
            gmm_cell_turn(cell);
    }
    qsort(cells, page->count, sizeof *cells,
          by == GMM_LARGEST  ? larger
          : by == GMM_WIDEST ? wider
                             : taller);
    return cells;
}

static bool place(gmm_cell *cells, size_t count, const gmm_layout_desc *desc, bool shelf,
                  int width) {
    int height = gmm_arrange_room(desc, desc->max_height);
    if (shelf)
        return gmm_shelf_pack(cells, count, width, height);
    gmm_maxrects bin = gmm_maxrects_create(width, height);
    bool fits = gmm_maxrects_pack(&bin, cells, count, desc->rotate, true);
    gmm_maxrects_free(&bin);
    return fits;
}

/* How many runs of MaxRects the effort pays for. */
static size_t maxrects_trials(size_t count, const gmm_layout_desc *desc, size_t share) {
    size_t trials = (size_t)desc->effort * MAXRECTS_STEPS / (count * count * share);
    trials = GMM_MIN(trials, (size_t)desc->effort * MAXRECTS_TRIALS);
    bool worth_one = count * count <= (size_t)desc->effort * MAXRECTS_STEPS * 2;
    return desc->method == GMM_PACK_SHELF
               ? 0
               : GMM_MAX(trials, (size_t)(worth_one || desc->method == GMM_PACK_MAXRECTS));
}

bool gmm_arrange_fit(gmm_arrangement *page, const gmm_layout_desc *desc) {
    gmm_cell *cells = gmm_arrange_sorted(page, desc, GMM_TALLEST);
    free(page->cells);
    page->cells = cells;
    int width = gmm_arrange_room(desc, desc->max_width);
    return (desc->method != GMM_PACK_MAXRECTS && place(cells, page->count, desc, true, width)) ||
           (maxrects_trials(page->count, desc, 1) && place(cells, page->count, desc, false, width));
}

int gmm_arrange_side(const gmm_layout_desc *desc, int extent) {
    int side = extent - desc->gap + 2 * desc->border, power = 1;
    while (power < side)
        power *= 2;
    return desc->power_of_two ? power : side;
}

void gmm_arrange_measure(gmm_arrangement *page, const gmm_layout_desc *desc) {
    int right = 0, bottom = 0;
    for (const gmm_cell *cell = page->cells; cell < page->cells + page->count; cell++) {
        right = GMM_MAX(right, cell->x + cell->width);
        bottom = GMM_MAX(bottom, cell->y + cell->height);
    }
    page->width = gmm_arrange_side(desc, right);
    page->height = gmm_arrange_side(desc, bottom);
}

bool gmm_arrange_is_smaller(const gmm_arrangement *a, const gmm_arrangement *b) {
    int64_t saved = (int64_t)b->width * b->height - (int64_t)a->width * a->height;
    return saved ? saved > 0 : a->width + a->height < b->width + b->height;
}

typedef struct {
    const gmm_layout_desc *desc;
    gmm_cell *orders[GMM_ORDERS];
    size_t count, shelf_trials;
    gmm_widths widths;
    gmm_arrangement *results; /* without cells where a trial failed */
} search;

/* Steps of the golden ratio spread any number of trials evenly. */
int gmm_arrange_width(const gmm_layout_desc *desc, gmm_widths widths, size_t trial) {
    double spread = fmod((double)trial * 0.6180339887498949, 1);
    int width = widths.widest - (int)(spread * (widths.widest - widths.narrowest));
    return gmm_arrange_room(desc, gmm_arrange_side(desc, width));
}

static gmm_order trial_order(const search *job, size_t trial) {
    static const gmm_order MAXRECTS[] = {GMM_TALLEST, GMM_TALLEST_LYING, GMM_TALLEST,
                                         GMM_LARGEST, GMM_TALLEST,       GMM_WIDEST};
    gmm_order by = trial < job->shelf_trials ? (trial % 2 ? GMM_TALLEST_LYING : GMM_TALLEST)
                                             : MAXRECTS[(trial - job->shelf_trials) % 6];
    return by == GMM_TALLEST_LYING && !job->desc->rotate ? GMM_TALLEST : by;
}

static void run_trial(void *context, size_t trial) {
    const search *job = context;
    bool shelf = trial < job->shelf_trials;
    int width =
        gmm_arrange_width(job->desc, job->widths, shelf ? trial : trial - job->shelf_trials);
    gmm_cell *cells = gmm_copy(job->orders[trial_order(job, trial)], job->count * sizeof *cells);
    if (!place(cells, job->count, job->desc, shelf, width)) {
        free(cells);
        return;
    }
    job->results[trial] = (gmm_arrangement){cells, .count = job->count};
    gmm_arrange_measure(&job->results[trial], job->desc);
}

gmm_widths gmm_arrange_widths(const gmm_arrangement *page, const gmm_layout_desc *desc) {
    int64_t area = 0;
    int widest_cell = 0, limit = gmm_arrange_room(desc, desc->max_width);
    for (size_t i = 0; i < page->count; i++) {
        area += (int64_t)page->cells[i].width * page->cells[i].height;
        widest_cell = GMM_MAX(widest_cell, page->cells[i].width);
    }
    int side = (int)sqrt((double)area);
    int needed = (int)((double)area * 1.02 / gmm_arrange_room(desc, desc->max_height));
    int narrowest = GMM_MIN(GMM_MAX(GMM_MAX(side / 2, needed), widest_cell), limit);
    return (gmm_widths){narrowest, GMM_MIN(GMM_MAX(side, narrowest) * 3 / 2, limit)};
}

void gmm_arrange_shrink(gmm_arrangement *page, const gmm_layout_desc *desc, size_t share,
                        gmm_pool *pool) {
    search job = {desc, .count = page->count};
    if (desc->method != GMM_PACK_MAXRECTS)
        job.shelf_trials = desc->effort * GMM_CLAMP(SHELF_STEPS / page->count, 4, SHELF_TRIALS);
    size_t trials = job.shelf_trials + maxrects_trials(page->count, desc, share);
    for (size_t i = 0; i < trials; i++)
        if (!job.orders[trial_order(&job, i)])
            job.orders[trial_order(&job, i)] = gmm_arrange_sorted(page, desc, trial_order(&job, i));
    job.widths = gmm_arrange_widths(page, desc);
    job.results = GMM_NEW(gmm_arrangement, trials);
    gmm_pool_for(pool, trials, run_trial, &job);

    gmm_arrange_measure(page, desc);
    for (gmm_arrangement *result = job.results; result < job.results + trials; result++) {
        if (result->cells && gmm_arrange_is_smaller(result, page)) {
            memcpy(page->cells, result->cells, page->count * sizeof(gmm_cell));
            page->width = result->width;
            page->height = result->height;
        }
        free(result->cells);
    }
    free(job.results);
    for (int i = 0; i < GMM_ORDERS; i++)
        free(job.orders[i]);
}
