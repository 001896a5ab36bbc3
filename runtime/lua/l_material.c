/* Materials as the bytes that a mesh holds, and their textures. */
#include <string.h>

#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "raster/model.h"

static const char *const KINDS[] = {"plain", "cells", "stones", "ridges", "tile", NULL};
static const char *const WRAPS[] = {"repeat", "clamp", "mirror", NULL};

static const gmm_field PATTERN[] = {GMM_CHOICE_FIELD(gmm_pattern, kind, KINDS),
                                    GMM_FIELD(gmm_pattern, upright),
                                    GMM_FIELD(gmm_pattern, size),
                                    GMM_FIELD(gmm_pattern, stagger),
                                    GMM_FIELD(gmm_pattern, joint),
                                    GMM_FIELD(gmm_pattern, variation),
                                    GMM_FIELD(gmm_pattern, overlap),
                                    GMM_FIELD(gmm_pattern, grain),
                                    GMM_FIELD(gmm_pattern, grain_size),
                                    {0}};

static const gmm_field MATERIAL[] = {GMM_FIELD(gmm_material, color),
                                     GMM_FIELD(gmm_material, specular),
                                     GMM_FIELD(gmm_material, emissive),
                                     GMM_FIELD(gmm_material, bump),
                                     GMM_FIELD(gmm_material, translucency),
                                     GMM_FIELD(gmm_material, grime),
                                     GMM_FIELD(gmm_material, texture_size),
                                     GMM_FIELD(gmm_material, glow_color),
                                     GMM_BOUNDED_FIELD(gmm_material, mask, 0, GMM_MASK_CHANNELS),
                                     GMM_NAMED_FIELD(gmm_material, wrap[0], "wrap_u", WRAPS),
                                     GMM_NAMED_FIELD(gmm_material, wrap[1], "wrap_v", WRAPS),
                                     GMM_FIELD(gmm_material, one_sided),
                                     GMM_NAMED_FIELD(gmm_material, multiplies, "multiply", NULL),
                                     GMM_FIELD(gmm_material, shadowless),
                                     {0}};

/* pack(fields, pattern, seed, texture, tile, glow): a gmm_material, as bytes for a mesh. */
static int l_pack(lua_State *L) {
    gmm_material material = {
        .pattern.seed = gmm_check_int(L, 3, "seed", 0, INT32_MAX) * 4U,
        .texture = gmm_check_int(L, 4, "the texture's number", -1, INT32_MAX),
        .tile = gmm_check_int(L, 5, "the tile's number", -1, INT32_MAX),
        .glow = gmm_check_int(L, 6, "the glow's number", -1, INT32_MAX),
    };
    gmm_fill(L, 1, &material, MATERIAL);
    gmm_fill(L, 2, &material.pattern, PATTERN);
    if (material.texture >= 0)
        material.cutoff = (uint8_t)ceilf(255 * (float)gmm_opt_number(L, 1, "cutout", 0, 1, 0));
    lua_pushlstring(L, (const char *)&material, sizeof material);
    return 1;
}

/* The alpha of a second image replaces the first's; or its brightness does, if it is all opaque. */
static void take_opacity(const gmm_image *image, const gmm_image *opacity) {
    bool opaque = true;
    for (size_t i = 0; i < gmm_image_area(opacity); i++)
        opaque &= opacity->pixels[i].a == 255;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            gmm_pixel texel = *gmm_image_at(opacity, x * opacity->width / image->width,
                                            y * opacity->height / image->height);
            gmm_image_at(image, x, y)->a = opaque ? texel.g : texel.a;
        }
    }
}

static bool run_texture(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *color = gmm_call_sprite(call, 0, err),
                     *opacity = gmm_call_sprite(call, call->input_count - 1, err);
    if (!color || !opacity ||
        !gmm_sprite_create(&out->sprite, color->info.width, color->info.height, err))
        return false;
    gmm_image image = gmm_sprite_layer(&out->sprite, 0), second = gmm_sprite_layer(opacity, 0);
    memcpy(image.pixels, color->pixels, gmm_sprite_bytes(&out->sprite.info));
    if (call->input_count > 1)
        take_opacity(&image, &second);
    for (size_t i = 0; *(const bool *)call->options && i < gmm_image_area(&image); i++)
        image.pixels[i].a = 255;
    gmm_halvings_make(&out->bytes, &image);
    return true;
}

/* texture(image, opaque, opacity?): the image, with its halvings as its bytes. */
static int l_texture(lua_State *L) {
    static const gmm_kernel TEXTURE = {"texture", run_texture, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_test_step(L, 3) ? gmm_check_data(L, 3) : NULL};
    bool opaque = lua_toboolean(L, 2);
    return gmm_push_step(L, (gmm_step_desc){&TEXTURE, &opaque, sizeof opaque, inputs,
                                            .input_count = inputs[1] ? 2 : 1});
}

int gmm_open_material(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"pack", l_pack}, {"texture", l_texture}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
