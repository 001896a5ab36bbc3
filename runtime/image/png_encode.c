#include "image/png.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <string.h>

static void add_word(gmm_buffer *out, uint32_t value) {
    value = htonl(value);
    gmm_buffer_add(out, &value, sizeof value);
}

static void add_chunk(gmm_buffer *out, const char *type, const void *bytes, size_t size) {
    add_word(out, (uint32_t)size);
    size_t start = out->size;
    gmm_buffer_add(out, type, 4);
    gmm_buffer_add(out, bytes, size);
    add_word(out, libdeflate_crc32(0, out->data + start, size + 4));
}

void gmm_png_encode(gmm_buffer *out, const gmm_image *image) {
    size_t stride = image->width * sizeof(gmm_pixel), size = (stride + 1) * image->height;
    uint8_t *rows = gmm_alloc(size, 1);
    for (int y = 0; y < image->height; y++)
        memcpy(rows + y * (stride + 1) + 1, gmm_image_at(image, 0, y), stride);

    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    size_t bound = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *packed = gmm_realloc(NULL, bound, 1);
    size_t packed_size = libdeflate_zlib_compress(compressor, rows, size, packed, bound);
    libdeflate_free_compressor(compressor);

    struct {
        uint32_t width, height;
        uint8_t depth, type, compression, filter, interlace;
    } header = {htonl(image->width), htonl(image->height), 8, 6, 0, 0, 0};
    gmm_buffer_add(out, "\x89PNG\r\n\x1a\n", 8);
    add_chunk(out, "IHDR", &header, 13);
    add_chunk(out, "IDAT", packed, packed_size);
    add_chunk(out, "IEND", NULL, 0);
    free(packed);
    free(rows);
}
