/* What gmm and its GL worker say to each other. A job is a gmm_gl_job and then its texts.
   Nothing here has padding. */
#pragma once

#include "core/error.h"
#include "core/hash.h"

enum {
    GMM_GL_MAX_PASSES = 64,
    GMM_GL_MAX_TEXTURES = 32,
    GMM_GL_MAX_BINDINGS = 8,
    GMM_GL_FILE_LINES = 100000, /* line n of file f is numbered f * this + n */
};

typedef enum { GMM_GL_FLAT, GMM_GL_CUBE, GMM_GL_VOLUME } gmm_gl_shape;

/* How the last pass's floats become pixels. scripts/shaders/runner/header.glsl has the numbers. */
typedef enum {
    GMM_GL_OPAQUE,
    GMM_GL_STRAIGHT,
    GMM_GL_PREMULTIPLIED,
    GMM_GL_GLOW,  /* light on black: the brightest channel is the alpha */
    GMM_GL_SOUND, /* a pixel is two 16-bit samples, and rows keep their order */
} gmm_gl_encoding;

/* Cubes and volumes come as a column of square images. */
typedef struct {
    int32_t shape, flip, srgb;
    int32_t first, count; /* among the request's images; several are a film */
    float fps;
} gmm_gl_texture;

typedef struct {
    int32_t name;         /* a text */
    int32_t pass;         /* the pass whose latest picture is read, or -1 */
    int32_t texture;      /* otherwise */
    int32_t filter, wrap; /* nearest, linear, mipmap; clamp, repeat, mirror */
} gmm_gl_binding;

/* Texts are offsets from the end of the job, and end with a NUL. */
typedef struct {
    int32_t name, source, uniforms; /* texts; uniforms are lines of a name and its numbers */
    int32_t shape, width, height, binding_count;
    gmm_gl_binding bindings[GMM_GL_MAX_BINDINGS];
} gmm_gl_pass;

typedef struct {
    double start, fps;          /* frame n is at start + n / fps */
    int32_t encoding, feedback; /* with feedback, a frame needs all those before it */
    int32_t files;              /* a text: the sources' names, one a line */
    int32_t pass_count, texture_count, timeout_ms;
    int64_t compile_only; /* nothing is drawn, and each frame is clear */
    gmm_gl_pass passes[GMM_GL_MAX_PASSES];
    gmm_gl_texture textures[GMM_GL_MAX_TEXTURES];
} gmm_gl_job;

static inline const char *gmm_gl_text(const gmm_gl_job *job, int32_t text) {
    return (const char *)(job + 1) + text;
}

/* Which texture has this one of the request's images. */
static inline int gmm_gl_texture_of(const gmm_gl_job *job, int image) {
    int texture = job->texture_count - 1;
    while (job->textures[texture].first > image)
        texture--;
    return texture;
}

/* Followed by the hash of each image. */
typedef struct {
    gmm_hash job;
    double
        delay; /* added to the start of a job without feedback, so that one serves for any time */
    int32_t frame, image_count;
} gmm_gl_request;

/* Pixels travel in the shared memory, with their rows in GL's order. */
typedef enum {
    GMM_GL_READY,      /* text: the driver's name, then its files, one a line */
    GMM_GL_NEED_JOB,   /* answered with a size and the job */
    GMM_GL_NEED_IMAGE, /* answered with pixels, then a width and a height; 0, 0 ends the request */
    GMM_GL_WORKING,    /* an earlier frame is done, so the clock starts again */
    GMM_GL_FRAME,      /* pixels; text: a warning, if any */
    GMM_GL_FAILED,     /* text: why */
} gmm_gl_message_kind;

typedef struct {
    int32_t kind, index, text_size;
} gmm_gl_message;
