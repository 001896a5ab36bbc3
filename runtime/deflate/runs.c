/* RFC 1950 and RFC 1951. Bytes are taken eight at a time: all copies, or all literals. */
#include "deflate/runs.h"

#include <libdeflate.h>
#include <string.h>

#include "deflate/block.h"

#define INLINE static inline __attribute__((always_inline))

enum { SYMBOLS = GMM_RUN_SYMBOLS, DISTANCE = 4 };
enum { LONGEST_CODE = 14 }; /* so that four fit in a word, after seven bits */

typedef struct {
    const gmm_run_code *code;
    bool counting; /* it only counts symbols */
    uint32_t *counts;
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} writer;

INLINE void put_bits(writer *w, uint64_t bits, unsigned count) {
    if (w->counting)
        return;
    w->bits |= bits << w->count, w->count += count;
    memcpy(w->at, &w->bits, sizeof w->bits);
    w->at += w->count / 8, w->bits >>= w->count & 56, w->count %= 8;
}

INLINE void put_symbol(writer *w, int symbol) {
    if (w->counting)
        w->counts[symbol]++;
    else
        put_bits(w, w->code->codes[symbol], w->code->lengths[symbol]);
}

INLINE void put_four(writer *w, const uint8_t *bytes) {
    uint64_t bits = 0;
    unsigned count = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        if (w->counting)
            w->counts[bytes[i]]++;
        else
            bits |= (uint64_t)w->code->codes[bytes[i]] << count,
                count += w->code->lengths[bytes[i]];
    put_bits(w, bits, count);
}

/* The one distance has the code 0. */
INLINE void put_copies(writer *w, const uint8_t *end, size_t count) {
    for (; count >= GMM_LONGEST_MATCH; count -= GMM_LONGEST_MATCH) {
        put_symbol(w, SYMBOLS - 1);
        put_bits(w, 0, 1);
    }
    if (count < 3) {
        for (; count; count--)
            put_symbol(w, *(end - count));
        return;
    }
    gmm_coded length = gmm_code_length((int)count);
    put_symbol(w, length.symbol);
    put_bits(w, length.extra, length.extra_bits + 1);
}

/* The bits in which eight bytes differ from those at the distance. */
INLINE uint64_t changes(const uint8_t *bytes) {
    uint64_t word, before;
    memcpy(&word, bytes, sizeof word);
    memcpy(&before, bytes - DISTANCE, sizeof before);
    return word ^ before;
}

INLINE void put_bytes(writer *w, const uint8_t *at, size_t size) {
    const uint8_t *end = at + size;
    for (size_t i = 0; i < GMM_MIN(size, DISTANCE); i++)
        put_symbol(w, *at++);
    while (end - at >= 8) {
        const uint8_t *first = at;
        if (changes(at)) {
            put_four(w, at);
            put_four(w, at + 4);
            at += 8;
            continue;
        }
        while (end - at >= 32 &&
               !(changes(at) | changes(at + 8) | changes(at + 16) | changes(at + 24)))
            at += 32;
        while (end - at >= 8 && !changes(at))
            at += 8;
        put_copies(w, at, at - first);
    }
    while (at < end)
        put_symbol(w, *at++);
}

/* What the sample lacks may come later, so every symbol gets a code. */
void gmm_runs_fit(gmm_run_code *code, const uint8_t *sample, size_t size) {
    uint32_t counts[SYMBOLS];
    for (int i = 0; i < SYMBOLS; i++)
        counts[i] = 1;
    put_bytes(&(writer){.counting = true, .counts = counts}, sample, size);
    gmm_block_fit_code(code->codes, code->lengths, counts, SYMBOLS, LONGEST_CODE);
}

/* The head gives each code's length in four bits, the highest first. */
static void put_length(writer *w, int length) {
    for (int bit = 3; bit >= 0; bit--)
        put_bits(w, length >> bit & 1, 1);
}

/* Makes room for so many symbols. */
static writer resume(const gmm_run_deflater *z, size_t symbols) {
    gmm_buffer *out = z->out;
    out->data = gmm_reserve(out->data, &out->capacity, out->size + 2 * symbols + 16, 1);
    return (writer){z->code, false, NULL, out->data + out->size, z->bits, z->count};
}

static void suspend(gmm_run_deflater *z, writer w) {
    z->out->size = w.at - z->out->data, z->bits = w.bits, z->count = w.count;
}

gmm_run_deflater gmm_runs_open(gmm_buffer *out, const gmm_run_code *code) {
    gmm_run_deflater z = {out, code, .checksum = 1};
    writer w = resume(&z, SYMBOLS);
    put_bits(&w, 0x0178, 16);
    put_bits(&w, 5, 3); /* the last block, with a code of its own */
    put_bits(&w, SYMBOLS - GMM_END_OF_BLOCK - 1, 5);
    put_bits(&w, DISTANCE - 1, 5);
    put_bits(&w, 15, 4);
    for (int i = 0; i < 19; i++) /* no runs of lengths, and four bits for any length */
        put_bits(&w, i < 3 ? 0 : 4, 3);
    for (int i = 0; i < SYMBOLS; i++)
        put_length(&w, code->lengths[i]);
    for (int distance = 1; distance <= DISTANCE; distance++)
        put_length(&w, distance == DISTANCE);
    suspend(&z, w);
    return z;
}

void gmm_runs_add(gmm_run_deflater *z, const uint8_t *bytes, size_t size, bool last) {
    writer w = resume(z, size);
    put_bytes(&w, bytes, size);
    z->checksum = libdeflate_adler32(z->checksum, bytes, size);
    if (last) {
        put_symbol(&w, GMM_END_OF_BLOCK);
        put_bits(&w, 0, -w.count % 8);
        put_bits(&w, gmm_big_endian(z->checksum), 32);
    }
    suspend(z, w);
}
