/* The two kinds of Lua state. */
#include <libdeflate.h>
#include <lualib.h>
#include <png.h>
#include <webp/encode.h>

#include "core/embedded.h"
#include "lua/api.h"
#include "platform/terminal.h"

/* A build keeps most of what it makes, so collecting as often as Lua's default finds little. */
enum { GC_PAUSE_PERCENT = 400 };

gmm_hash gmm_program_hash(void) {
    const char *parts[] = {
        gmm_source_hash,           LUA_RELEASE,
        LIBDEFLATE_VERSION_STRING, GMM_ISAL_VERSION,
        png_get_libpng_ver(NULL),  GMM_ASSIMP_VERSION,
        GMM_LCMS_VERSION,          GMM_JPEG_VERSION,
        GMM_DRACO_VERSION,         GMM_TEXTURE_VERSIONS,
        GMM_FREETYPE_VERSION,      GMM_HARFBUZZ_VERSION,
    };
    gmm_hash hash = {(uint64_t)WebPGetEncoderVersion(), 0};
    for (size_t i = 0; i < GMM_COUNT(parts); i++)
        hash = gmm_hash_join(hash, gmm_hash_text(parts[i]));
    return hash;
}

/* To standard error, because standard output belongs to --json. */
static int l_print(lua_State *L) {
    gmm_progress_clear(&gmm_session_of(L)->progress);
    for (int i = 1, count = lua_gettop(L); i <= count; i++) {
        gmm_terminal_say(i > 1 ? "\t%s" : "%s", gmm_push_shown(L, i));
        lua_pop(L, 1);
    }
    fputc('\n', stderr);
    return 0;
}

/* load, held to text: bytecode can break out of the sandbox. The upvalue is the stock load. */
static int l_load(lua_State *L) {
    lua_settop(L, lua_gettop(L) >= 4 ? 4 : 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static void prepare(lua_State *L, gmm_session *session) {
    *(gmm_session **)lua_getextraspace(L) = session;
    gmm_install_ordering(L);
    gmm_hide_addresses(L);
    gmm_watchdog_install(L);
    gmm_install_require(L);
}

lua_State *gmm_sandbox_create(gmm_session *session) {
    static const luaL_Reg LIBRARIES[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    lua_State *L = lua_newstate(gmm_heap_resize, &session->heap);
    lua_gc(L, LUA_GCINC, GC_PAUSE_PERCENT, 0, 0);
    for (size_t i = 0; i < GMM_COUNT(LIBRARIES); i++)
        luaL_requiref(L, LIBRARIES[i].name, LIBRARIES[i].func, true);
    lua_getglobal(L, "string");
    lua_pushnil(L);
    lua_setfield(L, -2, "dump");
    for (const char *const *name = GMM_NAMES("dofile", "loadfile", "collectgarbage"); *name;
         name++) {
        lua_pushnil(L);
        lua_setglobal(L, *name);
    }
    gmm_wrap_function(L, LUA_GNAME, "load", l_load);
    lua_register(L, "print", l_print);
    lua_settop(L, 0);
    prepare(L, session);
    return L;
}

lua_State *gmm_host_create(void) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    prepare(L, NULL);
    return L;
}
