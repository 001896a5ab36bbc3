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
    GLuint flaws; /* beside a picture that is drawn, a byte for each of its pixels */
    int shape, width, height, depth;
    bool has_mipmaps;
    gmm_hash content; /* of an uploaded image */
} gmm_gl_surface;

/* A job under way. */
typedef struct {
    gmm_hash hash;
    gmm_gl_job *job; /* owned */
    double start;    /* the job's, with the request's delay */
    int next_frame;
    GLuint programs[GMM_GL_MAX_PASSES];
    gmm_gl_surface latest[GMM_GL_MAX_PASSES], spare[GMM_GL_MAX_PASSES];
    gmm_gl_surface textures[GMM_GL_MAX_TEXTURES];
} gmm_gl_run;

/* Such a last pass needs no floats, which take four times as long to store and to read. */
static inline bool gmm_gl_is_drawn_as_bytes(gmm_gl_encoding encoding) {
    return encoding == GMM_GL_OPAQUE || encoding == GMM_GL_STRAIGHT;
}

static inline int gmm_gl_faces(int shape) {
    return shape == GMM_GL_CUBE ? 6 : 1;
}

/* Frees the run's pictures, so that it starts again from clear ones. */
void gmm_gl_rewind(gmm_gl_run *run);
/* Has the run start on another job, which it then owns. */
void gmm_gl_begin(gmm_gl_run *run, gmm_hash hash, gmm_gl_job *job);
/* The image's rows are in GL's order. */
void gmm_gl_upload(gmm_gl_run *run, int texture, const gmm_image *image);
/* Draws one pass, or one face of a cube, into the pass's latest picture. */
void gmm_gl_draw_pass(gmm_gl_run *run, int index, int face, int frame);
/* Makes it the picture that is drawn and read. */
void gmm_gl_attach(const gmm_gl_surface *surface, int face);

typedef struct {
    size_t count;
    int x, y; /* of the first, as gl_FragCoord counts */
} gmm_gl_flaws;

/* Adds those of a drawn picture's face to the counts. */
void gmm_gl_read_flaws(const gmm_gl_surface *surface, int face, gmm_gl_flaws *not_finite,
                       gmm_gl_flaws *cut_short);
/* The last pass's picture, bottom row first. */
void gmm_gl_read_pixels(const gmm_gl_surface *surface, gmm_gl_encoding encoding, gmm_pixel *pixels);
