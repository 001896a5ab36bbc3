/* Puts subjects over screens, damages them as cameras and codecs do, and keys them roughly. */
#include "training.h"

#include <jpeglib.h>
#include <string.h>

#include "image/sprite.h"
#include "media/decode.h"

enum { FRAMES = 4, KEYED_FRAME = 2 }; /* of each subject in a clip */

static gmm_vec3 any_screen(void) {
    float off = chance(0.5F) ? between(0, 6) : between(0, 70), full = 255 - off * between(0, 1);
    float low = off * between(0, 1), other = off * between(0, 1);
    if (chance(0.08F))
        return chance(0.6F) ? vec3(low, other + between(0, 60), full)
                            : vec3(between(0, 200), between(170, 230), between(10, 90));
    return chance(0.55F) ? vec3(low, full, other) : vec3(full, low, full - other / 2);
}

typedef struct {
    gmm_vec3 top, bottom;
    float noise, sharpening;
    bool grey_noise;
} setting;

static setting any_setting(float noisy, bool white) {
    gmm_vec3 top =
        white ? vec3_scale(vec3(255, 255, 255), GMM_MIN(between(0.9F, 1.1F), 1)) : any_screen();
    float dimmest = white ? 0.88F : 0.65F;
    return (setting){top, vec3_scale(top, chance(0.55F) ? 1 : between(dimmest, 1)),
                     chance(noisy) ? between(1, 3) * between(1, 3.5F) : 0,
                     chance(0.08F) ? between(0.2F, 1) : 0, chance(0.25F)};
}

static float bell(void) {
    return between(-1, 1) + between(-1, 1) + between(-1, 1);
}

static void composite(const gmm_image *to, const gmm_image *subject, const setting *s, int shift) {
    for (int i = 0; i < CANVAS_AREA; i++) {
        gmm_pixel p = subject->pixels[GMM_CLAMP(i + shift, 0, CANVAS_AREA - 1)];
        gmm_vec3 c = vec3_mix(s->top, s->bottom, (float)i / CANVAS_AREA);
        c = vec3_mix(c, gmm_key_rgb(p), p.a / 255.0F);
        if (s->noise > 0) {
            float grey = bell();
            c = vec3_step(c, s->grey_noise ? vec3(grey, grey, grey) : vec3(grey, bell(), bell()),
                          s->noise);
        }
        to->pixels[i] =
            (gmm_pixel){gmm_byte(c.x / 255), gmm_byte(c.y / 255), gmm_byte(c.z / 255), 255};
    }
    if (s->sharpening > 0)
        soften(to, -s->sharpening);
}

static void compress(const gmm_image *image, int quality, int across, int down) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = image->width, jpeg.image_height = image->height;
    jpeg.input_components = 4, jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg.comp_info[0].h_samp_factor = across, jpeg.comp_info[0].v_samp_factor = down;
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < image->height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){(JSAMPROW)gmm_image_at(image, 0, y)}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    gmm_sprite decoded = {0};
    if (!gmm_jpeg_decode(&decoded, &(gmm_picture_file){bytes, size, NULL}, &(gmm_error){0}))
        abort();
    gmm_image layer = gmm_sprite_layer(&decoded, 0);
    gmm_image_blit(image, &layer, 0, 0, GMM_BLIT_COPY);
    gmm_sprite_free(&decoded);
    free(bytes);
}

static void photograph(const gmm_image *to, const gmm_image *subject, bool smeared) {
    bool lossless = !smeared && chance(0.45F), full_color = !smeared && chance(0.8F);
    setting s = any_setting(lossless ? 1 : 0.15F, !smeared && chance(full_color ? 0.08F : 0.6F));
    composite(to, subject, &s, 0);
    if (!lossless)
        compress(to, (int)(chance(0.85F) ? between(73, 96) : between(55, 75)), 2 - full_color,
                 full_color || chance(0.04F) ? 1 : 2);
}

/* Through H.264 and back, in place. */
static void film(gmm_pixel *frames, size_t count) {
    const char *matrix = chance(0.6F) ? "bt601" : "bt709";
    char *command = gmm_format(
        "ffmpeg -v error -f rawvideo -pix_fmt rgba -s %dx%d -i clip.rgba -threads 1 -vf "
        "scale=out_color_matrix=%s,format=yuv420p -preset %s -crf %d -f h264 - | ffmpeg -v error "
        "-threads 1 -f h264 -i - -vf scale=in_color_matrix=%s:flags=%s,format=rgba -f rawvideo -",
        CANVAS, CANVAS, matrix, chance(0.7F) ? "faster" : "ultrafast", (int)between(15, 26), matrix,
        chance(0.25F) ? "bicubic" : "bicubic+accurate_rnd+full_chroma_int");
    FILE *file = fopen("clip.rgba", "wb");
    if (!file || fwrite(frames, sizeof *frames, count, file) != count || fclose(file))
        abort();
    FILE *pipe = popen(command, "r");
    if (!pipe || fread(frames, sizeof *frames, count, pipe) != count || pclose(pipe))
        abort();
    free(command);
}

static bool make_example(example *e, const gmm_image *seen, const gmm_image *truth) {
    static gmm_pixel keyed[CANVAS_AREA];
    gmm_key_desc desc = {.despill = 1, .soft = GMM_KEY_FITTED_SOFT, .holes = GMM_KEY_YES};
    gmm_keying k = {seen, &(gmm_image){CANVAS, CANVAS, keyed}, .desc = &desc};
    if (!gmm_key_roughly(&k, NULL, &(gmm_error){0}))
        return false;
    gmm_band band = GMM_SIMD_CALL(gmm_band_find)(&k);
    bool usable = gmm_key_is_degraded(&k) && band.count > 100;
    if (usable) {
        GMM_SIMD_CALL(gmm_band_describe)(&k, &band, 1, band.count + 1);
        *e = (example){band, gmm_alloc(band.count + 1, sizeof *e->wanted)};
        gmm_vec3 hue = gmm_net_hue(&k.screen);
        for (int i = 1; i <= band.count; i++) {
            gmm_pixel p = *gmm_image_at(truth, band.places[i].x, band.places[i].y);
            gmm_vec3 miss = gmm_key_to_yuv(vec3_sub(gmm_key_rgb(p), gmm_key_rgb(band.rough[i])));
            miss = vec3_scale(miss, 1.0F / GMM_NET_COLOR_UNIT);
            float wanted[] = {p.a / 255.0F, miss.x, miss.y * hue.y + miss.z * hue.z,
                              miss.z * hue.y - miss.y * hue.z};
            memcpy(e->wanted[i], wanted, sizeof wanted);
        }
    } else {
        gmm_band_free(&band);
    }
    gmm_keying_free(&k);
    return usable;
}

static gmm_image canvas_at(gmm_pixel *pixels, int index) {
    return (gmm_image){CANVAS, CANVAS, pixels + (size_t)index * CANVAS_AREA};
}

int make_examples(example *examples, const sprite_list *sprites, damage_kind damage) {
    static gmm_pixel subjects[EXAMPLES_AT_ONCE * CANVAS_AREA];
    static gmm_pixel frames[EXAMPLES_AT_ONCE * FRAMES * CANVAS_AREA];
    for (int i = 0; i < EXAMPLES_AT_ONCE; i++) {
        gmm_image subject = canvas_at(subjects, i),
                  still = canvas_at(frames, i * FRAMES + KEYED_FRAME);
        paint_subject(&subject, sprites);
        if (damage != FILMED) {
            photograph(&still, &subject, damage == SMEARED);
            continue;
        }
        setting s = any_setting(0.1F, false);
        int motion = chance(0.3F) ? 0 : (int)between(-4, 4) + CANVAS * (int)between(-3, 3);
        for (int j = 0; j < FRAMES; j++) {
            gmm_image frame = canvas_at(frames, i * FRAMES + j);
            composite(&frame, &subject, &s, (j - KEYED_FRAME) * motion);
        }
    }
    if (damage == FILMED)
        film(frames, GMM_COUNT(frames));
    int count = 0;
    for (int i = 0; i < EXAMPLES_AT_ONCE; i++) {
        int at = i * FRAMES + KEYED_FRAME;
        gmm_image subject = canvas_at(subjects, i), seen = canvas_at(frames, at);
        count += make_example(examples + count, &seen, &subject);
    }
    return count;
}
