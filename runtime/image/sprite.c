#include "image/sprite.h"

#include <assert.h>
#include <string.h>

#include "core/memory.h"
#include "image/resize.h"

void gmm_sprite_add_layer(gmm_sprite_info *info, const char *name, gmm_layer_kind kind) {
    assert(info->layer_count < GMM_MAX_LAYERS && strlen(name) < sizeof info->layers[0].name);
    gmm_layer *layer = &info->layers[info->layer_count++];
    *layer = (gmm_layer){.kind = (uint8_t)kind};
    memcpy(layer->name, name, strlen(name) + 1);
}

int gmm_sprite_find_layer(const gmm_sprite_info *info, const char *name) {
    for (int i = 0; i < info->layer_count; i++)
        if (strcmp(info->layers[i].name, name) == 0)
            return i;
    return -1;
}

static bool describe(gmm_sprite *sprite, const gmm_sprite_info *like, int64_t width, int64_t height,
                     gmm_error *err) {
    if (!gmm_image_check_size(width, height, err))
        return false;
    sprite->info = *like;
    sprite->info.width = (int)width;
    sprite->info.height = (int)height;
    sprite->info.frame = (gmm_rect){0, 0, (int)width, (int)height};
    return true;
}

static const gmm_sprite_info PLAIN = {.layer_count = 1,
                                      .layers = {{.name = "color", .kind = GMM_LAYER_COLOR}}};

bool gmm_sprite_create_like(gmm_sprite *sprite, const gmm_sprite_info *like, int64_t width,
                            int64_t height, gmm_error *err) {
    if (!describe(sprite, like, width, height, err))
        return false;
    sprite->pixels = gmm_alloc(gmm_sprite_bytes(&sprite->info), 1);
    return true;
}

bool gmm_sprite_create(gmm_sprite *sprite, int64_t width, int64_t height, gmm_error *err) {
    return gmm_sprite_create_like(sprite, &PLAIN, width, height, err);
}

bool gmm_sprite_create_unset(gmm_sprite *sprite, int64_t width, int64_t height, gmm_error *err) {
    if (!describe(sprite, &PLAIN, width, height, err))
        return false;
    sprite->pixels = gmm_realloc(NULL, gmm_sprite_bytes(&sprite->info), 1);
    return true;
}

void gmm_sprite_free(gmm_sprite *sprite) {
    free(sprite->pixels);
    sprite->pixels = NULL;
}

bool gmm_sprite_crop(gmm_sprite *dst, const gmm_sprite *src, gmm_rect rect, gmm_error *err) {
    if (!gmm_sprite_create_like(dst, &src->info, rect.width, rect.height, err))
        return false;
    if (src->info.has_pivot) {
        dst->info.pivot_x -= (float)rect.x;
        dst->info.pivot_y -= (float)rect.y;
    }
    for (int i = 0; i < src->info.layer_count; i++) {
        gmm_image to = gmm_sprite_layer(dst, i), from = gmm_sprite_layer(src, i);
        gmm_image_blit(&to, &from, -rect.x, -rect.y, GMM_BLIT_COPY);
    }
    return true;
}

static void flip_normals(const gmm_image *image, gmm_layer_kind kind, bool across, bool down) {
    for (size_t i = 0, area = gmm_image_area(image); i < area; i++) {
        gmm_pixel *p = &image->pixels[i], was = *p;
        if (!was.a)
            continue;
        if (kind == GMM_LAYER_NORMAL) {
            p->r = across ? 255 - was.r : was.r;
            p->g = down ? 255 - was.g : was.g;
        } else if (across) { /* an isometric picture mirrors about the diagonal x = y */
            p->r = was.g;
            p->g = was.r;
        }
    }
}

bool gmm_sprite_flip(gmm_sprite *dst, const gmm_sprite *src, bool across, bool down,
                     gmm_error *err) {
    if (!gmm_sprite_create_like(dst, &src->info, src->info.width, src->info.height, err))
        return false;
    if (across && src->info.has_pivot)
        dst->info.pivot_x = (float)src->info.width - src->info.pivot_x;
    if (down && src->info.has_pivot)
        dst->info.pivot_y = (float)src->info.height - src->info.pivot_y;
    for (int i = 0; i < src->info.layer_count; i++) {
        gmm_image to = gmm_sprite_layer(dst, i), from = gmm_sprite_layer(src, i);
        gmm_layer_kind kind = src->info.layers[i].kind;
        gmm_image_flip(&to, &from, across, down);
        if (kind == GMM_LAYER_NORMAL || kind == GMM_LAYER_WORLD_NORMAL)
            flip_normals(&to, kind, across, down);
    }
    return true;
}

bool gmm_sprite_transpose(gmm_sprite *dst, const gmm_sprite *src, gmm_error *err) {
    if (!gmm_sprite_create_like(dst, &src->info, src->info.height, src->info.width, err))
        return false;
    dst->info.pivot_x = src->info.pivot_y;
    dst->info.pivot_y = src->info.pivot_x;
    for (int i = 0; i < src->info.layer_count; i++) {
        gmm_image to = gmm_sprite_layer(dst, i), from = gmm_sprite_layer(src, i);
        for (int y = 0; y < to.height; y++)
            for (int x = 0; x < to.width; x++)
                *gmm_image_at(&to, x, y) = *gmm_image_at(&from, y, x);
    }
    return true;
}

static void tint_masked(const gmm_image *layer, const gmm_image *masks, int mask, gmm_pixel color) {
    for (size_t i = 0; i < gmm_image_area(layer); i++) {
        gmm_pixel set = masks->pixels[i];
        gmm_image one = {1, 1, &layer->pixels[i]};
        if ((mask == 1 ? set.r : mask == 2 ? set.g : set.b) >= 128)
            gmm_image_tint(&one, &one, color);
    }
}

bool gmm_sprite_tint(gmm_sprite *dst, const gmm_sprite *src, gmm_pixel color, int mask,
                     gmm_error *err) {
    int masks = gmm_sprite_find_layer(&src->info, "mask");
    if (!gmm_sprite_crop(dst, src, (gmm_rect){0, 0, src->info.width, src->info.height}, err))
        return false;
    for (int i = 0; i < src->info.layer_count; i++) {
        gmm_image layer = gmm_sprite_layer(dst, i);
        if (src->info.layers[i].kind != GMM_LAYER_COLOR)
            continue;
        if (!mask) {
            gmm_image_tint(&layer, &layer, color);
        } else if (masks >= 0) {
            gmm_image channels = gmm_sprite_layer(src, masks);
            tint_masked(&layer, &channels, mask, color);
        }
    }
    return true;
}

/* Smoothing widens a shape past its index. Each pixel of that rim takes the index of the most
   opaque one that it was made from. */
static void index_rim(const gmm_sprite *dst, const gmm_sprite *src, int layer) {
    gmm_image to = gmm_sprite_layer(dst, layer), from = gmm_sprite_layer(src, layer);
    for (size_t at = 0; at < gmm_image_area(&to); at++) {
        if (to.pixels[at].a || !dst->pixels[at].a)
            continue;
        int x = (int)(at % to.width), y = (int)(at / to.width), most = 0;
        int left = GMM_MAX(x * from.width / to.width - 1, 0),
            right = GMM_MIN((x + 1) * from.width / to.width + 1, from.width - 1),
            top = GMM_MAX(y * from.height / to.height - 1, 0),
            bottom = GMM_MIN((y + 1) * from.height / to.height + 1, from.height - 1);
        for (size_t v = top; v <= (size_t)bottom; v++)
            for (size_t i = v * from.width + left; i <= v * from.width + right; i++)
                if (src->pixels[i].a > most)
                    most = src->pixels[i].a, to.pixels[at] = from.pixels[i];
    }
}

bool gmm_sprite_resize(gmm_sprite *dst, const gmm_sprite *src, int width, int height, bool smooth,
                       gmm_error *err) {
    if (!gmm_sprite_create_like(dst, &src->info, width, height, err))
        return false;
    dst->info.pivot_x = src->info.pivot_x * (float)width / (float)src->info.width;
    dst->info.pivot_y = src->info.pivot_y * (float)height / (float)src->info.height;
    for (int i = 0; i < src->info.layer_count; i++) {
        gmm_image to = gmm_sprite_layer(dst, i), from = gmm_sprite_layer(src, i);
        gmm_layer_kind kind = src->info.layers[i].kind;
        if (smooth && kind != GMM_LAYER_HEIGHT && kind != GMM_LAYER_ID)
            gmm_resize_smooth(&to, &from);
        else
            gmm_resize_nearest(&to, &from);
    }
    int index = gmm_sprite_find_layer(&src->info, GMM_INDEX_LAYER);
    if (smooth && index > 0)
        index_rim(dst, src, index);
    return true;
}

static void blit_heights(const gmm_image *to, const gmm_sprite_info *dst, const gmm_image *from,
                         const gmm_sprite_info *src, int x, int y) {
    size_t area = gmm_image_area(from);
    gmm_image moved = {from->width, from->height, gmm_copy(from->pixels, area * sizeof(gmm_pixel))};
    for (size_t i = 0; dst->z1 > dst->z0 && i < area; i++) {
        gmm_pixel *p = &moved.pixels[i];
        double z = src->z0 + (src->z1 - src->z0) * (p->r * 256 + p->g) / 65535.0;
        double level = (z - dst->z0) / (dst->z1 - dst->z0) * 65535 + 0.5;
        int height = (int)GMM_CLAMP(level, 0, 65535);
        p->r = (uint8_t)(height >> 8);
        p->g = (uint8_t)height;
    }
    gmm_image_blit(to, &moved, x, y, GMM_BLIT_STENCIL);
    free(moved.pixels);
}

void gmm_sprite_blit(gmm_sprite *dst, const gmm_sprite *src, int x, int y) {
    for (int i = 0; i < dst->info.layer_count; i++) {
        int source = gmm_sprite_find_layer(&src->info, dst->info.layers[i].name);
        if (source < 0)
            continue;
        gmm_image to = gmm_sprite_layer(dst, i), from = gmm_sprite_layer(src, source);
        gmm_layer_kind kind = dst->info.layers[i].kind;
        if (kind == GMM_LAYER_HEIGHT)
            blit_heights(&to, &dst->info, &from, &src->info, x, y);
        else
            gmm_image_blit(&to, &from, x, y,
                           kind == GMM_LAYER_COLOR ? GMM_BLIT_OVER : GMM_BLIT_STENCIL);
    }
}
