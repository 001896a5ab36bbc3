/* What l_look.c makes, for the bindings that bake with it. */
#pragma once

#include "lua/api.h"
#include "raster/bake.h"
#include "raster/sky.h"

static inline const gmm_bake_desc *gmm_check_look(lua_State *L, int index) {
    return luaL_checkudata(L, index, "gmm.Look");
}

/* NULL and an error if the value is something else. */
const gmm_sky *gmm_sky_in(const gmm_value *value, gmm_error *err);
