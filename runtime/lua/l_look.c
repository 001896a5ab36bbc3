/* A bake's camera, light and finish, as one value for a whole set. */
#include <string.h>

#include "lua/look.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "media/decode.h"
#include "pixel/ramps.h"

static const char *const STYLES[] = {"plain", "hd", "pixel", NULL};
static const char *const CURVES[] = {"clip", "soft", "film", NULL};
static const char *const SIDES[] = {"inside", "outside", NULL};

static const gmm_field CAMERA[] = {GMM_BOUNDED_FIELD(gmm_camera, right, -1e4, 1e4),
                                   GMM_BOUNDED_FIELD(gmm_camera, down, -1e4, 1e4),
                                   GMM_BOUNDED_FIELD(gmm_camera, rise, 0, 1e4),
                                   {0}};

static const gmm_field LOOK[] = {GMM_CHOICE_FIELD(gmm_bake_desc, style, STYLES),
                                 GMM_BOUNDED_FIELD(gmm_bake_desc, rays, 16, 1024),
                                 GMM_BOUNDED_FIELD(gmm_bake_desc, reach, 1e-4, 1e4),
                                 GMM_FIELD(gmm_bake_desc, ground),
                                 GMM_FIELD(gmm_bake_desc, antialias),
                                 GMM_BOUNDED_FIELD(gmm_bake_desc, outline, 0, 1),
                                 {0}};

static const gmm_field HD[] = {GMM_BOUNDED_FIELD(gmm_bake_desc, outline_width, 0, 1), {0}};

static const gmm_field PIXEL[] = {GMM_BOUNDED_FIELD(gmm_pixel_look, shades, 1, GMM_MAX_SHADES),
                                  GMM_BOUNDED_FIELD(gmm_pixel_look, hue_shift, 0, 10),
                                  GMM_BOUNDED_FIELD(gmm_pixel_look, dither, 0, 1),
                                  GMM_FIELD(gmm_pixel_look, outline_color),
                                  GMM_NAMED_FIELD(gmm_pixel_look, outside, "outline_side", SIDES),
                                  GMM_FIELD(gmm_pixel_look, depth_lines),
                                  GMM_FIELD(gmm_pixel_look, crease_lines),
                                  GMM_FIELD(gmm_pixel_look, part_lines),
                                  GMM_FIELD(gmm_pixel_look, details),
                                  GMM_FIELD(gmm_pixel_look, tidy),
                                  GMM_FIELD(gmm_pixel_look, ramp_layer),
                                  {0}};

static const gmm_field LAMP[] = {GMM_FIELD(gmm_lamp, toward),
                                 GMM_FIELD(gmm_lamp, color),
                                 GMM_BOUNDED_FIELD(gmm_lamp, size, 0, 2),
                                 {0}};

static const gmm_field LIGHTS[] = {GMM_FIELD(gmm_lights, above),
                                   GMM_FIELD(gmm_lights, horizon),
                                   GMM_FIELD(gmm_lights, below),
                                   GMM_BOUNDED_FIELD(gmm_lights, gain, 0, 1e3),
                                   GMM_CHOICE_FIELD(gmm_lights, curve, CURVES),
                                   {0}};

const gmm_sky *gmm_sky_in(const gmm_value *value, gmm_error *err) {
    bool whole = value->bytes.size == sizeof(gmm_sky) || gmm_fail(err, "this is not a sky");
    return whole ? (const gmm_sky *)value->bytes.data : NULL;
}

static const gmm_sky *check_sky(lua_State *L, int index) {
    gmm_error err;
    const gmm_sky *sky = gmm_sky_in(gmm_hold(L, gmm_check_step(L, index)), &err);
    luaL_argcheck(L, sky, index, "not a sky");
    return sky;
}

static void fill_lights(lua_State *L, int index, int sky_index, gmm_lights *lights) {
    luaL_checktype(L, index, LUA_TTABLE);
    gmm_fill(L, index, lights, LIGHTS);
    lua_getfield(L, index, "lamps");
    gmm_fill_list(L, lua_gettop(L), "the lamps", lights->lamps, sizeof(gmm_lamp), GMM_LAMPS, LAMP);
    for (gmm_lamp *lamp = lights->lamps; lamp < lights->lamps + GMM_LAMPS; lamp++) {
        luaL_argcheck(L, vec3_length(lamp->toward) > 1e-6F, index, "a lamp has no direction");
        lamp->toward = vec3_unit(lamp->toward);
    }
    lights->pictured = !lua_isnil(L, sky_index);
    const gmm_sky *sky = lights->pictured ? check_sky(L, sky_index) : NULL;
    for (int i = 0; sky && i < GMM_SKY_TERMS; i++)
        lights->picture[i] = sky->light[i];
}

/* compile(fields, toon, palette, lights, sky) */
static int l_compile(lua_State *L) {
    lua_settop(L, 5);
    gmm_bake_desc desc = {
        .rays = 16,
        .reach = 1,
        .pixel.shades = 1,
        .toon_count = (int)gmm_check_list(L, 2, "toon", 0, GMM_MAX_TOON_STEPS),
        .palette_count = (int)gmm_check_list(L, 3, "palette", 0, GMM_MAX_PALETTE),
    };
    gmm_fill(L, 1, &desc, LOOK);
    gmm_fill(L, 1, &desc.camera, CAMERA);
    luaL_argcheck(L,
                  vec3_length(gmm_camera_x(&desc.camera)) > 1e-3F &&
                      vec3_length(gmm_camera_y(&desc.camera)) > 1e-6F,
                  1, "not a camera");
    if (desc.style == GMM_STYLE_HD)
        gmm_fill(L, 1, &desc, HD);
    if (desc.style == GMM_STYLE_PIXEL)
        gmm_fill(L, 1, &desc.pixel, PIXEL);
    fill_lights(L, 4, 5, &desc.lights);
    gmm_check_numbers(L, 2, "toon", desc.toon_count, 0, 2, desc.toon);
    for (int i = 0; i < desc.palette_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 3, i + 1);
        desc.palette[i] = gmm_check_color(L, -1, "a palette entry");
    }
    *(gmm_bake_desc *)gmm_scratch(L, 1, sizeof desc) = desc;
    luaL_setmetatable(L, "gmm.Look");
    return 1;
}

typedef struct {
    float degrees, gain;
} sky_options;

static bool run_sky(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const sky_options *options = call->options;
    const gmm_value *given = call->inputs[0];
    gmm_picture_file file = {given->bytes.data, given->bytes.size, NULL};
    gmm_sprite decoded = {0};
    bool drawn = given->sprite.info.layer_count > 0, rgbe = !drawn && gmm_is_hdr(&file);
    if (!drawn && file.size >= 4 && memcmp(file.bytes, "v/1\1", 4) == 0)
        return gmm_fail(err, "gmm does not read OpenEXR; save the sky as Radiance .hdr");
    bool ok = drawn || (rgbe ? gmm_hdr_decode : gmm_decode)(&decoded, &file, err);
    if (ok) {
        gmm_image panorama = gmm_sprite_layer(drawn ? &given->sprite : &decoded, 0);
        gmm_sky *sky = GMM_NEW(gmm_sky, 1);
        gmm_sky_make(sky, &panorama, rgbe, options->degrees, options->gain);
        gmm_buffer_add(&out->bytes, sky, sizeof *sky);
        free(sky);
    }
    gmm_sprite_free(&decoded);
    return ok;
}

/* sky(picture or file, degrees, gain) */
static int l_sky(lua_State *L) {
    static const gmm_kernel SKY = {"sky", run_sky, .bytes = true};
    sky_options options = {(float)gmm_check_number(L, 2, "the turn", -360, 360),
                           (float)gmm_check_number(L, 3, "the gain", 0, 1e3)};
    gmm_step *picture = gmm_check_step(L, 1);
    return gmm_push_step(
        L, (gmm_step_desc){&SKY, &options, sizeof options, &picture, .input_count = 1});
}

static int l_sun_of(lua_State *L) {
    return gmm_push_record(L, &check_sky(L, 1)->sun, LAMP);
}

/* ramp(look, color) */
static int l_ramp(lua_State *L) {
    gmm_pixel base = gmm_check_color(L, 2, "the colour");
    gmm_ramps *ramps = gmm_ramps_new(NULL, gmm_check_look(L, 1));
    gmm_ramp ramp = gmm_ramp_make(ramps, base, 0);
    gmm_ramps_free(ramps);
    lua_newtable(L);
    for (int i = 0; i < ramp.count; i++) {
        char text[8];
        snprintf(text, sizeof text, "#%02x%02x%02x", ramp.shades[i].r, ramp.shades[i].g,
                 ramp.shades[i].b);
        lua_pushstring(L, text);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int gmm_open_look(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"compile", l_compile},
                                         {"sky", l_sky},
                                         {"sun_of", l_sun_of},
                                         {"ramp", l_ramp},
                                         {NULL, NULL}};
    luaL_newmetatable(L, "gmm.Look");
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
