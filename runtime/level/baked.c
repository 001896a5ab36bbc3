#include "level/baked.h"

#include "core/memory.h"

bool gmm_baked_check(const gmm_sprite *sprite, gmm_error *err) {
    const gmm_sprite_info *info = &sprite->info;
    if (info->has_pivot && gmm_sprite_find_layer(info, "height") == GMM_BAKED_HEIGHT &&
        gmm_sprite_find_layer(info, "screen_normal") == GMM_BAKED_SCREEN_NORMAL)
        return true;
    return gmm_fail(err, "this needs a baked sprite, with all its layers");
}

float gmm_baked_height(const gmm_sprite *sprite, size_t index) {
    const gmm_pixel *p = gmm_baked_at(sprite, GMM_BAKED_HEIGHT, index);
    return sprite->info.z0 +
           (sprite->info.z1 - sprite->info.z0) * (float)(p->r << 8 | p->g) / 65535;
}

void gmm_baked_set_height(gmm_sprite *sprite, size_t index, float z) {
    float scaled = (z - sprite->info.z0) / (sprite->info.z1 - sprite->info.z0) * 65535 + 0.5F;
    int level = (int)GMM_CLAMP(scaled, 0, 65535);
    gmm_pixel *p = gmm_baked_at(sprite, GMM_BAKED_HEIGHT, index);
    p->r = level >> 8;
    p->g = level & 255;
}

void gmm_baked_copy(gmm_sprite *dst, size_t to, const gmm_sprite *src, size_t from, uint8_t alpha) {
    for (int layer = 0; layer < dst->info.layer_count; layer++) {
        int same = layer < GMM_BAKED_LAYERS && layer < src->info.layer_count
                       ? layer
                       : gmm_sprite_find_layer(&src->info, dst->info.layers[layer].name);
        if (same < 0)
            continue;
        gmm_pixel *p = gmm_baked_at(dst, layer, to);
        *p = *gmm_baked_at(src, same, from);
        p->a = alpha;
    }
}

static int distance_to(int32_t index, int x, int y, int width) {
    int across = index % width - x, down = index / width - y;
    return index < 0 ? INT32_MAX : across * across + down * down;
}

/* Each pixel takes over the best answer of the neighbours swept before it (Danielsson, 1980). */
static void sweep(int32_t *nearest, int width, int height, int way) {
    const int neighbours[4][2] = {{-way, 0}, {-way, -way}, {0, -way}, {way, -way}};
    for (int i = 0, area = width * height; i < area; i++) {
        int at = way > 0 ? i : area - 1 - i, x = at % width, y = at / width;
        for (int n = 0; n < 4 && nearest[at] != at; n++) {
            int nx = x + neighbours[n][0], ny = y + neighbours[n][1];
            if (nx < 0 || ny < 0 || nx >= width || ny >= height)
                continue;
            int32_t other = nearest[ny * width + nx];
            if (distance_to(other, x, y, width) < distance_to(nearest[at], x, y, width))
                nearest[at] = other;
        }
    }
}

int32_t *gmm_nearest_covered(const gmm_image *image) {
    if (gmm_image_bounds(image).width == 0)
        return NULL;
    int32_t *nearest = GMM_NEW(int32_t, gmm_image_area(image));
    for (size_t i = 0; i < gmm_image_area(image); i++)
        nearest[i] = image->pixels[i].a ? (int32_t)i : -1;
    sweep(nearest, image->width, image->height, 1);
    sweep(nearest, image->width, image->height, -1);
    return nearest;
}
