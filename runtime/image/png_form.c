#include "image/png_form.h"

#include <libdeflate.h>
#include <string.h>

#include "image/png_filter.h"

bool gmm_png_is_opaque(const gmm_image *image) {
    uint32_t all = UINT32_MAX;
    for (int y = 0; y < image->height && all >> 24 == 255; y++) {
        const gmm_pixel *row = gmm_image_at(image, 0, y);
        for (int x = 0; x < image->width; x++)
            all &= gmm_pixel_word(row[x]);
    }
    return all >> 24 == 255;
}

bool gmm_png_is_grey(const gmm_image *image) {
    uint32_t differences = 0;
    for (int y = 0; y < image->height && !(differences & 0xffff); y++) {
        const gmm_pixel *row = gmm_image_at(image, 0, y);
        for (int x = 0; x < image->width; x++)
            differences |= gmm_pixel_word(row[x]) ^ gmm_pixel_word(row[x]) >> 8;
    }
    return !(differences & 0xffff);
}

static size_t depth_of(const gmm_png_plan *plan) {
    size_t depth = 8;
    while (plan->type == GMM_PNG_INDEXED && !plan->whole_bytes && depth > 1 &&
           plan->palette.count <= 1 << depth / 2)
        depth /= 2;
    return depth;
}

size_t gmm_png_unit(const gmm_png_plan *plan) {
    static const uint8_t UNITS[] = {[GMM_PNG_GREY] = 1,
                                    [GMM_PNG_RGB] = 3,
                                    [GMM_PNG_INDEXED] = 1,
                                    [GMM_PNG_GREY_ALPHA] = 2,
                                    [GMM_PNG_RGBA] = 4};
    return UNITS[plan->type];
}

size_t gmm_png_stride(const gmm_png_plan *plan) {
    return (plan->width * gmm_png_unit(plan) * depth_of(plan) + 7) / 8 + 1;
}

void gmm_png_store_row(uint8_t *to, const gmm_png_plan *plan, const gmm_image *image,
                       const uint8_t *indices, size_t y) {
    size_t width = image->width, depth = depth_of(plan), size = gmm_png_stride(plan) - 1;
    const gmm_pixel *pixels = gmm_image_at(image, 0, (int)y);
    if (plan->type == GMM_PNG_RGBA) {
        memcpy(to, pixels, size);
    } else if (plan->type == GMM_PNG_RGB) {
        GMM_SIMD_CALL(gmm_png_drop_alpha)(to, (const uint8_t *)pixels, width);
    } else if (plan->type == GMM_PNG_GREY_ALPHA) {
        for (size_t x = 0; x < width; x++)
            memcpy(to + 2 * x, &pixels[x].b, 2);
    } else if (plan->type == GMM_PNG_GREY) {
        for (size_t x = 0; x < width; x++)
            to[x] = pixels[x].b;
    } else if (depth == 8) {
        memcpy(to, indices + y * width, size);
    } else {
        memset(to, 0, size);
        for (size_t x = 0; x < width; x++)
            to[x * depth / 8] |= indices[y * width + x] << (8 - depth - x * depth % 8);
    }
}

static void add_word(gmm_buffer *out, uint32_t value) {
    value = gmm_big_endian(value);
    gmm_buffer_add(out, &value, sizeof value);
}

static size_t open_chunk(gmm_buffer *out, const char *type) {
    add_word(out, 0);
    gmm_buffer_add(out, type, 4);
    return out->size;
}

static void close_chunk(gmm_buffer *out, size_t start) {
    uint32_t size = gmm_big_endian((uint32_t)(out->size - start));
    memcpy(out->data + start - 8, &size, sizeof size);
    add_word(out, libdeflate_crc32(0, out->data + start - 4, out->size - start + 4));
}

static void add_chunk(gmm_buffer *out, const char *type, const void *bytes, size_t size) {
    size_t start = open_chunk(out, type);
    gmm_buffer_add(out, bytes, size);
    close_chunk(out, start);
}

void gmm_png_shrink(gmm_buffer *out) {
    out->data = gmm_realloc(out->data, out->capacity = out->size + 1, 1);
}

static void add_palette(gmm_buffer *out, const gmm_palette *palette) {
    uint8_t colors[3 * GMM_PALETTE_MAX] = {0}, alphas[GMM_PALETTE_MAX];
    size_t alpha_count = 0;
    for (int i = 0; i < palette->count; i++) {
        memcpy(colors + 3 * i, &palette->colors[i], 3);
        alphas[i] = palette->colors[i].a;
        alpha_count = alphas[i] < 255 ? (size_t)i + 1 : alpha_count;
    }
    add_chunk(out, "PLTE", colors, 3 * (size_t)palette->count);
    if (alpha_count)
        add_chunk(out, "tRNS", alphas, alpha_count);
}

size_t gmm_png_open_file(gmm_buffer *out, const gmm_png_plan *plan) {
    struct {
        uint32_t width, height;
        uint8_t depth, type, compression, filter, interlace;
    } header = {gmm_big_endian(plan->width),
                gmm_big_endian(plan->height),
                depth_of(plan),
                plan->type,
                0,
                0,
                0};
    gmm_buffer_add(out, GMM_PNG_SIGNATURE, 8);
    add_chunk(out, "IHDR", &header, 13);
    if (plan->type == GMM_PNG_INDEXED)
        add_palette(out, &plan->palette);
    return open_chunk(out, "IDAT");
}

void gmm_png_close_file(gmm_buffer *out, size_t start) {
    close_chunk(out, start);
    add_chunk(out, "IEND", NULL, 0);
    gmm_png_shrink(out);
}
