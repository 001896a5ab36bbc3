/* Ground tiles, borders between terrains, outlines, paint-overs and paths. */
#include "level/baked.h"
#include "level/border.h"
#include "level/outline.h"
#include "level/paint.h"
#include "level/paths.h"
#include "level/seal.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

enum { MAX_TILE = 4096, MAX_SIDE = 1024, MAX_BOXES = 1 << 24 };

static gmm_lattice check_lattice(lua_State *L, int index) {
    int steps[4];
    gmm_check_list(L, index, "the lattice", 4, 4);
    for (int i = 0; i < 4; i++) {
        lua_rawgeti(L, index, i + 1);
        steps[i] = gmm_check_int(L, -1, "a tile's step", -MAX_TILE, MAX_TILE);
        lua_pop(L, 1);
    }
    gmm_lattice lattice = {steps[0], steps[1], steps[2], steps[3]};
    if (gmm_cell_locate(&lattice, 0, 0).whole <= 0)
        gmm_raise(L, "this camera does not see the ground from above");
    return lattice;
}

static bool run_cut(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *tile = gmm_call_sprite(call, 0, err);
    return tile && gmm_cell_cut(&out->sprite, tile, call->options, err);
}

static int l_cut(lua_State *L) {
    static const gmm_kernel CUT = {"diamond", run_cut, .keep = GMM_KEEP_SUMMARY};
    gmm_lattice lattice = check_lattice(L, 2);
    return gmm_push_unary(L, &CUT, &lattice, sizeof lattice);
}

static bool run_seal(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *source = gmm_call_sprite(call, 1, err);
    if (!source || !gmm_call_copy(call, out, err))
        return false;
    if (source->info.layer_count != out->sprite.info.layer_count)
        return gmm_fail(err, "a tile must have the layers of its source");
    gmm_cell_seal(&out->sprite, source, call->options);
    return true;
}

static int l_seal(lua_State *L) {
    static const gmm_kernel SEAL = {"seal", run_seal, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_image(L, 1), gmm_check_image(L, 2)};
    gmm_seal_desc desc = {.from = check_lattice(L, 3), .cut = lua_toboolean(L, 5)};
    desc.to = check_lattice(L, 4);
    return gmm_push_step(L, (gmm_step_desc){&SEAL, &desc, sizeof desc, inputs, .input_count = 2});
}

static const gmm_sprite *hold_sprite(lua_State *L, int index) {
    gmm_step *step = gmm_check_image(L, index);
    return &gmm_hold(L, step)->sprite;
}

static int l_surface(lua_State *L) {
    const gmm_sprite *tile = hold_sprite(L, 1);
    gmm_error err;
    if (!gmm_baked_check(tile, &err))
        gmm_raise(L, "%s", err.message);
    double z = 0, color[3] = {0}, count = 0;
    for (size_t i = 0; i < (size_t)tile->info.width * tile->info.height; i++) {
        gmm_pixel p = tile->pixels[i];
        if (!p.a)
            continue;
        count++;
        z += gmm_baked_height(tile, i);
        color[0] += p.r;
        color[1] += p.g;
        color[2] += p.b;
    }
    lua_pushnumber(L, z / GMM_MAX(count, 1));
    for (int i = 0; i < 3; i++)
        lua_pushinteger(L, (lua_Integer)(color[i] / GMM_MAX(count, 1)));
    return 4;
}

static bool run_border(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *upper = gmm_call_sprite(call, 0, err);
    const gmm_sprite *lower = upper ? gmm_call_sprite(call, 1, err) : NULL;
    return lower && gmm_border(&out->sprite, upper, lower, call->options, err);
}

static const gmm_field BAND[] = {GMM_FIELD(gmm_band, color), GMM_FIELD(gmm_band, reach), {0}};

static const gmm_field BORDER_FIELDS[] = {GMM_BOUNDED_FIELD(gmm_border_desc, rise, 0, 1e4),
                                          GMM_BOUNDED_FIELD(gmm_border_desc, corners, 0, 15),
                                          GMM_FIELD(gmm_border_desc, seed),
                                          GMM_FIELD(gmm_border_desc, variant_seed),
                                          GMM_BOUNDED_FIELD(gmm_border_desc, upper_z, -1e4, 1e4),
                                          GMM_BOUNDED_FIELD(gmm_border_desc, lower_z, -1e4, 1e4),
                                          GMM_FIELD(gmm_border_desc, wander),
                                          GMM_FIELD(gmm_border_desc, fray),
                                          GMM_FIELD(gmm_border_desc, rim),
                                          GMM_FIELD(gmm_border_desc, shadow),
                                          GMM_FIELD(gmm_border_desc, bank),
                                          {0}};

static int l_border(lua_State *L) {
    static const gmm_kernel BORDER = {"border", run_border, .keep = GMM_KEEP_VALUE};
    lua_settop(L, 5);
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    gmm_border_desc desc = {.lattice = check_lattice(L, 3)};
    gmm_fill(L, 4, &desc, BORDER_FIELDS);
    desc.band_count =
        gmm_fill_list(L, 5, "bands", desc.bands, sizeof *desc.bands, GMM_MAX_BANDS, BAND);
    return gmm_push_step(L, (gmm_step_desc){&BORDER, &desc, sizeof desc, inputs, .input_count = 2});
}

static int l_outline(lua_State *L) {
    float above = (float)luaL_checknumber(L, 2), below = (float)luaL_checknumber(L, 3);
    const gmm_sprite *stamp = hold_sprite(L, 1);
    gmm_octagon found[GMM_MAX_OCTAGONS];
    int count = gmm_stamp_outline(found, stamp, above, below);
    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        int corners[8][2];
        gmm_octagon_corners(&found[i], corners);
        lua_newtable(L);
        for (int c = 0, kept = 0; c < 8; c++) {
            const int *next = corners[(c + 1) % 8];
            if (corners[c][0] == next[0] && corners[c][1] == next[1])
                continue;
            lua_newtable(L);
            lua_pushnumber(L, ((double)corners[c][0] - stamp->info.pivot_x) / GMM_STAMP_TEXELS);
            lua_rawseti(L, -2, 1);
            lua_pushnumber(L, ((double)corners[c][1] - stamp->info.pivot_y) / GMM_STAMP_TEXELS);
            lua_rawseti(L, -2, 2);
            lua_rawseti(L, -2, ++kept);
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static bool run_paint(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *drawn = gmm_call_sprite(call, 0, err);
    const gmm_sprite *baked = drawn ? gmm_call_sprite(call, 1, err) : NULL;
    if (!baked)
        return false;
    const int *pivot = call->options;
    gmm_image drawing = gmm_sprite_layer(drawn, 0);
    return gmm_paint_over(&out->sprite, baked, &drawing, pivot[0] - (int)baked->info.pivot_x,
                          pivot[1] - (int)baked->info.pivot_y, err);
}

static int l_paint(lua_State *L) {
    static const gmm_kernel PAINT = {"paint_over", run_paint, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    int pivot[] = {gmm_check_int(L, 3, "the pivot's x", -GMM_FAR, GMM_FAR),
                   gmm_check_int(L, 4, "the pivot's y", -GMM_FAR, GMM_FAR)};
    return gmm_push_step(L, (gmm_step_desc){&PAINT, pivot, sizeof pivot, inputs, .input_count = 2});
}

static int l_align(lua_State *L) {
    lua_settop(L, 2);
    const gmm_sprite *drawn = hold_sprite(L, 1), *baked = hold_sprite(L, 2);
    gmm_image drawing = gmm_sprite_layer(drawn, 0), sprite = gmm_sprite_layer(baked, 0);
    int x = 0, y = 0;
    gmm_paint_align(&sprite, &drawing, &x, &y);
    lua_pushinteger(L, x + (int)baked->info.pivot_x);
    lua_pushinteger(L, y + (int)baked->info.pivot_y);
    return 2;
}

/* The list in the field, whose items have their bottom and top at these places. It pushes. */
static gmm_path_box *check_boxes(lua_State *L, const char *field, int bottom, int top,
                                 size_t *count) {
    lua_getfield(L, 1, field);
    int list = lua_gettop(L);
    *count = gmm_check_list(L, list, field, 0, MAX_BOXES);
    gmm_path_box *boxes = gmm_scratch(L, *count, sizeof *boxes);
    for (size_t i = 0; i < *count; i++) {
        float n[6];
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        gmm_check_list(L, -1, "a box", 6, 7);
        gmm_check_numbers(L, lua_gettop(L), "a box's side", 6, -1e30, 1e30, n);
        boxes[i] = (gmm_path_box){n[0], n[1], n[2], n[3], n[bottom], n[top]};
        lua_pop(L, 1);
    }
    return boxes;
}

static int push_table(lua_State *L, const char *field) {
    if (lua_getfield(L, 1, field) != LUA_TTABLE)
        gmm_raise(L, "%s must be a table, not %s", field, gmm_describe(L, -1));
    return lua_gettop(L);
}

/* It pushes. */
static void check_ground(lua_State *L, gmm_path_map *map) {
    static const gmm_field SLOPE[] = {
        GMM_FIELD(gmm_path_plane, dx), GMM_FIELD(gmm_path_plane, dy), {0}};
    int firms = push_table(L, "firm"), heights = push_table(L, "heights");
    int slopes = push_table(L, "slopes"), tiles = map->width * map->depth;
    gmm_path_plane *ground = gmm_scratch(L, (size_t)tiles, sizeof *ground);
    bool *firm = gmm_scratch(L, (size_t)tiles, sizeof *firm);
    for (int i = 0; i < tiles; i++) {
        lua_rawgeti(L, firms, i + 1);
        firm[i] = lua_toboolean(L, -1);
        if (lua_rawgeti(L, heights, i + 1) != LUA_TNIL)
            ground[i].middle = (float)gmm_check_number(L, -1, "a height", -GMM_FAR, GMM_FAR);
        if (lua_rawgeti(L, slopes, i + 1) != LUA_TNIL)
            gmm_fill(L, lua_gettop(L), &ground[i], SLOPE);
        lua_pop(L, 3);
    }
    map->ground = ground;
    map->firm = firm;
}

static int l_paths(lua_State *L) {
    static const gmm_field FIELDS[] = {
        GMM_BOUNDED_FIELD(gmm_path_map, width, 1, MAX_SIDE),
        GMM_BOUNDED_FIELD(gmm_path_map, depth, 1, MAX_SIDE),
        GMM_BOUNDED_FIELD(gmm_path_map, step, 0, 100),
        GMM_BOUNDED_FIELD(gmm_path_map, floor_step, 0, 100),
        GMM_BOUNDED_FIELD(gmm_path_map, headroom, 0, 100),
        GMM_BOUNDED_FIELD(gmm_path_map, radius, 0, 1),
        {0},
    };
    lua_settop(L, 3);
    luaL_checktype(L, 1, LUA_TTABLE);
    gmm_path_map map = {.width = 1, .depth = 1};
    gmm_fill(L, 1, &map, FIELDS);
    luaL_checkstack(L, LUA_MINSTACK + 12, NULL);
    check_ground(L, &map);
    map.floors = check_boxes(L, "floors", 5, 4, &map.floor_count);
    map.obstacles = check_boxes(L, "obstacles", 4, 5, &map.obstacle_count);
    gmm_vec3 start = gmm_check_vec3(L, 2, "the start");
    size_t count = gmm_check_list(L, 3, "the places", 0, MAX_BOXES);
    gmm_vec3 *places = gmm_scratch(L, count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 3, (lua_Integer)i + 1);
        places[i] = gmm_check_vec3(L, lua_gettop(L), "a place");
        lua_pop(L, 1);
    }

    int tiles = map.width * map.depth;
    bool *reached = gmm_scratch(L, count + (size_t)tiles, sizeof *reached), *lost = reached + count;
    gmm_error err;
    if (!gmm_find_paths(&map, start, places, count, reached, lost, &err))
        gmm_raise(L, "%s", err.message);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_pushboolean(L, reached[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_newtable(L);
    for (int tile = 0, listed = 0; tile < tiles; tile++) {
        if (lost[tile]) {
            lua_pushinteger(L, tile);
            lua_rawseti(L, -2, ++listed);
        }
    }
    return 2;
}

int gmm_open_level(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"cut", l_cut},       {"seal", l_seal},       {"surface", l_surface},
        {"border", l_border}, {"outline", l_outline}, {"paint", l_paint},
        {"align", l_align},   {"paths", l_paths},     {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
