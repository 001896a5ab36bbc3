/* The GL side, which only the worker process calls. */
#pragma once

#include <epoxy/gl.h>

#include "core/memory.h"
#include "glsl/job.h"
#include "image/image.h"

/* Makes a headless context current, and describes its driver as GMM_GL_READY does. */
bool gmm_gl_open(gmm_buffer *driver, gmm_error *err);

/* The pass's program, compiled once for each source; programs holds them. 0 on failure. */
GLuint gmm_gl_program(gmm_map *programs, const gmm_gl_job *job, const gmm_gl_pass *pass,
                      gmm_error *err);
/* Sets those of the pass's own uniforms that the current program uses. */
void gmm_gl_set_uniforms(GLuint program, const char *lines);

typedef struct {
    GLuint name;
    int shape, width, height, depth;
    bool has_mipmaps;
    gmm_hash content; /* of an uploaded image */
} gmm_gl_surface;

/* A job under way. */
typedef struct {
    gmm_hash hash;
    gmm_gl_job *job; /* owned */
    int next_frame;
    GLuint programs[GMM_GL_MAX_PASSES];
    gmm_gl_surface latest[GMM_GL_MAX_PASSES], spare[GMM_GL_MAX_PASSES];
    gmm_gl_surface textures[GMM_GL_MAX_TEXTURES];
} gmm_gl_run;

/* An opaque result needs no floats, which saves a quarter of a light shader's time. */
static inline bool gmm_gl_draws_bytes(const gmm_gl_job *job, int pass) {
    return pass == job->pass_count - 1 && job->encoding == GMM_GL_OPAQUE;
}

/* Frees the run's pictures, so that it starts again from clear ones. */
void gmm_gl_rewind(gmm_gl_run *run);
void gmm_gl_upload(gmm_gl_run *run, int texture, const gmm_image *image);
/* Draws one pass, or one face of a cube, and leaves it bound for reading. */
void gmm_gl_draw_pass(gmm_gl_run *run, int index, int face, int frame);

typedef struct {
    size_t count;
    int x, y; /* of the first, as gl_FragCoord counts */
} gmm_gl_flaws;

/* Reads the bound picture. Unless pixels is NULL, encodes it there, top row first. */
void gmm_gl_read(const gmm_gl_pass *pass, gmm_gl_encoding encoding, gmm_pixel *pixels,
                 gmm_gl_flaws *not_finite, gmm_gl_flaws *cut_short);
