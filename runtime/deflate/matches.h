/* Finding, for each byte, the nearest earlier bytes that repeat it, at several lengths. */
#pragma once

#include "core/dispatch.h"
#include "core/memory.h"
#include "deflate/symbols.h"

/* The matches of byte i are items[starts[i + 1]] up to items[starts[i]], shortest first. There are
   at most 31. The caller frees both. */
typedef struct {
    gmm_match *items;
    uint32_t *starts;
} gmm_matches;

/* Matches may reach back into the known bytes that come before these. */
GMM_SIMD_DECLARE(gmm_matches, gmm_find_matches, const uint8_t *bytes, size_t size, size_t known);
