/* Two passes over the pool: rows are followed through time to settle what each pixel shows, then
   frames are compressed side by side. */
#include "media/gif_encode.h"

#include <string.h>

#include "image/bayer.h"
#include "image/palette.h"

enum { CLEAR = 0 }; /* the index that is not drawn; the palette's follow it */
enum { BAND_ROWS = 4 };

typedef struct {
    const gmm_image *frames;
    const int *delays;
    size_t count, area;
    gmm_gif_desc desc;
    gmm_palette_space space;
    atomic_uchar *index_of; /* by 24-bit colour, filled on demand; every thread finds the same */
    atomic_bool see_through;
    uint8_t *shown; /* an index for each pixel of each frame */
    gmm_buffer *encoded;
} film;

static uint8_t index_for(const film *job, gmm_pixel color, int x, int y) {
    if (job->desc.dither) {
        int shift = (2 * gmm_bayer(x, y) - 15) * job->desc.dither / 32;
        color.r = (uint8_t)GMM_CLAMP(color.r + shift, 0, 255);
        color.g = (uint8_t)GMM_CLAMP(color.g + shift, 0, 255);
        color.b = (uint8_t)GMM_CLAMP(color.b + shift, 0, 255);
    }
    color.a = 255;
    atomic_uchar *known = &job->index_of[gmm_pixel_word(color) & 0xffffff];
    uint8_t index = atomic_load_explicit(known, memory_order_relaxed);
    if (!index) {
        index = (uint8_t)(gmm_palette_nearest(&job->space, color) + 1);
        atomic_store_explicit(known, index, memory_order_relaxed);
    }
    return index;
}

static bool within(gmm_pixel a, gmm_pixel b, int tolerance) {
    return gmm_pixel_word(a) == gmm_pixel_word(b) ||
           ((abs(a.r - b.r) <= tolerance) & (abs(a.g - b.g) <= tolerance) &
            (abs(a.b - b.b) <= tolerance) & (a.a / 128 == b.a / 128));
}

/* A pixel is compared with the colour it was last drawn for, so slow change adds up and shows. */
static void settle_band(void *context, size_t band) {
    film *job = context;
    int width = job->frames->width, top = (int)band * BAND_ROWS, tolerance = job->desc.tolerance;
    int rows = GMM_MIN(BAND_ROWS, job->frames->height - top);
    gmm_pixel *drawn = GMM_NEW(gmm_pixel, (size_t)width * rows);
    bool see_through = false;
    for (size_t frame = 0; frame < job->count; frame++) {
        const gmm_pixel *pixels = gmm_image_at(&job->frames[frame], 0, top);
        uint8_t *shown = job->shown + frame * job->area + (size_t)top * width;
        if (frame)
            memcpy(shown, shown - job->area, (size_t)width * rows);
        for (int y = top, i = 0; y < top + rows; y++) {
            for (int x = 0; x < width; x++, i++) {
                if (frame && within(pixels[i], drawn[i], tolerance))
                    continue;
                drawn[i] = pixels[i];
                shown[i] = pixels[i].a < 128 ? CLEAR : index_for(job, pixels[i], x, y);
                see_through |= pixels[i].a < 128;
            }
        }
    }
    if (see_through)
        job->see_through = true;
    free(drawn);
}

/* Codes go out in blocks of at most 255 bytes, each after its length. */
typedef struct {
    gmm_buffer *out;
    uint32_t bits;
    int bit_count;
    uint8_t block[256];
} code_writer;

static void end_block(code_writer *writer) {
    gmm_buffer_add(writer->out, writer->block, writer->block[0] + 1);
    writer->block[0] = 0;
}

static void put_code(code_writer *writer, uint32_t code, int width) {
    writer->bits |= code << writer->bit_count;
    for (writer->bit_count += width; writer->bit_count >= 8; writer->bit_count -= 8) {
        writer->block[++writer->block[0]] = (uint8_t)writer->bits;
        writer->bits >>= 8;
        if (writer->block[0] == 255)
            end_block(writer);
    }
}

static void add_lzw(gmm_buffer *out, const uint8_t *indices, size_t count) {
    enum { RESET = 256, END, FIRST_CODE, CODE_BITS = 12, SLOT_BITS = 14 };
    uint32_t slots[1 << SLOT_BITS] = {0}; /* a prefix's code and an index, above their own code */
    code_writer writer = {.out = out};
    uint32_t prefix = indices[0], next = FIRST_CODE;
    int width = 9;
    gmm_buffer_add(out, "\x08", 1);
    put_code(&writer, RESET, width);
    for (size_t i = 1; i < count; i++) {
        uint32_t key = prefix << 8 | indices[i];
        uint32_t at = (prefix << 2) ^ (indices[i] * 0x9e3779b1U >> (32 - SLOT_BITS));
        while (slots[at] && slots[at] >> CODE_BITS != key)
            at = (at + 1) % (1 << SLOT_BITS);
        if (slots[at]) {
            prefix = slots[at] % (1 << CODE_BITS);
            continue;
        }
        put_code(&writer, prefix, width);
        prefix = indices[i];
        if (next < 1 << CODE_BITS) {
            width += next == 1U << width;
            slots[at] = key << CODE_BITS | next++;
        } else {
            put_code(&writer, RESET, width);
            memset(slots, 0, sizeof slots);
            next = FIRST_CODE, width = 9;
        }
    }
    put_code(&writer, prefix, width);
    put_code(&writer, END, width + (next == 1U << width && width < CODE_BITS));
    put_code(&writer, 0, 7);
    if (writer.block[0])
        end_block(&writer);
    end_block(&writer);
}

#define LITTLE16(value) (uint8_t)(value), (uint8_t)((value) >> 8)

/* The smallest rectangle of indices that are drawn, but never empty. */
static gmm_rect drawn_bounds(const uint8_t *indices, int width, int height) {
    int left = width, right = 0, top = height, bottom = 0;
    for (int y = 0; y < height; y++, indices += width) {
        int first = 0, end = width;
        while (first < width && indices[first] == CLEAR)
            first++;
        if (first == width)
            continue;
        while (end > right && indices[end - 1] == CLEAR)
            end--;
        left = GMM_MIN(left, first), right = end;
        top = GMM_MIN(top, y), bottom = y + 1;
    }
    return bottom ? (gmm_rect){left, top, right - left, bottom - top} : (gmm_rect){0, 0, 1, 1};
}

/* An opaque film draws only what changed. One with clear pixels must wipe each frame instead. */
static void encode_frame(void *context, size_t frame) {
    enum { HAS_CLEAR = 1, KEEP = 1 << 2, WIPE = 2 << 2 };
    const film *job = context;
    int width = job->frames->width, height = job->frames->height;
    size_t area = job->area;
    const uint8_t *shown = job->shown + frame * area;
    uint8_t *indices = gmm_copy(shown, area);
    if (frame && !job->see_through) {
        const uint8_t *before = shown - area;
        for (size_t i = 0; i < area; i++)
            indices[i] = indices[i] == before[i] ? CLEAR : indices[i];
    }
    gmm_rect rect = frame ? drawn_bounds(indices, width, height) : (gmm_rect){0, 0, width, height};
    for (size_t y = 0; y < (size_t)rect.height; y++)
        memmove(indices + y * rect.width, indices + (rect.y + y) * width + rect.x, rect.width);

    uint8_t flags = HAS_CLEAR | (job->see_through ? WIPE : KEEP);
    uint8_t control[] = {'!', 0xf9, 4, flags, LITTLE16(job->delays[frame]), CLEAR, 0};
    uint8_t place[] = {
        ',', LITTLE16(rect.x), LITTLE16(rect.y), LITTLE16(rect.width), LITTLE16(rect.height), 0};
    gmm_buffer_add(&job->encoded[frame], control, sizeof control);
    gmm_buffer_add(&job->encoded[frame], place, sizeof place);
    add_lzw(&job->encoded[frame], indices, (size_t)rect.width * rect.height);
    free(indices);
}

static void add_header(gmm_buffer *out, const gmm_image *frame, const gmm_palette *palette,
                       bool loops) {
    enum { PALETTE_OF_256 = 0xf7 };
    static const char FOREVER[] = "!\xff\x0bNETSCAPE2.0\x03\x01\0\0";
    uint8_t screen[] = {LITTLE16(frame->width), LITTLE16(frame->height), PALETTE_OF_256, CLEAR, 0};
    gmm_buffer_add(out, "GIF89a", 6);
    gmm_buffer_add(out, screen, sizeof screen);
    for (int i = 0; i < GMM_PALETTE_MAX; i++)
        gmm_buffer_add(out, i && i <= palette->count ? &palette->colors[i - 1] : &(gmm_pixel){0},
                       3);
    if (loops)
        gmm_buffer_add(out, FOREVER, sizeof FOREVER);
}

void gmm_gif_encode(gmm_buffer *out, const gmm_image *frames, const int *delays, size_t count,
                    const gmm_gif_desc *desc, gmm_pool *pool) {
    film job = {.frames = frames,
                .delays = delays,
                .count = count,
                .area = gmm_image_area(frames),
                .desc = *desc};
    gmm_palette palette;
    gmm_palette_choose(&palette, frames, count, GMM_PALETTE_MAX - 1, true, pool);
    gmm_palette_prepare(&job.space, &palette);
    job.index_of = GMM_NEW(atomic_uchar, 1 << 24);
    job.shown = gmm_alloc(count, job.area);
    job.encoded = GMM_NEW(gmm_buffer, count);
    gmm_pool_for(pool, (size_t)(frames->height + BAND_ROWS - 1) / BAND_ROWS, settle_band, &job);
    gmm_pool_for(pool, count, encode_frame, &job);

    add_header(out, frames, &palette, desc->loops);
    for (size_t i = 0; i < count; i++) {
        gmm_buffer_add(out, job.encoded[i].data, job.encoded[i].size);
        free(job.encoded[i].data);
    }
    gmm_buffer_add(out, ";", 1);
    free(job.encoded);
    free(job.shown);
    free(job.index_of);
}
