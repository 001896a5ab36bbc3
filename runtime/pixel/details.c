/* A triangle under a pixel wide is drawn as a line along its longest side, wherever no dot near it
   stands for it already. Shorter ones add up in the dots that they fall in. */
#include "pixel/canvas.h"

/* In pixels: the least length of a line, how far a thing stands out to be seen by its depth alone,
   and the least area of a speck. */
static const float LINE = 1.5F, PROUD = 1.5F, SPECK = 0.07F;
static const float CONTRAST = 0.22F;

typedef struct {
    gmm_dot dot;
    float area;
} speck;

typedef struct {
    const gmm_canvas *canvas;
    gmm_pixel *colors; /* of the triangles' middles; clear until needed */
    speck *specks;     /* for each dot */
} keeping;

static gmm_vec3 color_of(const keeping *job, int32_t triangle) {
    gmm_pixel *color = &job->colors[triangle];
    if (!color->a) {
        const gmm_model *model = job->canvas->model;
        const gmm_material *material = gmm_material_of(model, triangle);
        const uint8_t *shade = model->triangles[triangle].corners[0].shade;
        gmm_vec3 own =
            vec3_mul(gmm_pixel_rgb(material->color),
                     gmm_pixel_rgb((gmm_pixel){255 - shade[0], 255 - shade[1], 255 - shade[2], 0}));
        if (material->texture >= 0) {
            gmm_vec3 texel =
                gmm_pixel_rgb(gmm_texel_under(model, triangle, NULL, 1.0F / 3, 1.0F / 3));
            own = material->multiplies ? vec3_mul(own, texel) : texel;
        }
        *color = (gmm_pixel){gmm_byte(own.x), gmm_byte(own.y), gmm_byte(own.z), 255};
    }
    return gmm_pixel_rgb(*color);
}

/* By the plane of what the dot shows. */
static bool is_hidden(const gmm_canvas *canvas, const gmm_dot *own, const gmm_dot *there) {
    const gmm_vec3 *p = canvas->scan.corners + 3 * (size_t)there->triangle;
    gmm_vec3 normal = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
    float rise =
        (normal.x * (there->place.x - own->place.x) + normal.y * (there->place.y - own->place.y)) /
        normal.z * canvas->scale;
    return !(own->nearness >
             there->nearness + GMM_MIN(rise, PROUD) - GMM_SAME_PLANE * canvas->scale);
}

static bool is_missing(const keeping *job, const gmm_dot *own, const gmm_dot *there,
                       const int *steps, int count) {
    if (there->detail || (there->triangle >= 0 && (own->nearness < there->nearness - PROUD ||
                                                   there->triangle == own->triangle)))
        return false;
    for (int i = -1; i < count; i++) {
        const gmm_dot *other = i < 0 ? there : there + steps[i];
        if (other->triangle >= 0 && other->nearness > own->nearness - PROUD &&
            (there->triangle < 0 ||
             gmm_contrast(color_of(job, own->triangle), color_of(job, other->triangle)) < CONTRAST))
            return false;
    }
    return there->triangle < 0 || !is_hidden(job->canvas, own, there);
}

static gmm_dot *dot_under(const gmm_canvas *canvas, gmm_vec3 point) {
    gmm_rect area = canvas->scan.area;
    return gmm_dot_at(canvas, GMM_CLAMP((int)(point.x + 3e-3F), 0, area.width - 1),
                      GMM_CLAMP((int)(point.y + 3e-3F), 0, area.height - 1));
}

static gmm_dot dot_of(const gmm_canvas *canvas, size_t triangle, gmm_vec3 point) {
    return (gmm_dot){
        (int32_t)triangle, point.z * canvas->scale, {point.x, point.y}, -1, .detail = true};
}

/* One dot in each column, or in each row if the line is steep. */
static void draw_line(const keeping *job, size_t triangle, gmm_vec3 from, gmm_vec3 to) {
    const gmm_canvas *canvas = job->canvas;
    bool steep = fabsf(to.y - from.y) > 1.001F * fabsf(to.x - from.x);
    float start = steep ? from.y : from.x, end = steep ? to.y : to.x;
    const int across[] = {steep ? 1 : canvas->stride, steep ? -1 : -canvas->stride};
    for (int at = (int)(GMM_MIN(start, end) + 0.497F); (float)at + 0.503F < GMM_MAX(start, end);
         at++) {
        gmm_vec3 point = vec3_mix(from, to, ((float)at + 0.5F - start) / (end - start));
        gmm_dot own = dot_of(canvas, triangle, point), *there = dot_under(canvas, point);
        if (is_missing(job, &own, there, across, 2))
            *there = own;
    }
}

static void add_speck(const keeping *job, size_t triangle, gmm_vec3 middle, float area) {
    const gmm_canvas *canvas = job->canvas;
    int around[8];
    for (int way = 0; way < 8; way++)
        around[way] = gmm_dot_step(canvas, way);
    gmm_dot own = dot_of(canvas, triangle, middle), *there = dot_under(canvas, middle);
    if (!is_missing(job, &own, there, around, 8))
        return;
    speck *to = &job->specks[there - canvas->dots];
    to->dot = to->area == 0 || own.nearness > to->dot.nearness + 1e-3F ? own : to->dot;
    to->area += area;
}

static void try_triangle(const keeping *job, size_t index) {
    const gmm_canvas *canvas = job->canvas;
    const gmm_vec3 *p = canvas->scan.corners + 3 * index;
    const gmm_triangle *triangle = &canvas->model->triangles[index];
    const gmm_material *material = gmm_material_of(canvas->model, index);
    float twice = (p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[2].x - p[0].x) * (p[1].y - p[0].y),
          longest = 0;
    if (triangle->holdout || material->cutoff ||
        (twice <= 0 && (triangle->solid || material->one_sided)))
        return;
    int side = 0;
    for (int i = 0; i < 3; i++) {
        float x = p[(i + 1) % 3].x - p[i].x, y = p[(i + 1) % 3].y - p[i].y;
        if (x * x + y * y > 1.001F * longest)
            longest = x * x + y * y, side = i;
    }
    if (twice * twice >= longest)
        return;
    if (longest >= LINE * LINE)
        draw_line(job, index, p[side], p[(side + 1) % 3]);
    else
        add_speck(job, index, vec3_scale(vec3_add(p[0], vec3_add(p[1], p[2])), 1.0F / 3),
                  fabsf(twice) / 2);
}

/* The fullest dot of a patch is drawn, and so is the middle of a row of them, as of a rope. */
static bool is_drawn(const gmm_canvas *canvas, const speck *own) {
    float sum = own->area;
    unsigned filled = 0, fuller = 0;
    for (int way = 0; way < 8; way++) {
        int step = gmm_dot_step(canvas, way);
        sum += own[step].area;
        filled |= (unsigned)(own[step].area > 0) << way;
        fuller |= (unsigned)(own[step].area > own->area * (step < 0 ? 0.99F : 1 / 0.99F)) << way;
    }
    enum { RIGHT = 0x91, DOWN = 0x32, LEFT = 0x64, UP = 0xc8, LEVEL = 0x05, UPRIGHT = 0x0a };
    return sum >= SPECK && (!fuller || (filled & LEFT && filled & RIGHT && !(fuller & UPRIGHT)) ||
                            (filled & UP && filled & DOWN && !(fuller & LEVEL)));
}

void gmm_canvas_keep_details(const gmm_canvas *canvas) {
    keeping job = {canvas, GMM_NEW(gmm_pixel, canvas->model->triangle_count),
                   GMM_NEW(speck, canvas->count)};
    for (size_t i = 0; i < canvas->model->triangle_count; i++)
        try_triangle(&job, i);
    for (size_t i = 0; i < canvas->count; i++)
        if (job.specks[i].area > 0 && !canvas->dots[i].detail && is_drawn(canvas, &job.specks[i]))
            canvas->dots[i] = job.specks[i].dot;
    free(job.specks);
    free(job.colors);
}
