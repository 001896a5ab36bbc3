/* Jobs as the main state starts them and reads their replies, and a worker's ways to give one up.
 */
#include <string.h>

#include "lua/api.h"
#include "lua/modules.h"
#include "lua/parcel.h"
#include "lua/workers.h"

static bool run_part(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_value *job = gmm_step_acquire(call->input_steps[0], err);
    if (!job)
        return false;
    bool last = false;
    bool ok = gmm_job_part(&job->bytes, *(const uint32_t *)call->options, out, &last, err);
    (last ? gmm_step_discard : gmm_step_release)(call->input_steps[0]);
    return ok;
}

/* The reply is cached by itself, so reading it loads no triangles or pixels. */
static const gmm_kernel REPLY = {"reply", run_part, .bytes = true, .streams = true, .quiet = true};
static const gmm_kernel SPRITE = {"part", run_part, GMM_KEEP_SUMMARY, .streams = true,
                                  .quiet = true};
static const gmm_kernel BYTES = {"part",        run_part,        GMM_KEEP_SUMMARY,
                                 .bytes = true, .streams = true, .quiet = true};

static void push_part(lua_State *L, const gmm_kernel *kernel, gmm_step *job, uint32_t number,
                      const char *origin) {
    gmm_push_step(L, (gmm_step_desc){kernel, &number, sizeof number, &job, 1, .origin = origin});
}

/* From (inputs, arguments, label), pushes the job's handle and its reply's. */
static gmm_step *push_job(lua_State *L) {
    size_t size, count;
    const char *arguments = luaL_checklstring(L, 2, &size), *label = luaL_checkstring(L, 3);
    gmm_check_list(L, 1, "the inputs", 1, 1 << 24);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    gmm_push_step(L,
                  (gmm_step_desc){&GMM_JOB, arguments, size, inputs, count, label, .origin = ""});
    gmm_step *job = gmm_test_step(L, -1);
    push_part(L, &REPLY, job, 0, "");
    return job;
}

static int l_start(lua_State *L) {
    push_job(L);
    gmm_step_start(gmm_test_step(L, -1));
    return 0;
}

/* Equal results get one handle, so that what is made from them is made once. */
static void push_result(lua_State *L, gmm_step *job, uint32_t number, gmm_reply_handle about) {
    about.content.high ^= gmm_step_unpinned(job);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "gmm.results");
    lua_pushlstring(L, (const char *)&about, sizeof about);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, -3) == LUA_TNIL) {
        lua_pop(L, 1);
        push_part(L, about.holds_pixels ? &SPRITE : &BYTES, job, number, NULL);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -5);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

static int l_wait(lua_State *L) {
    gmm_step *job = push_job(L), *reply = gmm_test_step(L, -1);
    int job_handle = lua_gettop(L) - 1;
    gmm_error err;
    if (!gmm_try_wait(L, reply, &err)) {
        lua_rawgeti(L, 1, 1);
        gmm_hash code = gmm_step_summary(gmm_test_step(L, -1))->hash;
        lua_pushnil(L);
        lua_pushstring(L, gmm_workers_overdue(gmm_session_of(L)->workers, code, lua_tostring(L, 2),
                                              lua_rawlen(L, 2)));
        return 2;
    }
    const gmm_buffer *bytes = &gmm_hold(L, reply)->bytes;
    const uint64_t *count = (const uint64_t *)bytes->data;
    if (bytes->size < sizeof *count ||
        *count > (bytes->size - sizeof *count) / sizeof(gmm_reply_handle))
        return 0;
    const gmm_reply_handle *handles = (const gmm_reply_handle *)(count + 1);
    lua_createtable(L, (int)*count, 0);
    for (uint32_t i = 0, parts = 0; i < *count; i++) {
        if (handles[i].input)
            lua_rawgeti(L, 1, (lua_Integer)handles[i].input + 1);
        else
            push_result(L, job, ++parts, handles[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    size_t start = sizeof *count + *count * sizeof *handles;
    gmm_parcel_open(L, bytes->data + start, bytes->size - start, -1, false);
    lua_pushvalue(L, job_handle);
    lua_pushboolean(L, gmm_step_ran(job));
    return 3;
}

static int l_report(lua_State *L) {
    gmm_step_report(gmm_check_step(L, 1));
    return 0;
}

static bool run_nothing(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return true;
}

/* (reason, label, number): a step that stands for work that the main state did. */
static int l_report_uncached(lua_State *L) {
    static const gmm_kernel UNCACHED = {"step", run_nothing, GMM_KEEP_NOTHING, .bytes = true};
    const char *label = luaL_checkstring(L, 2);
    const char *options =
        lua_pushfstring(L, "%s%c%I", luaL_checkstring(L, 1), 0, luaL_checkinteger(L, 3));
    gmm_push_step(L, (gmm_step_desc){&UNCACHED, options, lua_rawlen(L, -1), .label = label});
    gmm_step_report(gmm_test_step(L, -1));
    gmm_wait(L, gmm_test_step(L, -1));
    return 0;
}

static int l_decline(lua_State *L) {
    gmm_decline(L, luaL_checkstring(L, 1));
}

int gmm_open_worker(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"start", l_start},     {"wait", l_wait},
        {"report", l_report},   {"report_uncached", l_report_uncached},
        {"decline", l_decline}, {"stand_in", gmm_push_stand_in},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    lua_pushboolean(L, gmm_session_of(L)->is_worker);
    lua_setfield(L, -2, "is_worker");
    return 1;
}
