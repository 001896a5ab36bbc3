#include "scratch.h"

#include <string.h>

#include "graph/graph.h"

enum { ROOMY = 1 << 24, STEPS = 300 };

typedef struct {
    gmm_pool *pool;
    gmm_cache *cache;
    gmm_graph *graph;
    atomic_int calls;
} run;

static void begin(run *self, const char *cache, int threads, size_t memory) {
    *self = (run){gmm_pool_create(threads), cache ? gmm_cache_open(cache, ROOMY) : NULL, NULL, 0};
    self->graph = gmm_graph_create(&(gmm_graph_desc){
        .pool = self->pool, .cache = self->cache, .memory_budget = memory, .host = self});
}

static void end(run *self) {
    gmm_graph_destroy(self->graph);
    gmm_pool_destroy(self->pool);
    gmm_cache_close(self->cache);
}

/* Adds its option to its inputs, modulo 1000. A negative option fails. */
static bool run_sum(const gmm_call *call, gmm_value *out, gmm_error *err) {
    int sum = *(const int *)call->options;
    ((run *)call->host)->calls++;
    if (sum < 0)
        return gmm_fail(err, "fault %d", -sum);
    for (size_t i = 0; i < call->input_count; i++)
        sum += *(const int *)call->inputs[i]->bytes.data;
    sum %= 1000;
    gmm_buffer_add(&out->bytes, &sum, sizeof sum);
    return true;
}

static const gmm_kernel STORED = {"stored", run_sum, .bytes = true};
static const gmm_kernel CHEAP = {"cheap", run_sum, .keep = GMM_KEEP_SUMMARY, .bytes = true};
static const gmm_kernel WAITING = {"waiting", run_sum, .bytes = true, .waits = true};

static gmm_step *add(run *self, const gmm_kernel *kernel, int option, gmm_step *a, gmm_step *b) {
    gmm_step *inputs[] = {a, b};
    return gmm_graph_add(self->graph, &(gmm_step_desc){kernel, &option, sizeof option, inputs,
                                                       !!a + !!b, "asset", .origin = "file.lua:3"});
}

static int value_of(gmm_step *step) {
    gmm_error err;
    assert_true(gmm_step_wait(step, &err));
    const gmm_value *value = gmm_step_acquire(step, &err);
    assert_non_null(value);
    int number = *(const int *)value->bytes.data;
    gmm_step_release(step);
    return number;
}

static void runs_only_what_is_needed_and_each_recipe_once(void **state) {
    run self;
    begin(&self, NULL, 2, ROOMY);
    gmm_step *one = add(&self, &STORED, 1, NULL, NULL);
    add(&self, &STORED, 5, one, NULL);
    assert_ptr_equal(one, add(&self, &STORED, 1, NULL, NULL));
    assert_int_equal(self.calls, 0);
    assert_int_equal(value_of(add(&self, &STORED, 10, one, one)), 12);
    assert_int_equal(self.calls, 2);
    end(&self);
}

static void a_change_that_gives_the_same_value_stops_there(void **state) {
    const int options[] = {7, 7, 1007, 8}, calls[] = {2, 0, 1, 2};
    for (size_t i = 0; i < GMM_COUNT(options); i++) {
        run self;
        begin(&self, *state, 2, ROOMY);
        gmm_step *last = add(&self, &STORED, 1, add(&self, &STORED, options[i], NULL, NULL), NULL);
        assert_int_equal(value_of(last), options[i] % 1000 + 1);
        assert_int_equal(self.calls, calls[i]);
        assert_int_equal(gmm_graph_counts(self.graph).cached, 2 - calls[i]);
        end(&self);
    }
}

static void values_past_the_budget_are_dropped_and_remade(void **state) {
    for (size_t memory = 0; memory <= ROOMY; memory += ROOMY) {
        run self;
        begin(&self, NULL, 1, memory);
        for (int i = 0; i < 20; i++)
            assert_int_equal(value_of(add(&self, &STORED, i % 10, NULL, NULL)), i % 10);
        assert_int_equal(self.calls, memory ? 10 : 20);
        end(&self);
    }
}

static void a_value_discarded_while_it_is_held_goes_with_its_last_user(void **state) {
    run self;
    begin(&self, NULL, 1, ROOMY);
    gmm_step *step = add(&self, &CHEAP, 1, NULL, NULL);
    gmm_error err;
    assert_int_equal(value_of(step), 1);
    for (int user = 0; user < 2; user++)
        assert_non_null(gmm_step_acquire(step, &err));
    assert_false(gmm_step_was_discarded(step));
    gmm_step_discard(step);
    assert_int_equal(value_of(step), 1);
    assert_int_equal(self.calls, 1);
    gmm_step_release(step);
    for (int again = 0; again < 2; again++) {
        assert_int_equal(value_of(step), 1);
        assert_int_equal(self.calls, 2);
    }
    assert_true(gmm_step_was_discarded(step));
    assert_int_equal(value_of(add(&self, &CHEAP, 1, step, NULL)), 2);
    assert_false(gmm_step_was_discarded(step));
    end(&self);
}

static void random_graphs_are_right_at_any_budget_and_thread_count(void **state) {
    const gmm_kernel *kernels[] = {&STORED, &CHEAP, &WAITING};
    for (int round = 0; round < 12; round++) {
        run self;
        begin(&self, round % 2 ? *state : NULL, 1 + round % 4 * 2, round % 3 * 64);
        gmm_step *steps[STEPS];
        int expected[STEPS];
        uint64_t seed = 1 + round / 6;
        for (int i = 0; i < STEPS; i++) {
            int a = (int)(unit_random(&seed) * i), b = (int)(unit_random(&seed) * i);
            int option = i + (i == 20 ? round : 0);
            bool leaf = i < 40;
            steps[i] =
                add(&self, kernels[i % 3], option, leaf ? NULL : steps[a], leaf ? NULL : steps[b]);
            expected[i] = (option + (leaf ? 0 : expected[a] + expected[b])) % 1000;
            gmm_step_start(steps[i]);
        }
        for (int i = STEPS; i-- > 0;)
            assert_int_equal(value_of(steps[i]), expected[i]);
        end(&self);
    }
}

static void the_first_input_to_fail_names_the_error(void **state) {
    run self;
    begin(&self, *state, 4, ROOMY);
    gmm_step *early = add(&self, &STORED, -2, NULL, NULL);
    gmm_error err;
    assert_false(gmm_step_wait(early, &err));
    gmm_step *late = add(&self, &STORED, -1, NULL, NULL);
    assert_false(gmm_step_wait(add(&self, &STORED, 0, late, early), &err));
    assert_string_equal(err.message, "file.lua:3: asset: fault 1");
    assert_int_equal(self.calls, 2);
    end(&self);
}

static void the_longest_chain_can_be_remade_and_a_longer_is_refused(void **state) {
    for (int round = 0; round < 2; round++) {
        run self;
        begin(&self, *state, 2, ROOMY);
        gmm_step *step = NULL;
        for (int depth = 0; depth <= GMM_GRAPH_MAX_DEPTH; depth++)
            step = add(&self, &CHEAP, 1, step, NULL);
        assert_null(add(&self, &CHEAP, 1, step, NULL));
        assert_int_equal(value_of(step), (GMM_GRAPH_MAX_DEPTH + 1) % 1000);
        end(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_only_what_is_needed_and_each_recipe_once),
        scratch_test(a_change_that_gives_the_same_value_stops_there),
        cmocka_unit_test(values_past_the_budget_are_dropped_and_remade),
        cmocka_unit_test(a_value_discarded_while_it_is_held_goes_with_its_last_user),
        scratch_test(random_graphs_are_right_at_any_budget_and_thread_count),
        scratch_test(the_first_input_to_fail_names_the_error),
        scratch_test(the_longest_chain_can_be_remade_and_a_longer_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
