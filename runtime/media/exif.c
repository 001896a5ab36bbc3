#include "media/exif.h"

#include <string.h>

#include "media/bytes.h"

int gmm_exif_orientation(const uint8_t *exif, size_t size) {
    enum { PREFIX = 6, HEADER = 8, ENTRY = 12, ORIENTATION = 0x112 };
    size_t prefix = size >= PREFIX && memcmp(exif, "Exif", 5) == 0 ? PREFIX : 0;
    const uint8_t *tiff = exif + prefix;
    size -= prefix;
    if (size < HEADER || (tiff[0] != 'I' && tiff[0] != 'M'))
        return 0;
    uint32_t (*half)(const uint8_t *) = tiff[0] == 'I' ? gmm_little16 : gmm_big16;
    size_t at = tiff[0] == 'I' ? gmm_little32(tiff + 4) : gmm_big32(tiff + 4);
    size_t count = at + 2 <= size ? half(tiff + at) : 0;
    for (at += 2; count-- && at + ENTRY <= size; at += ENTRY)
        if (half(tiff + at) == ORIENTATION && half(tiff + at + 8) - 1 < 8)
            return (int)half(tiff + at + 8);
    return 0;
}

/* Orientations 5 to 8 are 1 to 4 after a transposition. */
void gmm_turn_upright(gmm_sprite *sprite, int orientation) {
    gmm_error unreachable; /* the size is known to be within the limit */
    gmm_sprite stored = *sprite;
    if (orientation > 4) {
        gmm_sprite_transpose(sprite, &stored, &unreachable);
        gmm_sprite_free(&stored);
        stored = *sprite;
    }
    int mirror = (orientation - 1) % 4;
    if (mirror > 0) {
        gmm_sprite_flip(sprite, &stored, mirror != 3, mirror != 1, &unreachable);
        gmm_sprite_free(&stored);
    }
}
