#include <string.h>

#include "graph/record.h"
#include "unit.h"

static gmm_value sample(void) {
    gmm_value value = {0};
    assert_true(gmm_sprite_create(&value.sprite, 9, 7, &(gmm_error){""}));
    for (size_t i = 0; i < gmm_sprite_bytes(&value.sprite.info); i++)
        ((uint8_t *)value.sprite.pixels)[i] = (uint8_t)(i / 16);
    gmm_buffer_add(&value.bytes, "notes", 5);
    return value;
}

static void a_damaged_value_is_refused_or_whole(void **state) {
    gmm_value value = sample(), back;
    gmm_summary summary = gmm_value_summarise(&value);
    gmm_buffer packed = gmm_value_pack(&value);
    assert_true(packed.size < gmm_summary_size(&summary));
    assert_true(gmm_value_unpack(&packed, &summary, &back));
    gmm_value_free(&back);
    for (size_t size = 0; size < packed.size; size++)
        assert_false(gmm_value_unpack(&(gmm_buffer){packed.data, size, size}, &summary, &back));
    for (size_t bit = 0; bit < packed.size * 8; bit++) {
        packed.data[bit / 8] ^= 1 << bit % 8;
        if (gmm_value_unpack(&packed, &summary, &back)) { /* deflate pads its last byte */
            assert_memory_equal(back.sprite.pixels, value.sprite.pixels,
                                gmm_sprite_bytes(&summary.info));
            assert_memory_equal(back.bytes.data, "notes", 5);
            gmm_value_free(&back);
        }
        packed.data[bit / 8] ^= 1 << bit % 8;
    }
    free(packed.data);
    gmm_value_free(&value);
}

static bool reads_back(gmm_record record, const char *name, size_t cut) {
    gmm_buffer bytes = gmm_listing_encode(gmm_hash_text("here"), &(gmm_records){&record, 1, 1});
    bytes.size -= GMM_MIN(cut, bytes.size);
    gmm_records records;
    bool ok = gmm_listing_decode(gmm_hash_text(name), &bytes, &records);
    assert_int_equal(records.count, ok);
    if (ok)
        assert_memory_equal(records.items, &record, sizeof record);
    free(records.items);
    free(bytes.data);
    return ok;
}

static void a_listing_must_be_whole_possible_and_in_its_place(void **state) {
    gmm_value value = sample();
    gmm_record good = {gmm_hash_text("key"), .summary = gmm_value_summarise(&value)}, bad[4];
    gmm_value_free(&value);
    assert_true(reads_back(good, "here", 0));
    assert_false(reads_back(good, "there", 0));
    for (size_t cut = 2; cut < sizeof good; cut++)
        assert_false(reads_back(good, "here", cut));
    for (size_t i = 0; i < GMM_COUNT(bad); i++)
        bad[i] = good;
    bad[0].summary.info.layer_count = GMM_MAX_LAYERS + 1;
    bad[1].summary.info.width = -9;
    bad[2].summary.byte_count = UINT64_MAX;
    memset(&bad[3].summary.info.layers[0], 'a', sizeof(gmm_layer) - 1);
    for (size_t i = 0; i < GMM_COUNT(bad); i++)
        assert_false(reads_back(bad[i], "here", 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_value_is_refused_or_whole),
        cmocka_unit_test(a_listing_must_be_whole_possible_and_in_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
