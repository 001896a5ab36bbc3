#include "image/png_deflate.h"

#include "image/huffman.h"

#define INLINE static inline __attribute__((always_inline))

enum { SHORTEST = 3, LONGEST = 258, HASH_BITS = 14 };
/* How many earlier places are tried, and how many of a match's last pixels are remembered. */
enum { DEPTH = 4, TAIL = 4 };
/* Costs are in eighths of a bit. A match costs about this, and its distance's extra bits. */
enum { BIT = 8, MATCH_COST = 8 * BIT };

/* So many literals, then a match unless its length is 0. */
typedef struct {
    uint32_t literals;
    uint16_t length, distance;
} phrase;

/* Positions are kept modulo 65536. A stale one is only a poor guess: every match is checked. */
typedef struct {
    const uint8_t *bytes;
    uint16_t by_one[1 << HASH_BITS], by_two[1 << HASH_BITS]; /* the last place with these pixels */
    uint16_t earlier[GMM_DEFLATE_WINDOW];                    /* the one before it, for two */
    uint8_t literal_cost[256];
    int mean_cost;
    phrase *phrases;
    size_t phrase_count, covered;
    uint32_t literal_counts[GMM_LITERAL_SYMBOLS], distance_counts[GMM_DISTANCE_SYMBOLS];
} parser;

typedef struct {
    unsigned symbol, extra, extra_bits;
} coded;

INLINE int top_bit(uint32_t value) {
    return 31 - __builtin_clz(value);
}

INLINE coded code_length(unsigned length) {
    unsigned over = length - SHORTEST, bits = top_bit(over | 4) - 2;
    return length == LONGEST
               ? (coded){285, 0, 0}
               : (coded){257 + 4 * bits + (over >> bits), over & ((1U << bits) - 1), bits};
}

INLINE coded code_distance(unsigned distance) {
    unsigned over = distance - 1, bits = top_bit(over | 2) - 1;
    return (coded){2 * bits + (over >> bits), over & ((1U << bits) - 1), bits};
}

INLINE uint64_t load(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

INLINE uint32_t hash(uint64_t word, size_t size) {
    return (uint32_t)((word << (64 - 8 * size)) * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS));
}

INLINE size_t common(const uint8_t *here, const uint8_t *there, size_t most) {
    for (size_t length = 0; length < most; length += 8) {
        uint64_t differing = load(here + length) ^ load(there + length);
        if (differing)
            return GMM_MIN(length + __builtin_ctzll(differing) / 8, most);
    }
    return most;
}

/* A pixel is known by its first three bytes, as its alpha may differ where its colour repeats.
   Narrow pixels are taken several at a time. */
INLINE size_t two_size(size_t unit) {
    return unit >= 3 ? 2 * unit : 5;
}

INLINE void remember(parser *self, size_t at, size_t unit) {
    uint64_t word = load(self->bytes + at);
    uint16_t *head = &self->by_two[hash(word, two_size(unit))];
    self->by_one[hash(word, SHORTEST)] = (uint16_t)at;
    self->earlier[at % GMM_DEFLATE_WINDOW] = *head;
    *head = (uint16_t)at;
}

typedef struct {
    size_t length, distance;
    int gain;
} match;

INLINE bool reachable(size_t at, size_t distance) {
    return distance - 1 < GMM_MIN(at, GMM_DEFLATE_WINDOW);
}

INLINE void consider(const parser *self, match *best, size_t at, size_t distance, size_t most,
                     size_t unit, int cost) {
    size_t length = common(self->bytes + at, self->bytes + at - distance, most);
    length -= length % unit == SHORTEST ? 0 : length % unit;
    int gain = (int)length * self->mean_cost - cost - BIT * (top_bit(distance | 2) - 1);
    if (length >= SHORTEST && gain > best->gain)
        *best = (match){length, distance, gain};
}

INLINE match best_match(const parser *self, size_t at, size_t most, size_t stride, size_t unit) {
    match best = {0};
    uint64_t word = load(self->bytes + at);
    size_t nearest = (uint16_t)(at - self->by_one[hash(word, SHORTEST)]);
    if (!reachable(at, nearest) || (load(self->bytes + at - nearest) ^ word) << (64 - 8 * SHORTEST))
        return best;
    consider(self, &best, at, nearest, most, unit, MATCH_COST);
    if (best.length >= GMM_MIN(most, LONGEST))
        return best;
    if (reachable(at, stride))
        consider(self, &best, at, stride, most, unit, MATCH_COST - BIT);
    uint16_t place = self->by_two[hash(word, two_size(unit))];
    for (size_t tries = 0, last = 0; tries < DEPTH; tries++) {
        size_t distance = (uint16_t)(at - place);
        if (distance <= last || !reachable(at, distance))
            break;
        consider(self, &best, at, distance, most, unit, MATCH_COST);
        place = self->earlier[place % GMM_DEFLATE_WINDOW];
        last = distance;
    }
    if (best.length && best.length <= 8) {
        int plain = 0;
        for (size_t i = 0; i < best.length; i++)
            plain += self->literal_cost[self->bytes[at + i]];
        if (best.gain + plain <= (int)best.length * self->mean_cost)
            best.length = 0;
    }
    return best;
}

INLINE void add_phrase(parser *self, size_t at, size_t length, size_t distance) {
    for (size_t i = self->covered; i < at; i++)
        self->literal_counts[self->bytes[i]]++;
    self->phrases[self->phrase_count++] =
        (phrase){(uint32_t)(at - self->covered), (uint16_t)length, (uint16_t)distance};
    self->covered = at + length;
    if (length) {
        self->literal_counts[code_length(length).symbol]++;
        self->distance_counts[code_distance(distance).symbol]++;
    }
}

INLINE void add_match(parser *self, size_t at, match found) {
    /* The last channels of the pixel before often match too. */
    const uint8_t *bytes = self->bytes;
    while (at > self->covered && at > found.distance &&
           bytes[at - 1] == bytes[at - 1 - found.distance])
        at--, found.length++;
    while (found.length) {
        size_t piece =
            found.length <= LONGEST ? found.length : GMM_MIN(LONGEST, found.length - SHORTEST);
        add_phrase(self, at, piece, found.distance);
        at += piece;
        found.length -= piece;
    }
}

INLINE void parse(parser *self, const gmm_png_rows *rows, size_t unit) {
    size_t stride = rows->stride;
    for (size_t row = 0; row < rows->history + rows->count; row++) {
        size_t at = row * stride + 1, end = at + stride - 1;
        for (; row < rows->history && at < end; at += unit)
            remember(self, at, unit);
        while (at < end) {
            match found = best_match(self, at, end - at, stride, unit);
            remember(self, at, unit);
            if (!found.length) {
                at += unit;
                continue;
            }
            add_match(self, at, found);
            size_t next = at + (found.length + unit - 1) / unit * unit;
            at += unit;
            if (next - at > TAIL * unit)
                at = next - TAIL * unit;
            for (; at < next; at += unit)
                remember(self, at, unit);
        }
    }
    add_phrase(self, (rows->history + rows->count) * stride, 0, 0);
}

/* Literals are priced by a sample of the pixels that do not repeat their neighbour. */
static void price_literals(parser *self, const gmm_png_rows *rows) {
    enum { EVERY = 13 };
    uint32_t counts[256], total = 256, spent = 0;
    for (int i = 0; i < 256; i++)
        counts[i] = 1;
    size_t unit = rows->unit, end = (rows->history + rows->count) * rows->stride;
    for (size_t at = unit; at + unit <= end; at += EVERY * unit) {
        if (!((load(self->bytes + at) ^ load(self->bytes + at - unit)) << (64 - 8 * unit)))
            continue;
        for (size_t i = 0; i < unit; i++)
            counts[self->bytes[at + i]]++;
        total += unit;
    }
    gmm_huffman code;
    gmm_huffman_build(&code, counts, 256, 15);
    for (int i = 0; i < 256; i++) {
        self->literal_cost[i] = (uint8_t)(code.lengths[i] * BIT + BIT / 2);
        spent += self->literal_cost[i] * counts[i];
    }
    self->mean_cost = (int)(spent / total);
}

static uint8_t *write_block(uint8_t *to, const parser *self, const uint8_t *bytes, bool last) {
    enum { DYNAMIC = 2 << 1 };
    gmm_huffman literals, distances;
    gmm_huffman_build(&literals, self->literal_counts, GMM_LITERAL_SYMBOLS, 14);
    gmm_huffman_build(&distances, self->distance_counts, GMM_DISTANCE_SYMBOLS, 15);
    gmm_bit_writer header = {to, DYNAMIC | last, 3};
    gmm_huffman_put_header(&header, &literals, &distances);
    gmm_bit_writer writer = header; /* never addressed, so it stays in registers */
    for (const phrase *p = self->phrases, *end = p + self->phrase_count; p < end; p++) {
        uint32_t left = p->literals;
        for (; left >= 4; left -= 4, bytes += 4) {
            gmm_huffman_put(&writer, &literals, bytes[0]);
            gmm_huffman_put(&writer, &literals, bytes[1]);
            gmm_huffman_put(&writer, &literals, bytes[2]);
            gmm_huffman_put(&writer, &literals, bytes[3]);
            gmm_bits_flush(&writer);
        }
        while (left--)
            gmm_huffman_put(&writer, &literals, *bytes++);
        gmm_bits_flush(&writer);
        if (!p->length)
            break;
        coded length = code_length(p->length), distance = code_distance(p->distance);
        gmm_huffman_put(&writer, &literals, length.symbol);
        gmm_bits_put(&writer, length.extra, length.extra_bits);
        gmm_huffman_put(&writer, &distances, distance.symbol);
        gmm_bits_put(&writer, distance.extra, distance.extra_bits);
        gmm_bits_flush(&writer);
        bytes += p->length;
    }
    gmm_huffman_put(&writer, &literals, GMM_END_OF_BLOCK);
    /* An empty stored block is the only way to reach the end of a byte in mid-stream. */
    gmm_bits_put(&writer, 0, last ? 0 : 3);
    gmm_bits_put(&writer, 0, -writer.count % 8);
    gmm_bits_flush(&writer);
    gmm_bits_put(&writer, last ? 0 : 0xffff0000, last ? 0 : 32);
    gmm_bits_flush(&writer);
    return writer.at;
}

void gmm_png_deflate(gmm_buffer *out, const gmm_png_rows *rows, bool last) {
    enum { HEADER_ROOM = 1024 };
    size_t start = rows->history * rows->stride, size = rows->count * rows->stride;
    parser *self = GMM_NEW(parser, 1);
    self->bytes = rows->bytes;
    self->covered = start;
    self->phrases = gmm_realloc(NULL, size / SHORTEST + 1, sizeof(phrase));
    self->literal_counts[GMM_END_OF_BLOCK] = 1;
    price_literals(self, rows);
    if (rows->unit == 4)
        parse(self, rows, 4);
    else if (rows->unit == 3)
        parse(self, rows, 3);
    else
        parse(self, rows, 1);
    uint8_t *block = gmm_realloc(NULL, 2 * size + HEADER_ROOM, 1); /* no byte costs 16 bits */
    gmm_buffer_add(out, block, write_block(block, self, rows->bytes + start, last) - block);
    free(block);
    free(self->phrases);
    free(self);
}
