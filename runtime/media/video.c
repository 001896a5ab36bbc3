#include "media/video.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/file.h"

enum { MAX_RECENT = 16, MAX_OPEN = 8, STARTS_BEFORE_SPILLING = 3 };
static const size_t SPILL_BYTES = (size_t)2 << 30;

/* One stream's ffmpeg, and the frames that it last sent. */
typedef struct {
    gmm_ffmpeg ffmpeg;
    bool running;
    int starts, next, spill_count;
    size_t frame_size;
    uint8_t *recent; /* as piped; by position, modulo their count. Then room for one more */
    int spill;       /* a file that holds many more in the same way, or negative */
    gmm_video_transform *transform;
} pipeline;

struct gmm_video_reader {
    pthread_mutex_t lock;
    int recent_count;
    gmm_map by_stream;
    GMM_LIST(pipeline *) pipelines; /* in the order they were first wanted */
    gmm_ffmpeg expected;            /* started before any stream asked for it, if is_expecting */
    gmm_video_source expected_source;
    bool is_expecting;
    pthread_mutex_t places_lock;
    gmm_map places;
    GMM_LIST(char *) texts;
};

gmm_video_reader *gmm_video_reader_create(int threads) {
    gmm_video_reader *reader = GMM_NEW(gmm_video_reader, 1);
    pthread_mutex_init(&reader->lock, NULL);
    pthread_mutex_init(&reader->places_lock, NULL);
    reader->recent_count = GMM_MIN(threads + 4, MAX_RECENT);
    return reader;
}

void gmm_video_set_place(gmm_video_reader *reader, gmm_hash content, const char *place) {
    pthread_mutex_lock(&reader->places_lock);
    char *known = gmm_map_get(&reader->places, content);
    if (!known || strcmp(known, place) != 0) {
        known = gmm_format("%s", place);
        GMM_PUSH(reader->texts, known);
        gmm_map_set(&reader->places, content, known);
    }
    pthread_mutex_unlock(&reader->places_lock);
}

const char *gmm_video_place(gmm_video_reader *reader, gmm_hash content) {
    pthread_mutex_lock(&reader->places_lock);
    const char *place = gmm_map_get(&reader->places, content);
    pthread_mutex_unlock(&reader->places_lock);
    return place;
}

gmm_video_input gmm_video_locate(gmm_video_reader *reader, const gmm_video_source *source,
                                 const gmm_buffer *content) {
    const char *url = content ? GMM_FFMPEG_INPUT : gmm_video_place(reader, source->clip);
    return (gmm_video_input){gmm_video_place(reader, source->ffmpeg), url, content};
}

static void stop_spilling(pipeline *line) {
    gmm_fd_close(line->spill);
    line->spill = -1;
}

static void end_process(gmm_ffmpeg *ffmpeg, bool *running) {
    gmm_error killed;
    if (*running) {
        gmm_process_kill(ffmpeg->process);
        gmm_ffmpeg_finish(ffmpeg, NULL, &killed);
    }
    *running = false;
}

static void stop(pipeline *line) {
    end_process(&line->ffmpeg, &line->running);
    stop_spilling(line);
    free(line->recent);
    line->recent = NULL;
}

void gmm_video_reader_destroy(gmm_video_reader *reader) {
    if (!reader)
        return;
    end_process(&reader->expected, &reader->is_expecting);
    for (size_t i = 0; i < reader->pipelines.count; i++) {
        stop(reader->pipelines.items[i]);
        free(reader->pipelines.items[i]->transform);
        free(reader->pipelines.items[i]);
    }
    for (size_t i = 0; i < reader->texts.count; i++)
        free(reader->texts.items[i]);
    free(reader->texts.items);
    gmm_map_free(&reader->places);
    pthread_mutex_destroy(&reader->places_lock);
    free(reader->pipelines.items);
    gmm_map_free(&reader->by_stream);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}

/* Planes are a third of the bytes to pipe, and gmm converts them ten times as fast as ffmpeg does
   at the same quality. */
static bool is_planar(const gmm_video_stream *stream) {
    const gmm_video_info *info = &stream->info;
    return info->planar && !gmm_video_is_hdr(&info->color) && !info->decoder && !stream->inset &&
           stream->width == info->width && stream->height == info->height;
}

static size_t frame_size(const gmm_video_stream *stream) {
    size_t depth = gmm_video_is_hdr(&stream->info.color) ? 2 : 1;
    return is_planar(stream) ? gmm_yuv_size(stream->width, stream->height)
                             : (size_t)stream->width * stream->height * 4 * depth;
}

static char *filters(const gmm_video_stream *stream) {
    char chosen[GMM_VIDEO_MAX_PICKS * 16] = "1";
    for (int i = 0, length = 0; i < stream->pick_count; i++)
        length += snprintf(chosen + length, sizeof chosen - length, "+eq(n,%d)", stream->picks[i]);
    const char *whole = stream->info.interlaced ? "bwdif=mode=send_frame:deint=interlaced," : "";
    if (is_planar(stream) && stream->info.stretched)
        return gmm_format("%sselect='%s',scale=%d:%d", whole, chosen, stream->width,
                          stream->height);
    if (is_planar(stream))
        return gmm_format("%sselect='%s'", whole, chosen);
    const gmm_video_color *color = &stream->info.color;
    int kept = 1000 - 2 * stream->inset;
    return gmm_format(
        "%sselect='%s',crop=iw*%d/1000:ih*%d/1000:exact=1,"
        "scale=%d:%d:flags=bicubic+accurate_rnd+full_chroma_int:"
        "in_color_matrix=%s:out_color_matrix=%s%s",
        whole, chosen, kept, kept, stream->width, stream->height, color->matrix, color->matrix,
        gmm_video_is_hdr(color) ? ":out_range=tv,format=yuva444p16le" : ",format=rgba");
}

/* Clips are mostly read one after another. One that was wanted again is read beside others. */
static void stop_others(const gmm_video_reader *reader) {
    for (size_t i = reader->pipelines.count, open = 0; i-- > 0;) {
        pipeline *line = reader->pipelines.items[i];
        if (line->starts < 2 || (line->running && ++open >= MAX_OPEN))
            stop(line);
    }
}

/* Direct output writes a frame at once, and not in pieces that each wake the reader. */
static bool launch(gmm_ffmpeg *ffmpeg, gmm_video_reader *reader, const gmm_video_stream *stream,
                   const gmm_buffer *content, gmm_error *err) {
    gmm_video_input input = gmm_video_locate(reader, &stream->source, content);
    char *filter = filters(stream);
    const char *decoder = stream->info.decoder == GMM_VIDEO_VP9_ALPHA ? "libvpx-vp9" : "libvpx";
    const char *const arguments[] = {"-c:v",   decoder, GMM_VIDEO_PICTURES(&input),
                                     "-vf",    filter,  "-avioflags",
                                     "direct", "-f",    "rawvideo",
                                     "pipe:1", NULL};
    bool ok = gmm_ffmpeg_start(ffmpeg, input.program, arguments + (stream->info.decoder ? 0 : 2),
                               content, GMM_FFMPEG_TO_PIPE, err);
    free(filter);
    return ok;
}

void gmm_video_expect(gmm_video_reader *reader, const gmm_video_source *source) {
    gmm_error ignored; /* the scan will meet it too */
    gmm_video_stream as_stored = {*source, .info.planar = true};
    pthread_mutex_lock(&reader->lock);
    end_process(&reader->expected, &reader->is_expecting);
    reader->is_expecting = launch(&reader->expected, reader, &as_stored, NULL, &ignored);
    reader->expected_source = *source;
    pthread_mutex_unlock(&reader->lock);
}

static bool was_expected(const gmm_video_reader *reader, const gmm_video_stream *stream) {
    return reader->is_expecting && is_planar(stream) && !stream->pick_count &&
           !stream->info.stretched && !stream->info.interlaced &&
           memcmp(&reader->expected_source, &stream->source, sizeof stream->source) == 0;
}

static bool start(gmm_video_reader *reader, pipeline *line, const gmm_video_stream *stream,
                  const gmm_buffer *content, gmm_error *err) {
    stop(line);
    stop_others(reader);
    line->running = was_expected(reader, stream);
    if (line->running)
        line->ffmpeg = reader->expected, reader->is_expecting = false;
    end_process(&reader->expected, &reader->is_expecting);
    line->running = line->running || launch(&line->ffmpeg, reader, stream, content, err);
    if (!line->running)
        return false;
    line->next = 0;
    line->recent = gmm_realloc(NULL, reader->recent_count + 1, line->frame_size);
    /* Frames that are wanted out of order would otherwise each cost all those before them. */
    if (++line->starts >= STARTS_BEFORE_SPILLING)
        line->spill = gmm_fd_open_nameless(false);
    return true;
}

static int64_t spill_offset(const pipeline *line, int position) {
    return position % line->spill_count * (int64_t)line->frame_size;
}

static bool advance(pipeline *line, uint8_t *frame, gmm_error *err) {
    if (gmm_fd_read(line->ffmpeg.output, frame, line->frame_size, GMM_NEXT) != 0) {
        line->running = false;
        return gmm_ffmpeg_finish(&line->ffmpeg, NULL, err) && gmm_fail(err, "the clip ended early");
    }
    if (line->spill >= 0 &&
        gmm_fd_write(line->spill, frame, line->frame_size, spill_offset(line, line->next)) != 0)
        stop_spilling(line);
    line->next++;
    return true;
}

static pipeline *pipeline_of(gmm_video_reader *reader, const gmm_video_stream *stream) {
    gmm_hash identity = gmm_hash_bytes(stream, sizeof *stream);
    pipeline *line = gmm_map_get(&reader->by_stream, identity);
    if (!line) {
        line = GMM_NEW(pipeline, 1);
        *line = (pipeline){.frame_size = frame_size(stream), .spill = -1};
        line->spill_count = (int)GMM_MIN(SPILL_BYTES / line->frame_size, GMM_VIDEO_MAX_FRAMES);
        line->transform = gmm_video_transform_create(&stream->info.color);
        gmm_map_set(&reader->by_stream, identity, line);
        GMM_PUSH(reader->pipelines, line);
    }
    return line;
}

/* The frame as it was piped, or NULL on failure. */
static const uint8_t *fetch(gmm_video_reader *reader, pipeline *line,
                            const gmm_video_stream *stream, const gmm_buffer *content, int position,
                            gmm_error *err) {
    int count = reader->recent_count, behind = line->next - position;
    if (line->running && behind > count && line->spill >= 0 && behind <= line->spill_count) {
        uint8_t *spare = line->recent + count * line->frame_size;
        if (gmm_fd_read(line->spill, spare, line->frame_size, spill_offset(line, position)) == 0)
            return spare;
    }
    bool ok = (line->running && behind <= count) || start(reader, line, stream, content, err);
    while (ok && line->next <= position)
        ok = advance(line, line->recent + line->next % count * line->frame_size, err);
    return ok ? line->recent + position % count * line->frame_size : NULL;
}

bool gmm_video_read(gmm_video_reader *reader, const gmm_video_stream *stream,
                    const gmm_buffer *content, int position, const gmm_image *frame,
                    gmm_error *err) {
    bool hdr = gmm_video_is_hdr(&stream->info.color);
    size_t size = frame_size(stream);
    uint16_t *deep = hdr ? gmm_alloc(size + 16, 1) : NULL; /* converted once the lock is free */
    pthread_mutex_lock(&reader->lock);
    pipeline *line = pipeline_of(reader, stream);
    const uint8_t *piped = fetch(reader, line, stream, content, position, err);
    if (piped && is_planar(stream))
        GMM_SIMD_CALL(gmm_yuv_convert)(frame, piped, stream->info.color.yuv);
    else if (piped)
        memcpy(hdr ? (void *)deep : frame->pixels, piped, size);
    pthread_mutex_unlock(&reader->lock);
    if (piped && hdr)
        GMM_SIMD_CALL(gmm_video_convert_hdr)(frame, deep, line->transform);
    else if (piped && line->transform)
        GMM_SIMD_CALL(gmm_video_convert_sdr)(frame, line->transform);
    free(deep);
    return piped != NULL;
}
