/* How far characters move the pen, in the whole pixels that BMFont's readers take. */
#pragma once

#include "core/pool.h"
#include "font/face.h"

/* Appends an int32 for each character, its advance. With kerning, three more follow for each pair
   that is set closer or wider: the two characters and the amount. An advance and an amount add up
   to the true step, rounded. */
bool gmm_font_spacing(gmm_buffer *out, const gmm_face *face, const uint32_t *codes, size_t count,
                      bool kerning, gmm_pool *pool, gmm_error *err);
