/* A session is one run of project code: a sandboxed Lua state and the engine under it. */
#pragma once

#include <lua.h>

#include "graph/graph.h"
#include "graph/tracker.h"
#include "graph/watch.h"
#include "lua/confine.h"
#include "lua/heap.h"
#include "lua/progress.h"
#include "lua/watchdog.h"
#include "media/video.h"

#define GMM_STORE "gmm.Store"

/* What outlasts a session in a process that builds many times. */
typedef struct {
    gmm_cache *cache;
    gmm_shared *shared; /* may be NULL */
    struct gmm_gl *gl;
    gmm_watch *watch; /* owns the tracker of the first of the open sessions */
    int sessions;
    pthread_t thread; /* that runs them */
    bool posts;       /* a change goes to the inbox */
} gmm_store;

typedef struct {
    gmm_store *store; /* may be NULL */
    bool followed;    /* the store's watch has the tracker */
    bool posts;       /* progress goes to the inbox */
    bool allows_run;
    char *root; /* the project's folder, which relative paths start from */
    gmm_fence fence;
    lua_State *host; /* the privileged state, which waits while the sandbox runs */
    int hider;       /* in the host's registry: the function that keeps outputs out of a glob */
    gmm_tracker *tracker;
    gmm_pool *pool;
    gmm_cache *cache;
    gmm_shared *shared; /* may be NULL */
    gmm_graph *graph;
    struct gmm_gl *gl;
    gmm_video_reader *video;
    gmm_progress progress;
    lua_State *sandbox;
    gmm_heap heap;
    size_t open_triangles; /* in meshes under construction, which the heap does not see */
    gmm_watchdog watchdog;
    struct gmm_workers *workers;
    /* A worker is a session with no files, cache or threads, and a new graph for each job. */
    bool is_worker;
    size_t era; /* counts its graphs, so that a handle cannot outlive its step */
} gmm_session;

/* NULL in the privileged state. */
static inline gmm_session *gmm_session_of(lua_State *L) {
    return *(gmm_session **)lua_getextraspace(L);
}

/* Drops the outputs that the host hides from what a glob found. */
bool gmm_session_hide(gmm_session *session, const char *folder, const char *pattern,
                      gmm_names *found, gmm_error *err);

/* Changes when gmm's sources or the libraries that shape its results do. */
gmm_hash gmm_program_hash(void);

/* The state that project code runs in: no os, io, debug, C modules or bytecode. */
lua_State *gmm_sandbox_create(gmm_session *session);
/* The state that the command line runs in, with the whole standard library. */
lua_State *gmm_host_create(void);

/* Gives the embedded library a copy of the globals, and in it a require for its own modules and the
   C modules that this state may see. */
void gmm_install_require(lua_State *L);
void gmm_push_require(lua_State *L);
/* Replaces pairs, next and table.sort with versions whose order is the same on every run. */
void gmm_install_ordering(lua_State *L);
