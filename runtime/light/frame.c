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

static uint64_t walkers_shading(const gmm_frame_desc *desc, const gmm_lit_lamp *lamp) {
    if (lamp->diffuse)
        return 0;
    uint64_t near =
        gmm_bodies_near(desc->bodies, desc->options->figure_count, lamp->at, lamp->radius);
    return lamp->carrier ? near & ~((uint64_t)1 << (lamp->carrier - 1)) : near;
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
    for (int i = 0; i < desc->options->lamp_count; i++) {
        const gmm_lit_lamp *lamp = &desc->options->lamps[i];
        bool spot = lamp->beam[0] != 0 || lamp->beam[1] != 0 || lamp->beam[2] != 0;
        frame.notes[i] = (gmm_lamp_notes){1 / lamp->radius, spot, walkers_shading(desc, lamp)};
    }
    if (vec3_length(moment->sun) > 0)
        frame.sun =
            gmm_sun_map_trace(&desc->occluders, view, moment->to_sun, moment->sun_texels, pool);
    gmm_pool_for(pool, view->height, GMM_SIMD_CALL(gmm_shade_row), &frame);
    gmm_pool_for(pool, half_height, GMM_SIMD_CALL(gmm_glow_row), &frame);
    blur(&frame.air, &spare, AIR_RADIUS, pool);
    blur(&frame.bloom, &spare, BLOOM_RADIUS, pool);
    gmm_pool_for(pool, view->height, GMM_SIMD_CALL(gmm_finish_row), &frame);
    free(frame.sun.texels);
    free(frame.lit.values);
    free(frame.air.values);
    free(frame.bloom.values);
    free(spare.values);
    return true;
}
