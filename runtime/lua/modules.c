#include "lua/modules.h"

#include <string.h>

#include "core/embedded.h"
#include "lua/api.h"
#include "lua/workers.h"

#define MODULE_ROW(name, place) {"native." #name, gmm_open_##name, place},

static const struct {
    const char *name;
    lua_CFunction open;
    gmm_module_place place;
} MODULES[] = {GMM_MODULES(MODULE_ROW)};

/* The library has globals of its own, so a project neither sees its require nor can change it. */
static const char GLOBALS[] = "gmm.library";

static bool push_loader(lua_State *L, const char *name) {
    const gmm_session *session = gmm_session_of(L);
    gmm_module_place here = session ? GMM_IN_SANDBOX : GMM_IN_HOST;
    for (size_t i = 0; i < GMM_COUNT(MODULES); i++) {
        if ((MODULES[i].place & here) && strcmp(MODULES[i].name, name) == 0) {
            bool barred = session && session->is_worker && !(MODULES[i].place & GMM_IN_WORKER);
            lua_pushcfunction(L, barred ? gmm_push_stand_in : MODULES[i].open);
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
        const char *chunk = lua_pushfstring(L, "=gmm/%s", file->path);
        if (file->bytecode ? luaL_loadbufferx(L, file->bytecode, file->bytecode_size, chunk, "b")
                           : luaL_loadbufferx(L, file->bytes, file->size, chunk, "t"))
            lua_error(L);
        lua_getfield(L, LUA_REGISTRYINDEX, GLOBALS);
        lua_setupvalue(L, -2, 1);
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
    lua_pushglobaltable(L);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -5);
    }
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushcclosure(L, l_require, 1);
    lua_setfield(L, -2, "require");
    lua_setfield(L, LUA_REGISTRYINDEX, GLOBALS);
}

void gmm_push_require(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, GLOBALS);
    lua_getfield(L, -1, "require");
    lua_remove(L, -2);
}
