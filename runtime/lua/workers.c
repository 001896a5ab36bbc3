#include "lua/workers.h"

#include <string.h>

#include "lua/api.h"

/* A job that needs more runs in the main state, so many cores do not multiply the limit there. */
static const size_t HEAP_BYTES = 512 << 20, KEPT_HEAP_BYTES = 64 << 20, VALUE_BYTES = 64 << 20;
static const char DECLINED[] = "gmm.declined", SERVER[] = "jobs.worker";

struct gmm_workers {
    const gmm_session *session;
    atomic_bool stopped;
    pthread_mutex_t lock;
    GMM_LIST(gmm_session *) idle;
    /* After one endless loop no job starts: its other frames would each take as long. */
    char *overdue;
    gmm_hash overdue_job;
};

typedef struct {
    gmm_sprite_info info;
    uint64_t byte_count;
} part_header;

_Static_assert(sizeof(part_header) == sizeof(gmm_sprite_info) + 8, "it is hashed as bytes");

gmm_workers *gmm_workers_create(const gmm_session *session) {
    gmm_workers *workers = GMM_NEW(gmm_workers, 1);
    workers->session = session;
    pthread_mutex_init(&workers->lock, NULL);
    return workers;
}

static void close_worker(gmm_session *worker) {
    lua_close(worker->sandbox);
    gmm_heap_free(&worker->heap);
    free(worker);
}

void gmm_workers_stop(gmm_workers *workers) {
    if (workers)
        workers->stopped = true;
}

void gmm_workers_destroy(gmm_workers *workers) {
    if (!workers)
        return;
    for (size_t i = 0; i < workers->idle.count; i++)
        close_worker(workers->idle.items[i]);
    free(workers->idle.items);
    free(workers->overdue);
    free(workers);
}

static gmm_hash job_id(gmm_hash code, const void *arguments, size_t size) {
    return gmm_hash_join(code, gmm_hash_bytes(arguments, size));
}

const char *gmm_workers_overdue(gmm_workers *workers, gmm_hash code, const void *arguments,
                                size_t size) {
    pthread_mutex_lock(&workers->lock);
    bool same = gmm_hash_equal(workers->overdue_job, job_id(code, arguments, size));
    const char *message = same ? workers->overdue : NULL;
    pthread_mutex_unlock(&workers->lock);
    return message;
}

void gmm_decline(lua_State *L, const char *reason) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, DECLINED) == LUA_TNIL) {
        lua_pushstring(L, reason);
        lua_setfield(L, LUA_REGISTRYINDEX, DECLINED);
    }
    gmm_raise(L, "%s", reason);
}

static int call_stand_in(lua_State *L) {
    gmm_decline(L, "it calls a part of gmm that only the pipeline has");
}

static int index_stand_in(lua_State *L) {
    lua_pushcclosure(L, call_stand_in, 1); /* each field is a function of its own */
    return 1;
}

int gmm_push_stand_in(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushcfunction(L, index_stand_in);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 1;
}

/* A finaliser would run in the middle of some later job. The upvalue is the stock function. */
static int l_setmetatable(lua_State *L) {
    lua_pushliteral(L, "__gc");
    if (lua_gettop(L) > 2 && lua_istable(L, 2) && lua_rawget(L, 2) != LUA_TNIL)
        gmm_decline(L, "it sets a finaliser");
    lua_pop(L, 1);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static gmm_session *open_worker(gmm_workers *workers) {
    gmm_session *worker = GMM_NEW(gmm_session, 1);
    worker->is_worker = true;
    worker->heap.limit = HEAP_BYTES;
    worker->watchdog.limit_seconds = workers->session->watchdog.limit_seconds;
    worker->watchdog.interrupted = workers->session->watchdog.interrupted;
    worker->watchdog.abandoned = &workers->stopped;
    lua_State *L = worker->sandbox = gmm_sandbox_create(worker);
    lua_getglobal(L, "setmetatable");
    lua_pushcclosure(L, l_setmetatable, 1);
    lua_setglobal(L, "setmetatable");
    return worker;
}

static void add_part(gmm_buffer *parts, const gmm_value *value) {
    part_header header = {value->sprite.info, value->bytes.size};
    size_t pixel_bytes = gmm_sprite_bytes(&header.info);
    size_t size = parts->size + sizeof header + pixel_bytes + value->bytes.size;
    parts->data = gmm_reserve(parts->data, &parts->capacity, size, 1);
    gmm_buffer_add(parts, &header, sizeof header);
    gmm_buffer_add(parts, value->sprite.pixels, pixel_bytes);
    gmm_buffer_add(parts, value->bytes.data, value->bytes.size);
}

static void copy_value(gmm_value *out, const gmm_sprite_info *info, const void *pixels,
                       const void *bytes, size_t size) {
    size_t pixel_bytes = gmm_sprite_bytes(info);
    out->sprite = (gmm_sprite){*info, pixel_bytes ? gmm_copy(pixels, pixel_bytes) : NULL};
    out->bytes = (gmm_buffer){size ? gmm_copy(bytes, size) : NULL, size, size};
}

bool gmm_job_part(const gmm_buffer *parts, uint32_t number, gmm_value *out, bool *last,
                  gmm_error *err) {
    part_header header;
    for (size_t at = 0; parts->size - at >= sizeof header; number--) {
        memcpy(&header, parts->data + at, sizeof header);
        at += sizeof header;
        const gmm_sprite_info *info = &header.info;
        size_t pixel_bytes = gmm_sprite_bytes(info), left = parts->size - at;
        if ((unsigned)info->layer_count > GMM_MAX_LAYERS ||
            (unsigned)info->width > GMM_IMAGE_MAX_SIDE ||
            (unsigned)info->height > GMM_IMAGE_MAX_SIDE || pixel_bytes > left ||
            header.byte_count > left - pixel_bytes)
            break;
        if (!number) {
            copy_value(out, info, parts->data + at, parts->data + at + pixel_bytes,
                       header.byte_count);
            *last = left == pixel_bytes + header.byte_count;
            return true;
        }
        at += pixel_bytes + header.byte_count;
    }
    return gmm_fail(err, "a cached result is not one of gmm's; gmm clean clears the cache");
}

/* In a worker's graph. The options point at a value that the job holds. */
static bool run_input(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_value *value = *(const gmm_value *const *)call->options;
    copy_value(out, &value->sprite.info, value->sprite.pixels, value->bytes.data,
               value->bytes.size);
    return true;
}

typedef struct {
    const gmm_call *call;
    gmm_buffer *parts;
    gmm_step **inputs; /* the call's, in the worker's graph */
    bool reusable;     /* the job has left the state as it found it */
} job;

static void push_inputs(lua_State *L, const job *work) {
    static const gmm_kernel SPRITE = {"input", run_input, .keep = GMM_KEEP_NOTHING},
                            BYTES = {"input", run_input, .keep = GMM_KEEP_NOTHING, .bytes = true};
    const gmm_call *call = work->call;
    lua_newtable(L);
    for (size_t i = 1; i < call->input_count; i++) {
        const gmm_value *value = call->inputs[i];
        gmm_push_step(L, (gmm_step_desc){value->sprite.info.layer_count ? &SPRITE : &BYTES, &value,
                                         sizeof(void *), .origin = ""});
        work->inputs[i] = gmm_test_step(L, -1);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
}

static void push_server_function(lua_State *L, const char *name) {
    gmm_push_require(L);
    lua_pushstring(L, SERVER);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

static int run_code(lua_State *L) {
    const job *work = lua_touserdata(L, 1);
    const gmm_buffer *code = &work->call->inputs[0]->bytes;
    push_server_function(L, "run");
    lua_pushlstring(L, (const char *)code->data, code->size);
    push_inputs(L, work);
    lua_pushlstring(L, work->call->options, work->call->options_size);
    lua_call(L, 3, 0);
    return 0;
}

static int take_reply(lua_State *L) {
    job *work = lua_touserdata(L, 1);
    push_server_function(L, "reply");
    lua_getfield(L, LUA_REGISTRYINDEX, DECLINED);
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, DECLINED);
    lua_call(L, 1, 3);
    work->reusable = lua_toboolean(L, 4);
    size_t count, size = lua_rawlen(L, 2);
    gmm_step **steps = gmm_check_steps(L, 3, &count);
    size_t start = sizeof(uint64_t) + count * sizeof(gmm_reply_handle);
    uint64_t *reply = gmm_scratch(L, start + size, 1);
    gmm_reply_handle *handles = (gmm_reply_handle *)(reply + 1);
    *reply = count;
    for (size_t i = 0; i < count; i++) {
        handles[i].content = gmm_wait(L, steps[i])->hash;
        handles[i].holds_pixels = gmm_step_holds_pixels(steps[i]);
        for (uint32_t input = 1; input < work->call->input_count; input++)
            handles[i].input = work->inputs[input] == steps[i] ? input : handles[i].input;
    }
    memcpy((char *)reply + start, lua_tostring(L, 2), size);
    add_part(work->parts, &(gmm_value){.bytes = {(uint8_t *)reply, .size = start + size}});
    for (size_t i = 0; i < count; i++) {
        if (!handles[i].input) {
            add_part(work->parts, gmm_hold(L, steps[i]));
            lua_pop(L, 1);
        }
    }
    return 0;
}

static bool call_worker(lua_State *L, lua_CFunction function, job *work) {
    lua_settop(L, 0);
    lua_pushcfunction(L, gmm_error_handler);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, work);
    return lua_pcall(L, 1, 0, 1) == LUA_OK;
}

/* A job that fails here is not cached, and the main state runs it. */
static bool run_in(gmm_session *worker, job *work, gmm_error *err) {
    lua_State *L = worker->sandbox;
    gmm_watchdog *dog = &worker->watchdog;
    worker->pool = gmm_pool_create(1);
    worker->graph = gmm_graph_create(&(gmm_graph_desc){worker->pool, .memory_budget = VALUE_BYTES});
    gmm_watchdog_start(dog, L);
    bool ran = call_worker(L, run_code, work);
    /* The code's own errors are part of the reply, but not those that the next run might not meet.
     */
    bool stopped = gmm_watchdog_overdue(dog) || *dog->interrupted || *dog->abandoned;
    if (stopped && !ran)
        gmm_error_set(err, "%s", lua_isstring(L, -1) ? lua_tostring(L, -1) : "interrupted");
    else
        gmm_error_set(err, "interrupted");
    bool ok = !stopped && call_worker(L, take_reply, work) && !worker->heap.refused &&
              !*dog->interrupted && !*dog->abandoned;
    gmm_watchdog_stop(dog, L);
    lua_settop(L, 0);
    gmm_graph_destroy(worker->graph);
    gmm_pool_destroy(worker->pool);
    worker->era++;
    return ok;
}

static bool run_job(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_workers *workers = ((const gmm_session *)call->host)->workers;
    pthread_mutex_lock(&workers->lock);
    bool given_up = workers->overdue;
    bool any_idle = !given_up && workers->idle.count;
    gmm_session *worker = any_idle ? workers->idle.items[--workers->idle.count] : NULL;
    pthread_mutex_unlock(&workers->lock);
    if (given_up)
        return gmm_fail(err, "another script never ended");
    worker = worker ? worker : open_worker(workers);

    job work = {call, &out->bytes, GMM_NEW(gmm_step *, call->input_count), false};
    bool ok = run_in(worker, &work, err);
    bool kept = ok && work.reusable && worker->heap.used < KEPT_HEAP_BYTES;
    free(work.inputs);

    pthread_mutex_lock(&workers->lock);
    if (!ok && gmm_watchdog_overdue(&worker->watchdog) && !workers->overdue) {
        workers->overdue = gmm_format("%s", err->message);
        workers->overdue_job =
            job_id(gmm_step_summary(call->input_steps[0])->hash, call->options, call->options_size);
    }
    if (kept)
        GMM_PUSH(workers->idle, worker);
    pthread_mutex_unlock(&workers->lock);
    if (!kept)
        close_worker(worker);
    return ok;
}

const gmm_kernel GMM_JOB = {"step", run_job, .keep = GMM_KEEP_VALUE, .bytes = true, .quiet = true};
