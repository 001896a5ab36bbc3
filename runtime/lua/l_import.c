/* Reading model files, and posing what was read. */
#include <string.h>

#include "import/import.h"
#include "lua/model.h"
#include "lua/modules.h"
#include "lua/record.h"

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
        memcpy(self->bytes, bytes->data, bytes->size);
    gmm_error err;
    if (!gmm_scene_open(&self->scene,
                        &(gmm_buffer){.data = (uint8_t *)self->bytes, .size = bytes->size}, &err))
        gmm_raise(L, "%s", err.message);
    self->step = step;
    luaL_setmetatable(L, SCENE);
    lua_pushlstring(L, self->scene.about.items, self->scene.about.count);
    return 2;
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
    gmm_posed_span span = {builder->mesh.count,
                           0,
                           self->step,
                           {check_moment(L, 2), builder->parts + 1, (uint32_t)count},
                           NULL};
    span.uses = gmm_copy(uses, count * sizeof *uses);
    gmm_pose_triangles(&builder->mesh, &self->scene, &span.posing.moment, span.uses,
                       span.posing.first_part);
    span.count = builder->mesh.count - span.first;
    builder->parts += self->scene.joints.count;
    if (span.count)
        GMM_PUSH(builder->spans, span);
    else
        free(span.uses);
    return 0;
}

static bool pose_all(gmm_mesh *mesh, const gmm_call *call, gmm_error *err) {
    const gmm_posing *posing = call->options;
    for (size_t i = 1; i < call->input_count; i++) {
        gmm_scene scene;
        if (!gmm_scene_open(&scene, &call->inputs[i]->bytes, err))
            return false;
        const gmm_piece_use *uses = (const gmm_piece_use *)(posing + 1);
        gmm_pose_triangles(mesh, &scene, &posing->moment, uses, posing->first_part);
        posing = (const gmm_posing *)(uses + posing->piece_count);
    }
    return true;
}

/* The inputs are a model, then a scene for each posing in the options. Their triangles go before
   the model's own, so what Lua draws in the plane of an imported face shows. */
static bool run_pose(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_buffer *model = &call->inputs[0]->bytes;
    gmm_model_header header = *(const gmm_model_header *)model->data;
    size_t own = header.triangle_count * sizeof(gmm_triangle), before = model->size - own;
    gmm_mesh mesh = {0};
    bool ok = pose_all(&mesh, call, err);
    header.triangle_count += mesh.count;
    out->bytes.data =
        gmm_realloc(NULL, out->bytes.capacity = model->size + mesh.count * sizeof(gmm_triangle), 1);
    gmm_buffer_add(&out->bytes, &header, sizeof header);
    gmm_buffer_add(&out->bytes, model->data + sizeof header, before - sizeof header);
    gmm_buffer_add(&out->bytes, mesh.items, mesh.count * sizeof(gmm_triangle));
    gmm_buffer_add(&out->bytes, model->data + before, own);
    free(mesh.items);
    return ok;
}

int gmm_push_posed_model(lua_State *L, const gmm_posed_span *spans, size_t count) {
    static const gmm_kernel POSE = {"pose", run_pose, .keep = GMM_KEEP_SUMMARY, .bytes = true};
    gmm_step *model = gmm_check_step(L, -1),
             **inputs = gmm_scratch(L, count + 1, sizeof(gmm_step *));
    luaL_Buffer options;
    luaL_buffinit(L, &options);
    inputs[0] = model;
    for (size_t i = 0; i < count; i++) {
        inputs[i + 1] = spans[i].scene;
        luaL_addlstring(&options, (const char *)&spans[i].posing, sizeof(gmm_posing));
        luaL_addlstring(&options, (const char *)spans[i].uses,
                        spans[i].posing.piece_count * sizeof(gmm_piece_use));
    }
    luaL_pushresult(&options);
    return gmm_push_step(L, (gmm_step_desc){&POSE, lua_tostring(L, -1), lua_rawlen(L, -1), inputs,
                                            .input_count = count + 1});
}

int gmm_open_import(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"pieces", l_pieces},
        {"parent", l_parent},
        {"image", l_image},
        {"transform", l_transform},
        {"movement", l_movement},
        {"draw", l_draw},
        {NULL, NULL},
    };
    static const luaL_Reg FUNCTIONS[] = {{"read", l_read}, {"open", l_open}, {NULL, NULL}};
    luaL_newmetatable(L, SCENE);
    luaL_newlib(L, METHODS);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
