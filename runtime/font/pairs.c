#include "font/pairs.h"

#include <string.h>

enum { GLYPHS = 1 << 16, PAIR_LOOKUP = 2, EXTENSION_LOOKUP = 9, MAX_READS = 1 << 27 };

typedef struct {
    gmm_buffer table;
    size_t reads;       /* offsets may all lead to one large list, so the reading is limited */
    uint32_t *place_of; /* by glyph: one of its characters, from 1 */
    uint32_t *also;     /* by that place: the next character with the same glyph */
    GMM_LIST(uint32_t) glyphs;
    gmm_font_pairs *pairs;
} finder;

static bool has_room(const finder *f) {
    return f->reads < MAX_READS && f->pairs->count <= GMM_FONT_MAX_PAIRS;
}

/* Zero beyond the table, which ends every list. */
static uint32_t word(finder *f, size_t at) {
    f->reads++;
    return at + 2 <= f->table.size && has_room(f) ? f->table.data[at] << 8 | f->table.data[at + 1]
                                                  : 0;
}

static void add_pair(finder *f, uint32_t first, uint32_t second) {
    for (uint64_t a = f->place_of[second] ? f->place_of[first] : 0; a; a = f->also[a])
        for (uint32_t b = f->place_of[second]; b && has_room(f); b = f->also[b])
            GMM_PUSH(*f->pairs, (a - 1) << 32 | (b - 1));
}

/* Where the record that holds the glyph is, or 0. A count precedes the records, which are in order:
   single glyphs of 2 bytes, or ranges of 6. */
static size_t find_record(finder *f, size_t list, size_t stride, uint32_t glyph) {
    for (size_t low = 0, high = word(f, list); low < high;) {
        size_t middle = (low + high) / 2, at = list + 2 + middle * stride;
        if (glyph < word(f, at))
            high = middle;
        else if (glyph > word(f, stride == 2 ? at : at + 2))
            low = middle + 1;
        else
            return at;
    }
    return 0;
}

/* The glyph's index in a coverage table, or -1. */
static int coverage_index(finder *f, size_t coverage, uint32_t glyph) {
    bool ranges = word(f, coverage) == 2;
    size_t at = find_record(f, coverage + 2, ranges ? 6 : 2, glyph);
    if (!at)
        return -1;
    return ranges ? (int)(word(f, at + 4) + glyph - word(f, at)) : (int)(at - coverage - 4) / 2;
}

static uint32_t class_of(finder *f, size_t classes, uint32_t glyph) {
    if (word(f, classes) == 1) {
        size_t index = glyph - word(f, classes + 2);
        return index < word(f, classes + 4) ? word(f, classes + 6 + 2 * index) : 0;
    }
    size_t at = find_record(f, classes + 2, 6, glyph);
    return at ? word(f, at + 4) : 0;
}

static bool is_zero(finder *f, size_t at, size_t size) {
    for (size_t i = 0; i < size; i += 2)
        if (word(f, at + i))
            return false;
    return true;
}

static int compare(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void read_listed_pairs(finder *f, size_t table, size_t value_size) {
    size_t coverage = table + word(f, table + 2);
    for (size_t i = 0; i < f->glyphs.count && has_room(f); i++) {
        int index = coverage_index(f, coverage, f->glyphs.items[i]);
        if (index < 0)
            continue;
        size_t list = table + word(f, table + 10 + 2 * (size_t)index);
        for (size_t k = 0, count = word(f, list); k < count; k++)
            add_pair(f, f->glyphs.items[i], word(f, list + 2 + k * (2 + value_size)));
    }
}

static void read_class_pairs(finder *f, size_t table, size_t value_size) {
    size_t coverage = table + word(f, table + 2), count = f->glyphs.count;
    size_t firsts = table + word(f, table + 8), seconds = table + word(f, table + 10);
    size_t columns = word(f, table + 14);
    /* The glyphs of each second class, as a chain of places from 1. */
    uint32_t *head = GMM_NEW(uint32_t, columns + 1), *next = GMM_NEW(uint32_t, count + 1);
    f->reads += columns;
    for (uint32_t i = 1; i <= count; i++) {
        size_t column = class_of(f, seconds, f->glyphs.items[i - 1]);
        column = GMM_MIN(column, columns);
        next[i] = head[column];
        head[column] = i;
    }
    for (size_t i = 0; i < count && has_room(f); i++) {
        uint32_t first = f->glyphs.items[i];
        if (coverage_index(f, coverage, first) < 0)
            continue;
        size_t row = table + 16 + class_of(f, firsts, first) * columns * value_size;
        f->reads += columns;
        for (size_t column = 0; column < columns; column++)
            if (head[column] && !is_zero(f, row + column * value_size, value_size))
                for (uint32_t k = head[column]; k; k = next[k])
                    add_pair(f, first, f->glyphs.items[k - 1]);
    }
    free(head);
    free(next);
}

static void read_subtable(finder *f, size_t table, uint32_t type) {
    if (type == EXTENSION_LOOKUP) {
        type = word(f, table + 2);
        table += (size_t)word(f, table + 4) << 16 | word(f, table + 6);
    }
    if (type != PAIR_LOOKUP)
        return;
    size_t value_size =
        2 * (size_t)__builtin_popcount(word(f, table + 4) << 16 | word(f, table + 6));
    (word(f, table) == 1 ? read_listed_pairs : read_class_pairs)(f, table, value_size);
}

static void read_gpos(finder *f) {
    size_t lookups = word(f, 8);
    for (size_t i = 0, count = lookups ? word(f, lookups) : 0; i < count; i++) {
        size_t lookup = lookups + word(f, lookups + 2 + 2 * i);
        for (size_t k = 0, tables = word(f, lookup + 4); k < tables; k++)
            read_subtable(f, lookup + word(f, lookup + 6 + 2 * k), word(f, lookup));
    }
}

/* Apple's form of the table has longer headers. Only its lists of pairs are read. */
static void read_kern(finder *f) {
    bool apple = word(f, 0) == 1;
    size_t at = apple ? 8 : 4, header = apple ? 8 : 6;
    for (size_t i = 0, tables = word(f, apple ? 6 : 2); i < tables; i++) {
        uint32_t format = apple ? word(f, at + 4) & 0xff : word(f, at + 4) >> 8;
        for (size_t k = 0, count = format ? 0 : word(f, at + header); k < count; k++)
            add_pair(f, word(f, at + header + 8 + 6 * k), word(f, at + header + 10 + 6 * k));
        at += (apple ? (size_t)word(f, at) << 16 : 0) + word(f, at + 2);
    }
}

static void read_table(finder *f, const gmm_face *face, uint32_t tag, void (*read)(finder *)) {
    f->table = gmm_face_table(face, tag);
    read(f);
    free(f->table.data);
}

bool gmm_font_find_pairs(gmm_font_pairs *pairs, const gmm_face *face, const uint32_t *codes,
                         size_t count, gmm_error *err) {
    finder f = {.place_of = GMM_NEW(uint32_t, GLYPHS),
                .also = GMM_NEW(uint32_t, count + 1),
                .pairs = pairs};
    for (uint32_t i = 1; i <= count; i++) {
        unsigned glyph = gmm_face_glyph(face, codes[i - 1]);
        if (glyph == 0 || glyph >= GLYPHS)
            continue;
        if (!f.place_of[glyph])
            GMM_PUSH(f.glyphs, glyph);
        f.also[i] = f.place_of[glyph];
        f.place_of[glyph] = i;
    }
    read_table(&f, face, FT_MAKE_TAG('G', 'P', 'O', 'S'), read_gpos);
    read_table(&f, face, FT_MAKE_TAG('k', 'e', 'r', 'n'), read_kern);
    free(f.place_of);
    free(f.also);
    free(f.glyphs.items);
    if (!has_room(&f))
        return gmm_fail(err,
                        "the font has too much kerning for these characters (the limit is %d "
                        "pairs); take fewer of them, or turn kerning off",
                        GMM_FONT_MAX_PAIRS);
    if (pairs->count)
        qsort(pairs->items, pairs->count, sizeof *pairs->items, compare);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (kept == 0 || pairs->items[i] != pairs->items[kept - 1])
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    return true;
}
