/* One share of a build. Every shard records the same steps and deals them out alike. All steps
   start, but one that is not in a cache runs only if it is wanted: it is this shard's, or Lua or a
   wanted step needs it. Otherwise it is parked, and looked for again when another shard publishes.
   Another shard's costly step never runs here. Shards that disagree only repeat or leave work,
   since results are found by their keys. */
#include "graph/step.h"

#include "graph/peers.h"

typedef struct {
    const gmm_kernel *kernel;
    size_t count;
} tally;

struct gmm_shard {
    gmm_peers *peers;
    size_t hand; /* counts the outputs */
    GMM_LIST(tally) dealt;
    bool has_left;

    /* Under the graph's lock. */
    GMM_LIST(gmm_step *) parked;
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

static size_t count_dealt(gmm_shard *shard, const gmm_kernel *kernel) {
    for (size_t i = 0; i < shard->dealt.count; i++)
        if (shard->dealt.items[i].kernel == kernel)
            return shard->dealt.items[i].count++;
    GMM_PUSH(shard->dealt, (tally){kernel, 1});
    return 0;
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
    size_t shards = (size_t)step->graph->desc.shard_count;
    size_t place = count_dealt(shard, step->kernel), round = place / shards;
    size_t first = round ? gmm_hash_bytes(&round, sizeof round).low % shards : 0;
    step->owner = (int)((shard->hand + first + place) % shards) + 1;
}

static bool is_ours(const gmm_step *step) {
    return step->owner == step->graph->desc.shard;
}

static bool is_barred(const gmm_step *step) {
    return step->kernel->costly && !is_ours(step);
}

static void want(gmm_step *step) {
    if (step->done || step->wanted || is_barred(step))
        return;
    step->wanted = true;
    for (size_t i = 0; i < step->input_count; i++)
        want(step->inputs[i]);
    if (step->parked) {
        step->parked = false;
        gmm_step_enqueue(step, false);
    }
}

/* What is not shared has to run in every shard: the keys of the steps after it depend on it. */
void gmm_shard_start(gmm_step *step) {
    if (!gmm_step_is_shared(step) || (is_ours(step) && step->kernel->keep == GMM_KEEP_VALUE))
        want(step);
}

void gmm_shard_note_queued(gmm_shard *shard) {
    shard->active++;
    shard->idle = false;
}

bool gmm_shard_note_settled(gmm_shard *shard) {
    shard->idle = --shard->active == 0;
    return shard->idle;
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
        idle = gmm_shard_note_settled(shard);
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

/* Once a shard has left something, its Lua no longer keeps pace with the others', so it waits no
   more. */
void gmm_shard_wait(gmm_step *step) {
    gmm_graph *graph = step->graph;
    gmm_shard *shard = graph->shard;
    pthread_mutex_lock(&graph->lock);
    want(step);
    pthread_mutex_unlock(&graph->lock);
    for (;;) {
        gmm_pool_work_until(graph->desc.pool, &step->done, &shard->idle);
        if (step->done)
            return;
        shard->has_left = shard->has_left || !gmm_peers_wait(shard->peers);
        if (shard->has_left)
            return;
        look_again(graph);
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
