#include "light/field.h"

#include "core/memory.h"

enum { BLUR_RADIUS = 4, BLUR_SPAN = 2 * BLUR_RADIUS + 1, BAND_ROWS = 4 * GMM_FIELD_BLOCK };

bool gmm_stamp_column(const gmm_stamp *stamp, int x, int y, float *under, float *top) {
    const gmm_sprite_info *info = &stamp->sprite->info;
    if (x < 0 || y < 0 || x >= info->width || y >= info->height)
        return false;
    gmm_pixel texel = stamp->sprite->pixels[(size_t)y * info->width + x];
    float lowest = stamp->at.z + info->z0, step = (info->z1 - info->z0) / 255;
    *top = lowest + texel.r * step;
    *under = lowest + texel.g * step;
    return texel.a > 0;
}

static uint8_t level_of(float z) {
    return gmm_byte(z * (GMM_FIELD_LEVELS / 255.0F));
}

static void merge_stamp(const gmm_image *field, const gmm_stamp *stamp, int first, int end) {
    const gmm_sprite_info *info = &stamp->sprite->info;
    int left = (int)floorf((stamp->at.x + GMM_FIELD_MARGIN) * GMM_FIELD_TEXELS + 0.501F) -
               (int)info->pivot_x;
    int back = (int)floorf((stamp->at.y + GMM_FIELD_MARGIN) * GMM_FIELD_TEXELS + 0.501F) -
               (int)info->pivot_y;
    for (int y = GMM_MAX(back, first); y < GMM_MIN(back + info->height, end); y++) {
        for (int x = GMM_MAX(left, 0); x < GMM_MIN(left + info->width, field->width); x++) {
            float under, top;
            if (!gmm_stamp_column(stamp, x - left, y - back, &under, &top) || !level_of(top))
                continue;
            gmm_pixel *texel = gmm_image_at(field, x, y);
            uint8_t contact = gmm_byte(GMM_MIN(top / 0.4F, 1) * GMM_MIN(1 - under / 2, 1));
            texel->g = texel->r ? GMM_MIN(texel->g, level_of(under)) : level_of(under);
            texel->r = GMM_MAX(texel->r, level_of(top));
            texel->b = GMM_MAX(texel->b, contact);
        }
    }
}

/* A box blur along the rows (step 1) or the columns. */
static void blur_row(uint8_t *restrict to, const uint8_t *from, size_t width, ptrdiff_t step) {
    for (size_t x = 0; x < width; x++) {
        uint16_t sum = BLUR_RADIUS;
#pragma GCC unroll 9
        for (ptrdiff_t i = -BLUR_RADIUS; i <= BLUR_RADIUS; i++)
            sum += (from + i * step)[x];
        to[x] = (uint8_t)(sum / BLUR_SPAN);
    }
}

static void mark_block(const gmm_image *field, int left, int back) {
    int right = GMM_MIN(left + GMM_FIELD_BLOCK, field->width);
    int front = GMM_MIN(back + GMM_FIELD_BLOCK, field->height);
    uint8_t highest = 0;
    for (int y = back; y < front; y++)
        for (int x = left; x < right; x++)
            highest = GMM_MAX(highest, gmm_image_at(field, x, y)->r);
    for (int y = back; y < front; y++)
        for (int x = left; x < right; x++)
            gmm_image_at(field, x, y)->a = highest;
}

/* The field is made in bands of rows, in three passes: a band's blur reads its neighbours. */
typedef struct {
    gmm_image field;
    const gmm_stamp *stamps;
    size_t count, stride;
    uint8_t *from, *to; /* planes of contact, with rows of zeros before and after */
} building;

static int band_end(const building *job, size_t band) {
    return GMM_MIN((int)(band + 1) * BAND_ROWS, job->field.height);
}

static void merge_band(void *context, size_t band) {
    const building *job = context;
    const gmm_image *field = &job->field;
    int first = (int)band * BAND_ROWS, end = band_end(job, band);
    for (size_t i = 0; i < job->count; i++)
        merge_stamp(field, &job->stamps[i], first, end);
    for (int y = first; y < end; y++)
        for (int x = 0; x < field->width; x++)
            job->from[y * job->stride + x] = gmm_image_at(field, x, y)->b;
    for (int y = first; y < end; y += GMM_FIELD_BLOCK)
        for (int x = 0; x < field->width; x += GMM_FIELD_BLOCK)
            mark_block(field, x, y);
}

/* Blurs one plane into the other, and keeps the result in the field. */
static void blur_band(void *context, size_t band) {
    const building *job = context;
    size_t width = job->field.width;
    uint8_t *row = GMM_NEW(uint8_t, width + 2 * BLUR_RADIUS);
    for (int y = (int)band * BAND_ROWS; y < band_end(job, band); y++) {
        uint8_t *blurred = job->to + y * job->stride;
        blur_row(row + BLUR_RADIUS, job->from + y * job->stride, width, (ptrdiff_t)job->stride);
        blur_row(blurred, row + BLUR_RADIUS, width, 1);
        for (int x = 0; x < job->field.width; x++)
            gmm_image_at(&job->field, x, y)->b = blurred[x];
    }
    free(row);
}

bool gmm_field_build(gmm_sprite *field, int width, int depth, const gmm_stamp *stamps, size_t count,
                     gmm_pool *pool, gmm_error *err) {
    if (!gmm_sprite_create(field, (int64_t)(width + 2 * GMM_FIELD_MARGIN) * GMM_FIELD_TEXELS,
                           (int64_t)(depth + 2 * GMM_FIELD_MARGIN) * GMM_FIELD_TEXELS, err))
        return false;
    gmm_image image = gmm_sprite_layer(field, 0);
    size_t stride = image.width, size = stride * (image.height + 2 * BLUR_RADIUS);
    size_t bands = (image.height + BAND_ROWS - 1) / BAND_ROWS;
    uint8_t *planes = GMM_NEW(uint8_t, 2 * size), *first = planes + BLUR_RADIUS * stride;
    building job = {image, stamps, count, stride, first, first + size};
    gmm_pool_for(pool, bands, merge_band, &job);
    gmm_pool_for(pool, bands, blur_band, &job);
    job.from = job.to;
    job.to = first;
    gmm_pool_for(pool, bands, blur_band, &job);
    free(planes);
    return true;
}

float gmm_field_trace(const gmm_image *field, gmm_ray ray) {
    const float NUDGE = 1e-3F; /* tiles; it carries a step over the edge that it has reached */
    gmm_vec3 scale = vec3(GMM_FIELD_TEXELS, GMM_FIELD_TEXELS, GMM_FIELD_LEVELS);
    gmm_vec3 from = vec3_add(ray.from, vec3(GMM_FIELD_MARGIN, GMM_FIELD_MARGIN, 0));
    ray.from = from = vec3_mul(from, scale);
    gmm_vec3 way = ray.direction = vec3_mul(ray.direction, scale);
    if (!gmm_ray_clip(&ray, vec3(0, 0, 0), vec3(field->width, field->height, 255)))
        return INFINITY;
    int ahead_x = way.x >= 0, ahead_y = way.y >= 0;
    float per_x = (ahead_x ? 1 : -1) / GMM_MAX(fabsf(way.x), 1e-9F);
    float per_y = (ahead_y ? 1 : -1) / GMM_MAX(fabsf(way.y), 1e-9F);
    float per_z = 1 / GMM_MIN(way.z, -1e-9F);
    for (float t = ray.near + NUDGE; t < ray.far;) { // NOLINT(clang-analyzer-security.*)
        gmm_vec3 at = vec3_step(from, way, t);
        int x = GMM_CLAMP((int)at.x, 0, field->width - 1);
        int y = GMM_CLAMP((int)at.y, 0, field->height - 1);
        gmm_pixel texel = *gmm_image_at(field, x, y);
        /* Above everything in the block, the ray goes to its side or down to its highest top. */
        bool above = at.z > texel.a;
        int span = above ? GMM_FIELD_BLOCK : 1;
        float to_x = ((x & -span) + ahead_x * span - at.x) * per_x;
        float to_y = ((y & -span) + ahead_y * span - at.y) * per_y;
        float step = GMM_MIN(to_x, to_y);
        if (above) {
            step = GMM_MIN(step, (texel.a - at.z) * per_z);
        } else if (texel.r) {
            float next = at.z + way.z * step;
            if (GMM_MIN(at.z, next) <= texel.r && GMM_MAX(at.z, next) >= texel.g)
                return t + (GMM_CLAMP(at.z, texel.g, texel.r) - at.z) / (way.z != 0 ? way.z : 1);
        }
        t += GMM_MAX(step, 0) + NUDGE;
    }
    return INFINITY;
}

void gmm_field_trace_sheet(float *stops, const gmm_image *field, const gmm_ray_sheet *sheet) {
    for (int i = 0; i < sheet->count; i++)
        stops[i] = INFINITY;
    gmm_vec3 down = sheet->direction, corner = vec3(GMM_FIELD_MARGIN, GMM_FIELD_MARGIN, 0);
    gmm_vec3 from = vec3_scale(vec3_add(sheet->first, corner), GMM_FIELD_TEXELS);
    gmm_vec3 way = vec3_scale(vec3(down.x, down.y, 0), GMM_FIELD_TEXELS);
    gmm_ray track = {vec3(from.x, from.y, 0), way, -1e9F, 1e9F};
    if (!gmm_ray_clip(&track, vec3(0, 0, 0), vec3(field->width, field->height, 1)))
        return;

    /* Where the first ray is at t, ray i is at its own t - i lead, and i rise higher. */
    float lead = (sheet->spacing.x * down.x + sheet->spacing.y * down.y) /
                 (down.x * down.x + down.y * down.y);
    float rise = sheet->spacing.z - lead * down.z;
    ptrdiff_t index = 0;
    float t = track.near;
    gmm_axis_walk x = gmm_axis_start(from.x, way.x, t, field->width, 1, &index);
    gmm_axis_walk y = gmm_axis_start(from.y, way.y, t, field->height, field->width, &index);
    int stopped_low = 0, stopped_high = 0; /* a run of rays that have all stopped */
    for (bool inside = true; inside;) {
        gmm_pixel texel = field->pixels[index];
        float enter = t;
        inside = gmm_axis_step(x.next <= y.next ? &x : &y, &t, &index);
        if (!texel.r)
            continue;
        float top = texel.r * (1.0F / GMM_FIELD_LEVELS) - sheet->first.z;
        float under = texel.g * (1.0F / GMM_FIELD_LEVELS) - sheet->first.z;
        int low = (int)ceilf(GMM_CLAMP((under - enter * down.z) / rise, 0, sheet->count));
        int high = (int)ceilf(GMM_CLAMP((top - t * down.z) / rise, 0, sheet->count));
        for (int i = low; i < high; i++) {
            if (i >= stopped_low && i < stopped_high)
                i = stopped_high - 1;
            else if (stops[i] == INFINITY)
                stops[i] = GMM_MAX(enter, (top - i * rise) / down.z) - i * lead;
        }
        bool joins = low <= stopped_high && high >= stopped_low;
        stopped_low = joins ? GMM_MIN(low, stopped_low) : low;
        stopped_high = joins ? GMM_MAX(high, stopped_high) : high;
    }
}
