/* Finds the shadows that are cast on an even screen, and clears those on the ground. */
#include "key/passes.h"

void gmm_key_collect(const gmm_keying *k, int y, int flags, gmm_mark_list *list) {
    int row = y * k->stride;
    for (int at = row + k->spans[y].from; at < row + k->spans[y].to; at += 8) {
        bool any = gmm_eight_marks(k->marks + at) & flags * GMM_EACH_MARK;
        for (int i = 0; any && i < 8; i++)
            if (k->marks[at + i] & flags)
                GMM_PUSH(*list, at + i);
    }
}

/* Fills region with the connected pixels that pass the test. False if start is not a new one. */
static bool flood(const gmm_keying *k, int start, bool (*test)(const gmm_keying *, int),
                  gmm_mark_list *region) {
    region->count = 0;
    if (k->marks[start] & GMM_MARK_VISITED || !test(k, start))
        return false;
    k->marks[start] |= GMM_MARK_VISITED;
    GMM_PUSH(*region, start);
    for (size_t i = 0; i < region->count; i++)
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, region->items[i], side);
            if (!(k->marks[next] & GMM_MARK_VISITED) && test(k, next)) {
                k->marks[next] |= GMM_MARK_VISITED;
                GMM_PUSH(*region, next);
            }
        }
    return true;
}

static int light_at(const gmm_keying *k, int at) {
    gmm_pixel p = *gmm_marked_pixel(k, k->src, at);
    return GMM_MAX(GMM_MAX(p.r, p.g), p.b);
}

/* A soft edge of something dark has the colours of a shadow too, but is thinner or steeper. */
static bool is_deep_shade(const gmm_keying *k, int at) {
    bool deep = k->marks[at] & GMM_MARK_SHADED;
    for (int side = 0; deep && side < 4; side++) {
        int beyond = at + 2 * gmm_mark_beside(k, 0, side);
        deep =
            k->marks[beyond] & GMM_MARK_OUTSIDE ||
            (k->marks[beyond] & GMM_MARK_SHADED && abs(light_at(k, beyond) - light_at(k, at)) < 20);
    }
    return deep;
}

/* It is judged by the part that is beside the screen, since it may reach up between two legs. */
static bool lies_flat(const gmm_keying *k, const gmm_mark_list *region, int highest, int knees) {
    int left = k->stride, right = 0, top = k->src->height, open_top = top, bottom = 0;
    for (size_t i = 0; i < region->count; i++) {
        int at = region->items[i], x = at % k->stride, y = at / k->stride;
        left = GMM_MIN(left, x), right = GMM_MAX(right, x);
        top = GMM_MIN(top, y), bottom = GMM_MAX(bottom, y);
        if (gmm_marks_around(k, at, 4) & GMM_MARK_CLEAR)
            open_top = GMM_MIN(open_top, y);
    }
    return top >= knees && open_top >= highest && open_top <= bottom &&
           right - left >= GMM_MAX(bottom - open_top, 4);
}

/* Takes the region and its rim. */
static void clear_shadow(const gmm_keying *k, gmm_mark_list *region) {
    size_t from = 0;
    for (int ring = 0; ring < 6; ring++)
        for (size_t end = region->count; from < end; from++)
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, region->items[from], side);
                if ((k->marks[next] & (GMM_MARK_SHADED | GMM_MARK_VISITED)) == GMM_MARK_SHADED) {
                    k->marks[next] |= GMM_MARK_VISITED;
                    GMM_PUSH(*region, next);
                }
            }
    for (size_t i = 0; i < region->count; i++)
        gmm_key_clear(k, region->items[i]);
}

/* Clothes can have the screen's hue as well. A shadow is beside the screen, in the lowest quarter
   of the subject, and wider than it is tall. */
static void clear_under(const gmm_keying *k, int top, int feet, int bottom,
                        gmm_ground_shadows *found) {
    int highest = top + (feet - top) * 3 / 4, knees = top + (feet - top) * 2 / 3;
    gmm_mark_list starts = {0}, region = {0};
    for (int y = highest; y < bottom; y++)
        gmm_key_collect(k, y, GMM_MARK_SHADED, &starts);
    for (size_t i = 0; i < starts.count; i++)
        if (flood(k, starts.items[i], is_deep_shade, &region) &&
            lies_flat(k, &region, highest, knees)) {
            bool faint = gmm_marked_lift(k, region.items[region.count / 2]) < 3 * k->tolerance;
            clear_shadow(k, &region);
            found->any = true, found->dark += faint ? 0 : region.count;
        }
    free(starts.items);
    free(region.items);
}

/* In a sheet, each line of figures has a ground of its own. Empty rows part the lines. */
gmm_ground_shadows gmm_key_clear_shadows(const gmm_keying *k) {
    enum { MOST_LINES = 12 };
    gmm_ground_shadows found = {0};
    int height = k->src->height, first = height, last = 0, top = 0, feet = 0, lines = 0;
    for (int y = 0; y < height; y++) {
        int start = y;
        while (y < height && k->spans[y].to)
            y++;
        if (y > start)
            first = GMM_MIN(first, start), last = y;
        if ((y - start) * MOST_LINES < height)
            continue;
        if (lines++)
            clear_under(k, top, feet, start, &found);
        top = start, feet = y;
    }
    clear_under(k, lines > 1 ? top : GMM_MIN(first, last), lines > 1 ? feet : last, last, &found);
    return found;
}

static bool is_exact_shade(const gmm_keying *k, int at, gmm_vec3 lit) {
    if (!(k->marks[at] & GMM_MARK_SHADED))
        return false;
    gmm_vec3 color = gmm_marked_color(k, at);
    return gmm_key_off_shade(color, lit) < 3 + k->screen.noise + 0.04F * vec3_largest(color);
}

/* From the outline inward: a stretch of darker screen, which levels out and ends at a sharp edge.
 */
static bool crosses_shadow(const gmm_keying *k, int at, int step) {
    enum { BLUR = 3, LEAST = 2 * BLUR };
    if (!(k->marks[at + BLUR * step] & GMM_MARK_SHADED))
        return false;
    gmm_vec3 lit = gmm_marked_screen(k, at);
    int depth = BLUR, deepest = GMM_MAX(k->src->width, k->src->height) / 8;
    while (depth < deepest && is_exact_shade(k, at + depth * step, lit))
        depth++;
    int end = at + depth * step, last = end - 2 * step, beyond = end + BLUR * step;
    return depth >= LEAST && depth < deepest && gmm_mark_is_kept(k, beyond) &&
           !(k->marks[beyond] & GMM_MARK_SHADED) &&
           gmm_key_distance(gmm_marked_color(k, last), gmm_marked_color(k, beyond)) >
               32 + 4 * abs(light_at(k, last) - light_at(k, last - BLUR * step));
}

/* Clothes seldom have the screen's exact hue, or line so much of the outline. A shadow on the
   ground says nothing of the screen behind. */
bool gmm_key_has_cast_shadow(const gmm_keying *k) {
    size_t total = 0, shaded = 0;
    for (size_t i = 0; k->screen.one_hue && i < k->outline.count;
         i += gmm_sample_step(&k->outline, 256)) {
        bool crosses = false;
        for (int side = 0, at = k->outline.items[i]; side < 4; side++) {
            int step = gmm_mark_beside(k, 0, side);
            crosses |= k->marks[at - step] & GMM_MARK_CLEAR && crosses_shadow(k, at, step);
        }
        total++, shaded += crosses && !gmm_marks_are_low(k, k->outline.items + i, 1);
    }
    return shaded * 14 > total;
}
