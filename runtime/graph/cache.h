/* Results by step key. A run appends its results to a pack file and publishes it by rename, with
   an index at its end. Packs never change, so any number of builds can share the folder. Nothing
   here can fail a build: what cannot be stored or read back intact is computed again. */
#pragma once

#include "graph/value.h"

typedef struct gmm_cache gmm_cache;

/* What a key was made from, kept so that --explain can say what changed. */
typedef struct {
    uint64_t identity, program, options, inputs;
} gmm_trace;

typedef struct {
    gmm_hash key;
    gmm_summary summary;
    gmm_trace trace;
    uint64_t cost;   /* microseconds to make it, with the inputs whose values are not kept */
    uint64_t offset; /* of the value in its pack, or GMM_CACHE_NO_VALUE */
    uint64_t pack;
} gmm_cache_entry;

#define GMM_CACHE_NO_VALUE UINT64_MAX

gmm_cache *gmm_cache_open(const char *folder, size_t max_bytes);
/* One that starts empty and leaves nothing behind. */
gmm_cache *gmm_cache_open_scratch(void);
/* Publishes this run's results and drops the least recently used packs past the size cap. */
void gmm_cache_close(gmm_cache *cache);

/* Starts another run on an open cache, which then finds the results so far. Nothing may be using
   it. */
void gmm_cache_next_run(gmm_cache *cache);

/* Both see only earlier runs, so what a run reports does not depend on thread timing. */
const gmm_cache_entry *gmm_cache_find(gmm_cache *cache, gmm_hash key);
const gmm_trace *gmm_cache_last_trace(gmm_cache *cache, uint64_t identity);

/* Stores the entry, and its value unless that is NULL. Sets the entry's offset and pack. */
void gmm_cache_store(gmm_cache *cache, gmm_cache_entry *entry, const gmm_value *value);
/* False when the value was not stored or is damaged. */
bool gmm_cache_load(gmm_cache *cache, const gmm_cache_entry *entry, gmm_value *value);
