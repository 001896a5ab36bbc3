/* The steps that find what stops light in a scene: field, relief, volume and lamp maps. */
#include <string.h>

#include "lua/occluders.h"

enum { MAX_VOXELS = 1 << 26 };
enum { MAX_SCENE_SIDE = 1024, MAX_FIELD_SIDE = GMM_IMAGE_MAX_SIDE / GMM_FIELD_TEXELS };

const gmm_sprite *gmm_named_sprite(const gmm_call *call, int number, gmm_error *err) {
    if (number >= 1 && (size_t)number <= call->input_count)
        return gmm_call_sprite(call, (size_t)number - 1, err);
    gmm_error_set(err, "there is no sprite %d", number);
    return NULL;
}

typedef struct {
    int sprite;
    gmm_vec3 at;
    float ground;
} named_stamp;

static const gmm_field STAMP[] = {GMM_FIELD(named_stamp, sprite),
                                  GMM_FIELD(named_stamp, at),
                                  GMM_NEAR_FIELD(named_stamp, ground),
                                  {0}};

/* The caller frees them. NULL on failure. */
static gmm_stamp *named_stamps(const gmm_call *call, const named_stamp *named, int count,
                               gmm_error *err) {
    gmm_stamp *stamps = GMM_NEW(gmm_stamp, count);
    for (int i = 0; i < count; i++) {
        stamps[i] =
            (gmm_stamp){gmm_named_sprite(call, named[i].sprite, err), named[i].at, named[i].ground};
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
    size_t count, stamps = gmm_check_list(L, 3, "the stamps", 0, GMM_SCENE_ITEMS);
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

static const gmm_field BOX[] = {GMM_NEAR_FIELD(voxel_box, low),
                                GMM_NEAR_FIELD(voxel_box, high),
                                GMM_FIELD(voxel_box, value),
                                {0}};
static const gmm_field GRID[] = {GMM_BOUNDED_FIELD(volume_options, density, 1, 64),
                                 GMM_NEAR_FIELD(volume_options, origin),
                                 GMM_NEAR_FIELD(volume_options, size),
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
    size_t boxes = gmm_check_list(L, 3, "the boxes", 0, GMM_SCENE_ITEMS);
    size_t stamps = gmm_check_list(L, 5, "the stamps", 0, GMM_SCENE_ITEMS);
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

bool gmm_occluders_of(const gmm_call *call, gmm_occluders *occluders, gmm_error *err) {
    const gmm_sprite *field = gmm_call_sprite(call, 0, err);
    if (field)
        *occluders = (gmm_occluders){as_volume(call->inputs[1]), gmm_field_of(field),
                                     as_relief(call->inputs[2]), NULL, 0};
    return field;
}

const gmm_field GMM_PANE_FIELDS[] = {
    GMM_FIELD(gmm_pane, min), GMM_FIELD(gmm_pane, max), GMM_FIELD(gmm_pane, passes), {0}};

typedef struct {
    gmm_lamp lamp;
    int pane_count;
    gmm_pane panes[];
} lamp_options;

static bool run_lamp_map(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const lamp_options *options = call->options;
    gmm_occluders occluders;
    if (!gmm_occluders_of(call, &occluders, err))
        return false;
    occluders.panes = options->panes;
    occluders.pane_count = options->pane_count;
    uint32_t *texels = gmm_alloc(GMM_LAMP_PLANES, GMM_LAMP_PLANE_BYTES);
    size_t planes = gmm_lamp_map_trace(texels, &occluders, &options->lamp, call->pool);
    size_t size = planes * GMM_LAMP_PLANE_BYTES;
    out->bytes = (gmm_buffer){gmm_realloc(texels, planes, GMM_LAMP_PLANE_BYTES), size, size};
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
    gmm_check_list(L, 1, "the inputs", GMM_OCCLUDER_INPUTS, GMM_OCCLUDER_INPUTS);
    size_t count;
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    size_t panes = gmm_check_list(L, 3, "the panes", 0, GMM_SCENE_ITEMS);
    size_t size = sizeof(lamp_options) + panes * sizeof(gmm_pane);
    lamp_options *options = gmm_scratch(L, 1, size);
    *options = (lamp_options){.lamp.radius = 1, .pane_count = (int)panes};
    gmm_fill(L, 2, &options->lamp, LAMP);
    gmm_fill_list(L, 3, "the panes", options->panes, sizeof(gmm_pane), panes, GMM_PANE_FIELDS);
    return gmm_push_step(L, (gmm_step_desc){lua_toboolean(L, 4) ? &MOVING : &STILL, options, size,
                                            inputs, .input_count = count});
}

void gmm_add_occluders(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"field", l_field}, {"relief", l_relief},     {"volume", l_volume},
        {"trace", l_trace}, {"lamp_map", l_lamp_map}, {NULL, NULL},
    };
    luaL_setfuncs(L, FUNCTIONS, 0);
}
