/* The bytes in a shared cache. A record says what a step made and where its value lies; a listing
   is any number of records; a chunk is any number of values. Reading trusts none of them. */
#pragma once

#include "graph/value.h"

/* Stored as bytes, so it has no padding. */
typedef struct {
    gmm_hash key;
    gmm_summary summary;
    uint64_t cost;         /* as in gmm_cache_entry */
    uint64_t written;      /* microseconds since 1970: of two records for a key, the later counts */
    gmm_hash chunk;        /* the hash of its bytes, which is also its name */
    uint32_t offset, size; /* of the value in the chunk; 0 bytes if it is not shared */
} gmm_record;

typedef GMM_LIST(gmm_record) gmm_records;

enum { GMM_LISTING_MAX_RECORDS = 800000 };

/* A listing is good only under the name that it was made for. The caller frees the results. */
gmm_buffer gmm_listing_encode(gmm_hash name, const gmm_records *records);
bool gmm_listing_decode(gmm_hash name, const gmm_buffer *bytes, gmm_records *records);

/* Deflated, where that makes it smaller. */
gmm_buffer gmm_value_pack(const gmm_value *value);
/* False unless the bytes give exactly the value that the summary describes. */
bool gmm_value_unpack(const gmm_buffer *packed, const gmm_summary *summary, gmm_value *value);
