/* RFC 1950 and RFC 1951. */
#include "deflate/quick.h"

#include <libdeflate.h>
#include <string.h>

#include "deflate/block.h"
#include "deflate/quick_simd.h"

enum { LENGTH_SYMBOLS = 286 };                        /* with the literals and the end */
enum { LONGEST_CODE = 14 };                           /* so that four fit a word, after 7 bits */
enum { BLOCK_TOKENS = 256 << 10, SAMPLES = 8 << 10 }; /* a block's codes fit a sample of it */

/* In grain, nothing repeats. After so many rows that show it, only one in as many is searched. */
enum { PATIENCE = 4, BARREN_SHARE = 16 };

typedef struct {
    uint8_t *at;
    uint64_t bits; /* those that do not fill a byte yet */
    unsigned count;
} writer;

struct gmm_quick_deflater {
    gmm_buffer *out;
    size_t stride, unit;
    writer left;
    uint32_t checksum;
    uint32_t seen[1 << GMM_QUICK_HASH_BITS];
    uint16_t codes[GMM_QUICK_TOKENS];
    uint8_t lengths[GMM_QUICK_TOKENS];
    uint16_t *tokens;
    size_t token_count, tokens_written;
    size_t barren_rows; /* how many in a row had almost no match */
};

static inline void put_bits(writer *w, uint64_t bits, unsigned count) {
    w->bits |= bits << w->count, w->count += count;
    memcpy(w->at, &w->bits, sizeof w->bits);
    w->at += w->count / 8, w->bits >>= w->count & 56, w->count %= 8;
}

static inline void put_tokens(writer *w, const gmm_quick_deflater *z) {
    const uint16_t *token = z->tokens, *end = token + z->token_count;
    for (; end - token >= 4; token += 4) {
        uint64_t bits = 0;
        unsigned count = 0;
        for (int i = 3; i >= 0; i--) {
            bits = bits << z->lengths[token[i]] | z->codes[token[i]];
            count += z->lengths[token[i]];
        }
        put_bits(w, bits, count);
    }
    for (; token < end; token++)
        put_bits(w, z->codes[*token], z->lengths[*token]);
}

/* Every symbol gets a code, since the sample may lack it. The step shares no factor with the bytes
   of a pixel or the tokens of a match. */
static void fit_codes(gmm_quick_deflater *z) {
    uint32_t counts[GMM_QUICK_TOKENS];
    for (int i = 0; i < GMM_QUICK_TOKENS; i++)
        counts[i] = 1;
    size_t step = z->token_count / SAMPLES + 1;
    while (step % 2 == 0 || step % 3 == 0 || step % 5 == 0)
        step++;
    for (size_t i = 0; i < z->token_count; i += step)
        counts[z->tokens[i]] += 8;
    gmm_block_fit_code(z->codes, z->lengths, counts, LENGTH_SYMBOLS, LONGEST_CODE);
    gmm_block_fit_code(z->codes + GMM_FIRST_DISTANCE, z->lengths + GMM_FIRST_DISTANCE,
                       counts + GMM_FIRST_DISTANCE, GMM_DISTANCE_SYMBOLS, LONGEST_CODE);
}

/* The head gives each code's length in four bits, the highest first. */
static inline void put_lengths(writer *w, const uint8_t *lengths, int count) {
    static const uint8_t REVERSED[] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    for (int i = 0; i < count; i++)
        put_bits(w, REVERSED[lengths[i]], 4);
}

static void write_block(gmm_quick_deflater *z, bool last) {
    z->tokens[z->token_count++] = GMM_END_OF_BLOCK;
    fit_codes(z);
    gmm_buffer *out = z->out;
    size_t room = out->size + GMM_QUICK_HEAD + 2 * z->token_count + 16;
    out->data = gmm_reserve(out->data, &out->capacity, room, 1);
    writer w = {out->data + out->size, z->left.bits, z->left.count};
    put_bits(&w, 4 + last, 3); /* with codes of its own */
    put_bits(&w, LENGTH_SYMBOLS - GMM_FIRST_LENGTH, 5);
    put_bits(&w, GMM_DISTANCE_SYMBOLS - 1, 5);
    put_bits(&w, 15, 4);
    for (int i = 0; i < 19; i++) /* no runs of lengths, and four bits for any length */
        put_bits(&w, i < 3 ? 0 : 4, 3);
    put_lengths(&w, z->lengths, LENGTH_SYMBOLS);
    put_lengths(&w, z->lengths + GMM_FIRST_DISTANCE, GMM_DISTANCE_SYMBOLS);
    put_tokens(&w, z);
    if (last) {
        put_bits(&w, 0, -w.count % 8);
        put_bits(&w, gmm_big_endian(z->checksum), 32);
    }
    out->size = w.at - out->data;
    z->left = w;
    z->tokens_written += z->token_count;
    z->token_count = 0;
}

gmm_quick_deflater *gmm_quick_open(gmm_buffer *out, size_t stride, size_t unit) {
    gmm_quick_deflater *z = GMM_NEW(gmm_quick_deflater, 1);
    z->out = out, z->stride = stride, z->unit = unit, z->checksum = 1;
    z->tokens = gmm_realloc(NULL, BLOCK_TOKENS + stride + GMM_QUICK_SLACK, sizeof *z->tokens);
    for (int marked = 1; marked < GMM_QUICK_TOKENS - GMM_QUICK_BITS; marked++) {
        int count = 31 - __builtin_clz(marked);
        z->lengths[GMM_QUICK_BITS + marked] = (uint8_t)count;
        z->codes[GMM_QUICK_BITS + marked] = (uint16_t)(marked - (1 << count));
    }
    gmm_buffer_add(out, "\x78\x01", 2);
    return z;
}

static void add_row(gmm_quick_deflater *z, const uint8_t *rows, size_t at) {
    if (z->token_count >= BLOCK_TOKENS)
        write_block(z, false);
    uint16_t *tokens = z->tokens + z->token_count;
    bool searched = z->barren_rows < PATIENCE || z->barren_rows % PATIENCE == 0;
    size_t count = GMM_SIMD_CALL(gmm_quick_parse)(tokens, searched ? z->seen : NULL, rows, at,
                                                  at + z->stride, z->unit) -
                   tokens;
    z->barren_rows = count > z->stride - z->stride / BARREN_SHARE ? z->barren_rows + 1 : 0;
    z->token_count += count;
}

void gmm_quick_add(gmm_quick_deflater *z, const uint8_t *rows, size_t count) {
    z->checksum = libdeflate_adler32(z->checksum, rows, count * z->stride);
    memset(z->seen, 0, sizeof z->seen);
    for (size_t i = 0; i < count; i++)
        add_row(z, rows, i * z->stride);
}

size_t gmm_quick_close(gmm_quick_deflater *z) {
    write_block(z, true);
    size_t tokens = z->tokens_written;
    free(z->tokens);
    free(z);
    return tokens;
}
