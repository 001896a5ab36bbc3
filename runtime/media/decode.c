#include "media/decode.h"

#include <string.h>

typedef struct {
    size_t offset;
    const char *magic;
    bool (*decode)(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err);
    bool (*is_film)(const gmm_picture_file *file);
    bool (*play)(gmm_reel *reel, const gmm_picture_file *file, gmm_error *err);
} format;

static bool has_at(const gmm_picture_file *file, size_t offset, const char *text) {
    size_t length = strlen(text);
    return file->size >= offset + length && memcmp(file->bytes + offset, text, length) == 0;
}

static bool decode_unsigned(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err) {
    if (gmm_tga_plausible(file->bytes, file->size))
        return gmm_tga_decode(out, file->bytes, file->size, err);
    if (has_at(file, 0, "version https://git-lfs"))
        return gmm_fail(err, "this is a Git LFS pointer; `git lfs pull` fetches the image");
    return gmm_fail(err, file->size ? "not a PNG, JPEG, WebP, GIF, BMP or TGA image"
                                    : "the file is empty");
}

static const format *format_of(const gmm_picture_file *file) {
    static const format FORMATS[] = {
        {0, "\x89PNG", gmm_png_decode_still, gmm_png_is_film, gmm_png_play},
        {0, "\xff\xd8\xff", gmm_jpeg_decode, NULL, NULL},
        {8, "WEBP", gmm_webp_decode, gmm_webp_is_film, gmm_webp_play},
        {0, "GIF8", NULL, NULL, gmm_gif_play},
        {0, "BM", gmm_bmp_decode, NULL, NULL},
    };
    static const format UNSIGNED = {.decode = decode_unsigned};
    for (size_t i = 0; i < GMM_COUNT(FORMATS); i++)
        if (has_at(file, FORMATS[i].offset, FORMATS[i].magic))
            return &FORMATS[i];
    return &UNSIGNED;
}

/* A format with no decoder of stills is always played. */
static bool is_film(const format *kind, const gmm_picture_file *file) {
    return !kind->decode || (kind->is_film && kind->is_film(file));
}

bool gmm_is_film(const gmm_picture_file *file) {
    return is_film(format_of(file), file);
}

static bool play(gmm_buffer *out, const gmm_picture_file *file, int most_frames, gmm_error *err) {
    const format *kind = format_of(file);
    if (!kind->play || !is_film(kind, file))
        return gmm_fail(err, "it is not an animation");
    gmm_reel reel = {.most_frames = most_frames};
    bool ok = kind->play(&reel, file, err) &&
              (reel.frame_count || gmm_fail(err, "the file is damaged: it has no frames"));
    gmm_sprite_free(&reel.canvas);
    if (!ok) {
        free(reel.bytes.data);
        return false;
    }
    ((gmm_film *)reel.bytes.data)->loops = reel.loops; /* a GIF may say so after its last frame */
    *out = reel.bytes;
    return true;
}

bool gmm_decode_film(gmm_buffer *out, const gmm_picture_file *file, gmm_error *err) {
    return play(out, file, INT32_MAX, err);
}

bool gmm_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err) {
    *out = (gmm_sprite){0};
    const format *kind = format_of(file);
    if (!is_film(kind, file))
        return kind->decode(out, file, err);
    gmm_buffer film = {0};
    bool ok = play(&film, file, 1, err) && gmm_film_frame(out, (gmm_film *)film.data, 0, err);
    free(film.data);
    return ok;
}
