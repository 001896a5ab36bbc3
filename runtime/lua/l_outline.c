/* Outlines and drop shadows. */
#include "draw/outline.h"
#include "draw/shadow.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

static bool run_outline(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (!gmm_call_copy(call, out, err))
        return false;
    gmm_outline(&out->sprite, call->options);
    return true;
}

static int l_outline(lua_State *L) {
    static const gmm_kernel OUTLINE = {"outline", run_outline, .keep = GMM_KEEP_SUMMARY};
    static const char *const SIDES[] = {"outside", "inside", NULL};
    static const char *const CORNERS[] = {"round", "square", NULL};
    static const char *const EDGES[] = {"auto", "hard", "smooth", NULL};
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_outline_desc, color),
        GMM_BOUNDED_FIELD(gmm_outline_desc, width, 0, GMM_OUTLINE_MAX),
        GMM_NAMED_FIELD(gmm_outline_desc, inside, "side", SIDES),
        GMM_NAMED_FIELD(gmm_outline_desc, square, "corners", CORNERS),
        GMM_CHOICE_FIELD(gmm_outline_desc, edge, EDGES),
        {0},
    };
    gmm_outline_desc desc = {0};
    gmm_fill(L, 2, &desc, FIELDS);
    return gmm_push_unary(L, &OUTLINE, &desc, sizeof desc);
}

static bool run_drop_shadow(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (!gmm_call_copy(call, out, err))
        return false;
    for (int i = 0; i < out->sprite.info.layer_count; i++) {
        gmm_image layer = gmm_sprite_layer(&out->sprite, i);
        if (out->sprite.info.layers[i].kind == GMM_LAYER_COLOR)
            gmm_drop_shadow(&layer, &layer, call->options);
    }
    return true;
}

static int l_drop_shadow(lua_State *L) {
    static const gmm_kernel SHADOW = {"drop_shadow", run_drop_shadow, .keep = GMM_KEEP_SUMMARY};
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_drop_shadow_desc, color),
        GMM_BOUNDED_FIELD(gmm_drop_shadow_desc, x, -GMM_FAR, GMM_FAR),
        GMM_BOUNDED_FIELD(gmm_drop_shadow_desc, y, -GMM_FAR, GMM_FAR),
        GMM_BOUNDED_FIELD(gmm_drop_shadow_desc, blur, 0, GMM_IMAGE_MAX_SIDE),
        {0},
    };
    gmm_drop_shadow_desc desc = {0};
    gmm_fill(L, 2, &desc, FIELDS);
    return gmm_push_unary(L, &SHADOW, &desc, sizeof desc);
}

int gmm_open_outline(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"outline", l_outline}, {"drop_shadow", l_drop_shadow}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
