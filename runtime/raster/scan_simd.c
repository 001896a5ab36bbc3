/* Edge functions, a pixel in each lane (Pineda, 1988). */
#include "core/simd.h"
#include "raster/scan.h"

/* The two triangles on an edge evaluate it from the same end, so each sample goes to just one. */
typedef struct {
    float x, y, dx, dy;
    i32xn flipped;
} edge;

static edge make_edge(gmm_vec3 from, gmm_vec3 to, bool clockwise) {
    bool swap = from.y > to.y || (from.y == to.y && from.x > to.x);
    gmm_vec3 a = swap ? to : from, b = swap ? from : to;
    return (edge){a.x, a.y, b.x - a.x, b.y - a.y, i32xn_all(swap == clockwise ? -1 : 0)};
}

static i32xn inside(const edge *e, f32xn x, float y) {
    return ((x - e->x) * e->dy <= (y - e->y) * e->dx) ^ e->flipped;
}

static i32xn without_holes(const gmm_scan *scan, int32_t index, i32xn wins, f32xn x, float y) {
    const gmm_vec3 *c = scan->corners + 3 * (size_t)index;
    gmm_vec3 ab = vec3_sub(c[1], c[0]), ac = vec3_sub(c[2], c[0]);
    float area = ab.x * ac.y - ac.x * ab.y, dy = y - c[0].y;
    f32xn dx = x - c[0].x, second = (dx * ac.y - dy * ac.x) / area,
          third = (dy * ab.x - dx * ab.y) / area;
    for (unsigned lanes = i32xn_bits(wins); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        wins[lane] = gmm_hole_at(scan->model, index, second[lane], third[lane]) ? 0 : -1;
    }
    return wins;
}

static void draw(const gmm_scan *scan, int32_t index, gmm_vec2 sample, int top, int bottom) {
    const gmm_vec3 *c = scan->corners + 3 * (size_t)index;
    gmm_vec3 low = vec3_min(vec3_min(c[0], c[1]), c[2]),
             high = vec3_max(vec3_max(c[0], c[1]), c[2]);
    top = GMM_MAX(top, (int)(low.y - sample.y + 1));
    bottom = GMM_MIN(bottom, (int)(high.y - sample.y + 1));
    int left = (int)(low.x - sample.x + 1),
        right = GMM_MIN((int)(high.x - sample.x + 1), scan->area.width);
    gmm_vec3 normal = vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0]));
    if (top >= bottom || left >= right || normal.z == 0)
        return;
    const gmm_material *material = gmm_material_of(scan->model, index);
    if (scan->culls && material->one_sided && normal.z < 0)
        return;
    edge edges[] = {make_edge(c[0], c[1], normal.z > 0), make_edge(c[1], c[2], normal.z > 0),
                    make_edge(c[2], c[0], normal.z > 0)};
    float per_x = -normal.x / normal.z, per_y = -normal.y / normal.z;
    for (int row = top; row < bottom; row++) {
        float y = (float)row + sample.y;
        for (int column = left & -GMM_GROUP; column < gmm_whole_groups(right);
             column += GMM_LANES) {
            f32xn x = f32xn_from(GMM_LANE_INDEX + column) + sample.x;
            f32xn near =
                f32xn_clamp(c[0].z + (y - c[0].y) * per_y + (x - c[0].x) * per_x, low.z, high.z);
            size_t at = (size_t)(row - scan->first_row) * scan->stride + column;
            f32xn held = f32xn_load(scan->nearness + at);
            i32xn wins = inside(&edges[0], x, y) & inside(&edges[1], x, y) &
                         inside(&edges[2], x, y) & (near >= held - GMM_SAME_PLANE);
            if (material->cutoff)
                wins = without_holes(scan, index, wins, x, y);
            f32xn_store(scan->nearness + at, f32xn_select(wins, near, held));
            i32xn_store(scan->triangles + at,
                        i32xn_select(wins, i32xn_all(index), i32xn_load(scan->triangles + at)));
        }
    }
}

void GMM_SIMD_NAME(gmm_scan_rows)(const gmm_scan *scan, gmm_vec2 sample, int top, int bottom) {
    for (size_t i = (size_t)(top - scan->first_row) * scan->stride;
         i < (size_t)(bottom - scan->first_row) * scan->stride; i++) {
        scan->triangles[i] = -1;
        scan->nearness[i] = -INFINITY;
    }
    for (size_t i = 0; i < scan->count; i++)
        draw(scan, (int32_t)i, sample, top, bottom);
}
