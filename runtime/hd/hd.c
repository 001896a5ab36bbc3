/* Goes through a sprite in strips, spreads the points over the pixels round them, and writes the
   layers. */
#include "core/maths.h"
#include "hd/points.h"
#include "image/srgb.h"
#include "raster/texel.h"

enum { STRIP_PIXELS = 1 << 17, LEAST_STRIP_ROWS = 32, TAPS = 9 };

/* A Gaussian's, in pixels. With the cells' own width, it is close to Blender's usual filter. */
static const double FILTER_DEVIATION = 0.41;

typedef struct {
    gmm_vec3 color;
    float alpha, cover;
    float ambient, ink;
    /* One more than the triangle at the sample nearest to its centre, and that sample. */
    int32_t triangle;
    uint8_t sample;
} exposure;

typedef struct {
    const gmm_stage *stage;
    gmm_scan scan;
    gmm_rect area; /* the scan's, and a pixel more all round */
    exposure *pixels;
    /* For each cell of a pixel and each choice of its samples, the weights of three by three. */
    float filter[4][1 << GMM_CELL_SAMPLES][TAPS];
    gmm_sprite *out;
} film;

static float distance2_of(int sample, int tap) {
    gmm_vec2 place = gmm_sample_place(sample);
    int column = tap % 3 - 1, row = tap / 3 - 1;
    float x = place.x - 0.5F - (float)column, y = place.y - 0.5F - (float)row;
    return x * x + y * y;
}

static void make_filter(film *job) {
    double weights[GMM_PIXEL_SAMPLES][TAPS], sum = 0;
    for (int sample = 0; sample < GMM_PIXEL_SAMPLES; sample++)
        for (int tap = 0; tap < TAPS; tap++)
            sum += weights[sample][tap] =
                gmm_exp(-distance2_of(sample, tap) / (2 * FILTER_DEVIATION * FILTER_DEVIATION));
    for (int sample = 0; sample < GMM_PIXEL_SAMPLES; sample++)
        for (int choice = 0; choice < 1 << GMM_CELL_SAMPLES; choice++)
            for (int tap = 0; tap < TAPS && choice >> sample % GMM_CELL_SAMPLES & 1; tap++)
                job->filter[sample / GMM_CELL_SAMPLES][choice][tap] +=
                    (float)(weights[sample][tap] / sum);
}

/* x and y are the scan's. */
static exposure *pixel_at(const film *job, int x, int y) {
    return &job->pixels[(size_t)(y + 1) * job->area.width + x + 1];
}

static void expose_row(const film *job, const gmm_strip *strip, int y) {
    const gmm_cell_row *row = &strip->rows[y - 2 * strip->top];
    int columns = 2 * job->scan.area.width;
    for (int x = 0; x < columns; x++) {
        float tone = strip->inked ? 1 - job->stage->desc->outline *
                                            (float)strip->inked[(size_t)y * columns + x] / 255
                                  : 1;
        for (uint32_t i = row->starts[x]; i < row->starts[x + 1]; i++) {
            const gmm_point *point = &row->points.items[i];
            const float *weights = job->filter[2 * (y % 2) + x % 2][point->samples];
            gmm_vec3 color = vec3_scale(point->color, tone * tone);
            for (int tap = 0; tap < TAPS; tap++) {
                exposure *to = pixel_at(job, x / 2 + tap % 3 - 1, y / 2 + tap / 3 - 1);
                float cover = point->first ? weights[tap] : 0;
                to->color = vec3_step(to->color, color, weights[tap]);
                to->alpha += cover * point->alpha, to->cover += cover,
                    to->ambient += cover * point->ambient, to->ink += cover * (1 - tone);
            }
        }
    }
}

static void note_triangles(const film *job, const gmm_strip *strip, int y) {
    static const uint8_t INSIDE_OUT[] = {
        GMM_CENTRE_SAMPLE, 2, 3, 10, 14, 4, 11, 5, 1, 13, 8, 7, 15, 6, 9, 0};
    for (int x = 0; x < job->scan.area.width; x++) {
        exposure *pixel = pixel_at(job, x, y);
        for (int i = 0; i < GMM_PIXEL_SAMPLES && !pixel->triangle && pixel->cover > 0; i++) {
            int32_t triangle = gmm_strip_triangle(strip, x, y, INSIDE_OUT[i]);
            if (triangle >= 0 && !job->stage->model->triangles[triangle].holdout)
                pixel->triangle = triangle + 1, pixel->sample = INSIDE_OUT[i];
        }
    }
}

static void expose(film *job) {
    const gmm_stage *stage = job->stage;
    int height = job->scan.area.height,
        most = GMM_MAX(STRIP_PIXELS / job->scan.area.width, LEAST_STRIP_ROWS),
        strips = (height + most - 1) / most;
    uint8_t *inked = stage->desc->outline > 0 ? gmm_hd_outline(stage, &job->scan) : NULL;
    for (int i = 0; i < strips; i++) {
        int top = height * i / strips, bottom = height * (i + 1) / strips;
        gmm_strip strip = {stage, &job->scan, GMM_MAX(top - GMM_POOLING / 2, 0),
                           GMM_MIN(bottom + GMM_POOLING / 2, height), .inked = inked};
        gmm_strip_find_points(&strip);
        gmm_strip_gather(&strip);
        GMM_SIMD_CALL(gmm_strip_shade)(&strip, top, bottom);
        for (int y = top; y < bottom; y++) {
            expose_row(job, &strip, 2 * y);
            expose_row(job, &strip, 2 * y + 1);
            note_triangles(job, &strip, y);
        }
        gmm_strip_free(&strip);
    }
    free(inked);
}

static uint8_t alpha_of(const film *job, const exposure *pixel) {
    if (job->stage->desc->antialias)
        return gmm_byte(pixel->alpha);
    return pixel->triangle && pixel->sample == GMM_CENTRE_SAMPLE
               ? gmm_byte(pixel->alpha / pixel->cover)
               : 0;
}

/* The filter reaches pixels that have no sample of their own. They take a neighbour's. */
static gmm_surface surface_of(const film *job, int x, int y) {
    static const int AROUND[][2] = {{0, 0},   {-1, 0}, {1, 0},  {0, -1}, {0, 1},
                                    {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    gmm_rect area = job->scan.area;
    int from_x = 0, from_y = 0;
    for (size_t i = 0; i < GMM_COUNT(AROUND); i++) {
        from_x = GMM_CLAMP(x + AROUND[i][0], 0, area.width - 1),
        from_y = GMM_CLAMP(y + AROUND[i][1], 0, area.height - 1);
        if (pixel_at(job, from_x, from_y)->triangle)
            break;
    }
    const exposure *pixel = pixel_at(job, from_x, from_y);
    size_t triangle = GMM_MAX(pixel->triangle, 1) - 1;
    gmm_vec2 place = gmm_sample_place(pixel->sample);
    gmm_weights at = gmm_weights_at(job->scan.corners + 3 * triangle,
                                    (gmm_vec2){(float)from_x + place.x, (float)from_y + place.y});
    const gmm_model *model = job->stage->model;
    return gmm_surface_stored(
        gmm_fine_surface_at(model, &model->triangles[triangle], at, job->stage->eye));
}

static void develop_row(void *context, size_t row) {
    const film *job = context;
    const gmm_bake_desc *desc = job->stage->desc;
    gmm_view_axes axes = gmm_view_axes_of(&desc->camera);
    int y = (int)row - 1;
    for (int x = -1; x <= job->scan.area.width; x++) {
        const exposure *pixel = pixel_at(job, x, y);
        uint8_t alpha = alpha_of(job, pixel);
        if (!alpha)
            continue;
        gmm_surface surface = surface_of(job, x, y);
        surface.albedo = vec3_scale(surface.albedo, 1 - pixel->ink / pixel->cover);
        gmm_vec3 color = vec3_srgb_of(
            gmm_lights_develop(&desc->lights, vec3_scale(pixel->color, 1 / pixel->alpha)));
        gmm_texel_store(job->out, job->scan.area.x + x, job->scan.area.y + y, &surface,
                        gmm_surface_pixel(color, desc, alpha),
                        desc->antialias ? GMM_MAX(gmm_byte(pixel->cover), alpha) : 255,
                        pixel->ambient / pixel->cover, desc, &axes);
    }
}

static gmm_rect covered(const film *job) {
    gmm_rect rect = {0};
    for (int y = 0; y < job->area.height; y++)
        for (int x = 0; x < job->area.width; x++)
            if (alpha_of(job, &job->pixels[(size_t)y * job->area.width + x]))
                rect = gmm_rect_with(rect, job->area.x + x, job->area.y + y);
    return rect;
}

bool gmm_bake_hd(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc,
                 const gmm_sky *sky, gmm_pool *pool, gmm_error *err) {
    film job = {.out = out};
    if (!gmm_scan_through(&job.scan, model, &desc->camera, err))
        return false;
    gmm_rect area = job.scan.area;
    bool ok =
        GMM_MAX(area.width, area.height) <= GMM_HD_MAX_SIDE ||
        gmm_fail(err, "the sprite would be %dx%d pixels; in the HD style the limit is %d a side",
                 area.width, area.height, GMM_HD_MAX_SIDE);
    if (ok) {
        gmm_stage *stage = gmm_stage_new(model, desc, sky, pool);
        gmm_brdf_table_make(&stage->table);
        gmm_stage_light_patches(stage);
        job.stage = stage,
        job.area = (gmm_rect){area.x - 1, area.y - 1, area.width + 2, area.height + 2};
        job.pixels = GMM_NEW(exposure, (size_t)job.area.width * job.area.height);
        make_filter(&job);
        expose(&job);
        gmm_sprite_info info = gmm_texels_describe(model);
        gmm_sprite_add_layer(&info, "orm", GMM_LAYER_ID);
        ok = gmm_texels_create(out, info, covered(&job), err);
        gmm_pool_for(pool, ok ? job.area.height : 0, develop_row, &job);
        free(job.pixels);
        gmm_stage_free(stage);
    }
    gmm_scan_free(&job.scan);
    return ok;
}
