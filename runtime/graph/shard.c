/* One share of a build. Every shard records the same steps and deals them out alike. All steps
   start, but one that is not in a cache runs only if it is wanted: it is this shard's, or Lua or a
   wanted step needs it. Otherwise it is parked, and looked for again when another shard publishes.
   Another shard's costly step never runs here. Shards that disagree only repeat or leave work,
   since results are found by their keys. */
#include "graph/step.h"

#include <string.h>

#include "graph/peers.h"

/* Fewer steps than this for each shard are quicker to run than to exchange. */
enum { BATCH_STEPS = 4 };
/* A step with so many inputs spends more on fetching them than on its own work. */
enum { WIDE_INPUTS = 64 };

typedef struct {
    const gmm_kernel *kernel;
    size_t count;
} tally;

typedef GMM_LIST(tally) tallies;

struct gmm_shard {
    gmm_peers *peers;
    size_t hand; /* counts the outputs */
    tallies dealt;
    const gmm_step *last_wide;
    bool is_alone; /* it has waited in vain */
    bool has_left;

    /* Under the graph's lock. */
    GMM_LIST(gmm_step *) parked;
    tallies unfinished;
    size_t active; /* queued or running */
    atomic_bool idle;
};

gmm_shard *gmm_shard_create(gmm_shared *shared) {
    gmm_shard *shard = GMM_NEW(gmm_shard, 1);
    shard->peers = gmm_peers_join(shared);
    shard->idle = true;
    return shard;
}

void gmm_shard_destroy(gmm_shard *shard) {
    if (!shard)
        return;
    gmm_peers_leave(shard->peers);
    free(shard->dealt.items);
    free(shard->unfinished.items);
    free(shard->parked.items);
    free(shard);
}

bool gmm_graph_next_output(gmm_graph *graph) {
    if (graph->shard) {
        graph->shard->hand++;
        graph->shard->dealt.count = 0;
    }
    return graph->shard;
}

static size_t *count_of(tallies *counts, const gmm_kernel *kernel) {
    for (size_t i = 0; i < counts->count; i++)
        if (counts->items[i].kernel == kernel)
            return &counts->items[i].count;
    GMM_PUSH(*counts, (tally){kernel, 0});
    return &counts->items[counts->count - 1].count;
}

/* Neighbouring steps of one kernel cost about the same, being turns of a model or frames of a clip,
   so each round of them goes once to every shard. Rounds start at different shards, lest a pattern
   of large and small fall in step with them. */
void gmm_shard_deal(gmm_step *step) {
    gmm_step *input = step->input_count == 1 ? step->inputs[0] : NULL;
    if (input && input->owner && !step->kernel->costly && input->heir != step->kernel) {
        input->heir = step->kernel; /* it goes where its input is in memory, unless that fans out */
        step->owner = input->owner;
        return;
    }
    gmm_shard *shard = step->graph->shard;
    const gmm_step *last = shard->last_wide;
    if (last && last->kernel == step->kernel && last->input_count == step->input_count &&
        memcmp(last->inputs, step->inputs, step->input_count * sizeof(gmm_step *)) == 0) {
        step->owner = last->owner; /* the layers of a page: one shard fetches its sprites */
        return;
    }
    shard->last_wide = step->input_count >= WIDE_INPUTS ? step : last;
    size_t shards = (size_t)step->graph->desc.shard_count;
    size_t place = (*count_of(&shard->dealt, step->kernel))++, round = place / shards;
    size_t first = round ? gmm_hash_bytes(&round, sizeof round).low % shards : 0;
    step->owner = (int)((shard->hand + first + place) % shards) + 1;
}

static bool is_ours(const gmm_step *step) {
    return step->owner == step->graph->desc.shard;
}

static void want(gmm_step *step);

/* To be found, a step needs its key, which depends on inputs that no other shard can supply. */
static void seek(gmm_step *step) {
    if (step->done || step->sought)
        return;
    step->sought = true;
    if (!gmm_step_is_shared(step))
        want(step);
    for (size_t i = 0; i < step->input_count; i++)
        seek(step->inputs[i]);
}

static void want(gmm_step *step) {
    if (step->done || step->wanted)
        return;
    if (step->kernel->costly && !is_ours(step)) {
        seek(step);
        return;
    }
    step->wanted = true;
    for (size_t i = 0; i < step->input_count; i++)
        want(step->inputs[i]);
    if (step->parked) {
        step->parked = false;
        gmm_step_enqueue(step, false);
    }
}

void gmm_shard_start(gmm_step *step) {
    ++*count_of(&step->graph->shard->unfinished, step->kernel);
    if (is_ours(step) && gmm_step_is_shared(step) && step->kernel->keep == GMM_KEEP_VALUE)
        want(step);
}

void gmm_shard_note_queued(gmm_shard *shard) {
    shard->active++;
    shard->idle = false;
}

static bool settle(gmm_shard *shard) {
    shard->idle = --shard->active == 0;
    return shard->idle;
}

bool gmm_shard_finish(gmm_step *step) {
    --*count_of(&step->graph->shard->unfinished, step->kernel);
    return settle(step->graph->shard);
}

bool gmm_shard_park(gmm_step *step) {
    gmm_graph *graph = step->graph;
    gmm_shard *shard = graph->shard;
    bool publishing = gmm_peers_are_reachable(shard->peers), idle = false;
    pthread_mutex_lock(&graph->lock);
    bool parks = !step->wanted || !publishing;
    if (parks) {
        step->parked = true;
        GMM_PUSH(shard->parked, step);
        idle = settle(shard);
    }
    pthread_mutex_unlock(&graph->lock);
    if (idle)
        gmm_pool_wake(graph->desc.pool);
    return parks;
}

static void look_again(gmm_graph *graph) {
    gmm_shard *shard = graph->shard;
    pthread_mutex_lock(&graph->lock);
    for (size_t i = 0; i < shard->parked.count; i++)
        if (shard->parked.items[i]->parked) {
            shard->parked.items[i]->parked = false;
            gmm_step_enqueue(shard->parked.items[i], false);
        }
    shard->parked.count = 0;
    pthread_mutex_unlock(&graph->lock);
}

/* False if the step is not done and no other shard seems to be at work. */
static bool work_or_wait(gmm_step *step, bool may_wait) {
    gmm_graph *graph = step->graph;
    gmm_pool_work_until(graph->desc.pool, &step->done, &graph->shard->idle);
    if (step->done)
        return true;
    bool has_news = may_wait && gmm_peers_wait(graph->shard->peers);
    if (has_news)
        look_again(graph);
    return has_news;
}

/* Lua often starts many steps and then reads each. Were it to want them, every shard would run them
   all, so their owners get the first chance. Returns whether this step is to be waited for so. */
static bool defer_or_want(gmm_step *step) {
    gmm_graph *graph = step->graph;
    gmm_shard *shard = graph->shard;
    pthread_mutex_lock(&graph->lock);
    bool defers = !shard->is_alone && !step->wanted && !is_ours(step) &&
                  step->kernel->keep == GMM_KEEP_VALUE && gmm_step_is_shared(step) &&
                  *count_of(&shard->unfinished, step->kernel) >=
                      (size_t)BATCH_STEPS * graph->desc.shard_count;
    (defers ? seek : want)(step);
    pthread_mutex_unlock(&graph->lock);
    return defers;
}

/* Once a shard has left something, its Lua no longer keeps pace with the others', so it waits no
   more. */
void gmm_shard_wait(gmm_step *step) {
    gmm_shard *shard = step->graph->shard;
    while (!step->done) {
        bool defers = defer_or_want(step);
        if (work_or_wait(step, !shard->has_left))
            continue;
        shard->is_alone = true;
        if (!defers) {
            shard->has_left = true;
            return;
        }
    }
}

bool gmm_graph_has_left_work(const gmm_graph *graph) {
    return graph->shard && graph->shard->has_left;
}

void gmm_graph_finish_share(gmm_graph *graph) {
    for (size_t i = 0; graph->shard && i < graph->steps.count; i++) {
        gmm_step *step = graph->steps.items[i];
        if (step->wanted && step->started)
            gmm_step_wait(step, &(gmm_error){""});
    }
}
