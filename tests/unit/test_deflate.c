#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

#include "deflate/block.h"
#include "deflate/quick.h"
#include "deflate/tight.h"
#include "unit.h"

/* zlib is the stricter reader: it refuses a code that is not whole. */
static void assert_inflates(const gmm_buffer *stream, const uint8_t *bytes, size_t size) {
    uint8_t *back = gmm_realloc(NULL, size, 1);
    uLongf made = size;
    uLong read = stream->size;
    assert_int_equal(uncompress2(back, &made, stream->data, &read), Z_OK);
    assert_int_equal(made, size);
    assert_int_equal(read, stream->size);
    assert_memory_equal(back, bytes, size);
    free(back);
}

/* Noise, runs of a byte and of a pixel, and repeats from as far as just past the window. */
static uint8_t *make_bytes(size_t size, uint64_t *seed) {
    uint8_t *bytes = gmm_realloc(NULL, size, 1);
    double alphabet = 2 + unit_random(seed) * 254;
    for (size_t at = 0; at < size;) {
        double kind = unit_random(seed), reach = unit_random(seed);
        size_t far = GMM_DEFLATE_WINDOW - 1 + (size_t)(unit_random(seed) * 3);
        size_t back = kind < 0.1   ? 1
                      : kind < 0.2 ? 4
                      : kind < 0.3 ? far
                                   : 1 + (size_t)(kind * reach * 900);
        for (size_t end = GMM_MIN(size, at + 1 + (size_t)(reach * reach * reach * 900)); at < end;
             at++)
            bytes[at] = kind < 0.7 && back <= at
                            ? bytes[at - back]
                            : (uint8_t)(unit_random(seed) * unit_random(seed) * alphabet);
    }
    return bytes;
}

static void any_bytes_come_back(void **state) {
    uint64_t seed = 1;
    for (size_t size = 1; size < 100000; size += 1 + size / 8) {
        uint8_t *bytes = make_bytes(size, &seed);
        gmm_buffer stream = {0};
        gmm_deflate_tightly(&stream, bytes, size, NULL);
        assert_inflates(&stream, bytes, size);
        free(stream.data);
        free(bytes);
    }
}

/* In two bands, of which the first may be empty. Returns the size of the stream. */
static size_t assert_rows_come_back(const uint8_t *rows, size_t count, size_t stride, size_t unit) {
    uint8_t *padded = gmm_realloc(NULL, count * stride + GMM_QUICK_SLACK, 1);
    memcpy(padded, rows, count * stride);
    gmm_buffer streams[2] = {0};
    for (int i = 0; i < 2; i++) {
        memset(padded + count * stride, i ? rows[count * stride - 1] : 77, GMM_QUICK_SLACK);
        gmm_quick_deflater *z = gmm_quick_open(&streams[i], stride, unit);
        gmm_quick_add(z, padded, count / 3);
        gmm_quick_add(z, padded + count / 3 * stride, count - count / 3);
        gmm_quick_close(z);
    }
    assert_inflates(&streams[0], rows, count * stride);
    assert_int_equal(streams[0].size, streams[1].size);
    assert_memory_equal(streams[0].data, streams[1].data, streams[0].size);
    free(streams[0].data);
    free(streams[1].data);
    free(padded);
    return streams[0].size;
}

static void rows_of_any_width_come_back(void **state) {
    uint64_t seed = 3;
    for (size_t width = 1, i = 0; width <= 16384; width += 1 + width / 4, i++) {
        size_t unit = 1 + i % 4, stride = 1 + width * unit, count = 1 + i * i * 400 / stride;
        uint8_t *bytes = make_bytes(count * stride, &seed);
        assert_rows_come_back(bytes, count, stride, unit);
        free(bytes);
    }
}

/* They end at each place in a vector, and just past the longest match. */
static void runs_of_every_length_come_back_and_are_short(void **state) {
    enum { LONGEST = 600, STRIDE = 3005 };
    gmm_buffer bytes = {0};
    for (int length = 1; length <= LONGEST; length++)
        for (int i = 0; i < length; i++)
            gmm_buffer_add(&bytes, &(uint8_t){(uint8_t)(length % 3 * 7 + length % 2)}, 1);
    assert_in_range(assert_rows_come_back(bytes.data, bytes.size / STRIDE, STRIDE, 4), 1,
                    8 * LONGEST);
    free(bytes.data);
}

static void a_repeat_is_found_after_rows_of_grain(void **state) {
    enum { HALF = 3 * 333, STRIDE = 1 + 2 * HALF, GRAINY = 30, COUNT = 330 };
    uint64_t seed = 5;
    uint8_t *bytes = GMM_NEW(uint8_t, COUNT * STRIDE);
    for (size_t i = 0; i < COUNT * STRIDE; i++)
        bytes[i] = i / STRIDE >= GRAINY && i % STRIDE > HALF ? bytes[i - HALF]
                                                             : (uint8_t)(unit_random(&seed) * 256);
    assert_in_range(assert_rows_come_back(bytes, COUNT, STRIDE, 3), 1, COUNT * STRIDE * 6 / 10);
    free(bytes);
}

static void pieces_are_as_tight_as_libdeflate_on_any_threads(void **state) {
    enum { SIZE = 800000 };
    uint64_t seed = 2;
    uint8_t *bytes = make_bytes(SIZE, &seed), *theirs = GMM_NEW(uint8_t, SIZE);
    gmm_pool *pool = gmm_pool_create(3);
    gmm_buffer alone = {0}, threaded = {0};
    gmm_deflate_tightly(&alone, bytes, SIZE, NULL);
    gmm_deflate_tightly(&threaded, bytes, SIZE, pool);
    assert_inflates(&alone, bytes, SIZE);
    assert_int_equal(alone.size, threaded.size);
    assert_memory_equal(alone.data, threaded.data, alone.size);
    struct libdeflate_compressor *writer = libdeflate_alloc_compressor(10);
    assert_in_range(alone.size, 1, libdeflate_zlib_compress(writer, bytes, SIZE, theirs, SIZE));
    libdeflate_free_compressor(writer);
    gmm_pool_destroy(pool);
    free(alone.data);
    free(threaded.data);
    free(theirs);
    free(bytes);
}

/* Fibonacci's numbers make the deepest tree. */
static void deep_codes_are_cut_to_a_whole_tree(void **state) {
    gmm_symbol_counts counts = {{1, 2}};
    for (int i = 2; i < 40; i++)
        counts.of[i] = counts.of[i - 1] + counts.of[i - 2];
    uint8_t lengths[GMM_SYMBOLS];
    gmm_block_code_lengths(lengths, &counts);
    uint32_t filled = 0;
    for (int i = 0; i < GMM_FIRST_DISTANCE; i++) {
        assert_in_range(lengths[i], counts.of[i] > 0, 15);
        filled += lengths[i] ? 1U << (15 - lengths[i]) : 0;
    }
    assert_int_equal(filled, 1U << 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_come_back),
        cmocka_unit_test(rows_of_any_width_come_back),
        cmocka_unit_test(a_repeat_is_found_after_rows_of_grain),
        cmocka_unit_test(runs_of_every_length_come_back_and_are_short),
        cmocka_unit_test(pieces_are_as_tight_as_libdeflate_on_any_threads),
        cmocka_unit_test(deep_codes_are_cut_to_a_whole_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
