#pragma once

#include "core/dispatch.h"
#include "core/hash.h"

GMM_SIMD_DECLARE(gmm_hash, gmm_hash_lanes, const void *bytes, size_t size);
