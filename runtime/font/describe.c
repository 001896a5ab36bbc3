#include "font/describe.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>

enum { MAX_FACES = 1024, LAST_CODE = 0x10ffff };
enum { SAMPLES = 48, MAX_LENGTHS = 1 << 14, MIN_GRID = 4, MAX_GRID = 64 };

static void finish(gmm_buffer *json, cJSON *root) {
    char *text = cJSON_PrintUnformatted(root);
    gmm_buffer_add(json, text, strlen(text));
    cJSON_free(text);
    cJSON_Delete(root);
}

static void add_number(cJSON *list, double number) {
    cJSON_AddItemToArray(list, cJSON_CreateNumber(number));
}

/* Only printable ASCII is kept, which is all that FreeType gives of a sound font. */
static void add_name(cJSON *object, const char *key, const char *name) {
    char plain[128] = "";
    for (size_t i = 0; name && name[i] && i + 1 < sizeof plain; i++)
        plain[i] = (char)(name[i] >= ' ' && name[i] <= '~' ? name[i] : '?');
    cJSON_AddStringToObject(object, key, plain);
}

static cJSON *add_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

bool gmm_font_list_faces(gmm_buffer *json, const gmm_buffer *file, gmm_error *err) {
    gmm_face *first = gmm_face_open(file, &(gmm_face_desc){0}, err);
    if (!first)
        return false;
    cJSON *list = cJSON_CreateArray();
    int tried = 0;
    for (long member = 0; member < first->face->num_faces; member++) {
        for (long style = 0, styles = 0; style <= styles && tried < MAX_FACES; style++, tried++) {
            FT_Face face;
            long index = member | style << 16;
            if (first->ft.FT_New_Memory_Face(first->library, file->data, (FT_Long)file->size, index,
                                             &face))
                continue;
            styles = style ? styles : face->style_flags >> 16;
            cJSON *item = add_object(list);
            cJSON_AddNumberToObject(item, "index", (double)index);
            add_name(item, "family", face->family_name);
            add_name(item, "style", face->style_name);
            first->ft.FT_Done_Face(face);
        }
    }
    finish(json, list);
    gmm_face_close(first);
    return true;
}

static void add_run(cJSON *runs, uint32_t run[2], uint32_t code) {
    if (run[1] && code != run[1] + 1) {
        add_number(runs, run[0]);
        add_number(runs, run[1]);
        run[1] = 0;
    }
    run[0] = run[1] ? run[0] : code;
    run[1] = code;
}

/* Below 256, gmm_face_glyph knows more characters than the font lists. */
static uint32_t next_code(const gmm_face *face, uint32_t code) {
    while (++code < 256)
        if (gmm_face_glyph(face, code))
            return code;
    FT_UInt glyph;
    FT_ULong next = face->ft.FT_Get_Next_Char(face->face, code - 1, &glyph);
    return glyph && next >= code && next <= LAST_CODE ? (uint32_t)next : 0;
}

static void add_characters(cJSON *runs, const gmm_face *face) {
    uint32_t run[2] = {0}, code = ' ' - 1;
    do {
        code = next_code(face, code);
        add_run(runs, run, code);
    } while (code);
}

static void add_axes(cJSON *axes, const gmm_face *face) {
    float position[GMM_FONT_MAX_AXES];
    int count = gmm_face_position(face, position);
    FT_MM_Var *variations;
    if (count == 0 || face->ft.FT_Get_MM_Var(face->face, &variations))
        return;
    for (int i = 0; i < count; i++) {
        const FT_Var_Axis *axis = &variations->axis[i];
        char tag[5] = "";
        memcpy(tag, &(uint32_t){gmm_big_endian((uint32_t)axis->tag)}, 4);
        cJSON *item = add_object(axes);
        add_name(item, "tag", tag);
        cJSON_AddNumberToObject(item, "min", (double)axis->minimum / 65536);
        cJSON_AddNumberToObject(item, "max", (double)axis->maximum / 65536);
        cJSON_AddNumberToObject(item, "value", position[i]);
    }
    face->ft.FT_Done_MM_Var(face->library, variations);
}

typedef GMM_LIST(int) lengths;

/* Adds how far each point lies from the glyph's corner, if all its edges are level or upright. */
static bool add_blocks(lengths *found, const gmm_face *face) {
    const FT_Outline *outline = &face->face->glyph->outline;
    const FT_Vector *points = outline->points;
    FT_BBox box;
    face->ft.FT_Outline_Get_CBox(outline, &box);
    for (int contour = 0, first = 0; contour < outline->n_contours; contour++) {
        int last = outline->contours[contour];
        for (int i = first, before = last; i <= last; before = i++)
            if (labs(points[i].x - points[before].x) > 1 &&
                labs(points[i].y - points[before].y) > 1)
                return false;
        first = last + 1;
    }
    for (int i = 0; i < outline->n_points; i++)
        if (FT_CURVE_TAG(outline->tags[i]) != FT_CURVE_TAG_ON)
            return false;
    for (int i = 0; i < outline->n_points; i++) {
        GMM_PUSH(*found, (int)GMM_MIN(points[i].x - box.xMin, UINT16_MAX));
        GMM_PUSH(*found, (int)GMM_MIN(points[i].y - box.yMin, UINT16_MAX));
    }
    return true;
}

/* Fonts round their pixels to whole units, and a few points may be astray. Some make every block a
   little larger or smaller than its pixel, which leaves one more remainder beside 0. */
static bool fits_grid(const lengths *found, double unit, bool resized) {
    size_t astray = 0;
    double excess = 0, slack = resized ? 0.04 : 0.06;
    for (size_t i = 0; i < found->count; i++) {
        double rest = found->items[i] / unit - round(found->items[i] / unit);
        if (resized && !excess && fabs(rest) > slack && fabs(rest) < 0.25)
            excess = rest;
        astray += fabs(rest) > slack && fabs(rest - excess) > slack;
    }
    return astray * 50 <= found->count;
}

/* The coarsest grid that fits, as pixels to the em, or 0. That need not be a whole number. */
static double find_grid(const lengths *found, int units, bool resized) {
    double size = 0;
    for (int unit = units / MIN_GRID; !size && unit * MAX_GRID >= units && unit > 1; unit--)
        size = fits_grid(found, unit, resized) ? (double)units / unit : 0;
    for (int whole = MIN_GRID; whole <= (size ? lround(size) : MAX_GRID); whole++)
        if (fits_grid(found, (double)units / whole, resized))
            return whole;
    return size;
}

/* The size at which the blocks of a pixel font are pixels, or 0 for any other font. */
static double native_size(const gmm_face *face) {
    lengths found = {0};
    gmm_error ignored;
    int tried = 0, blocky = 0;
    uint32_t code = next_code(face, gmm_face_glyph(face, 'A') ? 'A' - 1 : ' ');
    for (; code && tried < SAMPLES && found.count < MAX_LENGTHS;
         code = next_code(face, code), tried++)
        blocky += gmm_face_load_design(face, code, &ignored) && add_blocks(&found, face);
    double size = 0;
    for (int resized = 0; resized < 2 && !size && found.count && blocky * 10 >= tried * 9;
         resized++)
        size = find_grid(&found, face->face->units_per_EM, resized);
    free(found.items);
    return size;
}

void gmm_font_describe(gmm_buffer *json, const gmm_face *face) {
    FT_Face font = face->face;
    cJSON *root = cJSON_CreateObject();
    bool scalable = FT_IS_SCALABLE(font) && font->units_per_EM;
    cJSON_AddBoolToObject(root, "scalable", scalable);
    cJSON_AddBoolToObject(root, "colored", FT_HAS_COLOR(font));
    cJSON_AddBoolToObject(root, "packed", face->packed && font->num_faces == 1);
    if (scalable) {
        double em = font->units_per_EM, native = native_size(face);
        cJSON_AddNumberToObject(root, "ascent", font->ascender / em);
        cJSON_AddNumberToObject(root, "descent", -font->descender / em);
        cJSON_AddNumberToObject(root, "gap",
                                (font->height - font->ascender + font->descender) / em);
        if (native)
            cJSON_AddNumberToObject(root, "native", native);
    }
    cJSON *strikes = cJSON_AddArrayToObject(root, "strikes");
    for (int i = 0; !FT_HAS_COLOR(font) && i < font->num_fixed_sizes; i++) {
        if (face->ft.FT_Select_Size(font, i))
            continue;
        cJSON *strike = add_object(strikes);
        cJSON_AddNumberToObject(strike, "size", (double)font->available_sizes[i].y_ppem / 64);
        cJSON_AddNumberToObject(strike, "ascent", (double)font->size->metrics.ascender / 64);
        cJSON_AddNumberToObject(strike, "descent", (double)-font->size->metrics.descender / 64);
    }
    add_axes(cJSON_AddArrayToObject(root, "axes"), face);
    add_characters(cJSON_AddArrayToObject(root, "runs"), face);
    finish(json, root);
}
