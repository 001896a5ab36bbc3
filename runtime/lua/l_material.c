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
                                    GMM_FIELD(gmm_pattern, joint_width),
                                    GMM_FIELD(gmm_pattern, variation),
                                    GMM_FIELD(gmm_pattern, overlap),
                                    GMM_FIELD(gmm_pattern, grain),
                                    GMM_FIELD(gmm_pattern, grain_size),
                                    {0}};

static const gmm_field SAMPLER[] = {GMM_NAMED_FIELD(gmm_sampler, wrap[0], "wrap_u", WRAPS),
                                    GMM_NAMED_FIELD(gmm_sampler, wrap[1], "wrap_v", WRAPS),
                                    GMM_FIELD(gmm_sampler, smooth),
                                    {0}};

static const gmm_field MAP[] = {GMM_BOUNDED_FIELD(gmm_material_map, texture, -1, INT32_MAX),
                                GMM_FIELD(gmm_material_map, strength),
                                GMM_FIELD(gmm_material_map, second_uv),
                                GMM_FIELD(gmm_material_map, matrix),
                                {0}};

static const gmm_field MATERIAL[] = {GMM_FIELD(gmm_material, color),
                                     GMM_FIELD(gmm_material, specular),
                                     GMM_FIELD(gmm_material, emissive),
                                     GMM_FIELD(gmm_material, bump),
                                     GMM_FIELD(gmm_material, translucency),
                                     GMM_FIELD(gmm_material, grime),
                                     GMM_BOUNDED_FIELD(gmm_material, metal, 0, 1),
                                     GMM_BOUNDED_FIELD(gmm_material, roughness, 0, 1),
                                     GMM_BOUNDED_FIELD(gmm_material, reflectance, 0, 25),
                                     GMM_BOUNDED_FIELD(gmm_material, opacity, 0, 1),
                                     GMM_BOUNDED_FIELD(gmm_material, transmission, 0, 1),
                                     GMM_NAMED_FIELD(gmm_material, blends, "blend", NULL),
                                     GMM_FIELD(gmm_material, swap),
                                     GMM_FIELD(gmm_material, absorption),
                                     GMM_FIELD(gmm_material, texture_size),
                                     GMM_FIELD(gmm_material, glow_color),
                                     GMM_BOUNDED_FIELD(gmm_material, mask, 0, GMM_MASK_CHANNELS),
                                     GMM_FIELD(gmm_material, one_sided),
                                     GMM_NAMED_FIELD(gmm_material, multiplies, "multiply", NULL),
                                     GMM_FIELD(gmm_material, shadowless),
                                     GMM_FIELD(gmm_material, unlit),
                                     {0}};

static void fill_maps(lua_State *L, int index, gmm_material_map *maps) {
    static const char *const NAMES[] = {"glow",          "clear_map",     "normal_map",
                                        "occlusion_map", "roughness_map", "metal_map",
                                        "thickness_map"};
    for (int i = 0; i < GMM_MAP_COUNT; i++) {
        maps[i] = (gmm_material_map){.texture = -1, .sampler.data = i != GMM_MAP_GLOW};
        if (!gmm_opt_push(L, index, NAMES[i]))
            continue;
        gmm_fill(L, lua_gettop(L), &maps[i], MAP);
        gmm_fill(L, lua_gettop(L), &maps[i].sampler, SAMPLER);
    }
}

/* pack(fields, pattern, seed, texture, tile, maps): a gmm_material, as bytes for a mesh. */
static int l_pack(lua_State *L) {
    lua_settop(L, 6);
    gmm_material material = {
        .pattern.seed = gmm_check_int(L, 3, "seed", 0, INT32_MAX) * 4U,
        .texture = gmm_check_int(L, 4, "the texture's number", -1, INT32_MAX),
        .tile = gmm_check_int(L, 5, "the tile's number", -1, INT32_MAX),
    };
    gmm_fill(L, 1, &material, MATERIAL);
    gmm_fill(L, 1, &material.sampler, SAMPLER);
    gmm_fill(L, 2, &material.pattern, PATTERN);
    fill_maps(L, 6, material.maps);
    int shades =
        gmm_opt_push(L, 1, "ramp") ? (int)gmm_check_list(L, -1, "ramp", 1, GMM_MAX_SHADES) : 0;
    for (int i = 0; i < shades; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i + 1);
        material.ramp[i] = gmm_check_color(L, -1, "a ramp's colour");
        material.ramp[i].a = 255;
    }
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

enum { WITH_ALPHA, WITHOUT_ALPHA, DATA };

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
    int kind = *(const int *)call->options;
    for (size_t i = 0; kind != WITH_ALPHA && i < gmm_image_area(&image); i++)
        image.pixels[i].a = 255;
    gmm_halvings_make(&out->bytes, &image, kind == DATA);
    return true;
}

/* texture(image, kind, opacity?): the image, with its halvings as its bytes. */
static int l_texture(lua_State *L) {
    static const gmm_kernel TEXTURE = {"texture", run_texture, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_test_step(L, 3) ? gmm_check_data(L, 3) : NULL};
    int kind = luaL_checkoption(L, 2, NULL, (const char *const[]){"clear", "opaque", "data", NULL});
    return gmm_push_step(
        L, (gmm_step_desc){&TEXTURE, &kind, sizeof kind, inputs, .input_count = inputs[1] ? 2 : 1});
}

static int l_specular(lua_State *L) {
    lua_pushnumber(L, gmm_specular_of((float)gmm_check_number(L, 1, "the roughness", 0, 1)));
    return 1;
}

int gmm_open_material(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"pack", l_pack}, {"specular", l_specular}, {"texture", l_texture}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
