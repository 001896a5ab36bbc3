#include "glsl/render.h"

#include <stdio.h>
#include <string.h>

static const GLenum TARGETS[] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D};

static void release(gmm_gl_surface *surface) {
    glDeleteTextures(1, &surface->name);
    glDeleteTextures(1, &surface->flaws);
    *surface = (gmm_gl_surface){0};
}

void gmm_gl_rewind(gmm_gl_run *run) {
    for (int i = 0; i < GMM_GL_MAX_PASSES; i++) {
        release(&run->latest[i]);
        release(&run->spare[i]);
    }
    for (int i = 0; i < GMM_GL_MAX_TEXTURES; i++)
        release(&run->textures[i]);
    run->next_frame = 0;
}

static bool needs_the_same_pictures(const gmm_gl_job *a, const gmm_gl_job *b) {
    bool same = !a->feedback && !b->feedback && a->encoding == b->encoding &&
                a->pass_count == b->pass_count && a->texture_count == b->texture_count;
    for (int i = 0; same && i < a->pass_count; i++)
        same = a->passes[i].shape == b->passes[i].shape &&
               a->passes[i].width == b->passes[i].width &&
               a->passes[i].height == b->passes[i].height;
    for (int i = 0; same && i < a->texture_count; i++)
        same = a->textures[i].shape == b->textures[i].shape &&
               a->textures[i].flip == b->textures[i].flip &&
               a->textures[i].srgb == b->textures[i].srgb;
    return same;
}

/* A script may make a job for each frame, which can use the pictures of the one before. */
void gmm_gl_begin(gmm_gl_run *run, gmm_hash hash, gmm_gl_job *job) {
    if (run->job && !needs_the_same_pictures(run->job, job))
        gmm_gl_rewind(run);
    free(run->job);
    memset(run->programs, 0, sizeof run->programs);
    run->hash = hash;
    run->job = job;
}

static void create(gmm_gl_surface *surface, int shape, int width, int height) {
    *surface = (gmm_gl_surface){.shape = shape, .width = width, .height = height, .depth = 1};
    glGenTextures(1, &surface->name);
    glBindTexture(TARGETS[shape], surface->name);
}

static GLenum face_target(int shape, int face) {
    return shape == GMM_GL_CUBE ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D;
}

void gmm_gl_attach(const gmm_gl_surface *surface, int face) {
    GLenum target = face_target(surface->shape, face);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, surface->name, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, target, surface->flaws, 0);
}

static void clear(const gmm_gl_job *job, int index) {
    glClearColor(0, 0, 0, index == job->pass_count - 1 && job->encoding == GMM_GL_OPAQUE);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void reserve(const gmm_gl_pass *pass, GLint format, GLenum channels, GLenum type) {
    for (int face = 0; face < gmm_gl_faces(pass->shape); face++)
        glTexImage2D(face_target(pass->shape, face), 0, format, pass->width, pass->height, 0,
                     channels, type, NULL);
}

static void create_target(gmm_gl_surface *surface, const gmm_gl_job *job, int index) {
    const gmm_gl_pass *pass = &job->passes[index];
    create(surface, pass->shape, pass->width, pass->height);
    if (index == job->pass_count - 1 && gmm_gl_is_drawn_as_bytes(job->encoding))
        reserve(pass, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
    else
        reserve(pass, pass->shape == GMM_GL_CUBE ? GL_RGBA16F : GL_RGBA32F, GL_RGBA, GL_FLOAT);
    glGenTextures(1, &surface->flaws);
    glBindTexture(TARGETS[pass->shape], surface->flaws);
    reserve(pass, GL_R8, GL_RED, GL_UNSIGNED_BYTE);
    for (int face = 0; face < gmm_gl_faces(pass->shape); face++) {
        gmm_gl_attach(surface, face);
        clear(job, index);
    }
}

void gmm_gl_upload(gmm_gl_run *run, int texture, const gmm_image *image) {
    const gmm_gl_texture *how = &run->job->textures[texture];
    gmm_gl_surface *surface = &run->textures[texture];
    int width = image->width, height = how->shape == GMM_GL_FLAT ? image->height : width;
    if (how->shape == GMM_GL_FLAT && surface->width == width && surface->height == height) {
        glBindTexture(GL_TEXTURE_2D, surface->name);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                        image->pixels);
        surface->has_mipmaps = false;
        return;
    }
    int slices = image->height / height;
    GLint format = how->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    release(surface);
    create(surface, how->shape, width, height);
    if (how->shape == GMM_GL_VOLUME) {
        surface->depth = slices;
        glTexImage3D(GL_TEXTURE_3D, 0, format, width, height, slices, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     image->pixels);
    } else {
        for (int i = 0; i < slices; i++)
            glTexImage2D(face_target(how->shape, i), 0, format, width, height, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, gmm_image_at(image, 0, i * height));
    }
}

static gmm_gl_surface *surface_of(gmm_gl_run *run, const gmm_gl_binding *binding) {
    if (binding->pass < 0)
        return &run->textures[binding->texture];
    if (!run->latest[binding->pass].name)
        create_target(&run->latest[binding->pass], run->job, binding->pass);
    return &run->latest[binding->pass];
}

/* A sampler object, since one picture may be read in two ways by one pass. */
static GLuint bind(gmm_gl_surface *surface, const gmm_gl_binding *binding, int unit) {
    static const GLint FILTERS[] = {GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR};
    static const GLint WRAPS[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    glActiveTexture(GL_TEXTURE1 + unit); /* unit 0 is for creating */
    glBindTexture(TARGETS[surface->shape], surface->name);
    if (FILTERS[binding->filter] == GL_LINEAR_MIPMAP_LINEAR && !surface->has_mipmaps) {
        glGenerateMipmap(TARGETS[surface->shape]);
        surface->has_mipmaps = true;
    }
    glActiveTexture(GL_TEXTURE0);
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, FILTERS[binding->filter]);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, binding->filter ? GL_LINEAR : GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, WRAPS[binding->wrap]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, WRAPS[binding->wrap]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, WRAPS[binding->wrap]);
    glBindSampler(1 + unit, sampler);
    return sampler;
}

static void describe_channel(GLuint program, char channel, const gmm_gl_surface *surface,
                             float time) {
    char name[32];
    snprintf(name, sizeof name, "iChannelResolution[%c]", channel);
    glUniform3f(glGetUniformLocation(program, name), surface->width, surface->height,
                surface->depth);
    snprintf(name, sizeof name, "iChannelTime[%c]", channel);
    glUniform1f(glGetUniformLocation(program, name), time);
}

static bool reads_itself(const gmm_gl_pass *pass, int index) {
    for (int i = 0; i < pass->binding_count; i++)
        if (pass->bindings[i].pass == index)
            return true;
    return false;
}

void gmm_gl_draw_pass(gmm_gl_run *run, int index, int face, int frame) {
    const gmm_gl_job *job = run->job;
    const gmm_gl_pass *pass = &job->passes[index];
    GLuint program = run->programs[index], samplers[GMM_GL_MAX_BINDINGS];
    float time = (float)(run->start + frame / job->fps);
    glUseProgram(program);
    for (int i = 0; i < pass->binding_count; i++) {
        const char *name = gmm_gl_text(job, pass->bindings[i].name);
        gmm_gl_surface *surface = surface_of(run, &pass->bindings[i]);
        samplers[i] = bind(surface, &pass->bindings[i], i);
        glUniform1i(glGetUniformLocation(program, name), 1 + i);
        if (strncmp(name, "iChannel", 8) == 0)
            describe_channel(program, name[8], surface, time);
    }
    glUniform3f(glGetUniformLocation(program, "iResolution"), pass->width, pass->height, 1);
    glUniform1f(glGetUniformLocation(program, "iTime"), time);
    glUniform1i(glGetUniformLocation(program, "iFrame"), frame);
    glUniform1i(glGetUniformLocation(program, "gmm_face"), face);
    gmm_gl_set_uniforms(program, gmm_gl_text(job, pass->uniforms));

    bool swaps = reads_itself(pass, index);
    gmm_gl_surface *target = swaps ? &run->spare[index] : &run->latest[index];
    if (!target->name)
        create_target(target, job, index);
    gmm_gl_attach(target, face);
    glViewport(0, 0, pass->width, pass->height);
    /* A discarded pixel would otherwise show whichever frame came before. */
    if ((!job->feedback || index == job->pass_count - 1) &&
        strstr(gmm_gl_text(job, pass->source), "discard"))
        clear(job, index);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDeleteSamplers(pass->binding_count, samplers);
    target->has_mipmaps = false;
    if (swaps && face == gmm_gl_faces(pass->shape) - 1) {
        gmm_gl_surface drawn = *target;
        *target = run->latest[index];
        run->latest[index] = drawn;
    }
}
