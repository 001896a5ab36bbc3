/* Radiance pictures (Ward, "Real pixels", 1991). */
#include <string.h>

#include "media/decode.h"

typedef struct {
    const uint8_t *at, *end;
} reader;

bool gmm_is_hdr(const gmm_picture_file *file) {
    return file->size >= 2 && memcmp(file->bytes, "#?", 2) == 0;
}

/* Without its ending, and cut to fit. */
static bool read_line(reader *in, char line[64]) {
    const uint8_t *end = memchr(in->at, '\n', in->end - in->at);
    if (!end)
        return false;
    size_t length = GMM_MIN((size_t)(end - in->at), 63);
    memcpy(line, in->at, length);
    line[length - (length && line[length - 1] == '\r')] = 0;
    in->at = end + 1;
    return true;
}

/* One channel of a row, as runs and plain stretches. */
static bool read_runs(reader *in, uint8_t *to, int width) {
    for (int x = 0; x < width;) {
        if (in->at == in->end)
            return false;
        bool run = *in->at > 128;
        int count = *in->at++ - (run ? 128 : 0);
        if (!count || count > width - x || in->end - in->at < (run ? 1 : count))
            return false;
        for (int i = 0; i < count; i++)
            to[(size_t)4 * x++] = in->at[run ? 0 : i];
        in->at += run ? 1 : count;
    }
    return true;
}

static bool read_row(reader *in, gmm_pixel *row, int width) {
    const uint8_t MARK[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    size_t left = in->end - in->at, size = width * sizeof *row;
    if (width >= 8 && left >= sizeof MARK && memcmp(in->at, MARK, sizeof MARK) == 0) {
        in->at += sizeof MARK;
        bool ok = true;
        for (int channel = 0; ok && channel < 4; channel++)
            ok = read_runs(in, (uint8_t *)row + channel, width);
        return ok;
    }
    if (left < size)
        return false;
    memcpy(row, in->at, size);
    in->at += size;
    return true;
}

bool gmm_hdr_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err) {
    reader in = {file->bytes, file->bytes + file->size};
    char line[64], *rest = line;
    while (read_line(&in, line) && line[0])
        if (strstr(line, "FORMAT=") == line && !strstr(line, "rgbe"))
            return gmm_fail(err, "its colours are not RGB; save it as RGBE");
    bool upright = read_line(&in, line) && strncmp(line, "-Y ", 3) == 0;
    long height = upright ? strtol(line + 3, &rest, 10) : 0;
    if (!upright || strncmp(rest, " +X ", 4) != 0)
        return gmm_fail(err, "the file is damaged, or its rows do not run from the top left");
    if (!gmm_sprite_create(out, strtol(rest + 4, NULL, 10), height, err))
        return false;
    gmm_image image = gmm_sprite_layer(out, 0);
    for (int y = 0; y < image.height; y++) {
        if (!read_row(&in, gmm_image_at(&image, 0, y), image.width)) {
            gmm_sprite_free(out);
            return gmm_fail(err, "the file is damaged or cut short, at row %d", y);
        }
    }
    return true;
}
