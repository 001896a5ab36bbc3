#include "core/inflate.h"

#include <libdeflate.h>

#include "core/memory.h"

enum { BEST_RATIO = 1032 };
static const size_t MOST_BYTES = (size_t)1 << 31;

bool gmm_inflate_into(void *out, size_t size, const void *packed, size_t packed_size,
                      gmm_deflate_wrapper wrapper) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return false;
    enum libdeflate_result result = (wrapper == GMM_DEFLATE_ZLIB   ? libdeflate_zlib_decompress
                                     : wrapper == GMM_DEFLATE_GZIP ? libdeflate_gzip_decompress
                                                                   : libdeflate_deflate_decompress)(
        inflater, packed, packed_size, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

uint8_t *gmm_inflate_exactly(const void *packed, size_t packed_size, size_t size,
                             gmm_deflate_wrapper wrapper) {
    if (size / BEST_RATIO >= packed_size || size > MOST_BYTES)
        return NULL;
    uint8_t *bytes = gmm_realloc(NULL, size + 1, 1);
    if (gmm_inflate_into(bytes, size, packed, packed_size, wrapper))
        return bytes;
    free(bytes);
    return NULL;
}
