#include "pack/skyline.h"

#include "core/simd.h"

/* A stretch of the outline, up to the next one's x. */
typedef struct {
    int x, y;
} ledge;

/* The room over a ledge. The walls are how far its neighbours stand out. */
typedef struct {
    int width, height, high_wall, low_wall;
} gap;

/* The cells that wait, in no order. A merit is a fit over a rank, whose last bit says unturned. */
typedef struct {
    int32_t *widths, *heights, *ranks;
    size_t count;
} queue;

enum { RANK_BITS = 22, LAST_RANK = (1 << RANK_BITS) - 1, NO_CELL = INT32_MAX };

static inline i32xn merits_of(i32xn width, i32xn height, i32xn rank, gap room, int narrowest) {
    i32xn fills = width == room.width, left_over = room.width - width;
    /* A comparison that holds is -1. The last term is for leaving a gap that nothing can fill. */
    i32xn fit = 2 - 2 * fills - ((height == room.high_wall) | (height == room.height)) -
                (fills & (height == room.low_wall)) + (~fills & (left_over < narrowest));
    return (fit << RANK_BITS | rank) & (left_over >= 0) & (height <= room.height);
}

static inline i32xn greatest(i32xn a, i32xn b) {
    return i32xn_select(a > b, a, b);
}

/* 0 if no cell fits. */
static inline int32_t best_merit(const queue *waiting, gap room, int narrowest, bool may_turn) {
    i32xn best = {0};
    for (size_t i = 0; i < waiting->count; i += GMM_LANES) {
        i32xn width = i32xn_load(waiting->widths + i), height = i32xn_load(waiting->heights + i);
        i32xn rank = i32xn_load(waiting->ranks + i);
        i32xn merits = merits_of(width, height, rank, room, narrowest);
        if (may_turn)
            merits = greatest(merits, merits_of(height, width, rank - 1, room, narrowest));
        best = greatest(best, merits);
    }
    int32_t merit = 0;
    for (int lane = 0; lane < GMM_LANES; lane++)
        merit = GMM_MAX(merit, best[lane]);
    return merit;
}

static int narrowest_of(const queue *waiting, bool may_turn) {
    int narrowest = NO_CELL;
    for (size_t i = 0; i < waiting->count; i++)
        narrowest = GMM_MIN(narrowest, may_turn ? GMM_MIN(waiting->widths[i], waiting->heights[i])
                                                : waiting->widths[i]);
    return narrowest;
}

static size_t index_of(int32_t rank) {
    return (LAST_RANK - rank) / 2;
}

/* places says where in the queue each cell is. */
static void take(queue *waiting, uint32_t *places, size_t index) {
    size_t place = places[index], last = --waiting->count;
    waiting->widths[place] = waiting->widths[last];
    waiting->heights[place] = waiting->heights[last];
    waiting->ranks[place] = waiting->ranks[last];
    places[index_of(waiting->ranks[place])] = (uint32_t)place;
    waiting->widths[last] = waiting->heights[last] = NO_CELL;
}

/* The first and last ledges are the bin's sides. */
typedef struct {
    ledge *ledges;
    size_t count;
} outline;

static size_t highest_of(const outline *line) {
    size_t highest = 1;
    for (size_t i = 2, y = line->ledges[1].y; i + 1 < line->count; i++) {
        highest = (size_t)line->ledges[i].y < y ? i : highest;
        y = GMM_MIN(y, (size_t)line->ledges[i].y);
    }
    return highest;
}

static void join_with_previous(outline *line, size_t at) {
    ledge *own = line->ledges + at;
    if (at > 1 && at + 1 < line->count && own->y == own[-1].y)
        memmove(own, own + 1, (--line->count - at) * sizeof *own);
}

/* Lowers a ledge's left or right end, or all of it. */
static void lower(outline *line, size_t at, bool left, int width, int by) {
    ledge *own = line->ledges + at;
    if (width < own[1].x - own->x) {
        memmove(own + 1, own, (line->count++ - at) * sizeof *own);
        own[1].x = left ? own->x + width : own[2].x - width;
        at += !left;
    }
    line->ledges[at].y += by;
    join_with_previous(line, at + 1);
    join_with_previous(line, at);
}

int64_t GMM_SIMD_NAME(gmm_skyline_pack)(gmm_cell *cells, size_t count, int width, int height,
                                        bool may_turn, int64_t limit) {
    size_t room = gmm_whole_groups((int)count);
    int32_t *planes = gmm_realloc(NULL, 4 * room, sizeof *planes);
    queue waiting = {planes, planes + room, planes + 2 * room, count};
    uint32_t *places = (uint32_t *)planes + 3 * room;
    int64_t left = 0, free_area = (int64_t)width * height;
    for (size_t i = 0; i < room; i++) {
        waiting.widths[i] = i < count ? cells[i].width : NO_CELL;
        waiting.heights[i] = i < count ? cells[i].height : NO_CELL;
        waiting.ranks[i] = LAST_RANK - 2 * (int32_t)i;
        places[i] = (uint32_t)i;
        left += i < count ? (int64_t)cells[i].width * cells[i].height : 0;
    }
    outline line = {gmm_realloc(NULL, count + 3, sizeof(ledge)), 3};
    memcpy(line.ledges, (ledge[]){{0, height}, {0, 0}, {width, height}}, 3 * sizeof(ledge));
    int narrowest = narrowest_of(&waiting, may_turn);
    while (waiting.count && free_area && left - free_area <= limit) {
        size_t at = highest_of(&line);
        const ledge *own = line.ledges + at;
        int before = own[-1].y - own->y, after = own[1].y - own->y;
        gap space = {own[1].x - own->x, height - own->y, GMM_MAX(before, after),
                     GMM_MIN(before, after)};
        int32_t merit = space.width < narrowest ? 0
                        : may_turn              ? best_merit(&waiting, space, narrowest, true)
                                                : best_merit(&waiting, space, narrowest, false);
        if (!merit) {
            free_area -= (int64_t)space.width * space.low_wall;
            lower(&line, at, true, space.width, space.low_wall);
            continue;
        }
        size_t index = index_of(merit & LAST_RANK);
        gmm_cell *cell = &cells[index];
        if (!(merit & 1))
            gmm_cell_turn(cell);
        bool at_left = cell->height == before || (cell->height != after && before >= after);
        cell->x = at_left ? own->x : own[1].x - cell->width;
        cell->y = own->y;
        lower(&line, at, at_left, cell->width, cell->height);
        take(&waiting, places, index);
        left -= (int64_t)cell->width * cell->height;
        free_area -= (int64_t)cell->width * cell->height;
        if (cell->width == narrowest || (may_turn && cell->height == narrowest))
            narrowest = narrowest_of(&waiting, may_turn);
    }
    free(line.ledges);
    free(planes);
    return left;
}
