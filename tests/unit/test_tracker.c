#include <unistd.h>

#include "graph/tracker.h"
#include "scratch.h"

/* Ends a run, and starts the next with its record. */
static gmm_tracker *next_run(gmm_tracker *tracker, const char *record) {
    gmm_error err;
    assert_true(gmm_tracker_save(tracker, record, "", &err));
    gmm_tracker_destroy(tracker);
    tracker = gmm_tracker_create();
    gmm_tracker_inherit(tracker, record);
    return tracker;
}

static void only_a_settled_and_unchanged_file_is_recalled(void **state) {
    char *file = gmm_concat(*state, "/", "file"), *record = gmm_concat(*state, "/", "record");
    gmm_error err;
    gmm_hash hash;
    uint64_t size;
    assert_true(gmm_file_write(file, "one", 3, &err));
    gmm_tracker *tracker = gmm_tracker_create();
    assert_true(gmm_tracker_hash(tracker, file, &hash, &err));
    tracker = next_run(tracker, record);
    assert_false(gmm_tracker_recall(tracker, file, &hash, &size));

    usleep(3100000);
    assert_true(gmm_tracker_hash(tracker, file, &hash, &err));
    for (int run = 0; run < 2; run++) {
        tracker = next_run(tracker, record);
        hash = (gmm_hash){0};
        assert_true(gmm_tracker_recall(tracker, file, &hash, &size));
        assert_true(gmm_hash_equal(hash, gmm_hash_text("one")) && size == 3);
        assert_true(gmm_tracker_was_read(tracker, file));
    }
    assert_true(gmm_file_write(file, "two", 3, &err));
    assert_false(gmm_tracker_holds(tracker, &err));
    assert_false(gmm_tracker_recall(tracker, file, &hash, &size));
    gmm_tracker_destroy(tracker);
    free(file);
    free(record);
}

static void a_fact_lasts_while_it_is_asked_for(void **state) {
    char *record = gmm_concat(*state, "/", "record");
    gmm_hash asked = gmm_hash_text("asked"), forgotten = gmm_hash_text("forgotten");
    gmm_tracker *tracker = gmm_tracker_create();
    gmm_tracker_learn(tracker, asked);
    gmm_tracker_learn(tracker, forgotten);
    gmm_names paths = {0};
    gmm_tracker_list(tracker, &paths);
    assert_int_equal(paths.count, 0);
    for (int run = 0; run < 2; run++) {
        tracker = next_run(tracker, record);
        assert_true(gmm_tracker_knows(tracker, asked));
    }
    assert_false(gmm_tracker_knows(tracker, forgotten));
    gmm_tracker_destroy(tracker);
    free(record);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_a_settled_and_unchanged_file_is_recalled),
        scratch_test(a_fact_lasts_while_it_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
