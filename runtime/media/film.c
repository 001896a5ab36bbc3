#include "media/film.h"

#include <string.h>

#include "media/exif.h"

enum { MAX_FILM_BYTES = 1 << 30, LONGEST_FRAME = 1000000 };

/* Browsers show a frame of 10 ms or less for 100. The clock is rounded and not each frame, so a
   film at 60 frames a second keeps its length. */
static int advance(gmm_reel *reel, double milliseconds) {
    int64_t start = (int64_t)(reel->elapsed + 0.5);
    reel->elapsed += milliseconds < 11 ? 100 : GMM_MIN(milliseconds, LONGEST_FRAME);
    return (int)((int64_t)(reel->elapsed + 0.5) - start);
}

static void append_canvas(gmm_reel *reel, int duration) {
    size_t size = gmm_sprite_bytes(&reel->canvas.info);
    gmm_sprite frame = {reel->canvas.info, gmm_copy(reel->canvas.pixels, size)};
    gmm_image image = gmm_sprite_layer(&frame, 0);
    gmm_conversion_apply(reel->conversion, image.pixels, &image);
    gmm_turn_upright(&frame, reel->orientation);
    gmm_film film = {frame.info.width, frame.info.height, .frame_count = ++reel->frame_count};
    if (!reel->bytes.size)
        gmm_buffer_add(&reel->bytes, &film, sizeof film);
    memcpy(reel->bytes.data, &film, sizeof film);
    gmm_buffer_add(&reel->bytes, &duration, sizeof duration);
    gmm_buffer_add(&reel->bytes, frame.pixels, size);
    gmm_sprite_free(&frame);
}

bool gmm_reel_add(gmm_reel *reel, const gmm_image *patch, gmm_cue cue, gmm_error *err) {
    gmm_image canvas = gmm_sprite_layer(&reel->canvas, 0);
    if (reel->frame_count &&
        reel->bytes.size + gmm_sprite_bytes(&reel->canvas.info) > MAX_FILM_BYTES)
        return gmm_fail(err, "the frames pass the limit of %d MiB", MAX_FILM_BYTES >> 20);
    gmm_image after = {patch->width, patch->height, NULL};
    if (cue.disposal != GMM_DISPOSE_KEEP)
        after.pixels = GMM_NEW(gmm_pixel, gmm_image_area(patch));
    if (cue.disposal == GMM_DISPOSE_RESTORE)
        gmm_image_blit(&after, &canvas, -cue.x, -cue.y, GMM_BLIT_COPY);
    gmm_image_blit(&canvas, patch, cue.x, cue.y, cue.mode);
    append_canvas(reel, advance(reel, cue.milliseconds));
    if (after.pixels)
        gmm_image_blit(&canvas, &after, cue.x, cue.y, GMM_BLIT_COPY);
    free(after.pixels);
    return true;
}

bool gmm_film_frame(gmm_sprite *out, const gmm_film *film, int frame, gmm_error *err) {
    if (frame >= film->frame_count)
        return gmm_fail(err, "there are only %d frames", film->frame_count);
    if (!gmm_sprite_create(out, film->width, film->height, err))
        return false;
    memcpy(out->pixels, gmm_film_duration(film, frame) + 1, gmm_sprite_bytes(&out->info));
    return true;
}
