/* One face of a font file, through FreeType. A face is for one thread at a time. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_MODULE_H
#include FT_MULTIPLE_MASTERS_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H

#include "core/memory.h"
#include "platform/library.h"

// clang-format off
#define GMM_FREETYPE_FUNCTIONS(X)                                                                  \
    X(FT_New_Library) X(FT_Add_Default_Modules) X(FT_Done_Library) X(FT_New_Memory_Face)           \
    X(FT_Select_Charmap) X(FT_Get_Char_Index) X(FT_Get_Next_Char) X(FT_Set_Char_Size)              \
    X(FT_Select_Size) X(FT_Load_Glyph) X(FT_Render_Glyph) X(FT_Outline_Decompose)                  \
    X(FT_Outline_Translate) X(FT_Outline_Get_CBox) X(FT_Load_Sfnt_Table) X(FT_Get_MM_Var)          \
    X(FT_Done_MM_Var) X(FT_Set_Var_Design_Coordinates) X(FT_Get_Var_Design_Coordinates)            \
    X(FT_Done_Face)
// clang-format on

enum { GMM_FONT_MAX_AXES = 64, GMM_FONT_MAX_BYTES = 256 << 20 };

/* How glyphs become pixels. */
typedef enum {
    GMM_FACE_SMOOTH, /* from the outline as it was designed */
    GMM_FACE_HINTED, /* with no greys, fitted to the pixels by the font's own hints */
    GMM_FACE_BLOCKS, /* with no greys, from an outline that is made of pixels */
    GMM_FACE_STRIKE, /* from the bitmaps that the font holds for this size */
} gmm_face_mode;

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int index;      /* FreeType's: the face of a collection, plus a named instance << 16 */
    int axis_count; /* 0 leaves a variable font as it is */
    float axes[GMM_FONT_MAX_AXES];
    float size; /* pixels to the em; 0 for a face that is only described */
    int mode;
} gmm_face_desc;

typedef struct {
    struct {
        GMM_FREETYPE_FUNCTIONS(GMM_LIBRARY_FIELD)
    } ft;
    struct FT_MemoryRec_ memory;
    FT_Library library;
    FT_Face face;
    gmm_face_desc desc;
    bool packed;         /* it is a WOFF or a WOFF2 */
    double scale;        /* pixels to a unit of the font */
    double design_scale; /* pixels to a unit of what gmm_face_load_design gives */
} gmm_face;

/* The file must outlast the face. NULL on failure. */
gmm_face *gmm_face_open(const gmm_buffer *file, const gmm_face_desc *desc, gmm_error *err);
void gmm_face_close(gmm_face *face);

/* 0 if the face lacks the character. */
unsigned gmm_face_glyph(const gmm_face *face, uint32_t code);
/* Each loads a character into face->face->glyph: as designed, or at the size and mode. */
bool gmm_face_load_design(const gmm_face *face, uint32_t code, gmm_error *err);
bool gmm_face_load_sized(const gmm_face *face, uint32_t code, gmm_error *err);
/* How far the character moves the pen, in pixels. */
bool gmm_face_advance(const gmm_face *face, uint32_t code, double *advance, gmm_error *err);

/* A copy of the table, which is empty if the font has none. Tag 0 is the whole font, unpacked. */
gmm_buffer gmm_face_table(const gmm_face *face, uint32_t tag);
/* Where a variable font stands on each of its axes. Returns how many it has. */
int gmm_face_position(const gmm_face *face, float position[GMM_FONT_MAX_AXES]);
