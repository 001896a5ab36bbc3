#include "scratch.h"

#include <string.h>

#include "core/glob.h"
#include "graph/cache.h"

enum { SIZE = 2000, ROOMY = 1 << 20 };

static gmm_hash key_of(int number) {
    return gmm_hash_bytes(&number, sizeof number);
}

static void store(gmm_cache *cache, int number) {
    gmm_value value = {.bytes = {memset(gmm_alloc(SIZE, 1), number, SIZE), SIZE, SIZE}};
    gmm_cache_entry entry = {.key = key_of(number), .summary = gmm_value_summarise(&value)};
    gmm_cache_store(cache, &entry, &value);
    gmm_value_free(&value);
}

static void store_in_a_run(const char *folder, size_t max_bytes, int number) {
    gmm_cache *cache = gmm_cache_open(folder, max_bytes);
    store(cache, number);
    gmm_cache_close(cache);
}

/* Whatever loads must be what was stored. */
static bool loads(gmm_cache *cache, int number) {
    const gmm_cache_entry *entry = gmm_cache_find(cache, key_of(number));
    gmm_value value;
    if (!entry || !gmm_cache_load(cache, entry, &value))
        return false;
    uint8_t expected[SIZE];
    assert_int_equal(value.bytes.size, SIZE);
    assert_memory_equal(value.bytes.data, memset(expected, number, SIZE), SIZE);
    gmm_value_free(&value);
    return true;
}

static bool loads_in_a_run(const char *folder, int number) {
    gmm_cache *cache = gmm_cache_open(folder, ROOMY);
    bool loaded = loads(cache, number);
    gmm_cache_close(cache);
    return loaded;
}

static void runs_side_by_side_see_only_what_was_published(void **state) {
    gmm_cache *first = gmm_cache_open(*state, ROOMY);
    store(first, 1);
    gmm_cache *second = gmm_cache_open(*state, ROOMY);
    store(second, 2);
    assert_false(loads(first, 1) || loads(second, 1));
    gmm_cache_close(first);
    gmm_cache_close(second);
    assert_true(loads_in_a_run(*state, 1) && loads_in_a_run(*state, 2));
    assert_false(loads_in_a_run(*state, 3));
}

static void any_damage_is_noticed_and_a_newer_result_wins(void **state) {
    store_in_a_run(*state, ROOMY, 1);
    gmm_names names = {0};
    gmm_buffer pack = {0};
    gmm_error err;
    assert_true(gmm_glob(*state, "*", &names, &err) && names.count == 1);
    char *path = gmm_format("%s/%s", (char *)*state, names.items[0]);
    assert_true(gmm_file_read(path, &pack, NULL, &err));
    for (size_t at = pack.size; at-- > 0;) {
        if (at < SIZE && at % 100)
            continue;
        assert_true(gmm_file_write(path, pack.data, at, &err));
        assert_false(loads_in_a_run(*state, 1));
        pack.data[at] ^= 0x80;
        assert_true(gmm_file_write(path, pack.data, pack.size, &err));
        assert_false(loads_in_a_run(*state, 1));
        pack.data[at] ^= 0x80;
    }
    store_in_a_run(*state, ROOMY, 1);
    assert_true(loads_in_a_run(*state, 1));
    free(path);
    free(pack.data);
    gmm_names_free(&names);
}

static void the_size_cap_drops_old_packs_but_not_those_in_use(void **state) {
    for (int run = 0; run < 20; run++) {
        gmm_cache *cache = gmm_cache_open(*state, (size_t)5 * SIZE);
        assert_true(run == 0 || loads(cache, 0));
        store(cache, run);
        gmm_cache_close(cache);
    }
    int kept = 0;
    for (int run = 0; run < 20; run++)
        kept += loads_in_a_run(*state, run);
    assert_in_range(kept, 3, 5);
    assert_true(loads_in_a_run(*state, 19));
}

static void packs_stay_few_and_abandoned_ones_go(void **state) {
    gmm_error err;
    char *abandoned = gmm_format("%s/1-1.part", (char *)*state);
    assert_true(gmm_file_write(abandoned, "half", 4, &err));
    for (int run = 0; run < 150; run++)
        store_in_a_run(*state, ROOMY, run);
    gmm_names parts = {0}, packs = {0};
    assert_true(gmm_glob(*state, "*.part", &parts, &err) && gmm_glob(*state, "*", &packs, &err));
    assert_int_equal(parts.count, 0);
    assert_in_range(packs.count, 64, 128);
    gmm_names_free(&parts);
    gmm_names_free(&packs);
    free(abandoned);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(runs_side_by_side_see_only_what_was_published),
        scratch_test(any_damage_is_noticed_and_a_newer_result_wins),
        scratch_test(the_size_cap_drops_old_packs_but_not_those_in_use),
        scratch_test(packs_stay_few_and_abandoned_ones_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
