#include <libdeflate.h>
#include <string.h>

#include "image/deflate.h"
#include "image/png.h"
#include "unit.h"

static void assert_decodes_to(const gmm_buffer *file, const gmm_image *image) {
    gmm_sprite back;
    gmm_error err;
    if (!gmm_png_decode(&back, NULL, file->data, file->size, &err))
        fail_msg("the image of %dx%d: %s", image->width, image->height, err.message);
    assert_memory_equal(back.pixels, image->pixels, gmm_sprite_bytes(&back.info));
    gmm_sprite_free(&back);
}

/* Runs, repeats of earlier pixels, gradients and noise, drawn from so many colours if not 0. */
static void paint(const gmm_image *image, uint64_t *seed, int colors, bool opaque) {
    size_t area = gmm_image_area(image);
    double smooth = unit_random(seed);
    for (size_t i = 0; i < area;) {
        double kind = unit_random(seed), reach = unit_random(seed);
        size_t back = 1 + (size_t)(reach * reach * reach * 40000);
        for (size_t end = GMM_MIN(area, i + 1 + (size_t)(reach * kind * 400)); i < end; i++) {
            uint32_t n = (uint32_t)(unit_random(seed) * (colors ? colors : 0x1p32));
            gmm_pixel *p = &image->pixels[i];
            if (i && !colors && kind < smooth)
                *p = (gmm_pixel){p[-1].r + n % 3, p[-1].g + 1, p[-1].b, p[-1].a - n % 2};
            else
                *p = i >= back && kind > 0.3 ? p[-(ptrdiff_t)back]
                                             : (gmm_pixel){n, n >> 8, n >> 16, n * 7 >> 3};
            p->a = opaque ? 255 : p->a;
        }
    }
}

static void every_image_comes_back_and_threads_change_nothing(void **state) {
    static const int COLORS[] = {0, 0, 0, 1, 2, 3, 16, 17, 256, 257};
    static const int SIZES[][2] = {{1, 1},     {1, 300},   {3, 5},    {67, 41},
                                   {333, 420}, {16384, 9}, {9000, 17}};
    uint64_t seed = 4;
    gmm_pool *pool = gmm_pool_create(3);
    for (size_t i = 0; i < GMM_COUNT(COLORS) * GMM_COUNT(SIZES); i++) {
        const int *size = SIZES[i / GMM_COUNT(COLORS)];
        gmm_image image = {size[0], size[1], GMM_NEW(gmm_pixel, (size_t)size[0] * size[1])};
        paint(&image, &seed, COLORS[i % GMM_COUNT(COLORS)], i % 3 == 0);
        gmm_buffer alone = {0}, threaded = {0};
        gmm_png_encode(&alone, &image, i % 4 < 2, NULL);
        gmm_png_encode(&threaded, &image, i % 4 < 2, pool);
        assert_int_equal(alone.size, threaded.size);
        assert_memory_equal(alone.data, threaded.data, alone.size);

        gmm_sprite back;
        gmm_error err;
        if (!gmm_png_decode(&back, NULL, alone.data, alone.size, &err))
            fail_msg("image %zu: %s", i, err.message);
        assert_memory_equal(back.pixels, image.pixels, gmm_sprite_bytes(&back.info));
        gmm_sprite_free(&back);
        free(alone.data);
        free(threaded.data);
        free(image.pixels);
    }
    gmm_pool_destroy(pool);
}

static void turn_grey(const gmm_image *image) {
    for (gmm_pixel *p = image->pixels; p < image->pixels + gmm_image_area(image); p++)
        p->r = p->b = p->g;
}

static void every_image_comes_back_from_a_tight_file(void **state) {
    static const int COLORS[] = {0, 0, 0, 0, 1, 2, 16, 17, 256, 257};
    static const int SIZES[][2] = {{1, 1}, {1, 300}, {3, 5}, {67, 41}, {16384, 2}, {333, 320}};
    uint64_t seed = 4;
    unsigned types = 0;
    gmm_pool *pool = gmm_pool_create(3);
    for (size_t i = 0; i < GMM_COUNT(COLORS) * (GMM_COUNT(SIZES) - 1) + 2; i++) {
        const int *size = SIZES[i / GMM_COUNT(COLORS)];
        gmm_image image = {size[0], size[1], GMM_NEW(gmm_pixel, (size_t)size[0] * size[1])};
        paint(&image, &seed, COLORS[i % GMM_COUNT(COLORS)], i % 2 == 1);
        if (i % GMM_COUNT(COLORS) / 2 == 1)
            turn_grey(&image);
        gmm_buffer tight = {0}, plain = {0};
        gmm_png_encode_tightly(&tight, &image, pool);
        gmm_png_encode(&plain, &image, false, NULL);
        assert_in_range(tight.size, 1, plain.size);
        types |= 1U << tight.data[25];

        gmm_sprite back;
        gmm_error err;
        if (!gmm_png_decode(&back, NULL, tight.data, tight.size, &err))
            fail_msg("image %zu: %s", i, err.message);
        assert_memory_equal(back.pixels, image.pixels, gmm_sprite_bytes(&back.info));
        gmm_sprite_free(&back);
        free(tight.data);
        free(plain.data);
        free(image.pixels);
    }
    assert_int_equal(types, 1 << 0 | 1 << 2 | 1 << 3 | 1 << 4 | 1 << 6);
    gmm_pool_destroy(pool);
}

enum { MOST_PARTS = 40 };

static gmm_buffer encode_in_parts(const gmm_image *image, int count) {
    gmm_image parts[MOST_PARTS];
    gmm_png_survey surveys[MOST_PARTS] = {0};
    gmm_buffer packed[MOST_PARTS] = {0}, file = {0};
    for (int i = 0; i < count; i++) {
        int top = image->height * i / count, bottom = image->height * (i + 1) / count;
        parts[i] = (gmm_image){image->width, bottom - top, gmm_image_at(image, 0, top)};
        gmm_png_survey_part(&surveys[i], &parts[i]);
    }
    gmm_png_plan plan;
    gmm_png_plan_parts(&plan, surveys, count);
    for (int i = 0; i < count; i++) {
        gmm_png_plan own;
        gmm_png_plan_parts(&own, &surveys[i], 1);
        gmm_png_pack_part(&packed[i], &parts[i], gmm_png_part_decides(&surveys[i]) ? &own : &plan,
                          i == count - 1);
    }
    gmm_png_join_parts(&file, &plan, packed, count);
    for (int i = 0; i < count; i++)
        free(packed[i].data);
    return file;
}

/* The parts end at every bit of a byte, and in each kind of block. */
static void an_image_in_parts_comes_back(void **state) {
    static const int COLORS[] = {0, 0, 0, 1, 2, 16, 256, 257};
    static const int SIZES[][3] = {{1, 40, MOST_PARTS}, {67, 90, MOST_PARTS}, {700, 300, 2}};
    uint64_t seed = 5;
    for (size_t i = 0; i < GMM_COUNT(COLORS) * GMM_COUNT(SIZES); i++) {
        const int *size = SIZES[i / GMM_COUNT(COLORS)];
        gmm_image image = {size[0], size[1], GMM_NEW(gmm_pixel, (size_t)size[0] * size[1])};
        paint(&image, &seed, COLORS[i % GMM_COUNT(COLORS)], i % 3 == 0);
        gmm_buffer file = encode_in_parts(&image, size[2]), whole = {0};
        gmm_png_encode(&whole, &image, false, NULL);
        assert_memory_equal(file.data, whole.data, 29); /* the size, depth and type */

        assert_decodes_to(&file, &image);
        free(file.data);
        free(whole.data);
        free(image.pixels);
    }
}

/* libdeflate checks the sum at the stream's end, which a PNG reader need not. */
static void pieces_join_into_one_stream(void **state) {
    enum { COUNT = 64, STEP = 37, ROOM = COUNT * COUNT * STEP };
    uint64_t seed = 6;
    uint8_t *plain = GMM_NEW(uint8_t, ROOM), *back = GMM_NEW(uint8_t, ROOM);
    gmm_buffer pieces[COUNT] = {0}, stream = {0};
    size_t size = 0;
    for (size_t i = 0; i < COUNT; size += 1 + i++ * STEP) {
        for (size_t at = 0; at <= i * STEP; at++) /* noise is stored as it is */
            plain[size + at] = (uint8_t)(unit_random(&seed) * (i % 4 ? 5 : 256));
        gmm_deflate_piece(&pieces[i], plain + size, 1 + i * STEP, 4, i == COUNT - 1);
    }
    gmm_deflate_join(&stream, pieces, COUNT);
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_zlib_decompress(reader, stream.data, stream.size, back, size, NULL),
                     LIBDEFLATE_SUCCESS);
    assert_memory_equal(back, plain, size);
    libdeflate_free_decompressor(reader);
    for (size_t i = 0; i < COUNT; i++)
        free(pieces[i].data);
    free(stream.data);
    free(plain);
    free(back);
}

static void one_piece_is_what_libdeflate_writes(void **state) {
    uint8_t plain[4096] = {1, 2, 3}, whole[8192];
    for (int level = 1; level <= 4; level++) {
        gmm_buffer piece = {0}, stream = {0};
        gmm_deflate_piece(&piece, plain, sizeof plain, level, true);
        gmm_deflate_join(&stream, &piece, 1);
        struct libdeflate_compressor *writer = libdeflate_alloc_compressor(level);
        assert_int_equal(libdeflate_zlib_compress(writer, plain, sizeof plain, whole, sizeof whole),
                         stream.size);
        assert_memory_equal(stream.data, whole, stream.size);
        libdeflate_free_compressor(writer);
        free(piece.data);
        free(stream.data);
    }
}

static void a_cut_out_photograph_comes_back(void **state) {
    uint64_t seed = 9;
    gmm_image image = {700, 501, GMM_NEW(gmm_pixel, 700 * 501)};
    for (int y = 40; y < image.height; y++)
        for (int x = y / 2; x < 500; x++) {
            int grain = (int)(unit_random(&seed) * 512);
            *gmm_image_at(&image, x, y) =
                (gmm_pixel){x / 3 + grain % 8, y / 3 + grain / 8 % 8, 90 + grain / 64, 255};
        }
    gmm_buffer file = {0}, pinned = {0};
    gmm_png_encode(&file, &image, true, NULL);
    gmm_png_encode(&pinned, &image, false, NULL);
    assert_true(file.size < pinned.size);
    free(pinned.data);
    assert_decodes_to(&file, &image);
    free(file.data);
    free(image.pixels);
}

/* Long matches alone would take far more. */
static void tinted_noise_is_packed_with_short_matches(void **state) {
    uint64_t seed = 8;
    gmm_image image = {640, 300, GMM_NEW(gmm_pixel, 640 * 300)};
    for (int i = 0; i < 640 * 300; i++) {
        int level = i % 640 / 4 + (int)(unit_random(&seed) * 16);
        image.pixels[i] = (gmm_pixel){level, level, level + i / 640 / 30, 255};
    }
    gmm_buffer file = {0}, pinned = {0};
    gmm_png_encode(&file, &image, true, NULL);
    gmm_png_encode(&pinned, &image, false, NULL);
    assert_in_range(file.size, 1, pinned.size * 115 / 100);
    assert_decodes_to(&file, &image);
    free(file.data);
    free(pinned.data);
    free(image.pixels);
}

/* Tiles of a few pixels, whose seams the filters would turn to noise. */
static void a_frame_of_pixel_art_is_as_small_as_a_pinned_one(void **state) {
    uint64_t seed = 2;
    gmm_image image = {640, 300, GMM_NEW(gmm_pixel, 640 * 300)};
    for (uint32_t i = 0, tile = 0; i < 640 * 300; i++) {
        tile = i % 4 ? tile : (uint32_t)(unit_random(&seed) * 100);
        uint32_t color = (4 * tile + i % 4) * 0x9e3779b1;
        image.pixels[i] = (gmm_pixel){color >> 26, color >> 20 & 63, color >> 14 & 63, 255};
    }
    gmm_buffer file = {0}, pinned = {0};
    gmm_png_encode(&file, &image, true, NULL);
    gmm_png_encode(&pinned, &image, false, NULL);
    assert_int_equal(file.size, pinned.size);
    free(file.data);
    free(pinned.data);
    free(image.pixels);
}

/* A frame of so many shades of grey, but for the red of its last pixel. */
static int type_of_grey_frame(int shades, uint8_t last_red, bool unpinned) {
    uint64_t seed = 7;
    gmm_image image = {641, 300, GMM_NEW(gmm_pixel, 641 * 300)};
    for (int i = 0; i < 641 * 300; i++) {
        uint8_t grey = (uint8_t)((i % 641 / 3 + i / 641 + (int)(unit_random(&seed) * 3)) % shades);
        image.pixels[i] = (gmm_pixel){grey, grey, grey, 255};
    }
    *gmm_image_at(&image, 640, 299) = (gmm_pixel){last_red, 0, 0, 255};
    gmm_buffer file = {0};
    gmm_png_encode(&file, &image, unpinned, NULL);
    gmm_sprite back;
    gmm_error err;
    assert_true(gmm_png_decode(&back, NULL, file.data, file.size, &err));
    assert_memory_equal(back.pixels, image.pixels, gmm_sprite_bytes(&back.info));
    int type = file.data[25];
    gmm_sprite_free(&back);
    free(file.data);
    free(image.pixels);
    return type;
}

static void only_grey_footage_is_stored_as_grey(void **state) {
    assert_int_equal(type_of_grey_frame(200, 0, true), 0);
    assert_int_equal(type_of_grey_frame(200, 1, true), 3);
    assert_int_equal(type_of_grey_frame(16, 0, true), 3);
    assert_int_equal(type_of_grey_frame(200, 0, false), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_image_comes_back_and_threads_change_nothing),
        cmocka_unit_test(every_image_comes_back_from_a_tight_file),
        cmocka_unit_test(an_image_in_parts_comes_back),
        cmocka_unit_test(pieces_join_into_one_stream),
        cmocka_unit_test(one_piece_is_what_libdeflate_writes),
        cmocka_unit_test(a_cut_out_photograph_comes_back),
        cmocka_unit_test(tinted_noise_is_packed_with_short_matches),
        cmocka_unit_test(a_frame_of_pixel_art_is_as_small_as_a_pinned_one),
        cmocka_unit_test(only_grey_footage_is_stored_as_grey),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
