/* WebPs as they are shown, still or animated. libwebp unpacks the pixels. */
#include <string.h>
#include <webp/decode.h>

#include "media/bytes.h"
#include "media/decode.h"
#include "media/exif.h"

enum { FILE_HEADER = 12, CHUNK_HEADER = 8, FEATURES = 10, ANIMATION = 6, FRAME_HEADER = 16 };
enum { HAS_ANIMATION = 2, HAS_PROFILE = 32 };
enum { CLEARS = 1, REPLACES = 2 };

typedef struct {
    const uint8_t *data; /* NULL before the first */
    size_t size;
} chunk;

/* Moves to the next chunk of a type and at least a size, unless there is none. */
static bool find_chunk(const gmm_picture_file *file, const char *type, size_t least, chunk *found) {
    size_t at = found->data ? found->data - file->bytes + found->size : FILE_HEADER;
    size_t end = GMM_MIN(file->size, gmm_little32(file->bytes + 4) + (size_t)CHUNK_HEADER);
    for (at += at % 2; at + CHUNK_HEADER <= end; at += at % 2) {
        const uint8_t *header = file->bytes + at;
        size_t size = gmm_little32(header + 4);
        at += CHUNK_HEADER + size;
        if (at <= end && size >= least && memcmp(header, type, 4) == 0) {
            *found = (chunk){header + CHUNK_HEADER, size};
            return true;
        }
    }
    return false;
}

static bool has_feature(const gmm_picture_file *file, int flag) {
    chunk features = {0};
    return find_chunk(file, "VP8X", FEATURES, &features) && features.data[0] & flag;
}

bool gmm_webp_is_film(const gmm_picture_file *file) {
    return has_feature(file, HAS_ANIMATION);
}

static bool read_tags(const gmm_picture_file *file, const gmm_conversion **conversion,
                      int *orientation, gmm_error *err) {
    chunk icc = {0}, exif = {0};
    if (file->size < gmm_little32(file->bytes + 4) + (size_t)CHUNK_HEADER)
        return gmm_fail(err, "damaged WebP: the file is cut short");
    *orientation =
        find_chunk(file, "EXIF", 0, &exif) ? gmm_exif_orientation(exif.data, exif.size) : 0;
    if (has_feature(file, HAS_PROFILE))
        find_chunk(file, "ICCP", 0, &icc);
    return gmm_profiles_find(file->profiles, &(gmm_profile){.icc = icc.data, .icc_size = icc.size},
                             GMM_SAMPLES_RGB, conversion, err);
}

static bool unpack(gmm_sprite *out, const uint8_t *bytes, size_t size, gmm_error *err) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes, size, &features) != VP8_STATUS_OK)
        return gmm_fail(err, "damaged WebP: the header is not valid");
    if (!gmm_sprite_create(out, features.width, features.height, err))
        return false;
    if (WebPDecodeRGBAInto(bytes, size, (uint8_t *)out->pixels, gmm_sprite_bytes(&out->info),
                           features.width * (int)sizeof(gmm_pixel)))
        return true;
    gmm_sprite_free(out);
    return gmm_fail(err, "damaged WebP: the pixels cannot be decoded");
}

bool gmm_webp_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err) {
    const gmm_conversion *conversion = NULL;
    int orientation = 0;
    if (!read_tags(file, &conversion, &orientation, err) ||
        !unpack(out, file->bytes, file->size, err))
        return false;
    gmm_image image = gmm_sprite_layer(out, 0);
    gmm_conversion_apply(conversion, image.pixels, &image);
    gmm_turn_upright(out, orientation);
    return true;
}

static int little24(const uint8_t *at) {
    return (int)gmm_little16(at) | at[2] << 16;
}

static bool play_frame(gmm_reel *reel, chunk frame, gmm_error *err) {
    int flags = frame.data[15];
    gmm_cue cue = {2 * little24(frame.data), 2 * little24(frame.data + 3),
                   flags & REPLACES ? GMM_BLIT_COPY : GMM_BLIT_OVER,
                   flags & CLEARS ? GMM_DISPOSE_CLEAR : GMM_DISPOSE_KEEP,
                   little24(frame.data + 12)};
    gmm_sprite patch;
    if (!unpack(&patch, frame.data + FRAME_HEADER, frame.size - FRAME_HEADER, err))
        return false;
    gmm_image image = gmm_sprite_layer(&patch, 0);
    bool inside = cue.x + image.width <= reel->canvas.info.width &&
                  cue.y + image.height <= reel->canvas.info.height;
    bool ok = inside ? gmm_reel_add(reel, &image, cue, err)
                     : gmm_fail(err, "damaged WebP: a frame lies outside the picture");
    gmm_sprite_free(&patch);
    return ok;
}

/* The file's background colour is a hint that browsers do not take. */
bool gmm_webp_play(gmm_reel *reel, const gmm_picture_file *file, gmm_error *err) {
    chunk features = {0}, animation = {0}, frame = {0};
    if (!read_tags(file, &reel->conversion, &reel->orientation, err))
        return false;
    if (!find_chunk(file, "VP8X", FEATURES, &features) ||
        !find_chunk(file, "ANIM", ANIMATION, &animation))
        return gmm_fail(err, "damaged WebP: the header is not valid");
    reel->loops = gmm_little16(animation.data + 4) != 1;
    bool ok = gmm_sprite_create(&reel->canvas, little24(features.data + 4) + 1,
                                little24(features.data + 7) + 1, err);
    while (ok && reel->frame_count < reel->most_frames &&
           find_chunk(file, "ANMF", FRAME_HEADER, &frame))
        ok = play_frame(reel, frame, err);
    return ok;
}
