#include "layered/krita_tiles.h"

#include <string.h>

#include "layered/plane.h"

enum { SIDE = 64, AREA = SIDE * SIDE, FARTHEST = 1 << 28 };

typedef struct {
    const uint8_t *at, *end;
} cursor;

typedef struct {
    int x, y, size;
    const uint8_t *bytes;
} tile;

/* Reads the text, a number, and the one character after it. */
static bool number_after(cursor *in, const char *text, int *value) {
    size_t length = strlen(text);
    if ((size_t)(in->end - in->at) < length + 2 || memcmp(in->at, text, length) != 0)
        return false;
    in->at += length;
    int sign = *in->at == '-' ? -1 : 1;
    int64_t sum = 0;
    for (in->at += sign < 0; in->at < in->end && *in->at >= '0' && *in->at <= '9'; in->at++)
        if ((sum = sum * 10 + (*in->at - '0')) > FARTHEST)
            return false;
    *value = sign * (int)sum;
    return in->at < in->end && (in->at++, true);
}

static bool read_header(cursor *in, int pixel_size, int *count) {
    int version, width, height, size;
    return number_after(in, "VERSION ", &version) && number_after(in, "TILEWIDTH ", &width) &&
           number_after(in, "TILEHEIGHT ", &height) && number_after(in, "PIXELSIZE ", &size) &&
           number_after(in, "DATA ", count) && version == 2 && width == SIDE && height == SIDE &&
           size == pixel_size;
}

static bool read_tile(cursor *in, tile *out) {
    if (!number_after(in, "", &out->x) || !number_after(in, "", &out->y) ||
        !number_after(in, "LZF,", &out->size) || out->size < 1 || out->size > in->end - in->at)
        return false;
    out->bytes = in->at;
    in->at += out->size;
    return true;
}

static gmm_rect overlap(const gmm_krita_part *part, const tile *t) {
    int x = GMM_MAX(part->x, t->x), y = GMM_MAX(part->y, t->y);
    return (gmm_rect){x, y, GMM_MIN(part->x + part->width, t->x + SIDE) - x,
                      GMM_MIN(part->y + part->height, t->y + SIDE) - y};
}

static bool damaged(gmm_error *err) {
    return gmm_fail(err, "the file is damaged: a layer's tiles cannot be unpacked");
}

bool gmm_krita_bounds(gmm_krita_part *part, const gmm_buffer *tiles, gmm_error *err) {
    cursor in = {tiles->data, tiles->data + tiles->size};
    int count, left = FARTHEST, top = FARTHEST, right = -FARTHEST, bottom = -FARTHEST;
    if (!read_header(&in, part->pixel_size, &count))
        return damaged(err);
    for (tile t; count > 0; count--) {
        if (!read_tile(&in, &t))
            return damaged(err);
        gmm_rect r = overlap(part, &t);
        if (r.width > 0 && r.height > 0) {
            left = GMM_MIN(left, r.x);
            top = GMM_MIN(top, r.y);
            right = GMM_MAX(right, r.x + r.width);
            bottom = GMM_MAX(bottom, r.y + r.height);
        }
    }
    bool any = left < right;
    *part = (gmm_krita_part){.x = any ? left : 0,
                             .y = any ? top : 0,
                             .width = any ? right - left : 0,
                             .height = any ? bottom - top : 0};
    return true;
}

/* Marc Lehmann's LZF: runs of literal bytes, and copies from up to 8 KiB back. */
static bool unpack_lzf(uint8_t *out, size_t size, const uint8_t *at, const uint8_t *end) {
    size_t done = 0;
    while (end - at >= 2) {
        size_t code = *at++, length = code >> 5;
        if (!length) {
            length = code + 1;
            if (length > (size_t)(end - at) || length > size - done)
                return false;
            memcpy(out + done, at, length);
            at += length;
        } else {
            length += 2 + (length == 7 ? *at++ : 0);
            size_t back = at < end ? ((code & 31) << 8 | *at++) + 1 : SIZE_MAX;
            if (back > done || length > size - done)
                return false;
            if (back == 1)
                memset(out + done, out[done - 1], length);
            else
                for (size_t i = done; i < done + length; i++)
                    out[i] = out[i - back];
        }
        done += length;
    }
    return done == size;
}

/* A compressed tile has the first bytes of all its pixels first; a raw one has whole pixels. */
static bool place_tile(uint8_t *out, const gmm_krita_part *part, const tile *t, uint8_t *spare) {
    gmm_rect r = overlap(part, t);
    size_t unit = part->pixel_size, size = unit * AREA;
    bool packed = t->bytes[0];
    if (r.width <= 0 || r.height <= 0)
        return true;
    if (packed ? !unpack_lzf(spare, size, t->bytes + 1, t->bytes + t->size)
               : (size_t)t->size != size + 1)
        return false;
    for (int y = r.y; y < r.y + r.height; y++) {
        uint8_t *to = out + ((size_t)(y - part->y) * part->width + (r.x - part->x)) * unit;
        size_t first = (size_t)(y - t->y) * SIDE + (r.x - t->x);
        if (!packed)
            memcpy(to, t->bytes + 1 + first * unit, r.width * unit);
        for (size_t byte = 0; packed && byte < unit; byte++)
            for (int x = 0; x < r.width; x++)
                to[x * unit + byte] = spare[byte * AREA + first + x];
    }
    return true;
}

bool gmm_krita_pixels(gmm_buffer *out, const gmm_krita_part *part, const gmm_buffer *tiles,
                      gmm_error *err) {
    static const uint8_t ZEROS[GMM_KRITA_MOST_PIXEL_BYTES];
    cursor in = {tiles->data, tiles->data + tiles->size};
    size_t unit = part->pixel_size, size = unit * part->width * part->height;
    int count;
    if (size > GMM_LAYERED_MAX_BYTES)
        return gmm_fail(err, "a layer unpacks to over %zu GiB, which is the limit",
                        GMM_LAYERED_MAX_BYTES >> 30);
    if (!read_header(&in, part->pixel_size, &count))
        return damaged(err);
    *out = (gmm_buffer){GMM_NEW(uint8_t, size + 1), size, size};
    bool filled = memcmp(part->blank, ZEROS, unit) != 0, ok = true;
    for (size_t at = 0; filled && at < size; at += unit)
        memcpy(out->data + at, part->blank, unit);
    uint8_t *spare = GMM_NEW(uint8_t, unit * AREA);
    for (tile t; ok && count > 0; count--)
        ok = read_tile(&in, &t) && place_tile(out->data, part, &t, spare);
    free(spare);
    return ok || damaged(err);
}
