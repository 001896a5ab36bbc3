/* Deflating as tightly as libdeflate's highest levels do, in a fraction of their time on pictures,
   and on every thread. */
#pragma once

#include "core/memory.h"
#include "core/pool.h"

/* Appends a whole zlib stream of at least one byte. */
void gmm_deflate_tightly(gmm_buffer *out, const uint8_t *bytes, size_t size, gmm_pool *pool);
