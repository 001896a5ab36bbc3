#include "light/field.h"

#include "core/hash.h"
#include "core/memory.h"

enum { BLUR_RADIUS = 4, BLUR_SPAN = 2 * BLUR_RADIUS + 1, BAND_ROWS = 4 * GMM_FIELD_BLOCK };
enum { MAX_SHARED_BYTES = 16 << 20 };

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

/* Part of a stamp as texels of the field, but with green inverted, so that merging is a maximum of
   bytes. The caller frees them. */
static gmm_pixel *raise_rows(const gmm_stamp *stamp, int first, int end) {
    int width = stamp->sprite->info.width;
    gmm_pixel *texels = GMM_NEW(gmm_pixel, (size_t)width * (end - first)), *texel = texels;
    for (int y = first; y < end; y++) {
        for (int x = 0; x < width; x++, texel++) {
            float under, top;
            if (!gmm_stamp_column(stamp, x, y, &under, &top) || !level_of(top))
                continue;
            uint8_t contact = gmm_byte(GMM_MIN(top / 0.4F, 1) * GMM_MIN(1 - under / 2, 1));
            *texel = (gmm_pixel){level_of(top), 255 - level_of(under), contact, 0};
        }
    }
    return texels;
}

typedef struct {
    const gmm_stamp *stamp;
    gmm_rect place;
    gmm_pixel *texels; /* NULL unless it shares them */
    bool owns;
} placed_stamp;

static int texel_of(float at, float pivot) {
    return (int)floorf((at + GMM_FIELD_MARGIN) * GMM_FIELD_TEXELS + 0.501F) - (int)pivot;
}

/* Stamps of one sprite at one height are raised once for all. */
static placed_stamp *place_stamps(const gmm_stamp *stamps, size_t count) {
    placed_stamp *placed = GMM_NEW(placed_stamp, count);
    gmm_map firsts = {0};
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const gmm_stamp *stamp = &stamps[i];
        const gmm_sprite_info *info = &stamp->sprite->info;
        uintptr_t sprite = (uintptr_t)stamp->sprite;
        gmm_hash key = gmm_hash_join(gmm_hash_bytes(&sprite, sizeof sprite),
                                     gmm_hash_bytes(&stamp->at.z, sizeof stamp->at.z));
        placed_stamp *first = gmm_map_get(&firsts, key);
        if (!first) {
            gmm_map_set(&firsts, key, &placed[i]);
        } else if (!first->owns && bytes < MAX_SHARED_BYTES) {
            first->texels = raise_rows(stamp, 0, info->height);
            first->owns = true;
            bytes += gmm_sprite_bytes(info);
        }
        gmm_rect place = {texel_of(stamp->at.x, info->pivot_x),
                          texel_of(stamp->at.y, info->pivot_y), info->width, info->height};
        placed[i] = (placed_stamp){stamp, place, first ? first->texels : NULL, false};
    }
    gmm_map_free(&firsts);
    return placed;
}

static void keep_greater(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = GMM_MAX(to[i], from[i]);
}

static void merge_stamp(const gmm_image *field, const placed_stamp *placed, int first, int end) {
    gmm_rect at = placed->place;
    int left = GMM_MAX(at.x, 0), right = GMM_MIN(at.x + at.width, field->width);
    first = GMM_MAX(at.y, first);
    end = GMM_MIN(at.y + at.height, end);
    if (left >= right || first >= end)
        return;
    gmm_pixel *own = placed->texels ? NULL : raise_rows(placed->stamp, first - at.y, end - at.y);
    const gmm_pixel *row =
        placed->texels ? placed->texels + (size_t)(first - at.y) * at.width : own;
    for (int y = first; y < end; y++, row += at.width)
        keep_greater((uint8_t *)gmm_image_at(field, left, y), (const uint8_t *)&row[left - at.x],
                     (right - left) * sizeof *row);
    free(own);
}

/* Turns green the right way up again, and copies the contact shadow out. */
static void settle_row(gmm_pixel *restrict row, uint8_t *restrict contact, size_t width) {
    for (size_t x = 0; x < width; x++) {
        gmm_pixel texel = row[x];
        row[x] = (gmm_pixel){texel.r, texel.r ? 255 - texel.g : 0, texel.b, 0};
        contact[x] = texel.b;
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
    for (int y = back; highest && y < front; y++) {
        gmm_pixel *row = gmm_image_at(field, 0, y);
        for (int x = left; x < right; x++)
            row[x].a = highest;
    }
}

/* The field is made in bands of rows, in three passes: a band's blur reads its neighbours. */
typedef struct {
    gmm_image field;
    const placed_stamp *stamps;
    size_t count, stride;
    uint8_t *from, *to; /* planes of contact, with rows of zeros before and after */
    bool last;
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
        settle_row(gmm_image_at(field, 0, y), job->from + y * job->stride, field->width);
    for (int y = first; y < end; y += GMM_FIELD_BLOCK)
        for (int x = 0; x < field->width; x += GMM_FIELD_BLOCK)
            mark_block(field, x, y);
}

/* Blurs one plane into the other, and keeps the last result in the field. */
static void blur_band(void *context, size_t band) {
    const building *job = context;
    size_t width = job->field.width;
    uint8_t *row = GMM_NEW(uint8_t, width + 2 * BLUR_RADIUS);
    for (int y = (int)band * BAND_ROWS; y < band_end(job, band); y++) {
        uint8_t *blurred = job->to + y * job->stride;
        blur_row(row + BLUR_RADIUS, job->from + y * job->stride, width, (ptrdiff_t)job->stride);
        blur_row(blurred, row + BLUR_RADIUS, width, 1);
        gmm_pixel *texels = gmm_image_at(&job->field, 0, y);
        for (size_t x = 0, end = job->last ? width : 0; x < end; x++)
            texels[x].b = blurred[x];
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
    placed_stamp *placed = place_stamps(stamps, count);
    building job = {image, placed, count, stride, first, first + size, false};
    gmm_pool_for(pool, bands, merge_band, &job);
    for (size_t i = 0; i < count; i++)
        if (placed[i].owns)
            free(placed[i].texels);
    free(placed);
    gmm_pool_for(pool, bands, blur_band, &job);
    job.from = job.to;
    job.to = first;
    job.last = true;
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

/* Without SSE4, ceilf is slow. */
static int ceiling_within(float value, int most) {
    float within = GMM_CLAMP(value, 0, most);
    return (int)within + ((float)(int)within < within);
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
        float above = top - t * down.z, below = under - enter * down.z;
        if (above <= 0) /* it is under the lowest ray */
            continue;
        if (-sheet->first.z - enter * down.z >= sheet->count * rise)
            break; /* the highest ray is under the ground */
        int low = ceiling_within(below / rise, sheet->count);
        int high = ceiling_within(above / rise, sheet->count);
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
