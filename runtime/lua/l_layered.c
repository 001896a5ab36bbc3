/* The steps that read layered files. Lua reads their structure, and says here where the pixels
   lie and how they are put together. */
#include <libdeflate.h>
#include <string.h>

#include "core/inflate.h"
#include "image/blend.h"
#include "layered/composite.h"
#include "layered/krita_tiles.h"
#include "layered/paths.h"
#include "layered/ramp.h"
#include "layered/spread.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/picture.h"
#include "lua/record.h"

enum { MOST_NODES = 1 << 16, MOST_PLANES = 1 << 18, MOST_TABLES = 1 << 15, MOST_EDGES = 1 << 16 };

typedef struct {
    int64_t offset, size;
    int64_t unpacked; /* for an entry of a ZIP file; 0 if it is stored as it is */
    int64_t crc;      /* -1 for none */
} part_options;

static bool run_part(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const part_options *part = call->options;
    const gmm_buffer *file = &call->inputs[0]->bytes;
    if (!gmm_lies_in(file, part->offset, part->size))
        return gmm_fail(err, "the file is cut short");
    size_t size = part->unpacked;
    if (size)
        out->bytes = (gmm_buffer){
            gmm_inflate_exactly(file->data + part->offset, part->size, size, GMM_DEFLATE_BARE),
            size, size};
    else if (part->size)
        gmm_buffer_add(&out->bytes, file->data + part->offset, part->size);
    bool whole =
        (out->bytes.data || !size) &&
        (part->crc < 0 || libdeflate_crc32(0, out->bytes.data, out->bytes.size) == part->crc);
    return whole || gmm_fail(err, "the file is damaged: a part of it cannot be unpacked");
}

/* part(file, options, kept). What Lua reads is kept, so that an unchanged file is never opened. */
static int l_part(lua_State *L) {
    static const gmm_kernel KEPT = {"outline", run_part, .bytes = true, .quiet = true};
    static const gmm_kernel PART = {"part", run_part, GMM_KEEP_SUMMARY, .bytes = true};
    static const gmm_field FIELDS[] = {
        GMM_FIELD(part_options, offset),
        GMM_FIELD(part_options, size),
        GMM_FIELD(part_options, unpacked),
        GMM_FIELD(part_options, crc),
        {0},
    };
    part_options options = {.crc = -1};
    gmm_fill(L, 2, &options, FIELDS);
    gmm_step *file = gmm_check_step(L, 1);
    const gmm_kernel *kernel = lua_toboolean(L, 3) ? &KEPT : &PART;
    return gmm_push_step(
        L, (gmm_step_desc){kernel, &options, sizeof options, &file, .input_count = 1});
}

#define RECT_FIELDS(T, least, most)                                                                \
    GMM_BOUNDED_FIELD(T, x, -GMM_FAR, GMM_FAR), GMM_BOUNDED_FIELD(T, y, -GMM_FAR, GMM_FAR),        \
        GMM_BOUNDED_FIELD(T, width, least, most), GMM_BOUNDED_FIELD(T, height, least, most)

static const gmm_field RECT[] = {RECT_FIELDS(gmm_rect, 0, GMM_IMAGE_MAX_SIDE), {0}};

/* The nodes, planes and tables follow, planes first for their alignment. */
typedef struct {
    int stored; /* first, for gmm_check_data */
    int space, deep;
    float gamma;
    int x, y, width, height;
    int plane_count, node_count, table_count, unused;
} draw_options;

/* The first input is an ICC profile, or empty. */
static bool run_draw(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const draw_options *how = call->options;
    if (!gmm_sprite_create_unset(&out->sprite, how->width, how->height, err))
        return false;
    gmm_buffer *inputs = GMM_NEW(gmm_buffer, call->input_count);
    for (size_t i = 0; i < call->input_count; i++) {
        const gmm_sprite *sprite = &call->inputs[i]->sprite;
        inputs[i] = sprite->info.layer_count ? (gmm_buffer){(uint8_t *)sprite->pixels,
                                                            gmm_sprite_bytes(&sprite->info), 0}
                                             : call->inputs[i]->bytes;
    }
    gmm_layer_tree tree = {
        .space = how->space,
        .deep = how->deep,
        .profile = {inputs->size ? inputs->data : NULL, inputs->size, .gamma = how->gamma},
        .profiles = how->stored ? NULL : &gmm_shared_profiles,
        .planes = (const gmm_plane *)(how + 1),
        .inputs = inputs,
        .node_count = how->node_count,
        .plane_count = how->plane_count,
        .table_count = how->table_count,
        .input_count = (int)call->input_count,
    };
    tree.nodes = (const gmm_node *)(tree.planes + tree.plane_count);
    tree.tables = (const float *)(tree.nodes + tree.node_count);
    gmm_image image = gmm_sprite_layer(&out->sprite, 0);
    bool ok = gmm_layers_draw(&image, how->x, how->y, &tree, call->pool, err);
    free(inputs);
    return ok;
}

const gmm_kernel GMM_DRAW_LAYERS = {"layers", run_draw, .keep = GMM_KEEP_VALUE};

/* draw(options, inputs, planes, nodes, tables, label) */
static int l_draw(lua_State *L) {
    static const char *const SPACES[] = {GMM_SPACE_NAMES, NULL};
    static const char *const PACKINGS[] = {GMM_PACKING_NAMES, NULL};
    static const char *const SAMPLES[] = {GMM_SAMPLE_NAMES, NULL};
    static const char *const KINDS[] = {GMM_NODE_NAMES, NULL};
    static const char *const MODES[] = {GMM_BLEND_NAMES, GMM_MORE_BLEND_NAMES, NULL};
    static const char *const OPERATIONS[] = {GMM_OPERATOR_NAMES, NULL};
    static const gmm_field CANVAS[] = {
        GMM_FIELD(draw_options, stored),
        GMM_CHOICE_FIELD(draw_options, space, SPACES),
        GMM_FIELD(draw_options, deep),
        GMM_BOUNDED_FIELD(draw_options, gamma, 0, UINT16_MAX + 1),
        RECT_FIELDS(draw_options, 1, GMM_IMAGE_MAX_SIDE),
        {0},
    };
    static const gmm_field PLANE[] = {
        GMM_FIELD(gmm_plane, offset),
        GMM_FIELD(gmm_plane, size),
        GMM_BOUNDED_FIELD(gmm_plane, input, 0, MOST_PLANES),
        GMM_CHOICE_FIELD(gmm_plane, packing, PACKINGS),
        GMM_CHOICE_FIELD(gmm_plane, sample, SAMPLES),
        GMM_BOUNDED_FIELD(gmm_plane, index, 0, 64),
        GMM_BOUNDED_FIELD(gmm_plane, count, 0, 64),
        GMM_FIELD(gmm_plane, large),
        GMM_FIELD(gmm_plane, inverted),
        RECT_FIELDS(gmm_plane, 0, GMM_FAR),
        GMM_BOUNDED_FIELD(gmm_plane, table, 0, MOST_TABLES),
        GMM_BOUNDED_FIELD(gmm_plane, inside, 0, UINT16_MAX),
        GMM_BOUNDED_FIELD(gmm_plane, outside, 0, UINT16_MAX),
        GMM_BOUNDED_FIELD(gmm_plane, floor, 0, 1),
        {0},
    };
    static const gmm_field NODE[] = {
        GMM_CHOICE_FIELD(gmm_node, kind, KINDS),
        GMM_CHOICE_FIELD(gmm_node, mode, MODES),
        GMM_CHOICE_FIELD(gmm_node, operation, OPERATIONS),
        GMM_BOUNDED_FIELD(gmm_node, members, 0, MOST_NODES),
        RECT_FIELDS(gmm_node, 0, GMM_FAR),
        GMM_BOUNDED_FIELD(gmm_node, plane, 0, MOST_PLANES),
        GMM_BOUNDED_FIELD(gmm_node, masks, 0, MOST_PLANES),
        GMM_BOUNDED_FIELD(gmm_node, table, 0, MOST_TABLES),
        GMM_FIELD(gmm_node, glows),
        GMM_BOUNDED_FIELD(gmm_node, opacity, 0, 1),
        GMM_BOUNDED_FIELD(gmm_node, fill, 0, 1),
        {0},
    };
    const char *label = luaL_checkstring(L, 6);
    size_t input_count, planes = gmm_check_list(L, 3, "the planes", 0, MOST_PLANES);
    size_t nodes = gmm_check_list(L, 4, "the layers", 0, MOST_NODES);
    size_t tables = gmm_check_list(L, 5, "the tables", 0, MOST_TABLES);
    gmm_check_list(L, 2, "the inputs", 1, MOST_PLANES);
    gmm_step **inputs = gmm_check_steps(L, 2, &input_count);
    size_t size = sizeof(draw_options) + planes * sizeof(gmm_plane) + nodes * sizeof(gmm_node) +
                  tables * GMM_TABLE_SIZE * sizeof(float);
    draw_options *how = gmm_scratch(L, 1, size);
    gmm_fill(L, 1, how, CANVAS);
    gmm_plane *plane = (gmm_plane *)(how + 1);
    gmm_node *node = (gmm_node *)(plane + planes);
    how->plane_count = gmm_fill_list(L, 3, "the planes", plane, sizeof *plane, planes, PLANE);
    how->node_count = gmm_fill_list(L, 4, "the layers", node, sizeof *node, nodes, NODE);
    how->table_count = (int)tables;
    for (size_t i = 0; i < tables; i++) {
        lua_rawgeti(L, 5, (lua_Integer)i + 1);
        size_t count = gmm_check_list(L, lua_gettop(L), "a table", 0, GMM_TABLE_SIZE);
        gmm_check_numbers(L, lua_gettop(L), "a table", count, -1, 1,
                          (float *)(node + nodes) + i * GMM_TABLE_SIZE);
        lua_pop(L, 1);
    }
    return gmm_push_step(
        L, (gmm_step_desc){&GMM_DRAW_LAYERS, how, size, inputs, input_count, .label = label});
}

static bool run_bounds(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image image;
    if (!gmm_call_image(call, 0, &image, err))
        return false;
    gmm_rect bounds = gmm_image_bounds(&image);
    gmm_buffer_add(&out->bytes, &bounds, sizeof bounds);
    return true;
}

static int l_bounds(lua_State *L) {
    static const gmm_kernel BOUNDS = {"bounds", run_bounds, .bytes = true};
    return gmm_push_unary(L, &BOUNDS, NULL, 0);
}

/* On black, and on white. */
static bool looks_different(gmm_pixel a, gmm_pixel b, int tolerance) {
    int first[] = {a.r, a.g, a.b}, second[] = {b.r, b.g, b.b};
    for (int c = 0; c < 3; c++) {
        int on_black = first[c] * a.a - second[c] * b.a;
        if (GMM_MAX(abs(on_black), abs(on_black - 255 * (a.a - b.a))) > 255 * tolerance)
            return true;
    }
    return false;
}

static bool run_mismatch(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image a, b;
    if (!gmm_call_image(call, 0, &a, err) || !gmm_call_image(call, 1, &b, err))
        return false;
    size_t area = gmm_image_area(&a), count = a.width == b.width && a.height == b.height ? 0 : area;
    for (size_t i = count; i < area; i++)
        count += memcmp(a.pixels + i, b.pixels + i, sizeof(gmm_pixel)) != 0 &&
                 looks_different(a.pixels[i], b.pixels[i], *(const int *)call->options);
    gmm_buffer_add(&out->bytes, &(double){(double)count / (double)area}, sizeof(double));
    return true;
}

static int l_mismatch(lua_State *L) {
    static const gmm_kernel MISMATCH = {"mismatch", run_mismatch, .bytes = true};
    gmm_step *inputs[] = {gmm_check_image(L, 1), gmm_check_image(L, 2)};
    int tolerance = gmm_check_int(L, 3, "the tolerance", 0, 255);
    return gmm_push_step(
        L, (gmm_step_desc){&MISMATCH, &tolerance, sizeof tolerance, inputs, .input_count = 2});
}

static int l_rect(lua_State *L) {
    return gmm_push_step_record(L, 1, sizeof(gmm_rect), RECT);
}

static bool run_tile_bounds(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_krita_part part = *(const gmm_krita_part *)call->options;
    if (!gmm_krita_bounds(&part, &call->inputs[0]->bytes, err))
        return false;
    gmm_buffer_add(&out->bytes, &(gmm_rect){part.x, part.y, part.width, part.height},
                   sizeof(gmm_rect));
    return true;
}

static bool run_tiles(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return gmm_krita_pixels(&out->bytes, call->options, &call->inputs[0]->bytes, err);
}

/* (tiles, rectangle, blank pixel) */
static int push_tiles(lua_State *L, const gmm_kernel *kernel) {
    static const gmm_field FIELDS[] = {RECT_FIELDS(gmm_krita_part, 0, GMM_IMAGE_MAX_SIDE), {0}};
    gmm_step *tiles = gmm_check_step(L, 1);
    size_t size;
    const char *blank = luaL_checklstring(L, 3, &size);
    luaL_argcheck(L, size > 0 && size <= GMM_KRITA_MOST_PIXEL_BYTES, 3, "one pixel");
    gmm_krita_part part = {.pixel_size = (int)size};
    memcpy(part.blank, blank, size);
    gmm_fill(L, 2, &part, FIELDS);
    return gmm_push_step(L, (gmm_step_desc){kernel, &part, sizeof part, &tiles, .input_count = 1});
}

static int l_tile_bounds(lua_State *L) {
    static const gmm_kernel BOUNDS = {"tile bounds", run_tile_bounds, .bytes = true};
    return push_tiles(L, &BOUNDS);
}

static int l_tiles(lua_State *L) {
    static const gmm_kernel TILES = {"tiles", run_tiles, GMM_KEEP_SUMMARY, .bytes = true};
    return push_tiles(L, &TILES);
}

typedef struct {
    gmm_rect rect;
    int full, count;
    gmm_edge edges[];
} path_options;

static bool run_paths(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const path_options *how = call->options;
    size_t size = (size_t)how->rect.width * how->rect.height;
    out->bytes = (gmm_buffer){GMM_NEW(uint8_t, size + 1), size, size};
    gmm_paths_fill(out->bytes.data, how->rect, how->full, how->edges, how->count, call->pool);
    return true;
}

/* paths(rectangle, edges, full) */
static int l_paths(lua_State *L) {
    static const gmm_kernel PATHS = {"paths", run_paths, GMM_KEEP_SUMMARY, .bytes = true};
    static const gmm_field EDGE[] = {
        GMM_BOUNDED_FIELD(gmm_edge, x0, -1e7, 1e7),
        GMM_BOUNDED_FIELD(gmm_edge, y0, -1e7, 1e7),
        GMM_BOUNDED_FIELD(gmm_edge, x1, -1e7, 1e7),
        GMM_BOUNDED_FIELD(gmm_edge, y1, -1e7, 1e7),
        GMM_FIELD(gmm_edge, shape),
        GMM_FIELD(gmm_edge, operation),
        GMM_FIELD(gmm_edge, nonzero),
        {0},
    };
    int full = lua_toboolean(L, 3);
    size_t count = gmm_check_list(L, 2, "the edges", 0, MOST_EDGES);
    size_t size = sizeof(path_options) + count * sizeof(gmm_edge);
    path_options *how = gmm_scratch(L, 1, size);
    gmm_fill(L, 1, &how->rect, RECT);
    how->full = full;
    how->count = gmm_fill_list(L, 2, "the edges", how->edges, sizeof(gmm_edge), count, EDGE);
    return gmm_push_step(L, (gmm_step_desc){&PATHS, how, size, .label = "a vector mask"});
}

static bool run_spread(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image shape;
    if (!gmm_call_image(call, 0, &shape, err))
        return false;
    size_t size = gmm_image_area(&shape);
    out->bytes = (gmm_buffer){GMM_NEW(uint8_t, size), size, size};
    gmm_spread(out->bytes.data, &shape, call->options);
    return true;
}

static int l_spread(lua_State *L) {
    static const gmm_kernel SPREAD = {"spread", run_spread, .bytes = true};
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_spread_desc, inward),
        GMM_BOUNDED_FIELD(gmm_spread_desc, grow, 0, GMM_IMAGE_MAX_SIDE),
        GMM_BOUNDED_FIELD(gmm_spread_desc, deviation, 0, GMM_IMAGE_MAX_SIDE),
        GMM_FIELD(gmm_spread_desc, gain),
        {0},
    };
    gmm_spread_desc desc = {0};
    gmm_fill(L, 2, &desc, FIELDS);
    return gmm_push_unary(L, &SPREAD, &desc, sizeof desc);
}

static bool run_ramp(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_ramp_desc *desc = call->options;
    size_t size = (size_t)desc->width * desc->height;
    out->bytes = (gmm_buffer){GMM_NEW(uint8_t, size + 1), size, size};
    gmm_ramp(out->bytes.data, desc);
    return true;
}

static int l_ramp(lua_State *L) {
    static const gmm_kernel RAMP = {"gradient", run_ramp, GMM_KEEP_SUMMARY, .bytes = true};
    static const gmm_field FIELDS[] = {
        GMM_BOUNDED_FIELD(gmm_ramp_desc, width, 0, GMM_IMAGE_MAX_SIDE),
        GMM_BOUNDED_FIELD(gmm_ramp_desc, height, 0, GMM_IMAGE_MAX_SIDE),
        GMM_FIELD(gmm_ramp_desc, x),
        GMM_FIELD(gmm_ramp_desc, y),
        GMM_FIELD(gmm_ramp_desc, across),
        GMM_FIELD(gmm_ramp_desc, down),
        {0},
    };
    gmm_ramp_desc desc = {0};
    gmm_fill(L, 1, &desc, FIELDS);
    return gmm_push_step(L, (gmm_step_desc){&RAMP, &desc, sizeof desc, .label = "a gradient"});
}

int gmm_open_layered(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"part", l_part},         {"draw", l_draw},     {"bounds", l_bounds},
        {"rect", l_rect},         {"tiles", l_tiles},   {"tile_bounds", l_tile_bounds},
        {"paths", l_paths},       {"spread", l_spread}, {"ramp", l_ramp},
        {"mismatch", l_mismatch}, {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
