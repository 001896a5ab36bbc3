#include <string.h>

#include "key/passes.h"

enum { BAND = 32 }; /* rows to a task */

static bool has_clear_border(const gmm_image *image) {
    int clear = 0;
    for (int x = 0; x < image->width; x++)
        clear += (gmm_image_at(image, x, 0)->a < 128) +
                 (gmm_image_at(image, x, image->height - 1)->a < 128);
    for (int y = 0; y < image->height; y++)
        clear += (gmm_image_at(image, 0, y)->a < 128) +
                 (gmm_image_at(image, image->width - 1, y)->a < 128);
    return clear * 10 > image->width + image->height;
}

static void mark_band(void *context, size_t band) {
    const gmm_keying *k = context;
    for (int y = (int)band * BAND; y < GMM_MIN(((int)band + 1) * BAND, k->src->height); y++)
        GMM_SIMD_CALL(gmm_key_mark_row)(k, y);
}

/* Each pixel takes the least alpha of itself and its two neighbours along a line. */
static void erode_line(gmm_pixel *line, int count, size_t step) {
    uint8_t before = 255;
    for (int i = 0; i < count; i++, line += step) {
        uint8_t own = line->a, after = i + 1 < count ? line[step].a : 255;
        line->a = GMM_MIN(GMM_MIN(before, own), after);
        before = own;
    }
}

static void shrink(const gmm_image *image) {
    for (int y = 0; y < image->height; y++)
        erode_line(gmm_image_at(image, 0, y), image->width, 1);
    for (int x = 0; x < image->width; x++)
        erode_line(gmm_image_at(image, x, 0), image->height, image->width);
}

/* Fills in the shares, and returns how many pixels are more solid than not. spans may be NULL. */
static size_t tally(const gmm_image *image, const gmm_key_span *spans, gmm_key_report *report) {
    uint32_t seen = 0, opaque = 0, solid = 0, area = (uint32_t)gmm_image_area(image);
    for (int y = 0; y < image->height; y++) {
        gmm_key_span span = spans ? spans[y] : (gmm_key_span){0, image->width};
        const gmm_pixel *row = gmm_image_at(image, 0, y);
        for (int x = span.from; y + 2 < image->height && x < span.to; x += 16)
            __builtin_prefetch(gmm_image_at(image, x, y + 2));
        for (int x = span.from; x < span.to; x++) {
            uint32_t alpha;
            memcpy(&alpha, row + x, sizeof alpha); /* whole pixels vectorise better than bytes */
            alpha >>= 24;
            seen += alpha != 0, opaque += alpha == 255, solid += alpha >> 7;
        }
    }
    report->background = (float)(area - seen) / (float)area;
    report->soft = (float)(seen - opaque) / (float)area;
    return solid;
}

/* False if there can be none. */
static bool clear_shadows(gmm_keying *k) {
    k->screen.uneven = k->screen.uneven || gmm_key_has_cast_shadow(k);
    if (k->screen.uneven)
        gmm_key_clear_cloth(k);
    gmm_ground_shadows ground = gmm_key_clear_shadows(k);
    if (k->screen.uneven || ground.any) {
        free(k->outline.items);
        k->outline = gmm_key_find_outline(k);
    }
    return k->screen.uneven || ground.dark * 20 > k->outline.count;
}

bool gmm_key_roughly(gmm_keying *k, gmm_pool *pool, gmm_error *err) {
    const gmm_image *src = k->src;
    const gmm_key_desc *desc = k->desc;
    if (gmm_key_chroma(gmm_key_rgb(desc->color)) < 32)
        k->board = gmm_board_find(src);
    if (k->board.square)
        k->screen = gmm_screen_of_grey(src, (float)(k->board.dark + k->board.light) / 2);
    else if (!gmm_screen_find(&k->screen, src, desc->color, err))
        return false;
    k->stride = src->width + 2 * GMM_MARK_MARGIN;
    k->tolerance =
        desc->tolerance > 0 ? desc->tolerance : (k->screen.neutral ? 8 : 12) + 2 * k->screen.noise;
    size_t size = (size_t)k->stride * (src->height + 2 * GMM_MARK_MARGIN);
    uint8_t *marks = memset(gmm_realloc(NULL, size, 1), GMM_MARK_OUTSIDE, size);
    k->marks = marks + (size_t)GMM_MARK_MARGIN * (k->stride + 1);
    k->spans = GMM_NEW(gmm_key_span, src->height);
    if (k->board.square)
        gmm_board_mark(k);
    else
        gmm_pool_for(pool, (src->height + BAND - 1) / BAND, mark_band, k);
    if (desc->holes == GMM_KEY_NO || (desc->holes == GMM_KEY_AUTO && k->screen.neutral))
        gmm_key_restore_holes(k);
    if (k->board.square && gmm_board_restore_plain(k))
        k->doubts |= GMM_DOUBT_FAINT;
    k->outline = gmm_key_find_outline(k);
    bool shaded = desc->shadows && clear_shadows(k);
    if (desc->holes == GMM_KEY_AUTO && !k->screen.neutral && gmm_key_has_odd_hole(k))
        k->doubts |= GMM_DOUBT_HOLE;
    k->shadowed = shaded && gmm_key_unmix_in_shadow(k, pool);
    if (!k->shadowed)
        gmm_key_unmix_edges(k, &k->outline, pool);
    return true;
}

void gmm_keying_free(const gmm_keying *k) {
    free(k->marks - (size_t)GMM_MARK_MARGIN * (k->stride + 1));
    free(k->screen.field.colors);
    free(k->outline.items);
    free(k->spans);
}

static bool key_whole(gmm_keying k, gmm_key_report *report, gmm_pool *pool, gmm_error *err) {
    const gmm_image *src = k.src, *dst = k.dst;
    const gmm_key_desc *desc = k.desc;
    if (!gmm_key_roughly(&k, pool, err)) {
        gmm_image_blit(dst, src, 0, 0, GMM_BLIT_COPY);
        *report = (gmm_key_report){desc->color, .border_samples = k.screen.border_samples,
                                   .border_dropped = k.screen.border_samples};
        return desc->in_clip && desc->color.a;
    }
    k.softened = desc->soft == GMM_KEY_AUTO &&
                 ((k.screen.one_hue && gmm_key_unmix_by_hue(&k, pool)) || gmm_key_unmix_blur(&k));
    k.doubts |= gmm_key_doubt(&k);
    for (int i = 0; i < desc->shrink; i++)
        shrink(dst);
    gmm_vec3 key = vec3_scale(k.screen.key, 1.0F / 255);
    *report = (gmm_key_report){{gmm_byte(key.x), gmm_byte(key.y), gmm_byte(key.z), 255},
                               k.tolerance,
                               .border_samples = k.screen.border_samples,
                               .border_dropped = k.screen.border_dropped,
                               .doubts = k.doubts};
    size_t solid = tally(dst, k.spans, report);
    gmm_keying_free(&k);
    if (solid * 10000 <= gmm_image_area(dst) && !desc->in_clip)
        return gmm_fail(err, "the picture is all screen (#%02x%02x%02x): nothing would be left",
                        report->color.r, report->color.g, report->color.b);
    if (k.doubts & GMM_DOUBT_PATTERN && !desc->color.a)
        return gmm_fail(
            err, "found no screen: the backdrop is a pattern, and only part of it is #%02x%02x%02x",
            report->color.r, report->color.g, report->color.b);
    return true;
}

static gmm_image crop(const gmm_image *image, gmm_rect rect) {
    gmm_image part = {rect.width, rect.height,
                      gmm_realloc(NULL, (size_t)rect.width * rect.height, sizeof(gmm_pixel))};
    gmm_image_blit(&part, image, -rect.x, -rect.y, GMM_BLIT_COPY);
    return part;
}

/* False if what lies between the bars is not a subject on a screen. */
static bool key_inside(const gmm_keying *k, gmm_rect inside, gmm_key_report *report,
                       gmm_pool *pool) {
    gmm_image parts[4] = {crop(k->src, inside), crop(k->src, inside)};
    for (int i = 0; k->around && i < 2; i++)
        parts[2 + i] = crop(&k->around[i], inside);
    gmm_error ignored;
    gmm_keying part = {&parts[0], &parts[1], k->around ? parts + 2 : NULL, .desc = k->desc};
    bool keyed = key_whole(part, report, pool, &ignored) && report->background > 0.1F;
    /* A margin of the screen's own colour is no bar. */
    bool at_start = inside.x || inside.y;
    gmm_pixel bar = k->src->pixels[at_start ? 0 : gmm_image_area(k->src) - 1];
    keyed &= gmm_key_distance(gmm_key_rgb(bar), gmm_key_rgb(report->color)) > 32;
    if (keyed) {
        memset(k->dst->pixels, 0, gmm_image_area(k->dst) * sizeof(gmm_pixel));
        gmm_image_blit(k->dst, &parts[1], inside.x, inside.y, GMM_BLIT_COPY);
        float share = (float)gmm_image_area(parts) / (float)gmm_image_area(k->dst);
        report->background = 1 - (1 - report->background) * share, report->soft *= share;
    }
    for (size_t i = 0; i < GMM_COUNT(parts); i++)
        free(parts[i].pixels);
    return keyed;
}

bool gmm_key(const gmm_image *dst, const gmm_image *src, const gmm_image around[2],
             const gmm_key_desc *desc, gmm_key_report *report, gmm_pool *pool, gmm_error *err) {
    *report = (gmm_key_report){0};
    if (has_clear_border(src)) {
        gmm_image_blit(dst, src, 0, 0, GMM_BLIT_COPY);
        tally(dst, NULL, report);
        return true;
    }
    gmm_keying k = {src, dst, around, .desc = desc};
    gmm_rect inside = gmm_key_inside_bars(src);
    bool has_bars = inside.width < src->width || inside.height < src->height;
    return (has_bars && key_inside(&k, inside, report, pool)) || key_whole(k, report, pool, err);
}

void gmm_key_override(const gmm_image *dst, const gmm_image *mask, const gmm_image *source) {
    for (size_t i = 0; i < gmm_image_area(dst); i++) {
        gmm_pixel p = mask->pixels[i];
        if (p.a > 127 && GMM_MAX(GMM_MAX(p.r, p.g), p.b) > 127)
            dst->pixels[i] = source ? source->pixels[i] : (gmm_pixel){0};
    }
}

gmm_key_flicker gmm_key_measure_flicker(const gmm_image *before, const gmm_image *after) {
    gmm_key_flicker flicker = {0};
    for (size_t i = 0; i < gmm_image_area(before); i++) {
        int was = before->pixels[i].a, is = after->pixels[i].a;
        if ((was % 255 || is % 255) && abs(was - is) < 128)
            flicker.change += abs(was - is), flicker.pixels++;
    }
    return flicker;
}

void gmm_key_matte(const gmm_image *dst, const gmm_image *src) {
    for (size_t i = 0; i < gmm_image_area(dst); i++) {
        uint8_t alpha = src->pixels[i].a;
        dst->pixels[i] = (gmm_pixel){alpha, alpha, alpha, 255};
    }
}
