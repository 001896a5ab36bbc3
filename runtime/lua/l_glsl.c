/* Steps that draw on the GL worker. */
#include <string.h>

#include "glsl/draw.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "platform/gl.h"

/* What chooses the driver, or changes what it draws. */
static const char *const DRIVER_VARIABLES[] = {
    "LIBGL_ALWAYS_SOFTWARE",  "GALLIUM_DRIVER", "MESA_LOADER_DRIVER_OVERRIDE",    "DRI_PRIME",
    "LP_NATIVE_VECTOR_WIDTH", "GALLIVM_PERF",   "__EGL_VENDOR_LIBRARY_FILENAMES",
};

/* Every frame has this step as an input, which puts the driver in its key. */
static bool run_driver(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_session *session = call->host;
    for (size_t i = 0; i < GMM_COUNT(DRIVER_VARIABLES); i++) {
        const char *value = gmm_tracker_getenv(session->tracker, DRIVER_VARIABLES[i]);
        gmm_buffer_add(&out->bytes, value ? value : "", value ? strlen(value) + 1 : 1);
    }
    if (GMM_GL_DEVICES)
        gmm_tracker_kind(session->tracker, GMM_GL_DEVICES);
    char *driver = gmm_gl_driver(session->gl, err);
    if (!driver)
        return false;
    char *end = strchr(driver, '\n');
    gmm_buffer_add(&out->bytes, driver, (size_t)(end - driver));
    bool ok = true;
    for (char *file = end + 1; ok && (end = strchr(file, '\n')); file = end + 1) {
        gmm_hash hash = {0};
        *end = 0;
        ok = gmm_tracker_hash(session->tracker, file, &hash, err);
        gmm_buffer_add(&out->bytes, &hash, sizeof hash);
    }
    free(driver);
    return ok;
}

static int l_driver(lua_State *L) {
    static const gmm_kernel DRIVER = {"gl driver",   run_driver,    GMM_KEEP_NOTHING,
                                      .bytes = true, .waits = true, .unpinned = true};
    return gmm_push_step(L, (gmm_step_desc){.kernel = &DRIVER});
}

static int l_driver_name(lua_State *L) {
    gmm_error err;
    char *driver = gmm_gl_driver(gmm_session_of(L)->gl, &err);
    if (!driver)
        gmm_raise(L, "%s", err.message);
    gmm_push_buffer(L, &(gmm_buffer){.data = (uint8_t *)driver, .size = strcspn(driver, "\n")});
    return 1;
}

static const char *const SHAPES[] = {"flat", "cube", "volume", NULL};
static const char *const FILTERS[] = {"nearest", "linear", "mipmap", NULL};
static const char *const WRAPS[] = {"clamp", "repeat", "mirror", NULL};
static const char *const ENCODINGS[] = {"opaque", "straight", "premultiplied",
                                        "glow",   "sound",    NULL};

static void fill_passes(lua_State *L, int index, gmm_gl_job *job) {
    typedef gmm_gl_pass P;
    typedef gmm_gl_binding B;
    static const gmm_field PASS[] = {GMM_FIELD(P, name),
                                     GMM_FIELD(P, source),
                                     GMM_FIELD(P, uniforms),
                                     GMM_FIELD(P, width),
                                     GMM_FIELD(P, height),
                                     GMM_CHOICE_FIELD(P, shape, SHAPES),
                                     {0}};
    static const gmm_field BINDING[] = {GMM_FIELD(B, name),
                                        GMM_FIELD(B, pass),
                                        GMM_FIELD(B, texture),
                                        GMM_CHOICE_FIELD(B, filter, FILTERS),
                                        GMM_CHOICE_FIELD(B, wrap, WRAPS),
                                        {0}};
    job->pass_count =
        gmm_fill_list(L, index, "the passes", job->passes, sizeof(P), GMM_GL_MAX_PASSES, PASS);
    for (int i = 0, top = lua_gettop(L); i < job->pass_count; i++, lua_settop(L, top)) {
        lua_rawgeti(L, index, i + 1);
        luaL_argcheck(L, gmm_opt_push(L, -1, "bindings"), index, "no bindings");
        P *pass = &job->passes[i];
        pass->binding_count = gmm_fill_list(L, -1, "a pass's textures", pass->bindings, sizeof(B),
                                            GMM_GL_MAX_BINDINGS, BINDING);
    }
}

static int l_job(lua_State *L) {
    typedef gmm_gl_job J;
    typedef gmm_gl_texture T;
    static const gmm_field JOB[] = {GMM_FIELD(J, start),
                                    GMM_FIELD(J, fps),
                                    GMM_FIELD(J, feedback),
                                    GMM_FIELD(J, files),
                                    GMM_FIELD(J, timeout_ms),
                                    GMM_FIELD(J, compile_only),
                                    GMM_CHOICE_FIELD(J, encoding, ENCODINGS),
                                    {0}};
    static const gmm_field TEXTURE[] = {GMM_FIELD(T, flip),
                                        GMM_FIELD(T, srgb),
                                        GMM_FIELD(T, first),
                                        GMM_FIELD(T, count),
                                        GMM_FIELD(T, fps),
                                        GMM_CHOICE_FIELD(T, shape, SHAPES),
                                        {0}};
    size_t size;
    const char *texts = luaL_checklstring(L, 4, &size), *label = luaL_checkstring(L, 5);
    J *job = gmm_scratch(L, 1, sizeof *job);
    gmm_fill(L, 1, job, JOB);
    fill_passes(L, 2, job);
    job->texture_count =
        gmm_fill_list(L, 3, "the textures", job->textures, sizeof(T), GMM_GL_MAX_TEXTURES, TEXTURE);
    gmm_value value = {0};
    gmm_buffer_add(&value.bytes, job, sizeof *job);
    gmm_buffer_add(&value.bytes, texts, size);
    return gmm_push_constant(L, &value, label);
}

typedef struct {
    int frame, image_count;
    int64_t keeps_pivot;
    double delay;
} frame_options;

/* The inputs are the job, its images, and then steps that only have to come first. */
static bool run_frame(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const frame_options *options = call->options;
    bool ok = gmm_gl_draw_steps(((gmm_session *)call->host)->gl, call->input_steps,
                                options->image_count, options->frame, options->delay, out, err);
    if (ok && options->keeps_pivot) {
        const gmm_sprite_info *like = &gmm_step_summary(call->input_steps[1])->info;
        out->sprite.info.has_pivot = like->has_pivot;
        out->sprite.info.pivot_x = like->pivot_x;
        out->sprite.info.pivot_y = like->pivot_y;
        out->sprite.info.frame = like->frame;
    }
    return ok;
}

gmm_step **gmm_check_gl_inputs(lua_State *L, int index, int image_count, size_t *count) {
    gmm_step **inputs = gmm_check_steps(L, index, count);
    luaL_argcheck(L, *count > (size_t)image_count, index, "too few images");
    luaL_argcheck(L, gmm_wait(L, inputs[0])->byte_count > sizeof(gmm_gl_job), index, "not a job");
    for (int i = 1; i <= image_count; i++)
        if (!gmm_step_holds_pixels(inputs[i]))
            gmm_raise(L, "a channel needs an image, not bytes");
    return inputs;
}

/* A frame that is not stored, or that repaints a clip's, is drawn on the pool. There the step that
   uses a result goes next, so neither drawing nor decoding can run ahead and fill memory. */
static int l_frame(lua_State *L) {
    static const gmm_kernel STORED = {"shader",         run_frame,     .streams = true,
                                      .fleeting = true, .waits = true, .unpinned = true,
                                      .travels = true,  .costly = true};
    static const gmm_kernel SPARED = {"shader",         run_frame,      .streams = true,
                                      .fleeting = true, .waits = true,  .unpinned = true,
                                      .travels = true,  .costly = true, .spared = true};
    static const gmm_kernel PACED = {"shader",         run_frame,      .streams = true,
                                     .fleeting = true, .spared = true, .unpinned = true};
    static const gmm_kernel PASSING = {"passing shader", run_frame, GMM_KEEP_SUMMARY,
                                       .streams = true, .unpinned = true};
    lua_settop(L, 5);
    frame_options options = {gmm_check_int(L, 2, "the frame", 0, INT32_MAX - 1),
                             gmm_check_int(L, 3, "the image count", 0, INT32_MAX),
                             gmm_opt_bool(L, 5, "keeps_pivot", false),
                             gmm_opt_number(L, 5, "delay", -1e6, 1e6, 0)};
    size_t count;
    gmm_step **inputs = gmm_check_gl_inputs(L, 1, options.image_count, &count);
    bool paced = options.keeps_pivot && options.image_count && gmm_step_unpinned(inputs[1]);
    /* To draw a frame with feedback again may mean drawing all those before it. */
    const gmm_kernel *kernel = !gmm_opt_bool(L, 5, "cache", true)      ? &PASSING
                               : paced                                 ? &PACED
                               : gmm_opt_bool(L, 5, "feedback", false) ? &STORED
                                                                       : &SPARED;
    return gmm_push_step(L, (gmm_step_desc){kernel, &options, sizeof options, inputs, count,
                                            .label = luaL_checkstring(L, 4)});
}

static int l_has_warning(lua_State *L) {
    gmm_step *step = gmm_check_step(L, 1);
    lua_pushboolean(L, gmm_step_succeeded(step) && gmm_step_summary(step)->byte_count);
    return 1;
}

static int l_warning(lua_State *L) {
    const gmm_buffer *text = &gmm_hold(L, gmm_check_step(L, 1))->bytes;
    lua_pushlstring(L, (const char *)text->data, text->size);
    return 1;
}

/* Weighs colours by alpha, so that clear pixels lend none. */
static bool run_fade(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *from = gmm_call_sprite(call, 0, err), *to = gmm_call_sprite(call, 1, err);
    if (!from || !to)
        return false;
    if (from->info.width != to->info.width || from->info.height != to->info.height)
        return gmm_fail(err, "frames of different sizes cannot fade into each other");
    out->sprite = (gmm_sprite){to->info, gmm_copy(to->pixels, gmm_sprite_bytes(&to->info))};
    float amount = *(const float *)call->options;
    for (size_t i = 0; i < (size_t)to->info.width * to->info.height; i++) {
        gmm_pixel a = from->pixels[i], b = to->pixels[i];
        float alpha = a.a + (b.a - a.a) * amount, t = alpha > 0 ? b.a * amount / alpha : amount;
        out->sprite.pixels[i] = (gmm_pixel){
            (uint8_t)(a.r + (b.r - a.r) * t + 0.5F), (uint8_t)(a.g + (b.g - a.g) * t + 0.5F),
            (uint8_t)(a.b + (b.b - a.b) * t + 0.5F), (uint8_t)(alpha + 0.5F)};
    }
    return true;
}

static int l_fade(lua_State *L) {
    static const gmm_kernel FADE = {"fade", run_fade, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    float amount = (float)gmm_check_number(L, 3, "the amount", 0, 1);
    return gmm_push_step(L,
                         (gmm_step_desc){&FADE, &amount, sizeof amount, inputs, .input_count = 2});
}

int gmm_open_glsl(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"driver", l_driver},
        {"driver_name", l_driver_name},
        {"frame", l_frame},
        {"warning", l_warning},
        {"has_warning", l_has_warning},
        {"fade", l_fade},
        {"job", l_job},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
