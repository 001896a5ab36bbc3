/* Reading model files, and posing what was read. */
#include <string.h>

#include "import/import.h"
#include "import/soles.h"
#include "lua/model.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "platform/system.h"

static const char SCENE[] = "gmm.Scene3d";

/* The options are the variant and the inputs' names, each ended by a NUL. */
static bool run_import(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_import_file *files = GMM_NEW(gmm_import_file, call->input_count);
    const char *name = call->options;
    for (size_t i = 0; i < call->input_count; i++)
        files[i] = (gmm_import_file){name += strlen(name) + 1, call->inputs[i]->bytes};
    bool ok =
        gmm_import(&out->bytes, &(gmm_import_job){files, call->input_count, call->options}, err);
    free(files);
    return ok;
}

/* read(files, names) */
static int l_read(lua_State *L) {
    static const gmm_kernel IMPORT = {"import", run_import, .bytes = true};
    size_t count, size, ends = 0;
    const char *names = luaL_checklstring(L, 2, &size);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    for (size_t i = 0; i < size; i++)
        ends += !names[i];
    luaL_argcheck(L, count && ends == count + 1, 2, "a variant, and one name for each file");
    return gmm_push_step(L, (gmm_step_desc){&IMPORT, names, size, inputs, .input_count = count});
}

typedef struct {
    gmm_step *step;
    gmm_scene scene; /* a view of bytes */
    uint64_t bytes[];
} opened;

static int l_open(lua_State *L) {
    gmm_step *step = gmm_check_step(L, 1);
    const gmm_buffer *bytes = &gmm_hold(L, step)->bytes;
    opened *self = gmm_scratch(L, 1, sizeof *self + bytes->size);
    if (bytes->size)
        memcpy(gmm_on_large_pages(self->bytes, bytes->size), bytes->data, bytes->size);
    gmm_error err;
    if (!gmm_scene_open(&self->scene,
                        &(gmm_buffer){.data = (uint8_t *)self->bytes, .size = bytes->size}, &err))
        gmm_raise(L, "%s", err.message);
    self->step = step;
    luaL_setmetatable(L, SCENE);
    lua_pushlstring(L, self->scene.about.items, self->scene.about.count);
    return 2;
}

static int l_bytes(lua_State *L) {
    return gmm_push_handle(L, ((const opened *)luaL_checkudata(L, 1, SCENE))->step);
}

static const gmm_scene *check_scene(lua_State *L) {
    return &((const opened *)luaL_checkudata(L, 1, SCENE))->scene;
}

/* { clip = from 1, seconds =, place = } */
static gmm_moment check_moment(lua_State *L, int index) {
    gmm_moment moment = {gmm_opt_int(L, index, "clip", 1, INT32_MAX, 0) - 1,
                         (float)gmm_opt_number(L, index, "seconds", -1e9, 1e9, 0), GMM_IDENTITY};
    if (gmm_opt_push(L, index, "place"))
        moment.place = gmm_check_transform(L, lua_gettop(L));
    return moment;
}

static void set_integer(lua_State *L, const char *name, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

static int l_pieces(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    lua_newtable(L);
    for (size_t i = 0; i < scene->pieces.count; i++) {
        const gmm_scene_piece *piece = &scene->pieces.items[i];
        lua_newtable(L);
        set_integer(L, "node", (lua_Integer)piece->node + 1);
        set_integer(L, "material", (lua_Integer)piece->material + 1);
        set_integer(L, "targets", piece->target_count);
        lua_pushboolean(L, piece->shape == GMM_PIECE_INSIDE_OUT);
        lua_setfield(L, -2, "inside_out");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int l_parent(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    int parent =
        scene->nodes.items[gmm_check_int(L, 2, "the node", 1, (int)scene->nodes.count) - 1].parent;
    lua_pushinteger(L, parent + 1);
    return parent >= 0;
}

static int l_image(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    int first = gmm_check_int(L, 2, "the first byte", 0, (int)scene->images.count);
    size_t size = gmm_check_int(L, 3, "the size", 0, (int)scene->images.count - first);
    const char *label = luaL_checkstring(L, 4);
    return gmm_push_constant(
        L, &(gmm_value){.bytes = {gmm_copy(scene->images.items + first, size), size, size}}, label);
}

static int l_transform(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    int node = gmm_check_int(L, 3, "the node", 1, (int)scene->nodes.count) - 1;
    gmm_moment moment = check_moment(L, 2);
    gmm_transform *nodes = gmm_scratch(L, scene->nodes.count, sizeof *nodes);
    gmm_pose_nodes(nodes, scene, &moment);
    const gmm_vec3 rows[] = {nodes[node].x_axis, nodes[node].y_axis, nodes[node].z_axis,
                             nodes[node].origin};
    lua_createtable(L, 4, 0);
    for (int i = 0; i < 4; i++) {
        gmm_push_vec3(L, rows[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int l_movement(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    gmm_moment from = check_moment(L, 2), to = check_moment(L, 3);
    gmm_movement movement = gmm_pose_movement(scene, &from, &to);
    gmm_push_vec3(L, movement.shift);
    lua_pushnumber(L, movement.change);
    return 2;
}

/* soles(moment, seconds, steps) */
static int l_soles(lua_State *L) {
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_footing, height), GMM_FIELD(gmm_footing, shift), {0}};
    const gmm_scene *scene = check_scene(L);
    gmm_moment from = check_moment(L, 2);
    float seconds = (float)gmm_check_number(L, 3, "the seconds", 0, 1e9);
    int steps = gmm_check_int(L, 4, "the steps", 1, 4096);
    gmm_footing *footings = gmm_scratch(L, steps, sizeof *footings);
    gmm_soles_follow(footings, steps, scene, &from, seconds);
    lua_createtable(L, steps, 0);
    for (int i = 0; i < steps; i++) {
        gmm_push_record(L, &footings[i], FIELDS);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int push_node_set(lua_State *L, const bool *chosen, size_t count) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        if (chosen[i]) {
            lua_pushboolean(L, true);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    }
    return 1;
}

static int l_holders(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    bool *holds = gmm_scratch(L, scene->nodes.count, sizeof *holds);
    for (size_t i = 0; i < scene->influences.count; i++)
        holds[scene->joints.items[scene->influences.items[i].joint].node] = true;
    return push_node_set(L, holds, scene->nodes.count);
}

/* moved(clip) */
static int l_moved(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    gmm_scene_clip clip =
        scene->clips.items[gmm_check_int(L, 2, "the clip", 1, (int)scene->clips.count) - 1];
    bool *moved = gmm_scratch(L, scene->nodes.count, sizeof *moved);
    lua_newtable(L);
    for (size_t i = 0; i < clip.track_count; i++) {
        const gmm_scene_track *track = &scene->tracks.items[clip.first_track + i];
        if (track->path <= GMM_TRACK_SCALE)
            moved[track->node] = moved[track->node] || gmm_track_moves(scene, track);
        for (size_t j = 0; track->path == GMM_TRACK_WEIGHTS && j < track->width; j++) {
            lua_newtable(L);
            set_integer(L, "node", (lua_Integer)track->node + 1);
            set_integer(L, "target", (lua_Integer)(track->first_target + j) + 1);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
    push_node_set(L, moved, scene->nodes.count);
    lua_insert(L, -2);
    return 2;
}

/* draw(moment, mesh, uses) */
static int l_draw(lua_State *L) {
    const opened *self = luaL_checkudata(L, 1, SCENE);
    gmm_mesh_builder *builder = gmm_check_mesh(L, 3);
    static const gmm_field USE[] = {GMM_FIELD(gmm_piece_use, material),
                                    GMM_FIELD(gmm_piece_use, shown),
                                    GMM_FIELD(gmm_piece_use, holdout),
                                    {0}};
    size_t count = self->scene.pieces.count;
    gmm_piece_use *uses =
        gmm_scratch(L, gmm_check_list(L, 4, "the uses", count, count), sizeof *uses);
    gmm_fill_list(L, 4, "the uses", uses, sizeof *uses, count, USE);
    gmm_moment moment = check_moment(L, 2);
    gmm_spans_add(builder,
                  (gmm_posed_span){.scene = self->step,
                                   .posing = {moment, .piece_count = (uint32_t)count},
                                   .part_count = (uint32_t)self->scene.joints.count,
                                   .uses = gmm_copy(uses, count * sizeof *uses),
                                   .corners = gmm_pose_corners(&self->scene, &moment, uses)});
    return 0;
}

/* extent(moment, share): the box round all that has an area, and the middle of the box round what
   lies in that share of its height from the bottom. Nothing if there is none. */
static int l_extent(lua_State *L) {
    const gmm_scene *scene = check_scene(L);
    gmm_moment moment = check_moment(L, 2);
    float share = (float)gmm_check_number(L, 3, "the share", 0, 1);
    gmm_corners corners = gmm_pose_corners(scene, &moment, NULL);
    gmm_bounds all = gmm_triangles_bounds(NULL, 0), low = all;
    for (size_t i = 0; i < corners.count; i++)
        all = gmm_bounds_with(all, corners.points[i]);
    for (size_t i = 0; i < corners.count; i++)
        if (corners.points[i].z <= all.min.z + share * (all.max.z - all.min.z))
            low = gmm_bounds_with(low, corners.points[i]);
    free(corners.points);
    gmm_push_vec3(L, all.min);
    gmm_push_vec3(L, all.max);
    gmm_push_vec3(L, vec3_mix(low.min, low.max, 0.5F));
    return corners.count ? 3 : 0;
}

int gmm_open_import(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"bytes", l_bytes}, {"pieces", l_pieces},       {"parent", l_parent},
        {"image", l_image}, {"transform", l_transform}, {"movement", l_movement},
        {"soles", l_soles}, {"holders", l_holders},     {"moved", l_moved},
        {"draw", l_draw},   {"extent", l_extent},       {NULL, NULL},
    };
    static const luaL_Reg FUNCTIONS[] = {{"read", l_read},
                                         {"open", l_open},
                                         {"retarget", gmm_bind_retarget},
                                         {"with_clips", gmm_bind_with_clips},
                                         {NULL, NULL}};
    luaL_newmetatable(L, SCENE);
    luaL_newlib(L, METHODS);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
