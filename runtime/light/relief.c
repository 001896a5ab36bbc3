#include "light/relief.h"

static const float LEAST_DROP = 2e-3F;

static float height_on(const gmm_relief *relief, int column, int row, float x, float y) {
    gmm_slope tile = relief->tiles[(size_t)row * relief->width + column];
    return tile.middle + tile.per_x * (x - (column + 0.5F)) + tile.per_y * (y - (row + 0.5F));
}

float gmm_relief_height(const gmm_relief *relief, float x, float y) {
    if (!relief)
        return 0;
    x = GMM_CLAMP(x, 0, relief->width - 1e-3F);
    y = GMM_CLAMP(y, 0, relief->depth - 1e-3F);
    return height_on(relief, (int)x, (int)y, x, y);
}

/* A ray's way from tile to tile. */
typedef struct {
    const gmm_relief *relief;
    gmm_ray ray;
    gmm_axis_walk x, y;
    ptrdiff_t index;
    bool inside;
    float left; /* the height of the last tile where the ray left it */
} crossing;

static bool start_crossing(crossing *walk, const gmm_relief *relief, gmm_ray ray) {
    if (!gmm_ray_clip(&ray, vec3(0, 0, -INFINITY), vec3(relief->width, relief->depth, INFINITY)))
        return false;
    *walk = (crossing){relief, ray, .inside = true, .left = GMM_LOWEST_LIT};
    walk->x = gmm_axis_start(ray.from.x, ray.direction.x, ray.near, relief->width, 1, &walk->index);
    walk->y = gmm_axis_start(ray.from.y, ray.direction.y, ray.near, relief->depth, relief->width,
                             &walk->index);
    return true;
}

/* Goes over one tile, or out past the last. A ray that is under `roof` at `t` stops there. */
static bool cross_tile(crossing *walk, float *t, float *roof) {
    gmm_ray *ray = &walk->ray;
    *t = ray->near;
    *roof = walk->left;
    if (!walk->inside) {
        walk->left = -INFINITY;
        return *roof > -INFINITY && *t <= ray->far + LEAST_DROP;
    }
    gmm_slope tile = walk->relief->tiles[walk->index];
    gmm_vec3 at = vec3_step(ray->from, ray->direction, *t);
    int width = walk->relief->width, row = (int)(walk->index / width);
    float here = height_on(walk->relief, (int)walk->index - row * width, row, at.x, at.y);
    float climb = tile.per_x * ray->direction.x + tile.per_y * ray->direction.y;
    if (walk->left <= here + LEAST_DROP)
        *roof = ray->direction.z > climb ? here : GMM_LOWEST_LIT;
    gmm_axis_walk *axis = walk->x.next <= walk->y.next ? &walk->x : &walk->y;
    walk->inside = gmm_axis_step(axis, &ray->near, &walk->index) && ray->near < ray->far;
    walk->left = ray->near < INFINITY ? here + climb * (ray->near - *t) : -INFINITY;
    return true;
}

float gmm_relief_trace(const gmm_relief *relief, gmm_ray ray) {
    crossing walk;
    if (!gmm_ray_clip_axis(&ray, ray.from.z, ray.direction.z, GMM_LOWEST_LIT, relief->highest) ||
        !start_crossing(&walk, relief, ray))
        return INFINITY;
    for (float t, roof; cross_tile(&walk, &t, &roof);)
        if (ray.from.z + ray.direction.z * t < roof && roof > GMM_LOWEST_LIT)
            return t;
    return INFINITY;
}

void gmm_relief_trace_sheet(float *stops, const gmm_relief *relief, const gmm_ray_sheet *sheet) {
    gmm_sheet_steps steps = gmm_sheet_steps_of(sheet);
    gmm_vec3 first = sheet->first, down = sheet->direction;
    /* From where the lowest ray comes down to the highest ground, until the highest is under all.
     */
    gmm_ray ray = {first, down, (relief->highest - first.z) / down.z,
                   (GMM_LOWEST_LIT - first.z - sheet->count * steps.rise) / down.z};
    crossing walk;
    if (!start_crossing(&walk, relief, ray))
        return;
    int stopped = 0;
    for (float t, roof; cross_tile(&walk, &t, &roof);) {
        float lowest = first.z + down.z * t;
        for (; roof > GMM_LOWEST_LIT && stopped < sheet->count &&
               lowest + stopped * steps.rise < roof;
             stopped++)
            stops[stopped] = GMM_MIN(stops[stopped], t - stopped * steps.lead);
    }
}
