/* Runs ffmpeg, with no shell. */
#pragma once

#include <sys/types.h>

#include "core/error.h"
#include "core/memory.h"

/* Files in memory that ffmpeg can seek in, which an MP4 needs. */
#define GMM_FFMPEG_INPUT "/dev/fd/3"
#define GMM_FFMPEG_OUTPUT "/dev/fd/1"

typedef enum { GMM_FFMPEG_TO_PIPE, GMM_FFMPEG_TO_FILE } gmm_ffmpeg_mode;

typedef struct {
    pid_t process;
    int input;  /* a pipe to its standard input */
    int output; /* its standard output: a pipe, or GMM_FFMPEG_OUTPUT */
    int log;
} gmm_ffmpeg;

/* program is its path, and the arguments end with NULL. GMM_FFMPEG_INPUT holds the content, which
   may be NULL. */
bool gmm_ffmpeg_start(gmm_ffmpeg *ffmpeg, const char *program, const char *const *arguments,
                      const gmm_buffer *content, gmm_ffmpeg_mode mode, gmm_error *err);
/* False once ffmpeg has stopped reading; gmm_ffmpeg_finish says why. */
bool gmm_ffmpeg_write(gmm_ffmpeg *ffmpeg, const void *bytes, size_t size);
/* Closes the pipes and waits. Unless file is NULL, it gets what went to GMM_FFMPEG_OUTPUT. */
bool gmm_ffmpeg_finish(gmm_ffmpeg *ffmpeg, gmm_buffer *file, gmm_error *err);
