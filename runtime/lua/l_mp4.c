/* H.264 films, which ffmpeg encodes from frames on a pipe. */
#include <stdio.h>

#include "glsl/draw.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "media/ffmpeg.h"

typedef struct {
    double fps, crf;
    gmm_hash encoder;
    int64_t first, count, image_count; /* of a shader's frames */
} mp4_options;

static bool start(gmm_ffmpeg *ffmpeg, const gmm_call *call, const gmm_sprite_info *first,
                  gmm_error *err) {
    const mp4_options *options = call->options;
    char size[32], fps[32], crf[32];
    snprintf(size, sizeof size, "%dx%d", first->width, first->height);
    snprintf(fps, sizeof fps, "%.15g", options->fps);
    snprintf(crf, sizeof crf, "%g", options->crf);
    /* x264's bytes depend on its thread count and on the CPU, unless it is told otherwise. */
    const char *const *arguments = GMM_NAMES(
        "-f", "rawvideo", "-pix_fmt", "rgba", "-s", size, "-r", fps, "-i", "pipe:0", "-vf",
        "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd", "-pix_fmt",
        "yuv420p", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
        "iec61966-2-1", "-c:v", "libx264", "-preset", "veryfast", "-crf", crf, "-threads", "4",
        "-x264-params", "cpu-independent=1", "-movflags", "+faststart", "-f", "mp4", "-y",
        GMM_FFMPEG_OUTPUT);
    const char *program = gmm_video_place(((gmm_session *)call->host)->video, options->encoder);
    return gmm_ffmpeg_start(ffmpeg, program, arguments, NULL, GMM_FFMPEG_TO_FILE, err);
}

/* H.264 has no alpha, so the frame goes over black. False once ffmpeg has stopped reading. */
static bool feed(gmm_ffmpeg *ffmpeg, const gmm_sprite *frame) {
    gmm_image from = gmm_sprite_layer(frame, 0), flat = from;
    flat.pixels = GMM_NEW(gmm_pixel, gmm_image_area(&flat));
    gmm_image_fill(&flat, (gmm_pixel){0, 0, 0, 255});
    gmm_image_blit(&flat, &from, 0, 0, GMM_BLIT_OVER);
    bool ok = gmm_ffmpeg_write(ffmpeg, flat.pixels, gmm_image_area(&flat) * sizeof(gmm_pixel));
    free(flat.pixels);
    return ok;
}

static bool finish(gmm_ffmpeg *ffmpeg, bool reading, gmm_buffer *file, gmm_error *err) {
    return gmm_ffmpeg_finish(ffmpeg, file, err) &&
           (reading || gmm_fail(err, "ffmpeg stopped before the last frame"));
}

static bool abandon(gmm_ffmpeg *ffmpeg) {
    gmm_ffmpeg_finish(ffmpeg, NULL, &(gmm_error){""});
    return false;
}

static bool run_mp4(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite_info *first = &gmm_step_summary(call->input_steps[0])->info;
    for (size_t i = 0; i < call->input_count; i++) {
        const gmm_sprite_info *info = &gmm_step_summary(call->input_steps[i])->info;
        if (!info->layer_count || info->width != first->width || info->height != first->height)
            return gmm_fail(err, "frame %zu of the MP4 is %dx%d, but the first is %dx%d", i + 1,
                            info->width, info->height, first->width, first->height);
    }
    gmm_ffmpeg ffmpeg;
    if (!start(&ffmpeg, call, first, err))
        return false;
    bool reading = true;
    for (size_t i = 0; reading && i < call->input_count; i++) {
        const gmm_value *frame = gmm_step_acquire(call->input_steps[i], err);
        if (!frame)
            return abandon(&ffmpeg);
        reading = feed(&ffmpeg, &frame->sprite);
        gmm_step_discard(call->input_steps[i]);
    }
    return finish(&ffmpeg, reading, &out->bytes, err);
}

/* ffmpeg encodes each frame while the next is drawn. The bytes are the first warning,
   if any, a NUL, and the file. */
static bool run_shader_mp4(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const mp4_options *options = call->options;
    gmm_ffmpeg ffmpeg;
    bool reading = true;
    for (int64_t i = 0; reading && i < options->count; i++) {
        gmm_value frame = {0};
        bool ok = gmm_gl_draw_steps(((gmm_session *)call->host)->gl, call->input_steps,
                                    (int)options->image_count, (int)(options->first + i), 0, &frame,
                                    err) &&
                  (i > 0 || start(&ffmpeg, call, &frame.sprite.info, err));
        reading = ok && feed(&ffmpeg, &frame.sprite);
        if (!out->bytes.size && frame.bytes.size)
            gmm_buffer_add(&out->bytes, frame.bytes.data, frame.bytes.size);
        gmm_value_free(&frame);
        if (!ok)
            return i > 0 && abandon(&ffmpeg);
    }
    gmm_buffer file = {0};
    bool ok = finish(&ffmpeg, reading, &file, err);
    gmm_buffer_add(&out->bytes, "", 1);
    gmm_buffer_add(&out->bytes, file.data, file.size);
    free(file.data);
    return ok;
}

static mp4_options check_options(lua_State *L) {
    mp4_options options = {gmm_check_number(L, 2, "fps", 0, GMM_FAR),
                           .crf = gmm_check_number(L, 3, "crf", 0, GMM_FAR)};
    options.encoder = gmm_find_ffmpeg(L);
    return options;
}

static int l_encode(lua_State *L) {
    static const gmm_kernel MP4 = {"mp4",           run_mp4,       .bytes = true,
                                   .streams = true, .waits = true, .unpinned = true};
    mp4_options options = check_options(L);
    size_t count = gmm_check_list(L, 1, "the frames", 1, 1 << 20);
    gmm_step **frames = gmm_check_steps(L, 1, &count);
    return gmm_push_step(
        L, (gmm_step_desc){&MP4, &options, sizeof options, frames, .input_count = count});
}

static int l_shader(lua_State *L) {
    static const gmm_kernel MP4 = {"shader mp4",    run_shader_mp4, .bytes = true,
                                   .streams = true, .waits = true,  .unpinned = true};
    mp4_options options = check_options(L);
    options.first = gmm_check_int(L, 4, "the first frame", 0, 1 << 30);
    options.count = gmm_check_int(L, 5, "frames", 1, 1 << 20);
    options.image_count = gmm_check_int(L, 6, "the image count", 0, INT32_MAX);
    size_t count;
    gmm_step **inputs = gmm_check_gl_inputs(L, 1, (int)options.image_count, &count);
    return gmm_push_step(
        L, (gmm_step_desc){&MP4, &options, sizeof options, inputs, .input_count = count});
}

int gmm_open_mp4(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"encode", l_encode}, {"shader", l_shader}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
