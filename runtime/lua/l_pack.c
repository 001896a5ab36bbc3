/* The steps of an atlas: trimming each sprite, the layout, and each layer of each page. */
#include <string.h>

#include "lua/api.h"
#include "lua/modules.h"
#include "pack/layout.h"
#include "pack/page.h"

enum { MAX_SPRITES = 1 << 20, MAX_GAP = 1024 };

static bool run_trim(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_acquire_sprite(call, 0, err);
    if (!src)
        return false;
    bool ok = gmm_pack_trim(&out->sprite, src, *(const bool *)call->options, err);
    gmm_step_discard(call->input_steps[0]);
    return ok;
}

static int l_trim(lua_State *L) {
    static const gmm_kernel TRIM = {"trim", run_trim, .keep = GMM_KEEP_VALUE, .streams = true};
    gmm_step *input = gmm_check_step(L, 1);
    bool trim = lua_toboolean(L, 2);
    return gmm_push_step(L, (gmm_step_desc){&TRIM, &trim, sizeof trim, &input, .input_count = 1});
}

static void push_if(lua_State *L, bool known, float value) {
    if (!known)
        lua_pushnil(L);
    else if (value == (float)(int)value)
        lua_pushinteger(L, (int)value);
    else
        lua_pushnumber(L, value);
}

static int l_measure(lua_State *L) {
    const gmm_summary *summary = gmm_wait(L, gmm_check_step(L, 1));
    const gmm_sprite_info *info = &summary->info;
    lua_pushlstring(L, (const char *)&summary->pixel_hash, sizeof summary->pixel_hash);
    int numbers[] = {info->width,       info->height,       info->frame.x,    info->frame.y,
                     info->frame.width, info->frame.height, info->layer_count};
    for (size_t i = 0; i < GMM_COUNT(numbers); i++)
        lua_pushinteger(L, numbers[i]);
    push_if(L, info->has_pivot, info->pivot_x + (float)info->frame.x);
    push_if(L, info->has_pivot, info->pivot_y + (float)info->frame.y);
    push_if(L, info->z1 > info->z0, info->z0);
    push_if(L, info->z1 > info->z0, info->z1);
    return 12;
}

static bool run_with_normals(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    const gmm_sprite *map = gmm_call_sprite(call, call->input_count - 1, err);
    if (!src || !map)
        return false;
    gmm_sprite_info info = src->info;
    if (map->info.width != info.width || map->info.height != info.height)
        return gmm_fail(err, "it is %dx%d, but its normal map %s is %dx%d", info.width, info.height,
                        gmm_step_label(call->input_steps[1]), map->info.width, map->info.height);
    if (info.layer_count == GMM_MAX_LAYERS || gmm_sprite_find_layer(&info, "normal") >= 0)
        return gmm_fail(err, "it cannot take another normal map");
    gmm_sprite_add_layer(&info, "normal", GMM_LAYER_NORMAL);
    if (!gmm_sprite_create_like(&out->sprite, &info, info.width, info.height, err))
        return false;
    memcpy(out->sprite.pixels, src->pixels, gmm_sprite_bytes(&src->info));
    gmm_image normals = gmm_sprite_layer(&out->sprite, info.layer_count - 1);
    if (call->input_count == 2)
        memcpy(normals.pixels, map->pixels, gmm_image_area(&normals) * sizeof(gmm_pixel));
    else
        gmm_image_fill(&normals, (gmm_pixel){128, 128, 255, 255});
    return true;
}

static int l_with_normals(lua_State *L) {
    static const gmm_kernel NORMALS = {"with normals", run_with_normals, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_test_step(L, 2) ? gmm_check_data(L, 2) : NULL};
    return gmm_push_step(
        L, (gmm_step_desc){&NORMALS, .inputs = inputs, .input_count = inputs[1] ? 2 : 1});
}

static bool run_as_flat(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    if (!src)
        return false;
    gmm_sprite_info info = {0};
    gmm_sprite_add_layer(&info, "albedo", GMM_LAYER_COLOR);
    gmm_sprite_add_layer(&info, "screen_normal", GMM_LAYER_NORMAL);
    if (!gmm_sprite_create_like(&out->sprite, &info, src->info.width, src->info.height, err))
        return false;
    gmm_image albedo = gmm_sprite_layer(&out->sprite, 0),
              normals = gmm_sprite_layer(&out->sprite, 1);
    memcpy(albedo.pixels, src->pixels, gmm_image_area(&albedo) * sizeof(gmm_pixel));
    gmm_image_fill(&normals, (gmm_pixel){128, 128, 255, 255});
    return true;
}

static int l_as_flat(lua_State *L) {
    static const gmm_kernel FLAT = {"as flat", run_as_flat, .keep = GMM_KEEP_SUMMARY};
    gmm_step *input = gmm_check_step(L, 1);
    return gmm_push_step(L, (gmm_step_desc){&FLAT, .inputs = &input, .input_count = 1});
}

/* Reads a flat list of whole numbers into an array of structs that hold only ints. */
static void read_ints(lua_State *L, int list, void *structs, size_t bytes, int min, int max) {
    int *numbers = structs;
    for (size_t i = 0; i < bytes / sizeof(int); i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        numbers[i] = gmm_check_int(L, -1, "a size or position", min, max);
        lua_pop(L, 1);
    }
}

typedef struct {
    gmm_layout_desc desc;
    gmm_layout_item items[];
} layout_options;

static bool run_layout(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const layout_options *options = call->options;
    size_t count = (call->options_size - sizeof *options) / sizeof(gmm_layout_item);
    gmm_layout_spot *spots = GMM_NEW(gmm_layout_spot, count);
    gmm_layout(spots, options->items, count, &options->desc, call->pool);
    out->bytes = (gmm_buffer){(uint8_t *)spots, count * sizeof *spots, count * sizeof *spots};
    return true;
}

static int l_layout(lua_State *L) {
    static const gmm_kernel LAYOUT = {"layout", run_layout, .bytes = true};
    size_t count = gmm_check_list(L, 1, "the sizes", 0, SIZE_MAX) / 3;
    size_t size = count * sizeof(gmm_layout_item);
    if (count > MAX_SPRITES)
        gmm_raise(L, "an atlas holds at most %d sprites, not %zu", MAX_SPRITES, count);
    layout_options *options = gmm_scratch(L, 1, sizeof *options + size);
    gmm_layout_desc desc = {
        gmm_opt_int(L, 2, "max_width", 1, GMM_IMAGE_MAX_SIDE, 1),
        gmm_opt_int(L, 2, "max_height", 1, GMM_IMAGE_MAX_SIDE, 1),
        gmm_opt_int(L, 2, "gap", 0, MAX_GAP, 0),
        gmm_opt_int(L, 2, "border", 0, MAX_GAP, 0),
        gmm_opt_bool(L, 2, "rotate", false),
        gmm_opt_bool(L, 2, "power_of_two", false),
        gmm_opt_choice(L, 2, "method", GMM_NAMES("best", "shelf", "maxrects")),
        gmm_opt_int(L, 2, "effort", 1, 100, 1),
    };
    options->desc = desc;
    read_ints(L, 1, options->items, size, 1, INT32_MAX);
    int width = desc.max_width - 2 * desc.border, height = desc.max_height - 2 * desc.border;
    for (const gmm_layout_item *item = options->items; item < options->items + count; item++)
        if ((item->width > width || item->height > height) &&
            (!desc.rotate || item->height > width || item->width > height))
            gmm_raise(L, "%dx%d does not fit on a page", item->width, item->height);
    return gmm_push_step(
        L, (gmm_step_desc){&LAYOUT, options, sizeof *options + size, .label = "atlas layout"});
}

typedef struct {
    int width, height;
    char layer[16];
    gmm_page_style style;
    gmm_page_place places[];
} page_options;

typedef struct {
    const gmm_call *call;
    gmm_image page;
    gmm_error *err;
    atomic_bool failed;
} page_job;

static void draw_sprite(void *context, size_t index) {
    page_job *job = context;
    const page_options *options = job->call->options;
    gmm_step *step = job->call->input_steps[index];
    const gmm_sprite_info *info = &gmm_step_summary(step)->info;
    int layer = gmm_sprite_find_layer(info, options->layer);
    if (layer < 0)
        return;
    gmm_page_place place = options->places[index];
    gmm_error err;
    const gmm_value *value = NULL;
    if (GMM_MIN(place.x, place.y) < 0 ||
        place.x + (place.turn ? info->height : info->width) > options->width ||
        place.y + (place.turn ? info->width : info->height) > options->height)
        gmm_error_set(&err, "%s lies outside the page", gmm_step_label(step));
    else
        value = gmm_step_acquire(step, &err);
    if (!value) {
        if (!atomic_exchange(&job->failed, true))
            *job->err = err;
        return;
    }
    gmm_page_style style = options->style;
    if (info->layers[layer].kind != GMM_LAYER_COLOR)
        style.bleed = style.premultiply = false;
    gmm_image image = gmm_sprite_layer(&value->sprite, layer);
    gmm_page_draw(&job->page, &image, place, style);
    /* A sprite with more layers is still needed for their pages. */
    (info->layer_count == 1 ? gmm_step_discard : gmm_step_release)(step);
}

static bool run_page(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const page_options *options = call->options;
    if (!gmm_sprite_create(&out->sprite, options->width, options->height, err))
        return false;
    for (size_t i = 0; i < call->input_count; i++) {
        const gmm_sprite_info *info = &gmm_step_summary(call->input_steps[i])->info;
        int layer = gmm_sprite_find_layer(info, options->layer);
        if (layer >= 0)
            out->sprite.info.layers[0].kind = info->layers[layer].kind;
    }
    page_job job = {call, gmm_sprite_layer(&out->sprite, 0), err, false};
    gmm_pool_for(call->pool, call->input_count, draw_sprite, &job);
    return !job.failed;
}

static int l_page(lua_State *L) {
    static const gmm_kernel PAGE = {"page", run_page, .keep = GMM_KEEP_SUMMARY, .streams = true};
    lua_settop(L, 4);
    const char *layer = luaL_checkstring(L, 3);
    size_t count;
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    size_t size = count * sizeof(gmm_page_place);
    page_options *options = gmm_scratch(L, 1, sizeof *options + size);
    options->width = gmm_opt_int(L, 4, "width", 1, GMM_IMAGE_MAX_SIDE, 1);
    options->height = gmm_opt_int(L, 4, "height", 1, GMM_IMAGE_MAX_SIDE, 1);
    snprintf(options->layer, sizeof options->layer, "%s", layer);
    options->style = (gmm_page_style){
        gmm_opt_int(L, 4, "extrude", 0, MAX_GAP, 0), gmm_opt_int(L, 4, "margin", 0, MAX_GAP, 0),
        gmm_opt_bool(L, 4, "bleed", false), gmm_opt_bool(L, 4, "premultiply", false)};
    luaL_checktype(L, 2, LUA_TTABLE);
    read_ints(L, 2, options->places, size, -1, GMM_IMAGE_MAX_SIDE);
    const char *label = lua_pushfstring(L, "atlas page (%s)", layer);
    return gmm_push_step(
        L, (gmm_step_desc){&PAGE, options, sizeof *options + size, inputs, count, .label = label});
}

int gmm_open_pack(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"trim", l_trim},     {"measure", l_measure}, {"with_normals", l_with_normals},
        {"layout", l_layout}, {"page", l_page},       {"as_flat", l_as_flat},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
