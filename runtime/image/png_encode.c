/* Rows are filtered here, in stripes side by side, because libdeflate packs one whole buffer
   several times as fast as libpng's zlib stream. The frames of clips and shaders come in hundreds,
   and go to deflaters that are several times as fast again: gmm's own, or ISA-L, whose bytes depend
   on the processor. */
#include "image/png.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

#include "deflate/quick.h"
#include "image/deflate.h"
#include "image/png_filter.h"
#include "image/png_form.h"

enum {
    STRIPE_BYTES = 256 << 10,
    TRIAL_ROWS = 4,
    TRIAL_SHARE = 32,
    LEAST_TRIALS = 4,
    PART_TRIALS = 2
};
/* Level 6 saves 4% more, and makes packing a fifth slower. */
enum { LEVEL = 4, TRIAL_LEVEL = 2 };
/* In a large opaque picture that needs filters, such as a film's frame, a longer search for repeats
   takes two or three times as long and saves 3 to 11%. */
enum { FRAME_BYTES = 512 << 10, FRAME_LEVEL = 1 };
/* The quick deflaters are fed bands that stay in the processor's cache. */
enum { BAND_BYTES = 128 << 10 };
/* To try every filter on every row would take half as long as gmm's own deflater does. */
enum { CHOICE_ROWS = 16 };
/* ISA-L takes twice as long as gmm's own deflater, but finds short matches. They can pay only
   where a byte takes many bits, as in tinted noise, and must save so many hundredths. */
enum { DEAR_TOKEN_BITS = 3, LEAST_SAVING = 4 };
/* With more shades than this, an index takes a byte, and so is no shorter than the grey. */
enum { FEW_GREYS = 16 };

/* Pixel art repeats exactly and packs best unfiltered; painted art needs the best filter a row. */
typedef enum { UNFILTERED, ADAPTIVE, STRATEGIES } strategy;
typedef enum { LIBDEFLATE, OWN, ISAL } deflater;

typedef struct {
    const gmm_image *image; /* all that the plan covers, or a part */
    gmm_png_plan plan;
    uint8_t *indices;
    deflater deflater;
    bool inside; /* it is a part, and so the row above its first is unknown */
    size_t trial_sizes[STRATEGIES], trial_tokens;
    strategy chosen;
    size_t stripe_rows;
    uint8_t *rows;
} encoder;

static int type_for(bool few_colors, bool opaque) {
    return few_colors ? GMM_PNG_INDEXED : opaque ? GMM_PNG_RGB : GMM_PNG_RGBA;
}

/* Of the filters before end, the one whose residuals are least in sum, as the PNG specification
   suggests. */
static uint32_t filter_best(const encoder *job, uint8_t *to, uint8_t *spare, const uint8_t *row,
                            const uint8_t *above, int end) {
    size_t size = gmm_png_stride(&job->plan) - 1, unit = gmm_png_unit(&job->plan);
    uint32_t least = GMM_SIMD_CALL(gmm_png_filter)(to + 1, row, above, size, unit, GMM_PNG_SUB);
    to[0] = GMM_PNG_SUB;
    for (int filter = GMM_PNG_UP; least && filter < end; filter++) {
        uint32_t sum = GMM_SIMD_CALL(gmm_png_filter)(spare, row, above, size, unit, filter);
        if (sum < least) {
            least = sum;
            to[0] = (uint8_t)filter;
            memcpy(to + 1, spare, size);
        }
    }
    return least;
}

/* With the filter of the row before. False if that leaves an eighth more than it did when chosen.
 */
static bool filter_again(const encoder *job, uint8_t *to, const uint8_t *row, const uint8_t *above,
                         uint32_t least) {
    size_t stride = gmm_png_stride(&job->plan), unit = gmm_png_unit(&job->plan);
    *to = *(to - stride);
    return GMM_SIMD_CALL(gmm_png_filter)(to + 1, row, above, stride - 1, unit, *to) <=
           least + least / 8;
}

/* Filters need zeros before a row. In a cut-out, the end of the row above supplies them. */
static const uint8_t *row_in(const encoder *job, uint8_t *room, size_t y) {
    const gmm_pixel *own = gmm_image_at(job->image, 0, (int)y);
    if (job->plan.type == GMM_PNG_RGBA && y && !memcmp(own - 1, &(gmm_pixel){0}, sizeof *own))
        return (const uint8_t *)own;
    gmm_png_store_row(room, &job->plan, job->image, job->indices, y);
    return room;
}

static void filter_rows(const encoder *job, strategy how, uint8_t *to, size_t first, size_t count) {
    size_t stride = gmm_png_stride(&job->plan), unit = gmm_png_unit(&job->plan),
           room = stride + unit;
    if (how == UNFILTERED) {
        for (size_t i = 0; i < count; i++, to += stride) {
            to[0] = GMM_PNG_NONE;
            gmm_png_store_row(to + 1, &job->plan, job->image, job->indices, first + i);
        }
        return;
    }
    uint8_t *lines = gmm_alloc(3, room), *both[] = {lines + unit, lines + room + unit};
    const uint8_t *above = first ? row_in(job, both[0], first - 1) : both[0];
    size_t between = job->deflater == OWN ? CHOICE_ROWS : 1;
    uint32_t least = 0;
    for (size_t i = 0; i < count; i++, to += stride) {
        const uint8_t *row = row_in(job, both[1 - i % 2], first + i);
        if (i % between == 0 || !filter_again(job, to, row, above, least))
            least = filter_best(job, to, lines + 2 * room, row, above,
                                job->inside && first + i == 0 ? GMM_PNG_UP : GMM_PNG_FILTERS);
        above = row;
    }
    free(lines);
}

GMM_SPOILS_VECTORS static void deflate_more(struct isal_zstream *stream) {
    isal_deflate(stream);
}

typedef struct {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
} isal_deflater;

static isal_deflater *open_isal(void) {
    isal_deflater *z = gmm_realloc(NULL, 1, sizeof *z);
    isal_deflate_init(&z->stream);
    z->stream.level = 1;
    z->stream.level_buf = z->tables;
    z->stream.level_buf_size = sizeof z->tables;
    z->stream.gzip_flag = IGZIP_ZLIB;
    return z;
}

static void add_to_isal(gmm_buffer *out, isal_deflater *z, uint8_t *bytes, size_t size, bool last) {
    z->stream.next_in = bytes;
    z->stream.avail_in = (uint32_t)size;
    z->stream.end_of_stream = last;
    do {
        out->data = gmm_reserve(out->data, &out->capacity, out->size + BAND_BYTES, 1);
        z->stream.next_out = out->data + out->size;
        z->stream.avail_out = BAND_BYTES;
        deflate_more(&z->stream);
        out->size += BAND_BYTES - z->stream.avail_out;
    } while (z->stream.avail_in || (last && z->stream.internal_state.state != ZSTATE_END));
}

static gmm_quick_deflater *open_own(gmm_buffer *out, const encoder *job) {
    return gmm_quick_open(out, gmm_png_stride(&job->plan), gmm_png_unit(&job->plan));
}

/* Deflates a few bands from all over the image. */
static void run_trial(void *context, size_t how) {
    encoder *job = context;
    size_t height = job->image->height, rows = GMM_MIN(height, TRIAL_ROWS);
    size_t least = job->inside ? PART_TRIALS : LEAST_TRIALS,
           size = rows * gmm_png_stride(&job->plan);
    size_t bands = GMM_MIN(GMM_MAX(height / rows / TRIAL_SHARE, least), height / rows);
    uint8_t *bytes = gmm_realloc(NULL, bands * size + GMM_QUICK_SLACK, 1);
    for (size_t i = 0; i < bands; i++)
        filter_rows(job, how, bytes + i * size, (2 * i + 1) * (height - rows) / (2 * bands), rows);
    gmm_buffer packed = {0};
    if (job->deflater == OWN) {
        gmm_quick_deflater *z = open_own(&packed, job);
        gmm_quick_add(z, bytes, bands * rows);
        job->trial_tokens = gmm_quick_close(z);
    } else if (job->deflater == ISAL) {
        isal_deflater *z = open_isal();
        add_to_isal(&packed, z, bytes, bands * size, true);
        free(z);
    } else {
        gmm_deflate_piece(&packed, bytes, bands * size, TRIAL_LEVEL, true);
    }
    job->trial_sizes[how] = packed.size;
    free(packed.data);
    free(bytes);
}

static void filter_stripe(void *context, size_t index) {
    const encoder *job = context;
    size_t first = index * job->stripe_rows;
    filter_rows(job, job->chosen, job->rows + first * gmm_png_stride(&job->plan), first,
                GMM_MIN(job->stripe_rows, job->image->height - first));
}

static bool is_large(const gmm_png_plan *plan) {
    return plan->height * gmm_png_stride(plan) >= FRAME_BYTES;
}

static bool is_frame(const encoder *job) {
    return job->plan.type == GMM_PNG_RGB && job->chosen == ADAPTIVE && is_large(&job->plan);
}

static void choose_strategy(encoder *job, gmm_pool *pool) {
    if (job->plan.type == GMM_PNG_INDEXED)
        return;
    gmm_pool_for(pool, STRATEGIES, run_trial, job);
    if (job->trial_sizes[ADAPTIVE] < job->trial_sizes[UNFILTERED])
        job->chosen = ADAPTIVE;
}

static size_t try_with(encoder *job, deflater tried, strategy how) {
    job->deflater = tried;
    run_trial(job, how);
    return job->trial_sizes[how];
}

/* These trials take less time than waking a thread. Pixel art's repeats are short, so it is ISA-L
   that tries the rows unfiltered. */
static void choose_quickly(encoder *job) {
    size_t unfiltered = try_with(job, ISAL, UNFILTERED);
    size_t own = try_with(job, OWN, ADAPTIVE) - GMM_QUICK_HEAD;
    size_t isal =
        8 * own > DEAR_TOKEN_BITS * job->trial_tokens ? try_with(job, ISAL, ADAPTIVE) : own;
    job->deflater = 100 * isal < (100 - LEAST_SAVING) * own ? ISAL : OWN;
    job->chosen = unfiltered <= GMM_MIN(own, isal) ? UNFILTERED : ADAPTIVE;
}

static void add_bands(gmm_buffer *out, const encoder *job) {
    size_t stride = gmm_png_stride(&job->plan);
    size_t height = job->image->height, rows = BAND_BYTES / stride + 1;
    uint8_t *bytes = gmm_realloc(NULL, rows * stride + GMM_QUICK_SLACK, 1);
    isal_deflater *isal = job->deflater == ISAL ? open_isal() : NULL;
    gmm_quick_deflater *own = isal ? NULL : open_own(out, job);
    for (size_t y = 0; y < height; y += rows) {
        size_t count = GMM_MIN(rows, height - y);
        filter_rows(job, ADAPTIVE, bytes, y, count);
        if (isal)
            add_to_isal(out, isal, bytes, count * stride, y + count == height);
        else
            gmm_quick_add(own, bytes, count);
    }
    if (own)
        gmm_quick_close(own);
    free(isal);
    free(bytes);
}

static void add_piece(gmm_buffer *out, encoder *job, bool last, gmm_pool *pool) {
    size_t height = job->image->height, stride = gmm_png_stride(&job->plan);
    job->stripe_rows = STRIPE_BYTES / stride + 1;
    job->rows = gmm_realloc(NULL, height, stride);
    gmm_pool_for(pool, (height + job->stripe_rows - 1) / job->stripe_rows, filter_stripe, job);
    gmm_deflate_piece(out, job->rows, height * stride, is_frame(job) ? FRAME_LEVEL : LEVEL, last);
    free(job->rows);
}

/* False, with nothing added, if it packs best unfiltered, which takes libdeflate's search. */
static bool encode_quickly(gmm_buffer *out, encoder *job) {
    choose_quickly(job);
    if (job->chosen == UNFILTERED)
        return false;
    size_t start = gmm_png_open_file(out, &job->plan);
    add_bands(out, job);
    gmm_png_close_file(out, start);
    return true;
}

/* Grey footage would fit a palette, but indices cannot be filtered. */
static bool encode_grey_frame(gmm_buffer *out, const gmm_image *image) {
    encoder job = {.image = image,
                   .plan = {.width = image->width, .height = image->height, .type = GMM_PNG_GREY}};
    return 3 * gmm_image_area(image) >= FRAME_BYTES && gmm_png_is_grey(image) &&
           gmm_png_is_opaque(image) &&
           !gmm_palette_collect(&(gmm_palette){0}, image, FEW_GREYS, NULL) &&
           encode_quickly(out, &job);
}

void gmm_png_encode(gmm_buffer *out, const gmm_image *image, bool unpinned, gmm_pool *pool) {
    if (unpinned && encode_grey_frame(out, image))
        return;
    encoder job = {.image = image,
                   .plan = {.width = image->width, .height = image->height},
                   .indices = gmm_realloc(NULL, gmm_image_area(image), 1)};
    gmm_png_plan *plan = &job.plan;
    bool few_colors = gmm_palette_collect(&plan->palette, image, GMM_PALETTE_MAX, job.indices);
    plan->type = type_for(few_colors, !few_colors && gmm_png_is_opaque(image));
    bool quick = unpinned && is_large(plan) && !few_colors;
    if (!quick)
        choose_strategy(&job, pool);
    if (!quick || !encode_quickly(out, &job)) {
        gmm_buffer piece = {0};
        add_piece(&piece, &job, true, pool);
        gmm_png_join_parts(out, plan, &piece, 1);
        free(piece.data);
    }
    free(job.indices);
}

void gmm_png_survey_part(gmm_png_survey *survey, const gmm_image *part) {
    *survey = (gmm_png_survey){
        .width = part->width, .height = part->height, .opaque = gmm_png_is_opaque(part)};
    survey->few_colors = gmm_palette_collect(&survey->palette, part, GMM_PALETTE_MAX, NULL);
}

void gmm_png_plan_parts(gmm_png_plan *plan, const gmm_png_survey *surveys, size_t count) {
    *plan = (gmm_png_plan){.width = surveys->width};
    bool few_colors = true, opaque = true;
    for (const gmm_png_survey *part = surveys; part < surveys + count; part++) {
        gmm_palette own = part->palette;
        few_colors = few_colors && part->few_colors &&
                     gmm_palette_collect(&plan->palette, &(gmm_image){own.count, 1, own.colors},
                                         GMM_PALETTE_MAX, NULL);
        opaque = opaque && part->opaque;
        plan->height += part->height;
    }
    if (!few_colors)
        plan->palette = (gmm_palette){0};
    plan->type = type_for(few_colors, opaque);
}

void gmm_png_pack_part(gmm_buffer *out, const gmm_image *part, const gmm_png_plan *plan,
                       bool last) {
    encoder job = {.image = part, .plan = *plan, .inside = true};
    job.indices = gmm_realloc(NULL, gmm_image_area(part), 1);
    if (plan->type == GMM_PNG_INDEXED)
        gmm_palette_collect(&job.plan.palette, part, GMM_PALETTE_MAX, job.indices);
    choose_strategy(&job, NULL);
    add_piece(out, &job, last, NULL);
    gmm_png_shrink(out);
    free(job.indices);
}

void gmm_png_join_parts(gmm_buffer *out, const gmm_png_plan *plan, const gmm_buffer *packed,
                        size_t count) {
    size_t start = gmm_png_open_file(out, plan);
    gmm_deflate_join(out, packed, count);
    gmm_png_close_file(out, start);
}
