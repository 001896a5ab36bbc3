/* The steps of an atlas: trimming each sprite, and the layout. */
#include <string.h>

#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "pack/layout.h"
#include "pack/page.h"
#include "pack/repeats.h"

enum { MAX_SPRITES = 1 << 20 };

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
    bool trim = lua_toboolean(L, 2);
    return gmm_push_unary(L, &TRIM, &trim, sizeof trim);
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
    return gmm_push_unary(L, &FLAT, NULL, 0);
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

static void set_integer(lua_State *L, const char *name, int value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

/* Puts each spot into its frame, and pushes the list of the pages' sizes. */
static void give_spots(lua_State *L, int frames, const gmm_layout_spot *spots, size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, frames, (lua_Integer)i + 1);
        set_integer(L, "page", spots[i].page + 1);
        set_integer(L, "x", spots[i].x);
        set_integer(L, "y", spots[i].y);
        lua_pushboolean(L, spots[i].turned);
        lua_setfield(L, -2, "rotated");
        if (lua_rawgeti(L, -2, spots[i].page + 1) == LUA_TNIL) {
            lua_newtable(L);
            set_integer(L, "width", spots[i].page_width);
            set_integer(L, "height", spots[i].page_height);
            lua_rawseti(L, -4, spots[i].page + 1);
        }
        lua_pop(L, 2);
    }
}

static int l_layout(lua_State *L) {
    static const gmm_kernel LAYOUT = {"layout", run_layout, .bytes = true};
    static const char *const METHODS[] = {"best", "shelf", "maxrects", NULL};
    typedef gmm_layout_desc D;
    static const gmm_field FIELDS[] = {GMM_BOUNDED_FIELD(D, max_width, 1, GMM_IMAGE_MAX_SIDE),
                                       GMM_BOUNDED_FIELD(D, max_height, 1, GMM_IMAGE_MAX_SIDE),
                                       GMM_BOUNDED_FIELD(D, gap, 0, GMM_LAYOUT_MAX_GAP),
                                       GMM_BOUNDED_FIELD(D, border, 0, GMM_LAYOUT_MAX_GAP),
                                       GMM_FIELD(D, rotate),
                                       GMM_FIELD(D, power_of_two),
                                       GMM_CHOICE_FIELD(D, method, METHODS),
                                       GMM_BOUNDED_FIELD(D, effort, 1, 100),
                                       GMM_FIELD(D, optimize),
                                       {0}};
    enum { FRAMES = 1, GROUPS, OPTIONS };
    size_t count = gmm_check_list(L, FRAMES, "the frames", 0, SIZE_MAX);
    if (count > MAX_SPRITES)
        gmm_raise(L, "an atlas holds at most %d sprites, not %zu", MAX_SPRITES, count);
    gmm_check_list(L, GROUPS, "the groups", count, count);
    gmm_layout_desc desc = {.max_width = 1, .max_height = 1, .effort = 1};
    gmm_fill(L, OPTIONS, &desc, FIELDS);
    size_t size = sizeof(layout_options) + count * sizeof(gmm_layout_item);
    layout_options *options = gmm_scratch(L, 1, size);
    options->desc = desc;
    int width = desc.max_width - 2 * desc.border, height = desc.max_height - 2 * desc.border;
    int frame = lua_gettop(L) + 1;
    for (size_t i = 0; i < count; i++, lua_pop(L, 2)) {
        lua_rawgeti(L, FRAMES, (lua_Integer)i + 1);
        luaL_checktype(L, frame, LUA_TTABLE);
        lua_rawgeti(L, GROUPS, (lua_Integer)i + 1);
        gmm_layout_item item = {gmm_opt_int(L, frame, "width", 1, INT32_MAX, 1),
                                gmm_opt_int(L, frame, "height", 1, INT32_MAX, 1),
                                gmm_check_int(L, frame + 1, "a group", 1, INT32_MAX)};
        if ((item.width > width || item.height > height) &&
            (!desc.rotate || item.height > width || item.width > height))
            gmm_raise(L, "%dx%d does not fit on a page", item.width, item.height);
        options->items[i] = item;
    }
    gmm_push_step(L, (gmm_step_desc){&LAYOUT, options, size, .label = "atlas layout"});
    const gmm_value *spots = gmm_hold(L, gmm_check_step(L, -1));
    give_spots(L, FRAMES, (const gmm_layout_spot *)spots->bytes.data, count);
    return 1;
}

static bool run_estimate(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *src = gmm_call_acquire_sprite(call, 0, err);
    if (!src)
        return false;
    gmm_image page = gmm_sprite_layer(src, 0);
    uint64_t bytes = gmm_page_estimate(&page);
    gmm_buffer_add(&out->bytes, &bytes, sizeof bytes);
    gmm_step_discard(call->input_steps[0]);
    return true;
}

static int l_estimate(lua_State *L) {
    static const gmm_kernel ESTIMATE = {"estimate", run_estimate, .bytes = true, .streams = true};
    return gmm_push_unary(L, &ESTIMATE, NULL, 0);
}

int gmm_open_pack(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"trim", l_trim},     {"measure", l_measure}, {"with_normals", l_with_normals},
        {"layout", l_layout}, {"as_flat", l_as_flat}, {"estimate", l_estimate},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
