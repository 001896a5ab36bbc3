/* What a step makes: a sprite, some bytes, or both. Values never change once made. */
#pragma once

#include "core/hash.h"
#include "core/memory.h"
#include "image/sprite.h"

typedef struct {
    gmm_sprite sprite; /* no layers when there is none */
    gmm_buffer bytes;
} gmm_value;

/* What is known of a value without loading it. Stored as bytes, so it has no padding. */
typedef struct {
    gmm_hash hash;       /* of everything; for bytes alone, the hash that a file of them has */
    gmm_hash pixel_hash; /* of the size, layers and pixels */
    uint64_t byte_count;
    gmm_sprite_info info;
} gmm_summary;

gmm_summary gmm_value_summarise(const gmm_value *value);
void gmm_value_free(gmm_value *value);

static inline size_t gmm_summary_size(const gmm_summary *summary) {
    return gmm_sprite_bytes(&summary->info) + summary->byte_count;
}
