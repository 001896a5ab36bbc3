#include "raster/bake.h"

#include "raster/occlusion.h"
#include "raster/scan.h"
#include "raster/surface.h"

enum { TEXELS_PER_TASK = 2048, ALPHA_SAMPLES = 16 };
static const float CREASE_DEPTH = 0.16F; /* a step in depth that gets an outline, in tiles */

/* The one sample that gives a pixel all its layers. */
typedef struct {
    int32_t triangle;
    float nearness;
    uint8_t x, y; /* its place in the pixel, in eighths */
    uint8_t alpha;
} sample;

typedef struct {
    const gmm_model *model;
    const gmm_bake_desc *desc;
    gmm_vec3 eye;
    gmm_scan scan;
    sample *samples; /* for each pixel of the scan's area */
    gmm_rect covered;
    /* For each covered pixel. */
    GMM_LIST(int) pixels;
    gmm_surface *surfaces;
    gmm_vec3 *points, *faces;
    float *ambient, *sunlit;
    gmm_sprite *out;
} baking;

static void take_samples(baking *job, int x, int y, gmm_pool *pool) {
    const gmm_scan *scan = &job->scan;
    gmm_scan_run(&job->scan, (gmm_vec2){(float)x / 8, (float)y / 8}, pool);
    for (int row = 0; row < scan->area.height; row++) {
        for (int column = 0; column < scan->area.width; column++) {
            size_t from = (size_t)row * scan->stride + column;
            sample *to = &job->samples[(size_t)row * scan->area.width + column];
            if (scan->triangles[from] >= 0 && !job->model->triangles[scan->triangles[from]].holdout)
                *to = to->alpha ? (sample){to->triangle, to->nearness, to->x, to->y, to->alpha + 1}
                                : (sample){scan->triangles[from], scan->nearness[from], x, y, 1};
        }
    }
}

/* The centre comes first, so only a pixel that it misses takes its surface from another sample. */
static void sample_pixels(baking *job, gmm_pool *pool) {
    static const int INSIDE_OUT[] = {3, 5, 1, 7};
    gmm_rect area = job->scan.area;
    int samples = job->desc->antialias ? ALPHA_SAMPLES + 1 : 1;
    job->samples = GMM_NEW(sample, (size_t)area.width * area.height);
    take_samples(job, 4, 4, pool);
    for (int i = 0; i < samples - 1; i++)
        take_samples(job, INSIDE_OUT[i % 4], INSIDE_OUT[i / 4], pool);

    int left = area.width, right = 0;
    for (int i = 0; i < area.width * area.height; i++) {
        if (!job->samples[i].alpha)
            continue;
        job->samples[i].alpha = (uint8_t)(job->samples[i].alpha * 255 / samples);
        GMM_PUSH(job->pixels, i);
        left = GMM_MIN(left, i % area.width);
        right = GMM_MAX(right, i % area.width);
    }
    job->covered = (gmm_rect){0, 0, 1, 1};
    if (job->pixels.count) {
        int top = job->pixels.items[0] / area.width,
            bottom = job->pixels.items[job->pixels.count - 1] / area.width;
        job->covered = (gmm_rect){left, top, right - left + 1, bottom - top + 1};
    }
}

static void find_surfaces(void *context, size_t task) {
    baking *job = context;
    for (size_t i = task * TEXELS_PER_TASK;
         i < GMM_MIN((task + 1) * TEXELS_PER_TASK, job->pixels.count); i++) {
        int pixel = job->pixels.items[i], x = pixel % job->scan.area.width,
            y = pixel / job->scan.area.width;
        sample s = job->samples[pixel];
        job->surfaces[i] = gmm_surface_at(
            job->model, &job->model->triangles[s.triangle],
            job->scan.corners + 3 * (size_t)s.triangle,
            (gmm_vec2){(float)x + (float)s.x / 8, (float)y + (float)s.y / 8}, job->eye);
        job->points[i] = job->surfaces[i].position;
        job->faces[i] = job->surfaces[i].face;
    }
}

/* Outlines lie inside the silhouette, so the other layers and the depth stay exact. */
static float outline_tone(const baking *job, int x, int y) {
    static const int NEIGHBOURS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    gmm_rect area = job->scan.area;
    const sample *here = &job->samples[y * area.width + x];
    const gmm_triangle *triangles = job->model->triangles;
    float strength = 0;
    for (int i = 0; i < 4; i++) {
        int nx = x + NEIGHBOURS[i][0], ny = y + NEIGHBOURS[i][1];
        if (nx < 0 || ny < 0 || nx >= area.width || ny >= area.height ||
            !job->samples[ny * area.width + nx].alpha)
            return 1 - job->desc->outline;
        const sample *other = &job->samples[ny * area.width + nx];
        if (other->nearness > here->nearness + CREASE_DEPTH &&
            triangles[other->triangle].part != triangles[here->triangle].part)
            strength = 0.5F;
    }
    return 1 - job->desc->outline * strength;
}

static gmm_pixel normal_pixel(gmm_vec3 n, uint8_t alpha) {
    return (gmm_pixel){gmm_byte(n.x * 0.5F + 0.5F), gmm_byte(n.y * 0.5F + 0.5F),
                       gmm_byte(n.z * 0.5F + 0.5F), alpha};
}

static void write_layers(void *context, size_t task) {
    baking *job = context;
    const gmm_bake_desc *desc = job->desc;
    const gmm_sprite_info *info = &job->out->info;
    gmm_vec3 right = vec3_unit(gmm_camera_x(&desc->camera)), up = vec3_cross(right, job->eye);
    size_t layer = (size_t)info->width * info->height;
    for (size_t i = task * TEXELS_PER_TASK;
         i < GMM_MIN((task + 1) * TEXELS_PER_TASK, job->pixels.count); i++) {
        int pixel = job->pixels.items[i], x = pixel % job->scan.area.width,
            y = pixel / job->scan.area.width;
        uint8_t alpha = job->samples[pixel].alpha;
        gmm_surface surface = job->surfaces[i];
        const gmm_material *material = surface.material;
        float emissive = gmm_surface_emissive(&surface), ambient = job->ambient[i] * surface.open;
        if (desc->outline > 0 && emissive < 0.5F)
            surface.albedo = gmm_shade_color(surface.albedo, outline_tone(job, x, y));
        double level =
            ((double)surface.position.z - info->z0) / ((double)info->z1 - info->z0) * 65535 + 0.5;
        int height = (int)GMM_CLAMP(level, 0, 65535);
        gmm_vec3 n = surface.normal,
                 lit = gmm_surface_light(&surface, desc, job->eye, ambient, job->sunlit[i]);

        gmm_pixel *to =
            job->out->pixels + (size_t)(y - job->covered.y) * info->width + (x - job->covered.x);
        to[GMM_BAKED_COLOR * layer] = gmm_surface_pixel(lit, desc, alpha);
        to[GMM_BAKED_ALBEDO * layer] = gmm_surface_pixel(gmm_surface_albedo(&surface), desc, alpha);
        to[GMM_BAKED_NORMAL * layer] = normal_pixel(n, alpha);
        to[GMM_BAKED_HEIGHT * layer] =
            (gmm_pixel){height >> 8, height & 255, gmm_byte(material->translucency), alpha};
        to[GMM_BAKED_MATERIAL * layer] =
            (gmm_pixel){gmm_byte(ambient), gmm_byte(surface.specular), gmm_byte(emissive), alpha};
        to[GMM_BAKED_SCREEN_NORMAL * layer] =
            normal_pixel(vec3(vec3_dot(n, right), vec3_dot(n, up), vec3_dot(n, job->eye)), alpha);
        if (info->layer_count > GMM_BAKED_MASK)
            to[GMM_BAKED_MASK * layer] =
                (gmm_pixel){255 * (material->mask == 1), 255 * (material->mask == 2),
                            255 * (material->mask == 3), alpha};
    }
}

void gmm_bake_set_heights(gmm_sprite_info *info, const gmm_model *model) {
    gmm_bounds bounds = gmm_triangles_bounds(model->triangles, model->triangle_count);
    /* Sixty-fourths print briefly and exactly, and give even a flat model a range. */
    info->z0 = floorf(bounds.min.z * 64) / 64;
    info->z1 = (floorf(bounds.max.z * 64) + 1) / 64;
}

static gmm_sprite_info describe(const baking *job) {
    gmm_sprite_info info = {.has_pivot = true,
                            .pivot_x = (float)-(job->scan.area.x + job->covered.x),
                            .pivot_y = (float)-(job->scan.area.y + job->covered.y)};
    gmm_bake_set_heights(&info, job->model);
    gmm_sprite_add_layer(&info, "color", GMM_LAYER_COLOR);
    gmm_sprite_add_layer(&info, "albedo", GMM_LAYER_COLOR);
    gmm_sprite_add_layer(&info, "normal", GMM_LAYER_WORLD_NORMAL);
    gmm_sprite_add_layer(&info, "height", GMM_LAYER_HEIGHT);
    gmm_sprite_add_layer(&info, "material", GMM_LAYER_ID);
    gmm_sprite_add_layer(&info, "screen_normal", GMM_LAYER_NORMAL);
    for (size_t i = 0; i < job->model->material_count && info.layer_count == GMM_BAKED_MASK; i++)
        if (job->model->materials[i].mask)
            gmm_sprite_add_layer(&info, "mask", GMM_LAYER_ID);
    return info;
}

static void shade(baking *job, gmm_pool *pool) {
    size_t count = job->pixels.count, tasks = (count + TEXELS_PER_TASK - 1) / TEXELS_PER_TASK;
    job->surfaces = GMM_NEW(gmm_surface, count);
    job->points = GMM_NEW(gmm_vec3, 2 * count);
    job->faces = job->points + count;
    job->ambient = GMM_NEW(float, 2 * count);
    job->sunlit = job->ambient + count;
    gmm_pool_for(pool, tasks, find_surfaces, job);
    gmm_occlusion(&(gmm_occlusion_desc){job->model, job->points, job->faces, count, job->desc->rays,
                                        job->desc->reach, job->desc->ground, job->desc->sun},
                  job->ambient, job->sunlit, pool);
    gmm_pool_for(pool, tasks, write_layers, job);
    free(job->ambient);
    free(job->points);
    free(job->surfaces);
}

bool gmm_bake(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc, gmm_pool *pool,
              gmm_error *err) {
    baking job = {model, desc, gmm_camera_eye(&desc->camera), .out = out};
    gmm_projection projection = {gmm_camera_x(&desc->camera), gmm_camera_y(&desc->camera), job.eye};
    if (!gmm_scan_create(&job.scan, model, &projection, err))
        return false;
    job.scan.culls = true;
    sample_pixels(&job, pool);
    gmm_sprite_info info = describe(&job);
    bool ok = gmm_sprite_create_like(out, &info, job.covered.width, job.covered.height, err);
    if (ok)
        shade(&job, pool);
    free(job.pixels.items);
    free(job.samples);
    gmm_scan_free(&job.scan);
    return ok;
}
