/* Where a walker can get to in a scene, on a lattice of 4x4 cells a tile. */
#pragma once

#include "core/error.h"
#include "core/vec.h"

/* A surface over one tile: its height in the middle, and its rise along x and y. */
typedef struct {
    float middle, dx, dy;
} gmm_path_plane;

/* An obstacle, or a floor, whose top is walked on. */
typedef struct {
    float x0, y0, x1, y1, bottom, top;
} gmm_path_box;

typedef struct {
    int width, depth;
    const gmm_path_plane *ground; /* by x + y * width */
    const bool *firm;
    const gmm_path_box *floors, *obstacles;
    size_t floor_count, obstacle_count;
    float step;       /* the most that one climbs on the ground, and steps over */
    float floor_step; /* the most that one climbs on to or off a floor */
    float headroom, radius;
} gmm_path_map;

enum { GMM_MAX_FLOOR_TILES = 1 << 22 };

/* Sets reached[i] if a path leads from the start to places[i], and lost[tile] if the middle of that
 * tile is clear on some level and reached on none. Fails if the floors cover too many tiles. */
bool gmm_find_paths(const gmm_path_map *map, gmm_vec3 start, const gmm_vec3 *places, size_t count,
                    bool *reached, bool *lost, gmm_error *err);
