#include "layered/plane.h"

#include <string.h>

#include "core/inflate.h"
#include "layered/rows.h"
#include "media/bytes.h"

enum { RAW, RUNS, ZIP, ZIP_PREDICTED, RUNS_BEST_RATIO = 64 };

static const size_t SAMPLE_SIZES[] = {1, 1, 2, 4, 2, 2, 4};

static size_t row_size_of(const gmm_plane *plane) {
    size_t width = plane->width, count = plane->packing == GMM_PACKING_PIXELS ? plane->count : 1;
    return plane->sample == GMM_SAMPLE_BIT ? (width + 7) / 8
                                           : width * count * SAMPLE_SIZES[plane->sample];
}

static bool is_stored(const gmm_plane *plane) {
    return plane->packing != GMM_PACKING_FLAT && plane->width && plane->height;
}

static bool lies_in(const gmm_plane *plane, const gmm_buffer *input) {
    return gmm_lies_in(input, plane->offset, plane->size) && plane->index < plane->count;
}

size_t gmm_plane_cost(const gmm_plane *plane, const gmm_buffer *input) {
    if (!is_stored(plane) || plane->packing == GMM_PACKING_PIXELS || plane->size < 2 ||
        !lies_in(plane, input))
        return 0;
    bool zipped = gmm_big16(input->data + plane->offset) >= ZIP;
    return plane->height * (zipped ? row_size_of(plane) * plane->count : sizeof(size_t));
}

/* Each sample is stored as its difference from the one before. Floats go byte by byte, with all of
   a row's first bytes first. */
static void undo_prediction(uint8_t *row, size_t size, size_t unit, uint8_t *spare) {
    if (unit == 2) {
        for (uint32_t at = 0, sum = 0; at < size; at += 2) {
            sum += gmm_big16(row + at);
            row[at] = (uint8_t)(sum >> 8);
            row[at + 1] = (uint8_t)sum;
        }
        return;
    }
    for (size_t i = 1; i < size; i++)
        row[i] += row[i - 1];
    if (unit == 4) {
        memcpy(spare, row, size);
        for (size_t i = 0; i < size; i++)
            row[i] = spare[i % 4 * (size / 4) + i / 4];
    }
}

static bool open_zipped(gmm_plane_reader *reader, size_t size, bool predicted) {
    const gmm_plane *plane = reader->plane;
    size_t whole = reader->row_size * plane->height;
    reader->inflated =
        gmm_inflate_exactly(reader->bytes, size, whole * plane->count, GMM_DEFLATE_ZLIB);
    if (!reader->inflated)
        return false;
    uint8_t *first = reader->inflated + whole * plane->index;
    uint8_t *spare = GMM_NEW(uint8_t, reader->row_size);
    for (int y = 0; predicted && y < plane->height; y++)
        undo_prediction(first + y * reader->row_size, reader->row_size, reader->sample_size, spare);
    free(spare);
    reader->bytes = first;
    return true;
}

static bool open_runs(gmm_plane_reader *reader, size_t size) {
    const gmm_plane *plane = reader->plane;
    size_t unit = plane->large ? 4 : 2, rows = plane->height, first = rows * plane->index;
    size_t at = unit * rows * plane->count;
    if (at > size || reader->row_size * rows / RUNS_BEST_RATIO > size)
        return false;
    reader->runs = GMM_NEW(size_t, rows + 1);
    for (size_t row = 0; row < first + rows; row++) {
        if (row >= first)
            reader->runs[row - first] = at;
        at += (plane->large ? gmm_big32 : gmm_big16)(reader->bytes + row * unit);
    }
    reader->runs[rows] = at;
    return at <= size;
}

static bool open_stored(gmm_plane_reader *reader, size_t size) {
    const gmm_plane *plane = reader->plane;
    size_t whole = reader->row_size * plane->height;
    if (plane->packing == GMM_PACKING_PIXELS)
        return whole <= size && plane->sample != GMM_SAMPLE_BIT;
    if (size < 2)
        return false;
    uint32_t compression = gmm_big16(reader->bytes);
    reader->bytes += 2;
    size -= 2;
    if (compression == RUNS)
        return open_runs(reader, size);
    if (compression == ZIP || compression == ZIP_PREDICTED)
        return open_zipped(reader, size, compression == ZIP_PREDICTED);
    if (compression != RAW || whole * (plane->index + 1) > size)
        return false;
    reader->bytes += whole * plane->index;
    return true;
}

bool gmm_plane_open(gmm_plane_reader *reader, const gmm_plane *plane, const gmm_buffer *input,
                    gmm_error *err) {
    *reader = (gmm_plane_reader){plane, .sample_size = SAMPLE_SIZES[plane->sample]};
    if (!is_stored(plane))
        return true;
    if (!lies_in(plane, input))
        return gmm_fail(err, "the file is cut short");
    reader->bytes = input->data + plane->offset;
    reader->row_size = row_size_of(plane);
    return open_stored(reader, plane->size) ||
           gmm_fail(err, "the file is damaged: its pixels cannot be unpacked");
}

void gmm_plane_close(gmm_plane_reader *reader) {
    free(reader->runs);
    free(reader->inflated);
}

/* PackBits, as far as the first `wanted` bytes of the row. */
static bool unpack_runs(uint8_t *out, size_t wanted, const uint8_t *at, const uint8_t *end) {
    for (size_t done = 0; done < wanted;) {
        if (end - at < 2)
            return false;
        size_t code = *at++, count = GMM_MIN(code < 128 ? code + 1 : 257 - code, wanted - done);
        if (code == 128)
            continue;
        if (code > 128) {
            memset(out + done, *at++, count);
        } else {
            if ((size_t)(end - at) < count)
                return false;
            memcpy(out + done, at, count);
            at += count;
        }
        done += count;
    }
    return true;
}

/* Light may be brighter than white, but NaN and infinity would spread. */
static float from_bits(uint32_t bits, float scale) {
    float value;
    memcpy(&value, &bits, sizeof value);
    value *= scale;
    return value > 0 ? GMM_MIN(value, 65504) : 0;
}

static float sample_at(int sample, const uint8_t *at) {
    switch (sample) {
    case GMM_SAMPLE_U16_BIG:
        return (float)gmm_big16(at) / 65535;
    case GMM_SAMPLE_U16:
        return (float)gmm_little16(at) / 65535;
    case GMM_SAMPLE_F16:
        return at[1] & 128 ? 0 : from_bits(gmm_little16(at) << 13, 0x1p112F);
    case GMM_SAMPLE_F32:
        return from_bits(gmm_little32(at), 1);
    default:
        return from_bits(gmm_big32(at), 1);
    }
}

static void convert(const gmm_plane_reader *reader, const uint8_t *row, int first, int count,
                    float *out) {
    const gmm_plane *plane = reader->plane;
    bool mixed = plane->packing == GMM_PACKING_PIXELS;
    size_t step = reader->sample_size * (mixed ? plane->count : 1);
    if (plane->sample == GMM_SAMPLE_BIT) {
        for (int i = 0; i < count; i++)
            out[i] = row[(first + i) / 8] >> (7 - (first + i) % 8) & 1 ? 0 : 1;
        return;
    }
    row += first * step + (mixed ? plane->index * reader->sample_size : 0);
    if (reader->table)
        for (int i = 0; i < count; i++)
            out[i] = reader->table[row[i * step]];
    else if (plane->sample == GMM_SAMPLE_U8)
        GMM_SIMD_CALL(gmm_row_widen)(out, row, (int)step, count);
    else
        for (int i = 0; i < count; i++)
            out[i] = sample_at(plane->sample, row + i * step);
}

bool gmm_plane_read(const gmm_plane_reader *reader, int x, int y, int count, float *out,
                    uint8_t *spare) {
    const gmm_plane *plane = reader->plane;
    int line = y - plane->y, from = GMM_CLAMP(plane->x - x, 0, count);
    int to =
        line < 0 || line >= plane->height ? from : GMM_CLAMP(plane->x + plane->width - x, 0, count);
    GMM_SIMD_CALL(gmm_row_fill)(out, plane->outside, from);
    GMM_SIMD_CALL(gmm_row_fill)(out + to, plane->outside, count - to);
    int first = x + from - plane->x;
    if (!reader->bytes || from == to) {
        GMM_SIMD_CALL(gmm_row_fill)(out + from, plane->inside, to - from);
    } else if (reader->runs) {
        size_t wanted = GMM_MIN((first + to - from) * reader->sample_size, reader->row_size);
        if (!unpack_runs(spare, wanted, reader->bytes + reader->runs[line],
                         reader->bytes + reader->runs[line + 1]))
            return false;
        convert(reader, spare, first, to - from, out + from);
    } else {
        convert(reader, reader->bytes + line * reader->row_size, first, to - from, out + from);
    }
    for (int i = from; plane->inverted && i < to; i++)
        out[i] = GMM_MAX(1 - out[i], 0);
    for (int i = 0; plane->floor > 0 && i < count; i++)
        out[i] += (1 - out[i]) * plane->floor;
    return true;
}
