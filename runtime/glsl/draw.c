#include "glsl/draw.h"

/* Images are loaded between requests: loading one may mean drawing it. */
bool gmm_gl_draw_steps(gmm_gl *gl, gmm_step *const *steps, int image_count, int frame, double delay,
                       gmm_value *out, gmm_error *err) {
    const gmm_value *packed = gmm_step_acquire(steps[0], err);
    if (!packed)
        return false;
    const gmm_gl_job *job = (const gmm_gl_job *)packed->bytes.data;
    gmm_hash *hashes = GMM_NEW(gmm_hash, image_count);
    gmm_image *images = GMM_NEW(gmm_image, image_count);
    for (int i = 0; i < image_count; i++)
        hashes[i] = gmm_step_summary(steps[1 + i])->pixel_hash;
    gmm_gl_frame request = {{gmm_step_summary(steps[0])->hash, delay, frame, image_count},
                            &packed->bytes,
                            hashes,
                            images};

    int held[GMM_GL_MAX_TEXTURES] = {0}, wanted = -1; /* for each texture, a place in steps */
    bool ok = gmm_gl_draw(gl, &request, out, &wanted, err);
    while (ok && wanted >= 0) {
        int *place = &held[gmm_gl_texture_of(job, wanted)];
        if (*place) {
            images[*place - 1].pixels = NULL;
            gmm_step_discard(steps[*place]);
        }
        const gmm_value *value = gmm_step_acquire(steps[1 + wanted], err);
        *place = value ? 1 + wanted : 0;
        if (value)
            images[wanted] = gmm_sprite_layer(&value->sprite, 0);
        ok = value && gmm_gl_draw(gl, &request, out, &wanted, err);
    }
    for (int i = 0; i < job->texture_count; i++)
        if (held[i]) /* a film's frame will not be wanted again soon */
            (job->textures[i].fps > 0 ? gmm_step_discard : gmm_step_release)(steps[held[i]]);
    gmm_step_release(steps[0]);
    free(hashes);
    free(images);
    return ok;
}
