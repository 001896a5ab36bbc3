/* libpng inflates a row at a time with zlib, and as Debian builds it, undoes filters a byte at a
   time. Here libdeflate takes the whole stream, and a pixel is one vector. */
#include "image/png_quick.h"

#include "core/inflate.h"
#include "image/png.h"
#include "image/png_filter.h"
#include "media/bytes.h"
#include "media/png_chunks.h"

enum { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGBA = 6 };
/* The rows are held beside the picture, so a larger one is left to libpng. */
enum { HEADER = 13, MOST_BYTES = 128 << 20 };

static const size_t UNITS[] = {[GREY] = 1, [RGB] = 3, [INDEXED] = 1, [GREY_ALPHA] = 2, [RGBA] = 4};

typedef struct {
    gmm_png_chunk header, palette, clear;
    gmm_buffer stream;
} parts;

/* Whether all chunks are sound and in their places. */
static bool gather(parts *found, const gmm_picture_file *file) {
    bool after_pixels = false;
    for (gmm_png_chunk chunk = {0}; gmm_png_next_chunk(file, &chunk);) {
        bool before_pixels = !found->stream.data, is_pixels = gmm_png_chunk_is(chunk, "IDAT");
        if (!gmm_png_chunk_is_sound(chunk) ||
            gmm_png_chunk_is(chunk, "IHDR") == !!found->header.data)
            return false;
        if (!found->header.data)
            found->header = chunk;
        else if (is_pixels && !after_pixels)
            gmm_buffer_add(&found->stream, chunk.data, chunk.size);
        else if (gmm_png_chunk_is(chunk, "PLTE") && before_pixels && !found->palette.data)
            found->palette = chunk;
        else if (gmm_png_chunk_is(chunk, "tRNS") && before_pixels && found->palette.data &&
                 !found->clear.data)
            found->clear = chunk;
        else if (chunk.data[-4] < 'a' || gmm_png_chunk_is(chunk, "tRNS"))
            return gmm_png_chunk_is(chunk, "IEND") && !before_pixels;
        after_pixels = !before_pixels && !is_pixels;
    }
    return false;
}

static bool is_usual(const parts *png) {
    const uint8_t *header = png->header.data;
    if (png->header.size != HEADER || header[8] != 8 || header[10] || header[11] || header[12])
        return false;
    size_t type = header[9], colors = png->palette.size / 3;
    if (type != INDEXED)
        return type < GMM_COUNT(UNITS) && UNITS[type] && !png->palette.data;
    return colors && colors <= GMM_PALETTE_MAX && png->palette.size == 3 * colors &&
           png->clear.size <= colors;
}

/* Half of the lanes are idle, since gcc keeps only whole registers. */
typedef int16_t samples __attribute__((vector_size(16)));
typedef uint8_t sample_bytes __attribute__((vector_size(16)));

static inline samples load(const void *from) {
    typedef uint32_t words __attribute__((vector_size(16)));
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return (samples)__builtin_shufflevector((sample_bytes)(words){word}, (sample_bytes){0}, 0, 16,
                                            1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline void store(gmm_pixel *to, samples pixel) {
    typedef uint8_t narrow __attribute__((vector_size(8)));
    narrow bytes = __builtin_convertvector(pixel, narrow);
    memcpy(to, &bytes, sizeof *to);
}

static inline samples pick(samples mask, samples yes, samples no) {
    return no ^ (mask & (yes ^ no));
}

/* The same choice as the standard's three distances make, in fewer steps. */
static inline samples paeth(samples left, samples up, samples corner) {
    samples low = pick(left < up, left, up), high = left ^ up ^ low;
    samples threshold = 3 * corner - up - left;
    return pick(threshold > low, pick(high > threshold, corner, low), high);
}

/* A pixel's stored samples go to its first channels, and the others are left with anything. */
static inline __attribute__((always_inline)) void undo(gmm_pixel *row, const gmm_pixel *above,
                                                       const uint8_t *stored, int width,
                                                       size_t unit, int filter) {
    samples left = {0}, corner = {0};
    for (int x = 0; x < width; x++, stored += unit) {
        samples up = load(above + x);
        samples guess = filter == GMM_PNG_SUB       ? left
                        : filter == GMM_PNG_UP      ? up
                        : filter == GMM_PNG_AVERAGE ? (left + up) >> 1
                        : filter == GMM_PNG_PAETH   ? paeth(left, up, corner)
                                                    : (samples){0};
        left = (load(stored) + guess) & 255;
        corner = up;
        store(row + x, left);
    }
}

static bool undo_filters(const gmm_image *image, const uint8_t *stored, size_t unit) {
    int width = image->width, y = 0;
    gmm_pixel *nothing = GMM_NEW(gmm_pixel, width), *row = image->pixels;
    for (const gmm_pixel *above = nothing; y < image->height && *stored < GMM_PNG_FILTERS; y++) {
        int filter = *stored++;
        if (filter == GMM_PNG_SUB)
            undo(row, above, stored, width, unit, GMM_PNG_SUB);
        else if (filter == GMM_PNG_UP)
            undo(row, above, stored, width, unit, GMM_PNG_UP);
        else if (filter == GMM_PNG_AVERAGE)
            undo(row, above, stored, width, unit, GMM_PNG_AVERAGE);
        else if (filter == GMM_PNG_PAETH)
            undo(row, above, stored, width, unit, GMM_PNG_PAETH);
        else
            undo(row, above, stored, width, unit, GMM_PNG_NONE);
        above = row;
        row += width;
        stored += width * unit;
    }
    free(nothing);
    return y == image->height;
}

static void look_up(const gmm_image *image, const parts *png) {
    gmm_pixel colors[GMM_PALETTE_MAX] = {0};
    for (size_t i = 0; i < GMM_COUNT(colors); i++) {
        if (3 * i < png->palette.size)
            memcpy(&colors[i], png->palette.data + 3 * i, 3);
        colors[i].a = i < png->clear.size ? png->clear.data[i] : UINT8_MAX;
    }
    for (gmm_pixel *p = image->pixels, *end = p + gmm_image_area(image); p < end; p++)
        *p = colors[p->r];
}

static void fill_channels(const gmm_image *image, int type) {
    for (gmm_pixel *p = image->pixels, *end = p + gmm_image_area(image); p < end; p++) {
        p->a = type == GREY_ALPHA ? p->g : UINT8_MAX;
        if (type != RGB)
            p->g = p->b = p->r;
    }
}

static bool decode(gmm_sprite *out, const parts *png) {
    const uint8_t *header = png->header.data;
    int64_t width = gmm_big32(header), height = gmm_big32(header + 4);
    int type = header[9];
    gmm_error unreported;
    if (!gmm_image_check_size(width, height, &unreported))
        return false;
    size_t size = (width * UNITS[type] + 1) * height;
    uint8_t *rows = size > MOST_BYTES ? NULL
                                      : gmm_inflate_exactly(png->stream.data, png->stream.size,
                                                            size, GMM_DEFLATE_ZLIB);
    if (!rows)
        return false;
    rows = gmm_realloc(rows, size + sizeof(gmm_pixel), 1); /* the last pixel is loaded whole */
    memset(rows + size, 0, sizeof(gmm_pixel));
    gmm_sprite_create_unset(out, width, height, &unreported);
    gmm_image image = gmm_sprite_layer(out, 0);
    bool ok = undo_filters(&image, rows, UNITS[type]);
    free(rows);
    if (!ok)
        gmm_sprite_free(out);
    else if (type == INDEXED)
        look_up(&image, png);
    else if (type != RGBA)
        fill_channels(&image, type);
    return ok;
}

bool gmm_png_decode_quickly(gmm_sprite *out, const uint8_t *bytes, size_t size) {
    parts png = {0};
    bool ok = size > strlen(GMM_PNG_SIGNATURE) &&
              memcmp(bytes, GMM_PNG_SIGNATURE, strlen(GMM_PNG_SIGNATURE)) == 0 &&
              gather(&png, &(gmm_picture_file){.bytes = bytes, .size = size}) && is_usual(&png) &&
              decode(out, &png);
    free(png.stream.data);
    return ok;
}
