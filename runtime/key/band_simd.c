/* Finds the band along the outline, with a bit for each pixel of the subject's bounding box. */
#include "key/lanes.h"
#include "key/refine.h"

enum { SOLID_ALPHA = 200, REACH = 2 };

/* An empty word ends each row, and empty rows lie above and below. */
typedef struct {
    gmm_rect box;
    int pitch, words;
    uint64_t *inside, *seen, *solid, *tinted, *shadow, *work, *spare;
} masks;

static gmm_rect subject_box(const gmm_keying *k) {
    int width = k->src->width, height = k->src->height;
    int left = width, right = 0, top = height, bottom = 0;
    for (int y = 0; y < height; y++)
        if (k->spans[y].to) {
            left = GMM_MIN(left, k->spans[y].from), right = GMM_MAX(right, k->spans[y].to);
            top = GMM_MIN(top, y), bottom = y + 1;
        }
    left = GMM_MAX(left - GMM_GROUP, 0), top = GMM_MAX(top - 1, 0);
    return (gmm_rect){left, top, GMM_MAX(GMM_MIN(right + 1, width) - left, 0),
                      GMM_MAX(GMM_MIN(bottom + 1, height) - top, 0)};
}

/* Where in a pixel the channels are that give the screen its hue, and the others. There are one or
   two of each, so one may be named twice. */
typedef struct {
    int strong[2], weak[2], least_spill;
} tint_test;

static tint_test tint_test_for(const gmm_keying *k) {
    tint_test test = {.least_spill = 255};
    for (int c = 0; c < 3; c++) {
        (k->screen.strong[c] ? test.strong : test.weak)[0] = 8 * c;
        (k->screen.strong[2 - c] ? test.strong : test.weak)[1] = 8 * (2 - c);
    }
    if (!k->screen.neutral && k->desc->holes != GMM_KEY_NO)
        test.least_spill = (int)(0.25F * gmm_screen_spill(&k->screen, k->screen.key));
    return test;
}

static inline i32xn is_tinted(i32xn pixels, tint_test test) {
    i32xn a = (pixels >> test.strong[0] & 255) - test.least_spill, c = pixels >> test.weak[0] & 255;
    i32xn b = (pixels >> test.strong[1] & 255) - test.least_spill, d = pixels >> test.weak[1] & 255;
    return (a > c) & (a > d) & (b > c) & (b > d);
}

void GMM_SIMD_NAME(gmm_key_collect_tinted)(const gmm_keying *k, int y, int least,
                                           gmm_mark_list *list) {
    tint_test test = tint_test_for(k);
    test.least_spill = least - 1;
    for (int x = k->spans[y].from, end = k->spans[y].to; x < end; x += GMM_LANES) {
        int at = y * k->stride + x;
        i32xn kept = (i32xn_load_u8(k->marks + at) & GMM_MARK_CLEAR) == 0;
        i32xn tinted = is_tinted(pixels_at(k->src, x, y), test) & (GMM_LANE_INDEX < end - x);
        for (unsigned bits = i32xn_bits(kept & tinted); bits; bits &= bits - 1)
            GMM_PUSH(*list, at + __builtin_ctz(bits));
    }
}

static inline uint64_t shadow_bits(const uint8_t *marks) {
    uint64_t eight, bits = 0;
    memcpy(&eight, marks, sizeof eight);
    for (int i = 0; eight & GMM_MARK_SHADED * 0x0101010101010101U && i < GMM_GROUP; i++)
        bits |= (uint64_t)(marks[i] & GMM_MARK_CLEAR && marks[i] & GMM_MARK_SHADED) << i;
    return bits;
}

static void read_row(const masks *m, const gmm_keying *k, int y, tint_test test) {
    gmm_key_span span = k->spans[y];
    gmm_image dst = *k->dst;
    for (int column = 0; column < m->box.width; column += 64) {
        int word = (y - m->box.y) * m->pitch + column / 64, left = m->box.x + column;
        uint64_t solid = 0, seen = 0, tinted = 0, shadow = 0;
        for (int x = GMM_MAX(left, span.from); x < GMM_MIN(left + 64, span.to); x += GMM_GROUP) {
            __builtin_prefetch(gmm_image_at(&dst, x, GMM_MIN(y + 2, dst.height - 1)));
            GMM_EACH_VECTOR_OF_GROUP(i) {
                i32xn pixels = pixels_at(&dst, x + i, y), alpha = pixels >> 24 & 255;
                solid |= (uint64_t)i32xn_bits(alpha >= SOLID_ALPHA) << i << (x - left);
                seen |= (uint64_t)i32xn_bits(alpha > 0) << i << (x - left);
                tinted |= (uint64_t)i32xn_bits(is_tinted(pixels, test)) << i << (x - left);
            }
            shadow |= shadow_bits(k->marks + (size_t)y * k->stride + x) << (x - left);
        }
        m->inside[word] = UINT64_MAX >> GMM_MAX(column + 64 - m->box.width, 0);
        m->solid[word] = solid, m->seen[word] = seen;
        m->tinted[word] = tinted, m->shadow[word] = shadow;
    }
}

static void dilate(const masks *m, uint64_t *bits, int reach) {
    uint64_t *wide = m->spare;
    for (int pass = 0, words = m->words, pitch = m->pitch; pass < reach; pass++) {
        for (int i = 0; i < words; i++)
            wide[i] = bits[i] | bits[i] << 1 | bits[i] >> 1 | bits[i - 1] >> 63 | bits[i + 1] << 63;
        for (int i = 0; i < words; i++)
            bits[i] = (wide[i - pitch] | wide[i] | wide[i + pitch]) & m->inside[i];
    }
}

/* Leaves the band in work. A speck or streak of the screen's hue may be a gap; a patch is cloth. */
static void select_band(const masks *m) {
    for (int i = 0; i < m->words; i++)
        m->work[i] = ~m->tinted[i] & m->inside[i];
    dilate(m, m->work, 2);
    for (int i = 0; i < m->words; i++)
        m->work[i] = ~m->work[i] & m->inside[i];
    dilate(m, m->work, 4);
    for (int i = 0; i < m->words; i++)
        m->work[i] = (~m->solid[i] | (m->tinted[i] & ~m->work[i])) & m->inside[i];
    dilate(m, m->work, REACH);
    dilate(m, m->seen, 1);
    dilate(m, m->shadow, REACH + 1);
    for (int i = 0; i < m->words; i++)
        m->work[i] &= m->seen[i] & ~m->shadow[i];
}

static inline int reading_order(gmm_band_place place) {
    return place.y * 2 * GMM_IMAGE_MAX_SIDE + place.x;
}

static void link_neighbours(const gmm_band *band) {
    for (int row = 0; row < 3; row++)
        for (int i = 1, first = 1; i <= band->count; i++) {
            gmm_band_place own = band->places[i];
            int left = reading_order((gmm_band_place){own.x - 1, own.y + row - 1});
            while (first <= band->count && reading_order(band->places[first]) < left)
                first++;
            for (int j = first; j <= band->count && reading_order(band->places[j]) < left + 3; j++)
                band->around[i][3 * row + reading_order(band->places[j]) - left] = j;
        }
}

static gmm_band list_band(const masks *m) {
    gmm_band band = {0};
    for (int i = 0; i < m->words; i++)
        band.count += m->work[i] ? __builtin_popcountll(m->work[i]) : 0;
    size_t room = gmm_band_room(&band);
    band.places = GMM_NEW(gmm_band_place, room);
    band.around = gmm_alloc(room, sizeof *band.around);
    band.features = GMM_NEW(gmm_net_values, room);
    band.rough = GMM_NEW(gmm_pixel, room);
    for (int i = 0, next = 1; i < m->words; i++)
        for (uint64_t bits = m->work[i]; bits; bits &= bits - 1)
            band.places[next++] = (gmm_band_place){
                m->box.x + i % m->pitch * 64 + __builtin_ctzll(bits), m->box.y + i / m->pitch};
    link_neighbours(&band);
    return band;
}

gmm_band GMM_SIMD_NAME(gmm_band_find)(const gmm_keying *k) {
    masks m = {.box = subject_box(k)};
    m.pitch = m.box.width / 64 + 2, m.words = m.pitch * m.box.height;
    uint64_t **planes[] = {&m.inside, &m.seen, &m.solid, &m.tinted, &m.shadow, &m.work, &m.spare};
    size_t size = m.words + 2 * m.pitch;
    uint64_t *memory = GMM_NEW(uint64_t, GMM_COUNT(planes) * size);
    for (size_t i = 0; i < GMM_COUNT(planes); i++)
        *planes[i] = memory + i * size + m.pitch;
    tint_test tint = tint_test_for(k);
    for (int y = m.box.y; y < m.box.y + m.box.height; y++)
        read_row(&m, k, y, tint);
    select_band(&m);
    gmm_band band = list_band(&m);
    free(memory);
    return band;
}
