/* Image files to plain images, as a browser shows them: upright, and in sRGB. Each decoder checks
   the size in the header before it allocates, and holds no memory on failure. */
#pragma once

#include "media/film.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
    gmm_profiles *profiles; /* NULL keeps the stored values */
} gmm_picture_file;

/* Any format below, told by its first bytes. An animation gives its first frame. */
bool gmm_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err);
/* Whether its header says that it may have more than one frame. */
bool gmm_is_film(const gmm_picture_file *file);
/* Sets out to a gmm_film and its frames. */
bool gmm_decode_film(gmm_buffer *out, const gmm_picture_file *file, gmm_error *err);

bool gmm_bmp_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err);
bool gmm_jpeg_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err);

/* Radiance's HDR is no picture to show, so gmm_decode leaves it out. Its pixels stay as they are
   stored, with a shared exponent in their alpha. */
bool gmm_is_hdr(const gmm_picture_file *file);
bool gmm_hdr_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err);

/* TGA has no signature, so it is told by a header that makes sense, which decoding needs. */
bool gmm_tga_plausible(const uint8_t *bytes, size_t size);
bool gmm_tga_decode(gmm_sprite *out, const uint8_t *bytes, size_t size, gmm_error *err);

bool gmm_png_is_film(const gmm_picture_file *file);
bool gmm_png_decode_still(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err);
bool gmm_png_play(gmm_reel *reel, const gmm_picture_file *file, gmm_error *err);

bool gmm_webp_is_film(const gmm_picture_file *file);
bool gmm_webp_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err);
bool gmm_webp_play(gmm_reel *reel, const gmm_picture_file *file, gmm_error *err);

bool gmm_gif_play(gmm_reel *reel, const gmm_picture_file *file, gmm_error *err);
