/* What Lua needs to know of a font, as JSON. scripts/types/font.lua gives the fields. */
#pragma once

#include "font/face.h"

/* Every face of a collection, and every named style of a variable font. */
bool gmm_font_list_faces(gmm_buffer *json, const gmm_buffer *file, gmm_error *err);
void gmm_font_describe(gmm_buffer *json, const gmm_face *face);
