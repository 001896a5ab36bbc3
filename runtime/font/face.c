#include "font/face.h"

#include <math.h>
#include <string.h>

enum { SYMBOL_PAGE = 0xf000, NO_BREAK_SPACE = 0xa0 };

/* A WOFF states its own unpacked size, so FreeType's blocks are held to the limit on files. */
static void *allocate(FT_Memory memory, long size) {
    return size > GMM_FONT_MAX_BYTES ? NULL : malloc((size_t)size);
}

static void *reallocate(FT_Memory memory, long old_size, long size, void *block) {
    return size > GMM_FONT_MAX_BYTES ? NULL : realloc(block, (size_t)size);
}

static void release(FT_Memory memory, void *block) {
    free(block);
}

/* Some builds of FreeType read more kinds than these, and a font must work on every machine. */
static bool check_kind(const gmm_buffer *file, gmm_error *err) {
    static const char *const KINDS[] = {"\0\1\0\0", "OTTO", "true", "ttcf", "wOFF", "wOF2"};
    if (file->size > GMM_FONT_MAX_BYTES)
        return gmm_fail(err, "the font is %zu MiB; the limit is %d", file->size >> 20,
                        GMM_FONT_MAX_BYTES >> 20);
    for (size_t i = 0; file->size >= 4 && i < GMM_COUNT(KINDS); i++)
        if (memcmp(file->data, KINDS[i], 4) == 0)
            return true;
    return gmm_fail(err, "this is not a TTF, OTF, TTC, WOFF or WOFF2 font");
}

static bool set_axes(const gmm_face *face) {
    FT_Fixed position[GMM_FONT_MAX_AXES];
    int count = GMM_MIN(face->desc.axis_count, GMM_FONT_MAX_AXES);
    for (int i = 0; i < count; i++)
        position[i] = (FT_Fixed)(GMM_CLAMP(face->desc.axes[i], -32767, 32767) * 65536.0);
    return count <= 0 || !face->ft.FT_Set_Var_Design_Coordinates(face->face, count, position);
}

static bool set_size(gmm_face *face) {
    FT_Face font = face->face;
    FT_F26Dot6 size = lroundf(face->desc.size * 64);
    face->scale = face->desc.size / (double)GMM_MAX(font->units_per_EM, 1);
    face->design_scale = FT_IS_TRICKY(font) ? 1.0 / 64 : face->scale;
    if (face->desc.mode != GMM_FACE_STRIKE)
        return size == 0 ||
               (FT_IS_SCALABLE(font) && !face->ft.FT_Set_Char_Size(font, 0, size, 0, 0));
    for (int i = 0; i < font->num_fixed_sizes; i++)
        if (font->available_sizes[i].y_ppem == size)
            return !face->ft.FT_Select_Size(font, i);
    return false;
}

static bool start(gmm_face *face, const gmm_buffer *file, gmm_error *err) {
    if (!check_kind(file, err) ||
        !GMM_LIBRARY_OPEN(GMM_FREETYPE_FILE, GMM_FREETYPE_FUNCTIONS, &face->ft, err))
        return false;
    /* FT_Init_FreeType would take settings from the environment. */
    face->memory = (struct FT_MemoryRec_){NULL, allocate, release, reallocate};
    if (face->ft.FT_New_Library(&face->memory, &face->library))
        return gmm_fail(err, "FreeType did not start");
    face->ft.FT_Add_Default_Modules(face->library);
    face->packed = memcmp(file->data, "wOF", 3) == 0;
    FT_Error error = face->ft.FT_New_Memory_Face(face->library, file->data, (FT_Long)file->size,
                                                 face->desc.index, &face->face);
    if (error == FT_Err_Unimplemented_Feature)
        return gmm_fail(err,
                        "this system's FreeType cannot read the font; use its TTF or OTF file");
    if (error)
        return gmm_fail(err, "the font is damaged or cut short");
    if (!face->face->charmap && face->ft.FT_Select_Charmap(face->face, FT_ENCODING_MS_SYMBOL))
        return gmm_fail(err, "the font does not say which Unicode characters its glyphs are");
    if (!set_axes(face))
        return gmm_fail(err, "the font's variations are damaged");
    return set_size(face) ||
           gmm_fail(err, "the font cannot be drawn at %g pixels", face->desc.size);
}

gmm_face *gmm_face_open(const gmm_buffer *file, const gmm_face_desc *desc, gmm_error *err) {
    gmm_face *face = GMM_NEW(gmm_face, 1);
    face->desc = *desc;
    if (start(face, file, err))
        return face;
    gmm_face_close(face);
    return NULL;
}

void gmm_face_close(gmm_face *face) {
    if (face && face->library)
        face->ft.FT_Done_Library(face->library);
    free(face);
}

unsigned gmm_face_glyph(const gmm_face *face, uint32_t code) {
    unsigned glyph = face->ft.FT_Get_Char_Index(face->face, code);
    if (!glyph && code < 256 && face->face->charmap->encoding == FT_ENCODING_MS_SYMBOL)
        glyph = face->ft.FT_Get_Char_Index(face->face, SYMBOL_PAGE + code);
    return !glyph && code == NO_BREAK_SPACE ? gmm_face_glyph(face, ' ') : glyph;
}

static bool load(const gmm_face *face, uint32_t code, FT_Int32 flags, gmm_error *err) {
    return !face->ft.FT_Load_Glyph(face->face, gmm_face_glyph(face, code), flags) ||
           gmm_fail(err, "the glyph of U+%04X is damaged", code);
}

/* Some old Chinese fonts, which FreeType calls tricky, put their strokes in place by hinting. */
bool gmm_face_load_design(const gmm_face *face, uint32_t code, gmm_error *err) {
    return load(
        face, code,
        FT_IS_TRICKY(face->face) ? FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP : FT_LOAD_NO_SCALE, err);
}

bool gmm_face_load_sized(const gmm_face *face, uint32_t code, gmm_error *err) {
    int mode = face->desc.mode;
    bool hinted = mode == GMM_FACE_HINTED || mode == GMM_FACE_STRIKE;
    FT_Int32 flags = hinted ? FT_LOAD_TARGET_MONO | FT_LOAD_NO_AUTOHINT : FT_LOAD_NO_HINTING;
    return load(face, code, flags | (mode == GMM_FACE_STRIKE ? 0 : FT_LOAD_NO_BITMAP), err);
}

bool gmm_face_advance(const gmm_face *face, uint32_t code, double *advance, gmm_error *err) {
    bool fitted = face->desc.mode == GMM_FACE_HINTED || face->desc.mode == GMM_FACE_STRIKE;
    if (!(fitted ? gmm_face_load_sized : gmm_face_load_design)(face, code, err))
        return false;
    *advance = (double)face->face->glyph->advance.x * (fitted ? 1.0 / 64 : face->design_scale);
    return true;
}

gmm_buffer gmm_face_table(const gmm_face *face, uint32_t tag) {
    FT_ULong size = 0;
    if (face->ft.FT_Load_Sfnt_Table(face->face, tag, 0, NULL, &size) || size == 0 ||
        size > GMM_FONT_MAX_BYTES)
        return (gmm_buffer){0};
    gmm_buffer table = {gmm_alloc(size, 1), size, size};
    if (face->ft.FT_Load_Sfnt_Table(face->face, tag, 0, table.data, &size))
        table.size = 0;
    return table;
}

int gmm_face_position(const gmm_face *face, float position[GMM_FONT_MAX_AXES]) {
    FT_MM_Var *variations;
    if (!FT_HAS_MULTIPLE_MASTERS(face->face) || face->ft.FT_Get_MM_Var(face->face, &variations))
        return 0;
    int count = (int)GMM_MIN(variations->num_axis, (FT_UInt)GMM_FONT_MAX_AXES);
    FT_Fixed fixed[GMM_FONT_MAX_AXES];
    bool known = !face->ft.FT_Get_Var_Design_Coordinates(face->face, count, fixed);
    for (int i = 0; i < count; i++)
        position[i] = (float)(known ? fixed[i] : variations->axis[i].def) / 65536;
    face->ft.FT_Done_MM_Var(face->library, variations);
    return count;
}
