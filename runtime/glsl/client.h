/* GL runs in a second gmm process, since a draw cannot be cancelled and a driver can crash. The
   process starts at the first call, and again after one that killed it. Any thread may call. */
#pragma once

#include "glsl/job.h"
#include "graph/value.h"
#include "platform/system.h"

#define GMM_GL_WORKER_FLAG "--gl-worker"

typedef struct gmm_gl gmm_gl;

gmm_gl *gmm_gl_create(void);
void gmm_gl_destroy(gmm_gl *gl);
/* Lets the jobs that killed the process be tried again. Nothing may be drawing. */
void gmm_gl_forgive(gmm_gl *gl);

/* The driver's name, then its files, one a line. The caller frees it. NULL without usable GL. */
char *gmm_gl_driver(gmm_gl *gl, gmm_error *err);

typedef struct {
    gmm_gl_request request;
    const gmm_buffer *job;
    const gmm_hash *hashes;
    const gmm_image *images; /* those that are not loaded have no pixels */
} gmm_gl_frame;

/* Fills out's sprite, and its bytes if there is a warning, and sets wanted to -1. Or leaves out
   alone, and sets wanted to an image that must be loaded before asking again. */
bool gmm_gl_draw(gmm_gl *gl, const gmm_gl_frame *frame, gmm_value *out, int *wanted,
                 gmm_error *err);

/* Each of the two processes maps enough of the memory that they share for a picture. */
bool gmm_gl_make_room(gmm_shared_memory *memory, int width, int height, gmm_error *err);

/* The worker's main. It talks on standard input, a socket. */
_Noreturn void gmm_gl_serve(void);
