/* Creases and shadows are too small or too sharp for the screen's field to follow. They have its
   hue under another light, and so has the soft edge of anything dark. But an edge leads steadily
   away from the subject and back to the screen's colour, and a crease does not. */
#include "key/passes.h"

enum { RIM = 3 };    /* pixels beside the subject that are left to the edge passes */
enum { SPECK = 24 }; /* pixels */
enum { TUFT = 200 }; /* pixels */
enum { SHADE = GMM_MARK_VISITED, TRIED = GMM_MARK_QUEUED };

static void propose(const gmm_keying *k, int at, gmm_mark_list *tried) {
    if (k->marks[at] & (GMM_MARK_CLEAR | GMM_MARK_OUTSIDE | GMM_MARK_HUELESS | TRIED))
        return;
    k->marks[at] |= TRIED;
    GMM_PUSH(*tried, at);
}

/* Floods a ring at a time, so that its pixels can be weighed together. */
static gmm_mark_list find_shade(const gmm_keying *k) {
    gmm_mark_list starts = {0}, tried = {0}, shade = {0};
    for (int y = 0; y < k->src->height; y++)
        gmm_key_collect(k, y, GMM_MARK_SHADED | GMM_MARK_TINGED, &starts);
    for (size_t i = 0; i < starts.count; i++)
        if (gmm_marks_around(k, starts.items[i], 1) & (GMM_MARK_CLEAR | GMM_MARK_OUTSIDE))
            propose(k, starts.items[i], &tried);
    for (size_t weighed = 0, grown = 0; weighed < tried.count;) {
        GMM_SIMD_CALL(gmm_key_select_shade)
        (k, tried.items + weighed, tried.count - weighed, &shade);
        for (weighed = tried.count; grown < shade.count; grown++) {
            k->marks[shade.items[grown]] |= SHADE;
            for (int side = 0; side < 4; side++)
                propose(k, gmm_mark_beside(k, shade.items[grown], side), &tried);
        }
    }
    for (size_t i = 0; i < tried.count; i++)
        k->marks[tried.items[i]] &= ~TRIED;
    free(starts.items);
    free(tried.items);
    return shade;
}

static bool is_other(const gmm_keying *k, int at) {
    return !(k->marks[at] & (GMM_MARK_CLEAR | GMM_MARK_OUTSIDE | SHADE));
}

/* A stray pixel in a crease is not the subject. */
static bool touches_subject(const gmm_keying *k, int at) {
    for (int side = 0; side < 4; side++) {
        int step = gmm_mark_beside(k, 0, side);
        if (is_other(k, at + step) && is_other(k, at + 2 * step))
            return true;
    }
    return false;
}

/* How much a pixel stands out from those on either side, whichever way that is more. */
static float ridge_at(const gmm_keying *k, int at) {
    float most = 0;
    for (int side = 1; side < 4; side += 2) {
        int step = 2 * gmm_mark_beside(k, 0, side);
        if (!((k->marks[at - step] | k->marks[at + step]) & GMM_MARK_OUTSIDE))
            most = GMM_MAX(most, gmm_key_distance(gmm_marked_color(k, at),
                                                  vec3_mix(gmm_marked_color(k, at - step),
                                                           gmm_marked_color(k, at + step), 0.5F)));
    }
    return most;
}

/* Dark hair shades the screen too. But it is all strands, and has a little colour of its own. */
static bool is_hair(const gmm_keying *k, const int *region, size_t count) {
    gmm_vec3 color = {0}, screen = {0};
    float ridges = 0;
    for (size_t i = 0; i < count; i += 1 + count / 256) {
        color = vec3_add(color, gmm_marked_color(k, region[i]));
        screen = vec3_add(screen, gmm_marked_screen(k, region[i]));
        ridges += ridge_at(k, region[i]) - 1.5F * k->screen.noise;
    }
    float lift = gmm_key_distance(color, screen);
    return !gmm_marks_are_low(k, region, count) && ridges > 0.13F * lift &&
           gmm_key_off_shade(color, screen) > 0.06F * lift;
}

/* Looks at each region of shade that begins at an edge, and is more than ringing along it. */
static void spare_hair(const gmm_keying *k, const gmm_mark_list *edge) {
    gmm_mark_list seen = {0};
    for (size_t i = 0; i < edge->count; i++) {
        size_t first = seen.count, beside = 0;
        for (size_t j = first, at = edge->items[i];; at = seen.items[j++]) {
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, (int)at, side);
                if ((k->marks[next] & (SHADE | GMM_MARK_QUEUED)) == SHADE) {
                    k->marks[next] |= GMM_MARK_QUEUED;
                    GMM_PUSH(seen, next);
                }
                beside += is_other(k, next);
            }
            if (j == seen.count)
                break;
        }
        size_t area = seen.count - first;
        if (area > TUFT && area > 2 * beside && is_hair(k, seen.items + first, area))
            for (size_t j = first; j < seen.count; j++)
                k->marks[seen.items[j]] &= ~SHADE;
    }
    for (size_t i = 0; i < seen.count; i++)
        k->marks[seen.items[i]] &= ~GMM_MARK_QUEUED;
    free(seen.items);
}

static void spare_edges(const gmm_keying *k, const gmm_mark_list *shade) {
    gmm_mark_list edge = {0};
    for (size_t i = 0; i < shade->count; i++)
        if (touches_subject(k, shade->items[i]))
            GMM_PUSH(edge, shade->items[i]);
    for (size_t i = 0; i < edge.count; i++)
        k->marks[edge.items[i]] &= ~SHADE;
    size_t from = 0;
    /* Black things mirror the screen along their sides. */
    int sheen = GMM_MAX(k->src->width, k->src->height) / 128;
    for (int ring = 1; from < edge.count; ring++)
        for (size_t end = edge.count; from < end; from++) {
            int at = edge.items[from];
            float most = ring < RIM ? INFINITY : 0.96F * gmm_marked_lift(k, at) - 0.5F;
            for (int side = 0; side < 4; side++) {
                int next = gmm_mark_beside(k, at, side);
                if (k->marks[next] & SHADE && (gmm_marked_lift(k, next) < most ||
                                               (ring < sheen && gmm_marked_is_dark(k, next)))) {
                    k->marks[next] &= ~SHADE;
                    GMM_PUSH(edge, next);
                }
            }
        }
    spare_hair(k, &edge);
    free(edge.items);
}

/* What the deepest part of a crease leaves behind: an island that is all of the screen's hue. */
static void clear_island(const gmm_keying *k, int start, size_t least, gmm_mark_list *seen) {
    size_t first = seen->count;
    bool tinted = true;
    k->marks[start] |= GMM_MARK_VISITED;
    GMM_PUSH(*seen, start);
    for (size_t i = first; i < seen->count; i++) {
        int at = seen->items[i];
        gmm_vec3 color = gmm_marked_color(k, at), lit = gmm_marked_screen(k, at);
        if (gmm_screen_spill(&k->screen, color) * vec3_largest(lit) <=
            0.35F * gmm_screen_spill(&k->screen, lit) * vec3_largest(color)) {
            tinted = false; /* the search goes no further into the subject */
            continue;
        }
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, at, side);
            if (k->marks[next] & GMM_MARK_QUEUED)
                tinted = false;
            if (gmm_mark_is_kept(k, next) && !(k->marks[next] & GMM_MARK_VISITED)) {
                k->marks[next] |= GMM_MARK_VISITED;
                GMM_PUSH(*seen, next);
            }
        }
    }
    size_t area = seen->count - first;
    tinted &= area >= least && area * 200 < gmm_image_area(k->src);
    if (tinted)
        GMM_SIMD_CALL(gmm_key_clear_shade)(k, seen->items + first, area);
    for (size_t i = first; !tinted && i < seen->count; i++)
        k->marks[seen->items[i]] |= GMM_MARK_QUEUED;
}

/* Compression rings in specks within a block of the subject, and the edge passes expect them.
   Creases and shadows are larger. */
static bool has_creases(const gmm_keying *k, const gmm_mark_list *shade) {
    size_t solid = 0;
    for (size_t i = 0; i < shade->count && solid <= SPECK; i++) {
        int at = shade->items[i];
        if (!(k->marks[at] & SHADE))
            continue;
        bool near_subject = false;
        for (int j = 0; !near_subject && j < 4 * GMM_MARK_MARGIN; j++) {
            int step = gmm_mark_beside(k, 0, j % 4) * (j / 4 + 1);
            near_subject = is_other(k, at + step);
        }
        const uint8_t *m = k->marks + at;
        solid += !near_subject && (m[-1] & m[1] & SHADE || m[-k->stride] & m[k->stride] & SHADE);
    }
    return solid > SPECK;
}

void gmm_key_clear_cloth(const gmm_keying *k) {
    gmm_mark_list shade = find_shade(k), seen = {0};
    spare_edges(k, &shade);
    bool creased = has_creases(k, &shade);
    gmm_mark_list gone = {0};
    for (size_t i = 0; i < shade.count; i++) {
        if (creased && k->marks[shade.items[i]] & SHADE)
            GMM_PUSH(gone, shade.items[i]);
        k->marks[shade.items[i]] &= ~SHADE;
    }
    GMM_SIMD_CALL(gmm_key_clear_shade)(k, gone.items, gone.count);
    free(gone.items);
    for (size_t i = 0; i < shade.count; i++)
        for (int side = 0; side < 4; side++) {
            int next = gmm_mark_beside(k, shade.items[i], side);
            if (gmm_mark_is_kept(k, next) && !(k->marks[next] & GMM_MARK_VISITED))
                clear_island(k, next, creased ? 1 : SPECK, &seen);
        }
    for (size_t i = 0; i < seen.count; i++)
        k->marks[seen.items[i]] &= ~(GMM_MARK_VISITED | GMM_MARK_QUEUED);
    free(shade.items);
    free(seen.items);
}
