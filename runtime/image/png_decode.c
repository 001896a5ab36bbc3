/* The whole image is inflated in one call to libdeflate, which a streaming reader cannot do. */
#include "image/png.h"

#include <libdeflate.h>
#include <string.h>

#include "image/png_filter.h"
#include "media/bytes.h"

enum { GREY, TRUE_COLOR = 2, INDEXED, GREY_ALPHA, TRUE_ALPHA = 6 };
enum { CHUNK_FRAME = 12 };

typedef struct {
    int width, height, depth, type, channels;
    bool interlaced, has_palette, has_key;
    uint32_t key[3]; /* the samples of the colour that is clear */
    gmm_pixel palette[256];
    gmm_buffer packed;
} png_file;

typedef struct {
    int x, y, step_x, step_y;
} pass;

static const pass WHOLE = {0, 0, 1, 1};
static const pass ADAM7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

static bool damaged(gmm_error *err, const char *cause) {
    return gmm_fail(err, "damaged PNG: %s", cause);
}

static bool read_header(png_file *png, const uint8_t *data, size_t size, gmm_error *err) {
    static const int CHANNELS[] = {1, 0, 3, 1, 2, 0, 4};
    static const int DEPTHS[] = {1 | 2 | 4 | 8 | 16, 0, 8 | 16, 1 | 2 | 4 | 8, 8 | 16, 0, 8 | 16};
    if (size != 13 || data[9] > TRUE_ALPHA || __builtin_popcount(data[8]) != 1 ||
        !(DEPTHS[data[9]] & data[8]) || data[10] || data[11] || data[12] > 1)
        return damaged(err, "the header is not valid");
    png->width = (int)gmm_big32(data);
    png->height = (int)gmm_big32(data + 4);
    png->depth = data[8];
    png->type = data[9];
    png->channels = CHANNELS[png->type];
    png->interlaced = data[12];
    return gmm_image_check_size(gmm_big32(data), gmm_big32(data + 4), err);
}

static void read_palette(png_file *png, const uint8_t *data, size_t size) {
    png->has_palette = true;
    for (size_t i = 0; i < 256; i++)
        png->palette[i] = 3 * i + 3 <= size
                              ? (gmm_pixel){data[3 * i], data[3 * i + 1], data[3 * i + 2], 255}
                              : (gmm_pixel){0, 0, 0, 255};
}

static void read_transparency(png_file *png, const uint8_t *data, size_t size) {
    for (size_t i = 0; png->type == INDEXED && i < GMM_MIN(size, 256); i++)
        png->palette[i].a = data[i];
    png->has_key = png->type < INDEXED && size == 2 * (size_t)png->channels;
    for (int i = 0; png->has_key && i < png->channels; i++)
        png->key[i] = gmm_big16(data + 2 * i) & ((1U << png->depth) - 1);
}

static bool read_chunks(png_file *png, const uint8_t *bytes, size_t size, gmm_error *err) {
    if (size >= 8 && memcmp(bytes, GMM_PNG_SIGNATURE, 8) != 0)
        return damaged(err, "its line endings were converted, as if it were text");
    for (size_t at = 8, length;; at += length + CHUNK_FRAME) {
        if (at + CHUNK_FRAME > size || gmm_big32(bytes + at) > size - at - CHUNK_FRAME)
            return damaged(err, "the file is cut short");
        length = gmm_big32(bytes + at);
        const uint8_t *type = bytes + at + 4, *data = type + 4;
        bool ancillary = type[0] & 0x20;
        if (ancillary && memcmp(type, "tRNS", 4) != 0)
            continue;
        if (libdeflate_crc32(0, type, length + 4) != gmm_big32(data + length))
            return damaged(err, "a checksum is wrong");
        if (!png->channels) {
            if (memcmp(type, "IHDR", 4) != 0)
                return damaged(err, "the header is missing");
            if (!read_header(png, data, length, err))
                return false;
        } else if (memcmp(type, "IDAT", 4) == 0) {
            gmm_buffer_add(&png->packed, data, length);
        } else if (memcmp(type, "PLTE", 4) == 0) {
            read_palette(png, data, length);
        } else if (ancillary) {
            read_transparency(png, data, length);
        } else if (memcmp(type, "IEND", 4) == 0) {
            return png->type != INDEXED || png->has_palette || damaged(err, "it has no palette");
        } else {
            return damaged(err, "it has a chunk that cannot be passed over");
        }
    }
}

static uint32_t sample(const uint8_t *row, size_t index, int depth) {
    if (depth == 16)
        return gmm_big16(row + 2 * index);
    return row[index * depth / 8] >> (8 - depth - index * depth % 8) & ((1U << depth) - 1);
}

static gmm_pixel any_pixel(const png_file *png, const uint8_t *row, size_t x) {
    if (png->type == INDEXED)
        return png->palette[sample(row, x, png->depth)];
    uint8_t level[4] = {0};
    bool keyed = png->has_key;
    for (int i = 0; i < png->channels; i++) {
        uint32_t value = sample(row, x * png->channels + i, png->depth);
        keyed = keyed && value == png->key[i];
        level[i] = (uint8_t)(png->depth == 16  ? (value + 128) / 257
                             : png->depth == 8 ? value
                                               : value * 255 / ((1U << png->depth) - 1));
    }
    uint8_t alpha = png->type >= GREY_ALPHA ? level[png->channels - 1] : keyed ? 0 : 255;
    return png->channels < 3 ? (gmm_pixel){level[0], level[0], level[0], alpha}
                             : (gmm_pixel){level[0], level[1], level[2], alpha};
}

static void expand_row(const png_file *png, gmm_pixel *to, const uint8_t *row, size_t count,
                       size_t step) {
    int usual = png->depth == 8 && step == 1 && !png->has_key ? png->type : -1;
    if (usual == TRUE_ALPHA)
        memcpy(to, row, count * sizeof *to);
    else if (usual == INDEXED)
        for (size_t x = 0; x < count; x++)
            to[x] = png->palette[row[x]];
    else if (usual == TRUE_COLOR)
        for (size_t x = 0; x < count; x++)
            to[x] = (gmm_pixel){row[3 * x], row[3 * x + 1], row[3 * x + 2], 255};
    else
        for (size_t x = 0; x < count; x++)
            to[x * step] = any_pixel(png, row, x);
}

static size_t pass_width(const png_file *png, const pass *grid) {
    return (size_t)(png->width - grid->x + grid->step_x - 1) / grid->step_x;
}

static size_t row_size(const png_file *png, const pass *grid) {
    return (pass_width(png, grid) * png->channels * png->depth + 7) / 8;
}

static size_t pass_size(const png_file *png, const pass *grid) {
    size_t rows = (size_t)(png->height - grid->y + grid->step_y - 1) / grid->step_y;
    return row_size(png, grid) ? (row_size(png, grid) + 1) * rows : 0;
}

static bool read_pass(const png_file *png, const pass *grid, const gmm_image *image, uint8_t *row,
                      const uint8_t *above, gmm_error *err) {
    size_t size = row_size(png, grid), width = pass_width(png, grid);
    size_t unit = GMM_MAX(png->channels * png->depth / 8, 1);
    for (int y = grid->y; size && y < png->height; y += grid->step_y) {
        int filter = *row++;
        if (filter >= GMM_PNG_FILTERS)
            return damaged(err, "a row has an unknown filter");
        if (filter != GMM_PNG_NONE)
            GMM_SIMD_CALL(gmm_png_unfilter)(row, above, size, unit, filter);
        expand_row(png, gmm_image_at(image, grid->x, y), row, width, grid->step_x);
        above = row;
        row += size;
    }
    return true;
}

static bool read_pixels(const png_file *png, gmm_sprite *out, gmm_error *err) {
    const pass *passes = png->interlaced ? ADAM7 : &WHOLE;
    size_t count = png->interlaced ? GMM_COUNT(ADAM7) : 1, size = 0, inflated = 0;
    for (size_t i = 0; i < count; i++)
        size += pass_size(png, &passes[i]);
    if (size / GMM_DEFLATE_BEST_RATIO >= png->packed.size)
        return damaged(err, "it has too few pixels for its size");
    /* Some writers add a little too much, which other readers forgive. The spare room takes it,
       then serves as the row of zeros above the first. */
    size_t spare = row_size(png, &WHOLE) + 1 + GMM_PNG_MARGIN;
    uint8_t *rows = gmm_realloc(NULL, size + spare, 1);
    bool ok = gmm_inflate(rows, size + spare, &inflated, png->packed.data, png->packed.size) &&
              inflated >= size;
    memset(rows + size, 0, spare);
    ok = ok ? gmm_sprite_create(out, png->width, png->height, err)
            : damaged(err, "the pixels cannot be unpacked");
    for (size_t i = 0, at = 0; ok && i < count; at += pass_size(png, &passes[i++])) {
        gmm_image image = gmm_sprite_layer(out, 0);
        ok = read_pass(png, &passes[i], &image, rows + at, rows + size, err);
    }
    free(rows);
    return ok;
}

bool gmm_inflate(uint8_t *to, size_t room, size_t *size, const void *packed, size_t packed_size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok = libdeflate_zlib_decompress(inflater, packed, packed_size, to, room, size) ==
              LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return ok;
}

bool gmm_png_decode(gmm_sprite *out, const uint8_t *bytes, size_t size, gmm_error *err) {
    png_file png = {0};
    *out = (gmm_sprite){0};
    bool ok = read_chunks(&png, bytes, size, err) && read_pixels(&png, out, err);
    free(png.packed.data);
    if (!ok)
        gmm_sprite_free(out);
    return ok;
}
