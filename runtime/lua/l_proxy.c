/* The geometry that a 3D engine draws a baked sprite with. */
#include "lua/api.h"
#include "lua/modules.h"
#include "proxy/proxy.h"

static bool run_patches(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *sprite = gmm_call_sprite(call, 0, err);
    return sprite && gmm_proxy_patches(&out->bytes, sprite, *(const int *)call->options, err);
}

static int l_patches(lua_State *L) {
    static const gmm_kernel PATCHES = {"patches", run_patches, .bytes = true};
    gmm_step *input = gmm_check_step(L, 1);
    int least = gmm_check_int(L, 2, "the least side", 1, 4096);
    return gmm_push_step(L,
                         (gmm_step_desc){&PATCHES, &least, sizeof least, &input, .input_count = 1});
}

static bool run_boxes(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *stamp = gmm_call_sprite(call, 0, err);
    if (stamp)
        gmm_proxy_boxes(&out->bytes, stamp);
    return stamp != NULL;
}

static int l_boxes(lua_State *L) {
    static const gmm_kernel BOXES = {"shadow boxes", run_boxes, .bytes = true};
    gmm_step *input = gmm_check_step(L, 1);
    return gmm_push_step(L, (gmm_step_desc){&BOXES, NULL, 0, &input, .input_count = 1});
}

int gmm_open_proxy(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"patches", l_patches}, {"boxes", l_boxes}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
