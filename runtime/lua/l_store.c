/* Stores: what lasts from one session to the next in a process that builds many times. */

#include "glsl/client.h"
#include "lua/api.h"
#include "lua/inbox.h"
#include "lua/modules.h"

/* The studio's viewer has the one store that posts, and keeps it until the process ends. */
static gmm_watch *_Atomic viewers_watch;

static void on_change(void *context) {
    const gmm_store *store = context;
    gmm_ticker_rouse(store->thread);
    if (store->posts)
        gmm_inbox_post(GMM_INBOX_VIEWER, "change", NULL, NULL);
}

static int l_open(lua_State *L) {
    bool events = gmm_opt_bool(L, 1, "events", true), posts = gmm_opt_bool(L, 1, "posts", false);
    gmm_store *store = gmm_scratch(L, 1, sizeof *store);
    luaL_setmetatable(L, GMM_STORE);
    store->gl = gmm_gl_create();
    store->thread = pthread_self();
    store->posts = posts;
    store->watch = gmm_watch_create(events, on_change, store);
    if (!store->watch)
        gmm_raise(L, "cannot watch for changes: too many files are open");
    if (posts)
        viewers_watch = store->watch;
    /* It stays until the state closes, and is then finalised after the sessions that use it. */
    lua_pushvalue(L, -1);
    luaL_ref(L, LUA_REGISTRYINDEX);
    return 1;
}

static int l_interrupt(lua_State *L) {
    gmm_watch *watch = viewers_watch;
    if (watch)
        gmm_watch_force(watch);
    return 0;
}

static gmm_store *check_store(lua_State *L) {
    return luaL_checkudata(L, 1, GMM_STORE);
}

static int l_close(lua_State *L) {
    gmm_store *store = check_store(L);
    if (store->posts)
        viewers_watch = NULL;
    gmm_watch_destroy(store->watch);
    gmm_shared_close(store->shared);
    gmm_cache_close(store->cache);
    gmm_gl_destroy(store->gl);
    return 0;
}

static int l_publish(lua_State *L) {
    gmm_store *store = check_store(L);
    luaL_argcheck(L, !store->sessions, 1, "a session is open");
    gmm_cache_close(store->cache);
    store->cache = NULL;
    return 0;
}

static int l_changed(lua_State *L) {
    lua_pushboolean(L, *gmm_watch_changed(check_store(L)->watch));
    return 1;
}

static int l_refresh(lua_State *L) {
    gmm_watch_refresh(check_store(L)->watch);
    return 0;
}

static int l_wait(lua_State *L) {
    gmm_error why;
    gmm_watch_wait(check_store(L)->watch, &why);
    lua_pushstring(L, why.message);
    return 1;
}

int gmm_open_store(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"publish", l_publish}, {"changed", l_changed}, {"refresh", l_refresh},
        {"wait", l_wait},       {"__gc", l_close},      {NULL, NULL},
    };
    static const luaL_Reg FUNCTIONS[] = {
        {"open", l_open}, {"interrupt", l_interrupt}, {NULL, NULL}};
    luaL_newmetatable(L, GMM_STORE);
    luaL_setfuncs(L, METHODS, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
