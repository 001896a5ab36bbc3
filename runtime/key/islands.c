#include "key/islands.h"

#include "image/stripes.h"

enum { FAINT_ALPHA = 8, SOLID_ALPHA = 96 };
enum { CLEAR, FAINT, SOLID }; /* depths; deeper inside a shape they go on up */

typedef struct {
    int width, height;
    uint8_t *depths;
    int *labels, label_count;
    GMM_LIST(int) reached; /* every pixel that has a label */
} survey;

static survey survey_of(const gmm_image *picture) {
    size_t area = gmm_image_area(picture);
    survey s = {picture->width, picture->height, GMM_NEW(uint8_t, area),
                .labels = GMM_NEW(int, area)};
    for (size_t i = 0; i < area; i++)
        s.depths[i] = (picture->pixels[i].a > FAINT_ALPHA) + (picture->pixels[i].a > SOLID_ALPHA);
    return s;
}

static void survey_free(survey *s) {
    free(s->depths);
    free(s->labels);
    free(s->reached.items);
}

static void claim(survey *s, int at, int label) {
    s->labels[at] = label;
    GMM_PUSH(s->reached, at);
}

/* Grows the labels through all that is at least so deep. */
static void spread(survey *s, int depth) {
    for (size_t i = 0; i < s->reached.count; i++) {
        int at = s->reached.items[i], x = at % s->width, y = at / s->width;
        for (int v = GMM_MAX(y - 1, 0); v <= GMM_MIN(y + 1, s->height - 1); v++)
            for (int u = GMM_MAX(x - 1, 0); u <= GMM_MIN(x + 1, s->width - 1); u++)
                if (s->depths[v * s->width + u] >= depth && !s->labels[v * s->width + u])
                    claim(s, v * s->width + u, s->labels[at]);
    }
}

static void label_the_rest(survey *s, int depth) {
    gmm_stripes stripes = {0};
    for (int y = 0, row = 0; y < s->height; y++, row += s->width)
        for (int x = 0; x < s->width; x++) {
            int from = x;
            while (x < s->width && s->depths[row + x] >= depth && !s->labels[row + x])
                x++;
            if (x > from)
                gmm_stripes_add(&stripes, y, from, x);
        }
    gmm_stripes_connect(&stripes, true);
    for (int i = 0; i < (int)stripes.count; i++) {
        gmm_stripe *own = stripes.items + i, *root = gmm_stripes_root(&stripes, i);
        own->label = own == root ? ++s->label_count : root->label;
        for (int x = own->from; x < own->to; x++)
            claim(s, own->y * s->width + x, own->label);
    }
    free(stripes.items);
}

/* The rows of a picture, or its columns. */
typedef struct {
    uint8_t *depths;
    int count, length;
    size_t across, along; /* strides */
} lines;

static bool is_thin(const lines *l, int line, int place) {
    const uint8_t *depths = l->depths + place * l->along;
    int most = l->length / 64, from = line, to = line;
    while (from >= 0 && line - from <= most && depths[from * l->across])
        from--;
    while (to < l->count && to - line <= most && depths[to * l->across])
        to++;
    return to - from - 1 <= most;
}

/* Clears each line that is nearly unbroken, where it is thin, if that is over `share` of it. */
static void erase_rules(lines l, float share) {
    GMM_LIST(uint8_t *) ruled = {0};
    for (int line = 0; line < l.count; line++) {
        uint8_t *depths = l.depths + line * l.across;
        int gaps = 0;
        for (int i = 0; i < l.length && gaps <= l.length / 24; i++)
            gaps += !depths[i * l.along];
        size_t before = ruled.count;
        for (int i = 0; i < l.length && gaps <= l.length / 24; i++)
            if (depths[i * l.along] && is_thin(&l, line, i))
                GMM_PUSH(ruled, depths + i * l.along);
        if ((float)(ruled.count - before) < share * (float)l.length)
            ruled.count = before;
    }
    for (size_t i = 0; i < ruled.count; i++)
        *ruled.items[i] = CLEAR;
    free(ruled.items);
}

/* Gives solid pixels their distance from the outline, in city blocks. */
static void deepen(const survey *s) {
    int area = s->width * s->height;
    for (int back = 0; back < 2; back++)
        for (int i = 0; i < area; i++) {
            uint8_t *depth = s->depths + (back ? area - 1 - i : i);
            ptrdiff_t step = back ? 1 : -1;
            if (*depth < SOLID)
                continue;
            int beside = i % s->width ? depth[step] : 0;
            int over = i >= s->width ? depth[step * s->width] : 0;
            *depth = GMM_CLAMP(GMM_MIN(beside, over) + 1, SOLID, back ? *depth : UINT8_MAX);
        }
}

/* A watershed: each seed takes the thick parts in its rectangle, and then ever thinner ones. */
static void part_at_necks(survey *s, const gmm_rect *seeds, size_t count) {
    deepen(s);
    for (const gmm_rect *seed = seeds; seed < seeds + count; seed++) {
        int deepest = 0, label = ++s->label_count;
        for (int pass = 0; pass < 2; pass++)
            for (int y = seed->y; y < GMM_MIN(seed->y + seed->height, s->height); y++)
                for (int x = seed->x; x < GMM_MIN(seed->x + seed->width, s->width); x++) {
                    int at = y * s->width + x;
                    deepest = GMM_MAX(deepest, s->depths[at]);
                    if (pass && s->depths[at] >= GMM_MAX(deepest / 2, SOLID) && !s->labels[at])
                        claim(s, at, label);
                }
    }
    for (int depth = 64; depth >= SOLID; depth = depth * 3 / 4)
        spread(s, depth);
}

/* Replaces each label by its number among those that weigh at least that share, or by 0. */
static int drop_light(survey *s, const gmm_image *picture, int one_in) {
    int64_t *weights = GMM_NEW(int64_t, s->label_count + 1), total = 0;
    for (size_t i = 0; i < s->reached.count; i++) {
        int at = s->reached.items[i];
        weights[s->labels[at]] += picture->pixels[at].a, total += picture->pixels[at].a;
    }
    int kept = 0;
    for (int label = 1; label <= s->label_count; label++)
        weights[label] = weights[label] && weights[label] * one_in >= total ? ++kept : 0;
    for (size_t i = 0; i < s->reached.count; i++)
        s->labels[s->reached.items[i]] = (int)weights[s->labels[s->reached.items[i]]];
    free(weights);
    return kept;
}

typedef struct {
    int left, top, right, bottom;
    int64_t mass, across, down, colors[GMM_ISLAND_COLORS];
} tally;

static void add_pixel(tally *t, int x, int y, gmm_pixel p) {
    if (!t->mass)
        t->left = x, t->top = y;
    t->left = GMM_MIN(t->left, x), t->right = GMM_MAX(t->right, x + 1), t->bottom = y + 1;
    t->mass += p.a, t->across += (int64_t)p.a * x, t->down += (int64_t)p.a * y;
    t->colors[p.r / 86 * 9 + p.g / 86 * 3 + p.b / 86] += p.a;
}

static gmm_island island_of(const tally *t) {
    float mass = (float)t->mass;
    gmm_island island = {t->left, t->top, t->right, t->bottom, .area = mass / 255};
    island.x = (float)t->across / mass + 0.5F, island.y = (float)t->down / mass + 0.5F;
    for (int i = 0; i < GMM_ISLAND_COLORS; i++)
        island.colors[i] = (float)t->colors[i] / 255;
    return island;
}

void gmm_islands_find(const gmm_image *labels, gmm_buffer *islands, const gmm_image *picture,
                      gmm_islands_desc desc) {
    survey s = survey_of(picture);
    if (desc.ruled) {
        /* Feet may stand on a level line, but little touches an upright one. */
        erase_rules((lines){s.depths, s.height, s.width, s.width, 1}, 0.4F);
        erase_rules((lines){s.depths, s.width, s.height, 1, s.width}, 0.75F);
    }
    if (desc.seed_count)
        part_at_necks(&s, desc.seeds, desc.seed_count);
    label_the_rest(&s, SOLID);
    spread(&s, FAINT);
    label_the_rest(&s, FAINT);
    int count = drop_light(&s, picture, GMM_MAX_ISLANDS);
    tally *tallies = GMM_NEW(tally, count + 1);
    for (int at = 0; at < s.width * s.height; at++) {
        int label = s.labels[at];
        if (!label)
            continue;
        labels->pixels[at] = (gmm_pixel){label & 255, label >> 8, 0, 255};
        add_pixel(&tallies[label], at % s.width, at / s.width, picture->pixels[at]);
    }
    for (int label = 1; label <= count; label++) {
        gmm_island island = island_of(&tallies[label]);
        gmm_buffer_add(islands, &island, sizeof island);
    }
    free(tallies);
    survey_free(&s);
}

void gmm_islands_cut(const gmm_image *dst, const gmm_image *picture, const gmm_image *labels, int x,
                     int y, const int *islands, size_t count) {
    bool *wanted = GMM_NEW(bool, UINT16_MAX + 1);
    for (size_t i = 0; i < count; i++)
        wanted[(uint16_t)islands[i]] = true;
    for (int v = y; v < GMM_MIN(y + dst->height, picture->height); v++)
        for (int u = x; u < GMM_MIN(x + dst->width, picture->width); u++) {
            gmm_pixel label = *gmm_image_at(labels, u, v);
            if (wanted[label.r | label.g << 8])
                *gmm_image_at(dst, u - x, v - y) = *gmm_image_at(picture, u, v);
        }
    free(wanted);
}

void gmm_islands_drop_specks(const gmm_image *image) {
    survey s = survey_of(image);
    label_the_rest(&s, FAINT);
    drop_light(&s, image, 1000);
    for (size_t i = 0; i < gmm_image_area(image); i++)
        if (!s.labels[i])
            image->pixels[i] = (gmm_pixel){0};
    survey_free(&s);
}
