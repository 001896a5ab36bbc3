/* For each of a ladder of lengths, a hash table says where the next so many bytes were last seen.
   That finds nearly all that a search tree would, with no chain of loads to wait for. The hashes of
   one rung are made from those of the rung below, as in Karp, Miller and Rosenberg's doubling. */
#include "deflate/matches.h"

#include "core/simd.h"

static const int LENGTHS[] = {3, 4, 5, 6, 7, 8, 12, 16, 20, 32, 64, 128};
enum { RUNGS = GMM_COUNT(LENGTHS), MOST_TABLE_BITS = 16, STRETCH = 32 };

/* A guess at a match for each rung of each byte. */
typedef struct {
    size_t size;
    uint16_t *distances; /* a plane for each rung, with 0 for none */
    uint16_t *rungs;     /* for each byte, a bit for each rung that differs from the one above */
} guesses;

/* Some bytes. */
typedef struct {
    uint32_t first, end;
} extent;

typedef GMM_LIST(extent) extents;

/* The bytes that are worth a search: all but those deep in a run of one byte or one pixel, which
   get that run as their guess. */
static extents skip_runs(uint16_t *distances, const uint8_t *bytes, size_t size) {
    enum { PIXEL = 4, STEP = 32 };
    extents searched = {0};
    uint32_t first = 0;
    for (uint32_t start = PIXEL, end; start < size; start = end + STEP) {
        for (end = start; end + STEP <= size && !memcmp(bytes + end, bytes + end - PIXEL, STEP);)
            end += STEP;
        if (end - start <= GMM_LONGEST_MATCH)
            continue;
        GMM_PUSH(searched, (extent){first, start});
        first = end - GMM_LONGEST_MATCH;
        uint16_t distance = memcmp(bytes + start, bytes + start - 1, PIXEL) ? PIXEL : 1;
        for (size_t i = start; i < first; i++)
            distances[i] = distance;
    }
    GMM_PUSH(searched, (extent){first, (uint32_t)size});
    return searched;
}

/* An entry is the low half of a hash over the low half of its place. Either may deceive. */
static void look_up(uint16_t *restrict distances, uint32_t *restrict table, int bits,
                    const uint32_t *hashes, extent part) {
    for (size_t i = part.first; i < part.end; i++) {
        uint32_t *entry = &table[hashes[i] >> (32 - bits)], own = (hashes[i] << 16) + (uint32_t)i;
        uint32_t distance = own - *entry;
        *entry = own;
        distances[i] = (uint16_t)(distance & -(distance <= GMM_DEFLATE_WINDOW));
    }
    for (size_t i = part.first; i < GMM_MIN(part.end, GMM_DEFLATE_WINDOW); i++)
        distances[i] = distances[i] <= i ? distances[i] : 0;
}

static guesses guess(const uint8_t *bytes, size_t size) {
    int bits = GMM_MIN(34 - __builtin_clz((uint32_t)size), MOST_TABLE_BITS);
    uint32_t *restrict hashes = GMM_NEW(uint32_t, size + GMM_LONGEST_MATCH);
    uint32_t *table = GMM_NEW(uint32_t, (size_t)1 << bits);
    uint16_t *distances = GMM_NEW(uint16_t, size * RUNGS);
    extents searched = skip_runs(distances, bytes, size);
    uint16_t *restrict rungs = GMM_NEW(uint16_t, size);
    for (size_t i = 0; i + 2 < size; i++)
        hashes[i] = (bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16) * 0x9e3779b1U;
    for (size_t rung = 0; rung < RUNGS; rung++) {
        for (size_t i = 0; i < searched.count; i++)
            look_up(distances + rung * size, table, bits, hashes, searched.items[i]);
        size_t by = rung + 1 < RUNGS ? LENGTHS[rung + 1] - LENGTHS[rung] : 0;
        for (size_t i = 0; by && i < size; i += GMM_LANES) {
            u32xn head = (u32xn)i32xn_load(hashes + i), tail = (u32xn)i32xn_load(hashes + i + by);
            i32xn_store(hashes + i, (i32xn)(((head << 13 | head >> 19) + tail) * 0x9e3779b1U));
        }
        memset(hashes + size, 0, GMM_GROUP * sizeof *hashes);
    }
    for (size_t rung = 0; rung < RUNGS; rung++) {
        const uint16_t *own = distances + rung * size, *above = own + size;
        uint16_t bit = (uint16_t)(1 << rung);
        for (size_t i = 0; i < size; i++)
            rungs[i] |= ((own[i] != 0) & (rung + 1 == RUNGS || own[i] != above[i])) ? bit : 0;
    }
    free(searched.items);
    free(table);
    free(hashes);
    return (guesses){size, distances, rungs};
}

static inline size_t same_of_stretch(const uint8_t *a, const uint8_t *b) {
#ifdef GMM_AVX2
    u8xn same = (u8xn)((u8xn)i32xn_load(a) == (u8xn)i32xn_load(b));
    return __builtin_ctzll(~(uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)same));
#else
    for (size_t at = 0; at < STRETCH; at += 8) {
        uint64_t first, second;
        memcpy(&first, a + at, 8);
        memcpy(&second, b + at, 8);
        if (first != second)
            return at + __builtin_ctzll(first ^ second) / 8;
    }
    return STRETCH;
#endif
}

/* Bytes are taken from the last, so a long match soon runs into what was measured before. */
static size_t measure_long(const uint8_t *bytes, size_t size, size_t at, size_t distance,
                           extent *known) {
    size_t end = at, limit = GMM_MIN(size, at + GMM_LONGEST_MATCH);
    for (size_t same = STRETCH; same == STRETCH && end + STRETCH <= size && end < limit;) {
        end += same = same_of_stretch(bytes + end, bytes + end - distance);
        if (end >= known->first && end < known->end) {
            end = known->end;
            break;
        }
    }
    while (end < limit && bytes[end] == bytes[end - distance])
        end++;
    *known = (extent){(uint32_t)at, (uint32_t)end};
    return GMM_MIN(end, limit) - at;
}

gmm_matches GMM_SIMD_NAME(gmm_find_matches)(const uint8_t *bytes, size_t size, size_t known) {
    known = GMM_MIN(known, GMM_DEFLATE_WINDOW);
    bytes -= known;
    size += known;
    guesses guessed = guess(bytes, size);
    extent *measured = GMM_NEW(extent, GMM_MIN(size, GMM_DEFLATE_WINDOW) + 1);
    gmm_matches found = {gmm_realloc(NULL, size * (RUNGS + 1), sizeof(gmm_match)),
                         GMM_NEW(uint32_t, size - known + 1)};
    size_t used = 0, later_length = 0, later_distance = 0; /* the next byte's longest match */
    for (size_t at = size; at-- > known;) {
        if (later_length == GMM_LONGEST_MATCH && later_distance == guessed.distances[at] &&
            bytes[at] == bytes[at - later_distance]) { /* no match is nearer, or longer */
            found.items[used++] = (gmm_match){GMM_LONGEST_MATCH, later_distance};
            found.starts[at - known] = (uint32_t)used;
            continue;
        }
        size_t best = GMM_SHORTEST_MATCH - 1, best_distance = 0;
        for (unsigned rungs = guessed.rungs[at]; rungs; rungs &= rungs - 1) {
            size_t distance = guessed.distances[__builtin_ctz(rungs) * size + at];
            size_t length =
                at + STRETCH > size ? STRETCH : same_of_stretch(bytes + at, bytes + at - distance);
            if (length == STRETCH)
                length = measure_long(bytes, size, at, distance, &measured[distance]);
            found.items[used] = (gmm_match){length, distance};
            used += length > best;
            best_distance = length > best ? distance : best_distance;
            best = GMM_MAX(best, length);
        }
        /* That match may start here too, and be longer than the highest rung could tell. */
        later_length = GMM_MIN(later_length + 1, GMM_LONGEST_MATCH);
        later_distance = later_distance <= at ? later_distance : 0;
        bool goes_on = (later_distance > 0) & (later_length > best) &
                       (bytes[at] == bytes[at - later_distance]);
        found.items[used] = (gmm_match){later_length, later_distance};
        used += goes_on;
        later_length = goes_on ? later_length : best;
        later_distance = goes_on ? later_distance : best_distance;
        found.starts[at - known] = (uint32_t)used;
    }
    free(measured);
    free(guessed.distances);
    free(guessed.rungs);
    return found;
}
