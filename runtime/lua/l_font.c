/* Font files: what they hold, how their characters are spaced, and their glyphs. */
#include <string.h>

#include "font/describe.h"
#include "font/glyphs.h"
#include "font/shape.h"
#include "font/spacing.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

enum { MAX_CODES = 1 << 16, LAST_CODE = 0x10ffff };

typedef struct {
    gmm_face_desc face;
    gmm_glyph_style style;
    int kerning;
    uint32_t codes[];
} font_options;

static size_t code_count(const gmm_call *call) {
    return (call->options_size - sizeof(font_options)) / sizeof(uint32_t);
}

static gmm_face *open_face(const gmm_call *call, gmm_error *err) {
    return gmm_face_open(&call->inputs[0]->bytes, &((const font_options *)call->options)->face,
                         err);
}

/* The arguments are the file, the face, and perhaps a list of characters and more options. */
static int push_font_step(lua_State *L, const gmm_kernel *kernel) {
    static const char *const MODES[] = {"smooth", "hinted", "blocks", "strike", NULL};
    static const char *const FIELDS[] = {"none", "sdf", "msdf", NULL};
    static const gmm_field FACE[] = {GMM_BOUNDED_FIELD(gmm_face_desc, index, 0, INT32_MAX),
                                     GMM_FIELD(gmm_face_desc, axis_count),
                                     GMM_FIELD(gmm_face_desc, axes),
                                     GMM_BOUNDED_FIELD(gmm_face_desc, size, 0, 1024),
                                     GMM_CHOICE_FIELD(gmm_face_desc, mode, MODES),
                                     {0}};
    static const gmm_field STYLE[] = {GMM_CHOICE_FIELD(gmm_glyph_style, field, FIELDS),
                                      GMM_BOUNDED_FIELD(gmm_glyph_style, range, 1, 128),
                                      GMM_FIELD(gmm_glyph_style, color),
                                      GMM_FIELD(gmm_glyph_style, backing),
                                      GMM_FIELD(gmm_glyph_style, outline),
                                      GMM_FIELD(gmm_glyph_style, shadow),
                                      GMM_BOUNDED_FIELD(gmm_glyph_style, outline_width, 0, 64),
                                      GMM_BOUNDED_FIELD(gmm_glyph_style, shadow_offset, -256, 256),
                                      GMM_BOUNDED_FIELD(gmm_glyph_style, shadow_blur, 0, 64),
                                      {0}};
    static const gmm_field REST[] = {GMM_FIELD(font_options, kerning), {0}};
    lua_settop(L, 4);
    size_t count = lua_isnil(L, 3) ? 0 : gmm_check_list(L, 3, "the characters", 1, MAX_CODES);
    size_t size = sizeof(font_options) + count * sizeof(uint32_t);
    font_options *options = gmm_scratch(L, size, 1);
    options->style.range = 1;
    gmm_fill(L, 2, &options->face, FACE);
    gmm_fill(L, 4, &options->style, STYLE);
    gmm_fill(L, 4, options, REST);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 3, (lua_Integer)i + 1);
        options->codes[i] = gmm_check_int(L, -1, "a character", 0, LAST_CODE);
        lua_pop(L, 1);
    }
    gmm_step *file = gmm_check_step(L, 1);
    return gmm_push_step(L, (gmm_step_desc){kernel, options, size, &file, .input_count = 1});
}

static bool run_faces(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return gmm_font_list_faces(&out->bytes, &call->inputs[0]->bytes, err);
}

static int l_faces(lua_State *L) {
    static const gmm_kernel FACES = {"font faces", run_faces, .keep = GMM_KEEP_VALUE,
                                     .bytes = true};
    return push_font_step(L, &FACES);
}

static bool run_describe(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_face *face = open_face(call, err);
    if (!face)
        return false;
    gmm_font_describe(&out->bytes, face);
    gmm_face_close(face);
    return true;
}

static int l_describe(lua_State *L) {
    static const gmm_kernel DESCRIBE = {"font", run_describe, .keep = GMM_KEEP_VALUE,
                                        .bytes = true};
    return push_font_step(L, &DESCRIBE);
}

static bool run_unpack(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_face *face = open_face(call, err);
    if (!face)
        return false;
    out->bytes = gmm_face_table(face, 0);
    gmm_face_close(face);
    return true;
}

static int l_unpack(lua_State *L) {
    static const gmm_kernel UNPACK = {"unpack font", run_unpack, .keep = GMM_KEEP_VALUE,
                                      .bytes = true};
    return push_font_step(L, &UNPACK);
}

static bool run_spacing(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const font_options *options = call->options;
    gmm_face *face = open_face(call, err);
    bool ok = face && gmm_font_spacing(&out->bytes, face, options->codes, code_count(call),
                                       options->kerning, call->pool, err);
    gmm_face_close(face);
    return ok;
}

static int l_spacing(lua_State *L) {
    static const gmm_kernel SPACING = {"font spacing", run_spacing, .keep = GMM_KEEP_VALUE,
                                       .bytes = true};
    return push_font_step(L, &SPACING);
}

static bool run_stroke_width(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const font_options *options = call->options;
    gmm_face *face = open_face(call, err);
    double width = 0;
    bool ok = face && gmm_shape_stroke_width(face, options->codes, code_count(call), &width, err);
    gmm_buffer_add(&out->bytes, &width, sizeof width);
    gmm_face_close(face);
    return ok;
}

static int l_stroke_width(lua_State *L) {
    static const gmm_kernel STROKES = {"font strokes", run_stroke_width, .keep = GMM_KEEP_VALUE,
                                       .bytes = true};
    return push_font_step(L, &STROKES);
}

/* A batch's bytes are one of these for each glyph, and then their pixels. */
typedef struct {
    gmm_sprite_info info;
    uint32_t offset;
} stored_glyph;

static void store_batch(gmm_buffer *out, const gmm_sprite *sprites, size_t count) {
    size_t offset = count * sizeof(stored_glyph);
    for (size_t i = 0; i < count; offset += gmm_sprite_bytes(&sprites[i++].info))
        gmm_buffer_add(out, &(stored_glyph){sprites[i].info, (uint32_t)offset},
                       sizeof(stored_glyph));
    for (size_t i = 0; i < count; i++)
        gmm_buffer_add(out, sprites[i].pixels, gmm_sprite_bytes(&sprites[i].info));
}

static bool run_draw(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const font_options *options = call->options;
    size_t count = code_count(call);
    gmm_face *face = open_face(call, err);
    gmm_sprite *sprites = GMM_NEW(gmm_sprite, count);
    bool ok = face && gmm_glyphs_draw(sprites, face, options->codes, count, &options->style,
                                      call->pool, err);
    if (ok)
        store_batch(&out->bytes, sprites, count);
    for (size_t i = 0; i < count; i++)
        gmm_sprite_free(&sprites[i]);
    free(sprites);
    gmm_face_close(face);
    return ok;
}

static const gmm_kernel DRAW = {"glyphs", run_draw, .keep = GMM_KEEP_VALUE, .bytes = true};

static bool run_glyph(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const uint8_t *batch = call->inputs[0]->bytes.data;
    stored_glyph glyph;
    memcpy(&glyph, batch + *(const uint32_t *)call->options * sizeof glyph, sizeof glyph);
    out->sprite =
        (gmm_sprite){glyph.info, gmm_copy(batch + glyph.offset, gmm_sprite_bytes(&glyph.info))};
    return true;
}

static int l_draw(lua_State *L) {
    static const gmm_kernel GLYPH = {"glyph", run_glyph, .keep = GMM_KEEP_SUMMARY};
    uint32_t count = (uint32_t)gmm_check_list(L, 3, "the characters", 1, MAX_CODES);
    push_font_step(L, &DRAW);
    gmm_step *batch = gmm_check_step(L, -1);
    lua_createtable(L, (int)count, 0);
    int list = lua_gettop(L);
    for (uint32_t i = 0; i < count; i++) {
        gmm_push_step(L, (gmm_step_desc){&GLYPH, &i, sizeof i, &batch, .input_count = 1});
        lua_rawseti(L, list, i + 1);
        lua_settop(L, list);
    }
    return 1;
}

int gmm_open_font(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"faces", l_faces},
                                         {"describe", l_describe},
                                         {"spacing", l_spacing},
                                         {"stroke_width", l_stroke_width},
                                         {"draw", l_draw},
                                         {"unpack", l_unpack},
                                         {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
