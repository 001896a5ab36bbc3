#include "font/spacing.h"

#include <hb.h>
#include <math.h>

#include "font/pairs.h"

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(hb_blob_create) X(hb_face_create_for_tables) X(hb_face_destroy) X(hb_font_create)            \
    X(hb_font_destroy) X(hb_font_set_var_coords_design) X(hb_font_get_glyph_h_advance)             \
    X(hb_buffer_create) X(hb_buffer_destroy) X(hb_buffer_clear_contents) X(hb_buffer_add_utf32)    \
    X(hb_buffer_set_segment_properties) X(hb_buffer_get_glyph_infos)                               \
    X(hb_buffer_get_glyph_positions) X(hb_shape_full) X(hb_unicode_funcs_get_default)              \
    X(hb_unicode_script) X(hb_unicode_general_category) X(hb_script_get_horizontal_direction)
// clang-format on

enum { BATCH = 2048, MAX_STEP = 1 << 15 };

/* What positions glyphs. With no GSUB among them, a pair never becomes a ligature. */
static const char TABLES[][5] = {"cmap", "head", "hhea", "hmtx", "maxp", "OS/2",
                                 "GDEF", "GPOS", "kern", "fvar", "avar", "HVAR"};

typedef struct {
    struct {
        FUNCTIONS(GMM_LIBRARY_FIELD)
    } hb;
    gmm_buffer tables[GMM_COUNT(TABLES)];
    hb_font_t *font;
    const uint32_t *codes;
    gmm_font_pairs pairs;
    int *amounts; /* for each pair, in the font's units */
} shaper;

static hb_tag_t tag_of(size_t table) {
    return HB_TAG(TABLES[table][0], TABLES[table][1], TABLES[table][2], TABLES[table][3]);
}

static hb_blob_t *lend_table(hb_face_t *face, hb_tag_t tag, void *context) {
    const shaper *s = context;
    for (size_t i = 0; i < GMM_COUNT(TABLES); i++)
        if (tag_of(i) == tag)
            return s->hb.hb_blob_create((const char *)s->tables[i].data,
                                        (unsigned)s->tables[i].size, HB_MEMORY_MODE_READONLY, NULL,
                                        NULL);
    return NULL;
}

/* Digits and punctuation belong to no script. Japanese mixes three. */
static hb_script_t script_of(const shaper *s, uint32_t code) {
    hb_script_t script = s->hb.hb_unicode_script(s->hb.hb_unicode_funcs_get_default(), code);
    if (script == HB_SCRIPT_KATAKANA || script == HB_SCRIPT_HAN)
        return HB_SCRIPT_HIRAGANA;
    return script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

/* The script in which a browser would set the pair, or none if it would not kern it. */
static hb_script_t shared_script(const shaper *s, const uint32_t pair[2]) {
    hb_script_t a = script_of(s, pair[0]), b = script_of(s, pair[1]);
    hb_script_t script = a != HB_SCRIPT_COMMON ? a : b != HB_SCRIPT_COMMON ? b : HB_SCRIPT_LATIN;
    for (int i = 0; i < 2; i++)
        if (s->hb.hb_unicode_general_category(s->hb.hb_unicode_funcs_get_default(), pair[i]) ==
            HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK)
            return HB_SCRIPT_INVALID;
    bool forward = s->hb.hb_script_get_horizontal_direction(script) != HB_DIRECTION_RTL;
    return forward && (b == script || b == HB_SCRIPT_COMMON) ? script : HB_SCRIPT_INVALID;
}

static int shape_pair(const shaper *s, hb_buffer_t *buffer, const uint32_t pair[2]) {
    hb_segment_properties_t run = {.direction = HB_DIRECTION_LTR, .script = shared_script(s, pair)};
    if (run.script == HB_SCRIPT_INVALID)
        return 0;
    s->hb.hb_buffer_clear_contents(buffer);
    s->hb.hb_buffer_add_utf32(buffer, pair, 2, 0, 2);
    s->hb.hb_buffer_set_segment_properties(buffer, &run);
    if (!s->hb.hb_shape_full(s->font, buffer, NULL, 0, (const char *[]){"ot", NULL}))
        return 0;
    unsigned count;
    const hb_glyph_info_t *glyphs = s->hb.hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = s->hb.hb_buffer_get_glyph_positions(buffer, NULL);
    if (count != 2)
        return 0;
    return places[0].x_advance - places[0].x_offset + places[1].x_offset -
           s->hb.hb_font_get_glyph_h_advance(s->font, glyphs[0].codepoint);
}

static void shape_batch(void *context, size_t batch) {
    const shaper *s = context;
    hb_buffer_t *buffer = s->hb.hb_buffer_create();
    for (size_t i = batch * BATCH; i < GMM_MIN((batch + 1) * BATCH, s->pairs.count); i++) {
        uint64_t pair = s->pairs.items[i];
        s->amounts[i] =
            shape_pair(s, buffer, (uint32_t[]){s->codes[pair >> 32], s->codes[(uint32_t)pair]});
    }
    s->hb.hb_buffer_destroy(buffer);
}

static bool shape_pairs(shaper *s, const gmm_face *face, gmm_pool *pool, gmm_error *err) {
    if (!GMM_LIBRARY_OPEN(GMM_HARFBUZZ_FILE, FUNCTIONS, &s->hb, err))
        return false;
    for (size_t i = 0; i < GMM_COUNT(TABLES); i++)
        s->tables[i] = gmm_face_table(face, tag_of(i));
    hb_face_t *tables = s->hb.hb_face_create_for_tables(lend_table, s, NULL);
    s->font = s->hb.hb_font_create(tables);
    float position[GMM_FONT_MAX_AXES];
    int axis_count = gmm_face_position(face, position);
    if (axis_count)
        s->hb.hb_font_set_var_coords_design(s->font, position, axis_count);
    s->amounts = GMM_NEW(int, s->pairs.count);
    gmm_pool_for(pool, (s->pairs.count + BATCH - 1) / BATCH, shape_batch, s);
    s->hb.hb_font_destroy(s->font);
    s->hb.hb_face_destroy(tables);
    for (size_t i = 0; i < GMM_COUNT(TABLES); i++)
        free(s->tables[i].data);
    return true;
}

static int32_t whole(double pixels) {
    return (int32_t)floor(GMM_CLAMP(pixels, -MAX_STEP, MAX_STEP) + 0.5);
}

static bool add_kerning(gmm_buffer *out, const gmm_face *face, const uint32_t *codes, size_t count,
                        const double *advances, gmm_pool *pool, gmm_error *err) {
    shaper s = {.codes = codes};
    bool ok = gmm_font_find_pairs(&s.pairs, face, codes, count, err) &&
              (s.pairs.count == 0 || shape_pairs(&s, face, pool, err));
    for (size_t i = 0; ok && i < s.pairs.count; i++) {
        size_t first = s.pairs.items[i] >> 32, second = (uint32_t)s.pairs.items[i];
        int32_t amount =
            whole(advances[first] + s.amounts[i] * face->scale) - whole(advances[first]);
        int32_t record[] = {(int32_t)codes[first], (int32_t)codes[second], amount};
        if (amount)
            gmm_buffer_add(out, record, sizeof record);
    }
    free(s.pairs.items);
    free(s.amounts);
    return ok;
}

bool gmm_font_spacing(gmm_buffer *out, const gmm_face *face, const uint32_t *codes, size_t count,
                      bool kerning, gmm_pool *pool, gmm_error *err) {
    double *advances = GMM_NEW(double, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = gmm_face_advance(face, codes[i], &advances[i], err);
        gmm_buffer_add(out, &(int32_t){whole(advances[i])}, sizeof(int32_t));
    }
    if (ok && kerning && FT_IS_SCALABLE(face->face))
        ok = add_kerning(out, face, codes, count, advances, pool, err);
    free(advances);
    return ok;
}
