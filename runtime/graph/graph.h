/* The graph of lazy steps. Recording a step runs nothing. Once started, a step waits for its
   inputs, hashes their content into its key, and takes its summary from the cache or runs. Its
   value is loaded only when someone acquires it, and may be dropped and remade later. */
#pragma once

#include "core/pool.h"
#include "graph/shared.h"

typedef struct gmm_graph gmm_graph;
typedef struct gmm_step gmm_step;

enum { GMM_GRAPH_MAX_DEPTH = 4096 };

/* What a kernel's run function is given. */
typedef struct {
    gmm_pool *pool;
    void *host; /* gmm_graph_desc's */
    const void *options;
    size_t options_size, input_count;
    const gmm_value *const *inputs; /* NULL for a kernel that streams */
    gmm_step *const *input_steps;
} gmm_call;

typedef enum {
    GMM_KEEP_VALUE,   /* in the cache */
    GMM_KEEP_SUMMARY, /* the value is cheaper to compute than to load */
    GMM_KEEP_NOTHING, /* it touches the outside world, so it runs in every build */
} gmm_keep;

typedef struct {
    const char *name;
    /* Fills out, which starts zeroed and is freed on failure. Runs on any thread. */
    bool (*run)(const gmm_call *call, gmm_value *out, gmm_error *err);
    gmm_keep keep;
    bool bytes;    /* it makes bytes, such as a file, and not a sprite */
    bool streams;  /* acquires its inputs itself, so that they need not all be in memory */
    bool waits;    /* mostly waits on a pipe, so it runs beside the pool and not on it */
    bool fleeting; /* one of many large results: once used, it is left to the cache */
    bool spared;   /* it is not stored while it goes only into a fleeting file, which is */
    bool spooled;  /* it is put aside even with no cache, so as never to be made twice */
    bool unpinned; /* its result depends on a driver or decoder */
    /* Though unpinned, it may go to other machines: its key names the driver or program. */
    bool travels;
    bool costly; /* it can take minutes, so a shard leaves it to its owner even when it needs it */
    bool quiet;  /* its steps are left out of counts and explanations */
    /* May know the summary without running. The kernel then runs only if the value is wanted. */
    bool (*recall)(void *host, const void *options, gmm_summary *summary);
} gmm_kernel;

typedef struct {
    const gmm_kernel *kernel;
    const void *options; /* copied and hashed as bytes: no pointers, and padding zeroed */
    size_t options_size;
    gmm_step *const *inputs;
    size_t input_count;
    const char *label;       /* names the asset in messages; NULL takes the first input's */
    const char *origin;      /* "file:line" */
    const gmm_step *part_of; /* if given, it goes to the shard that this step does */
} gmm_step_desc;

typedef struct {
    gmm_pool *pool;
    gmm_cache *cache; /* may be NULL */
    gmm_hash program; /* gmm's sources and libraries */
    size_t memory_budget;
    void *host;
    /* If set, called as steps finish: on any thread, one at a time. */
    void (*progress)(void *host, size_t done, size_t total, const char *label);
    /* If given, a wait ends with an error soon after this is set. Started steps go on. */
    const atomic_bool *interrupted;
    gmm_shared *shared;     /* may be NULL; it needs a cache */
    int shard, shard_count; /* from 1; both 0 for a whole build */
} gmm_graph_desc;

gmm_graph *gmm_graph_create(const gmm_graph_desc *desc);
/* Stops the pool first: steps may still be running. */
void gmm_graph_destroy(gmm_graph *graph);

/* Recording, starting and waiting are for the one thread that owns the graph. Steps live as long
   as it does, and the same recipe gives the same step. NULL past the depth limit. */
gmm_step *gmm_graph_add(gmm_graph *graph, const gmm_step_desc *desc);
/* A step that is already done. Takes the value. */
gmm_step *gmm_graph_constant(gmm_graph *graph, gmm_value *value, const char *label);

void gmm_step_start(gmm_step *step);
/* Starts the step and works until it is done. The error is that of the first input to fail, in
   input order, as "file:line: label: cause". */
bool gmm_step_wait(gmm_step *step, gmm_error *err);

/* For shards, and nothing otherwise. A wait for what another shard has not published fails. */
bool gmm_graph_has_left_work(const gmm_graph *graph);
/* Steps are dealt afresh from here, so that shards agree again after one has left some out.
   Returns whether this is a shard. */
bool gmm_graph_next_output(gmm_graph *graph);
/* Works until this shard's steps are done or left. */
void gmm_graph_finish_share(gmm_graph *graph);

/* Known before the step runs. */
/* What it was recorded with. A constant has no kernel. */
gmm_step_desc gmm_step_describe(const gmm_step *step);
bool gmm_step_holds_pixels(const gmm_step *step);
const char *gmm_step_label(const gmm_step *step);
bool gmm_step_unpinned(const gmm_step *step);
/* Whether it is done, with no error. Starts nothing. */
bool gmm_step_succeeded(const gmm_step *step);
/* NULL unless it is done and has failed. Starts nothing. */
const char *gmm_step_error(const gmm_step *step);

/* The rest need a step that is done. Any thread may call them. */
const gmm_summary *gmm_step_summary(const gmm_step *step);
/* Starts fetching what acquiring it would need from the shared cache. */
void gmm_step_prefetch(gmm_step *step);
/* The value stays in memory until released. NULL on failure. */
const gmm_value *gmm_step_acquire(gmm_step *step, gmm_error *err);
void gmm_step_release(gmm_step *step);
/* Releases a value that is unlikely to be wanted again. If it is cheap to remake or load, it goes
   as soon as nothing holds it. */
void gmm_step_discard(gmm_step *step);
/* Whether it has been, since a step that uses it was last started. */
bool gmm_step_was_discarded(const gmm_step *step);

typedef struct {
    size_t run, cached;
} gmm_step_counts;

/* What the graph holds until it is destroyed. */
typedef struct {
    size_t steps, constant_bytes; /* of values and recipes, which cannot be dropped */
} gmm_graph_size;

/* Counts a step of a quiet kernel after all. One that keeps nothing has the reason as its options.
 */
void gmm_step_report(gmm_step *step);
/* Whether its kernel ran in this build. */
bool gmm_step_ran(const gmm_step *step);

gmm_graph_size gmm_graph_measure(const gmm_graph *graph);
gmm_step_counts gmm_graph_counts(gmm_graph *graph);
/* Appends a line for each step that ran, saying why, in the order they were recorded. */
void gmm_graph_explain(gmm_graph *graph, gmm_buffer *text);
