/* Sprite stacks. A game turns the slices itself, so their light has no direction but up. */
#include <string.h>

#include "pixel/pixel.h"
#include "pixel/ramps.h"
#include "raster/texel.h"

/* The bytes are this, and then a cube for each place, level by level. */
typedef struct {
    gmm_rect area;
    int levels, ramp_layer;
} header;

typedef struct {
    gmm_pixel color, index;
} cube;

typedef struct {
    const gmm_model *model;
    gmm_ramps *ramps;
    float tile;
    header grid;
    cube *cubes;
    float *outness; /* how far out in its cube the surface lies that coloured it */
} stacking;

/* In cubes. A face that lies exactly between two belongs to the one behind it. */
static const float SLACK = 0.01F;
/* What an upright face gets of full light. */
static const float SIDE_LIGHT = 0.72F;

static size_t level_size(const header *grid) {
    return (size_t)grid->area.width * grid->area.height;
}

static void add_point(const stacking *job, size_t index, gmm_vec3 normal, gmm_weights at) {
    const gmm_triangle *triangle = &job->model->triangles[index];
    const gmm_vertex *v = triangle->corners;
    gmm_vec3 point = vec3_step(vec3_mix(v[0].position, v[1].position, (float)at.b),
                               vec3_sub(v[2].position, v[0].position), (float)at.c);
    point = vec3_step(vec3_scale(point, job->tile), normal, -SLACK);
    gmm_rect area = job->grid.area;
    int x = gmm_cell_of(point.x), y = gmm_cell_of(point.y),
        z = point.z > -2 * SLACK ? (int)point.z : -1;
    if (x < area.x || y < area.y || z < 0 || x >= area.x + area.width ||
        y >= area.y + area.height || z >= job->grid.levels)
        return;
    size_t place = ((size_t)z * area.height + y - area.y) * area.width + x - area.x;
    gmm_vec3 aside = vec3_sub(point, vec3((float)x + 0.5F, (float)y + 0.5F, (float)z + 0.5F));
    float outness = vec3_dot(aside, normal) - 0.05F * vec3_dot(aside, aside) + 0.3F * normal.z;
    if ((job->cubes[place].color.a && outness < job->outness[place]) ||
        (gmm_material_of(job->model, index)->cutoff &&
         gmm_hole_at(job->model, index, (float)at.b, (float)at.c)))
        return;
    gmm_surface surface = gmm_surface_at(job->model, triangle, at, normal);
    int found = gmm_ramps_find(job->ramps, triangle, &surface);
    const gmm_ramp *ramp = &job->ramps->list.items[found];
    float light = (SIDE_LIGHT + (1 - SIDE_LIGHT) * surface.normal.z) / job->ramps->per_light;
    int step = (int)(gmm_ramp_place(ramp, &surface, light) + 0.5F);
    job->cubes[place] = (cube){ramp->shades[step], gmm_ramp_index(ramp, step)},
    job->outness[place] = outness;
}

/* Points lie less than half a cube apart, in rows toward the corner that faces the shortest side.
 */
static void add_triangle(const stacking *job, size_t index) {
    const gmm_triangle *triangle = &job->model->triangles[index];
    float sides[3];
    int apex = 0;
    for (int i = 0; i < 3; i++) {
        sides[i] = job->tile * vec3_length(vec3_sub(triangle->corners[(i + 1) % 3].position,
                                                    triangle->corners[(i + 2) % 3].position));
        apex = sides[i] < sides[apex] ? i : apex;
    }
    float longest = GMM_MAX(sides[(apex + 1) % 3], sides[(apex + 2) % 3]);
    gmm_vec3 normal = vec3_unit(gmm_triangle_normal(triangle));
    int rows = (int)(2.5F * longest) + 1;
    for (int row = 0; row < rows; row++) {
        float wide = ((float)row + 0.5F) / (float)rows, weights[3];
        int columns = (int)(2.5F * wide * sides[apex]) + 1;
        for (int column = 0; column < columns; column++) {
            weights[apex] = 1 - wide;
            weights[(apex + 1) % 3] = wide * ((float)column + 0.5F) / (float)columns;
            weights[(apex + 2) % 3] = wide - weights[(apex + 1) % 3];
            add_point(job, index, normal,
                      (gmm_weights){weights[1], weights[2], {1 / longest, 0}, {0, 1 / longest}});
        }
    }
}

/* What cannot be reached from the sides or the top is solid, in the colour of what is over it. */
static void fill(const header *grid, cube *cubes) {
    size_t width = grid->area.width, level = level_size(grid), count = level * grid->levels;
    bool *open = GMM_NEW(bool, count);
    GMM_LIST(uint32_t) waiting = {0};
    for (size_t i = 0; i < count; i++) {
        size_t x = i % width, in_level = i % level;
        if (!cubes[i].color.a && (x == 0 || x == width - 1 || in_level < width ||
                                  in_level >= level - width || i >= count - level)) {
            open[i] = true;
            GMM_PUSH(waiting, (uint32_t)i);
        }
    }
    while (waiting.count) { /* a step off one side comes in at another, where all is open already */
        size_t from = waiting.items[--waiting.count];
        const size_t around[] = {from - 1,     from + 1,     from - width,
                                 from + width, from - level, from + level};
        for (const size_t *to = around; to < around + GMM_COUNT(around); to++) {
            if (*to < count && !open[*to] && !cubes[*to].color.a) {
                open[*to] = true;
                GMM_PUSH(waiting, (uint32_t)*to);
            }
        }
    }
    for (size_t i = count - level; i-- > 0;)
        cubes[i] = open[i] || cubes[i].color.a ? cubes[i] : cubes[i + level];
    free(waiting.items);
    free(open);
}

bool gmm_bake_stack(gmm_buffer *out, const gmm_model *model, float tile, const gmm_bake_desc *desc,
                    gmm_error *err) {
    gmm_bounds box = gmm_triangles_bounds(model->triangles, model->triangle_count);
    gmm_vec3 low = vec3_scale(box.min, tile), high = vec3_scale(box.max, tile),
             size = vec3_sub(high, vec3(low.x, low.y, GMM_MIN(low.z, 0)));
    if (!(vec3_largest(size) <= GMM_STACK_MAX_SIDE && vec3_length(low) < 1e6F))
        return gmm_fail(
            err, "the stack would be %.0fx%.0f pixels and %.0f slices; the limit is %d of each",
            size.x, size.y, size.z, GMM_STACK_MAX_SIDE);
    gmm_rect area = {gmm_cell_of(low.x + SLACK / 2), gmm_cell_of(low.y + SLACK / 2), 0, 0};
    area.width = GMM_MAX(gmm_cell_of(high.x - SLACK / 2) + 1 - area.x, 1);
    area.height = GMM_MAX(gmm_cell_of(high.y - SLACK / 2) + 1 - area.y, 1);
    stacking job = {
        model, gmm_ramps_new(model, desc), tile,
        .grid = {area, GMM_MAX((int)ceilf(high.z - SLACK / 2), 1), desc->pixel.ramp_layer}};
    size_t count = level_size(&job.grid) * job.grid.levels;
    job.cubes = GMM_NEW(cube, count), job.outness = GMM_NEW(float, count);
    for (size_t i = 0; i < model->triangle_count; i++)
        if (!model->triangles[i].holdout && gmm_triangle_has_area(&model->triangles[i]))
            add_triangle(&job, i);
    fill(&job.grid, job.cubes);
    gmm_buffer_add(out, &job.grid, sizeof job.grid);
    gmm_buffer_add(out, job.cubes, count * sizeof(cube));
    free(job.cubes);
    free(job.outness);
    gmm_ramps_free(job.ramps);
    return true;
}

bool gmm_stack_slice(gmm_sprite *out, const gmm_buffer *stack, int level, gmm_error *err) {
    header grid = {0};
    if (stack->size >= sizeof grid)
        memcpy(&grid, stack->data, sizeof grid);
    const int sides[] = {grid.area.width, grid.area.height, grid.levels};
    bool whole = stack->size == sizeof grid + level_size(&grid) * grid.levels * sizeof(cube);
    for (size_t i = 0; i < GMM_COUNT(sides); i++)
        whole &= sides[i] > 0 && sides[i] <= GMM_STACK_MAX_SIDE + 1;
    if (!whole || grid.area.x == INT32_MIN || grid.area.y == INT32_MIN)
        return gmm_fail(err, "this is not a stack");
    gmm_sprite_info info = {0};
    gmm_sprite_add_layer(&info, "color", GMM_LAYER_COLOR);
    if (grid.ramp_layer)
        gmm_sprite_add_layer(&info, "ramp", GMM_LAYER_ID);
    if (!gmm_texels_create(out, info, grid.area, err))
        return false;
    const cube *cubes = (const cube *)(stack->data + sizeof grid);
    for (size_t i = 0, count = level_size(&grid); level < grid.levels && i < count; i++) {
        out->pixels[i] = cubes[level * count + i].color;
        if (grid.ramp_layer)
            out->pixels[count + i] = cubes[level * count + i].index;
    }
    return true;
}
