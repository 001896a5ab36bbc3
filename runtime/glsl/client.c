#include "glsl/client.h"

#include <pthread.h>
#include <string.h>

#include "core/file.h"
#include "core/worker.h"
#include "platform/system.h"

enum { START_TIMEOUT_MS = 60000 };

typedef struct {
    gmm_hash job;
    gmm_error why;
} fatal_job;

struct gmm_gl {
    pthread_mutex_t lock;
    gmm_worker worker;
    gmm_shared_memory pixels;
    char *driver;
    GMM_LIST(fatal_job) fatal; /* so that a job's other frames do not each wait to fail */
};

gmm_gl *gmm_gl_create(void) {
    gmm_gl *gl = GMM_NEW(gmm_gl, 1);
    pthread_mutex_init(&gl->lock, NULL);
    return gl;
}

bool gmm_gl_make_room(gmm_shared_memory *memory, int width, int height, gmm_error *err) {
    int cause = gmm_shared_memory_grow(memory, (size_t)width * height * sizeof(gmm_pixel));
    return !cause || gmm_fail(err, "no room for a frame: %s", gmm_cause_text(cause));
}

static void stop(gmm_gl *gl) {
    gmm_shared_memory_unmap(&gl->pixels);
    if (gl->worker.process)
        gmm_fd_close(gl->pixels.fd);
    gmm_worker_stop(&gl->worker);
}

void gmm_gl_destroy(gmm_gl *gl) {
    if (!gl)
        return;
    stop(gl);
    free(gl->driver);
    free(gl->fatal.items);
    free(gl);
}

void gmm_gl_forgive(gmm_gl *gl) {
    gl->fatal.count = 0;
}

static bool crashed(gmm_gl *gl, gmm_error *err) {
    stop(gl);
    return gmm_fail(err, "the GL driver crashed");
}

/* The message's text, which the caller frees. NULL if the worker had to be stopped. */
static char *hear(gmm_gl *gl, gmm_gl_message *message, int timeout_ms, gmm_error *err) {
    if (!gmm_worker_await(&gl->worker, timeout_ms)) {
        stop(gl);
        gmm_error_set(err, "a frame was stopped after %g s; a larger timeout allows more",
                      timeout_ms / 1000.0);
        return NULL;
    }
    if (gmm_worker_receive(&gl->worker, message, sizeof *message)) {
        char *text = GMM_NEW(char, (size_t)message->text_size + 1);
        if (gmm_worker_receive(&gl->worker, text, message->text_size))
            return text;
        free(text);
    }
    crashed(gl, err);
    return NULL;
}

static bool spawn(gmm_gl *gl, gmm_error *err) {
    int fd = gl->pixels.fd = gmm_fd_open_nameless(true);
    if (fd < 0)
        return gmm_fail(err, "cannot start the GL process: %s", gmm_cause_text(fd));
    if (gmm_worker_start(&gl->worker, GMM_GL_WORKER_FLAG, fd, GMM_CHILD, err))
        return true;
    gmm_fd_close(fd);
    return false;
}

static bool start(gmm_gl *gl, gmm_error *err) {
    if (gl->worker.process)
        return true;
    if (!spawn(gl, err))
        return false;
    gmm_gl_message message;
    free(gl->driver);
    gl->driver = hear(gl, &message, START_TIMEOUT_MS, err);
    if (gl->driver && message.kind == GMM_GL_READY)
        return true;
    stop(gl);
    return gmm_fail(err, "shaders need OpenGL ES 3, and %s",
                    gl->driver ? gl->driver : "its driver did not start");
}

char *gmm_gl_driver(gmm_gl *gl, gmm_error *err) {
    pthread_mutex_lock(&gl->lock);
    char *driver = start(gl, err) ? gmm_format("%s", gl->driver) : NULL;
    pthread_mutex_unlock(&gl->lock);
    return driver;
}

static bool share_image(gmm_gl *gl, const gmm_gl_job *job, int index, const gmm_image *image,
                        gmm_error *err) {
    const gmm_gl_texture *how = &job->textures[gmm_gl_texture_of(job, index)];
    if (!gmm_gl_make_room(&gl->pixels, image->width, image->height, err))
        return false;
    int width = image->width, height = how->shape == GMM_GL_FLAT ? image->height : width;
    for (int top = 0; top + height <= image->height; top += height)
        gmm_image_flip(
            &(gmm_image){width, height, (gmm_pixel *)gl->pixels.bytes + (size_t)top * width},
            &(gmm_image){width, height, gmm_image_at(image, 0, top)}, false, how->flip);
    return true;
}

static bool send_size(const gmm_gl *gl, int width, int height) {
    return gmm_worker_send(&gl->worker, (int[]){width, height}, 2 * sizeof(int));
}

static bool take_pixels(gmm_gl *gl, const gmm_gl_job *job, gmm_sprite *sprite, gmm_error *err) {
    const gmm_gl_pass *last = &job->passes[job->pass_count - 1];
    if (!gmm_gl_make_room(&gl->pixels, last->width, last->height, err) ||
        !gmm_sprite_create_unset(sprite, last->width, last->height, err))
        return false;
    gmm_image_flip(&(gmm_image){last->width, last->height, sprite->pixels},
                   &(gmm_image){last->width, last->height, gl->pixels.bytes}, false,
                   job->encoding != GMM_GL_SOUND);
    return true;
}

static bool converse(gmm_gl *gl, const gmm_gl_frame *frame, gmm_value *out, int *wanted,
                     gmm_error *err) {
    const gmm_gl_job *job = (const gmm_gl_job *)frame->job->data;
    *wanted = -1;
    bool alive =
        gmm_worker_send(&gl->worker, &frame->request, sizeof frame->request) &&
        gmm_worker_send(&gl->worker, frame->hashes, frame->request.image_count * sizeof(gmm_hash));
    while (alive) {
        gmm_gl_message message;
        char *text = hear(gl, &message, job->timeout_ms, err);
        if (!text)
            return false;
        if (message.kind == GMM_GL_FAILED)
            gmm_error_set(err, "%s", text);
        else if (text[0])
            gmm_buffer_add(&out->bytes, text, message.text_size);
        free(text);
        if (message.kind == GMM_GL_FAILED)
            return false;
        if (message.kind == GMM_GL_FRAME)
            return take_pixels(gl, job, &out->sprite, err);
        if (message.kind == GMM_GL_NEED_JOB) {
            alive = gmm_worker_send(&gl->worker, &frame->job->size, sizeof(size_t)) &&
                    gmm_worker_send(&gl->worker, job, frame->job->size);
        } else if (message.kind == GMM_GL_NEED_IMAGE) {
            const gmm_image *image = &frame->images[message.index];
            *wanted = image->pixels ? -1 : message.index;
            if (!image->pixels || !share_image(gl, job, message.index, image, err))
                return send_size(gl, 0, 0) ? !image->pixels : crashed(gl, err);
            alive = send_size(gl, image->width, image->height);
        }
    }
    return crashed(gl, err);
}

static bool draw_locked(gmm_gl *gl, const gmm_gl_frame *frame, gmm_value *out, int *wanted,
                        gmm_error *err) {
    for (size_t i = 0; i < gl->fatal.count; i++)
        if (gmm_hash_equal(gl->fatal.items[i].job, frame->request.job))
            return gmm_fail(err, "%s", gl->fatal.items[i].why.message);
    if (!start(gl, err))
        return false;
    bool ok = converse(gl, frame, out, wanted, err);
    if (!gl->worker.process)
        GMM_PUSH(gl->fatal, (fatal_job){frame->request.job, *err});
    return ok;
}

bool gmm_gl_draw(gmm_gl *gl, const gmm_gl_frame *frame, gmm_value *out, int *wanted,
                 gmm_error *err) {
    pthread_mutex_lock(&gl->lock);
    bool ok = draw_locked(gl, frame, out, wanted, err);
    pthread_mutex_unlock(&gl->lock);
    return ok;
}
