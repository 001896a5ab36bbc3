/* Reads clips through ffmpeg, which may open nothing but the one local file. */
#pragma once

#include "core/hash.h"
#include "media/ffmpeg.h"
#include "media/video_color.h"

enum { GMM_VIDEO_MAX_PICKS = 80, GMM_VIDEO_MAX_FRAMES = 100000 };

/* ffmpeg's own VP8 and VP9 decoders pass over a WebM's alpha. */
typedef enum { GMM_VIDEO_ANY_DECODER, GMM_VIDEO_VP8_ALPHA, GMM_VIDEO_VP9_ALPHA } gmm_video_decoder;

/* These three are hashed as bytes: zero them first. */
typedef struct {
    int width, height, frames; /* as shown: turned, and in square pixels */
    gmm_video_color color;
    gmm_video_decoder decoder;
    bool planar;  /* it is stored as 8-bit 4:2:0 */
    bool changes; /* its size or format does, which makes ffmpeg lose count: it takes no picks */
    bool stretched, interlaced, has_sound;
} gmm_video_info;

/* Files go by their content, so that no key holds a path. */
typedef struct {
    gmm_hash clip, ffmpeg;
} gmm_video_source;

typedef struct {
    gmm_video_source source;
    gmm_video_info info;
    int width, height;
    int inset;                      /* thousandths cropped from each side */
    int pick_count;                 /* 0 for every frame */
    int picks[GMM_VIDEO_MAX_PICKS]; /* frame indexes, rising */
} gmm_video_stream;

/* Where a source is. */
typedef struct {
    const char *program, *url;
    const gmm_buffer *content; /* of a clip in memory, or NULL */
} gmm_video_input;

/* ffmpeg's arguments. Playlists are not among the formats, since they name other files, and the
   MOV reader follows no reference to one unless it is told to. */
#define GMM_VIDEO_OPEN(input)                                                                      \
    "-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,gif,avi,ogg,wav", "-i",      \
        (input)->url
/* A capital V passes over cover art. */
#define GMM_VIDEO_PICTURES(input)                                                                  \
    "-xerror", GMM_VIDEO_OPEN(input), "-map", "0:V:0", "-fps_mode", "passthrough"

/* Decodes the whole clip, so that the count is exact and damage is found. Appends doubles to
   times: the second at which each frame starts, and that at which the last ends. */
bool gmm_video_scan(const gmm_video_input *input, gmm_video_info *info, gmm_buffer *times,
                    gmm_error *err);

/* Keeps a decoder running and its last few frames, so that reading in about the right order
   decodes each frame once. A stream that keeps going back is put aside in a temporary file. Any
   thread may read. */
typedef struct gmm_video_reader gmm_video_reader;

gmm_video_reader *gmm_video_reader_create(int threads);
void gmm_video_reader_destroy(gmm_video_reader *reader);
/* Notes where the file with that content is: ffmpeg's path, or a clip's URL. */
void gmm_video_set_place(gmm_video_reader *reader, gmm_hash content, const char *place);
/* The last that was noted, or NULL. It lasts as long as the reader. */
const char *gmm_video_place(gmm_video_reader *reader, gmm_hash content);
/* content is NULL unless the clip is in memory. */
gmm_video_input gmm_video_locate(gmm_video_reader *reader, const gmm_video_source *source,
                                 const gmm_buffer *content);
/* Starts to decode a file that will probably be read whole, as it is stored. ffmpeg takes a tenth
   of a second to load, which then passes while the clip is scanned. */
void gmm_video_expect(gmm_video_reader *reader, const gmm_video_source *source);
/* position counts the stream's picks. frame has the stream's size. */
bool gmm_video_read(gmm_video_reader *reader, const gmm_video_stream *stream,
                    const gmm_buffer *content, int position, const gmm_image *frame,
                    gmm_error *err);
