/* Unpacking deflate whose unpacked size is known. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { GMM_DEFLATE_BARE, GMM_DEFLATE_ZLIB, GMM_DEFLATE_GZIP } gmm_deflate_wrapper;

/* False unless the stream is sound and gives exactly size bytes. */
bool gmm_inflate_into(void *out, size_t size, const void *packed, size_t packed_size,
                      gmm_deflate_wrapper wrapper);

/* The same, into memory that the caller frees; or NULL. A size that is over 2 GiB, or more than
   the stream could give, is refused before any memory is taken. */
uint8_t *gmm_inflate_exactly(const void *packed, size_t packed_size, size_t size,
                             gmm_deflate_wrapper wrapper);
