/* Puts subjects over screens, and damages them as cameras and codecs do. The screen is known here,
   so no pass of the keyer runs but the one that finds the band. */
#include "training.h"

#include <string.h>

enum { SHOT = 3 }; /* frames of each subject in a clip; the middle one is the example */

static gmm_vec3 any_screen(void) {
    float off = chance(0.55F) ? (chance(0.5F) ? 0 : between(0, 6)) : between(0, 70);
    float full = 255 - off * between(0, 1), low = off * between(0, 1), other = off * between(0, 1);
    float kind = between(0, 1), third = between(0, 1);
    if (kind < 0.12F)
        return vec3(low, other + 60 * third, full);
    if (kind < 0.26F) { /* cloth or paint */
        gmm_vec3 cloth = {between(0, 0.55F), 1, between(0.1F, 0.6F)};
        cloth = third < 0.25F  ? vec3(cloth.x * 0.7F, cloth.z, 1)
                : third < 0.4F ? vec3(0.4F + cloth.x, 1, cloth.z / 2)
                               : cloth;
        return vec3_scale(cloth, between(120, 240));
    }
    return kind < 0.66F ? vec3(low, full, other) : vec3(full, low, full - other / 2);
}

typedef struct {
    gmm_vec3 top, bottom;
    float noise, sharpening;
    bool grey_noise;
} setting;

static setting any_setting(float noisy, float sharpened, bool white) {
    float light = between(230, 280);
    light = GMM_MIN(light, 255);
    setting s = {.top = white ? vec3(light, light, light) : any_screen()};
    s.bottom = vec3_scale(s.top, chance(0.6F) ? 1 : between(white ? 0.88F : 0.65F, 1));
    s.noise = chance(noisy) ? between(1, 3) : 0;
    s.noise *= between(1, 3.5F);
    s.sharpening = chance(sharpened) ? between(0.2F, 1.2F) : 0;
    s.grey_noise = chance(0.25F);
    return s;
}

static float bell(void) {
    float draws[] = {between(-1, 1), between(-1, 1), between(-1, 1)};
    return draws[0] + draws[1] + draws[2];
}

static gmm_vec3 screen_in_row(const setting *s, int y) {
    return vec3_mix(s->top, s->bottom, (float)y / (CANVAS - 1));
}

/* How a subject has moved: pixels, and a turn and a stretch about the middle. */
typedef struct {
    float x, y, turn, stretch;
} motion;

static gmm_vec3 moved_over(gmm_vec3 screen, const gmm_image *subject, motion m, int x, int y) {
    float across = (float)x - CANVAS / 2.0F, down = (float)y - CANVAS / 2.0F;
    float u = (float)x + m.x + m.turn * down + m.stretch * across,
          v = (float)y + m.y - m.turn * across;
    u = GMM_CLAMP(u, 0, CANVAS - 1), v = GMM_CLAMP(v, 0, CANVAS - 1);
    gmm_vec3 color = screen;
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)u + corner % 2, row = (int)v + corner / 2;
        float weight = (1 - fabsf((float)column - u)) * (1 - fabsf((float)row - v));
        gmm_pixel p = weight > 0 ? *gmm_image_at(subject, column, row) : (gmm_pixel){0};
        if (p.a)
            color = vec3_step(color, vec3_sub(gmm_key_rgb(p), screen), weight * p.a / 255);
    }
    return color;
}

static void composite(const gmm_image *to, const gmm_image *subject, const setting *s, motion m) {
    for (int i = 0; i < CANVAS_AREA; i++) {
        gmm_vec3 c = moved_over(screen_in_row(s, i / CANVAS), subject, m, i % CANVAS, i / CANVAS);
        if (s->noise > 0) {
            float grey = bell();
            c = vec3_step(c,
                          s->grey_noise ? vec3(grey, grey, grey) : (gmm_vec3){grey, bell(), bell()},
                          s->noise);
        }
        to->pixels[i] = gmm_key_pixel(c, 1);
    }
    if (s->sharpening > 0)
        soften(to, -s->sharpening);
}

static setting photograph(const gmm_image *to, const gmm_image *subject) {
    bool lossless = chance(0.13F), full_color = chance(0.17F), white = chance(0.08F);
    setting s = any_setting(lossless ? 1 : 0.12F, 0.06F, white);
    if (white && chance(0.25F)) /* grey or black */
        s.top = s.bottom = vec3_scale(s.top, chance(0.4F) ? 0 : between(0, 1));
    composite(to, subject, &s, (motion){0});
    int quality = (int)(chance(0.55F)   ? between(70, 82)
                        : chance(0.88F) ? between(82, 96)
                                        : between(50, 70));
    if (!lossless)
        through_jpeg(to, quality, 2 - full_color, full_color || chance(0.03F) ? 1 : 2);
    return s;
}

static setting film(const gmm_image frames[SHOT], const gmm_image *subject) {
    setting s = any_setting(0.12F, 0.12F, chance(0.03F));
    motion m = {between(-4, 4), between(-3, 3), between(-0.04F, 0.04F), between(-0.03F, 0.03F)};
    if (chance(0.45F))
        m = chance(0.4F) ? (motion){0} : (motion){roundf(m.x), roundf(m.y), 0, 0};
    for (int i = 0; i < SHOT; i++) {
        float time = (float)(i - 1);
        composite(&frames[i], subject, &s,
                  (motion){time * m.x, time * m.y, time * m.turn, time * m.stretch});
    }
    return s;
}

static uint8_t mark_of(gmm_vec3 color, gmm_vec3 screen, float tolerance, bool neutral) {
    float power = vec3_dot(screen, screen) + 1, along = vec3_dot(color, screen);
    if (gmm_key_distance(color, screen) <= tolerance)
        return GMM_MARK_CLEAR;
    bool same_hue = vec3_dot(color, color) * power < 1.04F * along * along;
    return !neutral && same_hue && along > 0.55F * power ? GMM_MARK_TINGED : 0;
}

/* The keyer's idea of the screen is a little off, and so is this one. */
static example make_example(const gmm_image *seen, const gmm_image *around, const gmm_image *truth,
                            const setting *s) {
    enum { STRIDE = CANVAS + 2 * GMM_MARK_MARGIN };
    uint8_t marks[STRIDE * CANVAS];
    gmm_key_span spans[CANVAS];
    gmm_vec3 colors[CANVAS], key = s->top, slip = {bell(), bell(), bell()};
    slip = vec3_scale(slip, chance(0.25F) ? 3 : 0.5F);
    float middle =
        (GMM_MAX(GMM_MAX(key.x, key.y), key.z) + GMM_MIN(GMM_MIN(key.x, key.y), key.z)) / 2;
    gmm_screen screen = {.field = {.cell = 1, .columns = 1, .rows = CANVAS, .colors = colors},
                         .key = screen_in_row(s, (int)between(0, CANVAS)),
                         .strong = {key.x > middle, key.y > middle, key.z > middle},
                         .neutral = key.x == key.y && key.y == key.z};
    float tolerance = (screen.neutral ? 8 : 12) + s->noise * between(0.5F, 3);
    memset(marks, GMM_MARK_OUTSIDE, sizeof marks);
    for (int y = 0; y < CANVAS; y++) {
        colors[y] = vec3_add(screen_in_row(s, y), slip);
        spans[y] = (gmm_key_span){0, CANVAS};
        for (int x = 0; x < CANVAS; x++)
            marks[y * STRIDE + x] = mark_of(gmm_key_rgb(*gmm_image_at(seen, x, y)), colors[y],
                                            tolerance, screen.neutral);
    }
    gmm_keying k = {.src = seen,
                    .around = around,
                    .desc = &(gmm_key_desc){.holes = GMM_KEY_YES},
                    .screen = screen,
                    .marks = marks,
                    .stride = STRIDE,
                    .spans = spans};
    example e = {.band = GMM_SIMD_CALL(gmm_band_find)(&k)};
    e.truth = GMM_NEW(gmm_pixel, e.band.count + 1);
    for (int i = 1; i <= e.band.count; i++)
        e.truth[i] = *gmm_image_at(truth, e.band.places[i].x, e.band.places[i].y);
    return e;
}

static gmm_image canvas_at(gmm_pixel *pixels, int index) {
    return (gmm_image){CANVAS, CANVAS, pixels + (size_t)index * CANVAS_AREA};
}

void make_examples(example examples[EXAMPLES_AT_ONCE], const sprite_list *sprites, bool filmed,
                   int lot) {
    gmm_pixel *subjects = GMM_NEW(gmm_pixel, (size_t)EXAMPLES_AT_ONCE * CANVAS_AREA);
    gmm_pixel *pixels = GMM_NEW(gmm_pixel, (size_t)EXAMPLES_AT_ONCE * SHOT * CANVAS_AREA);
    gmm_image frames[EXAMPLES_AT_ONCE][SHOT];
    setting settings[EXAMPLES_AT_ONCE];
    seed(2 * (uint64_t)lot + filmed + 1);
    for (int i = 0; i < EXAMPLES_AT_ONCE; i++) {
        gmm_image subject = canvas_at(subjects, i);
        for (int j = 0; j < SHOT; j++)
            frames[i][j] = canvas_at(pixels, i * SHOT + j);
        paint_subject(&subject, sprites, filmed ? 0.25F : 0.1F);
        settings[i] = filmed ? film(frames[i], &subject) : photograph(&frames[i][1], &subject);
    }
    if (filmed)
        through_h264(pixels, EXAMPLES_AT_ONCE * SHOT, SHOT, lot);
    for (int i = 0; i < EXAMPLES_AT_ONCE; i++) {
        gmm_image subject = canvas_at(subjects, i), around[] = {frames[i][0], frames[i][2]};
        examples[i] = make_example(&frames[i][1], filmed ? around : NULL, &subject, &settings[i]);
    }
    free(subjects);
    free(pixels);
}
