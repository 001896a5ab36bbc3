/* A plane is one channel of a layer or a mask, left where its file has it and read a row at a
   time, so that drawing needs little more memory than the file. */
#pragma once

#include "core/error.h"
#include "core/memory.h"

enum { GMM_TABLE_SIZE = 256 };
/* Of one layer, ZIP entry or channel, once unpacked. */
#define GMM_LAYERED_MAX_BYTES ((size_t)1 << 31)

#define GMM_PACKING_NAMES "flat", "pixels", "channel", "merged"
enum {
    GMM_PACKING_FLAT,    /* one value, and no input */
    GMM_PACKING_PIXELS,  /* `count` samples to a pixel, of which it is the one at `index` */
    GMM_PACKING_CHANNEL, /* Photoshop's: how it is compressed, and then the rows */
    GMM_PACKING_MERGED,  /* the same with `count` channels one after another */
};

/* Photoshop has the high byte first, and Krita the low one. */
#define GMM_SAMPLE_NAMES "bit", "u8", "u16_big", "f32_big", "u16", "f16", "f32"
enum {
    GMM_SAMPLE_BIT,
    GMM_SAMPLE_U8,
    GMM_SAMPLE_U16_BIG,
    GMM_SAMPLE_F32_BIG,
    GMM_SAMPLE_U16,
    GMM_SAMPLE_F16,
    GMM_SAMPLE_F32,
};

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int64_t offset, size; /* in the input */
    int input, packing, sample, index, count;
    int large; /* a PSB, whose rows have lengths of four bytes */
    int x, y, width, height;
    int inverted, unused;  /* within its rectangle, 0 and 1 change places */
    int table;             /* from 1, if its bytes are looked up in one */
    float inside, outside; /* a flat plane's value, and any plane's beyond its rectangle */
    float floor;           /* what 0 is raised to, as by a mask's density */
} gmm_plane;

typedef struct {
    const gmm_plane *plane;
    const float *table;
    const uint8_t *bytes;
    size_t row_size, sample_size;
    size_t *runs;      /* if it is run-length coded: where each row starts, and the last ends */
    uint8_t *inflated; /* owned */
} gmm_plane_reader;

static inline bool gmm_lies_in(const gmm_buffer *bytes, int64_t offset, int64_t size) {
    return (size_t)offset <= bytes->size && (size_t)size <= bytes->size - offset;
}

/* The bytes that opening it will allocate. */
size_t gmm_plane_cost(const gmm_plane *plane, const gmm_buffer *input);
/* Close the reader even on failure. */
bool gmm_plane_open(gmm_plane_reader *reader, const gmm_plane *plane, const gmm_buffer *input,
                    gmm_error *err);
void gmm_plane_close(gmm_plane_reader *reader);

/* Sets count values, from (x, y) of the canvas on. spare has room for a row of the plane's bytes.
   False if the row is damaged. */
bool gmm_plane_read(const gmm_plane_reader *reader, int x, int y, int count, float *out,
                    uint8_t *spare);
