/* 128-bit content hashes (XXH3), and a map keyed by them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high;
} gmm_hash;

enum { GMM_HASH_HEX = 33 };

gmm_hash gmm_hash_bytes(const void *bytes, size_t size);
gmm_hash gmm_hash_text(const char *text);
/* Order matters: join(a, b) is not join(b, a). */
gmm_hash gmm_hash_join(gmm_hash a, gmm_hash b);
void gmm_hash_hex(gmm_hash hash, char hex[GMM_HASH_HEX]);

static inline bool gmm_hash_equal(gmm_hash a, gmm_hash b) {
    return a.low == b.low && a.high == b.high;
}

/* Zeroed is empty. Values are the caller's and never NULL. */
typedef struct {
    struct gmm_map_slot *slots;
    size_t count, capacity;
} gmm_map;

void *gmm_map_get(const gmm_map *map, gmm_hash key);
void gmm_map_set(gmm_map *map, gmm_hash key, void *value);
void gmm_map_free(gmm_map *map);
