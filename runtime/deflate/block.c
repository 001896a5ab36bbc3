#include "deflate/block.h"

#include <string.h>

enum { LONGEST_CODE = 15, FIXED_BLOCK = 1, DYNAMIC_BLOCK = 2 };
/* A block's head lists the lengths of its codes, in an alphabet that has three kinds of run. */
enum { REPEAT = 16, FEW_ZEROS, MANY_ZEROS, HEAD_SYMBOLS, LONGEST_HEAD_CODE = 7 };
static const uint8_t HEAD_ORDER[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                     11, 4,  12, 3, 13, 2, 14, 1, 15};

static inline void put(gmm_bits *out, uint32_t value, int count) {
    out->waiting |= (uint64_t)value << out->waiting_count;
    out->waiting_count += count;
    if (out->waiting_count >= 32) {
        gmm_buffer_add(&out->bytes, &out->waiting, 4);
        out->waiting >>= 32;
        out->waiting_count -= 32;
    }
}

void gmm_bits_append(gmm_bits *out, gmm_bits *more) {
    for (size_t at = 0; at < more->bytes.size; at += 4) {
        uint32_t word;
        memcpy(&word, more->bytes.data + at, 4);
        put(out, word, 32);
    }
    put(out, (uint32_t)more->waiting, more->waiting_count);
    free(more->bytes.data);
    *more = (gmm_bits){0};
}

void gmm_bits_finish(gmm_bits *out) {
    gmm_buffer_add(&out->bytes, &out->waiting, (out->waiting_count + 7) / 8);
}

void gmm_block_count(gmm_symbol_counts *counts, const gmm_match *parse, size_t count) {
    for (const gmm_match *at = parse; at < parse + count; at++) {
        if (at->length == 1) {
            counts->of[at->distance]++;
        } else {
            counts->of[gmm_code_length(at->length).symbol]++;
            counts->of[gmm_code_distance(at->distance).symbol]++;
        }
    }
}

enum { SYMBOL_BITS = 9 };

/* The symbols in use, rarest first, each under its count. A code needs at least two. */
static int sort_symbols(uint64_t *sorted, const uint32_t *counts, int symbols) {
    int used = 0;
    for (int i = 0; i < symbols; i++)
        if (counts[i])
            sorted[used++] = (uint64_t)counts[i] << SYMBOL_BITS | i;
    for (int i = 0; used < 2; i++)
        if (!counts[i])
            sorted[used++] = i;
    for (int gap = 40; gap; gap /= 3) /* Shell's sort is thrice as fast as qsort here */
        for (int i = gap; i < used; i++) {
            uint64_t moved = sorted[i];
            int to = i;
            for (; to >= gap && sorted[to - gap] > moved; to -= gap)
                sorted[to] = sorted[to - gap];
            sorted[to] = moved;
        }
    return used;
}

/* Huffman's code. What is too deep is raised, and other leaves sink until the tree is whole. */
static void find_lengths(uint8_t *lengths, const uint32_t *counts, int symbols, int longest) {
    uint64_t sorted[GMM_FIRST_DISTANCE], weights[2 * GMM_FIRST_DISTANCE];
    int used = sort_symbols(sorted, counts, symbols), root = 2 * used - 2;
    int parents[2 * GMM_FIRST_DISTANCE], depths[2 * GMM_FIRST_DISTANCE];
    for (int i = 0; i < used; i++)
        weights[i] = sorted[i] >> SYMBOL_BITS;
    for (int made = used, leaf = 0, inner = used; made <= root; made++) {
        weights[made] = 0;
        for (int side = 0; side < 2; side++) {
            bool takes_leaf = leaf < used && (inner == made || weights[leaf] <= weights[inner]);
            int child = takes_leaf ? leaf++ : inner++;
            weights[made] += weights[child];
            parents[child] = made;
        }
    }
    int leaves[LONGEST_CODE + 1] = {0}, excess = -(1 << longest);
    depths[root] = 0;
    for (int i = root - 1; i >= 0; i--) {
        depths[i] = GMM_MIN(depths[parents[i]] + 1, longest);
        leaves[depths[i]] += i < used;
        excess += i < used ? 1 << (longest - depths[i]) : 0;
    }
    for (; excess > 0; excess--) {
        int depth = longest - 1;
        while (!leaves[depth])
            depth--;
        leaves[depth]--;
        leaves[depth + 1] += 2;
        leaves[longest]--;
    }
    memset(lengths, 0, symbols);
    for (int depth = longest, next = 0; depth > 0; depth--)
        for (int i = 0; i < leaves[depth]; i++)
            lengths[sorted[next++] & ((1 << SYMBOL_BITS) - 1)] = (uint8_t)depth;
}

void gmm_block_code_lengths(uint8_t lengths[GMM_SYMBOLS], const gmm_symbol_counts *counts) {
    gmm_symbol_counts all = *counts;
    all.of[GMM_END_OF_BLOCK] = 1;
    find_lengths(lengths, all.of, GMM_FIRST_DISTANCE, LONGEST_CODE);
    find_lengths(lengths + GMM_FIRST_DISTANCE, all.of + GMM_FIRST_DISTANCE, GMM_DISTANCE_SYMBOLS,
                 LONGEST_CODE);
}

/* The canonical codes, with their bits in the order in which they are sent. */
static void assign_codes(uint16_t *codes, const uint8_t *lengths, int symbols) {
    unsigned next[LONGEST_CODE + 2] = {0};
    for (int i = 0; i < symbols; i++)
        next[lengths[i] + 1] += lengths[i] > 0;
    for (int length = 1; length <= LONGEST_CODE; length++)
        next[length] = (next[length - 1] + next[length]) << 1;
    for (int i = 0; i < symbols; i++) {
        unsigned code = next[lengths[i]]++;
        codes[i] = 0;
        for (int bit = 0; bit < lengths[i]; bit++)
            codes[i] = (uint16_t)(codes[i] << 1 | (code >> bit & 1));
    }
}

void gmm_block_fit_code(uint16_t *codes, uint8_t *lengths, const uint32_t *counts, int symbols,
                        int longest) {
    find_lengths(lengths, counts, symbols, longest);
    assign_codes(codes, lengths, symbols);
}

typedef struct {
    uint8_t lengths[GMM_SYMBOLS];
    int first_count, distance_count, head_count; /* how many of each alphabet the head lists */
    gmm_coded runs[GMM_SYMBOLS];
    int run_count;
    uint8_t head_lengths[HEAD_SYMBOLS];
    size_t bits; /* of the head and the symbols */
} block_plan;

static void list_runs(block_plan *plan, const uint8_t *listed, int count) {
    for (int at = 0, run; at < count; at += run) {
        for (run = 1; at + run < count && listed[at + run] == listed[at];)
            run++;
        gmm_coded *next = &plan->runs[plan->run_count++];
        if (!listed[at] && run >= 11) {
            run = GMM_MIN(run, 138);
            *next = (gmm_coded){MANY_ZEROS, 7, run - 11};
        } else if (!listed[at] && run >= 3) {
            *next = (gmm_coded){FEW_ZEROS, 3, run - 3};
        } else if (at && listed[at - 1] == listed[at] && run >= 3) {
            run = run == 7 || run == 8 ? 4 : GMM_MIN(run, 6);
            *next = (gmm_coded){REPEAT, 2, run - 3};
        } else {
            run = 1;
            *next = (gmm_coded){listed[at], 0, 0};
        }
    }
}

static size_t symbol_bits(const uint8_t *lengths, const gmm_symbol_counts *counts) {
    size_t bits = lengths[GMM_END_OF_BLOCK];
    for (int i = 0; i < GMM_SYMBOLS; i++)
        bits += (size_t)lengths[i] * counts->of[i];
    return bits;
}

/* The codes are made for the counts in shape. */
static void plan_block(block_plan *plan, const gmm_symbol_counts *shape,
                       const gmm_symbol_counts *counts) {
    *plan = (block_plan){.first_count = GMM_FIRST_DISTANCE,
                         .distance_count = GMM_DISTANCE_SYMBOLS,
                         .head_count = HEAD_SYMBOLS};
    gmm_block_code_lengths(plan->lengths, shape);
    while (!plan->lengths[plan->first_count - 1])
        plan->first_count--;
    while (!plan->lengths[GMM_FIRST_DISTANCE + plan->distance_count - 1])
        plan->distance_count--;
    uint8_t listed[GMM_SYMBOLS];
    memcpy(listed, plan->lengths, plan->first_count);
    memcpy(listed + plan->first_count, plan->lengths + GMM_FIRST_DISTANCE, plan->distance_count);
    list_runs(plan, listed, plan->first_count + plan->distance_count);
    uint32_t head_counts[HEAD_SYMBOLS] = {0};
    for (int i = 0; i < plan->run_count; i++)
        head_counts[plan->runs[i].symbol]++;
    find_lengths(plan->head_lengths, head_counts, HEAD_SYMBOLS, LONGEST_HEAD_CODE);
    while (plan->head_count > 4 && !plan->head_lengths[HEAD_ORDER[plan->head_count - 1]])
        plan->head_count--;
    plan->bits = 5 + 5 + 4 + 3 * plan->head_count + symbol_bits(plan->lengths, counts);
    for (int i = 0; i < plan->run_count; i++)
        plan->bits += plan->head_lengths[plan->runs[i].symbol] + plan->runs[i].extra_bits;
}

size_t gmm_block_estimate(const gmm_symbol_counts *counts) {
    block_plan plan;
    plan_block(&plan, counts, counts);
    return plan.bits;
}

/* Neighbours that are about as common get one count, so that their codes' lengths form runs. */
static void level_counts(gmm_symbol_counts *counts, uint32_t tolerance) {
    uint32_t *of = counts->of;
    for (int first = 0, end; first < GMM_END_OF_BLOCK; first = end) {
        uint32_t sum = of[first];
        for (end = first + 1; end < GMM_END_OF_BLOCK; sum += of[end++]) {
            int64_t off = (int64_t)of[end] - sum / (end - first);
            if (off * off > (int64_t)tolerance * (sum / (end - first) + 1))
                break;
        }
        uint32_t count = end - first;
        for (int i = first; count >= 4 && sum && i < end; i++)
            of[i] = GMM_MAX((sum + count / 2) / count, 1);
    }
}

static void plan_best(block_plan *best, const gmm_symbol_counts *counts) {
    plan_block(best, counts, counts);
    for (uint32_t tolerance = 2; tolerance <= 16; tolerance *= 2) {
        gmm_symbol_counts shape = *counts;
        level_counts(&shape, tolerance);
        block_plan plan;
        plan_block(&plan, &shape, counts);
        if (plan.bits < best->bits)
            *best = plan;
    }
}

static inline void put_coded(gmm_bits *out, const uint16_t *codes, const uint8_t *lengths,
                             gmm_coded coded) {
    int length = lengths[coded.symbol];
    put(out, codes[coded.symbol] | (uint32_t)coded.extra << length, length + coded.extra_bits);
}

static void write_head(gmm_bits *out, const block_plan *plan) {
    put(out, plan->first_count - GMM_FIRST_LENGTH, 5);
    put(out, plan->distance_count - 1, 5);
    put(out, plan->head_count - 4, 4);
    for (int i = 0; i < plan->head_count; i++)
        put(out, plan->head_lengths[HEAD_ORDER[i]], 3);
    uint16_t codes[HEAD_SYMBOLS];
    assign_codes(codes, plan->head_lengths, HEAD_SYMBOLS);
    for (int i = 0; i < plan->run_count; i++)
        put_coded(out, codes, plan->head_lengths, plan->runs[i]);
}

void gmm_block_write(gmm_bits *out, const gmm_match *parse, size_t count, bool last) {
    gmm_symbol_counts counts = {0};
    gmm_block_count(&counts, parse, count);
    block_plan plan;
    plan_best(&plan, &counts);
    uint8_t fixed[GMM_SYMBOLS];
    for (int i = 0; i < GMM_SYMBOLS; i++)
        fixed[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < GMM_FIRST_DISTANCE ? 8 : 5;
    bool is_fixed = symbol_bits(fixed, &counts) <= plan.bits;
    put(out, last | (is_fixed ? FIXED_BLOCK : DYNAMIC_BLOCK) << 1, 3);
    if (!is_fixed)
        write_head(out, &plan);

    const uint8_t *lengths = is_fixed ? fixed : plan.lengths;
    uint16_t codes[GMM_SYMBOLS];
    assign_codes(codes, lengths, GMM_FIRST_DISTANCE);
    assign_codes(codes + GMM_FIRST_DISTANCE, lengths + GMM_FIRST_DISTANCE, GMM_DISTANCE_SYMBOLS);
    for (const gmm_match *at = parse; at < parse + count; at++) {
        if (at->length == 1) {
            put(out, codes[at->distance], lengths[at->distance]);
        } else {
            put_coded(out, codes, lengths, gmm_code_length(at->length));
            put_coded(out, codes, lengths, gmm_code_distance(at->distance));
        }
    }
    put(out, codes[GMM_END_OF_BLOCK], lengths[GMM_END_OF_BLOCK]);
}
