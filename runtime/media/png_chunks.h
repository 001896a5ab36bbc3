/* What libpng does not read of a PNG: its chunks one by one, and what they say of its colours. */
#pragma once

#include <string.h>

#include "media/decode.h"

enum { GMM_PNG_CHUNK_FRAMING = 12 }; /* its length, its type and its checksum */

typedef struct {
    const uint8_t *data; /* NULL before the first */
    size_t size;
} gmm_png_chunk;

/* Moves to the next chunk, unless the file has no whole one left. */
bool gmm_png_next_chunk(const gmm_picture_file *file, gmm_png_chunk *chunk);
bool gmm_png_chunk_is_sound(gmm_png_chunk chunk);

static inline bool gmm_png_chunk_is(gmm_png_chunk chunk, const char *type) {
    return memcmp(chunk.data - 4, type, 4) == 0;
}

/* The first sound chunk of a type and at least a size before the pixels, or a zeroed one. */
gmm_png_chunk gmm_png_find_chunk(const gmm_picture_file *file, const char *type, size_t least);

/* As gmm_profiles_find, for the file's cICP, iCCP, sRGB, or gAMA and cHRM chunks: the first of
   these that it has. samples is 0 or GMM_SAMPLES_DEEP. */
bool gmm_png_find_conversion(const gmm_picture_file *file, int samples,
                             const gmm_conversion **found, gmm_error *err);
