#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/hash_simd.h"

gmm_hash GMM_SIMD_NAME(gmm_hash_lanes)(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (gmm_hash){hash.low64, hash.high64};
}
