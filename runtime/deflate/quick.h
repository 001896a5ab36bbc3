/* A zlib stream for rows of pixels, made in a hurry. Filtered rows are mostly small numbers with
   short codes, so only a long match saves bits, and only whole pixels are searched for one. */
#pragma once

#include <stdbool.h>

#include "core/memory.h"

enum { GMM_QUICK_SLACK = 64 }; /* so many bytes after the last row are read, and ignored */
enum { GMM_QUICK_HEAD = 166 }; /* the bytes of a block that say what its codes are */

typedef struct gmm_quick_deflater gmm_quick_deflater;

/* A row is stride bytes: one of any kind, and then pixels of unit bytes. */
gmm_quick_deflater *gmm_quick_open(gmm_buffer *out, size_t stride, size_t unit);
/* The rows can repeat only each other. */
void gmm_quick_add(gmm_quick_deflater *z, const uint8_t *rows, size_t count);
/* Ends the stream, and frees the deflater. Returns how many codes it wrote: one for a byte that
   no match covers, and five for a match. */
size_t gmm_quick_close(gmm_quick_deflater *z);
