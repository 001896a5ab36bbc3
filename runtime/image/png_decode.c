#include "image/png.h"

#include <png.h>
#include <string.h>

#include "image/png_quick.h"

typedef struct {
    const uint8_t *bytes;
    size_t left;
} reader;

static void read_bytes(png_structp png, png_bytep to, size_t size) {
    reader *source = png_get_io_ptr(png);
    if (size > source->left)
        png_error(png, "the file is cut short");
    memcpy(to, source->bytes, size);
    source->bytes += size;
    source->left -= size;
}

static void on_error(png_structp png, png_const_charp message) {
    gmm_error_set(png_get_error_ptr(png), "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
}

static bool read_image(png_structp png, png_infop info, gmm_sprite *out, uint8_t **deep,
                       gmm_error *err) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, INT32_MAX, INT32_MAX); /* gmm's own limit has the better message */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all tags but tRNS */
    png_read_info(png, info);
    if (!gmm_sprite_create(out, png_get_image_width(png, info), png_get_image_height(png, info),
                           err))
        return false;
    png_set_expand(png);
    if (!deep)
        png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    gmm_image image = gmm_sprite_layer(out, 0);
    size_t area = gmm_image_area(&image), stride = png_get_rowbytes(png, info);
    uint8_t *rows = deep ? *deep = gmm_alloc(area, 8) : (uint8_t *)image.pixels;
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image.height; y++)
            png_read_row(png, rows + y * stride, NULL);
    for (size_t i = 0; deep && i < area; i++)
        image.pixels[i].a = (uint8_t)(((rows[8 * i + 6] << 8 | rows[8 * i + 7]) + 128) / 257);
    png_read_end(png, NULL);
    return true;
}

bool gmm_png_decode(gmm_sprite *out, uint8_t **deep, const uint8_t *bytes, size_t size,
                    gmm_error *err) {
    if (!deep && gmm_png_decode_quickly(out, bytes, size))
        return true;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    reader source = {bytes, size};
    png_set_read_fn(png, &source, read_bytes);
    *out = (gmm_sprite){0};
    bool ok = read_image(png, info, out, deep, err);
    if (!ok && png_get_image_width(png, info)) /* an impossible size is the better cause to give */
        gmm_image_check_size(png_get_image_width(png, info), png_get_image_height(png, info), err);
    png_destroy_read_struct(&png, &info, NULL);
    if (!ok)
        gmm_sprite_free(out);
    return ok;
}
