/* Clips: what one holds, a step for each frame, and one that gives a film its sound. */
#include <string.h>

#include "lua/api.h"
#include "lua/modules.h"
#include "media/video_dub.h"

static const char SOURCE[] = "gmm.VideoSource";

static const char *push_ffmpeg(lua_State *L) {
    gmm_tracker *tracker = gmm_session_of(L)->tracker;
    const char *named = gmm_tracker_getenv(tracker, "FFMPEG_PATH");
    char *accepted = gmm_path_accept(named && *named ? named : "ffmpeg");
    gmm_push_text(L, accepted);
    const char *name = lua_tostring(L, -1);
    if (strchr(name, '/')) {
        if (gmm_tracker_kind(tracker, name) == GMM_FILE)
            return name;
        gmm_raise(L, "ffmpeg is missing: FFMPEG_PATH is %s, which is not a file", named);
    }
    const char *found = gmm_push_program(L, name);
    lua_remove(L, -2);
    if (!found)
        gmm_raise(L, "ffmpeg is missing, and video needs it: install it, or set FFMPEG_PATH");
    return found;
}

static gmm_hash hash_file(lua_State *L, const char *path, const char *place) {
    gmm_hash hash;
    gmm_error err;
    if (!gmm_tracker_hash(gmm_session_of(L)->tracker, path, &hash, &err))
        gmm_raise(L, "%s", err.message);
    gmm_video_set_place(gmm_session_of(L)->video, hash, place);
    return hash;
}

gmm_hash gmm_find_ffmpeg(lua_State *L) {
    const char *program = push_ffmpeg(L);
    gmm_hash hash = hash_file(L, program, program);
    lua_pop(L, 1);
    return hash;
}

/* The source of a clip in memory has the step that makes it as its user value. */
static int l_open(lua_State *L) {
    const char *path = lua_isstring(L, 1) ? gmm_check_path(L, 1) : NULL;
    gmm_hash clip = path ? hash_file(L, path, lua_pushfstring(L, "file:%s", path))
                         : gmm_wait(L, gmm_check_step(L, 1))->hash;
    gmm_video_source *source = lua_newuserdatauv(L, sizeof *source, 1);
    *source = (gmm_video_source){clip, gmm_find_ffmpeg(L)};
    luaL_setmetatable(L, SOURCE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

/* The step that makes the first argument's clip, or NULL for a file. */
static gmm_step *content_step(lua_State *L) {
    return lua_getiuservalue(L, 1, 1) == LUA_TUSERDATA ? gmm_check_step(L, -1) : NULL;
}

/* For a step whose first argument is a source. */
static int push_reading(lua_State *L, gmm_step_desc desc) {
    gmm_step *content = content_step(L);
    desc.inputs = &content;
    desc.input_count = content != NULL;
    return gmm_push_step(L, desc);
}

static const gmm_buffer *content_of(const gmm_call *call) {
    return call->input_count ? &call->inputs[0]->bytes : NULL;
}

/* The bytes are the frames' times, and then the info. */
static bool run_scan(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_session *session = call->host;
    gmm_video_input input = gmm_video_locate(session->video, call->options, content_of(call));
    gmm_video_info info;
    if (!gmm_video_scan(&input, &info, &out->bytes, err))
        return false;
    gmm_buffer_add(&out->bytes, &info, sizeof info);
    return true;
}

static int l_scan(lua_State *L) {
    static const gmm_kernel SCAN = {"scan clip", run_scan, .bytes = true, .waits = true,
                                    .unpinned = true};
    const gmm_video_source *source = luaL_checkudata(L, 1, SOURCE);
    const char *label = luaL_checkstring(L, 2);
    if (lua_toboolean(L, 3) && !content_step(L))
        gmm_video_expect(gmm_session_of(L)->video, source);
    push_reading(L, (gmm_step_desc){&SCAN, source, sizeof *source, .label = label});
    const gmm_buffer *scan = &gmm_hold(L, gmm_check_step(L, -1))->bytes;
    gmm_video_info info;
    memcpy(&info, scan->data + scan->size - sizeof info, sizeof info);
    lua_createtable(L, 0, 6);
    lua_pushlstring(L, (const char *)&info, sizeof info);
    lua_setfield(L, -2, "info");
    lua_pushinteger(L, info.width);
    lua_setfield(L, -2, "width");
    lua_pushinteger(L, info.height);
    lua_setfield(L, -2, "height");
    lua_pushboolean(L, info.changes);
    lua_setfield(L, -2, "changes");
    lua_pushboolean(L, info.has_sound);
    lua_setfield(L, -2, "has_sound");
    lua_createtable(L, info.frames + 1, 0);
    for (int i = 0; i <= info.frames; i++) {
        double time;
        memcpy(&time, scan->data + i * sizeof time, sizeof time);
        lua_pushnumber(L, time);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "times");
    return 1;
}

typedef struct {
    gmm_video_stream stream;
    int64_t position;
} frame_options;

static bool run_frame(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const frame_options *options = call->options;
    const gmm_session *session = call->host;
    if (!gmm_sprite_create_unset(&out->sprite, options->stream.width, options->stream.height, err))
        return false;
    gmm_image frame = gmm_sprite_layer(&out->sprite, 0);
    return gmm_video_read(session->video, &options->stream, content_of(call),
                          (int)options->position, &frame, err);
}

/* Frames run on the pool, not beside it: there the steps that use one go first, so decoding cannot
   run ahead and fill memory. */
static int l_frame(lua_State *L) {
    static const gmm_kernel KEPT = {"decode frame", run_frame, .unpinned = true};
    static const gmm_kernel PASSING = {"stream frame", run_frame, .keep = GMM_KEEP_SUMMARY,
                                       .unpinned = true};
    frame_options options = {{*(gmm_video_source *)luaL_checkudata(L, 1, SOURCE),
                              .width = gmm_opt_int(L, 2, "width", 1, GMM_IMAGE_MAX_SIDE, 1),
                              .height = gmm_opt_int(L, 2, "height", 1, GMM_IMAGE_MAX_SIDE, 1),
                              .inset = gmm_opt_int(L, 2, "inset", 0, 200, 0)},
                             gmm_check_int(L, 3, "the frame", 0, GMM_VIDEO_MAX_FRAMES)};
    const char *label = luaL_checkstring(L, 4);
    gmm_video_stream *stream = &options.stream;
    lua_getfield(L, 2, "info");
    luaL_argcheck(L, lua_isstring(L, -1) && lua_rawlen(L, -1) == sizeof stream->info, 2, "no scan");
    memcpy(&stream->info, lua_tostring(L, -1), sizeof stream->info);
    if (gmm_opt_push(L, 2, "picks"))
        stream->pick_count = (int)gmm_check_list(L, lua_gettop(L), "picks", 1, GMM_VIDEO_MAX_PICKS);
    for (int i = 0; i < stream->pick_count; i++) {
        lua_rawgeti(L, -1, i + 1);
        stream->picks[i] = gmm_check_int(L, -1, "a pick", 0, GMM_VIDEO_MAX_FRAMES);
        lua_pop(L, 1);
    }
    const gmm_kernel *kernel = gmm_opt_bool(L, 2, "cached", false) ? &KEPT : &PASSING;
    return push_reading(L, (gmm_step_desc){kernel, &options, sizeof options, .label = label});
}

typedef struct {
    gmm_video_source source;
    gmm_dub_desc desc;
} dub_options;

static bool run_dub(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const dub_options *options = call->options;
    const gmm_session *session = call->host;
    const gmm_buffer *content = call->input_count > 1 ? &call->inputs[1]->bytes : NULL;
    gmm_video_input sound = gmm_video_locate(session->video, &options->source, content);
    return gmm_video_dub(&out->bytes, &call->inputs[0]->bytes, &sound, &options->desc, err);
}

static int l_dub(lua_State *L) {
    static const gmm_kernel DUB = {"dub", run_dub, .bytes = true, .waits = true, .unpinned = true};
    dub_options options = {*(gmm_video_source *)luaL_checkudata(L, 1, SOURCE),
                           {.start = gmm_opt_number(L, 3, "start", -1e9, 1e9, 0),
                            .seconds = gmm_opt_number(L, 3, "seconds", 1e-6, 1e9, 1),
                            .period = gmm_opt_number(L, 3, "period", 1e-6, 1e9, 1),
                            .offset = gmm_opt_number(L, 3, "offset", 0, 1e9, 0),
                            .length = gmm_opt_number(L, 3, "length", 1e-6, 1e9, 1)}};
    const char *label = luaL_checkstring(L, 4);
    gmm_step *inputs[] = {gmm_check_step(L, 2), content_step(L)};
    return gmm_push_step(L, (gmm_step_desc){&DUB, &options, sizeof options, inputs,
                                            inputs[1] ? 2 : 1, .label = label});
}

int gmm_open_video(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"open", l_open}, {"scan", l_scan}, {"frame", l_frame}, {"dub", l_dub}, {NULL, NULL}};
    luaL_newmetatable(L, SOURCE);
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
