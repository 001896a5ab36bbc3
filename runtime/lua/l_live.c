/* What a long-running command needs: the server, its inbox, a thread that builds in the background,
   and a private note that lasts as long as the process. */
#include <string.h>

#include "lua/api.h"
#include "lua/inbox.h"
#include "lua/modules.h"
#include "platform/thread.h"

static void post_request(gmm_request *request) {
    gmm_inbox_post(GMM_INBOX_MAIN, "request", NULL, request);
}

static int l_listen(lua_State *L) {
    static gmm_server server = {.handle = post_request};
    luaL_argcheck(L, !server.token[0], 1, "the server has started");
    server.port = gmm_check_int(L, 1, "the port", 0, 65535);
    gmm_error err;
    if (!gmm_server_start(&server, &err))
        gmm_raise(L, "%s", err.message);
    lua_pushfstring(L, "http://127.0.0.1:%d/%s/", server.port, server.token);
    return 1;
}

static gmm_inbox opt_inbox(lua_State *L, int index) {
    return luaL_checkoption(L, index, "main", GMM_NAMES("main", "viewer"));
}

static int l_take(lua_State *L) {
    gmm_message message;
    if (!gmm_inbox_take(opt_inbox(L, 2), &message, gmm_check_int(L, 1, "the wait", 0, 3600)))
        return 0;
    lua_pushstring(L, message.kind);
    gmm_request *request = message.request;
    if (!request) {
        lua_pushstring(L, message.text);
        free(message.text);
        return 2;
    }
    lua_newtable(L);
    lua_pushlightuserdata(L, request);
    lua_setfield(L, -2, "connection");
    lua_pushstring(L, request->method);
    lua_setfield(L, -2, "method");
    lua_pushstring(L, request->path);
    lua_setfield(L, -2, "path");
    gmm_push_buffer(L, &request->body);
    lua_setfield(L, -2, "body");
    return 2;
}

/* The request gives up its connection, so that it cannot be answered twice. */
static gmm_request *take_connection(lua_State *L) {
    luaL_argcheck(L, lua_getfield(L, 1, "connection") == LUA_TLIGHTUSERDATA, 1, "it is answered");
    gmm_request *request = lua_touserdata(L, -1);
    lua_pushnil(L);
    lua_setfield(L, 1, "connection");
    return request;
}

static int l_hand_over(lua_State *L) {
    size_t size;
    lua_getfield(L, 1, "body");
    const char *body = luaL_checklstring(L, -1, &size);
    gmm_request *request = take_connection(L);
    request->body = (gmm_buffer){gmm_copy(body, size), size, size};
    gmm_inbox_post(GMM_INBOX_VIEWER, "request", NULL, request);
    return 0;
}

static int l_respond(lua_State *L) {
    size_t size;
    unsigned status = gmm_check_int(L, 2, "the status", 200, 599);
    size_t count = gmm_check_list(L, 3, "the headers", 0, 64);
    const char *body = luaL_checklstring(L, 4, &size);
    gmm_request *request = take_connection(L);
    for (size_t i = 0; i < count - count % 2; i++) {
        lua_rawgeti(L, 3, (lua_Integer)i + 1);
        const char *word = luaL_checkstring(L, -1);
        gmm_buffer_add(&request->headers, word, strlen(word) + 1);
        lua_pop(L, 1);
    }
    request->status = status;
    request->reply = (gmm_buffer){gmm_copy(body, size), size, size};
    gmm_request_answer(request);
    return 0;
}

static int l_post(lua_State *L) {
    gmm_inbox inbox = opt_inbox(L, 2);
    gmm_inbox_post(inbox, "note", gmm_format("%s", luaL_checkstring(L, 1)), NULL);
    return 0;
}

static int call_module(lua_State *L) {
    const char *module = lua_touserdata(L, 1);
    gmm_push_require(L);
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    lua_pushstring(L, module + strlen(module) + 1);
    lua_call(L, 1, 0);
    return 0;
}

static int l_give_way(lua_State *L) {
    gmm_thread_give_way();
    return 0;
}

static void *run_in_background(void *module_and_text) {
    lua_State *L = gmm_host_create();
    lua_pushcfunction(L, call_module);
    lua_pushlightuserdata(L, module_and_text);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK)
        gmm_inbox_post(GMM_INBOX_MAIN, "failure", gmm_format("%s", luaL_tolstring(L, -1, NULL)),
                       NULL);
    lua_close(L);
    free(module_and_text);
    return NULL;
}

static int l_spawn(lua_State *L) {
    const char *module = luaL_checkstring(L, 1), *text = luaL_checkstring(L, 2);
    char *both = gmm_format("%s%c%s", module, 0, text);
    if (!gmm_thread_start(NULL, run_in_background, both)) {
        free(both);
        gmm_raise(L, "cannot start a thread");
    }
    return 0;
}

/* The file stays open and locked, which is how a reader knows that its writer is alive. */
static int l_announce(lua_State *L) {
    const char *path = luaL_checkstring(L, 1), *text = luaL_checkstring(L, 2);
    int fd = gmm_fd_open(path, GMM_OPEN_PRIVATE);
    bool ok = fd >= 0 && gmm_fd_lock(fd, GMM_LOCK_TRY) == 0 && gmm_fd_resize(fd, 0) == 0 &&
              gmm_fd_write(fd, text, strlen(text), 0) == 0;
    if (!ok)
        gmm_fd_close(fd);
    lua_pushboolean(L, ok);
    return 1;
}

static int l_announced(lua_State *L) {
    char text[256];
    int fd = gmm_fd_open(luaL_checkstring(L, 1), GMM_OPEN_READ);
    bool alive = fd >= 0 && gmm_fd_lock(fd, GMM_LOCK_TRY_SHARED) == GMM_BUSY;
    int size = alive ? gmm_fd_read_some(fd, text, sizeof text) : 0;
    gmm_fd_close(fd);
    return size > 0 ? (lua_pushlstring(L, text, size), 1) : 0;
}

int gmm_open_live(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"listen", l_listen},       {"take", l_take},
        {"respond", l_respond},     {"post", l_post},
        {"spawn", l_spawn},         {"announce", l_announce},
        {"announced", l_announced}, {"give_way", l_give_way},
        {"hand_over", l_hand_over}, {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
