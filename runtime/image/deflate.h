/* One zlib stream from pieces that were deflated apart, so that each can be made on a thread of its
   own, and kept while the others change. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"

/* Appends a piece: the bytes, deflated at one of libdeflate's levels. Only the last piece of a
   stream may be, and must be, marked so. The bytes serve as scratch, and end as they were. */
void gmm_deflate_piece(gmm_buffer *out, uint8_t *bytes, size_t size, int level, bool last);

/* Appends the whole stream. */
void gmm_deflate_join(gmm_buffer *out, const gmm_buffer *pieces, size_t count);
