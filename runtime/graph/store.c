/* Where a step's value comes from (memory, a cache or its kernel) and how long it stays. */
#include "graph/step.h"

#include "platform/clock.h"

/* Past this, fleeting results that are made faster than they are used wait in the cache. */
enum { FLEETING_BYTES = 32 << 20 };
/* A costly kernel's value that took longer is worth the millisecond or two of storing it. */
enum { SPARED_MICROSECONDS = 100000 };
static const uint64_t MAX_COST = (uint64_t)1 << 40;

static void unlist(gmm_graph *graph, gmm_step *step) {
    *(step->older ? &step->older->newer : &graph->oldest) = step->newer;
    *(step->newer ? &step->newer->older : &graph->newest) = step->older;
    step->older = step->newer = NULL;
}

static void hold(gmm_step *step) {
    pthread_mutex_lock(&step->graph->lock);
    if (step->users++ == 0 && step->value)
        unlist(step->graph, step);
    pthread_mutex_unlock(&step->graph->lock);
}

static void drop(gmm_graph *graph, gmm_step *step) {
    unlist(graph, step);
    graph->memory -= gmm_summary_size(&step->entry.summary);
    gmm_value_free(step->value);
    free(step->value);
    step->value = NULL;
    step->discarded = false;
}

static void release(gmm_step *step, bool discard) {
    gmm_graph *graph = step->graph;
    pthread_mutex_lock(&graph->lock);
    if (discard) {
        step->discarded = true;
        step->was_discarded = true;
    }
    if (--step->users == 0 && step->value) {
        step->older = graph->newest;
        *(graph->newest ? &graph->newest->newer : &graph->oldest) = step;
        graph->newest = step;
        if (step->discarded)
            drop(graph, step);
    }
    /* The newest stays whatever its size: the step that uses it is about to run. */
    while (graph->memory > graph->desc.memory_budget && graph->oldest != graph->newest)
        drop(graph, graph->oldest);
    pthread_mutex_unlock(&graph->lock);
}

void gmm_step_release(gmm_step *step) {
    release(step, false);
}

void gmm_step_discard(gmm_step *step) {
    gmm_keep keep = step->kernel ? step->kernel->keep : GMM_KEEP_NOTHING;
    bool stored = keep == GMM_KEEP_VALUE && step->graph->desc.cache &&
                  step->entry.offset != GMM_CACHE_NO_VALUE;
    release(step, stored || step->spared || keep == GMM_KEEP_SUMMARY);
}

bool gmm_step_was_discarded(const gmm_step *step) {
    return step->was_discarded;
}

/* Returns the bytes that all values now hold. */
static size_t keep_in_memory(gmm_step *step, const gmm_value *value) {
    pthread_mutex_lock(&step->graph->lock);
    step->value = gmm_copy(value, sizeof *value);
    size_t memory = step->graph->memory += gmm_summary_size(&step->entry.summary);
    pthread_mutex_unlock(&step->graph->lock);
    return memory;
}

typedef struct {
    gmm_step *const *steps;
    const gmm_value **values;
    gmm_error *err;
    atomic_bool failed;
} gathering;

static void gather_input(void *context, size_t index) {
    gathering *job = context;
    /* Not on the stack: remaking the longest chain nests GMM_GRAPH_MAX_DEPTH of these calls. */
    gmm_error *err = GMM_NEW(gmm_error, 1);
    job->values[index] = gmm_step_acquire(job->steps[index], err);
    if (!job->values[index] && !atomic_exchange(&job->failed, true))
        *job->err = *err;
    free(err);
}

static bool is_fleeting(const gmm_step *step) {
    return step->kernel && step->kernel->fleeting && step->graph->desc.cache;
}

bool gmm_step_is_shared(const gmm_step *step) {
    return step->kernel->keep != GMM_KEEP_NOTHING &&
           (!step->kernel->unpinned ||
            (step->kernel->travels && step->kernel->keep == GMM_KEEP_VALUE));
}

static gmm_shared *shared_of(const gmm_step *step) {
    return gmm_step_is_shared(step) ? step->graph->desc.shared : NULL;
}

static gmm_shared_hint hint_of(const gmm_step *step) {
    return (gmm_shared_hint){step->kernel, step->kernel->keep == GMM_KEEP_VALUE,
                             step->kernel->costly};
}

void gmm_step_prefetch(gmm_step *step) {
    if (!step->away || !atomic_exchange(&step->away, false))
        return;
    if (step->kernel->keep == GMM_KEEP_VALUE && shared_of(step) &&
        gmm_shared_prefetch(shared_of(step), step->entry.key))
        return;
    for (size_t i = 0; i < step->input_count; i++)
        gmm_step_prefetch(step->inputs[i]);
}

static bool run_kernel(gmm_step *step, gmm_value *value, gmm_error *err) {
    const gmm_graph_desc *desc = &step->graph->desc;
    size_t count = step->kernel->streams ? 0 : step->input_count;
    /* A step that writes a file may not need its input at all. */
    for (size_t i = 0; step->kernel->keep != GMM_KEEP_NOTHING && i < step->input_count; i++)
        gmm_step_prefetch(step->inputs[i]);
    gathering job = {step->inputs, GMM_NEW(const gmm_value *, count), err, false};
    gmm_pool_for(desc->pool, count, gather_input, &job);
    gmm_call call = {.pool = desc->pool,
                     .host = desc->host,
                     .options = step->options,
                     .options_size = step->options_size,
                     .input_count = step->input_count,
                     .inputs = step->kernel->streams ? NULL : job.values,
                     .input_steps = step->inputs};
    *value = (gmm_value){0};
    bool ok = !job.failed && step->kernel->run(&call, value, err);
    if (!ok)
        gmm_value_free(value);
    for (size_t i = 0; i < count; i++)
        if (job.values[i])
            release(step->inputs[i], is_fleeting(step->inputs[i]));
    free(job.values);
    return ok;
}

/* Even with no cache, files made from a clip or a shader are put aside: to make them again would
   mean decoding or rendering it all again. */
static gmm_cache *cache_of(const gmm_step *step) {
    if (step->kernel->keep == GMM_KEEP_NOTHING)
        return NULL;
    bool costly = step->kernel->spooled || (step->unpinned && step->kernel->bytes);
    return step->graph->scratch && costly ? step->graph->scratch : step->graph->desc.cache;
}

static void make_key(gmm_step *step) {
    gmm_hash program = step->graph->desc.program, kernel = gmm_hash_text(step->kernel->name);
    gmm_hash options = gmm_hash_bytes(step->options, step->options_size), inputs = {0};
    for (size_t i = 0; i < step->input_count; i++)
        inputs = gmm_hash_join(inputs, step->inputs[i]->entry.summary.hash);
    gmm_hash parts[] = {program, kernel, options, inputs};
    step->entry.key = gmm_hash_bytes(parts, sizeof parts);
    step->entry.trace = (gmm_trace){gmm_hash_join(kernel, gmm_hash_text(step->label)).low,
                                    program.low, options.low, inputs.low};
}

/* If this machine might make other bytes, the summary is no use without the value. */
static bool find_shared(gmm_step *step, gmm_shared *shared, gmm_cache *cache) {
    const gmm_kernel *kernel = step->kernel;
    bool may_differ =
        kernel->keep == GMM_KEEP_VALUE && (kernel->unpinned || (step->unpinned && kernel->bytes));
    gmm_value value = {0};
    if (!gmm_shared_find(shared, hint_of(step), &step->entry) ||
        (may_differ && !gmm_shared_load(shared, &step->entry, &value)))
        return false;
    gmm_cache_store(cache, &step->entry, may_differ ? &value : NULL);
    gmm_value_free(&value);
    return true;
}

bool gmm_step_find(gmm_step *step) {
    if (step->kernel->recall &&
        step->kernel->recall(step->graph->desc.host, step->options, &step->entry.summary))
        return true;
    gmm_cache *cache = cache_of(step);
    gmm_shared *shared = shared_of(step);
    make_key(step);
    const gmm_cache_entry *found = cache ? gmm_cache_find(cache, step->entry.key) : NULL;
    if (found)
        step->entry = *found;
    else if (!shared || !find_shared(step, shared, cache))
        return false;
    step->away = step->graph->desc.shared && step->entry.offset == GMM_CACHE_NO_VALUE;
    if (shared)
        gmm_shared_offer(shared, hint_of(step), &step->entry, NULL, cache);
    return true;
}

static uint64_t cost_of(const gmm_step *step, double seconds) {
    uint64_t cost = (uint64_t)(seconds * 1e6);
    for (size_t i = 0; i < step->input_count; i++)
        if (step->inputs[i]->kernel && step->inputs[i]->kernel->keep == GMM_KEEP_SUMMARY)
            cost = GMM_MIN(cost + step->inputs[i]->entry.cost, MAX_COST);
    return cost;
}

static const gmm_step *only_dependant(const gmm_step *step) {
    return step->dependants.count == 1 ? step->dependants.items[0] : NULL;
}

/* Cheap steps may stand between it and the file. A warning in its bytes is read later. */
static bool can_spare(const gmm_step *step, const gmm_value *value) {
    const gmm_kernel *kernel = step->kernel;
    if (!kernel->spared || value->bytes.size || shared_of(step) ||
        (kernel->costly && step->entry.cost > SPARED_MICROSECONDS))
        return false;
    pthread_mutex_lock(&step->graph->lock);
    /* Beside the pool, nothing else keeps it from running ahead of the files and filling memory. */
    bool ahead = kernel->waits && step->graph->memory > 2 * (size_t)FLEETING_BYTES;
    const gmm_step *next = ahead ? NULL : only_dependant(step);
    while (next && next->kernel->keep == GMM_KEEP_SUMMARY)
        next = only_dependant(next);
    pthread_mutex_unlock(&step->graph->lock);
    return next && next->kernel->bytes && next->kernel->fleeting;
}

bool gmm_step_run(gmm_step *step, gmm_error *err) {
    gmm_cache *cache = cache_of(step);
    gmm_value value;
    double started = gmm_seconds();
    if (!run_kernel(step, &value, err))
        return false;
    step->outcome = GMM_STEP_RAN;
    step->entry.cost = cost_of(step, gmm_seconds() - started);
    step->entry.summary = gmm_value_summarise(&value);
    step->spared = cache && can_spare(step, &value);
    bool keeps = step->kernel->keep == GMM_KEEP_VALUE && !step->spared;
    if (cache)
        gmm_cache_store(cache, &step->entry, keeps ? &value : NULL);
    if (shared_of(step))
        gmm_shared_offer(shared_of(step), hint_of(step), &step->entry, &value, cache);
    hold(step);
    size_t memory = keep_in_memory(step, &value);
    release(step, is_fleeting(step) && !step->spared && memory > FLEETING_BYTES);
    return true;
}

static bool reload(gmm_step *step, gmm_value *value, gmm_error *err) {
    gmm_cache *cache = cache_of(step);
    if (cache && gmm_cache_load(cache, &step->entry, value))
        return true;
    bool expected =
        cache && step->outcome == GMM_STEP_FOUND && step->kernel->keep == GMM_KEEP_VALUE;
    gmm_shared *shared = expected ? shared_of(step) : NULL;
    bool keeps = !step->graph->shard; /* no later build is likely to want a shard's cache */
    if (shared && gmm_shared_load(shared, &step->entry, value)) {
        if (keeps)
            gmm_cache_store(cache, &step->entry, value);
        return true;
    }
    if (!run_kernel(step, value, err))
        return false;
    gmm_cache_entry fresh = step->entry;
    fresh.summary = gmm_value_summarise(value);
    if (!gmm_hash_equal(fresh.summary.hash, step->entry.summary.hash)) {
        /* A program may never repeat what the cache has lost, so the next build takes this. */
        if (cache && step->kernel->keep == GMM_KEEP_VALUE)
            gmm_cache_store(cache, &fresh, value);
        gmm_value_free(value);
        return gmm_fail(err, "%s changed while the build ran; build again", step->label);
    }
    if (atomic_exchange(&step->spared, false))
        gmm_cache_store(cache, &step->entry, value);
    if (expected) {
        bool as_planned = shared && gmm_shared_is_cheap(&step->entry);
        if (!as_planned)
            step->outcome = GMM_STEP_RERAN;
        if (keeps || !as_planned)
            gmm_cache_store(cache, &step->entry, value);
    }
    if (shared)
        gmm_shared_offer(shared, hint_of(step), &step->entry, value, cache);
    return true;
}

const gmm_value *gmm_step_acquire(gmm_step *step, gmm_error *err) {
    hold(step);
    pthread_mutex_lock(&step->loading);
    gmm_value value;
    if (!step->value && reload(step, &value, err))
        keep_in_memory(step, &value);
    const gmm_value *held = step->value;
    pthread_mutex_unlock(&step->loading);
    if (!held)
        gmm_step_release(step);
    return held;
}
