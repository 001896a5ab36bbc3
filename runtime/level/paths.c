/* A flood over patches: the 16 cells of one surface on one tile, as the bits of a word. */
#include "level/paths.h"

#include <math.h>

#include "core/memory.h"

enum { CELLS = 4, LEFT = 0x1111, RIGHT = 0x8888, MIDDLE = 0x0660, ALL = 0xffff };

static const float HAIR = 1e-4f, SAME_FLOOR = 0.02f;

typedef struct {
    gmm_path_plane plane;
    int tile, next; /* the tile's next patch, or 0 */
    uint16_t free, reached;
} patch;

typedef struct {
    const gmm_path_map *map;
    GMM_LIST(patch) patches; /* the ground's come first, numbered as the tiles are */
    GMM_LIST(int) front;
} flood;

/* Ends included. */
typedef struct {
    int x0, y0, x1, y1;
} cell_range;

static float height_of(gmm_path_plane plane, int cell) {
    int column = cell % CELLS, row = cell / CELLS;
    return plane.middle +
           (plane.dx * ((float)column - 1.5f) + plane.dy * ((float)row - 1.5f)) / CELLS;
}

static patch *next_of(const flood *f, const patch *p) {
    return p->next ? &f->patches.items[p->next] : NULL;
}

static int cell_at(float position, int tiles, float (*rounded)(float)) {
    return (int)rounded(GMM_CLAMP(position, -1.0f, (float)tiles + 1) * CELLS - 0.5f);
}

/* The cells whose middles are within a margin of the box. If there are none, there are no rows. */
static cell_range cells_under(const gmm_path_map *map, const gmm_path_box *box, float margin) {
    int x0 = cell_at(box->x0 - margin, map->width, ceilf);
    int y0 = cell_at(box->y0 - margin, map->depth, ceilf);
    int x1 = cell_at(box->x1 + margin, map->width, floorf);
    int y1 = cell_at(box->y1 + margin, map->depth, floorf);
    cell_range cells = {GMM_MAX(x0, 0), GMM_MAX(y0, 0), GMM_MIN(x1, map->width * CELLS - 1),
                        GMM_MIN(y1, map->depth * CELLS - 1)};
    return cells.x0 > cells.x1 || cells.y0 > cells.y1 ? (cell_range){0, CELLS, 0, 0} : cells;
}

static size_t tiles_in(cell_range cells) {
    return (size_t)(cells.x1 / CELLS - cells.x0 / CELLS + 1) *
           (size_t)(cells.y1 / CELLS - cells.y0 / CELLS + 1);
}

static unsigned mask_on(cell_range cells, int x, int y) {
    int left = GMM_MAX(cells.x0 - x * CELLS, 0), right = GMM_MIN(cells.x1 - x * CELLS, CELLS - 1);
    int back = GMM_MAX(cells.y0 - y * CELLS, 0), front = GMM_MIN(cells.y1 - y * CELLS, CELLS - 1);
    unsigned columns = ((2u << right) - (1u << left)) * LEFT;
    return columns & ((16u << (front * CELLS)) - (1u << (back * CELLS)));
}

typedef void tile_visit(flood *f, int tile, unsigned mask, const gmm_path_box *box);

static void each_tile(flood *f, const gmm_path_box *box, float margin, tile_visit *visit) {
    cell_range cells = cells_under(f->map, box, margin);
    for (int y = cells.y0 / CELLS; y <= cells.y1 / CELLS; y++)
        for (int x = cells.x0 / CELLS; x <= cells.x1 / CELLS; x++)
            visit(f, x + y * f->map->width, mask_on(cells, x, y), box);
}

static void lay_floor(flood *f, int tile, unsigned mask, const gmm_path_box *box) {
    patch *ground = &f->patches.items[tile];
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        float z = height_of(ground->plane, cell);
        if (z > 0 && z - box->top > f->map->step + HAIR)
            mask &= ~(1u << cell);
    }
    for (patch *p = next_of(f, ground); p; p = next_of(f, p)) {
        if (fabsf(p->plane.middle - box->top) < SAME_FLOOR) {
            p->free |= (uint16_t)mask;
            return;
        }
    }
    patch laid = {{box->top, 0, 0}, tile, ground->next, (uint16_t)mask, 0};
    ground->next = (int)f->patches.count;
    GMM_PUSH(f->patches, laid);
}

static void block(flood *f, int tile, unsigned mask, const gmm_path_box *box) {
    const gmm_path_map *map = f->map;
    for (patch *p = &f->patches.items[tile]; p; p = next_of(f, p)) {
        for (unsigned left = mask & p->free; left; left &= left - 1) {
            int cell = __builtin_ctz(left);
            float z = height_of(p->plane, cell);
            if (box->top - z > map->step + HAIR && box->bottom - z < map->headroom - HAIR)
                p->free &= (uint16_t) ~(1u << cell);
        }
    }
}

static void reach(flood *f, patch *p, unsigned cells) {
    p->reached |= (uint16_t)cells;
    GMM_PUSH(f->front, (int)(p - f->patches.items));
}

/* Steps from a patch to those cells of a tile, each of which is `shift` after the one it leaves. */
static void step_to(flood *f, const patch *from, int tile, unsigned cells, int shift) {
    const patch *first_floor = f->patches.items + (size_t)f->map->width * f->map->depth;
    for (patch *to = &f->patches.items[tile]; to; to = next_of(f, to)) {
        bool on_ground = from < first_floor && to < first_floor;
        float most = (on_ground ? f->map->step : f->map->floor_step) + HAIR;
        unsigned found = 0;
        for (unsigned left = cells & to->free & ~(unsigned)to->reached; left; left &= left - 1) {
            int cell = __builtin_ctz(left);
            if (fabsf(height_of(to->plane, cell) - height_of(from->plane, cell - shift)) <= most)
                found |= 1u << cell;
        }
        if (found)
            reach(f, to, found);
    }
}

static void spread(flood *f, patch *p) {
    unsigned cells = p->reached;
    for (unsigned before = 0; cells != before;) {
        before = cells;
        cells |= ((cells & ~RIGHT) << 1 | (cells & ~LEFT) >> 1 | cells << 4 | cells >> 4) & p->free;
    }
    p->reached = (uint16_t)cells;
    int width = f->map->width, tile = p->tile, x = tile % width, y = tile / width;
    if (f->patches.items[tile].next) {
        step_to(f, p, tile, (cells & ~RIGHT) << 1, 1);
        step_to(f, p, tile, (cells & ~LEFT) >> 1, -1);
        step_to(f, p, tile, cells << 4, 4);
        step_to(f, p, tile, cells >> 4, -4);
    }
    if (y > 0)
        step_to(f, p, tile - width, cells << 12, 12);
    if (y < f->map->depth - 1)
        step_to(f, p, tile + width, cells >> 12, -12);
    if (x > 0)
        step_to(f, p, tile - 1, (cells & LEFT) << 3, 3);
    if (x < width - 1)
        step_to(f, p, tile + 1, (cells & RIGHT) >> 3, -3);
}

/* Whether any of the four cells round a place is reached. With `enter`, the free ones are first. */
static bool touch(flood *f, gmm_vec3 place, bool enter) {
    const gmm_path_map *map = f->map;
    bool reached = false;
    for (int corner = 0; corner < 4; corner++) {
        int x = cell_at(place.x, map->width, floorf) + corner % 2;
        int y = cell_at(place.y, map->depth, floorf) + corner / 2;
        if (x < 0 || y < 0 || x >= map->width * CELLS || y >= map->depth * CELLS)
            continue;
        int cell = x % CELLS + y % CELLS * CELLS, tile = x / CELLS + y / CELLS * map->width;
        for (patch *p = &f->patches.items[tile]; p; p = next_of(f, p)) {
            if (fabsf(height_of(p->plane, cell) - place.z) > map->floor_step + HAIR)
                continue;
            if (enter)
                reach(f, p, p->free & 1u << cell);
            reached |= p->reached >> cell & 1;
        }
    }
    return reached;
}

static bool is_lost(const flood *f, int tile) {
    bool clear = false, reached = false;
    for (const patch *p = &f->patches.items[tile]; p; p = next_of(f, p)) {
        clear |= (p->free & MIDDLE) == MIDDLE;
        reached |= (p->reached & MIDDLE) != 0;
    }
    return clear && !reached;
}

bool gmm_find_paths(const gmm_path_map *map, gmm_vec3 start, const gmm_vec3 *places, size_t count,
                    bool *reached, bool *lost, gmm_error *err) {
    size_t covered = 0;
    for (size_t i = 0; i < map->floor_count; i++)
        covered += tiles_in(cells_under(map, &map->floors[i], 0));
    if (covered > GMM_MAX_FLOOR_TILES)
        return gmm_fail(err, "the scene's floors cover %zu tiles in all; the limit is %d", covered,
                        GMM_MAX_FLOOR_TILES);

    flood f = {.map = map};
    int tiles = map->width * map->depth;
    f.patches.count = f.patches.capacity = (size_t)tiles;
    f.patches.items = GMM_NEW(patch, tiles);
    for (int tile = 0; tile < tiles; tile++)
        f.patches.items[tile] = (patch){map->ground[tile], tile, 0, map->firm[tile] ? ALL : 0, 0};
    for (size_t i = 0; i < map->floor_count; i++)
        each_tile(&f, &map->floors[i], 0, lay_floor);
    for (size_t i = 0; i < map->floor_count; i++)
        each_tile(&f, &map->floors[i], 0, block);
    for (size_t i = 0; i < map->obstacle_count; i++)
        each_tile(&f, &map->obstacles[i], map->radius, block);

    touch(&f, start, true);
    while (f.front.count)
        spread(&f, &f.patches.items[f.front.items[--f.front.count]]);
    for (size_t i = 0; i < count; i++)
        reached[i] = touch(&f, places[i], false);
    for (int tile = 0; tile < tiles; tile++)
        lost[tile] = is_lost(&f, tile);
    free(f.patches.items);
    free(f.front.items);
    return true;
}
