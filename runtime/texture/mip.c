#include "texture/mip.h"

#include "core/memory.h"
#include "image/srgb.h"

/* How much of a source pixel lies under a new one, in parts that add up to `from`. */
static int overlap(int source, int index, int to, int from) {
    return GMM_MIN((source + 1) * to, (index + 1) * from) - GMM_MAX(source * to, index * from);
}

static gmm_pixel average(const gmm_image *dst, const gmm_image *src, int x, int y, bool color) {
    gmm_vec3 sum = {0};
    int64_t alpha = 0, area = (int64_t)gmm_image_area(src);
    int left = x * src->width / dst->width, top = y * src->height / dst->height;
    for (int v = top; v * dst->height < (y + 1) * src->height; v++)
        for (int u = left; u * dst->width < (x + 1) * src->width; u++) {
            gmm_pixel p = *gmm_image_at(src, u, v);
            if (!p.a)
                continue;
            int64_t weight = (int64_t)p.a * overlap(u, x, dst->width, src->width) *
                             overlap(v, y, dst->height, src->height);
            gmm_vec3 value = color ? gmm_pixel_linear(p) : vec3(p.r, p.g, p.b);
            sum = vec3_add(sum, vec3_scale(value, (float)((double)weight / (double)area)));
            alpha += weight;
        }
    if (2 * alpha < area)
        return (gmm_pixel){0};
    sum = vec3_scale(sum, (float)((double)area / (double)alpha));
    sum = color ? vec3_srgb_of(sum) : vec3_scale(sum, 1.0F / 255);
    return (gmm_pixel){gmm_byte(sum.x), gmm_byte(sum.y), gmm_byte(sum.z),
                       (uint8_t)floor((double)alpha / (double)area + 0.5)};
}

void gmm_mip_shrink(const gmm_image *dst, const gmm_image *src, bool color) {
    for (int y = 0; y < dst->height; y++)
        for (int x = 0; x < dst->width; x++)
            *gmm_image_at(dst, x, y) = average(dst, src, x, y, color);
}
