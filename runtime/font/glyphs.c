#include "font/glyphs.h"

#include <math.h>
#include <string.h>

#include "draw/outline.h"
#include "draw/shadow.h"
#include "font/field.h"

enum { MAX_AREA = 1 << 26, MAX_EDGES = 1 << 21, MAX_FIELD_WORK = 1 << 29, SMALL_SIZE = 64 };

/* What FreeType gave for a character, so that the rest needs no face and can run on any thread. */
typedef struct {
    gmm_shape shape;
    uint8_t *coverage;
    gmm_rect ink, box; /* from the pen: of the coverage or the shape, and of the whole sprite */
    bool tangled;
} glyph;

typedef struct {
    const gmm_glyph_style *style;
    bool smooth;
    glyph *glyphs;
    gmm_sprite *sprites;
} batch;

static bool check_side(double side, uint32_t code, gmm_error *err) {
    return side <= GMM_GLYPH_MAX_SIDE ||
           gmm_fail(err, "the glyph of U+%04X reaches %.0f pixels; the limit is %d", code, side,
                    GMM_GLYPH_MAX_SIDE);
}

static bool check_outline(const gmm_face *face, double scale, uint32_t code, FT_BBox *box,
                          gmm_error *err) {
    face->ft.FT_Outline_Get_CBox(&face->face->glyph->outline, box);
    double across = fmax((double)box->xMax, 0) - fmin((double)box->xMin, 0);
    double down = fmax((double)box->yMax, 0) - fmin((double)box->yMin, 0);
    return check_side(fmax(across, down) * scale, code, err);
}

static uint8_t coverage_at(const FT_Bitmap *bitmap, unsigned x, unsigned y) {
    int bits = bitmap->pixel_mode == FT_PIXEL_MODE_MONO    ? 1
               : bitmap->pixel_mode == FT_PIXEL_MODE_GRAY2 ? 2
               : bitmap->pixel_mode == FT_PIXEL_MODE_GRAY4 ? 4
                                                           : 8;
    int byte = bitmap->buffer[(size_t)y * bitmap->pitch + x * bits / 8], full = (1 << bits) - 1;
    return (uint8_t)((byte >> (8 - bits - x * bits % 8) & full) * 255 / full);
}

static bool load_coverage(glyph *g, const gmm_face *face, uint32_t code, gmm_error *err) {
    FT_GlyphSlot slot = face->face->glyph;
    int mode = face->desc.mode;
    if (!gmm_face_load_sized(face, code, err))
        return false;
    if (slot->format == FT_GLYPH_FORMAT_OUTLINE) {
        FT_BBox box;
        if (!check_outline(face, 1.0 / 64, code, &box, err))
            return false;
        /* Some pixel fonts stand their blocks between the pixels. */
        if (mode == GMM_FACE_BLOCKS)
            face->ft.FT_Outline_Translate(&slot->outline, ((box.xMin + 32) & -64) - box.xMin,
                                          ((box.yMin + 32) & -64) - box.yMin);
        /* Or edge pixels count overlapping contours twice. Few fonts say that theirs overlap.
           In a large glyph that hardly shows, and mending it would double the time. */
        if (face->desc.size <= SMALL_SIZE)
            slot->outline.flags |= FT_OUTLINE_OVERLAP;
        if (face->ft.FT_Render_Glyph(slot, mode == GMM_FACE_SMOOTH ? FT_RENDER_MODE_NORMAL
                                                                   : FT_RENDER_MODE_MONO))
            return gmm_fail(err, "the glyph of U+%04X cannot be drawn", code);
    }
    const FT_Bitmap *bitmap = &slot->bitmap;
    if (!bitmap->buffer || bitmap->pitch <= 0)
        return true;
    g->ink =
        (gmm_rect){slot->bitmap_left, -slot->bitmap_top, (int)bitmap->width, (int)bitmap->rows};
    g->coverage = gmm_alloc(bitmap->width, bitmap->rows);
    for (unsigned y = 0; y < bitmap->rows; y++)
        for (unsigned x = 0; x < bitmap->width; x++)
            g->coverage[(size_t)y * bitmap->width + x] = coverage_at(bitmap, x, y);
    return true;
}

static bool load_shape(glyph *g, const gmm_face *face, uint32_t code, double reach,
                       gmm_error *err) {
    FT_BBox box;
    if (!gmm_shape_load(&g->shape, face, code, err) ||
        !check_outline(face, face->design_scale, code, &box, err))
        return false;
    double work = 0;
    for (size_t i = 0; i < g->shape.count; i++) {
        gmm_shape_point step = gmm_shape_minus(g->shape.items[i].to, g->shape.items[i].from);
        work += (fabs(step.x) + 2 * reach) * (fabs(step.y) + 2 * reach);
    }
    if (work > MAX_FIELD_WORK)
        return gmm_fail(err, "the glyph of U+%04X is too intricate for this size", code);
    if (!g->coverage && g->shape.count) {
        int left = (int)floor((double)box.xMin * face->design_scale),
            top = (int)floor((double)-box.yMax * face->design_scale);
        g->ink = (gmm_rect){left, top, (int)ceil((double)box.xMax * face->design_scale) - left,
                            (int)ceil((double)-box.yMin * face->design_scale) - top};
    }
    return true;
}

static int outline_pixels(const gmm_glyph_style *style) {
    return style->outline.a ? (int)ceilf(style->outline_width) : 0;
}

/* The ink's rectangle with room for all that is drawn round it. */
static gmm_rect whole_box(gmm_rect ink, const gmm_glyph_style *style) {
    if (ink.width == 0 || ink.height == 0)
        return (gmm_rect){0, 0, 1, 1};
    bool shadowed = !style->field && style->shadow.a;
    int margin = style->field
                     ? (style->range + 1) / 2
                     : outline_pixels(style) + (shadowed ? (3 * style->shadow_blur + 1) / 2 : 0);
    int dx = shadowed ? style->shadow_offset[0] : 0, dy = shadowed ? style->shadow_offset[1] : 0;
    return (gmm_rect){ink.x - margin + GMM_MIN(dx, 0), ink.y - margin + GMM_MIN(dy, 0),
                      ink.width + 2 * margin + abs(dx), ink.height + 2 * margin + abs(dy)};
}

/* A smooth glyph's outline is round, and comes from its contours, which keep the hairlines that are
   too faint for gmm_outline. That of a pixel font is square. */
static void widen(const gmm_sprite *shape, const glyph *g, const batch *b) {
    if (!b->smooth) {
        gmm_outline(shape, &(gmm_outline_desc){{255, 255, 255, 255},
                                               (float)outline_pixels(b->style),
                                               .square = true,
                                               .edge = GMM_EDGE_HARD});
        return;
    }
    float width = b->style->outline_width,
          *distances = gmm_field_distances(&g->shape, g->box, width + 1);
    for (size_t i = 0; i < (size_t)g->box.width * g->box.height; i++)
        shape->pixels[i].a = GMM_MAX(shape->pixels[i].a, gmm_byte(distances[i] + width + 0.5F));
    free(distances);
}

/* Leaves of a widened shape only the border, and under a soft edge as much as closes the seam. */
static void hollow(const gmm_image *wide, const gmm_image *fill, int opacity) {
    for (size_t i = 0; i < gmm_image_area(wide); i++) {
        int border = wide->pixels[i].a - fill->pixels[i].a,
            open = 255 * 255 - fill->pixels[i].a * opacity;
        wide->pixels[i].a = (uint8_t)(open ? border * 255 * 255 / open : 0);
    }
}

static void lay_over(const gmm_image *image, const gmm_image *shape, gmm_pixel color) {
    for (size_t i = 0; i < gmm_image_area(shape); i++)
        shape->pixels[i] = (gmm_pixel){color.r, color.g, color.b,
                                       (uint8_t)((shape->pixels[i].a * color.a + 127) / 255)};
    gmm_image_blit(image, shape, 0, 0, GMM_BLIT_OVER);
}

static void paint_picture(const gmm_sprite *sprite, const glyph *g, const batch *b) {
    const gmm_glyph_style *style = b->style;
    gmm_image image = gmm_sprite_layer(sprite, 0);
    gmm_image fill = {image.width, image.height, GMM_NEW(gmm_pixel, gmm_image_area(&image))};
    for (int y = 0; g->coverage && y < g->ink.height; y++)
        for (int x = 0; x < g->ink.width; x++)
            gmm_image_at(&fill, g->ink.x - g->box.x + x, g->ink.y - g->box.y + y)->a =
                g->coverage[(size_t)y * g->ink.width + x];
    gmm_sprite shape = {sprite->info, gmm_copy(fill.pixels, gmm_sprite_bytes(&sprite->info))};
    gmm_image wide = gmm_sprite_layer(&shape, 0);
    if (style->outline.a)
        widen(&shape, g, b);
    if (style->shadow.a)
        gmm_drop_shadow(&image, &wide,
                        &(gmm_drop_shadow_desc){style->shadow, style->shadow_offset[0],
                                                style->shadow_offset[1],
                                                (float)style->shadow_blur});
    if (style->outline.a) {
        hollow(&wide, &fill, style->color.a);
        lay_over(&image, &wide, style->outline);
    }
    if (!style->backing)
        lay_over(&image, &fill, style->color);
    free(wide.pixels);
    free(fill.pixels);
}

static void paint_single_field(const gmm_image *image, const glyph *g, int range) {
    float *distances = gmm_field_distances(&g->shape, g->box, range / 2.0);
    for (size_t i = 0; i < gmm_image_area(image); i++)
        image->pixels[i] = (gmm_pixel){255, 255, 255, gmm_byte(distances[i] / (float)range + 0.5F)};
    free(distances);
}

static void paint(void *context, size_t index) {
    const batch *b = context;
    glyph *g = &b->glyphs[index];
    gmm_image image = gmm_sprite_layer(&b->sprites[index], 0);
    g->tangled = !gmm_shape_merge(&g->shape);
    if (g->tangled || g->ink.width == 0 || g->ink.height == 0)
        return;
    if (b->style->field == GMM_GLYPH_MSDF)
        gmm_field_paint_multi(&image, &g->shape, g->box, b->style->range);
    else if (b->style->field == GMM_GLYPH_SDF)
        paint_single_field(&image, g, b->style->range);
    else
        paint_picture(&b->sprites[index], g, b);
}

static bool load(const batch *b, size_t index, const gmm_face *face, uint32_t code,
                 gmm_error *err) {
    const gmm_glyph_style *style = b->style;
    glyph *g = &b->glyphs[index];
    gmm_sprite *sprite = &b->sprites[index];
    double reach = 2 + (style->field ? style->range / 2.0 : style->outline_width);
    if (!style->field && !load_coverage(g, face, code, err))
        return false;
    if ((style->field || (b->smooth && style->outline.a)) && !load_shape(g, face, code, reach, err))
        return false;
    g->box = whole_box(g->ink, style);
    if (!gmm_sprite_create(sprite, g->box.width, g->box.height, err))
        return false;
    sprite->info.has_pivot = true;
    sprite->info.pivot_x = (float)-g->box.x;
    sprite->info.pivot_y = (float)-g->box.y;
    return true;
}

bool gmm_glyphs_draw(gmm_sprite *sprites, const gmm_face *face, const uint32_t *codes, size_t count,
                     const gmm_glyph_style *style, gmm_pool *pool, gmm_error *err) {
    batch b = {style, face->desc.mode == GMM_FACE_SMOOTH, GMM_NEW(glyph, count), sprites};
    bool ok = true;
    for (size_t i = 0, area = 0, edges = 0; ok && i < count; i++) {
        ok = load(&b, i, face, codes[i], err);
        area += (size_t)sprites[i].info.width * sprites[i].info.height;
        edges += b.glyphs[i].shape.count;
        if (ok && (area > MAX_AREA || edges > MAX_EDGES))
            ok = gmm_fail(err, "the glyphs up to U+%04X are too large or too intricate", codes[i]);
    }
    if (ok)
        gmm_pool_for(pool, count, paint, &b);
    for (size_t i = 0; i < count; i++) {
        if (ok && b.glyphs[i].tangled)
            ok = gmm_fail(err, "the contours of U+%04X cross each other too often", codes[i]);
        free(b.glyphs[i].shape.items);
        free(b.glyphs[i].coverage);
    }
    free(b.glyphs);
    return ok;
}
