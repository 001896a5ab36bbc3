#include "lua/modules.h"

#include <string.h>

#include "core/embedded.h"
#include "lua/api.h"

#define MODULE_ROW(name, place) {"gmm.native." #name, gmm_open_##name, place},

static const struct {
    const char *name;
    lua_CFunction open;
    gmm_module_place place;
} MODULES[] = {GMM_MODULES(MODULE_ROW)};

static bool push_loader(lua_State *L, const char *name) {
    gmm_module_place here = gmm_session_of(L) ? GMM_IN_SANDBOX : GMM_IN_HOST;
    for (size_t i = 0; i < GMM_COUNT(MODULES); i++) {
        if ((MODULES[i].place & here) && strcmp(MODULES[i].name, name) == 0) {
            lua_pushcfunction(L, MODULES[i].open);
            return true;
        }
    }
    const char *stem = luaL_gsub(L, name, ".", "/");
    size_t length = strlen(stem);
    for (const gmm_embedded_file *file = gmm_embedded_files; file->path; file++) {
        if (strncmp(file->path, stem, length) != 0 ||
            (strcmp(file->path + length, ".lua") != 0 &&
             strcmp(file->path + length, "/init.lua") != 0))
            continue;
        if (luaL_loadbufferx(L, file->bytes, file->size, lua_pushfstring(L, "=%s", file->path),
                             "t"))
            lua_error(L);
        return true;
    }
    return false;
}

/* The upvalue holds the modules already loaded. */
static int l_require(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (lua_getfield(L, lua_upvalueindex(1), name) != LUA_TNIL)
        return 1;
    if (!push_loader(L, name))
        gmm_raise(L, "unknown module \"%s\"", name);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, lua_upvalueindex(1), name);
    return 1;
}

void gmm_install_require(lua_State *L) {
    lua_newtable(L);
    lua_pushcclosure(L, l_require, 1);
    lua_setglobal(L, "require");
}
