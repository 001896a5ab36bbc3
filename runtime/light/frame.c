#include "core/memory.h"
#include "core/simd.h"
#include "light/passes.h"

enum { AIR_RADIUS = 1, BLOOM_RADIUS = 7 };

static gmm_planes create_planes(int width, int height) {
    gmm_planes planes = {gmm_whole_groups(width), height, NULL};
    size_t rows = 3 * (size_t)(height + GMM_PLANE_BORDER) + GMM_PLANE_BORDER;
    planes.values = GMM_NEW(float, rows *gmm_planes_stride(&planes));
    return planes;
}

static void blur(const gmm_planes *planes, const gmm_planes *spare, int radius, gmm_pool *pool) {
    gmm_blur across = {spare, planes, radius, false}, down = {planes, spare, radius, true};
    gmm_pool_for(pool, planes->height, GMM_SIMD_CALL(gmm_blur_row), &across);
    gmm_pool_for(pool, planes->height, GMM_SIMD_CALL(gmm_blur_row), &down);
}

/* The caller frees its items. */
static gmm_picked walkers_shading(const gmm_frame_desc *desc, const gmm_lit_lamp *lamp) {
    int *items = GMM_NEW(int, desc->options->figure_count + 1), count = 0;
    for (int i = 0; i < desc->options->figure_count && !lamp->diffuse; i++)
        if (i + 1 != lamp->carrier && gmm_body_near(&desc->bodies[i], lamp->at, lamp->radius))
            items[count++] = i;
    return (gmm_picked){gmm_realloc(items, count + 1, sizeof *items), count};
}

/* The pixels that show what lies within a distance of the line between two points. */
static gmm_rect pixels_near(const gmm_view *view, gmm_vec3 from, gmm_vec3 to, float distance) {
    gmm_vec3 axes[] = {vec3(view->right.x, view->right.y, 0),
                       vec3(view->down.x, view->down.y, -view->rise)};
    float corner[] = {view->corner.x, view->corner.y};
    int low[2], high[2];
    for (int i = 0; i < 2; i++) {
        float a = vec3_dot(from, axes[i]) - corner[i], b = vec3_dot(to, axes[i]) - corner[i];
        float reach = distance * vec3_length(axes[i]) + 1;
        low[i] = (int)GMM_CLAMP(GMM_MIN(a, b) - reach, 0, GMM_IMAGE_MAX_SIDE);
        high[i] = (int)GMM_CLAMP(GMM_MAX(a, b) + reach, 0, GMM_IMAGE_MAX_SIDE);
    }
    return (gmm_rect){low[0], low[1], high[0] - low[0], high[1] - low[1]};
}

static void note_lamps(gmm_frame *frame) {
    const gmm_frame_options *options = frame->desc.options;
    gmm_rect *reaches = GMM_NEW(gmm_rect, options->lamp_count + 1);
    frame->notes = GMM_NEW(gmm_lamp_notes, options->lamp_count + 1);
    for (int i = 0; i < options->lamp_count; i++) {
        const gmm_lit_lamp *lamp = &frame->desc.lamps[i];
        bool spot = lamp->beam[0] != 0 || lamp->beam[1] != 0 || lamp->beam[2] != 0;
        frame->notes[i] =
            (gmm_lamp_notes){1 / lamp->radius, spot, walkers_shading(&frame->desc, lamp)};
        reaches[i] = pixels_near(&options->view, lamp->at, lamp->at, lamp->radius);
    }
    frame->lamps =
        gmm_bins_fill(options->view.width, options->view.height, reaches, options->lamp_count);
    free(reaches);
}

static void note_walkers(gmm_frame *frame) {
    const float CONTACT = 0.7F; /* the reach of the dark underfoot */
    const gmm_frame_options *options = frame->desc.options;
    gmm_rect *reaches = GMM_NEW(gmm_rect, options->figure_count + 1);
    gmm_vec3 sun = options->moment.to_sun;
    for (int i = 0; i < options->figure_count; i++) {
        const gmm_body *body = &frame->desc.bodies[i];
        gmm_vec3 half = vec3_scale(vec3_sub(body->high, body->low), 0.5F);
        gmm_vec3 middle = vec3_add(body->low, half);
        float length = frame->sun.texels ? GMM_MAX(body->high.z - GMM_LOWEST_LIT, 0) / sun.z : 0;
        float around = GMM_MAX(vec3_length(half) + 0.05F,
                               vec3_length(vec3_sub(frame->desc.figures[i].at, middle)) + CONTACT);
        reaches[i] = pixels_near(&options->view, middle, vec3_step(middle, sun, -length), around);
    }
    frame->walkers =
        gmm_bins_fill(options->view.width, options->view.height, reaches, options->figure_count);
    free(reaches);
}

bool gmm_frame_render(gmm_sprite *picture, const gmm_frame_desc *desc, gmm_pool *pool,
                      gmm_error *err) {
    const gmm_view *view = &desc->options->view;
    const gmm_moment *moment = &desc->options->moment;
    if (!gmm_sprite_create(picture, view->width, view->height, err))
        return false;
    int half_width = (view->width + 1) / 2, half_height = (view->height + 1) / 2;
    gmm_planes spare = create_planes(half_width, half_height);
    gmm_frame frame = {
        .desc = *desc,
        .rays = gmm_view_invert(view),
        .lit = create_planes(view->width, view->height),
        .air = create_planes(half_width, half_height),
        .bloom = create_planes(half_width, half_height),
        .picture = gmm_sprite_layer(picture, 0),
    };
    if (vec3_length(moment->sun) > 0)
        frame.sun =
            gmm_sun_map_trace(&desc->occluders, view, moment->to_sun, moment->sun_texels, pool);
    note_lamps(&frame);
    note_walkers(&frame);
    gmm_pool_for(pool, view->height, GMM_SIMD_CALL(gmm_shade_row), &frame);
    gmm_pool_for(pool, half_height, GMM_SIMD_CALL(gmm_glow_row), &frame);
    blur(&frame.air, &spare, AIR_RADIUS, pool);
    blur(&frame.bloom, &spare, BLOOM_RADIUS, pool);
    gmm_pool_for(pool, view->height, GMM_SIMD_CALL(gmm_finish_row), &frame);
    for (int i = 0; i < desc->options->lamp_count; i++)
        free((void *)frame.notes[i].shading.items);
    free(frame.notes);
    gmm_bins_free(&frame.lamps);
    gmm_bins_free(&frame.walkers);
    free(frame.sun.texels);
    free(frame.lit.values);
    free(frame.air.values);
    free(frame.bloom.values);
    free(spare.values);
    return true;
}
