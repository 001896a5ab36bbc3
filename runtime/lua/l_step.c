/* Handles: the Lua side of steps. */
#include "lua/api.h"
#include "lua/modules.h"

static const char IMAGE[] = "gmm.Image", BYTES[] = "gmm.Bytes", GUARD[] = "gmm.Guard";
enum { MAX_STEPS = 2000000, MAX_CONSTANT_GIB = 4 };

typedef struct {
    gmm_step *step;
    size_t era;
} handle;

gmm_step *gmm_test_step(lua_State *L, int index) {
    const handle *held = luaL_testudata(L, index, IMAGE);
    held = held ? held : luaL_testudata(L, index, BYTES);
    return held && held->era == gmm_session_of(L)->era ? held->step : NULL;
}

gmm_step *gmm_check_step(lua_State *L, int index) {
    gmm_step *step = gmm_test_step(L, index);
    if (!step)
        gmm_raise(L, "expected an image, not %s",
                  lua_type(L, index) == LUA_TSTRING
                      ? "string; read files with gmm.image.load, gmm.images or gmm.video"
                  : luaL_getmetafield(L, index, "__name") == LUA_TSTRING ? lua_tostring(L, -1)
                                                                         : luaL_typename(L, index));
    return step;
}

gmm_step *gmm_check_image(lua_State *L, int index) {
    gmm_step *step = gmm_check_step(L, index);
    if (!gmm_step_holds_pixels(step))
        gmm_raise(L, GMM_NOT_AN_IMAGE);
    return step;
}

gmm_step **gmm_check_steps(lua_State *L, int index, size_t *count) {
    index = lua_absindex(L, index);
    *count = gmm_check_list(L, index, "the images", 0, 1 << 24);
    gmm_step **steps = gmm_scratch(L, *count, sizeof(gmm_step *));
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        steps[i] = gmm_check_step(L, -1);
        lua_pop(L, 1);
    }
    return steps;
}

int gmm_push_handle(lua_State *L, gmm_step *step) {
    *(handle *)lua_newuserdatauv(L, sizeof(handle), 0) = (handle){step, gmm_session_of(L)->era};
    luaL_setmetatable(L, gmm_step_holds_pixels(step) ? IMAGE : BYTES);
    return 1;
}

/* How many steps there are, if there is room for another. If not, it frees the value, if any. */
static size_t check_room(lua_State *L, gmm_value *value) {
    gmm_graph_size size = gmm_graph_measure(gmm_session_of(L)->graph);
    if (size.steps < MAX_STEPS && size.constant_bytes >> 30 < MAX_CONSTANT_GIB)
        return size.steps;
    if (value)
        gmm_value_free(value);
    if (size.steps >= MAX_STEPS)
        gmm_raise(L, "the limit is %d operations in one run; a loop may never end", MAX_STEPS);
    gmm_raise(L,
              "the script has made %d GiB of pixels, meshes and options, which is the limit; "
              "a loop may never end",
              MAX_CONSTANT_GIB);
}

static int push_recorded(lua_State *L, gmm_step *step, size_t steps_before) {
    gmm_session *session = gmm_session_of(L);
    if (gmm_graph_measure(session->graph).steps > steps_before)
        session->watchdog.ticks = 0;
    return gmm_push_handle(L, step);
}

int gmm_push_step(lua_State *L, gmm_step_desc desc) {
    size_t before = check_room(L, NULL);
    desc.origin = desc.origin ? lua_pushstring(L, desc.origin) : gmm_push_origin(L);
    gmm_step *step = gmm_graph_add(gmm_session_of(L)->graph, &desc);
    lua_pop(L, 1);
    if (!step)
        gmm_raise(L, "more than %d operations in a chain; gmm.image.compose draws many at once",
                  GMM_GRAPH_MAX_DEPTH);
    return push_recorded(L, step, before);
}

int gmm_push_constant(lua_State *L, gmm_value *value, const char *label) {
    size_t before = check_room(L, value);
    return push_recorded(L, gmm_graph_constant(gmm_session_of(L)->graph, value, label), before);
}

/* Steps may take as long as they need. */
static void set_waiting(lua_State *L, bool waiting) {
    if (gmm_session_of(L))
        gmm_session_of(L)->watchdog.waiting = waiting;
}

bool gmm_try_wait(lua_State *L, gmm_step *step, gmm_error *err) {
    set_waiting(L, true);
    bool ok = gmm_step_wait(step, err);
    set_waiting(L, false);
    return ok;
}

const gmm_summary *gmm_wait(lua_State *L, gmm_step *step) {
    gmm_error err;
    if (!gmm_try_wait(L, step, &err))
        gmm_raise(L, "%s", err.message);
    return gmm_step_summary(step);
}

static int release_guard(lua_State *L) {
    gmm_step **held = lua_touserdata(L, 1);
    if (*held)
        gmm_step_release(*held);
    return 0;
}

const gmm_value *gmm_acquire(lua_State *L, gmm_step *step) {
    gmm_error err;
    set_waiting(L, true);
    const gmm_value *value = gmm_step_acquire(step, &err);
    set_waiting(L, false);
    if (!value)
        gmm_raise(L, "%s", err.message);
    return value;
}

const gmm_value *gmm_hold(lua_State *L, gmm_step *step) {
    gmm_wait(L, step);
    gmm_step **held = gmm_scratch(L, 1, sizeof(gmm_step *));
    luaL_setmetatable(L, GUARD);
    lua_toclose(L, -1);
    const gmm_value *value = gmm_acquire(L, step);
    *held = step;
    return value;
}

static int l_is_handle(lua_State *L) {
    lua_pushboolean(L, gmm_test_step(L, 1) != NULL);
    return 1;
}

static int l_is_image(lua_State *L) {
    lua_pushboolean(L, luaL_testudata(L, 1, IMAGE) != NULL);
    return 1;
}

static int l_start(lua_State *L) {
    gmm_step_start(gmm_check_step(L, 1));
    return 0;
}

static int l_next_output(lua_State *L) {
    lua_pushboolean(L, gmm_graph_next_output(gmm_session_of(L)->graph));
    return 1;
}

static int l_has_left_work(lua_State *L) {
    lua_pushboolean(L, gmm_graph_has_left_work(gmm_session_of(L)->graph));
    return 1;
}

static int l_constant(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size), *label = luaL_optstring(L, 2, "");
    return gmm_push_constant(L, &(gmm_value){.bytes = {gmm_copy(bytes, size), size, size}}, label);
}

static int l_bytes(lua_State *L) {
    const gmm_value *value = gmm_hold(L, gmm_check_step(L, 1));
    lua_pushlstring(L, (const char *)value->bytes.data, value->bytes.size);
    return 1;
}

static int l_size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)gmm_wait(L, gmm_check_step(L, 1))->byte_count);
    return 1;
}

static int l_hash(lua_State *L) {
    gmm_step *step = gmm_check_step(L, 1);
    const gmm_summary *summary = gmm_wait(L, step);
    gmm_push_hash(L, summary->info.layer_count ? summary->pixel_hash : summary->hash);
    lua_pushboolean(L, gmm_step_unpinned(step));
    return 2;
}

static int l_label(lua_State *L) {
    lua_pushstring(L, gmm_step_label(gmm_check_step(L, 1)));
    return 1;
}

static int l_origin(lua_State *L) {
    gmm_push_origin(L);
    return 1;
}

/* Lua keeps the caller's frame under a tail call to C, but not under one to Lua. */
static int call_upvalue(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static int l_keep_line(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

static int set_index(lua_State *L, const char *type) {
    luaL_getmetatable(L, type);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__index");
    return 0;
}

static int l_set_index(lua_State *L) {
    return set_index(L, IMAGE);
}

static int l_set_bytes_index(lua_State *L) {
    return set_index(L, BYTES);
}

static int l_equal(lua_State *L) {
    lua_pushboolean(L, gmm_test_step(L, 1) == gmm_test_step(L, 2));
    return 1;
}

static int l_refuse_change(lua_State *L) {
    luaL_getmetafield(L, 1, "__name");
    return luaL_error(L, "%s cannot be changed; each operation returns a new value",
                      lua_tostring(L, -1));
}

static void declare_handle(lua_State *L, const char *type, const char *in_messages) {
    luaL_newmetatable(L, type);
    lua_pushcfunction(L, l_refuse_change);
    lua_setfield(L, -2, "__newindex");
    lua_pushcfunction(L, l_equal);
    lua_setfield(L, -2, "__eq");
    lua_pushstring(L, in_messages);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, type);
    lua_setfield(L, -2, "__metatable");
}

int gmm_open_step(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"is_handle", l_is_handle},
        {"start", l_start},
        {"next_output", l_next_output},
        {"has_left_work", l_has_left_work},
        {"constant", l_constant},
        {"bytes", l_bytes},
        {"hash", l_hash},
        {"label", l_label},
        {"origin", l_origin},
        {"tripped_over", gmm_tripped_over},
        {"within", gmm_call_within},
        {"here", gmm_call_here},
        {"locate", gmm_error_handler},
        {"keep_line", l_keep_line},
        {"set_index", l_set_index},
        {"set_bytes_index", l_set_bytes_index},
        {"is_image", l_is_image},
        {"size", l_size},
        {NULL, NULL},
    };
    luaL_newmetatable(L, GUARD);
    lua_pushcfunction(L, release_guard);
    lua_setfield(L, -2, "__close");
    declare_handle(L, IMAGE, "an image");
    declare_handle(L, BYTES, "bytes");
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
