#include "light/bodies.h"

static const float POST_SIDE = 0.34F;

gmm_body gmm_body_place(const gmm_sprite *stamp, float x, float y, float height) {
    static const gmm_pixel POST = {255, 0, 0, 255};
    if (!stamp)
        return (gmm_body){&POST,
                          1,
                          1,
                          1 / POST_SIDE,
                          vec3(x - POST_SIDE / 2, y - POST_SIDE / 2, 0),
                          vec3(x + POST_SIDE / 2, y + POST_SIDE / 2, height)};
    const gmm_sprite_info *info = &stamp->info;
    float side = 1.0F / GMM_FIELD_TEXELS;
    gmm_vec3 low = vec3(x - info->pivot_x * side, y - info->pivot_y * side, info->z0);
    gmm_vec3 high = vec3(low.x + info->width * side, low.y + info->height * side, info->z1);
    return (gmm_body){stamp->pixels, info->width, info->height, GMM_FIELD_TEXELS, low, high};
}

uint64_t gmm_bodies_near(const gmm_body *bodies, int count, gmm_vec3 lamp, float radius) {
    uint64_t near = 0;
    for (int i = 0; i < count; i++) {
        gmm_vec3 nearest = vec3_min(vec3_max(lamp, bodies[i].low), bodies[i].high);
        float distance = vec3_length(vec3_sub(nearest, lamp));
        near |= (uint64_t)(distance > 0 && distance < radius) << i;
    }
    return near;
}
