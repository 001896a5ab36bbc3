/* Encoders other than PNG's, and the steps that importers need. */
#include <string.h>

#include "core/inflate.h"
#include "image/aseprite_blend.h"
#include "image/palette.h"
#include "image/png.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "media/gif_encode.h"
#include "media/sixel.h"
#include "media/webp.h"

enum { MAX_FRAMES = 1 << 16, MAX_INFLATED = 1 << 30 };

/* true is 1 and false is 0. */
static float opt_dither(lua_State *L, int table) {
    if (!gmm_opt_push(L, table, "dither"))
        return 0;
    return lua_isboolean(L, -1) ? (float)lua_toboolean(L, -1)
                                : (float)gmm_check_number(L, -1, "dither", 0, 1);
}

typedef struct {
    int colors;
    float dither;
} quantize_options;

static bool run_quantize(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const quantize_options *options = call->options;
    if (!gmm_call_copy(call, out, err))
        return false;
    for (int i = 0; i < out->sprite.info.layer_count; i++) {
        gmm_image layer = gmm_sprite_layer(&out->sprite, i);
        if (out->sprite.info.layers[i].kind == GMM_LAYER_COLOR)
            gmm_image_quantize(&layer, options->colors, options->dither, call->pool);
    }
    return true;
}

static int l_quantize(lua_State *L) {
    static const gmm_kernel QUANTIZE = {"quantize", run_quantize, .keep = GMM_KEEP_VALUE};
    static const gmm_field FIELDS[] = {
        GMM_BOUNDED_FIELD(quantize_options, colors, 2, GMM_PALETTE_MAX), {0}};
    quantize_options options = {GMM_PALETTE_MAX, opt_dither(L, 2)};
    gmm_fill(L, 2, &options, FIELDS);
    return gmm_push_unary(L, &QUANTIZE, &options, sizeof options);
}

static bool run_sixel(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image image;
    return gmm_call_image(call, 0, &image, err) &&
           (gmm_sixel_encode(&out->bytes, &image) ||
            gmm_fail(err, "sixels have at most 256 colours"));
}

static int l_sixel(lua_State *L) {
    static const gmm_kernel SIXEL = {"sixel", run_sixel, .keep = GMM_KEEP_SUMMARY, .bytes = true};
    return gmm_push_unary(L, &SIXEL, NULL, 0);
}

static bool run_webp(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image image;
    return gmm_call_image(call, 0, &image, err) &&
           gmm_webp_encode(&out->bytes, &image, *(const gmm_webp_desc *)call->options, err);
}

static int l_webp(lua_State *L) {
    static const gmm_kernel WEBP = {"webp",           run_webp,        .bytes = true,
                                    .unpinned = true, .travels = true, .costly = true};
    gmm_webp_desc desc = {(int)luaL_optinteger(L, 2, GMM_WEBP_LOSSLESS), lua_toboolean(L, 3),
                          lua_toboolean(L, 4)};
    return gmm_push_unary(L, &WEBP, &desc, sizeof desc);
}

typedef struct {
    gmm_gif_desc desc;
    int delays[];
} gif_options;

static bool run_gif(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gif_options *options = call->options;
    gmm_image *frames = GMM_NEW(gmm_image, call->input_count);
    bool ok = true;
    for (size_t i = 0; ok && i < call->input_count; i++) {
        ok = gmm_call_image(call, i, &frames[i], err) &&
             ((frames[i].width == frames->width && frames[i].height == frames->height) ||
              gmm_fail(err, "frame %zu of the GIF is %dx%d, but the first is %dx%d", i + 1,
                       frames[i].width, frames[i].height, frames->width, frames->height));
    }
    if (ok)
        gmm_gif_encode(&out->bytes, frames, options->delays, call->input_count, &options->desc,
                       call->pool);
    free(frames);
    return ok;
}

static int l_gif(lua_State *L) {
    enum { FULL_DITHER = 16 };
    static const gmm_kernel GIF = {"gif", run_gif, .bytes = true, .costly = true};
    lua_settop(L, 3);
    size_t count = gmm_check_list(L, 1, "the frames", 1, MAX_FRAMES);
    gmm_check_list(L, 2, "the delays", count, count);
    gmm_step **frames = gmm_check_steps(L, 1, &count);
    size_t size = sizeof(gif_options) + count * sizeof(int);
    gif_options *options = gmm_scratch(L, 1, size);
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_gif_desc, loops), GMM_FIELD(gmm_gif_desc, tolerance), {0}};
    gmm_fill(L, 3, &options->desc, FIELDS);
    options->desc.dither = (int)(opt_dither(L, 3) * FULL_DITHER);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        options->delays[i] = gmm_check_int(L, -1, "a delay", 0, UINT16_MAX);
        lua_pop(L, 1);
    }
    return gmm_push_step(L, (gmm_step_desc){&GIF, options, size, frames, .input_count = count});
}

static int l_inflate(lua_State *L) {
    size_t packed_size;
    const char *packed = luaL_checklstring(L, 1, &packed_size);
    size_t size = (size_t)gmm_check_int(L, 2, "the size", 0, MAX_INFLATED);
    uint8_t *bytes = gmm_inflate_exactly(packed, packed_size, size, GMM_DEFLATE_ZLIB);
    if (!bytes)
        return 0;
    gmm_push_buffer(L, &(gmm_buffer){.data = bytes, .size = size});
    return 1;
}

typedef struct {
    int x, y, mode, as_aseprite;
    float opacity;
} blend_options;

static bool run_blend(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const blend_options *how = call->options;
    const gmm_sprite *top = gmm_call_sprite(call, 1, err);
    if (!top || !gmm_call_copy(call, out, err))
        return false;
    gmm_image to = gmm_sprite_layer(&out->sprite, 0), from = gmm_sprite_layer(top, 0);
    (how->as_aseprite ? gmm_aseprite_blend : gmm_image_blend)(&to, &from, how->x, how->y, how->mode,
                                                              gmm_byte(how->opacity));
    return true;
}

static int push_blend(lua_State *L, bool as_aseprite) {
    static const gmm_kernel BLEND = {"blend", run_blend, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_image(L, 1), gmm_check_image(L, 2)};
    static const char *const MODES[] = {GMM_BLEND_NAMES, NULL};
    static const gmm_field FIELDS[] = {
        GMM_BOUNDED_FIELD(blend_options, x, -GMM_FAR, GMM_FAR),
        GMM_BOUNDED_FIELD(blend_options, y, -GMM_FAR, GMM_FAR),
        GMM_CHOICE_FIELD(blend_options, mode, MODES),
        GMM_FIELD(blend_options, opacity),
        {0},
    };
    blend_options how = {.as_aseprite = as_aseprite};
    gmm_fill(L, 3, &how, FIELDS);
    return gmm_push_step(L, (gmm_step_desc){&BLEND, &how, sizeof how, inputs, .input_count = 2});
}

static int l_blend(lua_State *L) {
    return push_blend(L, false);
}

static int l_aseprite_blend(lua_State *L) {
    return push_blend(L, true);
}

static bool run_transpose(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    return src && gmm_sprite_transpose(&out->sprite, src, err);
}

static int l_transpose(lua_State *L) {
    static const gmm_kernel TRANSPOSE = {"transpose", run_transpose, .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &TRANSPOSE, NULL, 0);
}

static bool run_pivot(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const float *at = call->options;
    if (!gmm_call_copy(call, out, err))
        return false;
    out->sprite.info.has_pivot = true;
    out->sprite.info.pivot_x = at[0];
    out->sprite.info.pivot_y = at[1];
    return true;
}

static int l_with_pivot(lua_State *L) {
    static const gmm_kernel PIVOT = {"pivot", run_pivot, .keep = GMM_KEEP_SUMMARY};
    float at[] = {(float)gmm_check_number(L, 2, "x", -GMM_FAR, GMM_FAR),
                  (float)gmm_check_number(L, 3, "y", -GMM_FAR, GMM_FAR)};
    return gmm_push_unary(L, &PIVOT, at, sizeof at);
}

static bool run_unpremultiply(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (!gmm_call_copy(call, out, err))
        return false;
    gmm_image image = gmm_sprite_layer(&out->sprite, 0);
    gmm_image_unpremultiply(&image);
    return true;
}

static int l_unpremultiply(lua_State *L) {
    static const gmm_kernel STRAIGHT = {"unpremultiply", run_unpremultiply,
                                        .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &STRAIGHT, NULL, 0);
}

/* Whether another input is an image of the first one's size. */
static bool same_size(const gmm_call *call, size_t other, gmm_error *err) {
    const gmm_sprite *a = gmm_call_sprite(call, 0, err),
                     *b = a ? gmm_call_sprite(call, other, err) : NULL;
    return b && ((a->info.width == b->info.width && a->info.height == b->info.height) ||
                 gmm_fail(err, "image %zu is %dx%d, but the first is %dx%d", other + 1,
                          b->info.width, b->info.height, a->info.width, a->info.height));
}

static bool run_stack(const gmm_call *call, gmm_value *out, gmm_error *err) {
    for (size_t i = 0; i < call->input_count; i++)
        if (!same_size(call, i, err))
            return false;
    const gmm_sprite_info *first = &call->inputs[0]->sprite.info;
    if (!gmm_sprite_create_like(&out->sprite, call->options, first->width, first->height, err))
        return false;
    for (int i = 0; i < out->sprite.info.layer_count; i++) {
        gmm_image to = gmm_sprite_layer(&out->sprite, i),
                  from = gmm_sprite_layer(&call->inputs[i]->sprite, 0);
        gmm_image_blit(&to, &from, 0, 0, GMM_BLIT_COPY);
    }
    return true;
}

static int l_stack(lua_State *L) {
    static const gmm_kernel STACK = {"stack", run_stack, .keep = GMM_KEEP_SUMMARY};
    static const char *const KINDS[] = {"color", "normal", "world_normal", "height", "id", NULL};
    lua_settop(L, 3);
    size_t count = gmm_check_list(L, 1, "the layers", 1, GMM_MAX_LAYERS);
    gmm_sprite_info info = {0};
    if (!lua_isnil(L, 2)) {
        info.z0 = (float)gmm_check_number(L, 2, "z0", -GMM_FAR, GMM_FAR);
        info.z1 = (float)gmm_check_number(L, 3, "z1", -GMM_FAR, GMM_FAR);
    }
    gmm_step *inputs[GMM_MAX_LAYERS];
    for (size_t i = 0; i < count; i++, lua_settop(L, 3)) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        gmm_check_options(L, 4, GMM_NAMES("image", "name", "kind"));
        lua_getfield(L, 4, "image");
        inputs[i] = gmm_check_image(L, -1);
        lua_getfield(L, 4, "name");
        const char *name = luaL_checkstring(L, -1);
        if (strlen(name) >= sizeof info.layers[0].name)
            gmm_raise(L, "the layer name \"%s\" is too long", name);
        int kind = gmm_opt_push(L, 4, "kind") ? gmm_check_choice(L, -1, "kind", KINDS) : 0;
        gmm_sprite_add_layer(&info, name, kind);
    }
    return gmm_push_step(L,
                         (gmm_step_desc){&STACK, &info, sizeof info, inputs, .input_count = count});
}

static bool run_changes(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (!same_size(call, 1, err) || !gmm_call_copy(call, out, err))
        return false;
    gmm_image before = gmm_sprite_layer(&out->sprite, 0),
              after = gmm_sprite_layer(&call->inputs[1]->sprite, 0);
    gmm_image_mark_changes(&before, &after, *(const int *)call->options);
    return true;
}

static int l_changes(lua_State *L) {
    static const gmm_kernel CHANGES = {"changes", run_changes, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_image(L, 1), gmm_check_image(L, 2)};
    int tolerance = gmm_check_int(L, 3, "the tolerance", 0, 255);
    return gmm_push_step(
        L, (gmm_step_desc){&CHANGES, &tolerance, sizeof tolerance, inputs, .input_count = 2});
}

int gmm_open_media(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"quantize", l_quantize},
        {"sixel", l_sixel},
        {"webp", l_webp},
        {"gif", l_gif},
        {"inflate", l_inflate},
        {"blend", l_blend},
        {"aseprite_blend", l_aseprite_blend},
        {"transpose", l_transpose},
        {"with_pivot", l_with_pivot},
        {"unpremultiply", l_unpremultiply},
        {"stack", l_stack},
        {"changes", l_changes},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
