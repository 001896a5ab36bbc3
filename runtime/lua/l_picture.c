/* Picture files to images, and back from colours to the values that the files store. */
#include <string.h>

#include "core/embedded.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/picture.h"
#include "media/decode.h"

gmm_profiles gmm_shared_profiles = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The options of the steps that read a file. */
static const bool AS_COLOR = false, AS_STORED = true;

static gmm_picture_file file_of(const gmm_call *call) {
    const gmm_buffer *bytes = &call->inputs[0]->bytes;
    bool stored = *(const bool *)call->options;
    return (gmm_picture_file){bytes->data, bytes->size, stored ? NULL : &gmm_shared_profiles};
}

static bool run_decode(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_picture_file file = file_of(call);
    return gmm_decode(&out->sprite, &file, err);
}

static bool run_film(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_picture_file file = file_of(call);
    return gmm_decode_film(&out->bytes, &file, err);
}

static bool run_frame(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_film *film = (const gmm_film *)call->inputs[0]->bytes.data;
    return gmm_film_frame(&out->sprite, film, *(const int *)call->options, err);
}

/* The options are a gamma; the second input is an ICC profile, or empty. */
static bool run_convert(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (!gmm_call_copy(call, out, err))
        return false;
    const gmm_buffer *icc = &call->inputs[1]->bytes;
    double gamma = *(const double *)call->options;
    gmm_profile profile = {icc->size ? icc->data : NULL, icc->size, .gamma = gamma};
    gmm_image image = gmm_sprite_layer(&out->sprite, 0);
    /* Grey, so that either kind of profile serves. */
    return gmm_profiles_apply(&gmm_shared_profiles, &profile, GMM_SAMPLES_GREY, &image, err);
}

static const gmm_kernel DECODE = {"decode", run_decode, .keep = GMM_KEEP_SUMMARY};
static const gmm_kernel FILM = {"film", run_film, .keep = GMM_KEEP_SUMMARY, .bytes = true};
static const gmm_kernel FRAME = {"frame", run_frame, .keep = GMM_KEEP_SUMMARY};
static const gmm_kernel CONVERT = {"convert", run_convert, .keep = GMM_KEEP_SUMMARY};

static int push_reading(lua_State *L, const gmm_kernel *kernel) {
    gmm_step *file = gmm_check_step(L, 1);
    const bool *how = lua_toboolean(L, 2) ? &AS_STORED : &AS_COLOR;
    return gmm_push_step(L, (gmm_step_desc){kernel, how, sizeof *how, &file, .input_count = 1});
}

static int l_decode(lua_State *L) {
    return push_reading(L, &DECODE);
}

/* A folder may hold thousands of still pictures, which are not read again just to ask this. */
static int l_is_film(lua_State *L) {
    gmm_tracker *tracker = gmm_session_of(L)->tracker;
    gmm_step *file = gmm_check_step(L, 1);
    gmm_hash asked = gmm_hash_join(gmm_hash_text(gmm_source_hash), gmm_hash_text("still"));
    gmm_hash still = gmm_hash_join(asked, gmm_wait(L, file)->hash);
    bool film = false;
    if (!gmm_tracker_knows(tracker, still)) {
        const gmm_buffer *bytes = &gmm_hold(L, file)->bytes;
        film = gmm_is_film(&(gmm_picture_file){bytes->data, bytes->size, NULL});
        if (!film)
            gmm_tracker_learn(tracker, still);
    }
    lua_pushboolean(L, film);
    return 1;
}

static int l_frames(lua_State *L) {
    push_reading(L, &FILM);
    gmm_step *whole = gmm_check_step(L, -1);
    const gmm_film *film = (const gmm_film *)gmm_hold(L, whole)->bytes.data;
    lua_createtable(L, film->frame_count, 0);
    lua_createtable(L, film->frame_count, 0);
    for (int i = 0; i < film->frame_count; i++) {
        gmm_push_step(L, (gmm_step_desc){&FRAME, &i, sizeof i, &whole, .input_count = 1});
        lua_rawseti(L, -3, i + 1);
        lua_pushinteger(L, *gmm_film_duration(film, i));
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushboolean(L, film->loops);
    return 3;
}

static int l_convert(lua_State *L) {
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    double gamma = gmm_check_number(L, 3, "the gamma", 0, 1 << 16);
    return gmm_push_step(L,
                         (gmm_step_desc){&CONVERT, &gamma, sizeof gamma, inputs, .input_count = 2});
}

/* Records the step again over its files' stored values. Only cheap steps are gone through, such as
   crops and flips: what a bake or a shader made is no file's data. seen is the index of a table. */
static gmm_step *as_stored(lua_State *L, gmm_step *step, int seen) {
    gmm_step_desc desc = gmm_step_describe(step);
    bool layers = desc.kernel == &GMM_DRAW_LAYERS;
    if (!desc.kernel || (desc.kernel->keep != GMM_KEEP_SUMMARY && !layers) ||
        gmm_step_unpinned(step))
        return step;
    if (desc.kernel == &CONVERT)
        return desc.inputs[0];
    luaL_checkstack(L, 8, NULL);
    int top = lua_gettop(L);
    if (lua_rawgetp(L, seen, step) == LUA_TNIL) {
        gmm_step **inputs = gmm_scratch(L, desc.input_count, sizeof(gmm_step *));
        for (size_t i = 0; i < desc.input_count; i++)
            inputs[i] = as_stored(L, desc.inputs[i], seen);
        desc.inputs = inputs;
        if (desc.kernel == &DECODE || desc.kernel == &FILM)
            desc.options = &AS_STORED;
        if (layers) {
            int *stored =
                memcpy(gmm_scratch(L, desc.options_size, 1), desc.options, desc.options_size);
            *stored = true;
            desc.options = stored;
        }
        gmm_push_step(L, desc);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, seen, step);
    }
    gmm_step *stored = gmm_check_step(L, -1);
    lua_settop(L, top);
    return stored;
}

gmm_step *gmm_check_data(lua_State *L, int index) {
    gmm_step *step = gmm_check_step(L, index);
    lua_newtable(L);
    step = as_stored(L, step, lua_gettop(L));
    lua_pop(L, 1);
    return step;
}

static int l_stored(lua_State *L) {
    return gmm_push_handle(L, gmm_check_data(L, 1));
}

int gmm_open_picture(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"decode", l_decode},   {"is_film", l_is_film}, {"frames", l_frames},
        {"convert", l_convert}, {"stored", l_stored},   {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
