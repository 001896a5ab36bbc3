#include <libdeflate.h>
#include <string.h>

#include "image/png.h"
#include "image/png_quick.h"
#include "unit.h"

static void add_number(gmm_buffer *file, uint32_t n) {
    gmm_buffer_add(file, (uint8_t[]){n >> 24, n >> 16, n >> 8, n}, 4);
}

static void add_chunk(gmm_buffer *file, const char *type, const void *data, size_t size) {
    add_number(file, (uint32_t)size);
    gmm_buffer_add(file, type, 4);
    gmm_buffer_add(file, data, size);
    add_number(file, libdeflate_crc32(0, file->data + file->size - size - 4, size + 4));
}

/* Any bytes are some picture. Small ones make the ties that Paeth's filter has to break. The file
   ends with a comment and IEND. */
static gmm_buffer random_file(uint64_t *seed, int type, int unit, int filters) {
    enum { MOST = 24 };
    int width = (int)unit_between(seed, 1, MOST), height = (int)unit_between(seed, 1, MOST);
    uint8_t rows[MOST * (4 * MOST + 1)], packed[2 * sizeof rows];
    size_t stride = (size_t)width * unit + 1;
    float spread = unit_random(seed) < 0.5 ? 3 : 256;
    for (size_t i = 0; i < sizeof rows; i++)
        rows[i] = (uint8_t)(int)unit_between(seed, 0, i % stride ? spread : (float)filters);
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_zlib_compress(packer, rows, stride * height, packed, sizeof packed);
    libdeflate_free_compressor(packer);

    gmm_buffer file = {0};
    gmm_buffer_add(&file, GMM_PNG_SIGNATURE, 8);
    add_chunk(&file, "IHDR", (uint8_t[13]){[3] = width, [7] = height, 8, type}, 13);
    if (type == 3) {
        add_chunk(&file, "PLTE", rows, 600); /* some indices are past it */
        add_chunk(&file, "tRNS", rows + 600, 100);
    }
    add_chunk(&file, "IDAT", packed, size / 2);
    add_chunk(&file, "IDAT", packed + size / 2, size - size / 2);
    add_chunk(&file, "tEXt", "a\0b", 3);
    add_chunk(&file, "IEND", "", 0);
    return file;
}

static void it_gives_the_pixels_of_libpng(void **state) {
    static const int KINDS[][2] = {{0, 1}, {2, 3}, {3, 1}, {4, 2}, {6, 4}};
    uint64_t seed = 9;
    for (int i = 0; i < 300; i++) {
        gmm_buffer file = random_file(&seed, KINDS[i % 5][0], KINDS[i % 5][1], 5);
        gmm_sprite quick, slow;
        assert_true(gmm_png_decode_quickly(&quick, file.data, file.size));
        file.data[file.size - 13] ^= 1; /* a damaged comment leaves the file to libpng */
        assert_false(gmm_png_decode_quickly(&slow, file.data, file.size));
        assert_true(gmm_png_decode(&slow, NULL, file.data, file.size, &(gmm_error){0}));
        assert_memory_equal(quick.pixels, slow.pixels, gmm_sprite_bytes(&slow.info));
        gmm_sprite_free(&quick);
        gmm_sprite_free(&slow);
        free(file.data);
    }
}

static void it_takes_no_damaged_file(void **state) {
    uint64_t seed = 2;
    gmm_sprite sprite;
    gmm_buffer file = random_file(&seed, 3, 1, 5), unknown = random_file(&seed, 6, 4, 200);
    assert_false(gmm_png_decode_quickly(&sprite, unknown.data, unknown.size));
    for (size_t i = 0; i < file.size; i++) {
        assert_false(gmm_png_decode_quickly(&sprite, file.data, i));
        file.data[i] ^= 32;
        assert_false(gmm_png_decode_quickly(&sprite, file.data, file.size));
        file.data[i] ^= 32;
    }
    free(file.data);
    free(unknown.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_the_pixels_of_libpng),
        cmocka_unit_test(it_takes_no_damaged_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
