/* The process that owns GL. It draws one frame for each request, and asks for what it lacks. */
#include <math.h>
#include <string.h>

#include "core/worker.h"
#include "glsl/client.h"
#include "glsl/render.h"
#include "platform/files.h"
#include "platform/system.h"

/* Jobs kept under way. One with feedback is dear to lose, as it must start again from frame 0. */
enum { FEEDBACK_RUNS = 8, PLAIN_RUNS = 2 };

typedef struct {
    gmm_map programs;
    gmm_gl_run runs[FEEDBACK_RUNS + PLAIN_RUNS];
    uint64_t used_at[FEEDBACK_RUNS + PLAIN_RUNS], clock;
    gmm_shared_memory pixels;
} worker;

static void say(gmm_gl_message_kind kind, int index, const char *text) {
    gmm_worker_put(&(gmm_gl_message){kind, index, (int32_t)strlen(text)}, sizeof(gmm_gl_message));
    gmm_worker_put(text, strlen(text));
}

static gmm_gl_run *run_of(worker *self, gmm_hash hash) {
    size_t at = 0;
    while (at < GMM_COUNT(self->runs) && !gmm_hash_equal(self->runs[at].hash, hash))
        at++;
    if (at == GMM_COUNT(self->runs)) {
        size_t size;
        say(GMM_GL_NEED_JOB, 0, "");
        gmm_worker_get(&size, sizeof size);
        gmm_gl_job *job = gmm_alloc(size, 1);
        gmm_worker_get(job, size);
        at = job->feedback ? PLAIN_RUNS : 0;
        for (size_t i = at; i < (job->feedback ? GMM_COUNT(self->runs) : PLAIN_RUNS); i++)
            at = self->used_at[i] < self->used_at[at] ? i : at;
        gmm_gl_begin(&self->runs[at], hash, job);
    }
    self->used_at[at] = ++self->clock;
    return &self->runs[at];
}

/* False if the request has ended, mostly so that gmm can load an image and ask again. */
static bool fetch_textures(worker *self, gmm_gl_run *run, const gmm_hash *hashes, int frame) {
    const gmm_gl_job *job = run->job;
    for (int i = 0; i < job->texture_count; i++) {
        const gmm_gl_texture *texture = &job->textures[i];
        double shown = floor((run->start + frame / job->fps) * texture->fps + 1e-6);
        int index = texture->first + (int)((int64_t)fmax(shown, 0) % texture->count), size[2];
        if (gmm_hash_equal(run->textures[i].content, hashes[index]))
            continue;
        say(GMM_GL_NEED_IMAGE, index, "");
        gmm_worker_get(size, sizeof size);
        if (!size[0])
            return false;
        gmm_error err;
        if (!gmm_gl_make_room(&self->pixels, size[0], size[1], &err)) {
            say(GMM_GL_FAILED, 0, err.message);
            return false;
        }
        gmm_gl_upload(run, i, &(gmm_image){size[0], size[1], self->pixels.bytes});
        run->textures[i].content = hashes[index];
    }
    return true;
}

static bool driver_is_content(const char *name, gmm_error *err) {
    GLenum problem = glGetError();
    return !problem ||
           gmm_fail(err, "%s: the GL driver could not draw it (error 0x%x)", name, problem);
}

/* Without pixels, only the state moves on. warning names the first pass that made NaN. Nothing is
   read until every pass is under way, so that a GPU is waited for once. */
static bool draw_frame(gmm_gl_run *run, int frame, gmm_pixel *pixels, gmm_error *warning,
                       gmm_error *err) {
    const gmm_gl_job *job = run->job;
    int count = job->pass_count - !pixels;
    warning->message[0] = 0;
    for (int i = 0; i < count; i++) {
        for (int face = 0; face < gmm_gl_faces(job->passes[i].shape); face++)
            gmm_gl_draw_pass(run, i, face, frame);
        if (!driver_is_content(gmm_gl_text(job, job->passes[i].name), err))
            return false;
    }
    if (pixels)
        gmm_gl_read_pixels(&run->latest[count - 1], job->encoding, pixels);
    for (int i = 0; i < count; i++) {
        const char *name = gmm_gl_text(job, job->passes[i].name);
        gmm_gl_flaws not_finite = {0}, cut = {0};
        for (int face = 0; face < gmm_gl_faces(job->passes[i].shape); face++)
            gmm_gl_read_flaws(&run->latest[i], face, &not_finite, &cut);
        if (!driver_is_content(name, err))
            return false;
        if (cut.count)
            return gmm_fail(err,
                            "%s: the driver cut loops short, at 65535 turns a pixel, in %zu pixels "
                            "of frame %d; the first has fragCoord %d.5, %d.5",
                            name, cut.count, frame, cut.x, cut.y);
        if (not_finite.count && !warning->message[0])
            gmm_error_set(warning,
                          "%s: %zu pixels of frame %d are NaN or infinite; the first has fragCoord "
                          "%d.5, %d.5",
                          name, not_finite.count, frame, not_finite.x, not_finite.y);
    }
    return true;
}

static bool answer(worker *self, const gmm_gl_request *request, const gmm_hash *hashes,
                   gmm_error *err) {
    gmm_gl_run *run = run_of(self, request->job);
    const gmm_gl_job *job = run->job;
    for (int i = 0; i < job->pass_count; i++) {
        if (!run->programs[i])
            run->programs[i] = gmm_gl_program(&self->programs, job, &job->passes[i], err);
        if (!run->programs[i])
            return false;
    }
    run->start = job->start + request->delay;
    if (!job->feedback)
        run->next_frame = request->frame;
    else if (run->next_frame > request->frame)
        gmm_gl_rewind(run);

    const gmm_gl_pass *last = &job->passes[job->pass_count - 1];
    if (!gmm_gl_make_room(&self->pixels, last->width, last->height, err))
        return false;
    if (job->compile_only) {
        gmm_image_fill(&(gmm_image){last->width, last->height, self->pixels.bytes}, (gmm_pixel){0});
        say(GMM_GL_FRAME, 0, "");
        return true;
    }
    while (run->next_frame <= request->frame &&
           fetch_textures(self, run, hashes, run->next_frame)) {
        bool wanted = run->next_frame == request->frame;
        gmm_error warning;
        if (!draw_frame(run, run->next_frame++, wanted ? self->pixels.bytes : NULL, &warning,
                        err)) {
            gmm_gl_rewind(run);
            return false;
        }
        say(wanted ? GMM_GL_FRAME : GMM_GL_WORKING, 0, wanted ? warning.message : "");
    }
    return true;
}

void gmm_gl_serve(void) {
    gmm_process_become_worker();
    gmm_buffer driver = {0};
    gmm_error err;
    if (!gmm_gl_open(&driver, &err)) {
        say(GMM_GL_FAILED, 0, err.message);
        gmm_process_exit_now(1);
    }
    gmm_buffer_add(&driver, "", 1);
    say(GMM_GL_READY, 0, (const char *)driver.data);
    free(driver.data);
    worker *self = GMM_NEW(worker, 1);
    self->pixels.fd = GMM_WORKER_SHARED_FD;
    for (;;) {
        gmm_gl_request request;
        gmm_worker_get(&request, sizeof request);
        gmm_hash *hashes = GMM_NEW(gmm_hash, request.image_count);
        gmm_worker_get(hashes, request.image_count * sizeof *hashes);
        if (!answer(self, &request, hashes, &err))
            say(GMM_GL_FAILED, 0, err.message);
        free(hashes);
    }
}
