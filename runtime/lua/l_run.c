/* Other programs as cached steps. */
#include <string.h>

#include "lua/api.h"
#include "lua/modules.h"
#include "run/program.h"

enum { MAX_WORDS = 4096, MAX_INPUTS = 65536 };

/* Where a program is and how long it may take do not shape its result, so they must stay out of
   its key. They are the options of a first input, whose value is the hash of the program's file. */
typedef struct {
    gmm_hash content;
    double seconds;
    char path[];
} launch_options;

static bool run_launch(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_buffer_add(&out->bytes, call->options, sizeof(gmm_hash));
    return true;
}

enum { ARGUMENTS, VARIABLES, INPUTS, OUTPUTS, LISTS };

/* Followed by the words of each list, each with a NUL. */
typedef struct {
    size_t counts[LISTS];
} run_options;

static bool write_input(const void *context, size_t index, const char *path, gmm_error *err) {
    gmm_step *step = ((const gmm_call *)context)->input_steps[index + 1];
    const gmm_value *value = gmm_step_acquire(step, err);
    if (!value)
        return false;
    bool ok = gmm_file_write(path, value->bytes.data, value->bytes.size, err);
    gmm_step_release(step);
    return ok;
}

static bool run_program(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const launch_options *launch = gmm_step_describe(call->input_steps[0]).options;
    const run_options *options = call->options;
    const char *word = (const char *)(options + 1), **lists[LISTS];
    for (int list = 0; list < LISTS; list++) {
        lists[list] = GMM_NEW(const char *, options->counts[list] + 1);
        for (size_t i = 0; i < options->counts[list]; i++, word += strlen(word) + 1)
            lists[list][i] = word;
    }
    gmm_program_desc desc = {lists[ARGUMENTS][0], lists[ARGUMENTS], lists[VARIABLES], lists[INPUTS],
                             lists[OUTPUTS],      launch->seconds,  write_input,      call};
    lists[ARGUMENTS][0] = launch->path;
    bool ok = gmm_program_run(&out->bytes, &desc, err);
    for (int list = 0; list < LISTS; list++)
        free(lists[list]);
    return ok;
}

static void add_words(lua_State *L, luaL_Buffer *buffer, int list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (lua_rawgeti(L, list, (lua_Integer)i + 1) != LUA_TSTRING ||
            strlen(lua_tostring(L, -1)) != lua_rawlen(L, -1))
            gmm_raise(L, "a program's arguments and variables must be strings with no NUL");
        luaL_addvalue(buffer);
        luaL_addchar(buffer, 0);
    }
}

static int push_launch(lua_State *L, const char *path, double seconds) {
    static const gmm_kernel LAUNCH = {"launch", run_launch, GMM_KEEP_NOTHING, .bytes = true};
    gmm_session *session = gmm_session_of(L);
    size_t size = sizeof(launch_options) + strlen(path) + 1;
    launch_options *options = gmm_scratch(L, 1, size);
    options->seconds = seconds;
    memcpy(options->path, path, size - sizeof *options);
    gmm_error err;
    if (!gmm_tracker_hash(session->tracker, path, &options->content, &err))
        gmm_raise(L, "%s", err.message);
    return gmm_push_step(L,
                         (gmm_step_desc){&LAUNCH, options, size, .label = strrchr(path, '/') + 1});
}

/* launch(program, seconds) */
static int l_launch(lua_State *L) {
    double seconds = luaL_checknumber(L, 2);
    const char *name = luaL_checkstring(L, 1);
    if (!gmm_session_of(L)->allows_run)
        gmm_raise(L, "this pipeline runs \"%s\"; if you trust it, build with --allow-run", name);
    const char *path = strchr(name, '/') ? gmm_check_path(L, 1) : gmm_push_program(L, name);
    if (!path)
        gmm_raise(L, "there is no \"%s\" on PATH", name);
    return push_launch(L, path, seconds);
}

/* svg_renderer(seconds). It needs no leave, since gmm chooses its arguments. */
static int l_svg_renderer(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    const char *path = gmm_push_program(L, "rsvg-convert");
    if (!path)
        gmm_raise(L,
                  "rsvg-convert is missing, and SVG needs it: install librsvg, and put it on PATH");
    return push_launch(L, path, seconds);
}

/* program(arguments, variables, input names, outputs, the launch and the inputs, label) */
static int l_program(lua_State *L) {
    static const gmm_kernel PROGRAM = {"run",           run_program,   .bytes = true,
                                       .streams = true, .waits = true, .unpinned = true,
                                       .travels = true, .costly = true};
    run_options options = {{gmm_check_list(L, 1, "the command", 1, MAX_WORDS),
                            gmm_check_list(L, 2, "env", 0, MAX_WORDS),
                            gmm_check_list(L, 3, "a program's input files", 0, MAX_INPUTS),
                            gmm_check_list(L, 4, "outputs", 0, MAX_WORDS)}};
    const char *label = luaL_optstring(L, 6, NULL);
    size_t count;
    gmm_step **inputs = gmm_check_steps(L, 5, &count);
    luaL_argcheck(L, count == options.counts[INPUTS] + 1, 5, "a launch, and one for each name");
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    luaL_addlstring(&buffer, (const char *)&options, sizeof options);
    for (int list = 0; list < LISTS; list++)
        add_words(L, &buffer, list + 1, options.counts[list]);
    luaL_pushresult(&buffer);
    return gmm_push_step(L, (gmm_step_desc){&PROGRAM, lua_tostring(L, -1), lua_rawlen(L, -1),
                                            inputs, count, .label = label});
}

static bool run_file(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return gmm_program_file(&out->bytes, &call->inputs[0]->bytes, call->options, err);
}

static int push_file(lua_State *L, const gmm_kernel *kernel, const char *name, const char *label) {
    gmm_step *run = gmm_check_step(L, 1);
    return gmm_push_step(L,
                         (gmm_step_desc){kernel, name, strlen(name) + 1, &run, 1, .label = label});
}

static int l_file(lua_State *L) {
    static const gmm_kernel OUTPUT = {"run output", run_file, GMM_KEEP_SUMMARY, .bytes = true};
    const char *name = luaL_optstring(L, 2, NULL);
    return push_file(L, &OUTPUT, name ? name : GMM_PROGRAM_PRINTED, name);
}

/* These are kept, so that a build which finds the rest in the cache need not load the files. */
static int l_names(lua_State *L) {
    static const gmm_kernel NAMES = {"run listing", run_file, .bytes = true};
    return push_file(L, &NAMES, GMM_PROGRAM_NAMES, NULL);
}

int gmm_open_run(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"launch", l_launch}, {"program", l_program},           {"file", l_file},
        {"names", l_names},   {"svg_renderer", l_svg_renderer}, {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
