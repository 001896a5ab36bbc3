#include "media/video.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "media/ffmpeg.h"

enum { MAX_RECENT = 12 };

/* Playlists are not among the formats, since they name other files. */
#define INPUT(source)                                                                              \
    "-xerror", "-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,gif,avi", "-i",   \
        (source)->url, "-map", "0:v:0", "-vsync", "passthrough"

struct gmm_video_reader {
    pthread_mutex_t lock;
    gmm_video_stream stream;
    gmm_ffmpeg ffmpeg;
    bool running;
    int next, recent_count;
    gmm_pixel *recent[MAX_RECENT]; /* by position, modulo their count */
};

/* Reads ffmpeg's framecrc listing: "#name 0: value" lines, then "0, dts, pts, ..." for each frame.
 */
static void read_listing(FILE *listing, gmm_video_info *info) {
    double tick = 0, first = 0, last = 0;
    for (char line[256], *rest; fgets(line, sizeof line, listing);) {
        if (strncmp(line, "#tb 0:", 6) == 0) {
            tick = strtod(line + 6, &rest);
            tick /= strtod(rest + 1, NULL);
        } else if (strncmp(line, "#dimensions 0:", 14) == 0) {
            info->width = (int)strtol(line + 14, &rest, 10);
            info->height = (int)strtol(rest + 1, NULL, 10);
        } else if (strncmp(line, "0,", 2) == 0) {
            last = strtod(line + 2, NULL);
            first = info->frames++ ? first : last;
            if (info->frames > GMM_VIDEO_MAX_FRAMES)
                break;
        }
    }
    info->fps = last > first ? (float)((info->frames - 1) / ((last - first) * tick)) : 10;
}

bool gmm_video_scan(const gmm_video_source *source, gmm_video_info *info, gmm_error *err) {
    const char *const arguments[] = {INPUT(source), "-c:v", "wrapped_avframe", "-f", "framecrc",
                                     "pipe:1",      NULL};
    gmm_ffmpeg ffmpeg;
    if (!gmm_ffmpeg_start(&ffmpeg, source->program, arguments, err))
        return false;
    *info = (gmm_video_info){0};
    FILE *listing = fdopen(fcntl(ffmpeg.stream, F_DUPFD_CLOEXEC, 0), "r");
    if (listing) {
        read_listing(listing, info);
        fclose(listing);
    }
    /* For a WebM that stops short, ffmpeg complains and then reports success. */
    bool complained = lseek(ffmpeg.log, 0, SEEK_END) > 0;
    bool finished = gmm_ffmpeg_finish(&ffmpeg, NULL, err);
    if (info->frames > GMM_VIDEO_MAX_FRAMES)
        return gmm_fail(err, "the limit on a clip is %d frames", GMM_VIDEO_MAX_FRAMES);
    if (!info->frames)
        return gmm_fail(err, "this is not an MP4, MOV, WebM, AVI or GIF clip, or it is truncated");
    if (complained || !finished)
        return gmm_fail(err, "the clip is truncated or damaged; %d frames could be read",
                        info->frames);
    return gmm_image_check_size(info->width, info->height, err);
}

gmm_video_reader *gmm_video_reader_create(int threads) {
    gmm_video_reader *reader = GMM_NEW(gmm_video_reader, 1);
    pthread_mutex_init(&reader->lock, NULL);
    reader->recent_count = GMM_MIN(threads + 1, MAX_RECENT);
    return reader;
}

static void stop(gmm_video_reader *reader) {
    gmm_error killed;
    if (reader->running) {
        kill(reader->ffmpeg.process, SIGKILL);
        gmm_ffmpeg_finish(&reader->ffmpeg, NULL, &killed);
    }
    reader->running = false;
}

void gmm_video_reader_destroy(gmm_video_reader *reader) {
    if (!reader)
        return;
    stop(reader);
    for (int i = 0; i < reader->recent_count; i++)
        free(reader->recent[i]);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}

static size_t frame_size(const gmm_video_stream *stream) {
    return (size_t)stream->width * stream->height * sizeof(gmm_pixel);
}

static bool start(gmm_video_reader *reader, const gmm_video_stream *stream, gmm_error *err) {
    stop(reader);
    char chosen[GMM_VIDEO_MAX_PICKS * 16] = "1";
    for (int i = 0, length = 0; i < stream->pick_count; i++)
        length += snprintf(chosen + length, sizeof chosen - length, "+eq(n,%d)", stream->picks[i]);
    int kept = 1000 - 2 * stream->inset;
    char *filter = gmm_format("select='%s',crop=iw*%d/1000:ih*%d/1000:exact=1,"
                              "scale=%d:%d:flags=bicubic+accurate_rnd+full_chroma_int,format=rgba",
                              chosen, kept, kept, stream->width, stream->height);
    const char *const arguments[] = {
        INPUT(&stream->source), "-vf", filter, "-f", "rawvideo", "pipe:1", NULL};
    reader->running = gmm_ffmpeg_start(&reader->ffmpeg, stream->source.program, arguments, err);
    free(filter);
    if (reader->running)
        fcntl(reader->ffmpeg.stream, F_SETPIPE_SZ, 1 << 20);
    reader->stream = *stream;
    reader->next = 0;
    for (int i = 0; i < reader->recent_count; i++)
        reader->recent[i] = gmm_realloc(reader->recent[i], frame_size(stream), 1);
    return reader->running;
}

static bool advance(gmm_video_reader *reader, gmm_error *err) {
    char *frame = (char *)reader->recent[reader->next % reader->recent_count];
    for (size_t done = 0, size = frame_size(&reader->stream); done < size;) {
        ssize_t count = read(reader->ffmpeg.stream, frame + done, size - done);
        if (count <= 0) {
            reader->running = false;
            return gmm_ffmpeg_finish(&reader->ffmpeg, NULL, err) &&
                   gmm_fail(err, "the clip ended early");
        }
        done += (size_t)count;
    }
    reader->next++;
    return true;
}

bool gmm_video_read(gmm_video_reader *reader, const gmm_video_stream *stream, int position,
                    gmm_pixel *pixels, gmm_error *err) {
    pthread_mutex_lock(&reader->lock);
    bool ok = (reader->running && memcmp(&reader->stream, stream, sizeof *stream) == 0 &&
               position >= reader->next - reader->recent_count) ||
              start(reader, stream, err);
    while (ok && reader->next <= position)
        ok = advance(reader, err);
    if (ok)
        memcpy(pixels, reader->recent[position % reader->recent_count], frame_size(stream));
    pthread_mutex_unlock(&reader->lock);
    return ok;
}
