#include "light/field.h"

#include <string.h>

#include "core/hash.h"
#include "core/memory.h"

enum { BLUR_RADIUS = 4, BLUR_SPAN = 2 * BLUR_RADIUS + 1, BAND_ROWS = 4 * GMM_FIELD_BLOCK };
enum { MAX_SHARED_BYTES = 16 << 20 };
enum { LEAST_GAP = 3, FOOTING = 16 }; /* in levels */

static const float HILL_FOOTING = 0.25F;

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

static uint8_t level_of(float z, int levels) {
    return gmm_byte(z * (levels / 255.0F));
}

/* Part of a stamp as texels of the field, but with green inverted, so that merging is a maximum of
   bytes. The caller frees them. */
static gmm_pixel *raise_rows(const gmm_stamp *stamp, int levels, int first, int end) {
    int width = stamp->sprite->info.width;
    gmm_pixel *texels = GMM_NEW(gmm_pixel, (size_t)width * (end - first)), *texel = texels;
    for (int y = first; y < end; y++) {
        for (int x = 0; x < width; x++, texel++) {
            float under, top;
            if (!gmm_stamp_column(stamp, x, y, &under, &top) || !level_of(top, levels))
                continue;
            float ground = stamp->ground;
            uint8_t contact =
                gmm_byte(GMM_MIN((top - ground) / 0.4F, 1) * GMM_MIN(1 - (under - ground) / 2, 1));
            if (!level_of(under - ground, levels)) /* so that no ray slips under it on a hill */
                under = GMM_MIN(under, ground - HILL_FOOTING);
            *texel = (gmm_pixel){level_of(top, levels), 255 - level_of(under, levels), contact, 0};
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

/* Every field of a scene gives a stamp the same texels. */
static int texel_of(float at, float pivot, int first_tile) {
    return (int)floor((double)at * GMM_FIELD_TEXELS + 0.501) - (int)pivot -
           first_tile * GMM_FIELD_TEXELS;
}

/* Stamps of one sprite at one height are raised once for all. */
static placed_stamp *place_stamps(const gmm_stamp *stamps, size_t count, gmm_field_size tiles) {
    placed_stamp *placed = GMM_NEW(placed_stamp, count);
    gmm_map firsts = {0};
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const gmm_stamp *stamp = &stamps[i];
        const gmm_sprite_info *info = &stamp->sprite->info;
        uintptr_t sprite = (uintptr_t)stamp->sprite;
        float heights[] = {stamp->at.z, stamp->ground};
        gmm_hash key = gmm_hash_join(gmm_hash_bytes(&sprite, sizeof sprite),
                                     gmm_hash_bytes(heights, sizeof heights));
        placed_stamp *first = gmm_map_get(&firsts, key);
        if (!first) {
            gmm_map_set(&firsts, key, &placed[i]);
        } else if (!first->owns && bytes < MAX_SHARED_BYTES) {
            first->texels = raise_rows(stamp, tiles.levels, 0, info->height);
            first->owns = true;
            bytes += gmm_sprite_bytes(info);
        }
        gmm_rect place = {texel_of(stamp->at.x, info->pivot_x, tiles.left),
                          texel_of(stamp->at.y, info->pivot_y, tiles.back), info->width,
                          info->height};
        placed[i] = (placed_stamp){stamp, place, first ? first->texels : NULL, false};
    }
    gmm_map_free(&firsts);
    return placed;
}

static void keep_greater(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = GMM_MAX(to[i], from[i]);
}

static gmm_pixel wider_gap(gmm_pixel gap, int low, int high) {
    bool wider = high - low >= LEAST_GAP && high - low > gap.g - gap.r;
    return wider ? (gmm_pixel){(uint8_t)low, (uint8_t)high, 0, 0} : gap;
}

/* Whether adding the texels to the columns may make a gap, or fill one. */
static bool changes_gaps(const gmm_pixel *gaps, const gmm_pixel *columns, const gmm_pixel *added,
                         size_t count) {
    int any = 0;
    for (size_t i = 0; i < count; i++)
        any |= (added[i].r > 0) & (columns[i].r > 0) &
               ((gaps[i].g > 0) | (added[i].r + columns[i].g < 255) |
                (columns[i].r + added[i].g < 255));
    return any;
}

/* Each column keeps the widest gap that is left once the texel is added. Greens are inverted. */
static void keep_gaps(gmm_pixel *gaps, const gmm_pixel *columns, const gmm_pixel *added,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!added[i].r || !columns[i].r)
            continue;
        int top = added[i].r, under = 255 - added[i].g;
        gmm_pixel old = gaps[i], gap = wider_gap((gmm_pixel){0}, old.r, GMM_MIN(old.g, under));
        gap = wider_gap(gap, GMM_MAX(old.r, top), old.g);
        gaps[i] = wider_gap(wider_gap(gap, top, 255 - columns[i].g), columns[i].r, under);
    }
}

/* gaps are those of the band, which starts at the row `first`. */
static void merge_stamp(const gmm_image *field, gmm_pixel *gaps, const placed_stamp *placed,
                        int levels, int first, int end) {
    int band = first;
    gmm_rect at = placed->place;
    int left = GMM_MAX(at.x, 0), right = GMM_MIN(at.x + at.width, field->width);
    first = GMM_MAX(at.y, first);
    end = GMM_MIN(at.y + at.height, end);
    if (left >= right || first >= end)
        return;
    gmm_pixel *own =
        placed->texels ? NULL : raise_rows(placed->stamp, levels, first - at.y, end - at.y);
    const gmm_pixel *row =
        placed->texels ? placed->texels + (size_t)(first - at.y) * at.width : own;
    for (int y = first; y < end; y++, row += at.width) {
        gmm_pixel *columns = gmm_image_at(field, left, y);
        gmm_pixel *between = gaps + (size_t)(y - band) * field->width + left;
        if (changes_gaps(between, columns, &row[left - at.x], right - left))
            keep_gaps(between, columns, &row[left - at.x], right - left);
        keep_greater((uint8_t *)columns, (const uint8_t *)&row[left - at.x],
                     (right - left) * sizeof *row);
    }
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
    int levels;
    gmm_pixel **gaps; /* for each band, or NULL if it has none */
} building;

static int band_end(const building *job, size_t band) {
    return GMM_MIN((int)(band + 1) * BAND_ROWS, job->field.height);
}

static void merge_band(void *context, size_t band) {
    const building *job = context;
    const gmm_image *field = &job->field;
    int first = (int)band * BAND_ROWS, end = band_end(job, band);
    size_t area = (size_t)field->width * (end - first);
    gmm_pixel *gaps = GMM_NEW(gmm_pixel, area);
    for (size_t i = 0; i < job->count; i++)
        merge_stamp(field, gaps, &job->stamps[i], job->levels, first, end);
    uint8_t any = 0;
    for (size_t i = 0; i < area; i++)
        any |= gaps[i].g;
    if (any)
        job->gaps[band] = gaps;
    else
        free(gaps);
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

/* Gives the field its second layer if any band has gaps, and frees them. */
static void attach_gaps(gmm_sprite *field, const building *job, size_t bands) {
    size_t area = gmm_image_area(&job->field), width = job->field.width;
    for (size_t band = 0; band < bands; band++) {
        if (!job->gaps[band])
            continue;
        if (field->info.layer_count == 1) {
            gmm_sprite_add_layer(&field->info, "gaps", field->info.layers[0].kind);
            field->pixels = gmm_realloc(field->pixels, 2 * area, sizeof(gmm_pixel));
            memset(field->pixels + area, 0, area * sizeof(gmm_pixel));
        }
        memcpy(field->pixels + area + band * BAND_ROWS * width, job->gaps[band],
               (band_end(job, band) - band * BAND_ROWS) * width * sizeof(gmm_pixel));
        free(job->gaps[band]);
    }
    free((void *)job->gaps);
}

bool gmm_field_build(gmm_sprite *field, gmm_field_size tiles, const gmm_stamp *stamps, size_t count,
                     gmm_pool *pool, gmm_error *err) {
    if (!gmm_sprite_create(field, (int64_t)tiles.width * GMM_FIELD_TEXELS,
                           (int64_t)tiles.depth * GMM_FIELD_TEXELS, err))
        return false;
    field->info.z1 = 255.0F / tiles.levels;
    field->info.pivot_x = (float)(-tiles.left * GMM_FIELD_TEXELS);
    field->info.pivot_y = (float)(-tiles.back * GMM_FIELD_TEXELS);
    gmm_image image = gmm_sprite_layer(field, 0);
    size_t stride = image.width, size = stride * (image.height + 2 * BLUR_RADIUS);
    size_t bands = (image.height + BAND_ROWS - 1) / BAND_ROWS;
    uint8_t *planes = GMM_NEW(uint8_t, 2 * size), *first = planes + BLUR_RADIUS * stride;
    placed_stamp *placed = place_stamps(stamps, count, tiles);
    building job = {image,  placed,       count,
                    stride, first,        first + size,
                    false,  tiles.levels, GMM_NEW(gmm_pixel *, bands)};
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
    attach_gaps(field, &job, bands);
    return true;
}

gmm_field_view gmm_field_of(const gmm_sprite *sprite) {
    float highest = GMM_CLAMP(sprite->info.z1, 255.0F / GMM_FIELD_LEVELS, 255);
    return (gmm_field_view){gmm_sprite_layer(sprite, 0),
                            sprite->info.layer_count > 1 ? gmm_sprite_layer(sprite, 1).pixels
                                                         : NULL,
                            floorf(255 / highest + 0.5F),
                            vec3(sprite->info.pivot_x / -GMM_FIELD_TEXELS,
                                 sprite->info.pivot_y / -GMM_FIELD_TEXELS, 0)};
}

/* Whether a ray that goes from z to next within a column meets it, and if so at which height. */
static bool meets_column(const gmm_field_view *field, size_t index, float z, float next,
                         float *height) {
    gmm_pixel column = field->columns.pixels[index];
    float low = GMM_MIN(z, next), high = GMM_MAX(z, next), under = column.g ? column.g : -FOOTING;
    if (low > column.r || high < under)
        return false;
    gmm_pixel gap = field->gaps ? field->gaps[index] : (gmm_pixel){0};
    bool in_gap = z > gap.r && z < gap.g;
    *height = !in_gap ? GMM_CLAMP(z, under, column.r) : next < z ? gap.r : gap.g;
    return !(low > gap.r && high < gap.g);
}

float gmm_field_trace(const gmm_field_view *whole, gmm_ray ray) {
    const gmm_image *field = &whole->columns;
    const float NUDGE = 1e-3F; /* tiles; it carries a step over the edge that it has reached */
    gmm_vec3 scale = vec3(GMM_FIELD_TEXELS, GMM_FIELD_TEXELS, whole->levels);
    gmm_vec3 from = vec3_sub(ray.from, whole->corner);
    ray.from = from = vec3_mul(from, scale);
    gmm_vec3 way = ray.direction = vec3_mul(ray.direction, scale);
    if (!gmm_ray_clip(&ray, vec3(0, 0, -FOOTING), vec3(field->width, field->height, 255)))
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
        bool above = at.z > texel.a || !texel.a;
        int span = above ? GMM_FIELD_BLOCK : 1;
        float to_x = ((x & -span) + ahead_x * span - at.x) * per_x;
        float to_y = ((y & -span) + ahead_y * span - at.y) * per_y;
        float step = GMM_MIN(to_x, to_y);
        if (above) {
            step = texel.a ? GMM_MIN(step, (texel.a - at.z) * per_z) : step;
        } else if (texel.r) {
            float height;
            if (meets_column(whole, (size_t)y * field->width + x, at.z, at.z + way.z * step,
                             &height))
                return t + (height - at.z) / (way.z != 0 ? way.z : 1);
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

typedef struct {
    const gmm_ray_sheet *sheet;
    float *stops;
    float lead, rise;
    int stopped_low, stopped_high; /* a run of rays that have all stopped */
} sheet_walk;

/* The rays from low up to high meet a top, and what is under it, while the first crosses a texel.
 */
static inline void stop_rays(sheet_walk *walk, int low, int high, float top, float enter) {
    float fall = walk->sheet->direction.z, rise = walk->rise;
    for (int i = low; i < high; i++) {
        if (i >= walk->stopped_low && i < walk->stopped_high)
            i = walk->stopped_high - 1;
        else if (walk->stops[i] == INFINITY)
            walk->stops[i] = GMM_MAX(enter, (top - i * rise) / fall) - i * walk->lead;
    }
    bool joins = low <= walk->stopped_high && high >= walk->stopped_low;
    walk->stopped_low = joins ? GMM_MIN(low, walk->stopped_low) : low;
    walk->stopped_high = joins ? GMM_MAX(high, walk->stopped_high) : high;
}

void gmm_field_trace_sheet(float *stops, const gmm_field_view *whole, const gmm_ray_sheet *sheet) {
    const gmm_image *field = &whole->columns;
    for (int i = 0; i < sheet->count; i++)
        stops[i] = INFINITY;
    gmm_vec3 down = sheet->direction;
    gmm_vec3 from = vec3_scale(vec3_sub(sheet->first, whole->corner), GMM_FIELD_TEXELS);
    gmm_vec3 way = vec3_scale(vec3(down.x, down.y, 0), GMM_FIELD_TEXELS);
    gmm_ray track = {vec3(from.x, from.y, 0), way, -1e9F, 1e9F};
    if (!gmm_ray_clip(&track, vec3(0, 0, 0), vec3(field->width, field->height, 1)))
        return;

    gmm_sheet_steps steps = gmm_sheet_steps_of(sheet);
    float lead = steps.lead, rise = steps.rise;
    ptrdiff_t index = 0;
    float t = track.near;
    gmm_axis_walk x = gmm_axis_start(from.x, way.x, t, field->width, 1, &index);
    gmm_axis_walk y = gmm_axis_start(from.y, way.y, t, field->height, field->width, &index);
    sheet_walk walk = {sheet, stops, lead, rise, 0, 0};
    float level = 1 / whole->levels, base = sheet->first.z, per_rise = 1 / rise;
    int count = sheet->count;
    for (bool inside = true; inside;) {
        ptrdiff_t here = index;
        gmm_pixel texel = field->pixels[here];
        float enter = t;
        inside = gmm_axis_step(x.next <= y.next ? &x : &y, &t, &index);
        if (!texel.r)
            continue;
        float top = texel.r * level - base, above = top - t * down.z;
        if (above <= 0) /* it is under the lowest ray */
            continue;
        float entry = base + enter * down.z; /* the first ray's height */
        if (-entry >= count * rise)
            break; /* the highest ray is under the ground */
        int low = ceiling_within((texel.g * level - entry) * per_rise, count);
        int high = ceiling_within(above * per_rise, count);
        if (low >= walk.stopped_low && high <= walk.stopped_high)
            continue;
        gmm_pixel gap = whole->gaps ? whole->gaps[here] : (gmm_pixel){0};
        if (gap.g) {
            stop_rays(&walk, ceiling_within((gap.g * level - entry) * per_rise, count), high, top,
                      enter);
            top = gap.r * level - base;
            high = ceiling_within((top - t * down.z) * per_rise, count);
        }
        stop_rays(&walk, low, high, top, enter);
    }
}
