/* Damages pictures as JPEG and H.264 do. */
#include "training.h"

#include <jpeglib.h>

#include "image/sprite.h"
#include "media/decode.h"
#include "media/yuv.h"

void through_jpeg(const gmm_image *image, int quality, int across, int down) {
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

enum { HALF = CANVAS / 2, PLANES = CANVAS_AREA + 2 * HALF * HALF };

/* The weights of four pixels round a pair: its mean; a wider filter, as ffmpeg's is down a column;
   and one centred on the left pixel, as a camera's is along a row. */
static const float FILTERS[][4] = {
    {0, 0.5F, 0.5F, 0}, {0.06F, 0.44F, 0.44F, 0.06F}, {0.25F, 0.5F, 0.25F, 0}};

static float luma_of(gmm_vec3 color, gmm_yuv_format format) {
    return vec3_dot(color, vec3(format.red, 1 - format.red - format.blue, format.blue));
}

static void to_planes(uint8_t *to, const gmm_pixel *frame, gmm_yuv_format format,
                      const float *across, const float *down) {
    for (int i = 0; i < CANVAS_AREA; i++)
        to[i] = (uint8_t)(16.5F + luma_of(gmm_key_rgb(frame[i]), format) * (219.0F / 255));
    for (int i = 0; i < HALF * HALF; i++) {
        gmm_vec3 color = {0};
        for (int tap = 0; tap < 16; tap++) {
            int x = GMM_CLAMP(i % HALF * 2 + tap % 4 - 1, 0, CANVAS - 1);
            int y = GMM_CLAMP(i / HALF * 2 + tap / 4 - 1, 0, CANVAS - 1);
            float weight = across[tap % 4] * down[tap / 4];
            if (weight > 0)
                color = vec3_step(color, gmm_key_rgb(frame[y * CANVAS + x]), weight);
        }
        float luma = luma_of(color, format), scale = 112.0F / 255;
        to[CANVAS_AREA + i] = (uint8_t)(128.5F + (color.z - luma) * scale / (1 - format.blue));
        to[CANVAS_AREA + HALF * HALF + i] =
            (uint8_t)(128.5F + (color.x - luma) * scale / (1 - format.red));
    }
}

void through_h264(gmm_pixel *frames, int count, int shot, int name) {
    static const char *const PRESETS[] = {"medium", "medium", "fast", "veryfast", "ultrafast"};
    static const gmm_yuv_format FORMATS[] = {{0.299F, 0.114F, 0}, {0.2126F, 0.0722F, 0}};
    gmm_yuv_format *formats = GMM_NEW(gmm_yuv_format, count);
    uint8_t *planes = gmm_alloc(count, PLANES);
    for (int first = 0; first < count; first += shot) {
        gmm_yuv_format format = FORMATS[chance(0.45F)];
        int across = chance(0.25F) ? 2 : chance(0.5F), down = chance(0.7F);
        for (int i = first; i < first + shot; i++)
            to_planes(planes + (size_t)i * PLANES, frames + (size_t)i * CANVAS_AREA,
                      formats[i] = format, FILTERS[across], FILTERS[down]);
    }
    const char *preset = PRESETS[name % GMM_COUNT(PRESETS)];
    char *path = gmm_format("%d.yuv", name);
    char *command = gmm_format(
        "ffmpeg -v error -f rawvideo -pix_fmt yuv420p -s %dx%d -i %s -threads 1 -preset %s -crf %d "
        "-x264-params cpu-independent=1:scenecut=0:b-adapt=0:keyint=%d -f h264 - | "
        "ffmpeg -v error -threads 1 -f h264 -i - -f rawvideo -",
        CANVAS, CANVAS, path, preset, (int)between(12, 25), shot);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(planes, PLANES, count, file) != (size_t)count || fclose(file))
        abort();
    FILE *pipe = popen(command, "r");
    if (!pipe || fread(planes, PLANES, count, pipe) != (size_t)count || pclose(pipe) ||
        remove(path))
        abort();
    for (size_t i = 0; i < (size_t)count; i++)
        GMM_SIMD_CALL(gmm_yuv_convert)
    (&(gmm_image){CANVAS, CANVAS, frames + i * CANVAS_AREA}, planes + i * PLANES, formats[i]);
    free(command);
    free(path);
    free(planes);
    free(formats);
}
