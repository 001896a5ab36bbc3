/* Which characters a font may kern. Its GPOS and kern tables are read for the pairs that they
   name, so the work grows with those pairs and not with the square of the characters. */
#pragma once

#include "font/face.h"

enum { GMM_FONT_MAX_PAIRS = 1 << 22 };

/* Each is first << 32 | second, as places in the list of characters. */
typedef GMM_LIST(uint64_t) gmm_font_pairs;

/* Fills pairs, in order and each once. The caller frees them, on failure too. */
bool gmm_font_find_pairs(gmm_font_pairs *pairs, const gmm_face *face, const uint32_t *codes,
                         size_t count, gmm_error *err);
