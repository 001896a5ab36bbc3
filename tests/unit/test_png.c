#include <string.h>

#include "image/png.h"
#include "unit.h"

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
    assert_true(file.size < pinned.size); /* as runs */
    free(pinned.data);
    gmm_sprite back;
    gmm_error err;
    assert_true(gmm_png_decode(&back, NULL, file.data, file.size, &err));
    assert_memory_equal(back.pixels, image.pixels, gmm_sprite_bytes(&back.info));
    gmm_sprite_free(&back);
    free(file.data);
    free(image.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_image_comes_back_and_threads_change_nothing),
        cmocka_unit_test(a_cut_out_photograph_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
