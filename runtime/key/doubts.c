/* Looks over a sample of the result for signs that it is wrong. */
#include "key/passes.h"

enum { SAMPLES = 64, GRID = 40 };
enum { TOP, BOTTOM, LEFT, RIGHT };

typedef struct {
    int kept, changes, plain;
} side_survey;

static gmm_pixel on_side(const gmm_image *image, int side, int i) {
    int width = image->width, height = image->height;
    int along = (2 * i + 1) * (side < LEFT ? width : height) / (2 * SAMPLES);
    return *(side < LEFT ? gmm_image_at(image, along, side == TOP ? 0 : height - 1)
                         : gmm_image_at(image, side == LEFT ? 0 : width - 1, along));
}

static side_survey survey_side(const gmm_keying *k, int side) {
    side_survey s = {0};
    gmm_vec3 usual = gmm_key_rgb(on_side(k->src, side, SAMPLES / 8));
    for (int i = 0; i < SAMPLES; i++) {
        bool kept = on_side(k->dst, side, i).a > 127;
        s.kept += kept;
        s.changes += i && kept != (on_side(k->dst, side, i - 1).a > 127);
        s.plain += gmm_key_distance(gmm_key_rgb(on_side(k->src, side, i)), usual) < 40;
    }
    return s;
}

/* Whether the screen shows in the lowest rows of a column. */
static bool is_open(const gmm_image *image, int sample, int rows) {
    int x = (2 * sample + 1) * image->width / (2 * SAMPLES);
    for (int y = image->height - 1; y >= image->height - 1 - rows; y--)
        if (gmm_image_at(image, x, y)->a < 64)
            return true;
    return false;
}

/* The screen ends just short of the bottom edge. People may hide most of the floor, but then it
   shows wherever the screen does. */
static bool has_strip_of_floor(const gmm_keying *k) {
    int open = 0, strip = 0;
    for (int i = 0; k->screen.uneven && i < SAMPLES; i++)
        if (is_open(k->dst, i, k->dst->height / 20))
            open++, strip += on_side(k->dst, BOTTOM, i).a > 127;
    return strip * 4 > SAMPLES || (strip * 8 > SAMPLES && strip * 2 > open);
}

/* Subjects stand on the bottom edge, so it counts only if it is all one floor. */
static int doubt_border(const gmm_keying *k) {
    int kept = 0, changes = 0;
    bool whole_side = has_strip_of_floor(k);
    for (int side = TOP; side <= RIGHT; side++) {
        side_survey s = survey_side(k, side);
        if (side == BOTTOM) {
            whole_side |= s.kept == SAMPLES && s.plain * 3 > SAMPLES * 2;
        } else {
            whole_side |= s.kept * 10 > SAMPLES * 9 && s.plain * 3 > SAMPLES * 2;
            kept += s.kept, changes += s.changes;
        }
    }
    if (changes >= 10 && kept * 10 > 3 * SAMPLES * 3)
        return GMM_DOUBT_PATTERN;
    return whole_side || kept * 5 > 3 * SAMPLES * 2 ? GMM_DOUBT_BACKDROP : 0;
}

/* A flat colour that is not the screen's, but was near enough to be taken for a gap. */
static bool is_faded_patch(const gmm_keying *k, int at) {
    bool faded = k->desc->holes == GMM_KEY_AUTO && !k->screen.uneven && !k->softened &&
                 gmm_mark_is_kept(k, at);
    for (int side = 0; faded && side < 4; side++) {
        int other = at + 4 * gmm_mark_beside(k, 0, side);
        faded = gmm_mark_is_kept(k, other) &&
                gmm_key_distance(gmm_marked_color(k, at), gmm_marked_color(k, other)) <
                    4 + k->screen.noise;
    }
    return faded;
}

/* Nearly black, but with the screen's very hue. */
static bool is_deep_shadow(const gmm_keying *k, int at) {
    gmm_vec3 color = gmm_marked_color(k, at);
    if (!k->screen.one_hue || gmm_screen_spill(&k->screen, color) <= 6)
        return false;
    gmm_vec3 lit = gmm_marked_screen(k, at);
    float light = vec3_largest(color);
    return light < 0.3F * vec3_largest(lit) && gmm_key_off_shade(color, lit) < 0.2F * light;
}

/* An outline is dark with the screen's hue too, but thin. */
static bool is_in_deep_shadow(const gmm_keying *k, int at) {
    bool deep = is_deep_shadow(k, at);
    for (int side = 0; deep && side < 4; side++) {
        int other = at + 2 * gmm_mark_beside(k, 0, side);
        deep = gmm_mark_is_kept(k, other) && is_deep_shadow(k, other);
    }
    return deep;
}

typedef struct {
    int seen, tinted, faded, black;
} census;

static census take_census(const gmm_keying *k, int across) {
    census c = {0};
    for (int i = 0; i < across * across; i++) {
        int x = (2 * (i % across) + 1) * k->src->width / (2 * across);
        int y = (2 * (i / across) + 1) * k->src->height / (2 * across), at = y * k->stride + x;
        if (x < k->spans[y].from || x >= k->spans[y].to)
            continue;
        gmm_pixel pixel = *gmm_image_at(k->dst, x, y);
        float spill = gmm_screen_spill(&k->screen, gmm_key_rgb(pixel));
        c.seen += pixel.a > 32;
        c.black += pixel.a > 127 && is_in_deep_shadow(k, at);
        c.faded += pixel.a < 128 && is_faded_patch(k, at);
        c.tinted += k->screen.one_hue && pixel.a > 127 && spill > 16 &&
                    spill > 0.6F * gmm_screen_spill(&k->screen, gmm_marked_screen(k, at));
    }
    return c;
}

static int doubt_subject(const gmm_keying *k) {
    census c = take_census(k, GRID);
    int doubts = c.seen * 4 > GRID * GRID * 3 ? GMM_DOUBT_BACKDROP : 0;
    if (c.seen < 2 * GRID) /* too few to judge by */
        c = take_census(k, 3 * GRID);
    return doubts | (c.tinted > 3 && c.tinted * 20 > c.seen ? GMM_DOUBT_TINTED : 0) |
           (c.black > 3 && c.black * 25 > c.seen ? GMM_DOUBT_SHADOW : 0) |
           (c.faded > 3 && c.faded * 25 > c.seen ? GMM_DOUBT_HOLE : 0);
}

/* On white, grey or black, a pale edge is a sign that the screen has run on into the subject. */
static int doubt_outline(const gmm_keying *k) {
    int total = 0, faint = 0;
    float least = k->tolerance + 16 + 0.87F * (float)(k->board.light - k->board.dark);
    for (size_t i = 0; i < k->outline.count; i += gmm_sample_step(&k->outline, 256)) {
        int at = k->outline.items[i];
        float most = 0;
        bool thick = false; /* ringing is faint too, but comes in specks */
        for (int side = 0; side < 4; side++) {
            int step = gmm_mark_beside(k, 0, side), reach = 1;
            for (; reach <= 4 && gmm_mark_is_kept(k, at + reach * step); reach++)
                most = GMM_MAX(most, gmm_marked_lift(k, at + reach * step));
            thick |= reach > 4;
        }
        total++, faint += thick && most < least;
    }
    return faint * 10 > total ? GMM_DOUBT_FAINT : 0;
}

/* Solid, though it is the screen's very colour under less light. */
static bool is_solid_shade(const gmm_keying *k, int at) {
    if (!gmm_mark_is_kept(k, at) || k->marks[at] & GMM_MARK_HUELESS)
        return false;
    gmm_pixel left = *gmm_marked_pixel(k, k->dst, at);
    return left.a > 200 && gmm_screen_spill(&k->screen, gmm_key_rgb(left)) >= 32 &&
           gmm_screen_has_hue(&k->screen, gmm_key_rgb(left), gmm_marked_screen(k, at));
}

/* Tinted glass, such as a visor, is too small for the census, but lies on the outline. */
static int doubt_glass(const gmm_keying *k) {
    int total = 0, glass = 0;
    for (size_t i = 0; i < k->outline.count; i += gmm_sample_step(&k->outline, 512), total++) {
        int at = k->outline.items[i], side = 0;
        while (side < 3 && !(k->marks[gmm_mark_beside(k, at, side)] & GMM_MARK_CLEAR))
            side++;
        int step = gmm_mark_beside(k, 0, side);
        glass += is_solid_shade(k, at - 4 * step) && is_solid_shade(k, at - 7 * step);
    }
    return glass > 3 && glass * 60 > total ? GMM_DOUBT_GLASS : 0;
}

/* A gap between two parts goes on up or down, where a pinhole has the subject all round. */
static bool is_closed(const gmm_image *image, int x, int y, int margin) {
    for (int step = margin / 2; step <= margin; step += margin / 4)
        if (y < step || y + step >= image->height || gmm_image_at(image, x, y - step)->a < 128 ||
            gmm_image_at(image, x, y + step)->a < 128)
            return false;
    return true;
}

/* Short dips in alpha along a row, well inside the subject. */
static int count_pinholes(const gmm_keying *k, int y, int margin) {
    const gmm_pixel *row = gmm_image_at(k->dst, 0, y);
    int count = 0, dip = 0, inside = 0, pending = 0, since = 0;
    for (int x = k->spans[y].from; x < k->spans[y].to; x++) {
        bool open = row[x].a < 128;
        if (!open && dip && inside > margin)
            pending += is_closed(k->dst, x - (dip + 1) / 2, y, margin), since = 0;
        dip = open ? dip + 1 : 0, inside++, since++;
        if (dip * 4 > margin)
            inside = pending = 0;
        if (since > margin)
            count += pending, pending = 0;
    }
    return count;
}

/* A print or embroidery with the screen's colour in it. In drawings such dips are true gaps. */
static int doubt_pinholes(const gmm_keying *k) {
    if (!k->screen.uneven || k->screen.noise < 1 || k->desc->holes != GMM_KEY_AUTO)
        return 0;
    int margin = GMM_MAX(GMM_MAX(k->src->width, k->src->height) / 32, 16), count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int y = (2 * i + 1) * k->src->height / (2 * SAMPLES);
        count += count_pinholes(k, y, margin);
    }
    return count >= 7 ? GMM_DOUBT_HOLE : 0;
}

int gmm_key_doubt(const gmm_keying *k) {
    int doubts = doubt_border(k) | doubt_pinholes(k) | doubt_subject(k) |
                 (k->screen.neutral && !k->softened ? doubt_outline(k) : 0);
    if (k->screen.one_hue && !(doubts & (GMM_DOUBT_TINTED | GMM_DOUBT_SHADOW)))
        doubts |= doubt_glass(k);
    /* These options ask for what is near the screen's colour to stay. */
    if (k->desc->tolerance > 0 || !k->desc->shadows || k->desc->holes == GMM_KEY_NO)
        doubts &= ~(GMM_DOUBT_TINTED | GMM_DOUBT_FAINT | GMM_DOUBT_SHADOW | GMM_DOUBT_GLASS);
    return doubts;
}
