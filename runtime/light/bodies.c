#include "light/bodies.h"

static const float POST_SIDE = 0.34F;

gmm_body gmm_body_place(const gmm_sprite *stamp, gmm_vec3 at, float height) {
    static const gmm_pixel POST = {255, 0, 0, 255};
    float x = at.x, y = at.y;
    if (!stamp)
        return (gmm_body){&POST,
                          1,
                          1,
                          1 / POST_SIDE,
                          vec3(x - POST_SIDE / 2, y - POST_SIDE / 2, at.z),
                          vec3(x + POST_SIDE / 2, y + POST_SIDE / 2, at.z + height)};
    const gmm_sprite_info *info = &stamp->info;
    float side = 1.0F / GMM_FIELD_TEXELS;
    gmm_vec3 low = vec3(x - info->pivot_x * side, y - info->pivot_y * side, at.z + info->z0);
    gmm_vec3 high = vec3(low.x + info->width * side, low.y + info->height * side, at.z + info->z1);
    return (gmm_body){stamp->pixels, info->width, info->height, GMM_FIELD_TEXELS, low, high};
}

bool gmm_body_near(const gmm_body *body, gmm_vec3 lamp, float radius) {
    float distance = vec3_length(vec3_sub(vec3_min(vec3_max(lamp, body->low), body->high), lamp));
    return distance > 0 && distance < radius;
}
