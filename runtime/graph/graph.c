#include "graph/step.h"

#include <string.h>

#include "platform/system.h"

gmm_graph *gmm_graph_create(const gmm_graph_desc *desc) {
    gmm_graph *graph = GMM_NEW(gmm_graph, 1);
    graph->desc = *desc;
    graph->scratch = desc->cache ? NULL : gmm_cache_open_scratch();
    graph->shard = desc->shard ? gmm_shard_create(desc->shared) : NULL;
    pthread_mutex_init(&graph->lock, NULL);
    return graph;
}

void gmm_graph_destroy(gmm_graph *graph) {
    if (!graph)
        return;
    gmm_pool_stop(graph->desc.pool);
    gmm_pool_destroy(graph->waiters);
    gmm_shard_destroy(graph->shard);
    gmm_cache_close(graph->scratch);
    for (size_t i = 0; i < graph->steps.count; i++) {
        gmm_step *step = graph->steps.items[i];
        if (step->value)
            gmm_value_free(step->value);
        free(step->value);
        free(step->options);
        free(step->inputs);
        free(step->dependants.items);
    }
    for (size_t i = 0; i < graph->blocks.count; i++)
        free(graph->blocks.items[i]);
    free(graph->blocks.items);
    for (size_t i = 0; i < graph->texts.count; i++)
        free(graph->texts.items[i]);
    free(graph->texts.items);
    free(graph->steps.items);
    gmm_map_free(&graph->by_recipe);
    gmm_map_free(&graph->by_text);
    free(graph);
}

/* One copy of each label, origin and error, kept as long as the graph. */
static const char *intern(gmm_graph *graph, const char *text) {
    gmm_hash hash = gmm_hash_text(text);
    pthread_mutex_lock(&graph->lock);
    char *kept = gmm_map_get(&graph->by_text, hash);
    if (!kept) {
        kept = gmm_copy(text, strlen(text));
        gmm_map_set(&graph->by_text, hash, kept);
        GMM_PUSH(graph->texts, kept);
    }
    pthread_mutex_unlock(&graph->lock);
    return kept;
}

void gmm_step_enqueue(gmm_step *step, bool urgent) {
    gmm_graph *graph = step->graph;
    if (graph->shard)
        gmm_shard_note_queued(graph->shard);
    gmm_pool_submit(step->kernel->waits ? graph->waiters : graph->desc.pool, &step->task, urgent);
}

static void finish(gmm_step *step) {
    gmm_graph *graph = step->graph;
    pthread_mutex_lock(&graph->lock);
    step->done = true;
    /* Dependants go first, so that a value is used while it is still in memory. */
    for (size_t i = step->dependants.count; i-- > 0;)
        if (--step->dependants.items[i]->inputs_left == 0)
            gmm_step_enqueue(step->dependants.items[i], true);
    graph->finished++;
    if (graph->desc.progress)
        graph->desc.progress(graph->desc.host, graph->finished, graph->started, step->label);
    bool awaited = (graph->shard && gmm_shard_finish(step)) || step->awaited;
    pthread_mutex_unlock(&graph->lock);
    if (awaited || (graph->desc.interrupted && *graph->desc.interrupted))
        gmm_pool_wake(graph->desc.pool);
}

static void run_step(gmm_task *task) {
    gmm_step *step = (gmm_step *)task;
    for (size_t i = 0; i < step->input_count && !step->error; i++)
        step->error = step->inputs[i]->error;
    bool must_run = !step->error && !gmm_step_find(step);
    if (must_run && step->graph->shard && gmm_shard_park(step))
        return;
    gmm_error err;
    if (must_run && !gmm_step_run(step, &err)) {
        if (step->label[0] && !strstr(err.message, step->label))
            gmm_error_prefix(&err, step->label);
        if (step->origin[0])
            gmm_error_prefix(&err, step->origin);
        step->error = intern(step->graph, err.message);
    }
    finish(step);
}

/* An atlas may take hundreds of thousands of steps, so they come in blocks that grow. */
static gmm_step *take_step(gmm_graph *graph) {
    if (!graph->spare_count) {
        size_t count = graph->spare_count = GMM_CLAMP(4 * graph->steps.count, 64, 1 << 16);
        graph->spare = gmm_on_large_pages(gmm_realloc(NULL, count, sizeof(gmm_step)),
                                          count * sizeof(gmm_step));
        GMM_PUSH(graph->blocks, graph->spare);
    }
    graph->spare_count--;
    return memset(graph->spare++, 0, sizeof(gmm_step));
}

static gmm_step *new_step(gmm_graph *graph, gmm_hash recipe, const char *label) {
    gmm_step *step = take_step(graph);
    step->graph = graph;
    step->recipe = recipe;
    step->label = label;
    pthread_mutex_init(&step->loading, NULL);
    gmm_map_set(&graph->by_recipe, recipe, step);
    GMM_PUSH(graph->steps, step);
    return step;
}

gmm_step *gmm_graph_add(gmm_graph *graph, const gmm_step_desc *desc) {
    gmm_hash recipe = gmm_hash_join(gmm_hash_text(desc->kernel->name),
                                    gmm_hash_bytes(desc->options, desc->options_size));
    int depth = 0;
    bool unpinned = desc->kernel->unpinned;
    for (size_t i = 0; i < desc->input_count; i++) {
        recipe = gmm_hash_join(recipe, desc->inputs[i]->recipe);
        depth = GMM_MAX(depth, desc->inputs[i]->depth + 1);
        unpinned |= desc->inputs[i]->unpinned;
    }
    gmm_step *step = gmm_map_get(&graph->by_recipe, recipe);
    if (step || depth > GMM_GRAPH_MAX_DEPTH)
        return step;

    const char *inherited = desc->input_count ? desc->inputs[0]->label : "";
    step = new_step(graph, recipe, desc->label ? intern(graph, desc->label) : inherited);
    step->task.run = run_step;
    step->kernel = desc->kernel;
    step->options = gmm_copy(desc->options, desc->options_size);
    step->options_size = desc->options_size;
    step->inputs = gmm_copy(desc->inputs, desc->input_count * sizeof(gmm_step *));
    step->input_count = desc->input_count;
    graph->constant_bytes += desc->options_size + desc->input_count * sizeof(gmm_step *);
    step->origin = intern(graph, desc->origin);
    step->depth = depth;
    step->unpinned = unpinned;
    if (desc->part_of)
        step->owner = desc->part_of->owner;
    else if (graph->shard)
        gmm_shard_deal(step);
    if (desc->kernel->waits && !graph->waiters)
        graph->waiters = gmm_pool_create(gmm_pool_threads(graph->desc.pool) + 1);
    return step;
}

gmm_step *gmm_graph_constant(gmm_graph *graph, gmm_value *value, const char *label) {
    gmm_summary summary = gmm_value_summarise(value);
    gmm_step *step = gmm_map_get(&graph->by_recipe, summary.hash);
    if (step) {
        gmm_value_free(value);
        return step;
    }
    step = new_step(graph, summary.hash, intern(graph, label));
    step->entry.summary = summary;
    step->value = gmm_copy(value, sizeof *value);
    graph->constant_bytes += gmm_summary_size(&summary);
    step->users = 1; /* it cannot be remade, so it is never dropped */
    step->started = true;
    step->done = true;
    *value = (gmm_value){0};
    return step;
}

gmm_graph_size gmm_graph_measure(const gmm_graph *graph) {
    return (gmm_graph_size){graph->steps.count, graph->constant_bytes};
}

static void start(gmm_step *step) {
    if (step->started)
        return;
    step->started = true;
    step->graph->started++;
    for (size_t i = 0; i < step->input_count; i++) {
        gmm_step *input = step->inputs[i];
        start(input);
        input->was_discarded = false;
        if (!input->done) {
            GMM_PUSH(input->dependants, step);
            step->inputs_left++;
        }
    }
    if (step->graph->shard)
        gmm_shard_start(step);
    if (!step->inputs_left)
        gmm_step_enqueue(step, false);
}

void gmm_step_start(gmm_step *step) {
    pthread_mutex_lock(&step->graph->lock);
    start(step);
    pthread_mutex_unlock(&step->graph->lock);
}

bool gmm_step_wait(gmm_step *step, gmm_error *err) {
    if (!step->done) {
        pthread_mutex_lock(&step->graph->lock);
        step->awaited = true;
        start(step);
        pthread_mutex_unlock(&step->graph->lock);
        if (step->graph->shard)
            gmm_shard_wait(step);
        else
            gmm_pool_work_until(step->graph->desc.pool, &step->done, step->graph->desc.interrupted);
    }
    if (!step->done)
        return gmm_fail(err, step->graph->shard ? "left to another shard" : "interrupted");
    return !step->error || gmm_fail(err, "%s", step->error);
}

bool gmm_step_succeeded(const gmm_step *step) {
    return step->done && !step->error;
}

const char *gmm_step_error(const gmm_step *step) {
    return step->done ? step->error : NULL;
}

const gmm_summary *gmm_step_summary(const gmm_step *step) {
    return &step->entry.summary;
}

bool gmm_step_holds_pixels(const gmm_step *step) {
    return step->kernel ? !step->kernel->bytes : step->entry.summary.info.layer_count > 0;
}

gmm_step_desc gmm_step_describe(const gmm_step *step) {
    return (gmm_step_desc){step->kernel,      step->options, step->options_size, step->inputs,
                           step->input_count, step->label,   step->origin,       NULL};
}

const char *gmm_step_label(const gmm_step *step) {
    return step->label;
}

bool gmm_step_unpinned(const gmm_step *step) {
    return step->unpinned;
}
