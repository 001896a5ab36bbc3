#include "dress/dressing.h"

bool gmm_add_dots(gmm_dressing *job, gmm_piece_info info, const gmm_dots *dots) {
    gmm_rect area = {0};
    for (size_t i = 0; i < dots->count; i++)
        area = gmm_rect_with(area, dots->items[i].x, dots->items[i].y);
    gmm_sprite_info plain = {0};
    gmm_sprite_add_layer(&plain, "color", GMM_LAYER_COLOR);
    gmm_piece piece = {.info = info};
    piece.info.blank = !dots->count;
    if (!gmm_texels_create(&piece.sprite, plain, area, job->err))
        return false;
    gmm_image image = gmm_sprite_layer(&piece.sprite, 0);
    for (size_t i = 0; i < dots->count; i++)
        *gmm_image_at(&image, dots->items[i].x - area.x, dots->items[i].y - area.y) =
            dots->items[i].color;
    GMM_PUSH(*job->out, piece);
    return true;
}
