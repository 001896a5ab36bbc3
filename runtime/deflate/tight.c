/* As in Zopfli, the cheapest parse gives codes, whose prices give a cheaper parse. The bytes are
   cut into pieces for the threads, and a piece into blocks. */
#include "deflate/tight.h"

#include <libdeflate.h>
#include <string.h>

#include "core/maths.h"
#include "deflate/block.h"
#include "deflate/parse.h"

enum { PIECE_BYTES = 384 << 10 };
/* Blocks are made of slices, which have equal shares of a parse. */
enum { SLICES = 32, LEAST_SLICE = 512 };
enum { SAMPLE_ROUNDS = 4, SAMPLE_BYTES = 2048, SAMPLE_SHARE = 12 };
enum { UNUSED_SYMBOL_BITS = 13, LEAST_GREEDY_MATCH = 6 };

typedef struct {
    size_t first, end;
    gmm_symbol_counts counts;
    size_t bits, joined_bits; /* alone, and with the next */
} block;

typedef struct {
    gmm_parser parser;
    size_t size;
    gmm_match *parse;
    uint16_t prices[GMM_SYMBOLS];
} piece;

static void price_alphabet(uint16_t *prices, const uint32_t *counts, int symbols) {
    double total = 1;
    for (int i = 0; i < symbols; i++)
        total += counts[i];
    for (int i = 0; i < symbols; i++) {
        double bits = gmm_log2(total / (counts[i] ? counts[i] : 0.5));
        prices[i] = (uint16_t)(GMM_CLAMP(bits, 1, UNUSED_SYMBOL_BITS) * GMM_PRICE_OF_A_BIT + 0.5);
    }
}

/* By entropy, which unlike a code's whole bits lets a symbol get cheaper by degrees. */
static void price_roughly(uint16_t *prices, const gmm_symbol_counts *counts) {
    price_alphabet(prices, counts->of, GMM_FIRST_DISTANCE);
    price_alphabet(prices + GMM_FIRST_DISTANCE, counts->of + GMM_FIRST_DISTANCE,
                   GMM_DISTANCE_SYMBOLS);
}

static void price_exactly(uint16_t *prices, const gmm_symbol_counts *counts) {
    uint8_t lengths[GMM_SYMBOLS];
    gmm_block_code_lengths(lengths, counts);
    for (int i = 0; i < GMM_SYMBOLS; i++)
        prices[i] = (lengths[i] ? lengths[i] : UNUSED_SYMBOL_BITS) * GMM_PRICE_OF_A_BIT;
}

static size_t parse(piece *job, size_t first, size_t end) {
    return GMM_SIMD_CALL(gmm_parse)(job->parse, &job->parser, first, end, job->prices);
}

static void price_greedily(piece *job) {
    const gmm_matches *matches = &job->parser.matches;
    size_t count = 0;
    for (size_t at = 0; at < job->size; at += job->parse[count++].length) {
        uint32_t end = matches->starts[at];
        bool takes =
            end > matches->starts[at + 1] && matches->items[end - 1].length >= LEAST_GREEDY_MATCH;
        job->parse[count] = takes ? matches->items[end - 1] : (gmm_match){1, job->parser.bytes[at]};
    }
    gmm_symbol_counts counts = {0};
    gmm_block_count(&counts, job->parse, count);
    price_roughly(job->prices, &counts);
}

/* Prices settle slowly, so the first rounds parse only samples, different ones each time. */
static void price_by_samples(piece *job) {
    size_t share = GMM_CLAMP(job->size / SAMPLE_BYTES / 4, 1, SAMPLE_SHARE);
    size_t step = share > 1 ? SAMPLE_BYTES * share + 100 : job->size; /* out of step with rows */
    size_t taken = share > 1 ? SAMPLE_BYTES : job->size;
    for (size_t round = 0; round < (share > 1 ? SAMPLE_ROUNDS : 1); round++) {
        gmm_symbol_counts counts = {0};
        for (size_t at = round * step / SAMPLE_ROUNDS; at < job->size; at += step)
            gmm_block_count(&counts, job->parse, parse(job, at, GMM_MIN(at + taken, job->size)));
        price_roughly(job->prices, &counts);
    }
}

static gmm_symbol_counts sum_of(const block *pair) {
    gmm_symbol_counts sum = pair->counts;
    for (int i = 0; i < GMM_SYMBOLS; i++)
        sum.of[i] += pair[1].counts.of[i];
    return sum;
}

static void weigh_joining(block *pair) {
    gmm_symbol_counts sum = sum_of(pair);
    pair->joined_bits = gmm_block_estimate(&sum);
}

/* Joins neighbours, those that gain most first, while any do. Returns how many are left. */
static size_t join_blocks(block *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        blocks[i].bits = gmm_block_estimate(&blocks[i].counts);
        if (i + 1 < count)
            weigh_joining(&blocks[i]);
    }
    for (;; count--) {
        block *best = NULL;
        int64_t most = -1;
        for (block *pair = blocks; pair + 1 < blocks + count; pair++) {
            int64_t gain = (int64_t)(pair->bits + pair[1].bits) - (int64_t)pair->joined_bits;
            if (gain > most) {
                most = gain;
                best = pair;
            }
        }
        if (!best)
            return count;
        *best = (block){best->first, best[1].end, sum_of(best), best->joined_bits, 0};
        block *end = blocks + count - 1;
        memmove(best + 1, best + 2, (end - best - 1) * sizeof *best);
        if (best > blocks)
            weigh_joining(best - 1);
        if (best + 1 < end)
            weigh_joining(best);
    }
}

/* Parses the piece, and cuts it where a new code pays for its head. */
static size_t find_blocks(piece *job, block *blocks) {
    size_t count = parse(job, 0, job->size);
    size_t share = GMM_MAX(count / SLICES + 1, LEAST_SLICE), made = 0;
    for (size_t first = 0, at = 0; first < count; first += share) {
        block *slice = &blocks[made++];
        *slice = (block){.first = at};
        size_t taken = GMM_MIN(share, count - first);
        gmm_block_count(&slice->counts, job->parse + first, taken);
        for (size_t i = first; i < first + taken; i++)
            at += job->parse[i].length;
        slice->end = at;
    }
    return made > 1 ? join_blocks(blocks, made) : made;
}

static void write_piece(gmm_bits *out, piece *job, bool last) {
    price_greedily(job);
    price_by_samples(job);
    block *blocks = gmm_realloc(NULL, SLICES, sizeof *blocks);
    for (block *at = blocks, *end = blocks + find_blocks(job, blocks); at < end; at++) {
        price_exactly(job->prices, &at->counts);
        gmm_block_write(out, job->parse, parse(job, at->first, at->end), last && at + 1 == end);
    }
    free(blocks);
}

typedef struct {
    const uint8_t *bytes;
    size_t size, piece_count;
    gmm_bits *pieces;
} stream;

static void deflate_piece(void *context, size_t index) {
    const stream *all = context;
    size_t first = all->size * index / all->piece_count;
    size_t size = all->size * (index + 1) / all->piece_count - first;
    const uint8_t *bytes = all->bytes + first;
    piece job = {.parser = {bytes, GMM_SIMD_CALL(gmm_find_matches)(bytes, size, first),
                            gmm_realloc(NULL, size + GMM_PARSE_MARGIN, sizeof(uint32_t))},
                 .size = size,
                 .parse = gmm_realloc(NULL, size, sizeof(gmm_match))};
    write_piece(&all->pieces[index], &job, index + 1 == all->piece_count);
    free(job.parse);
    free(job.parser.work);
    free(job.parser.matches.items);
    free(job.parser.matches.starts);
}

void gmm_deflate_tightly(gmm_buffer *out, const uint8_t *bytes, size_t size, gmm_pool *pool) {
    size_t count = (size + PIECE_BYTES - 1) / PIECE_BYTES;
    stream job = {bytes, size, count, GMM_NEW(gmm_bits, count)};
    gmm_pool_for(pool, count, deflate_piece, &job);
    gmm_buffer_add(out, "\x78\xda", 2);
    gmm_bits all = {.bytes = *out};
    for (size_t i = 0; i < count; i++)
        gmm_bits_append(&all, &job.pieces[i]);
    gmm_bits_finish(&all);
    *out = all.bytes;
    uint32_t checksum = gmm_big_endian(libdeflate_adler32(1, bytes, size));
    gmm_buffer_add(out, &checksum, sizeof checksum);
    free(job.pieces);
}
