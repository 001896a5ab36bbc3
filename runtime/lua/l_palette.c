/* Palettes: choosing one for pictures, fitting pictures to one, and swapping colours. */
#include <math.h>

#include "image/fit.h"
#include "image/swap.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

static void check_palette(lua_State *L, int index, gmm_palette *palette) {
    palette->count = (int)gmm_check_list(L, index, "the palette", 1, GMM_PALETTE_MAX);
    for (int i = 0; i < palette->count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        palette->colors[i] = gmm_check_color(L, -1, "a palette's colour");
    }
}

static bool run_choose(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image *images = GMM_NEW(gmm_image, call->input_count);
    bool ok = true;
    for (size_t i = 0; ok && i < call->input_count; i++)
        ok = gmm_call_image(call, i, &images[i], err);
    gmm_palette palette = {0};
    if (ok)
        gmm_palette_choose(&palette, images, call->input_count, *(const int *)call->options, true,
                           call->pool);
    gmm_buffer_add(&out->bytes, palette.colors, palette.count * sizeof(gmm_pixel));
    free(images);
    return ok;
}

static int l_choose(lua_State *L) {
    static const gmm_kernel CHOOSE = {"palette", run_choose, .bytes = true};
    int limit = gmm_check_int(L, 2, "colors", 1, GMM_PALETTE_MAX);
    size_t count;
    gmm_step **images = gmm_check_steps(L, 1, &count);
    return gmm_push_step(
        L, (gmm_step_desc){&CHOOSE, &limit, sizeof limit, images, .input_count = count});
}

static bool run_fit(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (!gmm_call_copy(call, out, err))
        return false;
    const gmm_sprite_info *info = &out->sprite.info;
    /* From the pivot, so that the pattern stays on a figure whose frames differ in size. */
    int x = (int)floorf(info->pivot_x), y = (int)floorf(info->pivot_y);
    for (int i = 0; i < info->layer_count; i++) {
        gmm_image layer = gmm_sprite_layer(&out->sprite, i);
        if (info->layers[i].kind == GMM_LAYER_COLOR)
            gmm_image_fit(&layer, call->options, x, y, call->pool);
    }
    return true;
}

static bool run_index(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *source = gmm_call_sprite(call, 0, err);
    if (!source)
        return false;
    gmm_sprite_info like = source->info;
    int index = gmm_sprite_find_layer(&like, GMM_INDEX_LAYER);
    if (index < 0 && like.layer_count == GMM_MAX_LAYERS)
        return gmm_fail(err, "a sprite has at most %d layers, so there is no room for an index",
                        GMM_MAX_LAYERS);
    if (index < 0) {
        index = like.layer_count;
        gmm_sprite_add_layer(&like, GMM_INDEX_LAYER, GMM_LAYER_ID);
    }
    if (!gmm_sprite_create_like(&out->sprite, &like, like.width, like.height, err))
        return false;
    out->sprite.info = like;
    for (int i = 0; i < like.layer_count; i++) {
        gmm_image to = gmm_sprite_layer(&out->sprite, i),
                  from = gmm_sprite_layer(source, i == index ? 0 : i);
        gmm_image_blit(&to, &from, 0, 0, GMM_BLIT_COPY);
    }
    gmm_image layer = gmm_sprite_layer(&out->sprite, index);
    gmm_image_fit(&layer, call->options, 0, 0, call->pool);
    return true;
}

static int l_fit(lua_State *L) {
    static const gmm_kernel FIT = {"fit_palette", run_fit, .keep = GMM_KEEP_VALUE};
    static const gmm_field FIELDS[] = {
        GMM_BOUNDED_FIELD(gmm_fit_desc, dither, 0, 1), GMM_FIELD(gmm_fit_desc, hard_alpha), {0}};
    gmm_fit_desc desc = {0};
    check_palette(L, 2, &desc.palette);
    gmm_fill(L, 3, &desc, FIELDS);
    return gmm_push_unary(L, &FIT, &desc, sizeof desc);
}

static int l_index(lua_State *L) {
    static const gmm_kernel INDEX = {"index_colors", run_index, .keep = GMM_KEEP_SUMMARY};
    gmm_fit_desc desc = {.as_index = true};
    check_palette(L, 2, &desc.palette);
    return gmm_push_unary(L, &INDEX, &desc, sizeof desc);
}

static bool run_swap(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (!gmm_call_copy(call, out, err))
        return false;
    for (int i = 0; i < out->sprite.info.layer_count; i++) {
        gmm_image layer = gmm_sprite_layer(&out->sprite, i);
        if (out->sprite.info.layers[i].kind == GMM_LAYER_COLOR)
            gmm_image_swap(&layer, call->options);
    }
    return true;
}

static int l_swap(lua_State *L) {
    static const gmm_kernel SWAP = {"swap_colors", run_swap, .keep = GMM_KEEP_SUMMARY};
    gmm_swap_desc desc = {.tolerance = gmm_check_int(L, 4, "tolerance", 0, 255)};
    check_palette(L, 2, &desc.from);
    check_palette(L, 3, &desc.to);
    return gmm_push_unary(L, &SWAP, &desc, sizeof desc);
}

static bool run_found(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *source = gmm_call_sprite(call, 0, err);
    if (!source)
        return false;
    const gmm_swap_desc *desc = call->options;
    gmm_found_colors found = {0};
    for (int i = 0; i < source->info.layer_count; i++) {
        gmm_image layer = gmm_sprite_layer(source, i);
        if (source->info.layers[i].kind == GMM_LAYER_COLOR)
            gmm_image_find_colors(&layer, desc, &found);
    }
    gmm_buffer_add(&out->bytes, &found, sizeof found.stray + desc->from.count);
    return true;
}

static int l_found(lua_State *L) {
    static const gmm_kernel FOUND = {"find_colors", run_found, .bytes = true, .quiet = true};
    gmm_swap_desc desc = {.tolerance = gmm_check_int(L, 3, "tolerance", 0, 255)};
    check_palette(L, 2, &desc.from);
    return gmm_push_unary(L, &FOUND, &desc, sizeof desc);
}

int gmm_open_palette(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"choose", l_choose}, {"fit", l_fit},
                                         {"index", l_index},   {"swap", l_swap},
                                         {"found", l_found},   {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
