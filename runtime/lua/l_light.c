/* The steps that compose and light scenes. */
#include <string.h>

#include "light/frame.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

enum { MAX_ITEMS = 1 << 20, MAX_VIEW_SIDE = 4096, MAX_VOXELS = 1 << 26 };
enum { MAX_SCENE_SIDE = 1024, MAX_FIELD_SIDE = GMM_IMAGE_MAX_SIDE / GMM_FIELD_TEXELS };
enum { MAX_LAMPS = 4096, MAX_FIGURES = 1024 };

/* Within GMM_FAR, no sum of these overflows an int. */
#define NEAR_FIELD(T, member) GMM_BOUNDED_FIELD(T, member, -GMM_FAR, GMM_FAR)

static const gmm_field VIEW[] = {GMM_BOUNDED_FIELD(gmm_view, width, 1, MAX_VIEW_SIDE),
                                 GMM_BOUNDED_FIELD(gmm_view, height, 1, MAX_VIEW_SIDE),
                                 NEAR_FIELD(gmm_view, right),
                                 NEAR_FIELD(gmm_view, down),
                                 NEAR_FIELD(gmm_view, corner),
                                 NEAR_FIELD(gmm_view, rise),
                                 {0}};

static gmm_view check_view(lua_State *L, int table) {
    gmm_view view = {.width = 1, .height = 1};
    gmm_fill(L, table, &view, VIEW);
    gmm_vec3 eye = gmm_view_invert(&view).eye;
    if (!(eye.x >= 0 && eye.y >= 0 && eye.x + eye.y < 100))
        gmm_raise(L, "a scene's camera must look down from the +x and +y sides");
    return view;
}

/* The input that a list's item names, counting from 1. */
static const gmm_sprite *named_sprite(const gmm_call *call, int number, gmm_error *err) {
    if (number >= 1 && (size_t)number <= call->input_count)
        return gmm_call_sprite(call, (size_t)number - 1, err);
    gmm_error_set(err, "there is no sprite %d", number);
    return NULL;
}

typedef struct {
    int sprite, x, y, surface, cut;
    float z, rim;
} named_draw;

static const char *const SURFACES[] = {"walker", "window", "ground", "object", NULL};
static const char *const CUTS[] = {"never", "whole", "before_focus", NULL};

static const gmm_field DRAW[] = {GMM_FIELD(named_draw, sprite),
                                 NEAR_FIELD(named_draw, x),
                                 NEAR_FIELD(named_draw, y),
                                 GMM_CHOICE_FIELD(named_draw, surface, SURFACES),
                                 GMM_CHOICE_FIELD(named_draw, cut, CUTS),
                                 NEAR_FIELD(named_draw, z),
                                 NEAR_FIELD(named_draw, rim),
                                 {0}};
static const gmm_field FOCUS[] = {GMM_FIELD(gmm_focus, low), GMM_FIELD(gmm_focus, high), {0}};

typedef struct {
    gmm_view view;
    int ghosts, focus_count, draw_count;
    named_draw draws[]; /* and then the foci */
} gbuffer_options;

static bool run_gbuffer(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gbuffer_options *options = call->options;
    gmm_draw *draws = GMM_NEW(gmm_draw, options->draw_count);
    bool ok = true;
    for (int i = 0; ok && i < options->draw_count; i++) {
        named_draw d = options->draws[i];
        draws[i] = (gmm_draw){named_sprite(call, d.sprite, err), d.x,   d.y,  d.z,
                              GMM_SURFACE_WALKER + d.surface,    d.cut, d.rim};
        ok = draws[i].sprite;
    }
    const gmm_focus *foci = (const gmm_focus *)(options->draws + options->draw_count);
    gmm_gbuffer_desc desc = {options->view, options->ghosts,     draws, options->draw_count,
                             foci,          options->focus_count};
    ok = ok && gmm_gbuffer_compose(&out->sprite, &desc, err);
    free(draws);
    return ok;
}

static int l_gbuffer(lua_State *L) {
    static const gmm_kernel GBUFFER = {"gbuffer", run_gbuffer, .keep = GMM_KEEP_SUMMARY};
    lua_settop(L, 6);
    size_t count, draws = gmm_check_list(L, 3, "the draws", 0, MAX_ITEMS);
    size_t foci = gmm_check_list(L, 4, "the foci", 0, MAX_FIGURES);
    size_t size = sizeof(gbuffer_options) + draws * sizeof(named_draw) + foci * sizeof(gmm_focus);
    gmm_step **inputs = gmm_check_steps(L, 2, &count);
    gbuffer_options *options = gmm_scratch(L, 1, size);
    *options = (gbuffer_options){check_view(L, 1), lua_toboolean(L, 5), .draw_count = (int)draws};
    gmm_fill_list(L, 3, "the draws", options->draws, sizeof(named_draw), draws, DRAW);
    options->focus_count =
        gmm_fill_list(L, 4, "the foci", options->draws + draws, sizeof(gmm_focus), foci, FOCUS);
    return gmm_push_step(L, (gmm_step_desc){&GBUFFER, options, size, inputs, count,
                                            .label = luaL_checkstring(L, 6)});
}

typedef struct {
    int sprite;
    gmm_vec3 at;
    float ground;
} named_stamp;

static const gmm_field STAMP[] = {GMM_FIELD(named_stamp, sprite),
                                  GMM_FIELD(named_stamp, at),
                                  NEAR_FIELD(named_stamp, ground),
                                  {0}};

/* The caller frees them. NULL on failure. */
static gmm_stamp *named_stamps(const gmm_call *call, const named_stamp *named, int count,
                               gmm_error *err) {
    gmm_stamp *stamps = GMM_NEW(gmm_stamp, count);
    for (int i = 0; i < count; i++) {
        stamps[i] =
            (gmm_stamp){named_sprite(call, named[i].sprite, err), named[i].at, named[i].ground};
        if (!stamps[i].sprite) {
            free(stamps);
            return NULL;
        }
    }
    return stamps;
}

typedef struct {
    gmm_field_size size;
    int stamp_count;
    named_stamp stamps[];
} field_options;

static bool run_field(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const field_options *options = call->options;
    gmm_stamp *stamps = named_stamps(call, options->stamps, options->stamp_count, err);
    bool ok = stamps && gmm_field_build(&out->sprite, options->size, stamps, options->stamp_count,
                                        call->pool, err);
    free(stamps);
    return ok;
}

static int l_field(lua_State *L) {
    static const gmm_kernel FIELD = {"field", run_field, .keep = GMM_KEEP_SUMMARY};
    static const gmm_field TILES[] = {
        GMM_BOUNDED_FIELD(gmm_field_size, left, -MAX_SCENE_SIDE, 2 * MAX_SCENE_SIDE),
        GMM_BOUNDED_FIELD(gmm_field_size, back, -MAX_SCENE_SIDE, 2 * MAX_SCENE_SIDE),
        GMM_BOUNDED_FIELD(gmm_field_size, width, 1, MAX_FIELD_SIDE),
        GMM_BOUNDED_FIELD(gmm_field_size, depth, 1, MAX_FIELD_SIDE),
        GMM_BOUNDED_FIELD(gmm_field_size, levels, 1, GMM_FIELD_LEVELS),
        {0}};
    lua_settop(L, 4);
    size_t count, stamps = gmm_check_list(L, 3, "the stamps", 0, MAX_ITEMS);
    size_t size = sizeof(field_options) + stamps * sizeof(named_stamp);
    gmm_step **inputs = gmm_check_steps(L, 2, &count);
    field_options *options = gmm_scratch(L, 1, size);
    *options = (field_options){{.width = 1, .depth = 1, .levels = 1}, (int)stamps};
    gmm_fill(L, 1, &options->size, TILES);
    gmm_fill_list(L, 3, "the stamps", options->stamps, sizeof(named_stamp), stamps, STAMP);
    return gmm_push_step(
        L, (gmm_step_desc){&FIELD, options, size, inputs, count, .label = luaL_checkstring(L, 4)});
}

static float height_in(lua_State *L, int list, lua_Integer place) {
    lua_rawgeti(L, list, place);
    double height = lua_tonumber(L, -1);
    lua_pop(L, 1);
    if (!(fabs(height) <= GMM_GBUFFER_Z1))
        gmm_raise(L, "the ground's heights must be within %d", GMM_GBUFFER_Z1);
    return (float)height;
}

static int l_relief(lua_State *L) {
    lua_settop(L, 4);
    int width = gmm_check_int(L, 1, "the width", 1, MAX_SCENE_SIDE);
    int depth = gmm_check_int(L, 2, "the depth", 1, MAX_SCENE_SIDE), tiles = width * depth;
    gmm_check_list(L, 3, "the heights", tiles, tiles);
    size_t slopes = gmm_check_list(L, 4, "the slopes", 0, tiles);
    size_t size = gmm_relief_bytes(width, depth);
    gmm_relief *relief = gmm_scratch(L, 1, size);
    *relief = (gmm_relief){width, depth, 0};
    for (int i = 0; i < tiles; i++) {
        relief->tiles[i] = (gmm_slope){height_in(L, 3, i + 1), 0, 0};
        relief->highest = GMM_MAX(relief->highest, relief->tiles[i].middle);
    }
    for (size_t i = 1; i <= slopes; i++, lua_pop(L, 2)) {
        lua_rawgeti(L, 4, (lua_Integer)i);
        gmm_check_list(L, -1, "a slope", 3, 3);
        lua_rawgeti(L, -1, 1);
        gmm_slope *tile = &relief->tiles[gmm_check_int(L, -1, "a slope's tile", 0, tiles - 1)];
        *tile = (gmm_slope){tile->middle, height_in(L, -2, 2), height_in(L, -2, 3)};
        float top = tile->middle + (fabsf(tile->per_x) + fabsf(tile->per_y)) / 2;
        relief->highest = GMM_MAX(relief->highest, top);
    }
    gmm_value value = {0};
    gmm_buffer_add(&value.bytes, relief, size);
    return gmm_push_constant(L, &value, "relief");
}

/* NULL if the bytes are not a relief. */
static const gmm_relief *as_relief(const gmm_value *value) {
    const gmm_relief *relief = (const gmm_relief *)value->bytes.data;
    bool sized = value->bytes.size > sizeof *relief && relief->width > 0 && relief->depth > 0 &&
                 relief->width <= MAX_SCENE_SIDE && relief->depth <= MAX_SCENE_SIDE;
    return sized && value->bytes.size == gmm_relief_bytes(relief->width, relief->depth) ? relief
                                                                                        : NULL;
}

typedef struct {
    int low[3], high[3], value;
} voxel_box;

typedef struct {
    int density, origin[3], size[3];
    gmm_vec3 glass[GMM_VOXEL_SOLID];
    int stamp_count, box_count;
    named_stamp stamps[]; /* and then the boxes */
} volume_options;

static const gmm_field BOX[] = {
    NEAR_FIELD(voxel_box, low), NEAR_FIELD(voxel_box, high), GMM_FIELD(voxel_box, value), {0}};
static const gmm_field GRID[] = {GMM_BOUNDED_FIELD(volume_options, density, 1, 64),
                                 NEAR_FIELD(volume_options, origin),
                                 NEAR_FIELD(volume_options, size),
                                 {0}};

static bool run_volume(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const volume_options *options = call->options;
    gmm_stamp *stamps = named_stamps(call, options->stamps, options->stamp_count, err);
    if (!stamps)
        return false;
    gmm_volume head = {.density = (float)options->density};
    memcpy(head.origin, options->origin, sizeof head.origin);
    memcpy(head.size, options->size, sizeof head.size);
    memcpy(head.glass, options->glass, sizeof head.glass);
    size_t size = gmm_volume_bytes(&head);
    gmm_volume *volume = gmm_alloc(size, 1);
    *volume = head;
    const voxel_box *boxes = (const voxel_box *)(options->stamps + options->stamp_count);
    for (int i = 0; i < options->box_count; i++)
        gmm_volume_fill(volume, boxes[i].low, boxes[i].high, (uint8_t)boxes[i].value);
    for (int i = 0; i < options->stamp_count; i++)
        gmm_volume_stamp(volume, &stamps[i]);
    free(stamps);
    out->bytes = (gmm_buffer){(uint8_t *)volume, size, size};
    return true;
}

static int l_volume(lua_State *L) {
    static const gmm_kernel VOLUME = {"volume", run_volume, .keep = GMM_KEEP_SUMMARY,
                                      .bytes = true};
    lua_settop(L, 6);
    size_t count, kinds = gmm_check_list(L, 2, "the glass", 0, GMM_VOXEL_SOLID - 1);
    size_t boxes = gmm_check_list(L, 3, "the boxes", 0, MAX_ITEMS);
    size_t stamps = gmm_check_list(L, 5, "the stamps", 0, MAX_ITEMS);
    size_t size = sizeof(volume_options) + stamps * sizeof(named_stamp) + boxes * sizeof(voxel_box);
    gmm_step **inputs = gmm_check_steps(L, 4, &count);
    volume_options *options = gmm_scratch(L, 1, size);
    *options = (volume_options){.density = 1, .stamp_count = (int)stamps, .box_count = (int)boxes};
    gmm_fill(L, 1, options, GRID);
    const int *sides = options->size;
    if (sides[0] < 1 || sides[1] < 1 || sides[2] < 1 ||
        (int64_t)sides[0] * sides[1] * sides[2] > MAX_VOXELS)
        gmm_raise(L, "a volume holds from 1 to %d voxels", MAX_VOXELS);
    for (int kind = 1; kind <= (int)kinds; kind++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, kind);
        options->glass[kind] = gmm_check_vec3(L, -1, "a kind of glass");
    }
    gmm_fill_list(L, 5, "the stamps", options->stamps, sizeof(named_stamp), stamps, STAMP);
    gmm_fill_list(L, 3, "the boxes", options->stamps + stamps, sizeof(voxel_box), boxes, BOX);
    return gmm_push_step(
        L, (gmm_step_desc){&VOLUME, options, size, inputs, count, .label = luaL_checkstring(L, 6)});
}

/* NULL if the bytes are not a volume. */
static const gmm_volume *as_volume(const gmm_value *value) {
    const gmm_volume *volume = (const gmm_volume *)value->bytes.data;
    bool whole =
        value->bytes.size > sizeof *volume && value->bytes.size == gmm_volume_bytes(volume);
    return whole && volume->size[0] > 0 && volume->size[1] > 0 ? volume : NULL;
}

static int l_trace(lua_State *L) {
    lua_settop(L, 4);
    gmm_ray ray = {gmm_check_vec3(L, 2, "the ray's start"),
                   vec3_unit(gmm_check_vec3(L, 3, "the ray's direction")), 0, INFINITY};
    if (!(vec3_length(ray.direction) > 0.5F && vec3_length(ray.from) < GMM_FAR))
        gmm_raise(L, "a ray needs a direction, and a start within %d tiles", GMM_FAR);
    const gmm_volume *volume = as_volume(gmm_hold(L, gmm_check_step(L, 1)));
    if (!volume)
        gmm_raise(L, "expected a volume");
    gmm_passage passage = gmm_volume_trace(volume, ray);
    const gmm_relief *relief = as_relief(gmm_hold(L, gmm_check_step(L, 4)));
    if (relief)
        passage.stop = GMM_MIN(passage.stop, gmm_relief_trace(relief, ray));
    lua_pushnumber(L, passage.through.x);
    lua_pushnumber(L, passage.through.y);
    lua_pushnumber(L, passage.through.z);
    lua_pushnumber(L, passage.stop);
    return 4;
}

/* The first inputs are the field, the volume and the relief. In place of either of those that a
   scene lacks comes the field again. */
enum { OCCLUDER_INPUTS = 3 };

static bool occluders_of(const gmm_call *call, gmm_occluders *occluders, gmm_error *err) {
    const gmm_sprite *field = gmm_call_sprite(call, 0, err);
    if (field)
        *occluders = (gmm_occluders){as_volume(call->inputs[1]), gmm_field_of(field),
                                     as_relief(call->inputs[2]), NULL, 0};
    return field;
}

static const gmm_field PANE[] = {
    GMM_FIELD(gmm_pane, min), GMM_FIELD(gmm_pane, max), GMM_FIELD(gmm_pane, passes), {0}};

enum { PLANE_BYTES = GMM_LAMP_TEXELS * sizeof(uint32_t) };

typedef struct {
    gmm_lamp lamp;
    int pane_count;
    gmm_pane panes[];
} lamp_options;

static bool run_lamp_map(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const lamp_options *options = call->options;
    gmm_occluders occluders;
    if (!occluders_of(call, &occluders, err))
        return false;
    occluders.panes = options->panes;
    occluders.pane_count = options->pane_count;
    uint32_t *texels = gmm_alloc(GMM_LAMP_PLANES, PLANE_BYTES);
    size_t planes = gmm_lamp_map_trace(texels, &occluders, &options->lamp, call->pool);
    size_t size = planes * PLANE_BYTES;
    out->bytes = (gmm_buffer){gmm_realloc(texels, planes, PLANE_BYTES), size, size};
    return true;
}

/* Each lamp is a step, so that every hour shares its map. One that moves is not worth storing. */
static int l_lamp_map(lua_State *L) {
    static const gmm_kernel STILL = {"lamp map", run_lamp_map, .bytes = true, .costly = true};
    static const gmm_kernel MOVING = {"carried lamp map", run_lamp_map, .keep = GMM_KEEP_SUMMARY,
                                      .bytes = true};
    static const gmm_field LAMP[] = {GMM_FIELD(gmm_lamp, at),
                                     GMM_BOUNDED_FIELD(gmm_lamp, radius, 0.01, GMM_FAR),
                                     GMM_BOUNDED_FIELD(gmm_lamp, fixture, 0, GMM_FAR),
                                     GMM_FIELD(gmm_lamp, tinted),
                                     {0}};
    lua_settop(L, 4);
    gmm_check_list(L, 1, "the inputs", OCCLUDER_INPUTS, OCCLUDER_INPUTS);
    size_t count;
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    size_t panes = gmm_check_list(L, 3, "the panes", 0, MAX_ITEMS);
    size_t size = sizeof(lamp_options) + panes * sizeof(gmm_pane);
    lamp_options *options = gmm_scratch(L, 1, size);
    *options = (lamp_options){.lamp.radius = 1, .pane_count = (int)panes};
    gmm_fill(L, 2, &options->lamp, LAMP);
    gmm_fill_list(L, 3, "the panes", options->panes, sizeof(gmm_pane), panes, PANE);
    return gmm_push_step(L, (gmm_step_desc){lua_toboolean(L, 4) ? &MOVING : &STILL, options, size,
                                            inputs, .input_count = count});
}

typedef struct {
    gmm_frame_options frame;
    int pane_count;
    gmm_lit_lamp lamps[]; /* and then the figures, and the panes */
} frame_options;

static const gmm_sprite *gbuffer_input(const gmm_call *call, size_t index, gmm_error *err) {
    const gmm_view *view = &((const frame_options *)call->options)->frame.view;
    const gmm_sprite *sprite = &call->inputs[index]->sprite;
    if (sprite->info.layer_count >= GMM_ORM && sprite->info.width == view->width &&
        sprite->info.height == view->height)
        return sprite;
    gmm_error_set(err, "expected a G-buffer of the view's size");
    return NULL;
}

/* After the occluders come the G-buffer, the ghosts' or else that again, a map for each lamp, and
   the walkers' stamps. */
enum { SOLID_INPUT = OCCLUDER_INPUTS, GHOSTS_INPUT, MAP_INPUTS };

static bool find_lamp_maps(gmm_lamp_map *maps, int count, const gmm_call *call, gmm_error *err) {
    for (int i = 0; i < count; i++) {
        const gmm_buffer *map = &call->inputs[MAP_INPUTS + i]->bytes;
        size_t planes = map->size / PLANE_BYTES;
        if (map->size % PLANE_BYTES || planes < GMM_LAMP_TINTS || planes > GMM_LAMP_PLANES)
            return gmm_fail(err, "expected a map for each lamp");
        maps[i] = (gmm_lamp_map){(const uint32_t *)map->data, (int)planes};
    }
    return true;
}

static bool place_bodies(gmm_body *bodies, const gmm_frame_desc *desc, const gmm_call *call,
                         gmm_error *err) {
    for (int i = 0; i < desc->options->figure_count; i++) {
        gmm_figure figure = desc->figures[i];
        const gmm_sprite *stamp = figure.stamp ? named_sprite(call, figure.stamp, err) : NULL;
        if (figure.stamp && !stamp)
            return false;
        bodies[i] = gmm_body_place(stamp, figure.at, figure.height);
    }
    return true;
}

static bool run_frame(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const frame_options *options = call->options;
    const gmm_frame_options *frame = &options->frame;
    gmm_lamp_map *maps = GMM_NEW(gmm_lamp_map, frame->lamp_count + 1);
    gmm_body *bodies = GMM_NEW(gmm_body, frame->figure_count + 1);
    gmm_frame_desc desc = {frame,
                           .solid = gbuffer_input(call, SOLID_INPUT, err),
                           .lamps = options->lamps,
                           .lamp_maps = maps,
                           .figures = (const gmm_figure *)(options->lamps + frame->lamp_count),
                           .bodies = bodies};
    if (desc.solid && frame->ghosted)
        desc.ghosts = gbuffer_input(call, GHOSTS_INPUT, err);
    bool ok = desc.solid && (!frame->ghosted || desc.ghosts) &&
              find_lamp_maps(maps, frame->lamp_count, call, err) &&
              place_bodies(bodies, &desc, call, err) && occluders_of(call, &desc.occluders, err);
    desc.occluders.panes = (const gmm_pane *)(desc.figures + frame->figure_count);
    desc.occluders.pane_count = options->pane_count;
    ok = ok && gmm_frame_render(&out->sprite, &desc, call->pool, err);
    free(maps);
    free(bodies);
    return ok;
}

static const gmm_field MOMENT[] = {GMM_FIELD(gmm_moment, to_sun),
                                   GMM_FIELD(gmm_moment, sun),
                                   GMM_FIELD(gmm_moment, sky),
                                   GMM_FIELD(gmm_moment, ground),
                                   GMM_FIELD(gmm_moment, pane),
                                   GMM_FIELD(gmm_moment, pane_glow),
                                   GMM_FIELD(gmm_moment, fog_color),
                                   GMM_FIELD(gmm_moment, backdrop),
                                   GMM_BOUNDED_FIELD(gmm_moment, sun_texels, 1, 64),
                                   NEAR_FIELD(gmm_moment, emissive),
                                   NEAR_FIELD(gmm_moment, diffuse),
                                   NEAR_FIELD(gmm_moment, specular),
                                   NEAR_FIELD(gmm_moment, shafts),
                                   NEAR_FIELD(gmm_moment, fog),
                                   NEAR_FIELD(gmm_moment, mist),
                                   NEAR_FIELD(gmm_moment, clouds),
                                   NEAR_FIELD(gmm_moment, meadow),
                                   NEAR_FIELD(gmm_moment, rain),
                                   NEAR_FIELD(gmm_moment, seconds),
                                   NEAR_FIELD(gmm_moment, saturation),
                                   NEAR_FIELD(gmm_moment, bloom),
                                   NEAR_FIELD(gmm_moment, vignette),
                                   NEAR_FIELD(gmm_moment, whiten),
                                   {0}};
static const gmm_field LIT_LAMP[] = {GMM_FIELD(gmm_lit_lamp, at),
                                     GMM_FIELD(gmm_lit_lamp, color),
                                     GMM_BOUNDED_FIELD(gmm_lit_lamp, radius, 0.01, GMM_FAR),
                                     GMM_FIELD(gmm_lit_lamp, beam),
                                     GMM_BOUNDED_FIELD(gmm_lit_lamp, carrier, 0, MAX_FIGURES),
                                     GMM_FIELD(gmm_lit_lamp, diffuse),
                                     {0}};
static const gmm_field FIGURE[] = {
    GMM_FIELD(gmm_figure, at), NEAR_FIELD(gmm_figure, height), GMM_FIELD(gmm_figure, stamp), {0}};

static gmm_moment check_moment(lua_State *L, int table) {
    gmm_moment moment = {.sun_texels = 1};
    gmm_fill(L, table, &moment, MOMENT);
    if (!(moment.to_sun.z > 0.01F && moment.to_sun.z < 0.999F &&
          fabsf(vec3_length(moment.to_sun) - 1) < 1e-4F))
        gmm_raise(L, "to_sun must be a unit vector between the horizon and the zenith");
    return moment;
}

static int l_frame(lua_State *L) {
    static const gmm_kernel FRAME = {"light", run_frame, .keep = GMM_KEEP_SUMMARY};
    lua_settop(L, 8);
    size_t count, lamps = gmm_check_list(L, 5, "the lamps", 0, MAX_LAMPS);
    size_t walkers = gmm_check_list(L, 6, "the walkers", 0, MAX_FIGURES);
    size_t panes = gmm_check_list(L, 7, "the panes", 0, MAX_ITEMS);
    size_t size = sizeof(frame_options) + lamps * sizeof(gmm_lit_lamp) +
                  walkers * sizeof(gmm_figure) + panes * sizeof(gmm_pane);
    gmm_check_list(L, 1, "the inputs", MAP_INPUTS + lamps, MAP_INPUTS + lamps + walkers);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    frame_options *options = gmm_scratch(L, 1, size);
    *options =
        (frame_options){{check_view(L, 2), check_moment(L, 3), gmm_check_vec3(L, 4, "the room"),
                         lua_toboolean(L, 8), inputs[GHOSTS_INPUT] != inputs[SOLID_INPUT],
                         (int)lamps, (int)walkers},
                        (int)panes};
    gmm_figure *figures = (gmm_figure *)(options->lamps + lamps);
    gmm_fill_list(L, 5, "the lamps", options->lamps, sizeof(gmm_lit_lamp), lamps, LIT_LAMP);
    gmm_fill_list(L, 6, "the walkers", figures, sizeof(gmm_figure), walkers, FIGURE);
    gmm_fill_list(L, 7, "the panes", figures + walkers, sizeof(gmm_pane), panes, PANE);
    return gmm_push_step(L, (gmm_step_desc){&FRAME, options, size, inputs, .input_count = count});
}

int gmm_open_light(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"gbuffer", l_gbuffer},   {"field", l_field}, {"volume", l_volume}, {"trace", l_trace},
        {"lamp_map", l_lamp_map}, {"frame", l_frame}, {"relief", l_relief}, {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
