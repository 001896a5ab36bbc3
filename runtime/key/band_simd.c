/* Finds the band along the outline, with a bit for each pixel of the subject's bounding box. */
#include "key/band.h"
#include "key/lanes.h"

enum { RINGING = 6 }; /* how far from clear screen a coder may have pushed it out of tolerance */

/* An empty word ends each row, and empty rows lie above and below. */
typedef struct {
    gmm_rect box;
    int pitch, words;
    uint64_t *inside, *kept;  /* in the box; and not marked clear */
    uint64_t *open;           /* screen, or a gap too narrow to show it pure */
    uint64_t *tinted, *faint; /* with some of the screen's hue, and with most of it */
    uint64_t *work, *spare;
} masks;

static gmm_rect subject_box(const gmm_keying *k) {
    int width = k->src->width, height = k->src->height;
    int left = width, right = 0, top = height, bottom = 0;
    for (int y = 0; y < height; y++)
        if (k->spans[y].to) {
            left = GMM_MIN(left, k->spans[y].from), right = GMM_MAX(right, k->spans[y].to);
            top = GMM_MIN(top, y), bottom = y + 1;
        }
    left = GMM_MAX((left - 1) & -GMM_GROUP, 0), top = GMM_MAX(top - 1, 0);
    return (gmm_rect){left, top, GMM_MAX(GMM_MIN(right + 1, width) - left, 0),
                      GMM_MAX(GMM_MIN(bottom + 1, height) - top, 0)};
}

typedef struct {
    hue_channels hue;
    int tinted, faint; /* the least spill of each */
    int open;          /* marks */
} tint_test;

static tint_test tint_test_for(const gmm_keying *k) {
    tint_test test = {hue_channels_of(&k->screen), 255, 255, GMM_MARK_CLEAR};
    if (k->screen.neutral)
        return test;
    int full = (int)gmm_screen_spill(&k->screen, k->screen.key);
    test.faint = full * 2 / 3;
    if (k->desc->holes != GMM_KEY_NO)
        test.tinted = full / 4, test.open |= GMM_MARK_TINGED;
    return test;
}

void GMM_SIMD_NAME(gmm_key_collect_tinted)(const gmm_keying *k, int y, int least,
                                           gmm_mark_list *list) {
    tint_test test = tint_test_for(k);
    for (int x = k->spans[y].from, end = k->spans[y].to; x < end; x += GMM_LANES) {
        int at = y * k->stride + x;
        i32xn kept = (i32xn_load_u8(k->marks + at) & (GMM_MARK_CLEAR | GMM_MARK_HUELESS)) == 0;
        if (!i32xn_bits(kept))
            continue;
        i32xn tinted =
            (spill_in(pixels_at(k->src, x, y), &test.hue) >= least) & (GMM_LANE_INDEX < end - x);
        for (unsigned bits = i32xn_bits(kept & tinted); bits; bits &= bits - 1)
            GMM_PUSH(*list, at + __builtin_ctz(bits));
    }
}

/* A bit for each of eight marks that has any of the flags, which must be below 128. */
static inline uint64_t flagged(const uint8_t *marks, int flags) {
    uint64_t any = (gmm_eight_marks(marks) & flags * GMM_EACH_MARK) + 127 * GMM_EACH_MARK;
    return (any >> 7 & GMM_EACH_MARK) * 0x0102040810204080U >> 56;
}

static void read_row(const masks *m, const gmm_keying *k, int y, tint_test test) {
    gmm_key_span span = k->spans[y];
    gmm_image src = *k->src;
    const uint8_t *marks = k->marks + (size_t)y * k->stride;
    for (int column = 0; column < m->box.width; column += 64) {
        int word = (y - m->box.y) * m->pitch + column / 64, left = m->box.x + column;
        uint64_t kept = 0, closed = 0, tinted = 0, faint = 0;
        for (int x = GMM_MAX(left, span.from & -GMM_GROUP); x < GMM_MIN(left + 64, span.to);
             x += GMM_GROUP) {
            uint64_t own = flagged(marks + x, GMM_MARK_CLEAR | GMM_MARK_OUTSIDE) ^ 255;
            if (!own)
                continue;
            kept |= own << (x - left);
            closed |= (flagged(marks + x, test.open) ^ 255) << (x - left);
            if (gmm_eight_are_hueless(marks + x))
                continue;
            __builtin_prefetch(gmm_image_at(&src, x, GMM_MIN(y + 2, src.height - 1)));
            GMM_EACH_VECTOR_OF_GROUP(i) {
                i32xn spill = spill_in(pixels_at(&src, x + i, y), &test.hue);
                tinted |= (uint64_t)i32xn_bits(spill > test.tinted) << i << (x - left);
                faint |= (uint64_t)i32xn_bits(spill > test.faint) << i << (x - left);
            }
        }
        m->inside[word] = UINT64_MAX >> GMM_MAX(column + 64 - m->box.width, 0);
        m->kept[word] = kept, m->open[word] = ~closed & m->inside[word];
        m->tinted[word] = tinted & kept, m->faint[word] = (faint | ~closed) & m->inside[word];
    }
}

static inline uint64_t widened(const uint64_t *bits) {
    return bits[0] | bits[0] << 1 | bits[0] >> 1 | bits[-1] >> 63 | bits[1] << 63;
}

/* Steps along the axes alternate with those that take in the corners, so that a dot grows round. */
static void dilate(const masks *m, uint64_t *bits, int reach, const uint64_t *within) {
    uint64_t *restrict old = m->spare;
    for (int pass = 0, words = m->words, pitch = m->pitch; pass < reach; pass++) {
        bool corners = pass % 2;
        for (int i = 0; i < words; i++)
            old[i] = corners ? widened(bits + i) : bits[i];
        for (int i = 0; i < words; i++)
            bits[i] = (old[i - pitch] | (corners ? old[i] : widened(old + i)) | old[i + pitch]) &
                      within[i];
    }
}

/* Leaves the band in work. A speck or streak of the screen's hue may be a gap; a patch is cloth. */
static void select_band(const masks *m) {
    dilate(m, m->open, RINGING, m->faint);
    for (int i = 0; i < m->words; i++)
        m->work[i] = (m->open[i] | ~m->tinted[i]) & m->inside[i];
    dilate(m, m->work, 2, m->inside);
    for (int i = 0; i < m->words; i++)
        m->work[i] = ~m->work[i] & m->inside[i];
    dilate(m, m->work, 5, m->inside);
    dilate(m, m->open, 1, m->inside);
    for (int i = 0; i < m->words; i++)
        m->work[i] = m->open[i] | (m->tinted[i] & ~m->work[i]);
    dilate(m, m->work, 2, m->inside);
    dilate(m, m->kept, 1, m->inside);
    for (int i = 0; i < m->words; i++)
        m->work[i] &= m->kept[i];
}

static gmm_band list_band(const masks *m) {
    gmm_band band = {0};
    for (int i = 0; i < m->words; i++)
        band.count += m->work[i] ? __builtin_popcountll(m->work[i]) : 0;
    band.places = GMM_NEW(gmm_band_place, gmm_band_room(&band));
    for (int i = 0, next = 1; i < m->words; i++)
        for (uint64_t bits = m->work[i]; bits; bits &= bits - 1)
            band.places[next++] = (gmm_band_place){
                m->box.x + i % m->pitch * 64 + __builtin_ctzll(bits), m->box.y + i / m->pitch};
    return band;
}

static void gather(gmm_pixel *to, const gmm_band *band, const gmm_image *image) {
    for (int i = 1; i <= band->count; i++) {
        gmm_band_prefetch(band, i, image);
        to[i] = *gmm_image_at(image, band->places[i].x, band->places[i].y);
    }
}

/* Where three frames differ by no more than noise, their mean; elsewhere the middle one. */
static void steady_band(const gmm_band *band, const gmm_image around[2]) {
    size_t room = gmm_band_room(band);
    gmm_pixel *before = GMM_NEW(gmm_pixel, 2 * room), *after = before + room;
    gather(before, band, &around[0]);
    gather(after, band, &around[1]);
    for (int i = 1; i <= band->count; i += GMM_LANES) {
        i32xn pixels = i32xn_load(band->seen + i);
        f32xn rgb[3];
        unpack_rgb(pixels, rgb);
        steady(rgb, i32xn_load(before + i), i32xn_load(after + i));
        pixels &= ~0xffffff;
        for (int c = 0; c < 3; c++)
            pixels |= i32xn_from(rgb[c] + 0.5F) << 8 * c;
        i32xn_store(band->seen + i, pixels);
    }
    free(before);
}

/* A shadow, a crease or a square that was cleared. A thin line of shade between the subject and
   plain screen is rather the start of a dark edge. */
static bool is_other_shade(const gmm_keying *k, int at) {
    const int SHADOW = GMM_MARK_CLEAR | GMM_MARK_SHADED;
    if ((k->marks[at] & SHADOW) != SHADOW)
        return k->board.square && k->marks[at] & GMM_MARK_CLEAR;
    bool touches_subject = false, near_plain = false;
    for (int side = 0; side < 4; side++) {
        int step = gmm_mark_beside(k, 0, side);
        touches_subject |= gmm_mark_is_kept(k, at + step);
        near_plain |= (k->marks[at + 2 * step] & SHADOW) == GMM_MARK_CLEAR;
    }
    return !touches_subject || !near_plain;
}

/* The screen is looked up once for each short run of neighbours. Its other shades count as plain.
 */
static void look_behind(const gmm_band *band, const gmm_keying *k) {
    gmm_band_place start = {0, -1};
    for (int i = 1; i <= band->count; i++) {
        gmm_band_place at = band->places[i];
        band->behind[i] = band->behind[i - 1];
        if (at.y != start.y || at.x >= start.x + GMM_GROUP) {
            band->behind[i] = gmm_key_pixel(gmm_screen_at(&k->screen, at.x + 3, at.y), 1);
            start = at;
        }
        if (is_other_shade(k, at.y * k->stride + at.x))
            band->seen[i] = band->behind[i];
    }
}

gmm_band GMM_SIMD_NAME(gmm_band_find)(const gmm_keying *k) {
    masks m = {.box = subject_box(k)};
    m.pitch = m.box.width / 64 + 2, m.words = m.pitch * m.box.height;
    uint64_t **planes[] = {&m.inside, &m.kept, &m.open, &m.tinted, &m.faint, &m.work, &m.spare};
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
    gmm_vec3 key = gmm_key_to_yuv(k->screen.key);
    band.hue = k->screen.neutral ? vec3(0, 1, 0) : vec3_unit(vec3(0, key.y, key.z));
    band.seen = GMM_NEW(gmm_pixel, gmm_band_room(&band));
    band.behind = GMM_NEW(gmm_pixel, gmm_band_room(&band));
    gather(band.seen, &band, k->src);
    if (k->around)
        steady_band(&band, k->around);
    look_behind(&band, k);
    return band;
}
