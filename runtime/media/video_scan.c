/* What a clip holds, from what ffmpeg says while it decodes all of it. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "media/video.h"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The number that follows the label, which may be a fraction; 0 if there is none. */
static double number_after(const char *text, const char *label) {
    const char *at = strstr(text, label);
    if (!at)
        return 0;
    char *rest;
    double number = strtod(at + strlen(label), &rest);
    return *rest == '/' ? number / fmax(strtod(rest + 1, NULL), 1) : number;
}

/* Pixels that are not square are stretched, never squeezed, as browsers do it. */
static void make_square(gmm_video_info *info, double aspect) {
    int width = (int)fmin(info->width * fmax(aspect, 1) + 0.5, INT32_MAX);
    int height = (int)fmin(info->height / (aspect > 0 ? fmin(aspect, 1) : 1) + 0.5, INT32_MAX);
    info->stretched = width != info->width || height != info->height;
    info->width = width, info->height = height;
}

/* Reads ffmpeg's framecrc listing: "#name STREAM: value" lines, then "STREAM, dts, pts, duration,
   ...". Stream 0 is the frames. Stream 1 is the packets, which alone say how long the last lasts.
   Returns the pixels' aspect. */
static double read_listing(FILE *listing, gmm_video_info *info, gmm_buffer *times) {
    double tick = 0, time = 0, last = 0, aspect = 0;
    for (char line[256], *rest;
         info->frames <= GMM_VIDEO_MAX_FRAMES && fgets(line, sizeof line, listing);) {
        tick += number_after(line, "#tb 1:");
        aspect += number_after(line, "#sar 0:");
        if (starts_with(line, "#dimensions 0:")) {
            info->width = (int)strtol(line + 14, &rest, 10);
            info->height = (int)strtol(rest + 1, NULL, 10);
        } else if (starts_with(line, "0,")) {
            time = strtod(line + 2, NULL) / 1e6;
            gmm_buffer_add(times, &time, sizeof time);
            info->frames++;
        } else if (starts_with(line, "1,")) {
            rest = line + 1;
            for (int column = 0; column < 3 && *rest; column++)
                last = strtod(rest + 1, &rest) * tick;
        }
    }
    time += last;
    gmm_buffer_add(times, &time, sizeof time);
    return aspect;
}

/* What follows a log line's "[name @ address] " parts, which text from the file cannot precede. */
static const char *after_names(const char *line) {
    for (int length = 1; length; line += length) {
        length = 0;
        sscanf(line, "[%*[^] ] @ %*[^]]] %n", &length);
    }
    return line;
}

typedef struct {
    bool complained;     /* for a WebM that stops short, ffmpeg does so and then reports success */
    bool outdated;       /* it does not know an option */
    bool chosen, within; /* the picture's stream has been listed; its details follow */
    bool alpha, turned, dolby_only, theora;
    int first_frames; /* the count starts again when the size or format changes */
    double content_peak, display_peak;
    gmm_video_decoder decoder;
    gmm_video_tags tags;
} findings;

static void note_peak(findings *found, const char *text) {
    found->content_peak = fmax(found->content_peak, number_after(text, "MaxCLL="));
    found->display_peak = fmax(found->display_peak, number_after(text, "max_luminance="));
}

static void read_frame_line(findings *found, gmm_video_info *info, const char *text) {
    found->first_frames += strstr(text, " fmt:") != NULL;
    if (found->first_frames > 1)
        return;
    info->planar |= strstr(text, " fmt:yuv420p ") || strstr(text, " fmt:yuvj420p ");
    info->interlaced |= strstr(text, " i:T ") || strstr(text, " i:B ");
    note_peak(found, text);
    const char *tags = strstr(text, "color_range:");
    if (tags)
        sscanf(tags, "color_range:%23s color_space:%23s color_primaries:%23s color_trc:%23s",
               found->tags.range, found->tags.matrix, found->tags.primaries, found->tags.curve);
}

static void read_stream_line(findings *found, gmm_video_info *info, const char *text) {
    if (starts_with(text, "[info]   Stream #0:")) {
        info->has_sound |= strstr(text, ": Audio: ") != NULL;
        found->within =
            !found->chosen && strstr(text, ": Video: ") && !strstr(text, "(attached pic)");
        found->chosen |= found->within;
        found->theora |= found->within && strstr(text, ": Video: theora");
        if (found->within && strstr(text, ": Video: vp"))
            found->decoder =
                strstr(text, ": Video: vp9") ? GMM_VIDEO_VP9_ALPHA : GMM_VIDEO_VP8_ALPHA;
    } else if (found->within) {
        found->alpha |=
            (strstr(text, "  alpha_mode ") || strstr(text, "  ALPHA_MODE ")) && strstr(text, ": 1");
        found->turned |= lround(number_after(text, "  displaymatrix: rotation of ")) % 180 != 0;
        found->dolby_only |= strstr(text, "  DOVI config") && strstr(text, "compatibility id: 0") &&
                             number_after(text, "el flag: ") == 0;
        note_peak(found, text);
    }
}

static findings read_log(int fd, gmm_video_info *info) {
    findings found = {0};
    gmm_buffer log = {0};
    gmm_file_read_open(fd, gmm_fd_status(fd).size, &log);
    for (size_t at = 0, length; at < log.size; at += length + 1) {
        char *line = (char *)log.data + at;
        length = strcspn(line, "\n");
        line[length] = 0;
        const char *text = after_names(line);
        found.outdated |= !at && strstr(text, "Unrecognized option");
        found.complained |= starts_with(text, "[error]") || starts_with(text, "[fatal]");
        (starts_with(line, "[Parsed_showinfo") ? read_frame_line : read_stream_line)(&found, info,
                                                                                     text);
    }
    free(log.data);
    info->decoder = found.alpha ? found.decoder : GMM_VIDEO_ANY_DECODER;
    info->changes = found.first_frames > 1;
    info->color.peak = (float)(found.content_peak > 0 ? found.content_peak : found.display_peak);
    return found;
}

bool gmm_video_scan(const gmm_video_input *input, gmm_video_info *info, gmm_buffer *times,
                    gmm_error *err) {
    const char *const arguments[] = {
        "-v",
        "level+info",
        "-nostats",
        "-skip_loop_filter",
        "all",
        GMM_VIDEO_PICTURES(input),
        "-filter:0",
        "split[all][first];[first]select='eq(n,0)',showinfo,nullsink;[all]null",
        "-c:0",
        "wrapped_avframe",
        "-enc_time_base:0",
        "1/1000000",
        "-map",
        "0:V:0",
        "-c:1",
        "copy",
        "-f",
        "framecrc",
        "pipe:1",
        NULL};
    gmm_ffmpeg ffmpeg;
    if (!gmm_ffmpeg_start(&ffmpeg, input->program, arguments, input->content, GMM_FFMPEG_TO_PIPE,
                          err))
        return false;
    *info = (gmm_video_info){0};
    FILE *listing = gmm_fd_stream(gmm_fd_duplicate(ffmpeg.output), "rb");
    int log = gmm_fd_duplicate(ffmpeg.log);
    if (!listing || log < 0)
        abort(); /* out of memory or of descriptors */
    double aspect = read_listing(listing, info, times);
    fclose(listing);
    bool finished = gmm_ffmpeg_finish(&ffmpeg, NULL, err);
    findings found = read_log(log, info);
    gmm_fd_close(log);
    if (info->frames > GMM_VIDEO_MAX_FRAMES)
        return gmm_fail(err, "the limit on a clip is %d frames", GMM_VIDEO_MAX_FRAMES);
    if (found.outdated)
        return gmm_fail(err, "%s is too old: clips need ffmpeg 5.1 or later", input->program);
    if (!info->frames)
        return gmm_fail(err,
                        "this is not an MP4, MOV, WebM, AVI, Ogg or GIF clip, or it is truncated");
    if (found.complained || !finished)
        return gmm_fail(err, "the clip is truncated or damaged; %d frames could be read",
                        info->frames);
    if (found.dolby_only)
        return gmm_fail(err, "only a Dolby Vision player can show this clip's colours; export it "
                             "as HLG, HDR10 or BT.709");
    int stored_height = found.turned ? info->width : info->height;
    make_square(info, aspect);
    if (found.theora) /* it has only BT.601's matrix, so encoders leave it unsaid */
        strcpy(found.tags.matrix, "bt470bg");
    return gmm_video_color_from_tags(&info->color, &found.tags, stored_height, err) &&
           gmm_image_check_size(info->width, info->height, err);
}
