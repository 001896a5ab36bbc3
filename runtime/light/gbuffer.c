#include "light/gbuffer.h"

#include "core/memory.h"
#include "light/ray.h"

static const gmm_layer LAYERS[GMM_GBUFFER_LAYERS] = {
    {"albedo", GMM_LAYER_COLOR},  {"normal", GMM_LAYER_WORLD_NORMAL},
    {"height", GMM_LAYER_HEIGHT}, {"material", GMM_LAYER_ID},
    {"orm", GMM_LAYER_ID},
};

enum { GHOST_OPACITY = 12, RIM_OPACITY = 60, FOOT_OPACITY = 240, FADED_OPACITY = 72 };

static const float FOOT = 0.16F; /* below this a ghost is nearly solid, to show where it stands */

static bool hides_focus(const gmm_gbuffer_desc *desc, const gmm_view_rays *rays, gmm_vec3 point) {
    for (size_t i = 0; i < desc->focus_count; i++) {
        gmm_ray behind = {point, vec3_scale(rays->eye, -1), -1, 1e9F};
        if (gmm_ray_clip(&behind, desc->foci[i].low, desc->foci[i].high) && behind.far > 0)
            return true;
    }
    return false;
}

/* 255 for a pixel that stays, and less for one that is cut away. */
static uint8_t opacity_of(const gmm_gbuffer_desc *desc, const gmm_view_rays *rays,
                          const gmm_draw *draw, int x, int y, float z) {
    if (draw->cut == GMM_CUT_NEVER)
        return 255;
    if (draw->cut == GMM_CUT_WHOLE)
        return z < FOOT ? FOOT_OPACITY : z > draw->rim ? RIM_OPACITY : GHOST_OPACITY;
    return hides_focus(desc, rays, gmm_view_point(rays, x + 0.5F, y + 0.5F, z)) ? FADED_OPACITY
                                                                                : 255;
}

static bool compose_one(gmm_sprite *gbuffer, const gmm_gbuffer_desc *desc, const gmm_draw *draw,
                        gmm_error *err) {
    const gmm_sprite_info *info = &draw->sprite->info;
    const gmm_pixel *from[GMM_GBUFFER_LAYERS] = {0};
    gmm_pixel *to[GMM_GBUFFER_LAYERS] = {0};
    for (int i = 0; i < GMM_ORM; i++) {
        int layer = gmm_sprite_find_layer(info, LAYERS[i].name);
        if (layer < 0)
            return gmm_fail(err, "a sprite has no layer \"%s\"", LAYERS[i].name);
        from[i] = gmm_sprite_layer(draw->sprite, layer).pixels;
        to[i] = gmm_sprite_layer(gbuffer, i).pixels;
    }
    int orm = gmm_sprite_find_layer(info, LAYERS[GMM_ORM].name);
    if (gbuffer->info.layer_count > GMM_ORM) {
        to[GMM_ORM] = gmm_sprite_layer(gbuffer, GMM_ORM).pixels;
        from[GMM_ORM] = orm < 0 ? NULL : gmm_sprite_layer(draw->sprite, orm).pixels;
    }
    gmm_view_rays rays = gmm_view_invert(&desc->view);
    int left = draw->x - (int)info->pivot_x, top = draw->y - (int)info->pivot_y;
    int right = GMM_MIN(left + info->width, desc->view.width);
    int bottom = GMM_MIN(top + info->height, desc->view.height);
    float lowest = info->z0 + draw->z, step = (info->z1 - info->z0) / 65535;
    for (int y = GMM_MAX(top, 0); y < bottom; y++) {
        for (int x = GMM_MAX(left, 0); x < right; x++) {
            size_t source = (size_t)(y - top) * info->width + (x - left);
            size_t target = (size_t)y * desc->view.width + x;
            gmm_pixel height = from[GMM_HEIGHT][source], held = to[GMM_HEIGHT][target];
            /* A soft edge ends where it covers half. Glass covers all, whatever its albedo's alpha.
             */
            if (!from[GMM_ALBEDO][source].a || height.a < 128)
                continue;
            float z = lowest + (height.r << 8 | height.g) * step;
            float scaled = (z - GMM_GBUFFER_Z0) * (65535.0F / (GMM_GBUFFER_Z1 - GMM_GBUFFER_Z0));
            int level = (int)GMM_CLAMP(scaled + 0.5F, 0, 65535);
            if (level < (held.r << 8 | held.g))
                continue;
            uint8_t opacity = opacity_of(desc, &rays, draw, x, y, z);
            if ((opacity < 255) != desc->ghosts)
                continue;
            to[GMM_ALBEDO][target] = from[GMM_ALBEDO][source];
            to[GMM_ALBEDO][target].a = opacity;
            to[GMM_NORMAL][target] = from[GMM_NORMAL][source];
            to[GMM_HEIGHT][target] = (gmm_pixel){level >> 8, level & 255, height.b, 255};
            to[GMM_MATERIAL][target] = from[GMM_MATERIAL][source];
            to[GMM_MATERIAL][target].a = draw->surface;
            if (to[GMM_ORM])
                to[GMM_ORM][target] = from[GMM_ORM] ? from[GMM_ORM][source] : (gmm_pixel){0};
        }
    }
    return true;
}

bool gmm_gbuffer_compose(gmm_sprite *gbuffer, const gmm_gbuffer_desc *desc, gmm_error *err) {
    gmm_sprite_info like = {.z0 = GMM_GBUFFER_Z0, .z1 = GMM_GBUFFER_Z1};
    bool polished = false;
    for (size_t i = 0; i < desc->draw_count && !polished; i++)
        polished = gmm_sprite_find_layer(&desc->draws[i].sprite->info, LAYERS[GMM_ORM].name) >= 0;
    for (int i = 0; i < GMM_ORM + polished; i++)
        gmm_sprite_add_layer(&like, LAYERS[i].name, LAYERS[i].kind);
    if (!gmm_sprite_create_like(gbuffer, &like, desc->view.width, desc->view.height, err))
        return false;
    for (size_t i = 0; i < desc->draw_count; i++) {
        const gmm_draw *draw = &desc->draws[i];
        bool wholly_elsewhere = draw->cut == (desc->ghosts ? GMM_CUT_NEVER : GMM_CUT_WHOLE);
        if (!wholly_elsewhere && !compose_one(gbuffer, desc, draw, err))
            return false;
    }
    return true;
}
