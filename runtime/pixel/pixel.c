#include "pixel/pixel.h"

#include "pixel/canvas.h"
#include "raster/occlusion.h"
#include "raster/texel.h"

enum { DOTS_PER_TASK = 2048 };

typedef struct {
    gmm_canvas canvas;
    const gmm_vec3 *gone;
    gmm_view_axes axes;
    /* For each surface. */
    GMM_LIST(gmm_dot *) drawn;
    gmm_vec3 *points, *faces;
    float *ambient, *sunlit;
} drawing;

static void take_samples(gmm_canvas *canvas, gmm_pool *pool) {
    const gmm_scan *scan = &canvas->scan;
    canvas->stride = scan->area.width + 2 * GMM_CANVAS_MARGIN;
    canvas->count = (size_t)canvas->stride * (scan->area.height + 2 * GMM_CANVAS_MARGIN);
    canvas->dots = gmm_realloc(NULL, canvas->count, sizeof *canvas->dots);
    for (size_t i = 0; i < canvas->count; i++)
        canvas->dots[i] = (gmm_dot){.triangle = -1, .surface = -1};
    gmm_scan_run(&canvas->scan, (gmm_vec2){0.5F, 0.5F}, pool);
    for (int y = 0; y < scan->area.height; y++) {
        for (int x = 0; x < scan->area.width; x++) {
            size_t from = (size_t)y * scan->stride + x;
            *gmm_dot_at(canvas, x, y) = (gmm_dot){scan->triangles[from],
                                                  scan->nearness[from] * canvas->scale,
                                                  {(float)x + 0.5F, (float)y + 0.5F},
                                                  .surface = -1};
        }
    }
}

/* It is taken where the first frame has it, so that grime goes along. Half a pixel of its texture
   is averaged, which calms it and keeps its edges hard. */
static gmm_surface surface_of(const drawing *job, const gmm_dot *dot) {
    const gmm_canvas *canvas = &job->canvas;
    gmm_triangle triangle = canvas->model->triangles[dot->triangle];
    gmm_vec3 gone = job->gone ? job->gone[dot->triangle] : vec3(0, 0, 0);
    for (int i = 0; i < 3; i++)
        triangle.corners[i].position = vec3_sub(triangle.corners[i].position, gone);
    gmm_weights at = gmm_weights_at(canvas->scan.corners + 3 * (size_t)dot->triangle, dot->place);
    float spread = dot->detail                                                   ? 0
                   : gmm_material_of(canvas->model, dot->triangle)->texture >= 0 ? 0.5F
                                                                                 : 1;
    at.per_x = (gmm_vec2){at.per_x.x * spread, at.per_x.y * spread};
    at.per_y = (gmm_vec2){at.per_y.x * spread, at.per_y.y * spread};
    gmm_surface surface = gmm_surface_at(canvas->model, &triangle, at, job->axes.eye);
    surface.position = vec3_add(surface.position, gone);
    return surface;
}

static void find_surfaces(void *context, size_t task) {
    const drawing *job = context;
    for (size_t i = task * DOTS_PER_TASK; i < GMM_MIN((task + 1) * DOTS_PER_TASK, job->drawn.count);
         i++) {
        gmm_surface surface = job->canvas.surfaces[i] = surface_of(job, job->drawn.items[i]);
        job->points[i] = surface.position, job->faces[i] = surface.face;
    }
}

/* Bayer's pattern, which goes where the dot's part goes. */
static float threshold_at(const drawing *job, const gmm_dot *dot) {
    static const uint8_t ORDER[] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    const gmm_canvas *canvas = &job->canvas;
    gmm_vec3 gone = job->gone ? job->gone[dot->triangle] : vec3(0, 0, 0);
    int x = canvas->scan.area.x +
            gmm_cell_of(dot->place.x - vec3_dot(gone, gmm_camera_x(&canvas->desc->camera))),
        y = canvas->scan.area.y +
            gmm_cell_of(dot->place.y - vec3_dot(gone, gmm_camera_y(&canvas->desc->camera)));
    return ((float)ORDER[(y & 3) * 4 + (x & 3)] + 0.5F) / 16;
}

static void choose_shade(const drawing *job, size_t index) {
    const gmm_canvas *canvas = &job->canvas;
    const gmm_bake_desc *desc = canvas->desc;
    gmm_dot *dot = job->drawn.items[index];
    const gmm_surface *surface = &canvas->surfaces[index];
    dot->ramp = gmm_ramps_find(canvas->ramps, &canvas->model->triangles[dot->triangle], surface);
    const gmm_ramp *ramp = &canvas->ramps->list.items[dot->ramp];
    /* Slight occlusion would only draw contours on flat faces. */
    float ambient = GMM_MIN(job->ambient[index] * surface->open / 0.65F, 1),
          light = gmm_luminance(
              gmm_surface_incoming(surface, &desc->lights, ambient, job->sunlit[index])),
          place = gmm_ramp_place(ramp, surface, light), over = place - floorf(place) - 0.5F;
    dot->meant = fabsf(over) < desc->pixel.dither / 2;
    dot->step =
        (uint8_t)((int)place +
                  (over > (dot->meant ? (threshold_at(job, dot) - 0.5F) * desc->pixel.dither : 0)));
    if (surface->specular > 0.15F && job->sunlit[index] > 0.5F && !surface->material->unlit &&
        gmm_surface_glint(surface, &desc->lights, job->axes.eye) > 0.45F)
        dot->step = (uint8_t)(ramp->count - 1), dot->meant = true;
}

static void shade(drawing *job, gmm_pool *pool) {
    gmm_canvas *canvas = &job->canvas;
    const gmm_bake_desc *desc = canvas->desc;
    for (gmm_dot *dot = canvas->dots; dot < canvas->dots + canvas->count; dot++) {
        if (dot->triangle >= 0 && !canvas->model->triangles[dot->triangle].holdout) {
            dot->surface = (int32_t)job->drawn.count;
            GMM_PUSH(job->drawn, dot);
        }
    }
    size_t count = job->drawn.count;
    canvas->surfaces = gmm_realloc(NULL, count + 1, sizeof *canvas->surfaces);
    job->points = GMM_NEW(gmm_vec3, 2 * count), job->faces = job->points + count;
    job->ambient = GMM_NEW(float, 2 * count), job->sunlit = job->ambient + count;
    gmm_pool_for(pool, (count + DOTS_PER_TASK - 1) / DOTS_PER_TASK, find_surfaces, job);
    /* A few shades cannot show what more rays would add. */
    gmm_occlusion(&(gmm_occlusion_desc){canvas->model, job->points, job->faces, count,
                                        desc->rays / 2, desc->reach, desc->ground,
                                        .sun = desc->lights.lamps[GMM_SUN]},
                  job->ambient, job->sunlit, pool);
    for (size_t i = 0; i < count; i++)
        choose_shade(job, i);
}

static int step_of(const gmm_dot *dot, const gmm_ramp *ramp, float outline) {
    return dot->line == GMM_OUTLINE      ? (int)((float)dot->step * (1 - outline))
           : dot->line == GMM_INNER_LINE ? GMM_MAX(dot->step - GMM_MAX(ramp->count / 2, 1), 0)
           : dot->line == GMM_LIT_LINE   ? GMM_MIN(dot->step + 1, ramp->count - 1)
                                         : dot->step;
}

static void write_dot(gmm_sprite *out, const drawing *job, const gmm_dot *dot, int x, int y) {
    const gmm_bake_desc *desc = job->canvas.desc;
    const gmm_ramp *ramp = &job->canvas.ramps->list.items[dot->ramp];
    int step = step_of(dot, ramp, desc->outline);
    gmm_pixel color = ramp->shades[step], index = gmm_ramp_index(ramp, step);
    gmm_surface surface = job->canvas.surfaces[dot->surface];
    if (dot->line >= GMM_INNER_LINE && desc->pixel.outline_color.a) {
        const gmm_ramp *ink = &job->canvas.ramps->ink;
        color = ink->shades[0], index = gmm_ramp_index(ink, 0), index.r = 255;
    }
    if (dot->line >= GMM_INNER_LINE) /* so that a scene's own light keeps the lines */
        surface.albedo = gmm_pixel_rgb(color);
    gmm_texel_store(out, x, y, &surface, color, 255, job->ambient[dot->surface], desc, &job->axes);
    if (desc->pixel.ramp_layer) {
        gmm_image layer = gmm_sprite_layer(out, out->info.layer_count - 1);
        *gmm_image_at(&layer, x + (int)out->info.pivot_x, y + (int)out->info.pivot_y) = index;
    }
}

static bool write_sprite(gmm_sprite *out, const drawing *job, gmm_error *err) {
    const gmm_canvas *canvas = &job->canvas;
    gmm_rect area = canvas->scan.area, covered = {area.x, area.y, 0, 0};
    for (int y = -1; y <= area.height; y++)
        for (int x = -1; x <= area.width; x++)
            covered = gmm_dot_at(canvas, x, y)->surface >= 0
                          ? gmm_rect_with(covered, area.x + x, area.y + y)
                          : covered;
    gmm_sprite_info info = gmm_texels_describe(canvas->model);
    if (canvas->desc->pixel.ramp_layer)
        gmm_sprite_add_layer(&info, "ramp", GMM_LAYER_ID);
    if (!gmm_texels_create(out, info, covered, err))
        return false;
    for (int y = -1; y <= area.height; y++)
        for (int x = -1; x <= area.width; x++)
            if (gmm_dot_at(canvas, x, y)->surface >= 0)
                write_dot(out, job, gmm_dot_at(canvas, x, y), area.x + x, area.y + y);
    return true;
}

bool gmm_bake_pixel(gmm_sprite *out, const gmm_model *model, const gmm_vec3 *gone,
                    const gmm_bake_desc *desc, gmm_pool *pool, gmm_error *err) {
    drawing job = {{model, desc, .scale = vec3_length(gmm_camera_x(&desc->camera))},
                   gone,
                   .axes = gmm_view_axes_of(&desc->camera)};
    gmm_canvas *canvas = &job.canvas;
    if (!gmm_scan_through(&canvas->scan, model, &desc->camera, err))
        return false;
    canvas->ramps = gmm_ramps_new(model, desc);
    take_samples(canvas, pool);
    if (desc->pixel.details)
        gmm_canvas_keep_details(canvas);
    shade(&job, pool);
    gmm_canvas_draw_lines(canvas);
    if (desc->pixel.tidy)
        gmm_canvas_tidy(canvas);
    bool ok = write_sprite(out, &job, err);
    free((void *)job.drawn.items);
    free(job.points);
    free(job.ambient);
    free(canvas->surfaces);
    free(canvas->dots);
    gmm_ramps_free(canvas->ramps);
    gmm_scan_free(&canvas->scan);
    return ok;
}
