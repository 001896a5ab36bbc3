/* Sessions, as the privileged state drives them. Only plain data crosses between the two states;
   a handle crosses outward as a light userdata. */
#include <string.h>

#include "glsl/client.h"
#include "lua/api.h"
#include "lua/inbox.h"
#include "lua/modules.h"
#include "lua/workers.h"
#include "net/remote.h"
#include "platform/terminal.h"
#include "platform/thread.h"

static const char SESSION[] = "gmm.Session";
static const double POST_EVERY = 0.1;
enum { MAX_COPY_DEPTH = 100, MEGABYTE = 1 << 20 };

static gmm_session *check_session(lua_State *L) {
    gmm_session *session = luaL_checkudata(L, 1, SESSION);
    luaL_argcheck(L, session->tracker, 1, "the session is closed");
    return session;
}

static gmm_session *check_started(lua_State *L) {
    gmm_session *session = check_session(L);
    luaL_argcheck(L, session->graph, 1, "the session has not started");
    return session;
}

static int l_open(lua_State *L) {
    const char *root = luaL_checkstring(L, 1);
    gmm_store *store = gmm_opt_push(L, 2, "store") ? luaL_checkudata(L, -1, GMM_STORE) : NULL;
    gmm_session *session = gmm_scratch(L, 1, sizeof *session);
    luaL_setmetatable(L, SESSION);
    session->root = gmm_format("%s", root);
    session->tracker = gmm_tracker_create();
    if (gmm_opt_push(L, 2, "record")) {
        gmm_tracker_inherit(session->tracker, luaL_checkstring(L, -1));
        lua_pop(L, 1);
    }
    session->store = store;
    session->gl = store ? store->gl : gmm_gl_create();
    session->watchdog.interrupted = store ? gmm_watch_changed(store->watch) : &gmm_interrupted;
    session->followed = store && store->sessions++ == 0;
    session->fence.follows = gmm_opt_bool(L, 2, "follows", false);
    lua_getfield(L, 2, "hide");
    session->hider = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_getfield(L, 2, "places");
    for (int i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        GMM_PUSH(session->fence.places, gmm_format("%s", lua_tostring(L, -1)));
    lua_pop(L, 2);
    return 1;
}

static int l_close(lua_State *L) {
    gmm_session *session = luaL_checkudata(L, 1, SESSION);
    bool started = session->graph;
    session->host = L;
    if (session->sandbox) {
        gmm_watchdog_start(&session->watchdog, NULL); /* the script's finalisers run now */
        lua_close(session->sandbox);
        gmm_watchdog_stop(&session->watchdog, NULL);
    }
    gmm_heap_free(&session->heap);
    gmm_workers_stop(session->workers);
    gmm_graph_destroy(session->graph);
    gmm_workers_destroy(session->workers);
    gmm_progress_clear(&session->progress);
    gmm_pool_destroy(session->pool);
    gmm_video_reader_destroy(session->video);
    if (session->store) {
        session->store->sessions--;
    } else {
        gmm_shared_close(session->shared);
        gmm_cache_close(session->cache);
        gmm_gl_destroy(session->gl);
    }
    if (!session->followed || !started)
        gmm_tracker_destroy(session->tracker);
    if (session->root)
        luaL_unref(L, LUA_REGISTRYINDEX, session->hider);
    gmm_fence_free(&session->fence);
    free(session->root);
    memset(session, 0, sizeof *session);
    return 0;
}

static void on_progress(void *host, size_t done, size_t total, const char *label) {
    gmm_session *session = host;
    if (!session->posts) {
        gmm_progress_draw(&session->progress, done, total, label);
    } else if (gmm_seconds() >= session->progress.next_draw) {
        session->progress.next_draw = gmm_seconds() + POST_EVERY;
        gmm_inbox_post(GMM_INBOX_MAIN, "progress", gmm_format("%zu %zu %s", done, total, label),
                       NULL);
    }
}

static gmm_cache *open_cache(const gmm_session *session, const char *folder, size_t max_bytes) {
    gmm_store *store = session->store;
    if (!store)
        return gmm_cache_open(folder, max_bytes);
    if (!store->cache)
        store->cache = gmm_cache_open(folder, max_bytes);
    else if (session->followed)
        gmm_cache_next_run(store->cache);
    return store->cache;
}

static void warn(const char *message) {
    gmm_terminal_say("%s%s\n", gmm_is_terminal(2) ? "\r\033[K" : "", message);
}

static gmm_shared *open_shared(const gmm_session *session, const gmm_shared_desc *desc) {
    gmm_store *store = session->store;
    if (!store)
        return gmm_shared_open(desc);
    if (!store->shared || (store->sessions == 1 && gmm_shared_is_stale(store->shared))) {
        gmm_shared_close(store->shared);
        store->shared = gmm_shared_open(desc);
    }
    return store->shared;
}

static int l_start(lua_State *L) {
    gmm_session *session = check_session(L);
    luaL_argcheck(L, !session->graph, 1, "the session has started");
    int threads = gmm_opt_int(L, 2, "jobs", 1, 256, GMM_MIN(gmm_thread_cores(), 256));
    size_t memory = (size_t)gmm_opt_int(L, 2, "memory_mb", 0, 1 << 24, 160) * MEGABYTE;
    size_t disk = (size_t)gmm_opt_int(L, 2, "cache_mb", 0, 1 << 24, 2048) * MEGABYTE;
    session->watchdog.limit_seconds = gmm_opt_int(L, 2, "script_seconds", 1, 1 << 24, 15);
    session->allows_run = gmm_opt_bool(L, 2, "allow_run", false);
    session->posts = gmm_opt_bool(L, 2, "posts", false);
    if (gmm_opt_bool(L, 2, "progress", true))
        gmm_progress_start(&session->progress);
    if (gmm_opt_push(L, 2, "cache"))
        session->cache = open_cache(session, luaL_checkstring(L, -1), disk);
    gmm_shared_desc sharing = {.publishes = gmm_opt_bool(L, 2, "publish", false), .warn = warn};
    if (session->cache && gmm_remote_is_named() && gmm_opt_push(L, 2, "job")) {
        sharing.job = gmm_hash_join(gmm_program_hash(), gmm_hash_text(luaL_checkstring(L, -1)));
        sharing.shard_count = gmm_opt_int(L, 2, "shard_count", 1, GMM_MAX_SHARDS, 0);
        sharing.shard = gmm_opt_int(L, 2, "shard", 1, sharing.shard_count, 0);
        session->shared = open_shared(session, &sharing);
    }
    if (session->followed) {
        gmm_watch_follow(session->store->watch, session->tracker);
        gmm_gl_forgive(session->gl);
    }
    session->pool = gmm_pool_create(threads);
    session->video = gmm_video_reader_create(threads);
    session->graph = gmm_graph_create(&(gmm_graph_desc){
        session->pool, session->cache, gmm_program_hash(), memory, session, on_progress,
        session->watchdog.interrupted, session->shared, sharing.shard, sharing.shard_count});
    session->workers = gmm_workers_create(session);
    session->sandbox = gmm_sandbox_create(session);
    if (gmm_opt_bool(L, 2, "testing", false)) {
        gmm_push_require(session->sandbox);
        lua_setglobal(session->sandbox, "library");
    }
    return 0;
}

/* Pushes onto `to` a copy of the value on top of `from`. What cannot cross becomes false. */
static void copy_value(lua_State *from, lua_State *to, int depth) {
    int type = lua_type(from, -1);
    size_t size;
    if (type == LUA_TSTRING) {
        const char *text = lua_tolstring(from, -1, &size);
        lua_pushlstring(to, text, size);
    } else if (lua_isinteger(from, -1)) {
        lua_pushinteger(to, lua_tointeger(from, -1));
    } else if (type == LUA_TNUMBER) {
        lua_pushnumber(to, lua_tonumber(from, -1));
    } else if (type == LUA_TNIL) {
        lua_pushnil(to);
    } else if (gmm_test_step(from, -1)) {
        lua_pushlightuserdata(to, gmm_test_step(from, -1));
    } else if (type == LUA_TTABLE && depth < MAX_COPY_DEPTH && lua_checkstack(from, 8) &&
               lua_checkstack(to, 8)) {
        lua_newtable(to);
        for (lua_pushnil(from); lua_next(from, -2); lua_pop(from, 1)) {
            lua_pushvalue(from, -2);
            copy_value(from, to, depth + 1);
            lua_pop(from, 1);
            copy_value(from, to, depth + 1);
            lua_rawset(to, -3);
        }
    } else {
        lua_pushboolean(to, type == LUA_TBOOLEAN && lua_toboolean(from, -1));
    }
}

/* In the sandbox. Its argument is the host's state, holding (session, module, function, value). */
static int enter(lua_State *sandbox) {
    lua_State *host = lua_touserdata(sandbox, 1);
    gmm_push_require(sandbox);
    lua_pushstring(sandbox, lua_tostring(host, 2));
    lua_call(sandbox, 1, 1);
    lua_getfield(sandbox, -1, lua_tostring(host, 3));
    copy_value(host, sandbox, 0);
    lua_call(sandbox, 1, 1);
    return 1;
}

static int l_call(lua_State *L) {
    gmm_session *session = check_started(L);
    luaL_checkstring(L, 2);
    luaL_checkstring(L, 3);
    lua_settop(L, 4);
    lua_State *sandbox = session->sandbox;
    session->host = L;
    lua_settop(sandbox, 0);
    lua_pushcfunction(sandbox, gmm_error_handler);
    lua_pushcfunction(sandbox, enter);
    lua_pushlightuserdata(sandbox, L);
    gmm_watchdog_start(&session->watchdog, sandbox);
    int status = lua_pcall(sandbox, 1, 1, 1);
    gmm_watchdog_stop(&session->watchdog, sandbox);
    gmm_interrupted = false;
    gmm_progress_clear(&session->progress);
    if (status == LUA_ERRMEM)
        gmm_raise(L, "%sthe script ran out of memory; the limit is 2 GiB",
                  session->watchdog.last_seen);
    copy_value(sandbox, L, 0);
    return status == LUA_OK ? 1 : lua_error(L);
}

typedef struct {
    int hider;
    const char *folder, *pattern;
    gmm_names *found;
} hiding;

/* In the host. It is told only the folders of what was found, since there may be 100,000 files. */
static int ask_hider(lua_State *L) {
    const hiding *job = lua_touserdata(L, 1);
    gmm_names *found = job->found;
    lua_rawgeti(L, LUA_REGISTRYINDEX, job->hider);
    lua_pushstring(L, job->folder);
    lua_pushstring(L, job->pattern);
    lua_newtable(L);
    for (size_t i = 0; i < found->count; i++) {
        size_t length = gmm_names_new_folder(found, i);
        if (length) {
            lua_pushlstring(L, found->items[i], length);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
    lua_call(L, 3, 1);
    if (lua_isnil(L, -1))
        return 0;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++, lua_pop(L, 1)) {
        if (lua_getfield(L, -1, found->items[i]) == LUA_TNIL)
            found->items[kept++] = found->items[i];
        else
            free(found->items[i]);
    }
    found->count = kept;
    return 0;
}

bool gmm_session_hide(gmm_session *session, const char *folder, const char *pattern,
                      gmm_names *found, gmm_error *err) {
    lua_State *host = session->host;
    lua_pushcfunction(host, ask_hider);
    lua_pushlightuserdata(host, &(hiding){session->hider, folder, pattern, found});
    if (lua_pcall(host, 1, 0, 0) == LUA_OK)
        return true;
    gmm_error_set(err, "%s", lua_tostring(host, -1));
    lua_pop(host, 1);
    return false;
}

static bool is_present(const gmm_step *step, const char *present) {
    char hex[GMM_HASH_HEX];
    gmm_hash_hex(gmm_step_summary(step)->hash, hex);
    return strcmp(hex, present) == 0;
}

/* The options are the hash of the file already in place, a NUL, and the path to write. */
static bool run_stage(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const char *present = call->options, *path = present + strlen(present) + 1;
    if (is_present(call->input_steps[0], present))
        return true;
    const gmm_value *value = gmm_step_acquire(call->input_steps[0], err);
    if (!value)
        return false;
    bool ok = gmm_file_write(path, value->bytes.data, value->bytes.size, err);
    /* The next frame's file can then have its memory, and needs no fresh pages. */
    const gmm_kernel *maker = gmm_step_describe(call->input_steps[0]).kernel;
    (maker && maker->fleeting ? gmm_step_discard : gmm_step_release)(call->input_steps[0]);
    return ok;
}

static gmm_step *check_crossed_step(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TLIGHTUSERDATA);
    return lua_touserdata(L, index);
}

static int l_stage(lua_State *L) {
    static const gmm_kernel STAGE = {"stage", run_stage, .keep = GMM_KEEP_NOTHING, .streams = true};
    gmm_session *session = check_started(L);
    gmm_step *input = check_crossed_step(L, 2);
    const char *path = luaL_checkstring(L, 3), *present = luaL_optstring(L, 4, "");
    const char *label = luaL_checkstring(L, 5), *origin = luaL_checkstring(L, 6);
    const char *options = lua_pushfstring(L, "%s%c%s", present, 0, path);
    gmm_step *step =
        gmm_graph_add(session->graph, &(gmm_step_desc){&STAGE, options, lua_rawlen(L, -1) + 1,
                                                       &input, 1, label, .origin = origin});
    if (!step)
        gmm_raise(L, "%s: more than %d operations in a chain", origin, GMM_GRAPH_MAX_DEPTH);
    if (gmm_step_succeeded(input) && !is_present(input, present))
        gmm_step_prefetch(input);
    gmm_step_start(step);
    lua_pushlightuserdata(L, step);
    return 1;
}

static int l_wait(lua_State *L) {
    check_started(L);
    gmm_push_hash(L, gmm_wait(L, check_crossed_step(L, 2))->hash);
    return 1;
}

static int l_problem(lua_State *L) {
    check_started(L);
    lua_pushstring(L, gmm_step_error(check_crossed_step(L, 2)));
    return 1;
}

static int l_finish_share(lua_State *L) {
    gmm_session *session = check_started(L);
    gmm_graph_finish_share(session->graph);
    gmm_progress_clear(&session->progress);
    return 0;
}

static int l_has_left_work(lua_State *L) {
    lua_pushboolean(L, gmm_graph_has_left_work(check_started(L)->graph));
    return 1;
}

static int l_flush_shared(lua_State *L) {
    gmm_shared *shared = check_started(L)->shared;
    if (!shared)
        return 0;
    gmm_shared_flush(shared);
    gmm_shared_report report = gmm_shared_take_report(shared);
    lua_pushinteger(L, (lua_Integer)report.found);
    lua_pushinteger(L, (lua_Integer)report.published);
    lua_pushstring(L, report.warning);
    lua_pushboolean(L, report.denied);
    return 4;
}

static int l_has_shared_cache(lua_State *L) {
    lua_pushboolean(L, gmm_remote_is_named());
    return 1;
}

static int l_stop(lua_State *L) {
    gmm_session *session = check_started(L);
    gmm_workers_stop(session->workers);
    gmm_pool_stop(session->pool);
    return 0;
}

static int l_clear_progress(lua_State *L) {
    gmm_progress_clear(&check_started(L)->progress);
    return 0;
}

static int l_counts(lua_State *L) {
    gmm_step_counts counts = gmm_graph_counts(check_started(L)->graph);
    lua_pushinteger(L, (lua_Integer)counts.run);
    lua_pushinteger(L, (lua_Integer)counts.cached);
    return 2;
}

static int l_explain(lua_State *L) {
    gmm_buffer text = {0};
    gmm_graph_explain(check_started(L)->graph, &text);
    gmm_push_buffer(L, &text);
    return 1;
}

static int l_was_read(lua_State *L) {
    lua_pushboolean(L, gmm_tracker_was_read(check_session(L)->tracker, luaL_checkstring(L, 2)));
    return 1;
}

static int l_looked_at(lua_State *L) {
    gmm_tracker *tracker = check_session(L)->tracker;
    gmm_names *paths = gmm_scratch_names(L);
    gmm_tracker_list(tracker, paths);
    return gmm_push_names(L, paths);
}

static int l_track(lua_State *L) {
    gmm_tracker_watch(check_session(L)->tracker, luaL_checkstring(L, 2));
    return 0;
}

static int l_amend_glob(lua_State *L) {
    gmm_tracker *tracker = check_session(L)->tracker;
    const char *folder = luaL_checkstring(L, 2), *pattern = luaL_checkstring(L, 3);
    gmm_names *names = gmm_scratch_names(L);
    for (int i = 1; lua_geti(L, 4, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        GMM_PUSH(*names, gmm_format("%s", lua_tostring(L, -1)));
    gmm_tracker_amend_glob(tracker, folder, pattern, names);
    return 0;
}

static int l_save_record(lua_State *L) {
    gmm_error ignored; /* without a record, the next run merely starts the pipeline */
    gmm_tracker_save(check_session(L)->tracker, luaL_checkstring(L, 2), luaL_checkstring(L, 3),
                     &ignored);
    return 0;
}

static int l_check_record(lua_State *L) {
    gmm_error why;
    char *text = gmm_tracker_check(luaL_checkstring(L, 1), &why);
    if (text)
        return gmm_push_text(L, text);
    lua_pushnil(L);
    lua_pushstring(L, why.message);
    return 2;
}

int gmm_open_session(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"start", l_start},
        {"call", l_call},
        {"stage", l_stage},
        {"wait", l_wait},
        {"problem", l_problem},
        {"finish_share", l_finish_share},
        {"has_left_work", l_has_left_work},
        {"flush_shared", l_flush_shared},
        {"stop", l_stop},
        {"clear_progress", l_clear_progress},
        {"counts", l_counts},
        {"explain", l_explain},
        {"was_read", l_was_read},
        {"looked_at", l_looked_at},
        {"track", l_track},
        {"amend_glob", l_amend_glob},
        {"save_record", l_save_record},
        {"__close", l_close},
        {"__gc", l_close},
        {NULL, NULL},
    };
    static const luaL_Reg FUNCTIONS[] = {
        {"open", l_open},
        {"check_record", l_check_record},
        {"has_shared_cache", l_has_shared_cache},
        {NULL, NULL},
    };
    luaL_newmetatable(L, SESSION);
    luaL_setfuncs(L, METHODS, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
