/* A page as a GPU texture. Each band of its rows is a step that encodes the mip levels in which
   sprites are kept apart, so an edit encodes only the bands that it touches. One more step, the
   tail, makes the smaller levels from the last of those. */
#include <string.h>

#include "lua/modules.h"
#include "lua/page.h"
#include "lua/record.h"
#include "run/basisu.h"
#include "texture/container.h"
#include "texture/cut.h"
#include "texture/encode.h"
#include "texture/mip.h"

/* Each band pays for starting its encoder, which for basisu is a process. */
enum { BAND_PIXELS = 256 << 10, BASIS_BAND_PIXELS = 1 << 20 };

typedef struct {
    gmm_texture_desc desc;
    int width, height; /* of the band or the page */
    int above;         /* a band's image starts with so many rows of the one before */
    gmm_rect cells[];  /* in that image */
} texture_options;

/* A step that needs basisu has its path as the options of its last input, as a program's run has.
   So the key holds only what that step makes, the hash of the file. */
typedef struct {
    gmm_hash content;
    char path[];
} program_options;

static bool run_program_hash(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_buffer_add(&out->bytes, call->options, sizeof(gmm_hash));
    return true;
}

static gmm_step *record_basisu(lua_State *L) {
    static const gmm_kernel FIND = {"find basisu", run_program_hash, GMM_KEEP_NOTHING,
                                    .bytes = true, .quiet = true};
    gmm_tracker *tracker = gmm_session_of(L)->tracker;
    const char *path = gmm_push_program(L, "basisu");
    if (!path)
        gmm_raise(
            L, "basisu is missing, and the image format basis needs it: install Basis Universal");
    size_t size = sizeof(program_options) + strlen(path) + 1;
    program_options *options = gmm_scratch(L, 1, size);
    memcpy(options->path, path, size - sizeof *options);
    gmm_error err;
    if (!gmm_tracker_hash(tracker, path, &options->content, &err))
        gmm_raise(L, "%s", err.message);
    gmm_push_step(L, (gmm_step_desc){&FIND, options, size, .label = "basisu"});
    return gmm_check_step(L, -1);
}

/* Adds the blocks of what was cut, and frees it. */
static bool encode(gmm_buffer *bytes, gmm_cut *cut, const gmm_call *call, gmm_error *err) {
    gmm_block_stack stack = gmm_cut_stack(cut);
    gmm_block *blocks = GMM_NEW(gmm_block, gmm_stack_count(&stack));
    bool ok;
    if (cut->desc.format == GMM_TEXTURE_BASIS) {
        const program_options *program =
            gmm_step_describe(call->input_steps[call->input_count - 1]).options;
        ok = gmm_basisu_encode(blocks, &stack, &cut->desc, program->path, err);
    } else {
        ok = (cut->desc.format == GMM_TEXTURE_ASTC ? gmm_astc_encode : gmm_bc3_encode)(
            blocks, &stack, &cut->desc, call->pool, err);
    }
    gmm_cut_spread(bytes, cut, blocks);
    gmm_cut_free(cut);
    free(blocks);
    return ok;
}

static gmm_image next_level(const gmm_image *level, const gmm_texture_desc *desc) {
    gmm_image next = {gmm_level_side(level->width, 1), gmm_level_side(level->height, 1), NULL};
    next.pixels = GMM_NEW(gmm_pixel, gmm_image_area(&next));
    gmm_mip_shrink(&next, level, desc->color);
    return next;
}

/* The result is each level's blocks, and then with mipmaps the last level's pixels. */
static bool run_band(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const texture_options *options = call->options;
    const gmm_sprite *rows = gmm_call_acquire_sprite(call, 0, err);
    if (!rows)
        return false;
    gmm_image level = gmm_sprite_layer(rows, 0);
    size_t count = (call->options_size - sizeof *options) / sizeof(gmm_rect);
    gmm_rect *cells = gmm_copy(options->cells, count * sizeof *cells);
    gmm_cut cut = {.desc = options->desc};
    gmm_pixel *made = NULL;
    int top = options->above, height = options->height;
    gmm_cut_level(&cut, &level, top, top + height, cells, count);
    for (int i = 0; i < options->desc.mipmaps; i++) {
        level = next_level(&level, &options->desc);
        free(made);
        made = level.pixels;
        top /= 2, height /= 2;
        for (gmm_rect *cell = cells; cell < cells + count; cell++)
            *cell = (gmm_rect){cell->x / 2, cell->y / 2, cell->width / 2, cell->height / 2};
        gmm_cut_level(&cut, &level, top, top + height, cells, count);
    }
    gmm_step_discard(call->input_steps[0]);
    bool ok = encode(&out->bytes, &cut, call, err);
    if (made)
        gmm_buffer_add(&out->bytes, gmm_image_at(&level, 0, top),
                       sizeof *made * level.width * height);
    free(made);
    free(cells);
    return ok;
}

/* The bytes of one level of a band, or of its pixels if that is one past the last. */
static gmm_buffer part_of_band(const gmm_call *call, size_t index, int level) {
    const texture_options *band = gmm_step_describe(call->input_steps[index]).options;
    gmm_buffer rest = call->inputs[index]->bytes;
    for (int i = 0; i <= band->desc.mipmaps; i++) {
        size_t size =
            gmm_level_blocks(&band->desc, band->width, band->height, i) * sizeof(gmm_block);
        if (i == level)
            return (gmm_buffer){rest.data, .size = size};
        rest = (gmm_buffer){rest.data + size, .size = rest.size - size};
    }
    return rest;
}

static gmm_buffer join_bands(const gmm_call *call, size_t count, int level) {
    gmm_buffer whole = {0};
    for (size_t i = 0; i < count; i++) {
        gmm_buffer part = part_of_band(call, i, level);
        gmm_buffer_add(&whole, part.data, part.size);
    }
    return whole;
}

static bool run_tail(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const texture_options *page = call->options;
    const gmm_texture_desc *desc = &page->desc;
    size_t bands = call->input_count - (desc->format == GMM_TEXTURE_BASIS);
    gmm_image level = {page->width >> desc->mipmaps, page->height >> desc->mipmaps,
                       (gmm_pixel *)join_bands(call, bands, desc->mipmaps + 1).data};
    gmm_cut cut = {.desc = *desc};
    while (gmm_image_area(&level) > 1) {
        gmm_image next = next_level(&level, desc);
        free(level.pixels);
        level = next;
        gmm_cut_level(&cut, &level, 0, level.height, &(gmm_rect){0, 0, level.width, level.height},
                      1);
    }
    free(level.pixels);
    return encode(&out->bytes, &cut, call, err);
}

/* The inputs are the bands, and then any tail. */
static bool run_file(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const texture_options *page = call->options;
    const gmm_texture_desc *desc = &page->desc;
    size_t bands = call->input_count - (desc->mipmaps > 0);
    uint8_t *tail = call->inputs[call->input_count - 1]->bytes.data;
    gmm_buffer levels[32] = {0};
    for (int i = 0; i < gmm_level_count(desc, page->width, page->height); i++) {
        size_t size = gmm_level_blocks(desc, page->width, page->height, i) * sizeof(gmm_block);
        levels[i] =
            i <= desc->mipmaps ? join_bands(call, bands, i) : (gmm_buffer){tail, .size = size};
        tail += i <= desc->mipmaps ? 0 : size;
    }
    bool ok = gmm_texture_write(&out->bytes, desc, page->width, page->height, levels, err);
    for (int i = 0; i <= desc->mipmaps; i++)
        free(levels[i].data);
    return ok;
}

/* The second of each is for basisu, whose results depend on its version. */
#define BY_PROGRAM .waits = true, .unpinned = true, .travels = true
static const gmm_kernel BAND[] = {
    {"texture band", run_band, .bytes = true, .streams = true, .spooled = true},
    {"basis band", run_band, .bytes = true, .streams = true, .spooled = true, BY_PROGRAM}};
static const gmm_kernel TAIL[] = {{"texture tail", run_tail, .bytes = true},
                                  {"basis tail", run_tail, .bytes = true, BY_PROGRAM}};
static const gmm_kernel FILE_OF_BANDS = {"texture", run_file, GMM_KEEP_SUMMARY, .bytes = true};

static gmm_texture_desc check_desc(lua_State *L, int index) {
    static const char *const FORMATS[] = {"astc", "bc3", "basis", NULL};
    static const char *const QUALITIES[] = {"fast", "medium", "thorough", NULL};
    typedef gmm_texture_desc D;
    static const gmm_field FIELDS[] = {GMM_CHOICE_FIELD(D, format, FORMATS),
                                       GMM_BOUNDED_FIELD(D, block, 4, GMM_TEXTURE_MAX_BLOCK),
                                       GMM_CHOICE_FIELD(D, quality, QUALITIES),
                                       GMM_BOUNDED_FIELD(D, mipmaps, 0, GMM_TEXTURE_MAX_MIPMAPS),
                                       GMM_FIELD(D, color),
                                       GMM_FIELD(D, premultiply),
                                       GMM_FIELD(D, marked_srgb),
                                       {0}};
    gmm_texture_desc desc = {.block = 4};
    gmm_fill(L, index, &desc, FIELDS);
    luaL_argcheck(L, desc.block == 4 || desc.format == GMM_TEXTURE_ASTC, index,
                  "its blocks are 4x4");
    return desc;
}

static gmm_step *record(lua_State *L, gmm_step_desc desc) {
    gmm_push_step(L, desc);
    return gmm_check_step(L, -1);
}

static gmm_step *record_band(lua_State *L, const gmm_step *page, texture_options band, int top,
                             gmm_step *basisu) {
    /* Clear pixels take their colour from one texel further. */
    int texel = 1 << band.desc.mipmaps, kept = lua_gettop(L);
    gmm_step *inputs[] = {gmm_record_plain_rows(L, page, top, top + band.height, texel), basisu};
    size_t size = sizeof band + gmm_step_describe(inputs[0]).input_count * sizeof(gmm_rect);
    texture_options *options = gmm_scratch(L, 1, size);
    *options = band;
    options->desc.marked_srgb = false;
    options->above = top ? texel : 0;
    gmm_rows_cells(options->cells, inputs[0]);
    gmm_step *step = record(
        L, (gmm_step_desc){&BAND[!!basisu], options, size, inputs, .input_count = basisu ? 2 : 1});
    lua_settop(L, kept);
    return step;
}

/* encode(page, options) */
static int l_encode(lua_State *L) {
    const gmm_step *step = gmm_check_image(L, 1);
    gmm_page_shape shape = gmm_check_page(L, step);
    texture_options page = {check_desc(L, 2), shape.width, shape.height, 0};
    int unit = page.desc.block << page.desc.mipmaps;
    if (!shape.align || shape.align % unit || GMM_MIN(page.width, page.height) < unit ||
        (page.width | page.height) % (1 << page.desc.mipmaps))
        gmm_raise(L, "the page was not laid out for blocks of %d pixels", unit);
    gmm_step *basisu = page.desc.format == GMM_TEXTURE_BASIS ? record_basisu(L) : NULL;
    int rows = GMM_MAX((basisu ? BASIS_BAND_PIXELS : BAND_PIXELS) / page.width / unit, 1) * unit;
    gmm_step **parts = gmm_scratch(L, page.height / rows + 2, sizeof(gmm_step *));
    size_t count = 0;
    for (int top = 0; top < page.height; top += rows) {
        texture_options band = {page.desc, page.width, GMM_MIN(rows, page.height - top), 0};
        parts[count++] = record_band(L, step, band, top, basisu);
    }
    const char *label = gmm_step_label(step);
    if (page.desc.mipmaps) {
        parts[count] = basisu;
        gmm_step *tail = record(L, (gmm_step_desc){&TAIL[!!basisu], &page, sizeof page, parts,
                                                   count + !!basisu, .label = label});
        parts[count++] = tail;
    }
    return gmm_push_step(
        L, (gmm_step_desc){&FILE_OF_BANDS, &page, sizeof page, parts, count, .label = label});
}

/* kind(image, layer) */
static int l_kind(lua_State *L) {
    const gmm_sprite_info *info = &gmm_wait(L, gmm_check_image(L, 1))->info;
    int layer = gmm_sprite_find_layer(info, luaL_checkstring(L, 2));
    if (layer < 0)
        return 0;
    int kind = info->layers[layer].kind;
    lua_pushstring(L, kind == GMM_LAYER_COLOR                            ? "color"
                      : kind == GMM_LAYER_HEIGHT || kind == GMM_LAYER_ID ? "exact"
                                                                         : "normal");
    return 1;
}

int gmm_open_texture(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"encode", l_encode}, {"kind", l_kind}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
