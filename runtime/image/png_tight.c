/* The smallest PNG is found in three choices: the form of its pixels, the filters of each strip of
   rows, and the parse. The first two are made by deflating quickly. */
#include <libdeflate.h>
#include <string.h>

#include "deflate/tight.h"
#include "image/png_filter.h"
#include "image/png_form.h"

enum { STRIP_BYTES = 128 << 10, PAIR_BITS = 16 };
/* Only a small picture has time for a good trial. */
enum { SMALL_PIXELS = 32 << 10, SMALL_TRIAL_LEVEL = 5, TRIAL_LEVEL = 1 };
/* As percentages of the other choice's bytes. */
enum { HOPELESS = 125, DOUBTFUL = 115 };
enum { STRIPS_TO_A_RUNOFF = 32 };
/* A way is one filter for all rows, or this: for each row, the one that leaves least variety. */
enum { BY_ROW = GMM_PNG_FILTERS };

typedef struct {
    int way;                     /* the best with filters, and in the end the best of all */
    size_t unfiltered, filtered; /* the bytes that each took in its trial */
} strip;

typedef struct {
    const gmm_image *image;
    gmm_png_plan plan;
    uint8_t *indices;
    size_t strip_count;
    strip *strips;
    size_t bytes; /* estimated */
    uint8_t *rows;
} form;

/* The different pairs of bytes in a row, as in pngwolf. seen has a mark for each pair. */
static size_t variety_of(const uint8_t *row, size_t size, uint8_t *seen, uint8_t mark) {
    size_t count = 0;
    for (size_t i = 0; i + 1 < size; i++) {
        uint16_t pair;
        memcpy(&pair, row + i, sizeof pair);
        count += seen[pair] != mark;
        seen[pair] = mark;
    }
    return count;
}

static void filter_row(const form *job, int filter, uint8_t *to, const uint8_t *row,
                       const uint8_t *above) {
    size_t size = gmm_png_stride(&job->plan) - 1;
    to[0] = (uint8_t)filter;
    if (filter == GMM_PNG_NONE)
        memcpy(to + 1, row, size);
    else
        GMM_SIMD_CALL(gmm_png_filter)(to + 1, row, above, size, gmm_png_unit(&job->plan), filter);
}

static void filter_rows(const form *job, int way, uint8_t *to, size_t first, size_t count) {
    size_t stride = gmm_png_stride(&job->plan), unit = gmm_png_unit(&job->plan);
    size_t room = stride + unit;
    uint8_t *lines = gmm_alloc(3, room), *both[] = {lines + unit, lines + room + unit};
    uint8_t *spare = lines + 2 * room, *seen = way == BY_ROW ? gmm_alloc(1 << PAIR_BITS, 1) : NULL;
    uint8_t mark = 0;
    if (first)
        gmm_png_store_row(both[0], &job->plan, job->image, job->indices, first - 1);
    for (size_t i = 0; i < count; i++, to += stride) {
        uint8_t *row = both[1 - i % 2], *above = both[i % 2];
        gmm_png_store_row(row, &job->plan, job->image, job->indices, first + i);
        if (way != BY_ROW) {
            filter_row(job, way, to, row, above);
            continue;
        }
        size_t least = SIZE_MAX;
        for (int filter = 0; filter < GMM_PNG_FILTERS; filter++) {
            if (++mark == 0) {
                memset(seen, 0, 1 << PAIR_BITS);
                mark = 1;
            }
            filter_row(job, filter, spare, row, above);
            size_t variety = variety_of(spare, stride, seen, mark);
            if (variety < least) {
                least = variety;
                memcpy(to, spare, stride);
            }
        }
    }
    free(seen);
    free(lines);
}

static size_t first_row(const form *job, size_t index) {
    return job->image->height * index / job->strip_count;
}

/* Returns the strip's rows, which the caller frees. */
static gmm_buffer filtered_strip(const form *job, size_t index, int way) {
    size_t first = first_row(job, index), rows = first_row(job, index + 1) - first;
    size_t size = rows * gmm_png_stride(&job->plan);
    gmm_buffer bytes = {gmm_realloc(NULL, size, 1), size, size};
    filter_rows(job, way, bytes.data, first, rows);
    return bytes;
}

static size_t try_way(const form *job, size_t index, int way,
                      struct libdeflate_compressor *compressor) {
    gmm_buffer rows = filtered_strip(job, index, way);
    size_t room = libdeflate_deflate_compress_bound(compressor, rows.size);
    uint8_t *packed = gmm_realloc(NULL, room, 1);
    size_t bytes = libdeflate_deflate_compress(compressor, rows.data, rows.size, packed, room);
    free(packed);
    free(rows.data);
    return bytes;
}

static void try_strip(void *context, size_t index) {
    static const int WAYS[] = {GMM_PNG_SUB, GMM_PNG_UP, GMM_PNG_PAETH, BY_ROW};
    const form *job = context;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(
        gmm_image_area(job->image) <= SMALL_PIXELS ? SMALL_TRIAL_LEVEL : TRIAL_LEVEL);
    strip own = {.unfiltered = try_way(job, index, GMM_PNG_NONE, compressor), .filtered = SIZE_MAX};
    for (const int *way = WAYS; way < WAYS + GMM_COUNT(WAYS); way++) {
        size_t bytes = try_way(job, index, *way, compressor);
        own = bytes < own.filtered ? (strip){*way, own.unfiltered, bytes} : own;
        if (own.filtered * 100 > own.unfiltered * HOPELESS)
            break; /* art that repeats itself so exactly packs worse with any filter */
    }
    job->strips[index] = own;
    libdeflate_free_compressor(compressor);
}

/* A trial misjudges unfiltered rows against the others, by a share that depends on the art. */
static bool is_doubtful(const strip *own) {
    return own->filtered < own->unfiltered && own->unfiltered * 100 < own->filtered * DOUBTFUL;
}

/* A strip that is deflated in earnest, one way. */
typedef struct {
    const form *job;
    size_t index, tried, bytes;
    int way;
} runoff;

static void run_off(void *context, size_t index) {
    runoff *own = (runoff *)context + index;
    gmm_buffer rows = filtered_strip(own->job, own->index, own->way), packed = {0};
    gmm_deflate_tightly(&packed, rows.data, rows.size, NULL);
    own->bytes = packed.size;
    free(packed.data);
    free(rows.data);
}

/* What the trials of unfiltered rows must be multiplied by, as a few doubtful strips show. */
static double find_correction(const form *job, gmm_pool *pool) {
    GMM_LIST(size_t) doubtful = {0};
    for (size_t i = 0; i < job->strip_count; i++)
        if (is_doubtful(&job->strips[i]))
            GMM_PUSH(doubtful, i);
    size_t count = doubtful.count > 1 ? doubtful.count / STRIPS_TO_A_RUNOFF + 1 : 0;
    runoff *runs = GMM_NEW(runoff, 2 * count);
    for (size_t i = 0; i < count; i++) {
        size_t index = doubtful.items[(2 * i + 1) * doubtful.count / (2 * count)];
        const strip *own = &job->strips[index];
        runs[2 * i] = (runoff){job, index, own->unfiltered, .way = GMM_PNG_NONE};
        runs[2 * i + 1] = (runoff){job, index, own->filtered, .way = own->way};
    }
    gmm_pool_for(pool, 2 * count, run_off, runs);
    double gains[2] = {0};
    for (size_t i = 0; i < 2 * count; i++)
        gains[i % 2] += (double)runs[i].bytes / (double)runs[i].tried;
    free(runs);
    free(doubtful.items);
    return count ? gains[0] / gains[1] : 1;
}

static void try_form(form *job, gmm_pool *pool) {
    size_t height = job->image->height;
    job->strip_count = GMM_CLAMP(height * gmm_png_stride(&job->plan) / STRIP_BYTES, 1, height);
    job->strips = GMM_NEW(strip, job->strip_count);
    gmm_pool_for(pool, job->strip_count, try_strip, job);
    gmm_buffer head = {0};
    job->bytes = gmm_png_open_file(&head, &job->plan);
    free(head.data);
    for (const strip *own = job->strips; own < job->strips + job->strip_count; own++)
        job->bytes += GMM_MIN(own->unfiltered, own->filtered);
}

static void settle_ways(const form *job, gmm_pool *pool) {
    double correction = find_correction(job, pool);
    for (strip *own = job->strips; own < job->strips + job->strip_count; own++)
        if ((double)own->unfiltered * correction <= (double)own->filtered)
            own->way = GMM_PNG_NONE;
}

static void filter_strip(void *context, size_t index) {
    const form *job = context;
    size_t first = first_row(job, index);
    filter_rows(job, job->strips[index].way, job->rows + first * gmm_png_stride(&job->plan), first,
                first_row(job, index + 1) - first);
}

static int direct_type(const gmm_image *image) {
    bool grey = gmm_png_is_grey(image);
    if (gmm_png_is_opaque(image))
        return grey ? GMM_PNG_GREY : GMM_PNG_RGB;
    return grey ? GMM_PNG_GREY_ALPHA : GMM_PNG_RGBA;
}

/* Opaque colours go last, where they need no alpha, and like ones together, for the filters. */
static uint64_t rank_of(gmm_pixel p) {
    uint64_t luma = 77 * p.r + 150 * p.g + 29 * p.b;
    return (uint64_t)p.a << 48 | luma << 32 | gmm_pixel_word(p);
}

static int by_rank(const void *a, const void *b) {
    return rank_of(*(const gmm_pixel *)a) < rank_of(*(const gmm_pixel *)b) ? -1 : 1;
}

static bool index_colors(form *job) {
    gmm_palette *palette = &job->plan.palette;
    if (!gmm_palette_collect(palette, job->image, GMM_PALETTE_MAX, NULL))
        return false;
    qsort(palette->colors, palette->count, sizeof(gmm_pixel), by_rank);
    /* The backdrop's runs go on from row to row if its index is the byte that starts each. */
    gmm_pixel corner = job->image->pixels[0], *colors = palette->colors;
    size_t place = 0;
    while (gmm_pixel_word(colors[place]) != gmm_pixel_word(corner))
        place++;
    if (corner.a < 255 || colors[0].a == 255) {
        memmove(colors + 1, colors, place * sizeof corner);
        colors[0] = corner;
    }
    job->indices = gmm_realloc(NULL, gmm_image_area(job->image), 1);
    return gmm_palette_collect(palette, job->image, GMM_PALETTE_MAX, job->indices);
}

static void encode_best_form(gmm_buffer *out, const gmm_image *image, gmm_pool *pool) {
    enum { DIRECT, INDEXED, WHOLE_BYTES, FORMS, MOST_COLORS_IN_HALF_A_BYTE = 16 };
    form forms[FORMS] = {
        {image, .plan = {image->width, image->height, .type = direct_type(image)}},
        {image, .plan = {image->width, image->height, .type = GMM_PNG_INDEXED}},
    };
    bool few_colors = index_colors(&forms[INDEXED]);
    forms[WHOLE_BYTES] = forms[INDEXED];
    forms[WHOLE_BYTES].plan.whole_bytes = true;
    bool packs = forms[INDEXED].plan.palette.count <= MOST_COLORS_IN_HALF_A_BYTE;
    form *best = forms, *end = forms + (!few_colors ? INDEXED : packs ? FORMS : WHOLE_BYTES);
    for (form *tried = forms; tried < end; tried++) {
        try_form(tried, pool);
        best = tried->bytes < best->bytes ? tried : best;
    }
    settle_ways(best, pool);
    size_t size = image->height * gmm_png_stride(&best->plan);
    best->rows = gmm_realloc(NULL, size, 1);
    gmm_pool_for(pool, best->strip_count, filter_strip, best);
    size_t start = gmm_png_open_file(out, &best->plan);
    gmm_deflate_tightly(out, best->rows, size, pool);
    gmm_png_close_file(out, start);
    free(best->rows);
    free(forms[INDEXED].indices);
    for (form *tried = forms; tried < end; tried++)
        free(tried->strips);
}

/* In a small file a few bytes of chance decide, so the usual encoder has its try too. */
void gmm_png_encode_tightly(gmm_buffer *out, const gmm_image *image, gmm_pool *pool) {
    enum { SMALL_FILE_BYTES = 2048 };
    size_t start = out->size;
    encode_best_form(out, image, pool);
    gmm_buffer usual = {0};
    if (out->size - start < SMALL_FILE_BYTES)
        gmm_png_encode(&usual, image, false, pool);
    if (usual.size && usual.size < out->size - start) {
        out->size = start;
        gmm_buffer_add(out, usual.data, usual.size);
    }
    free(usual.data);
}
