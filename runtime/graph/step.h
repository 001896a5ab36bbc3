/* The insides of the graph, shared by scheduling (graph.c), values (store.c), shard.c and
   report.c. */
#pragma once

#include <pthread.h>

#include "graph/graph.h"

typedef enum { GMM_STEP_FOUND, GMM_STEP_RAN, GMM_STEP_RERAN } gmm_step_outcome;

typedef struct gmm_shard gmm_shard;

struct gmm_step {
    gmm_task task; /* first, so that the pool's task is the step */
    gmm_graph *graph;
    const gmm_kernel *kernel; /* NULL for a constant */
    void *options;
    size_t options_size;
    gmm_step **inputs;
    size_t input_count;
    const char *label, *origin;
    gmm_hash recipe;
    int depth;
    bool unpinned, reported;
    int owner;              /* the shard that it was dealt to */
    const gmm_kernel *heir; /* of the last dependant that went to the same shard */

    /* Under the graph's lock. */
    bool started, awaited, wanted, sought, parked;
    size_t inputs_left;
    GMM_LIST(gmm_step *) dependants;
    int users;
    atomic_bool was_discarded;
    bool discarded;          /* its value is dropped as soon as it has no users */
    gmm_step *older, *newer; /* among the values that can be dropped */

    /* Set before done. */
    atomic_bool done;
    const char *error;
    gmm_cache_entry entry;
    _Atomic gmm_step_outcome outcome;
    atomic_bool spared; /* its value was left out of the cache, until it is wanted again */
    atomic_bool away;   /* it was found without its value, and nothing has asked for that yet */

    pthread_mutex_t loading;
    gmm_value *value;
};

struct gmm_graph {
    gmm_graph_desc desc;
    gmm_cache *scratch; /* when there is no cache */
    gmm_pool *waiters;  /* for kernels that wait; made when the first is recorded */
    gmm_shard *shard;   /* NULL for a whole build */
    GMM_LIST(gmm_step *) steps, blocks;
    gmm_step *spare; /* the rest of the last block */
    size_t spare_count;
    size_t constant_bytes;
    gmm_map by_recipe, by_text;

    pthread_mutex_t lock;
    GMM_LIST(char *) texts;
    size_t started, finished, memory;
    gmm_step *oldest, *newest;
};

/* Each gives the step its summary: from a cache, or else by running it. Its inputs are done. */
bool gmm_step_find(gmm_step *step);
bool gmm_step_run(gmm_step *step, gmm_error *err);
/* Whether its results go to the shared cache, if there is one. */
bool gmm_step_is_shared(const gmm_step *step);

gmm_shard *gmm_shard_create(gmm_shared *shared);
void gmm_shard_destroy(gmm_shard *shard);
void gmm_shard_deal(gmm_step *step);
/* Sets a step aside that was not found, unless this shard is to run it. */
bool gmm_shard_park(gmm_step *step);
/* Works until the step is done or left to other shards. */
void gmm_shard_wait(gmm_step *step);

/* With the graph's lock held. */
void gmm_step_enqueue(gmm_step *step, bool urgent);
void gmm_shard_start(gmm_step *step);
void gmm_shard_note_queued(gmm_shard *shard);
/* Returns whether nothing is queued or running now. */
bool gmm_shard_finish(gmm_step *step);
