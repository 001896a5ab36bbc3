/* Images: making them, the steps that change them, and reading them back. */
#include <string.h>

#include "image/png.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

static int check_side(lua_State *L, int index, const char *name) {
    return gmm_check_int(L, index, name, 1, GMM_IMAGE_MAX_SIDE);
}

static bool run_png(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_acquire_sprite(call, 0, err);
    if (!src)
        return false;
    gmm_image image = gmm_sprite_layer(src, 0);
    gmm_png_encode(&out->bytes, &image, *(const bool *)call->options, call->pool);
    gmm_step_discard(call->input_steps[0]);
    return true;
}

static bool run_tight_png(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_acquire_sprite(call, 0, err);
    if (!src)
        return false;
    gmm_image image = gmm_sprite_layer(src, 0);
    gmm_png_encode_tightly(&out->bytes, &image, call->pool);
    gmm_step_discard(call->input_steps[0]);
    return true;
}

static int l_png(lua_State *L) {
    static const gmm_kernel TIGHT = {"optimized png", run_tight_png, .bytes = true, .streams = true,
                                     .costly = true};
    static const gmm_kernel PNG = {"png", run_png, .bytes = true, .streams = true};
    static const gmm_kernel FRAME = {"png", run_png, .bytes = true, .streams = true,
                                     .fleeting = true};
    bool unpinned = gmm_step_unpinned(gmm_check_image(L, 1));
    if (lua_toboolean(L, 2))
        return gmm_push_unary(L, &TIGHT, NULL, 0);
    if (!unpinned && gmm_push_page_png(L, gmm_check_step(L, 1)))
        return 1;
    return gmm_push_unary(L, unpinned ? &FRAME : &PNG, &unpinned, sizeof unpinned);
}

typedef struct {
    int width, height;
    gmm_pixel color;
} blank_options;

static bool run_blank(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const blank_options *options = call->options;
    if (!gmm_sprite_create(&out->sprite, options->width, options->height, err))
        return false;
    gmm_image image = gmm_sprite_layer(&out->sprite, 0);
    gmm_image_fill(&image, options->color);
    return true;
}

static int l_blank(lua_State *L) {
    static const gmm_kernel BLANK = {"blank", run_blank, .keep = GMM_KEEP_SUMMARY};
    blank_options options = {check_side(L, 1, "width"), check_side(L, 2, "height"),
                             gmm_check_color(L, 3, "color")};
    return gmm_push_step(L, (gmm_step_desc){&BLANK, &options, .options_size = sizeof options});
}

static int push_pixels(lua_State *L, int width, int height, const void *pixels) {
    gmm_value value = {0};
    gmm_error unreachable;
    gmm_sprite_create_unset(&value.sprite, width, height, &unreachable);
    memcpy(value.sprite.pixels, pixels, gmm_sprite_bytes(&value.sprite.info));
    return gmm_push_constant(L, &value, "");
}

static int l_from_bytes(lua_State *L) {
    int width = check_side(L, 1, "width"), height = check_side(L, 2, "height");
    size_t size;
    const char *bytes = luaL_checklstring(L, 3, &size);
    if (size != (size_t)width * height * sizeof(gmm_pixel))
        gmm_raise(L, "%zu bytes are not %dx%d RGBA pixels", size, width, height);
    return push_pixels(L, width, height, bytes);
}

/* Pops a painter's four results. */
static gmm_pixel pop_painted(lua_State *L) {
    uint8_t channels[4];
    bool plain = true;
    for (int i = 0; i < 4; i++) {
        lua_Integer level = lua_isinteger(L, i - 4)      ? lua_tointeger(L, i - 4)
                            : i == 3 && lua_isnil(L, -1) ? UINT8_MAX
                                                         : -1;
        plain &= level >= 0 && level <= UINT8_MAX;
        channels[i] = (uint8_t)level;
    }
    if (plain) {
        lua_pop(L, 4);
        return (gmm_pixel){channels[0], channels[1], channels[2], channels[3]};
    }
    for (int i = 4; i > 0; i--)
        lua_rawseti(L, 4, i);
    return gmm_check_color(L, 4, "the painted colour");
}

static int l_paint(lua_State *L) {
    int width = check_side(L, 1, "width"), height = check_side(L, 2, "height");
    lua_settop(L, 3);
    lua_createtable(L, 4, 0); /* for pop_painted */
    gmm_pixel *pixels = gmm_scratch(L, (size_t)width * height, sizeof(gmm_pixel)), *next = pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            lua_pushvalue(L, 3);
            lua_pushinteger(L, x);
            lua_pushinteger(L, y);
            lua_call(L, 2, 4);
            *next++ = pop_painted(L);
        }
    }
    return push_pixels(L, width, height, pixels);
}

static bool run_crop(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    return src && gmm_sprite_crop(&out->sprite, src, *(const gmm_rect *)call->options, err);
}

static int l_crop(lua_State *L) {
    static const gmm_kernel CROP = {"crop", run_crop, .keep = GMM_KEEP_SUMMARY};
    gmm_rect rect = {gmm_check_int(L, 2, "x", -GMM_FAR, GMM_FAR),
                     gmm_check_int(L, 3, "y", -GMM_FAR, GMM_FAR), check_side(L, 4, "width"),
                     check_side(L, 5, "height")};
    return gmm_push_unary(L, &CROP, &rect, sizeof rect);
}

typedef struct {
    int width, height; /* 0 to follow the other side, or scale */
    float scale;
    int filter;
} resize_options;

enum { FILTER_AUTO, FILTER_NEAREST };
static const char *const FILTERS[] = {"auto", "nearest", "smooth", "linear", NULL};

static bool run_resize(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const resize_options *options = call->options;
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    if (!src)
        return false;
    int width = src->info.width, height = src->info.height;
    double scale = options->width    ? (double)options->width / width
                   : options->height ? (double)options->height / height
                                     : options->scale;
    int to_width = options->width ? options->width : GMM_MAX((int)(width * scale + 0.5), 1);
    int to_height = options->height ? options->height : GMM_MAX((int)(height * scale + 0.5), 1);
    bool whole_multiple = to_width % width == 0 && to_height % height == 0;
    bool smooth =
        options->filter == FILTER_AUTO ? !whole_multiple : options->filter != FILTER_NEAREST;
    return gmm_sprite_resize(&out->sprite, src, to_width, to_height, smooth, err);
}

static int l_resize(lua_State *L) {
    static const gmm_kernel RESIZE = {"resize", run_resize, .keep = GMM_KEEP_SUMMARY};
    static const gmm_field FIELDS[] = {
        GMM_BOUNDED_FIELD(resize_options, width, 0, GMM_IMAGE_MAX_SIDE),
        GMM_BOUNDED_FIELD(resize_options, height, 0, GMM_IMAGE_MAX_SIDE),
        GMM_BOUNDED_FIELD(resize_options, scale, 0, GMM_IMAGE_MAX_SIDE),
        GMM_CHOICE_FIELD(resize_options, filter, FILTERS),
        {0},
    };
    resize_options options = {0};
    gmm_fill(L, 2, &options, FIELDS);
    return gmm_push_unary(L, &RESIZE, &options, sizeof options);
}

static bool run_flip(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const bool *axes = call->options;
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    return src && gmm_sprite_flip(&out->sprite, src, axes[0], axes[1], err);
}

static int l_flip(lua_State *L) {
    static const gmm_kernel FLIP = {"flip", run_flip, .keep = GMM_KEEP_SUMMARY};
    bool axes[] = {lua_toboolean(L, 2), lua_toboolean(L, 3)};
    return gmm_push_unary(L, &FLIP, axes, sizeof axes);
}

typedef struct {
    gmm_pixel color;
    int mask;
} tint_options;

static bool run_tint(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const tint_options *options = call->options;
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    return src && gmm_sprite_tint(&out->sprite, src, options->color, options->mask, err);
}

static int l_tint(lua_State *L) {
    static const gmm_kernel TINT = {"tint", run_tint, .keep = GMM_KEEP_SUMMARY};
    tint_options options = {gmm_check_color(L, 2, "the tint"),
                            lua_isnoneornil(L, 3) ? 0 : gmm_check_int(L, 3, "mask", 1, 3)};
    return gmm_push_unary(L, &TINT, &options, sizeof options);
}

static bool run_layer(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    if (!src)
        return false;
    int index = gmm_sprite_find_layer(&src->info, call->options);
    if (index < 0)
        return gmm_fail(err, "there is no layer \"%s\"", (const char *)call->options);
    gmm_sprite_info *info = &out->sprite.info;
    *info = src->info;
    memset(info->layers, 0, sizeof info->layers);
    info->layer_count = 0;
    gmm_sprite_add_layer(info, "color", src->info.layers[index].kind);
    out->sprite.pixels = gmm_copy(gmm_sprite_layer(src, index).pixels, gmm_sprite_bytes(info));
    return true;
}

static int l_layer(lua_State *L) {
    static const gmm_kernel LAYER = {"layer", run_layer, .keep = GMM_KEEP_SUMMARY};
    const char *name = luaL_checkstring(L, 2);
    return gmm_push_unary(L, &LAYER, name, strlen(name) + 1);
}

/* The first input is the canvas; the options are an x and a y for each input after it. */
static bool run_compose(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *canvas = gmm_call_sprite(call, 0, err);
    if (!canvas)
        return false;
    gmm_sprite_info info = canvas->info;
    for (size_t i = 1; i < call->input_count; i++) {
        const gmm_sprite *src = gmm_call_sprite(call, i, err);
        if (!src)
            return false;
        if (canvas->info.z1 > canvas->info.z0) {
            info.z0 = GMM_MIN(info.z0, src->info.z0);
            info.z1 = GMM_MAX(info.z1, src->info.z1);
        }
    }
    out->sprite = (gmm_sprite){info, gmm_copy(canvas->pixels, gmm_sprite_bytes(&info))};
    if (info.z0 != canvas->info.z0 || info.z1 != canvas->info.z1) {
        memset(out->sprite.pixels, 0, gmm_sprite_bytes(&info));
        gmm_sprite_blit(&out->sprite, canvas, 0, 0);
    }
    const int *at = call->options;
    for (size_t i = 1; i < call->input_count; i++, at += 2)
        gmm_sprite_blit(&out->sprite, &call->inputs[i]->sprite, at[0], at[1]);
    return true;
}

static int l_compose(lua_State *L) {
    static const gmm_kernel COMPOSE = {"compose", run_compose, .keep = GMM_KEEP_SUMMARY};
    lua_settop(L, 3);
    size_t count, numbers = 2 * (gmm_check_list(L, 1, "the images", 1, 1 << 24) - 1);
    gmm_check_list(L, 2, "the positions", numbers, numbers);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    int *positions = gmm_scratch(L, numbers, sizeof(int));
    for (size_t i = 0; i < numbers; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        positions[i] = gmm_check_int(L, -1, i % 2 ? "y" : "x", -GMM_FAR, GMM_FAR);
        lua_pop(L, 1);
    }
    return gmm_push_step(L, (gmm_step_desc){&COMPOSE, positions, numbers * sizeof(int), inputs,
                                            count, .label = luaL_optstring(L, 3, NULL)});
}

static void set_number(lua_State *L, const char *name, double value) {
    if (value == floor(value))
        lua_pushinteger(L, (lua_Integer)value);
    else
        lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

static int l_info(lua_State *L) {
    const gmm_sprite_info *info = &gmm_wait(L, gmm_check_image(L, 1))->info;
    lua_createtable(L, 0, 8);
    set_number(L, "width", info->width);
    set_number(L, "height", info->height);
    if (info->has_pivot) {
        set_number(L, "pivot_x", info->pivot_x);
        set_number(L, "pivot_y", info->pivot_y);
    }
    if (info->z1 > info->z0) {
        set_number(L, "z0", info->z0);
        set_number(L, "z1", info->z1);
    }
    lua_createtable(L, info->layer_count, 0);
    for (int i = 0; i < info->layer_count; i++) {
        lua_pushstring(L, info->layers[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "layers");
    return 1;
}

/* Apart from l_info, since a step's loop may ask for these at every pixel. */
static int l_size(lua_State *L) {
    const gmm_sprite_info *info = &gmm_wait(L, gmm_check_image(L, 1))->info;
    lua_pushinteger(L, info->width);
    lua_pushinteger(L, info->height);
    return 2;
}

/* The layer that an argument names, or else the first. */
static int check_layer(lua_State *L, int index, const gmm_sprite_info *info) {
    const char *name = luaL_optstring(L, index, NULL), *names[GMM_MAX_LAYERS + 1] = {0};
    int layer = name ? gmm_sprite_find_layer(info, name) : info->layer_count ? 0 : -1;
    if (layer >= 0)
        return layer;
    for (int i = 0; i < info->layer_count; i++)
        names[i] = info->layers[i].name;
    gmm_raise_unknown(L, "layer", name ? name : "color", names);
}

static int l_pixel(lua_State *L) {
    gmm_step *step = gmm_check_image(L, 1);
    const gmm_sprite_info *info = &gmm_wait(L, step)->info;
    int layer = check_layer(L, 4, info), x = gmm_check_int(L, 2, "x", 0, info->width - 1),
        y = gmm_check_int(L, 3, "y", 0, info->height - 1);
    gmm_image image = gmm_sprite_layer(&gmm_acquire(L, step)->sprite, layer);
    gmm_pixel pixel = *gmm_image_at(&image, x, y);
    gmm_step_release(step);
    lua_pushinteger(L, pixel.r);
    lua_pushinteger(L, pixel.g);
    lua_pushinteger(L, pixel.b);
    lua_pushinteger(L, pixel.a);
    return 4;
}

static int l_pixels(lua_State *L) {
    gmm_step *step = gmm_check_image(L, 1);
    int layer = check_layer(L, 2, &gmm_wait(L, step)->info);
    gmm_image image = gmm_sprite_layer(&gmm_hold(L, step)->sprite, layer);
    lua_pushlstring(L, (const char *)image.pixels, gmm_image_area(&image) * sizeof(gmm_pixel));
    return 1;
}

typedef struct {
    int tolerance, layers[2];
} compare_options;

static bool run_compare(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const compare_options *options = call->options;
    gmm_image a = gmm_sprite_layer(&call->inputs[0]->sprite, options->layers[0]);
    gmm_image b = gmm_sprite_layer(&call->inputs[1]->sprite, options->layers[1]);
    gmm_difference found = gmm_image_compare(&a, &b, options->tolerance);
    double numbers[] = {(double)found.pixels, found.largest, found.mean};
    gmm_buffer_add(&out->bytes, numbers, sizeof numbers);
    return true;
}

/* A step, so that the next build need not have the pixels. */
static int l_compare(lua_State *L) {
    static const gmm_kernel COMPARE = {"compare images", run_compare, .bytes = true, .quiet = true};
    int tolerance = gmm_check_int(L, 3, "the tolerance", 0, UINT8_MAX);
    gmm_step *images[] = {gmm_check_image(L, 1), gmm_check_image(L, 2)};
    const gmm_sprite_info *a = &gmm_wait(L, images[0])->info, *b = &gmm_wait(L, images[1])->info;
    compare_options options = {tolerance, {check_layer(L, 4, a), check_layer(L, 4, b)}};
    if (a->width != b->width || a->height != b->height)
        gmm_raise(L, "cannot compare %dx%d with %dx%d", a->width, a->height, b->width, b->height);
    gmm_push_step(L, (gmm_step_desc){&COMPARE, &options, sizeof options, images, .input_count = 2});
    double numbers[3];
    memcpy(numbers, gmm_hold(L, gmm_check_step(L, -1))->bytes.data, sizeof numbers);
    lua_newtable(L);
    set_number(L, "pixels", numbers[0]);
    set_number(L, "largest", numbers[1]);
    set_number(L, "mean", numbers[2]);
    return 1;
}

int gmm_open_image(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"png", l_png},   {"blank", l_blank},   {"from_bytes", l_from_bytes},
        {"crop", l_crop}, {"resize", l_resize}, {"flip", l_flip},
        {"tint", l_tint}, {"layer", l_layer},   {"compose", l_compose},
        {"info", l_info}, {"pixel", l_pixel},   {"pixels", l_pixels},
        {"size", l_size}, {"paint", l_paint},   {"compare", l_compare},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
