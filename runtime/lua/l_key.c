/* Keying. A keyed image carries its gmm_key_report as its bytes, and one byte more if it has
   doubts, which shows in the step's summary without its pixels being made again. */
#include <string.h>

#include "key/key.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

static bool start_like(const gmm_sprite *sprite, gmm_value *out, gmm_image *src, gmm_image *dst,
                       gmm_error *err) {
    if (!sprite)
        return false;
    if (sprite->info.layer_count > 1)
        return gmm_fail(err, "the keyer takes a plain image; choose one with :layer(\"color\")");
    out->sprite = (gmm_sprite){sprite->info, gmm_realloc(NULL, gmm_sprite_bytes(&sprite->info), 1)};
    *src = gmm_sprite_layer(sprite, 0);
    *dst = gmm_sprite_layer(&out->sprite, 0);
    return true;
}

typedef struct {
    gmm_key_desc desc;
    int keep, drop; /* which input each mask is, or 0 */
    int around;     /* which is the frame before, with the frame after next, or 0 */
} key_options;

static bool apply_mask(const gmm_call *call, int input, const gmm_image *dst,
                       const gmm_image *source, gmm_error *err) {
    if (!input)
        return true;
    const gmm_sprite *sprite = gmm_call_acquire_sprite(call, input, err);
    if (!sprite)
        return false;
    gmm_image mask = gmm_sprite_layer(sprite, 0);
    bool fits = mask.width == dst->width && mask.height == dst->height;
    if (fits)
        gmm_key_override(dst, &mask, source);
    gmm_step_release(call->input_steps[input]);
    return fits ||
           gmm_fail(err, "the %s mask is %dx%d, but the picture is %dx%d", source ? "keep" : "drop",
                    mask.width, mask.height, dst->width, dst->height);
}

static bool key_among(const gmm_call *call, const gmm_sprite *frames[3], gmm_value *out,
                      gmm_error *err) {
    const key_options *options = call->options;
    gmm_image src, dst, around[2];
    if (!start_like(frames[0], out, &src, &dst, err))
        return false;
    bool alike = options->around;
    for (int i = 0; alike && i < 2; i++) {
        around[i] = gmm_sprite_layer(frames[i + 1], 0);
        alike = around[i].width == src.width && around[i].height == src.height;
    }
    gmm_key_report report;
    if (!gmm_key(&dst, &src, alike ? around : NULL, &options->desc, &report, call->pool, err))
        return false;
    if (options->keep || options->drop) /* someone has looked, and answered them */
        report.doubts = 0;
    gmm_buffer_add(&out->bytes, &report, sizeof report);
    if (report.doubts)
        gmm_buffer_add(&out->bytes, "?", 1);
    return apply_mask(call, options->keep, &dst, &src, err) &&
           apply_mask(call, options->drop, &dst, NULL, err);
}

static bool run_key(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const key_options *options = call->options;
    int inputs[] = {0, options->around, options->around + 1}, count = options->around ? 3 : 1;
    const gmm_sprite *frames[3] = {0};
    int held = 0;
    while (held < count && (frames[held] = gmm_call_acquire_sprite(call, inputs[held], err)))
        held++;
    bool ok = held == count && key_among(call, frames, out, err);
    /* No later frame needs the one before this, or one that a later frame has finished with. */
    while (held--) {
        gmm_step *frame = call->input_steps[inputs[held]];
        bool passed = held == 1 || (options->around && gmm_step_was_discarded(frame));
        (passed ? gmm_step_discard : gmm_step_release)(frame);
    }
    return ok;
}

#define OPTION(type, name) GMM_FIELD(gmm_key_desc, name),
static const gmm_field OPTIONS[] = {GMM_KEY_OPTIONS(OPTION){0}};

static int l_key(lua_State *L) {
    static const gmm_kernel KEY = {"key", run_key, .keep = GMM_KEEP_SUMMARY, .streams = true};
    lua_settop(L, 5);
    key_options options = {.desc = {.soft = GMM_KEY_AUTO, .holes = GMM_KEY_AUTO}};
    gmm_fill(L, 2, &options.desc, OPTIONS);
    options.desc.in_clip = lua_toboolean(L, 3);
    gmm_step *inputs[5] = {gmm_check_step(L, 1)};
    int count = 1;
    if (!lua_isnil(L, 4) && !lua_isnil(L, 5)) {
        inputs[options.around = count++] = gmm_check_step(L, 4);
        inputs[count++] = gmm_check_step(L, 5);
    }
    if (gmm_opt_push(L, 2, "keep"))
        inputs[options.keep = count++] = gmm_check_data(L, -1);
    if (gmm_opt_push(L, 2, "drop"))
        inputs[options.drop = count++] = gmm_check_data(L, -1);
    return gmm_push_step(
        L, (gmm_step_desc){&KEY, &options, sizeof options, inputs, .input_count = count});
}

static bool run_report(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_value *keyed = call->inputs[0];
    if (!keyed->sprite.pixels || keyed->bytes.size - sizeof(gmm_key_report) > 1)
        return gmm_fail(err, "only an image straight from gmm.key has a report");
    gmm_buffer_add(&out->bytes, keyed->bytes.data, sizeof(gmm_key_report));
    return true;
}

static int l_report(lua_State *L) {
    static const gmm_kernel REPORT = {"key report", run_report, .bytes = true};
    return gmm_push_unary(L, &REPORT, NULL, 0);
}

static int l_has_doubts(lua_State *L) {
    gmm_step *step = gmm_check_step(L, 1);
    lua_pushboolean(L, gmm_step_succeeded(step) &&
                           gmm_step_summary(step)->byte_count > sizeof(gmm_key_report));
    return 1;
}

static int l_read_report(lua_State *L) {
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_key_report, color),          GMM_FIELD(gmm_key_report, tolerance),
        GMM_FIELD(gmm_key_report, background),     GMM_FIELD(gmm_key_report, soft),
        GMM_FIELD(gmm_key_report, border_samples), GMM_FIELD(gmm_key_report, border_dropped),
        GMM_FIELD(gmm_key_report, doubts),         {0},
    };
    return gmm_push_step_record(L, 1, sizeof(gmm_key_report), FIELDS);
}

static bool run_matte(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image src, dst;
    if (!start_like(gmm_call_sprite(call, 0, err), out, &src, &dst, err))
        return false;
    gmm_key_matte(&dst, &src);
    return true;
}

static int l_matte(lua_State *L) {
    static const gmm_kernel MATTE = {"matte", run_matte, .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &MATTE, NULL, 0);
}

static bool run_flicker(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image before, after;
    if (!gmm_call_image(call, 0, &before, err) || !gmm_call_image(call, 1, &after, err))
        return false;
    if (before.width != after.width || before.height != after.height)
        return gmm_fail(err, "the frames differ in size");
    gmm_key_flicker flicker = gmm_key_measure_flicker(&before, &after);
    gmm_buffer_add(&out->bytes, &flicker, sizeof flicker);
    return true;
}

static int l_flicker(lua_State *L) {
    static const gmm_kernel FLICKER = {"flicker", run_flicker, .bytes = true};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    return gmm_push_step(L, (gmm_step_desc){&FLICKER, .inputs = inputs, .input_count = 2});
}

static int l_read_flicker(lua_State *L) {
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_key_flicker, change), GMM_FIELD(gmm_key_flicker, pixels), {0}};
    return gmm_push_step_record(L, 1, sizeof(gmm_key_flicker), FIELDS);
}

int gmm_open_key(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"key", l_key},
                                         {"report", l_report},
                                         {"has_doubts", l_has_doubts},
                                         {"read_report", l_read_report},
                                         {"read_flicker", l_read_flicker},
                                         {"matte", l_matte},
                                         {"flicker", l_flicker},
                                         {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
