#pragma once

#include "core/memory.h"
#include "core/pool.h"
#include "image/palette.h"
#include "image/sprite.h"

#define GMM_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

/* Any kind of PNG to a plain image. Stored values are kept: gamma and profiles are not applied.
   For a PNG of 16 bits, deep may be given: it gets the RGBA samples, which the caller frees even on
   failure, and out gets only their alpha. */
bool gmm_png_decode(gmm_sprite *out, uint8_t **deep, const uint8_t *bytes, size_t size,
                    gmm_error *err);

/* Appends a lossless PNG to out: indexed for 256 colours or fewer, else RGB if it is opaque. If the
   image is unpinned, the bytes may depend on the processor, and come sooner. */
void gmm_png_encode(gmm_buffer *out, const gmm_image *image, bool unpinned, gmm_pool *pool);

/* The same pixels, those under clear ones too, in as few bytes as a reasonable search finds. */
void gmm_png_encode_tightly(gmm_buffer *out, const gmm_image *image, gmm_pool *pool);

/* gmm_png_encode in parts. Each is a band of whole rows, which is packed without a look at the
   others: survey every part, plan the file, pack every part by the plan, and join them. Surveys and
   plans are stored as bytes, so they have no padding. */
typedef struct {
    int width, height;
    int few_colors, opaque;
    gmm_palette palette; /* if it has few colours */
} gmm_png_survey;

typedef struct {
    int width, height;
    int type;
    int whole_bytes; /* an index takes a byte, however few the colours */
    gmm_palette palette;
} gmm_png_plan;

void gmm_png_survey_part(gmm_png_survey *survey, const gmm_image *part);
/* Whether the part decides the plan, whatever the others hold. It can then be packed at once, by a
   plan made from it alone. */
static inline bool gmm_png_part_decides(const gmm_png_survey *survey) {
    return !survey->few_colors && !survey->opaque;
}
/* Most changes to a part leave the plan as it was. */
void gmm_png_plan_parts(gmm_png_plan *plan, const gmm_png_survey *surveys, size_t count);
void gmm_png_pack_part(gmm_buffer *out, const gmm_image *part, const gmm_png_plan *plan, bool last);
void gmm_png_join_parts(gmm_buffer *out, const gmm_png_plan *plan, const gmm_buffer *packed,
                        size_t count);
