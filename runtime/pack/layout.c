/* Shares the items out among pages. Each page takes as many groups from the front of the queue as
   fit, fills its holes from further back, and is then shrunk on its own. */
#include "pack/layout.h"

#include <string.h>

#include "pack/tighten.h"

/* Holes are filled on pages that are emptier than this, from a bounded stretch of the queue. */
enum { FULL_PERCENT = 90, TOP_UP_GROUPS = 2048, TOP_UP_CELLS = 2048 };

typedef struct {
    size_t first, count;
    int64_t area;
    int64_t bulk; /* the area of its largest cell if that is awkwardly large, else 0 */
} group;

typedef struct {
    const gmm_layout_desc *desc;
    gmm_pool *pool;
    int width, height; /* the room on a page */
    gmm_cell *cells;   /* by item */
    GMM_LIST(group) groups;
    size_t done; /* groups before this one have their page */
    GMM_LIST(gmm_arrangement) pages;
    bool crams; /* what does not fit on a page at once is searched for a way */
} planner;

static void append_cells(gmm_arrangement *page, const gmm_cell *cells, size_t count) {
    page->cells = gmm_realloc(page->cells, page->count + count, sizeof *cells);
    memcpy(page->cells + page->count, cells, count * sizeof *cells);
    page->count += count;
}

/* Replaces page if the groups fit on one. */
static bool try_groups(const planner *plan, const group *groups, size_t count,
                       gmm_arrangement *page) {
    size_t cells = 0;
    for (size_t i = 0; i < count; i++)
        cells += groups[i].count;
    gmm_arrangement trial = {.cells = GMM_NEW(gmm_cell, cells)};
    for (const group *at = groups; at < groups + count; trial.count += at++->count)
        memcpy(trial.cells + trial.count, plan->cells + at->first, at->count * sizeof(gmm_cell));
    bool fits = gmm_arrange_fit(&trial, plan->desc) ||
                (plan->crams && gmm_tighten_to_fit(&trial, plan->desc, plan->pool));
    free(fits ? page->cells : trial.cells);
    if (fits)
        *page = trial;
    return fits;
}

static group make_group(const planner *plan, size_t first, size_t count) {
    group made = {first, .count = count};
    for (const gmm_cell *cell = plan->cells + first; cell < plan->cells + first + count; cell++) {
        int64_t area = (int64_t)cell->width * cell->height;
        made.area += area;
        if (cell->width > plan->width / 4 || cell->height > plan->height / 4)
            made.bulk = GMM_MAX(made.bulk, area);
    }
    return made;
}

static void add_group(planner *plan, size_t first, size_t count) {
    group whole = make_group(plan, first, count);
    gmm_arrangement page = {0};
    bool fits = count == 1 || (whole.area <= (int64_t)plan->width * plan->height &&
                               try_groups(plan, &whole, 1, &page));
    free(page.cells);
    if (fits)
        GMM_PUSH(plan->groups, whole);
    for (size_t i = 0; !fits && i < count; i++)
        GMM_PUSH(plan->groups, make_group(plan, first + i, 1));
}

static int bulkier(const void *a, const void *b) {
    const group *first = a, *second = b;
    if (first->bulk != second->bulk)
        return first->bulk < second->bulk ? 1 : -1;
    return first->first < second->first ? -1 : 1;
}

/* How many groups from the front of the queue make up a part of a page's area. At least one. */
static size_t groups_within(const planner *plan, int percent) {
    int64_t left = (int64_t)plan->width * plan->height * percent / 100;
    size_t end = plan->done;
    for (; end < plan->groups.count && plan->groups.items[end].area <= left; end++)
        left -= plan->groups.items[end].area;
    return GMM_MAX(end - plan->done, 1);
}

static void top_up(planner *plan, gmm_arrangement *page) {
    gmm_maxrects bin = gmm_maxrects_create(plan->width, plan->height);
    for (size_t i = 0; i < page->count; i++)
        gmm_maxrects_occupy(&bin, &page->cells[i]);
    group *groups = plan->groups.items;
    size_t end = GMM_MIN(plan->groups.count, plan->done + TOP_UP_GROUPS);
    for (size_t i = plan->done; i < end && page->count < TOP_UP_CELLS; i++) {
        group next = groups[i];
        if (next.count > TOP_UP_CELLS)
            continue;
        gmm_maxrects trial = gmm_maxrects_copy(&bin);
        gmm_cell *cells = gmm_copy(plan->cells + next.first, next.count * sizeof *cells);
        bool fits = gmm_maxrects_pack(&trial, cells, next.count, plan->desc->rotate, false);
        gmm_maxrects_free(fits ? &bin : &trial);
        if (fits) {
            bin = trial;
            append_cells(page, cells, next.count);
            memmove(groups + plan->done + 1, groups + plan->done, (i - plan->done) * sizeof next);
            groups[plan->done++] = next;
        }
        free(cells);
    }
    gmm_maxrects_free(&bin);
}

/* The steps are coarse so that a small edit seldom moves a sprite to another page. */
static void fill_page(planner *plan) {
    static const int COARSE[] = {100, 96, 93, 90, 85, 80, 70, 60, 45, 30, 0};
    static const int FINE[] = {100, 99, 98, 97, 96, 93, 90, 85, 80, 70, 60, 45, 30, 0};
    const int *percents = plan->crams ? FINE : COARSE;
    gmm_arrangement page = {0};
    size_t taken = 0, step = 0, waiting = plan->groups.count - plan->done;
    for (; !page.cells; step++) {
        size_t count = groups_within(plan, percents[step]);
        if (count == taken || (step == 0 && count < waiting))
            continue;
        taken = count;
        try_groups(plan, plan->groups.items + plan->done, taken, &page);
    }
    int64_t area = 0;
    for (size_t i = 0; i < taken; i++)
        area += plan->groups.items[plan->done++].area;
    if (taken < waiting && plan->desc->method != GMM_PACK_SHELF && page.count < TOP_UP_CELLS &&
        area * 100 < (int64_t)plan->width * plan->height * FULL_PERCENT)
        top_up(plan, &page);
    GMM_PUSH(plan->pages, page);
}

static void shrink_page(void *context, size_t index) {
    planner *plan = context;
    gmm_arrange_shrink(&plan->pages.items[index], plan->desc, plan->pages.count, plan->pool);
}

static void tighten_page(void *context, size_t index) {
    planner *plan = context;
    gmm_tighten(&plan->pages.items[index], plan->desc, plan->pool);
}

static planner plan_pages(const gmm_layout_item *items, size_t count, const gmm_layout_desc *desc,
                          bool crams, gmm_pool *pool) {
    planner plan = {desc, pool, gmm_arrange_room(desc, desc->max_width),
                    gmm_arrange_room(desc, desc->max_height), .cells = GMM_NEW(gmm_cell, count)};
    for (size_t i = 0, first = 0; i < count; i++) {
        gmm_cell *cell = &plan.cells[i];
        *cell = (gmm_cell){.width = items[i].width + desc->gap,
                           .height = items[i].height + desc->gap,
                           .item = (int)i};
        if (cell->width > plan.width || cell->height > plan.height)
            gmm_cell_turn(cell);
        if (i + 1 == count || items[i + 1].group != items[i].group) {
            add_group(&plan, first, i + 1 - first);
            first = i + 1;
        }
    }
    if (plan.groups.count)
        qsort(plan.groups.items, plan.groups.count, sizeof(group), bulkier);
    plan.crams = crams;
    while (plan.done < plan.groups.count)
        fill_page(&plan);
    gmm_pool_for(pool, plan.pages.count, shrink_page, &plan);
    if (desc->optimize)
        gmm_pool_for(pool, plan.pages.count, tighten_page, &plan);
    return plan;
}

static void free_plan(planner *plan) {
    for (size_t i = 0; i < plan->pages.count; i++)
        free(plan->pages.items[i].cells);
    free(plan->pages.items);
    free(plan->groups.items);
    free(plan->cells);
}

static int64_t area_of(const planner *plan) {
    int64_t area = 0;
    for (size_t i = 0; i < plan->pages.count; i++)
        area += (int64_t)plan->pages.items[i].width * plan->pages.items[i].height;
    return area;
}

/* Pages shrink to what they hold, so fuller ones gain only by saving a page, or by letting the last
   drop to a lower power of two. */
static bool may_gain_by_cramming(const planner *plan) {
    int64_t area = 0, others = (int64_t)plan->pages.count - 1;
    for (size_t i = 0; i < plan->groups.count; i++)
        area += plan->groups.items[i].area;
    return others > 0 && (plan->desc->power_of_two || area <= others * plan->width * plan->height);
}

void gmm_layout(gmm_layout_spot *spots, const gmm_layout_item *items, size_t count,
                const gmm_layout_desc *desc, gmm_pool *pool) {
    planner plan = plan_pages(items, count, desc, false, pool);
    if (desc->optimize && may_gain_by_cramming(&plan)) {
        planner crammed = plan_pages(items, count, desc, true, pool);
        bool better =
            crammed.pages.count <= plan.pages.count && area_of(&crammed) <= area_of(&plan);
        free_plan(better ? &plan : &crammed);
        plan = better ? crammed : plan;
    }
    for (size_t i = 0; i < plan.pages.count; i++) {
        const gmm_arrangement *page = &plan.pages.items[i];
        for (const gmm_cell *cell = page->cells; cell < page->cells + page->count; cell++)
            spots[cell->item] = (gmm_layout_spot){.page = (int)i,
                                                  .x = cell->x + desc->border,
                                                  .y = cell->y + desc->border,
                                                  .turned = cell->turned,
                                                  .page_width = page->width,
                                                  .page_height = page->height};
    }
    free_plan(&plan);
}
