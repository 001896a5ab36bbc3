/* The border votes for a colour. A flood over a coarse grid follows it through gradients, and the
   cells that the subject hides are filled in from those around. */
#include "key/screen.h"

#include <string.h>

#include "image/palette.h"

enum {
    CELLS_ACROSS = 64,
    FEWEST_CELLS = 16,
    MIN_CELL = 4,
    TAPS = 4,
    ALIKE = 40,
    HINT_REACH = 100,
    MAX_ROUGHNESS = 26
};

typedef struct {
    gmm_screen *screen;
    const gmm_color_grid *grid; /* the cells as they are seen */
    float *roughness;
    gmm_vec3 *trail; /* the colours that the flood met on its way to each cell, fading */
    bool *known, *barred;
    GMM_LIST(int) border, queue;
} survey;

static int tap_place(int cell, int side, int tap, int end) {
    return GMM_MIN(cell * side + (2 * tap + 1) * side / (2 * TAPS), end - 1);
}

/* Red and blue are summed in the halves of one word. */
static void sample_cells(survey *s, const gmm_image *image) {
    const gmm_color_grid *grid = s->grid;
    for (int i = 0; i < gmm_grid_count(grid); i++) {
        int column = i % grid->columns, row = i / grid->columns;
        uint32_t taps[TAPS * TAPS], red_blue = 0, green = 0, squares = 0;
        for (int tap = 0; tap < TAPS * TAPS; tap++)
            taps[tap] = gmm_pixel_word(
                *gmm_image_at(image, tap_place(column, grid->cell, tap % TAPS, image->width),
                              tap_place(row, grid->cell, tap / TAPS, image->height)));
#pragma GCC unroll 1
        for (int tap = 0; tap < TAPS * TAPS; tap++) {
            uint8_t r = taps[tap], g = taps[tap] >> 8, b = taps[tap] >> 16;
            red_blue += taps[tap] & 0xff00ff, green += g, squares += r * r + g * g + b * b;
        }
        gmm_vec3 sum = vec3((float)(red_blue & 0xffff), (float)green, (float)(red_blue >> 16));
        gmm_vec3 mean = grid->colors[i] = vec3_scale(sum, 1.0F / (TAPS * TAPS));
        s->roughness[i] = sqrtf(GMM_MAX((float)squares / (TAPS * TAPS) - vec3_dot(mean, mean), 0));
        if (!column || !row || column == grid->columns - 1 || row == grid->rows - 1)
            GMM_PUSH(s->border, i);
    }
}

/* The light may have dimmed. */
static bool fits_hint(gmm_vec3 color, gmm_vec3 hint) {
    float light = GMM_CLAMP(vec3_dot(color, hint) / (vec3_dot(hint, hint) + 1), 0.4F, 1);
    return gmm_key_distance(color, vec3_scale(hint, light)) < HINT_REACH * light;
}

/* The border cell that most others resemble, or -1. Subjects stand on the bottom edge and screens
   are vivid, so the bottom counts less and vivid colours more. */
static int vote(const survey *s, gmm_pixel hint) {
    int winner = -1, bottom = s->grid->columns * (s->grid->rows - 1);
    float best = 0;
    for (size_t i = 0; i < s->border.count; i++) {
        int cell = s->border.items[i];
        gmm_vec3 color = s->grid->colors[cell];
        if (s->roughness[cell] > MAX_ROUGHNESS || (hint.a && !fits_hint(color, gmm_key_rgb(hint))))
            continue;
        float votes = 0; /* from a sample; an odd stride takes in both sides */
        for (size_t j = 0; j < s->border.count; j += s->border.count / 64 | 1) {
            int other = s->border.items[j];
            float likeness = ALIKE - gmm_key_distance(color, s->grid->colors[other]);
            votes += GMM_MAX(likeness, 0) * (other >= bottom ? 0.4F : 1);
        }
        votes *= 64 + gmm_key_chroma(color);
        if (votes > best)
            best = votes, winner = cell;
    }
    return winner;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void describe(survey *s, int winner) {
    gmm_screen *screen = s->screen;
    gmm_vec3 key = screen->key = s->grid->colors[winner];
    /* A green that leans to blue still tints hair green, and not cyan. */
    float high =
        vec3_largest(key) - (key.y == vec3_largest(key) ? 0.28F : 0.5F) * gmm_key_chroma(key);
    screen->strong[0] = key.x > high;
    screen->strong[1] = key.y > high;
    screen->strong[2] = key.z > high;
    bool dim_green = key.y > 1.5F * GMM_MAX(key.x, key.z) + 10;
    screen->neutral = gmm_key_chroma(key) < 48 && !dim_green;
    float *roughness = GMM_NEW(float, s->border.count);
    size_t count = 0;
    for (size_t i = 0; i < s->border.count; i++)
        if (gmm_key_distance(s->grid->colors[s->border.items[i]], key) < ALIKE &&
            s->roughness[s->border.items[i]] <= MAX_ROUGHNESS)
            roughness[count++] = s->roughness[s->border.items[i]];
    qsort(roughness, count, sizeof *roughness, compare_floats);
    screen->noise = roughness[count / 2];
    free(roughness);
}

static float step_of(const gmm_screen *screen) {
    return (screen->neutral ? 5 : 11) + screen->noise;
}

static bool is_smooth(const survey *s, int cell) {
    return s->roughness[cell] <= s->screen->noise * 1.5F + 5;
}

/* Small steps add up, and lead down a soft edge into the subject. Light changes more slowly than
   that, and never takes a screen's hue away. */
static bool has_strayed(const survey *s, gmm_vec3 color, gmm_vec3 trail) {
    const gmm_screen *screen = s->screen;
    if (screen->neutral)
        return gmm_key_distance(color, trail) > 6 * step_of(screen);
    float light = vec3_largest(color);
    return light < 0.75F * vec3_largest(trail) || gmm_key_chroma(color) < 16 ||
           gmm_key_off_shade(color, trail) > 3 + 0.1F * light;
}

static void admit(survey *s, int cell, gmm_vec3 trail) {
    s->known[cell] = true;
    s->trail[cell] = vec3_mix(trail, s->grid->colors[cell], 0.25F);
    GMM_PUSH(s->queue, cell);
}

/* Spreads from the queue's cells, starting at first. */
static void flood(survey *s, size_t first) {
    const gmm_vec3 *colors = s->grid->colors;
    float step = step_of(s->screen);
    for (size_t i = first; i < s->queue.count; i++)
        for (int side = 0, cell = s->queue.items[i]; side < 4; side++) {
            int next = gmm_grid_beside(s->grid, cell, side);
            if (next < 0 || s->known[next] || s->barred[next] || !is_smooth(s, next) ||
                gmm_key_distance(colors[next], colors[cell]) > step)
                continue;
            s->barred[next] = has_strayed(s, colors[next], s->trail[cell]);
            if (!s->barred[next])
                admit(s, next, s->trail[cell]);
        }
}

static void flood_from_border(survey *s) {
    for (size_t i = 0; i < s->border.count; i++) {
        int cell = s->border.items[i];
        gmm_vec3 color = s->grid->colors[cell];
        if (is_smooth(s, cell) &&
            gmm_key_distance(color, s->screen->key) <= 1.5F * step_of(s->screen))
            admit(s, cell, color);
    }
    flood(s, 0);
}

static bool is_crease(const survey *s, int column) {
    return column >= 2 && column + 2 < s->grid->columns && !s->known[column] &&
           s->known[column - 2] && s->known[column + 2] &&
           gmm_screen_is_shade(s->screen, s->grid->colors[column], s->screen->key);
}

/* Image models draw the cells of a sheet as panels of a slightly different shade. */
static bool has_panels(const survey *s) {
    int count = gmm_grid_count(s->grid), alike = 0;
    for (int cell = 0; cell < count; cell++)
        alike += !s->known[cell] && is_smooth(s, cell) &&
                 gmm_key_distance(s->grid->colors[cell], s->screen->key) < 64 &&
                 gmm_screen_is_shade(s->screen, s->grid->colors[cell], s->screen->key);
    return alike * 5 > count;
}

/* The top and the sides tell. A soft subject makes the middle uneven too, and a shadow the bottom.
 */
static bool is_uneven(const survey *s) {
    const gmm_screen *screen = s->screen;
    int alike = 0, unlike = 0, bottom = s->grid->columns * (s->grid->rows - 1);
    bool creased = false;
    for (size_t i = 0; i < s->border.count && s->border.items[i] < bottom; i++) {
        int cell = s->border.items[i];
        gmm_vec3 color = s->grid->colors[cell];
        bool differs = fabsf(vec3_largest(color) - vec3_largest(screen->key)) > 6 ||
                       gmm_key_distance(color, screen->key) > ALIKE;
        if (s->known[cell] || gmm_screen_is_shade(screen, color, screen->key))
            unlike += differs, alike += !differs;
        creased |= is_crease(s, cell);
    }
    return !screen->neutral && (creased || unlike * 10 > alike || has_panels(s));
}

static void fill_field(const survey *s) {
    memcpy(s->screen->field.colors, s->grid->colors, gmm_grid_count(s->grid) * sizeof(gmm_vec3));
    gmm_grid_fill(&s->screen->field, s->known);
}

static bool is_level(const survey *s, int cell) {
    int alike = 0;
    for (int side = 0; side < 4; side++) {
        int other = gmm_grid_beside(s->grid, cell, side);
        alike += other < 0 || (is_smooth(s, other) &&
                               gmm_key_distance(s->grid->colors[other], s->grid->colors[cell]) <
                                   step_of(s->screen));
    }
    return alike == 4;
}

/* Goes on beyond folds, in shadows and where the subject cuts the cloth off. */
static void flood_other_shades(survey *s) {
    size_t first = s->queue.count;
    fill_field(s);
    for (int cell = 0; cell < gmm_grid_count(s->grid); cell++) {
        gmm_vec3 color = s->grid->colors[cell];
        if (!s->known[cell] && is_smooth(s, cell) &&
            gmm_screen_is_shade(s->screen, color, s->screen->field.colors[cell]) &&
            is_level(s, cell))
            admit(s, cell, color);
    }
    flood(s, first);
}

static float drift_of(const survey *s, int cell) {
    gmm_vec3 color = s->grid->colors[cell];
    return (s->screen->uneven ? gmm_key_off_shade : gmm_key_distance)(color, s->trail[cell]);
}

/* Gives back the faint start of a soft edge, which the flood entered before it was stopped. There
   the colour drifts faster than it does over most of the screen. */
static void retreat(const survey *s) {
    float usual = 0;
    for (size_t i = 0; i < s->queue.count; i += 8)
        usual += drift_of(s, s->queue.items[i]) * 8 / (float)s->queue.count;
    for (size_t i = s->queue.count; i--;) {
        int cell = s->queue.items[i];
        bool at_edge = false;
        for (int side = 0; side < 4; side++) {
            int other = gmm_grid_beside(s->grid, cell, side);
            at_edge |= other >= 0 && !s->known[other];
        }
        if (at_edge &&
            drift_of(s, cell) > 1 + 2 * usual + 0.025F * vec3_largest(s->grid->colors[cell]))
            s->known[cell] = false;
    }
}

static bool has_one_hue(const survey *s) {
    size_t others = 0;
    for (size_t i = 0; i < s->queue.count; i++) {
        gmm_vec3 color = s->grid->colors[s->queue.items[i]];
        others += gmm_screen_spill(s->screen, color) < 0.12F * gmm_key_chroma(color);
    }
    bool like_skin = s->screen->strong[0] && !s->screen->strong[1] && !s->screen->strong[2];
    return !s->screen->neutral && !like_skin && others * 10 < s->queue.count;
}

static void bound_field(gmm_screen *screen) {
    screen->least_spill = 255;
    for (int cell = 0; cell < gmm_grid_count(&screen->field); cell++) {
        gmm_vec3 color = screen->field.colors[cell];
        screen->drift = GMM_MAX(screen->drift, gmm_key_distance(color, screen->key));
        screen->least_spill = GMM_MIN(screen->least_spill, gmm_screen_spill(screen, color));
    }
}

gmm_screen gmm_screen_of_grey(const gmm_image *image, float grey) {
    int side = GMM_MAX(image->width, image->height);
    gmm_screen screen = {gmm_grid_new(1, 1, side), vec3(grey, grey, grey), .neutral = true,
                         .border_samples = 1};
    screen.field.colors[0] = screen.key;
    return screen;
}

bool gmm_screen_find(gmm_screen *screen, const gmm_image *image, gmm_pixel hint, gmm_error *err) {
    /* A long strip needs cells that fit between its poses. */
    int cell = GMM_MAX(GMM_MIN(GMM_MAX(image->width, image->height) / CELLS_ACROSS,
                               GMM_MIN(image->width, image->height) / FEWEST_CELLS),
                       MIN_CELL);
    gmm_color_grid seen = gmm_grid_new(image->width, image->height, cell);
    *screen = (gmm_screen){.field = gmm_grid_new(image->width, image->height, cell)};
    int count = gmm_grid_count(&seen);
    survey s = {screen,
                &seen,
                GMM_NEW(float, count),
                GMM_NEW(gmm_vec3, count),
                .known = GMM_NEW(bool, count),
                .barred = GMM_NEW(bool, count)};
    sample_cells(&s, image);
    int winner = vote(&s, hint);
    if (winner >= 0) {
        describe(&s, winner);
        flood_from_border(&s);
        screen->uneven = s.queue.count && is_uneven(&s);
    }
    if (screen->uneven)
        flood_other_shades(&s);
    screen->border_samples = (int)s.border.count;
    for (size_t i = 0; i < s.border.count; i++)
        screen->border_dropped += !s.known[s.border.items[i]];
    bool found =
        s.queue.count && (hint.a || screen->border_dropped * 4 < screen->border_samples * 3);
    if (found) {
        screen->one_hue = has_one_hue(&s);
        if (!screen->neutral)
            retreat(&s);
        fill_field(&s);
        bound_field(screen);
    } else {
        free(screen->field.colors);
    }
    void *owned[] = {seen.colors, s.roughness,    s.trail,      s.known,
                     s.barred,    s.border.items, s.queue.items};
    for (size_t i = 0; i < GMM_COUNT(owned); i++)
        free(owned[i]);
    if (!found && hint.a)
        return gmm_fail(err, "found no screen near #%02x%02x%02x on the border", hint.r, hint.g,
                        hint.b);
    return found || gmm_fail(err, "found no screen: the border has no even colour; if a screen "
                                  "shows on a little of it, give its color");
}
