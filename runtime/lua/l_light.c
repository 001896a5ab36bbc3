/* The steps that compose and light scenes. */
#include <string.h>

#include "light/frame.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

enum { MAX_ITEMS = 1 << 20, MAX_VIEW_SIDE = 4096, MAX_VOXELS = 1 << 26 };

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
    gmm_focus foci[GMM_MAX_FIGURES];
    named_draw draws[];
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
    gmm_gbuffer_desc desc = {options->view,       options->ghosts, draws,
                             options->draw_count, options->foci,   options->focus_count};
    ok = ok && gmm_gbuffer_compose(&out->sprite, &desc, err);
    free(draws);
    return ok;
}

static int l_gbuffer(lua_State *L) {
    static const gmm_kernel GBUFFER = {"gbuffer", run_gbuffer, .keep = GMM_KEEP_SUMMARY};
    lua_settop(L, 6);
    size_t count, draws = gmm_check_list(L, 3, "the draws", 0, MAX_ITEMS);
    size_t size = sizeof(gbuffer_options) + draws * sizeof(named_draw);
    gmm_step **inputs = gmm_check_steps(L, 2, &count);
    gbuffer_options *options = gmm_scratch(L, 1, size);
    *options = (gbuffer_options){check_view(L, 1), lua_toboolean(L, 5), .draw_count = (int)draws};
    gmm_fill_list(L, 3, "the draws", options->draws, sizeof(named_draw), draws, DRAW);
    options->focus_count =
        gmm_fill_list(L, 4, "the foci", options->foci, sizeof(gmm_focus), GMM_MAX_FIGURES, FOCUS);
    return gmm_push_step(L, (gmm_step_desc){&GBUFFER, options, size, inputs, count,
                                            .label = luaL_checkstring(L, 6)});
}

typedef struct {
    int sprite;
    gmm_vec3 at;
} named_stamp;

static const gmm_field STAMP[] = {GMM_FIELD(named_stamp, sprite), GMM_FIELD(named_stamp, at), {0}};

/* The caller frees them. NULL on failure. */
static gmm_stamp *named_stamps(const gmm_call *call, const named_stamp *named, int count,
                               gmm_error *err) {
    gmm_stamp *stamps = GMM_NEW(gmm_stamp, count);
    for (int i = 0; i < count; i++) {
        stamps[i].at = named[i].at;
        stamps[i].sprite = named_sprite(call, named[i].sprite, err);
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
    lua_settop(L, 6);
    size_t count, stamps = gmm_check_list(L, 4, "the stamps", 0, MAX_ITEMS);
    size_t size = sizeof(field_options) + stamps * sizeof(named_stamp);
    gmm_step **inputs = gmm_check_steps(L, 3, &count);
    field_options *options = gmm_scratch(L, 1, size);
    *options = (field_options){{gmm_check_int(L, 1, "the width", 1, 256),
                                gmm_check_int(L, 2, "the depth", 1, 256),
                                gmm_check_int(L, 6, "the levels", 1, GMM_FIELD_LEVELS)},
                               (int)stamps};
    gmm_fill_list(L, 4, "the stamps", options->stamps, sizeof(named_stamp), stamps, STAMP);
    return gmm_push_step(
        L, (gmm_step_desc){&FIELD, options, size, inputs, count, .label = luaL_checkstring(L, 5)});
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
    lua_settop(L, 3);
    gmm_ray ray = {gmm_check_vec3(L, 2, "the ray's start"),
                   vec3_unit(gmm_check_vec3(L, 3, "the ray's direction")), 0, INFINITY};
    if (!(vec3_length(ray.direction) > 0.5F && vec3_length(ray.from) < GMM_FAR))
        gmm_raise(L, "a ray needs a direction, and a start within %d tiles", GMM_FAR);
    const gmm_volume *volume = as_volume(gmm_hold(L, gmm_check_step(L, 1)));
    if (!volume)
        gmm_raise(L, "expected a volume");
    gmm_passage passage = gmm_volume_trace(volume, ray);
    lua_pushnumber(L, passage.through.x);
    lua_pushnumber(L, passage.through.y);
    lua_pushnumber(L, passage.through.z);
    lua_pushnumber(L, passage.stop);
    return 4;
}

/* The first input is the field, and the second is the volume or, outdoors, the field again. */
static bool occluders_of(const gmm_call *call, gmm_occluders *occluders, gmm_error *err) {
    const gmm_sprite *field = gmm_call_sprite(call, 0, err);
    if (field)
        *occluders = (gmm_occluders){as_volume(call->inputs[1]), .field = gmm_field_of(field)};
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
    lua_settop(L, 5);
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    size_t panes = gmm_check_list(L, 4, "the panes", 0, MAX_ITEMS);
    size_t size = sizeof(lamp_options) + panes * sizeof(gmm_pane);
    lamp_options *options = gmm_scratch(L, 1, size);
    *options = (lamp_options){.lamp.radius = 1, .pane_count = (int)panes};
    gmm_fill(L, 3, &options->lamp, LAMP);
    gmm_fill_list(L, 4, "the panes", options->panes, sizeof(gmm_pane), panes, PANE);
    return gmm_push_step(L, (gmm_step_desc){lua_toboolean(L, 5) ? &MOVING : &STILL, options, size,
                                            inputs, .input_count = GMM_COUNT(inputs)});
}

static const gmm_sprite *gbuffer_input(const gmm_call *call, size_t index, gmm_error *err) {
    const gmm_view *view = &((const gmm_frame_options *)call->options)->view;
    const gmm_sprite *sprite = &call->inputs[index]->sprite;
    if (sprite->info.layer_count == GMM_GBUFFER_LAYERS && sprite->info.width == view->width &&
        sprite->info.height == view->height)
        return sprite;
    gmm_error_set(err, "expected a G-buffer of the view's size");
    return NULL;
}

/* After the field and the volume come the G-buffer, the ghosts' or else that again, a map for each
   lamp, and the walkers' stamps. */
enum { SOLID_INPUT = 2, GHOSTS_INPUT, MAP_INPUTS };

static bool find_lamp_maps(gmm_frame_desc *desc, const gmm_call *call, gmm_error *err) {
    for (int i = 0; i < desc->options->lamp_count; i++) {
        const gmm_buffer *map = &call->inputs[MAP_INPUTS + i]->bytes;
        size_t planes = map->size / PLANE_BYTES;
        if (map->size % PLANE_BYTES || planes < GMM_LAMP_TINTS || planes > GMM_LAMP_PLANES)
            return gmm_fail(err, "expected a map for each lamp");
        desc->lamp_maps[i] = (gmm_lamp_map){(const uint32_t *)map->data, (int)planes};
    }
    return true;
}

static bool place_bodies(gmm_frame_desc *desc, const gmm_call *call, gmm_error *err) {
    for (int i = 0; i < desc->options->figure_count; i++) {
        gmm_figure figure = desc->options->figures[i];
        const gmm_sprite *stamp = figure.stamp ? named_sprite(call, figure.stamp, err) : NULL;
        if (figure.stamp && !stamp)
            return false;
        desc->bodies[i] = gmm_body_place(stamp, figure.x, figure.y, figure.height);
    }
    return true;
}

static bool run_frame(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_frame_desc desc = {.options = call->options,
                           .solid = gbuffer_input(call, SOLID_INPUT, err)};
    if (desc.solid && desc.options->ghosted)
        desc.ghosts = gbuffer_input(call, GHOSTS_INPUT, err);
    if (!desc.solid || (desc.options->ghosted && !desc.ghosts) ||
        !find_lamp_maps(&desc, call, err) || !place_bodies(&desc, call, err) ||
        !occluders_of(call, &desc.occluders, err))
        return false;
    desc.occluders.panes = desc.options->panes;
    desc.occluders.pane_count = desc.options->pane_count;
    return gmm_frame_render(&out->sprite, &desc, call->pool, err);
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
                                     GMM_BOUNDED_FIELD(gmm_lit_lamp, carrier, 0, GMM_MAX_FIGURES),
                                     GMM_FIELD(gmm_lit_lamp, diffuse),
                                     {0}};
static const gmm_field FIGURE[] = {NEAR_FIELD(gmm_figure, x),
                                   NEAR_FIELD(gmm_figure, y),
                                   NEAR_FIELD(gmm_figure, height),
                                   GMM_FIELD(gmm_figure, stamp),
                                   {0}};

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
    lua_settop(L, 7);
    size_t count, panes = gmm_check_list(L, 7, "the panes", 0, MAX_ITEMS);
    size_t size = sizeof(gmm_frame_options) + panes * sizeof(gmm_pane);
    size_t lamps = gmm_check_list(L, 5, "the lamps", 0, GMM_MAX_LAMPS);
    gmm_check_list(L, 1, "the inputs", MAP_INPUTS + lamps, MAP_INPUTS + lamps + GMM_MAX_FIGURES);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    gmm_frame_options *options = gmm_scratch(L, 1, size);
    *options = (gmm_frame_options){check_view(L, 2), check_moment(L, 3),
                                   .room = gmm_check_vec3(L, 4, "the room"),
                                   .ghosted = inputs[GHOSTS_INPUT] != inputs[SOLID_INPUT]};
    options->lamp_count = gmm_fill_list(L, 5, "the lamps", options->lamps, sizeof(gmm_lit_lamp),
                                        GMM_MAX_LAMPS, LIT_LAMP);
    options->figure_count = gmm_fill_list(L, 6, "the walkers", options->figures, sizeof(gmm_figure),
                                          GMM_MAX_FIGURES, FIGURE);
    options->pane_count =
        gmm_fill_list(L, 7, "the panes", options->panes, sizeof(gmm_pane), panes, PANE);
    return gmm_push_step(L, (gmm_step_desc){&FRAME, options, size, inputs, .input_count = count});
}

int gmm_open_light(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"gbuffer", l_gbuffer},   {"field", l_field}, {"volume", l_volume}, {"trace", l_trace},
        {"lamp_map", l_lamp_map}, {"frame", l_frame}, {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
