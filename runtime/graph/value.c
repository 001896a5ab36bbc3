#include "graph/value.h"

gmm_summary gmm_value_summarise(const gmm_value *value) {
    const gmm_sprite_info *info = &value->sprite.info;
    gmm_summary summary = {.hash = gmm_hash_bytes(value->bytes.data, value->bytes.size),
                           .byte_count = value->bytes.size,
                           .info = *info};
    if (info->layer_count) {
        summary.pixel_hash =
            gmm_hash_join(gmm_hash_bytes(info, offsetof(gmm_sprite_info, frame)),
                          gmm_hash_bytes(value->sprite.pixels, gmm_sprite_bytes(info)));
        gmm_hash parts[] = {summary.hash, summary.pixel_hash, gmm_hash_bytes(info, sizeof *info)};
        summary.hash = gmm_hash_bytes(parts, sizeof parts);
    }
    return summary;
}

void gmm_value_free(gmm_value *value) {
    gmm_sprite_free(&value->sprite);
    free(value->bytes.data);
    *value = (gmm_value){0};
}
