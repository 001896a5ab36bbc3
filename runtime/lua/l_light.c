/* The steps that compose and light scenes. */
#include "light/frame.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/occluders.h"

enum { MAX_VIEW_SIDE = 4096, MAX_LAMPS = 4096, MAX_FIGURES = 1024 };

static const gmm_field VIEW[] = {GMM_BOUNDED_FIELD(gmm_view, width, 1, MAX_VIEW_SIDE),
                                 GMM_BOUNDED_FIELD(gmm_view, height, 1, MAX_VIEW_SIDE),
                                 GMM_NEAR_FIELD(gmm_view, right),
                                 GMM_NEAR_FIELD(gmm_view, down),
                                 GMM_NEAR_FIELD(gmm_view, corner),
                                 GMM_NEAR_FIELD(gmm_view, rise),
                                 {0}};

static gmm_view check_view(lua_State *L, int table) {
    gmm_view view = {.width = 1, .height = 1};
    gmm_fill(L, table, &view, VIEW);
    gmm_vec3 eye = gmm_view_invert(&view).eye;
    if (!(eye.x >= 0 && eye.y >= 0 && eye.x + eye.y < 100))
        gmm_raise(L, "a scene's camera must look down from the +x and +y sides");
    return view;
}

typedef struct {
    int sprite, x, y, surface, cut;
    float z, rim;
} named_draw;

static const char *const SURFACES[] = {"walker", "window", "ground", "object", NULL};
static const char *const CUTS[] = {"never", "whole", "before_focus", NULL};

static const gmm_field DRAW[] = {
    GMM_FIELD(named_draw, sprite),           GMM_NEAR_FIELD(named_draw, x),
    GMM_NEAR_FIELD(named_draw, y),           GMM_CHOICE_FIELD(named_draw, surface, SURFACES),
    GMM_CHOICE_FIELD(named_draw, cut, CUTS), GMM_NEAR_FIELD(named_draw, z),
    GMM_NEAR_FIELD(named_draw, rim),         {0}};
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
        draws[i] = (gmm_draw){gmm_named_sprite(call, d.sprite, err), d.x,   d.y,  d.z,
                              GMM_SURFACE_WALKER + d.surface,        d.cut, d.rim};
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
    size_t count, draws = gmm_check_list(L, 3, "the draws", 0, GMM_SCENE_ITEMS);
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
enum { SOLID_INPUT = GMM_OCCLUDER_INPUTS, GHOSTS_INPUT, MAP_INPUTS };

static bool find_lamp_maps(gmm_lamp_map *maps, int count, const gmm_call *call, gmm_error *err) {
    for (int i = 0; i < count; i++) {
        const gmm_buffer *map = &call->inputs[MAP_INPUTS + i]->bytes;
        size_t planes = map->size / GMM_LAMP_PLANE_BYTES;
        if (map->size % GMM_LAMP_PLANE_BYTES || planes < GMM_LAMP_TINTS || planes > GMM_LAMP_PLANES)
            return gmm_fail(err, "expected a map for each lamp");
        maps[i] = (gmm_lamp_map){(const uint32_t *)map->data, (int)planes};
    }
    return true;
}

static bool place_bodies(gmm_body *bodies, const gmm_frame_desc *desc, const gmm_call *call,
                         gmm_error *err) {
    for (int i = 0; i < desc->options->figure_count; i++) {
        gmm_figure figure = desc->figures[i];
        const gmm_sprite *stamp = figure.stamp ? gmm_named_sprite(call, figure.stamp, err) : NULL;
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
              place_bodies(bodies, &desc, call, err) &&
              gmm_occluders_of(call, &desc.occluders, err);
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
                                   GMM_NEAR_FIELD(gmm_moment, emissive),
                                   GMM_NEAR_FIELD(gmm_moment, diffuse),
                                   GMM_NEAR_FIELD(gmm_moment, specular),
                                   GMM_NEAR_FIELD(gmm_moment, shafts),
                                   GMM_NEAR_FIELD(gmm_moment, fog),
                                   GMM_NEAR_FIELD(gmm_moment, mist),
                                   GMM_NEAR_FIELD(gmm_moment, clouds),
                                   GMM_NEAR_FIELD(gmm_moment, meadow),
                                   GMM_NEAR_FIELD(gmm_moment, rain),
                                   GMM_NEAR_FIELD(gmm_moment, seconds),
                                   GMM_NEAR_FIELD(gmm_moment, saturation),
                                   GMM_NEAR_FIELD(gmm_moment, bloom),
                                   GMM_NEAR_FIELD(gmm_moment, vignette),
                                   GMM_NEAR_FIELD(gmm_moment, whiten),
                                   {0}};
static const gmm_field LIT_LAMP[] = {GMM_FIELD(gmm_lit_lamp, at),
                                     GMM_FIELD(gmm_lit_lamp, color),
                                     GMM_BOUNDED_FIELD(gmm_lit_lamp, radius, 0.01, GMM_FAR),
                                     GMM_FIELD(gmm_lit_lamp, beam),
                                     GMM_BOUNDED_FIELD(gmm_lit_lamp, carrier, 0, MAX_FIGURES),
                                     GMM_FIELD(gmm_lit_lamp, diffuse),
                                     {0}};
static const gmm_field FIGURE[] = {GMM_FIELD(gmm_figure, at),
                                   GMM_NEAR_FIELD(gmm_figure, height),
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
    lua_settop(L, 8);
    size_t count, lamps = gmm_check_list(L, 5, "the lamps", 0, MAX_LAMPS);
    size_t walkers = gmm_check_list(L, 6, "the walkers", 0, MAX_FIGURES);
    size_t panes = gmm_check_list(L, 7, "the panes", 0, GMM_SCENE_ITEMS);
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
    gmm_fill_list(L, 7, "the panes", figures + walkers, sizeof(gmm_pane), panes, GMM_PANE_FIELDS);
    return gmm_push_step(L, (gmm_step_desc){&FRAME, options, size, inputs, .input_count = count});
}

int gmm_open_light(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"gbuffer", l_gbuffer}, {"frame", l_frame}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    gmm_add_occluders(L);
    return 1;
}
