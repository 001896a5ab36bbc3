/* Subjects with true alpha: baked sprites in new colours, and drawings of blobs and strands. */
#include <string.h>

#include "core/maths.h"
#include "training.h"

static gmm_vec3 any_color(void) {
    float light = chance(0.2F) ? between(215, 255) : between(10, 240);
    float vivid = chance(0.3F) ? between(60, 150) : between(0, 70);
    gmm_vec3 hue = {between(-1, 1), between(-1, 0.8F), between(-1, 0.8F)};
    gmm_vec3 skin = {250, between(150, 225), between(90, 190)};
    return chance(0.2F) ? vec3_scale(skin, between(0.4F, 1))
                        : vec3_step(vec3(light, light, light), hue, vivid);
}

static float coverage(float distance) {
    return GMM_CLAMP(0.5F - distance, 0, 1);
}

typedef struct {
    float width; /* 0 for none */
    gmm_vec3 color;
    float shading, texture;
} style;

/* A bent shape, pointed or blunt at its ends: a limb, a leaf or a hair. */
static void draw_shape(const gmm_image *canvas, gmm_vec3 fill, float radius, const style *ink) {
    float cx = between(20, CANVAS - 20), cy = between(20, CANVAS - 20), angle = between(0, 6.283F);
    float length = between(GMM_MAX(radius, 6), 70), bend = between(-0.5F, 0.5F) / length;
    if (chance(0.3F))
        angle = angle / 21 - 0.15F + (chance(0.7F) ? 1.571F : 0);
    float dx = (float)gmm_cos(angle), dy = (float)gmm_sin(angle);
    float taper = chance(0.6F) ? 1 : between(0, 0.5F);
    float opacity = radius < 2 && chance(0.3F) ? between(0.4F, 1) : 1;
    float shade = between(-1, 1) * ink->shading / (radius + 2);
    for (int i = 0; i < CANVAS_AREA; i++) {
        int column = i % CANVAS, row = i / CANVAS;
        float x = (float)column - cx, y = (float)row - cy, along = x * dx + y * dy;
        float across = y * dx - x * dy - bend * along * along, t = along / length;
        if (fabsf(along) > length + 1 || fabsf(across) > radius + 3)
            continue;
        float slope = 2 * (fabsf(bend * along) + radius * taper * fabsf(t) / length);
        float scale = 1 / sqrtf(1 + slope * slope), half = radius * (1 - taper * t * t);
        float side = (fabsf(across) - half) * scale, end = fabsf(along) - length;
        float alpha =
            (coverage(side) - coverage(side + 2 * half * scale)) * coverage(end) * opacity;
        if (alpha <= 0)
            continue;
        gmm_vec3 color = vec3_scale(fill, 1 + shade * across + ink->texture * between(-1, 1));
        float filled = ink->width > 0 ? coverage(GMM_MAX(side, end) + ink->width) / alpha : 1;
        color = vec3_mix(vec3_step(ink->color, fill, 0.15F), color, GMM_MIN(filled, 1));
        gmm_pixel *p = canvas->pixels + i;
        float total = alpha + (1 - alpha) * p->a / 255;
        *p = gmm_key_pixel(vec3_mix(gmm_key_rgb(*p), color, alpha / total), total);
    }
}

static void draw(const gmm_image *canvas) {
    gmm_vec3 palette[] = {any_color(), any_color(), any_color(), any_color()};
    float draws[] = {between(0.4F, 1.6F), between(0, 1), between(0, 0.7F)};
    style ink = {chance(0.65F) ? draws[0] * (chance(0.2F) ? 2.5F : 1) : 0,
                 vec3_scale(any_color(), draws[1] * draws[2]), between(0, 0.4F),
                 chance(0.3F) ? between(0, 0.12F) : 0};
    for (int i = (int)between(2, 7); i > 0; i--)
        draw_shape(canvas, palette[i % 4], between(4, 30), &ink);
    for (int i = (int)between(-3, 7); i > 0; i--) {
        float thin = between(0.4F, 2);
        draw_shape(canvas, palette[i % 2], thin * between(1, 3), &ink);
    }
}

/* A part is cut from a sprite that is too large. */
static void place_sprite(const gmm_image *canvas, const gmm_image *sprite) {
    int left = (int)between(-6, (float)(sprite->width - CANVAS + 6));
    int top = (int)between(-6, (float)(sprite->height - CANVAS + 6));
    bool flip = chance(0.5F), transpose = chance(0.2F);
    int first = chance(0.6F) ? 0 : (int)between(0, 3), step = chance(0.8F) ? 1 : 2;
    float gain = chance(0.5F) ? 1 : between(0.5F, 1.7F), vivid = between(0.6F, 1.5F);
    for (int i = 0; i < CANVAS_AREA; i++) {
        int u = transpose ? i / CANVAS : i % CANVAS, v = transpose ? i % CANVAS : i / CANVAS;
        int x = left + (flip ? CANVAS - 1 - u : u), y = top + v;
        if (x < 0 || y < 0 || x >= sprite->width || y >= sprite->height)
            continue;
        gmm_pixel p = *gmm_image_at(sprite, x, y);
        float rgb[] = {p.r, p.g, p.b}, grey = (rgb[0] + rgb[1] + rgb[2]) / 3;
        gmm_vec3 color = vec3(rgb[first], rgb[(first + step) % 3], rgb[(first + 2 * step) % 3]);
        canvas->pixels[i] = gmm_key_pixel(
            vec3_scale(vec3_mix(vec3(grey, grey, grey), color, vivid), gain), p.a / 255.0F);
    }
}

void soften(const gmm_image *image, float amount) {
    gmm_pixel *old = gmm_copy(image->pixels, sizeof(gmm_pixel) * CANVAS_AREA);
    for (int i = CANVAS + 1; i < CANVAS_AREA - CANVAS - 1; i++) {
        gmm_vec3 sum = {0};
        float alpha = 0;
        for (int tap = 0; tap < 9; tap++) {
            gmm_pixel p = old[i + (tap / 3 - 1) * CANVAS + tap % 3 - 1];
            float weight = (tap == 4 ? 1 - amount * 0.75F : amount / (tap % 2 ? 8 : 16)) * p.a;
            sum = vec3_step(sum, gmm_key_rgb(p), weight), alpha += weight;
        }
        image->pixels[i] = gmm_key_pixel(vec3_scale(sum, 1 / GMM_MAX(alpha, 1e-3F)), alpha / 255);
    }
    free(old);
}

/* Hard alpha, perhaps in larger pixels. */
static void pixelate(const gmm_image *canvas, int size) {
    for (int i = CANVAS_AREA - 1; i >= 0; i--) {
        gmm_pixel p = *gmm_image_at(canvas, i % CANVAS / size * size, i / CANVAS / size * size);
        canvas->pixels[i] = (gmm_pixel){p.r, p.g, p.b, p.a > 127 ? 255 : 0};
    }
}

void paint_subject(const gmm_image *canvas, const sprite_list *sprites, float blurred) {
    bool drawn = chance(0.22F);
    gmm_image_fill(canvas, (gmm_pixel){0});
    if (drawn)
        draw(canvas);
    else
        place_sprite(canvas, &sprites->images[(int)between(0, (float)sprites->count)]);
    if (chance(drawn ? 0.14F : 0.03F))
        pixelate(canvas, drawn && chance(0.6F) ? 1 : (int)between(2, 6));
    else if (chance(drawn ? 0.5F : blurred))
        for (int pass = chance(0.7F) ? 1 : (int)between(2, 8); pass > 0; pass--)
            soften(canvas, between(0.1F, 1));
}
