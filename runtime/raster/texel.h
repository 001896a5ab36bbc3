/* A lit point of a model, and the pixels that it makes in a sprite's layers. */
#pragma once

#include "raster/surface.h"

typedef struct {
    const gmm_surface *surface;
    float tone; /* the outline's */
    float ambient, sunlit;
    uint8_t alpha;
} gmm_texel;

/* The layers and the heights of the model's sprites. */
gmm_sprite_info gmm_texels_describe(const gmm_model *model);

/* Creates a clear sprite of at least a pixel. area is from the pivot. */
bool gmm_texels_create(gmm_sprite *out, gmm_sprite_info info, gmm_rect area, gmm_error *err);

/* The smallest rectangle that holds another, which may be empty, and a pixel. */
static inline gmm_rect gmm_rect_with(gmm_rect rect, int x, int y) {
    if (!rect.width)
        return (gmm_rect){x, y, 1, 1};
    int left = GMM_MIN(rect.x, x), top = GMM_MIN(rect.y, y);
    return (gmm_rect){left, top, GMM_MAX(rect.x + rect.width, x + 1) - left,
                      GMM_MAX(rect.y + rect.height, y + 1) - top};
}

/* Its pixel in the colour layer. */
gmm_pixel gmm_texel_color(const gmm_texel *texel, const gmm_bake_desc *desc, gmm_vec3 eye);

/* The camera's right, up and eye. */
typedef struct {
    gmm_vec3 right, up, eye;
} gmm_view_axes;

gmm_view_axes gmm_view_axes_of(const gmm_camera *camera);

/* Sets the pixel in every layer. x and y are from the pivot. */
void gmm_texel_write(gmm_sprite *out, int x, int y, const gmm_texel *texel,
                     const gmm_bake_desc *desc, const gmm_view_axes *axes);
/* The same for a look that has found the colour, in its own way. Glass has less alpha than cover.
 */
void gmm_texel_store(gmm_sprite *out, int x, int y, const gmm_surface *surface, gmm_pixel color,
                     uint8_t cover, float ambient, const gmm_bake_desc *desc,
                     const gmm_view_axes *axes);
