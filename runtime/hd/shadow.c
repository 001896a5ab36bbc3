/* The soft shadow on the ground: what the model takes from the sun's light and from the sky's. */
#include "core/maths.h"
#include "hd/stage.h"
#include "raster/texel.h"

enum { ROWS_PER_TASK = 64, MOST_AXES = 64, MARGIN = 2 };

/* The darkest that it gets, as an alpha, and a faintness that would only make its sprite larger. */
static const float DEEPEST = 0.85F, UNSEEN = 0.012F;

typedef struct {
    const gmm_stage *stage;
    gmm_rect area;
    float reach, sun_share;
    float *shade; /* for each pixel, the share of its light that is lost */
} shadowing;

static gmm_vec3 ground_under(const gmm_camera *camera, float x, float y) {
    float area = camera->right.x * camera->down.y - camera->right.y * camera->down.x;
    return vec3((x * camera->down.y - y * camera->right.y) / area,
                (y * camera->right.x - x * camera->down.x) / area, 0);
}

/* All that the sun's shadow may reach, and the ground within reach of what is low. */
static gmm_bounds extent_of(const gmm_model *model, const gmm_bake_desc *desc, float near) {
    const gmm_lamp *sun = &desc->lights.lamps[GMM_SUN];
    gmm_vec3 across = gmm_camera_x(&desc->camera), down = gmm_camera_y(&desc->camera);
    gmm_vec2 slides[16];
    for (size_t i = 0; i < GMM_COUNT(slides); i++)
        slides[i] = gmm_shadow_slide(gmm_lamp_direction(
            &(gmm_lamp){sun->toward, .size = 1.1F * sun->size}, 240 + (int)i, 256));
    gmm_bounds box = gmm_triangles_bounds(NULL, 0);
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        gmm_vec3 p = model->triangles[i / 3].corners[i % 3].position;
        float height = GMM_MAX(p.z, 0), aside = sqrtf(GMM_MAX(near * near - height * height, 0));
        for (size_t j = 0; j <= GMM_COUNT(slides); j++) {
            gmm_vec2 slide = j < GMM_COUNT(slides) ? slides[j] : (gmm_vec2){0, 0};
            gmm_vec3 at = vec3(p.x + slide.x * height, p.y + slide.y * height, 0),
                     pixel = vec3(vec3_dot(at, across), vec3_dot(at, down), 0),
                     reach = vec3_scale(
                         vec3(vec3_length(across), vec3_length(vec3(down.x, down.y, 0)), 0),
                         j < GMM_COUNT(slides) ? 0 : aside);
            box =
                gmm_bounds_join(box, (gmm_bounds){vec3_sub(pixel, reach), vec3_add(pixel, reach)});
        }
    }
    return box;
}

/* Each pixel of a block of two by two has its own axes, and they are blurred together. */
static void trace_set(void *context, size_t set) {
    const shadowing *job = context;
    const gmm_stage *stage = job->stage;
    const gmm_bake_desc *desc = stage->desc;
    gmm_rect area = job->area;
    int left = ((int)set % 2 - area.x) & 1, top = ((int)set / 2 - area.y) & 1,
        columns = (area.width - left + 1) / 2, rows = (area.height - top + 1) / 2,
        count = GMM_MIN(desc->rays / 2, MOST_AXES);
    gmm_vec3 axes[2][MOST_AXES];
    for (int i = 0; i < count; i++) {
        gmm_vec2 disc = gmm_disc_point(4 * i + (int)set, 4 * count);
        axes[0][i] = gmm_lamp_direction(&desc->lights.lamps[GMM_SUN], 4 * i + (int)set, 4 * count);
        axes[1][i] = vec3(disc.x, disc.y, sqrtf(1 - disc.x * disc.x - disc.y * disc.y));
    }
    gmm_ray_scene scene = stage->scene;
    gmm_ray_scene_reserve(&scene, (size_t)columns * ROWS_PER_TASK);
    for (int first = 0; first < rows; first += ROWS_PER_TASK) {
        int points = columns * GMM_MIN(rows - first, ROWS_PER_TASK);
        for (int i = 0; i < points; i++) {
            int x = area.x + left + 2 * (i % columns), y = area.y + top + 2 * (first + i / columns);
            gmm_vec3 point = ground_under(&desc->camera, (float)x + 0.5F, (float)y + 0.5F);
            gmm_ray_scene_set(&scene, i, vec3(point.x, point.y, 1e-3F), vec3(0, 0, 1));
        }
        gmm_ray_scene_pad(&scene, points);
        for (int sky = 0; sky < 2; sky++) {
            gmm_hit *hits = gmm_stage_hits(&scene, axes[sky], count, true);
            for (int i = 0; i < points; i++) {
                gmm_vec3 from = vec3(scene.points[0][i], scene.points[1][i], scene.points[2][i]);
                float lost = 0;
                for (int j = 0; j < count; j++) {
                    gmm_hit hit = hits[j * scene.point_count + i];
                    float near = sky ? 1 - hit.distance / job->reach : 1;
                    if (near > 0)
                        lost += near *
                                (1 - gmm_luminance(gmm_stage_lit(stage, from, axes[sky][j], hit)));
                }
                job->shade[(size_t)(top + 2 * (first + i / columns)) * area.width + left +
                           (size_t)2 * (i % columns)] +=
                    lost / (float)count * (sky ? 1 - job->sun_share : job->sun_share);
            }
            free(hits);
        }
    }
    free(scene.points[0]);
}

/* The alpha that takes so much light from the ground when it is blended in sRGB. */
static uint8_t alpha_at(const shadowing *job, int x, int y) {
    float lost = 0;
    for (int i = 0; i < 9; i++)
        lost += job->shade[(size_t)(y + i / 3 - 1) * job->area.width + x + i % 3 - 1] *
                (i % 3 == 1 ? 0.5F : 0.25F) * (i / 3 == 1 ? 0.5F : 0.25F);
    return gmm_byte((DEEPEST + UNSEEN) * (1 - sqrtf(1 - GMM_MIN(lost, 1))) - UNSEEN);
}

static bool draw(gmm_sprite *out, const shadowing *job, gmm_error *err) {
    gmm_rect area = job->area, covered = {0};
    uint8_t *alphas = GMM_NEW(uint8_t, (size_t)area.width * area.height);
    for (int y = 1; y < area.height - 1; y++) {
        for (int x = 1; x < area.width - 1; x++) {
            alphas[(size_t)y * area.width + x] = alpha_at(job, x, y);
            covered = alphas[(size_t)y * area.width + x]
                          ? gmm_rect_with(covered, area.x + x, area.y + y)
                          : covered;
        }
    }
    gmm_sprite_info info = {0};
    gmm_sprite_add_layer(&info, "color", GMM_LAYER_COLOR);
    bool ok = gmm_texels_create(out, info, covered, err);
    for (int i = 0; ok && i < covered.width * covered.height; i++) {
        gmm_pixel pixel = GMM_SHADOW_COLOR;
        pixel.a = alphas[(size_t)(covered.y - area.y + i / covered.width) * area.width + covered.x -
                         area.x + i % covered.width];
        out->pixels[i] = pixel.a ? pixel : (gmm_pixel){0};
    }
    free(alphas);
    return ok;
}

bool gmm_bake_soft_shadow(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc,
                          gmm_pool *pool, gmm_error *err) {
    const gmm_camera *camera = &desc->camera;
    if (camera->down.x == 0 && camera->down.y == 0) /* from the side, the ground is a line */
        return gmm_sprite_create(out, 1, 1, err);
    /* What is far off beside its height hides next to none of the sky. */
    float top = gmm_triangles_bounds(model->triangles, model->triangle_count).max.z,
          reach = GMM_MIN(desc->reach, GMM_MAX(3 * top, 0.01F));
    gmm_bounds box = extent_of(model, desc, reach);
    gmm_vec3 size = vec3_sub(box.max, box.min);
    if (!(vec3_largest(size) <= 2 * GMM_HD_MAX_SIDE && vec3_length(box.min) < 1e6F))
        return gmm_fail(err, "the shadow would be %.0fx%.0f pixels; the limit is %d a side", size.x,
                        size.y, 2 * GMM_HD_MAX_SIDE);
    const gmm_lamp *sun = &desc->lights.lamps[GMM_SUN];
    float sunlight = gmm_luminance(sun->color) * GMM_MAX(sun->toward.z, 0),
          light = sunlight + gmm_luminance(gmm_sky_light(&desc->lights, vec3(0, 0, 1)));
    gmm_stage *stage = gmm_stage_new(model, desc, NULL, pool);
    shadowing job = {stage,
                     {gmm_cell_of(box.min.x) - MARGIN, gmm_cell_of(box.min.y) - MARGIN,
                      (int)size.x + 2 * MARGIN + 2, (int)size.y + 2 * MARGIN + 2},
                     reach,
                     light > 0 ? sunlight / light : 0,
                     NULL};
    job.shade = GMM_NEW(float, (size_t)job.area.width *job.area.height);
    gmm_pool_for(pool, 4, trace_set, &job);
    bool ok = draw(out, &job, err);
    free(job.shade);
    gmm_stage_free(stage);
    return ok;
}
