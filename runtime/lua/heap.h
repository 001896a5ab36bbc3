/* The sandbox's memory, capped at 2 GiB. Models make and drop small tables by the million, so
   small blocks come from a free list for each size. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { GMM_HEAP_SIZES = 16 };

/* Zeroed is empty. */
typedef struct {
    size_t used;
    size_t limit;                        /* if lower than the cap */
    bool refused;                        /* a request has been past the limit */
    void *spare[GMM_HEAP_SIZES], *slabs; /* lists, linked through their first word */
    char *fresh;
    size_t fresh_size;
} gmm_heap;

/* A lua_Alloc. */
void *gmm_heap_resize(void *context, void *block, size_t old_size, size_t new_size);
void gmm_heap_free(gmm_heap *heap);
