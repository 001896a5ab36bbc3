/* One run of another program: a new folder with its inputs, and the files that it leaves there. */
#pragma once

#include "core/error.h"
#include "core/memory.h"

enum { GMM_PROGRAM_MAX_FILES = 16384, GMM_PROGRAM_MAX_GIB = 2 };

/* In a result: what the program printed, and the names of the rest, each with a NUL. No output can
   have these names, since hidden files are left out. */
#define GMM_PROGRAM_PRINTED ".stdout"
#define GMM_PROGRAM_NAMES ".names"

/* The lists end with NULL. */
typedef struct {
    const char *name;             /* in messages */
    const char *const *arguments; /* from the program's path */
    const char *const *variables; /* NAME=value */
    const char *const *inputs;    /* paths in its folder */
    const char *const *outputs;   /* paths or globs; with none, the result is what it prints */
    double seconds;               /* 0 for no limit */
    bool (*write_input)(const void *context, size_t index, const char *path, gmm_error *err);
    const void *context;
} gmm_program_desc;

/* Adds the files to result, which is the caller's to free. A failure's message ends with the last
   lines that the program printed. */
bool gmm_program_run(gmm_buffer *result, const gmm_program_desc *desc, gmm_error *err);
/* A copy of one file of a result. */
bool gmm_program_file(gmm_buffer *file, const gmm_buffer *result, const char *name, gmm_error *err);
