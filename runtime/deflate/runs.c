/* RFC 1950 and RFC 1951. */
#include "deflate/runs.h"

#include <libdeflate.h>
#include <string.h>

#include "deflate/block.h"
#include "deflate/runs_simd.h"

enum { SYMBOLS = GMM_RUN_SYMBOLS, SAMPLE_WEIGHT = 8 };
enum { LONGEST_CODE = 14 }; /* so that four fit in a word, after seven bits */

typedef struct {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} writer;

static inline void put_bits(writer *w, uint64_t bits, unsigned count) {
    w->bits |= bits << w->count, w->count += count;
    memcpy(w->at, &w->bits, sizeof w->bits);
    w->at += w->count / 8, w->bits >>= w->count & 56, w->count %= 8;
}

static inline void put_tokens(writer *w, const gmm_run_code *code, const uint16_t *tokens,
                              size_t count) {
    for (; count >= 4; count -= 4, tokens += 4) {
        uint64_t bits = 0;
        unsigned length = 0;
        for (int i = 3; i >= 0; i--) {
            bits = bits << code->lengths[tokens[i]] | code->codes[tokens[i]];
            length += code->lengths[tokens[i]];
        }
        put_bits(w, bits, length);
    }
    for (; count; count--, tokens++)
        put_bits(w, code->codes[*tokens], code->lengths[*tokens]);
}

static size_t parse_piece(uint16_t *tokens, const uint8_t *bytes, size_t at, size_t size) {
    return GMM_SIMD_CALL(gmm_runs_parse)(tokens, bytes + at, GMM_MIN(size - at, GMM_RUN_PIECE),
                                         at == 0);
}

/* What the sample lacks may come later, so every symbol gets a code. */
static void fit_code(gmm_run_code *code, const uint32_t *token_counts) {
    uint32_t counts[SYMBOLS];
    for (int i = 0; i < SYMBOLS; i++)
        counts[i] = 1 + SAMPLE_WEIGHT * token_counts[i];
    for (int i = GMM_SHORTEST_MATCH; i <= GMM_LONGEST_MATCH; i++)
        counts[gmm_code_length(i).symbol] += SAMPLE_WEIGHT * token_counts[GMM_RUN_HEADS + i];
    gmm_block_fit_code(code->codes, code->lengths, counts, SYMBOLS, LONGEST_CODE);
    for (int i = GMM_SHORTEST_MATCH; i <= GMM_LONGEST_MATCH; i++) {
        gmm_coded length = gmm_code_length(i);
        code->codes[GMM_RUN_HEADS + i] = code->codes[length.symbol];
        code->lengths[GMM_RUN_HEADS + i] = code->lengths[length.symbol];
        /* The one distance has the code 0. */
        code->codes[GMM_RUN_TAILS + i] = (uint16_t)length.extra;
        code->lengths[GMM_RUN_TAILS + i] = (uint8_t)(length.extra_bits + 1);
    }
}

size_t gmm_runs_fit(gmm_run_code *code, const uint8_t *sample, size_t size) {
    *code = (gmm_run_code){0};
    uint32_t counts[GMM_RUN_TOKENS] = {0};
    uint16_t tokens[GMM_RUN_ROOM];
    for (size_t at = 0; at < size; at += GMM_RUN_PIECE)
        for (size_t i = 0, count = parse_piece(tokens, sample, at, size); i < count; i++)
            counts[tokens[i]]++;
    fit_code(code, counts);
    size_t bits = 0;
    for (int i = 0; i < GMM_RUN_TOKENS; i++)
        bits += (size_t)counts[i] * code->lengths[i];
    return bits / 8;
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
    return (writer){out->data + out->size, z->bits, z->count};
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
    put_bits(&w, 0, 5); /* one distance */
    put_bits(&w, 15, 4);
    for (int i = 0; i < 19; i++) /* no runs of lengths, and four bits for any length */
        put_bits(&w, i < 3 ? 0 : 4, 3);
    for (int i = 0; i < SYMBOLS; i++)
        put_length(&w, code->lengths[i]);
    put_length(&w, 1);
    suspend(&z, w);
    return z;
}

void gmm_runs_add(gmm_run_deflater *z, const uint8_t *bytes, size_t size, bool last) {
    writer w = resume(z, size);
    uint16_t tokens[GMM_RUN_ROOM];
    for (size_t at = 0; at < size; at += GMM_RUN_PIECE)
        put_tokens(&w, z->code, tokens, parse_piece(tokens, bytes, at, size));
    z->checksum = libdeflate_adler32(z->checksum, bytes, size);
    if (last) {
        put_tokens(&w, z->code, &(uint16_t){GMM_END_OF_BLOCK}, 1);
        put_bits(&w, 0, -w.count % 8);
        put_bits(&w, gmm_big_endian(z->checksum), 32);
    }
    suspend(z, w);
}
