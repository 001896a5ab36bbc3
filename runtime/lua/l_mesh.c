/* A mesh under construction. Shapes are tessellated as they are added; groups, mirrors and cuts
   work on the triangles added since some earlier count. */
#include "lua/api.h"
#include "lua/model.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "mesh/bevel.h"
#include "mesh/boolean.h"
#include "mesh/lids.h"
#include "mesh/shapes.h"
#include "mesh/skin.h"
#include "raster/bake.h"

static const char MESH[] = "gmm.Mesh";
enum {
    MAX_POINTS = 1024,
    MAX_SIDES = 256,
    MAX_SEGMENTS = 16,
    MAX_OPEN_TRIANGLES = 8 * GMM_MESH_MAX_TRIANGLES
};

typedef gmm_mesh_builder builder;

builder *gmm_check_mesh(lua_State *L, int index) {
    builder *self = luaL_checkudata(L, index, MESH);
    size_t count = self->mesh.count - self->spans.count + self->posed_triangles;
    if (count > GMM_MESH_MAX_TRIANGLES)
        gmm_raise(L, "the model has over %d triangles, which is the limit", GMM_MESH_MAX_TRIANGLES);
    size_t *open = &gmm_session_of(L)->open_triangles;
    *open += count - self->counted;
    self->counted = count;
    if (*open > MAX_OPEN_TRIANGLES)
        lua_gc(L, LUA_GCCOLLECT);
    if (*open > MAX_OPEN_TRIANGLES)
        gmm_raise(L, "the limit is %d triangles in unfinished models", MAX_OPEN_TRIANGLES);
    return self;
}

static uint16_t check_material(lua_State *L, int index) {
    return (uint16_t)gmm_check_int(L, index, "the material's number", 0, GMM_MATERIAL_OF_CUT);
}

/* Every shape's arguments start (mesh, options, material). */
static gmm_style check_style(lua_State *L, builder *self, bool solid) {
    static const gmm_field STYLE[] = {GMM_FIELD(gmm_style, smooth),
                                      GMM_FIELD(gmm_style, fit),
                                      GMM_NAMED_FIELD(gmm_style, solid, "closed", NULL),
                                      {0}};
    gmm_style style = {++self->parts | GMM_PART_MODELLED, check_material(L, 3), solid,
                       .holdout = self->holdout};
    gmm_fill(L, 2, &style, STYLE);
    return style;
}

static size_t check_first(lua_State *L, int index, const builder *self) {
    return gmm_check_int(L, index, "the first triangle", 0, (int)self->mesh.count);
}

/* A list of lists of `size` numbers, flattened into scratch memory. */
static void *check_points(lua_State *L, int index, const char *name, int size, size_t min,
                          size_t max, size_t *count) {
    *count = gmm_check_list(L, index, name, min, max);
    float *numbers = gmm_scratch(L, *count * size, sizeof(float));
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        gmm_check_list(L, -1, "a point", size, size);
        gmm_check_numbers(L, -1, "a coordinate", size, -1e6, 1e6, numbers + i * size);
        lua_pop(L, 1);
    }
    return numbers;
}

gmm_transform gmm_check_transform(lua_State *L, int index) {
    size_t count;
    return *(const gmm_transform *)check_points(L, index, "the transform", 3, 4, 4, &count);
}

static int l_new(lua_State *L) {
    gmm_scratch(L, 1, sizeof(builder));
    luaL_setmetatable(L, MESH);
    return 1;
}

static int l_free(lua_State *L) {
    builder *self = luaL_checkudata(L, 1, MESH);
    gmm_session_of(L)->open_triangles -= self->counted;
    gmm_spans_free(self, 0);
    free(self->spans.items);
    free(self->mesh.items);
    *self = (builder){0};
    return 0;
}

static int l_hold_out(lua_State *L) {
    int number =
        lua_isnumber(L, 2) ? gmm_check_int(L, 2, "the gear", 0, UINT8_MAX) : lua_toboolean(L, 2);
    gmm_check_mesh(L, 1)->holdout = (uint8_t)number;
    return 0;
}

static int l_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)gmm_check_mesh(L, 1)->mesh.count);
    return 1;
}

/* The option `bevel`, which has width 0 if there is none. */
static gmm_bevel opt_bevel(lua_State *L) {
    static const gmm_field FIELDS[] = {
        GMM_BOUNDED_FIELD(gmm_bevel, width, 0, 1e6),
        GMM_BOUNDED_FIELD(gmm_bevel, segments, 1, MAX_SEGMENTS),
        GMM_FIELD(gmm_bevel, smooth),
        GMM_FIELD(gmm_bevel, bottom),
        GMM_FIELD(gmm_bevel, top),
        GMM_FIELD(gmm_bevel, sides),
        GMM_BOUNDED_FIELD(gmm_bevel, material, 0, GMM_MATERIAL_OF_CUT),
        {0}};
    gmm_bevel bevel = {.segments = 1, .material = -1};
    if (gmm_opt_push(L, 2, "bevel")) {
        gmm_fill(L, lua_gettop(L), &bevel, FIELDS);
        lua_pop(L, 1);
    }
    return bevel;
}

static int check_fitted(lua_State *L, const gmm_bevel *bevel, float widest) {
    if (widest != bevel->width)
        gmm_raise(L, "a bevel of %g is too wide for this shape; the widest that fits is %g",
                  bevel->width, floor(widest * 1e4 + 1e-2) / 1e4);
    return 0;
}

static int l_box(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    gmm_style style = check_style(L, self, true);
    gmm_vec3 a = gmm_check_vec3(L, 4, "a corner"), b = gmm_check_vec3(L, 5, "a corner");
    uint16_t materials[6];
    for (int i = 0; i < 6; i++)
        materials[i] = lua_isnoneornil(L, 6 + i) ? style.material : check_material(L, 6 + i);
    gmm_bounds box = {vec3_min(a, b), vec3_max(a, b)};
    gmm_bevel bevel = opt_bevel(L);
    if (bevel.width > 0)
        return check_fitted(L, &bevel,
                            gmm_mesh_add_beveled_box(&self->mesh, &style, box, materials, &bevel));
    gmm_mesh_add_box(&self->mesh, &style, box, materials);
    return 0;
}

static int l_polygon(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    gmm_style style = check_style(L, self, false);
    size_t count;
    const gmm_vec3 *points = check_points(L, 4, "points", 3, 3, MAX_POINTS, &count);
    gmm_mesh_add_polygon(&self->mesh, &style, points, count);
    return 0;
}

static int l_prism(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    gmm_style style = check_style(L, self, true);
    uint16_t ends = check_material(L, 4);
    gmm_vec3 sweep = gmm_check_vec3(L, 6, "the sweep");
    size_t count;
    const gmm_vec3 *outline = check_points(L, 5, "the outline", 3, 3, MAX_POINTS, &count);
    gmm_bevel bevel = opt_bevel(L);
    gmm_prism_desc desc = {outline, count, sweep, NULL, ends, ends};
    if (bevel.width > 0)
        return check_fitted(L, &bevel,
                            gmm_mesh_add_beveled_prism(&self->mesh, &style, &desc, &bevel));
    gmm_mesh_add_prism(&self->mesh, &style, outline, count, sweep, ends);
    return 0;
}

static int l_lathe(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    gmm_style style = check_style(L, self, true);
    gmm_lathe_desc desc = {.sides = gmm_check_int(L, 6, "sides", 3, MAX_SIDES),
                           .jitter = (float)gmm_check_number(L, 7, "jitter", 0, 1e6),
                           .seed = gmm_check_int(L, 8, "the seed", 0, INT32_MAX),
                           .end_material = check_material(L, 4)};
    gmm_fill(L, 2, &desc, (const gmm_field[]){GMM_FIELD(gmm_lathe_desc, at), {0}});
    desc.profile = check_points(L, 5, "the profile", 2, 2, MAX_POINTS, &desc.count);
    for (size_t i = 0; i < desc.count; i++)
        if (desc.profile[i].x < 0)
            gmm_raise(L, "a radius cannot be negative, and this one is %g", desc.profile[i].x);
    gmm_bevel bevel = opt_bevel(L);
    if (bevel.width > 0)
        return check_fitted(L, &bevel,
                            gmm_mesh_add_beveled_cylinder(&self->mesh, &style, &desc, &bevel));
    gmm_mesh_add_lathe(&self->mesh, &style, &desc);
    return 0;
}

static int l_tube(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    gmm_style style = check_style(L, self, true);
    gmm_tube_desc desc = {.sides = gmm_check_int(L, 7, "sides", 3, MAX_SIDES),
                          .end_material = check_material(L, 4)};
    desc.path = check_points(L, 5, "the path", 3, 2, MAX_POINTS, &desc.count);
    float *radii =
        gmm_scratch(L, gmm_check_list(L, 6, "the radii", desc.count, desc.count), sizeof(float));
    gmm_check_numbers(L, 6, "radius", desc.count, 0, 1e6, radii);
    desc.radii = radii;
    gmm_mesh_add_tube(&self->mesh, &style, &desc);
    return 0;
}

static void *opt_points(lua_State *L, const char *name, int size, size_t count) {
    return gmm_opt_push(L, 2, name)
               ? check_points(L, lua_gettop(L), name, size, count, count, &count)
               : NULL;
}

static int l_indexed(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    gmm_indexed_desc desc = {
        .index_count = gmm_check_list(L, 5, "the faces", 3, 3 * GMM_MESH_MAX_TRIANGLES) / 3 * 3};
    desc.positions =
        check_points(L, 4, "vertices", 3, 3, 3 * GMM_MESH_MAX_TRIANGLES, &desc.vertex_count);
    desc.normals = opt_points(L, "normals", 3, desc.vertex_count);
    desc.uvs = opt_points(L, "uvs", 2, desc.vertex_count);
    gmm_style style = check_style(L, self, false);
    uint32_t *indices = gmm_scratch(L, desc.index_count, sizeof *indices);
    for (size_t i = 0; i < desc.index_count; i++) {
        lua_rawgeti(L, 5, (lua_Integer)i + 1);
        indices[i] = gmm_check_int(L, -1, "a face's vertex", 1, (int)desc.vertex_count) - 1;
        lua_pop(L, 1);
    }
    desc.indices = indices;
    gmm_mesh_add_indexed(&self->mesh, &style, &desc);
    return 0;
}

/* skin(options, material, blobs, joints, pivots) */
static int l_skin(lua_State *L) {
    static const char *const MODES[] = {"add", "carve", "paint", NULL};
    static const gmm_field BLOB[] = {GMM_FIELD(gmm_blob, from),
                                     GMM_FIELD(gmm_blob, to),
                                     GMM_BOUNDED_FIELD(gmm_blob, from_radius, 0, 1e6),
                                     GMM_BOUNDED_FIELD(gmm_blob, to_radius, 0, 1e6),
                                     GMM_BOUNDED_FIELD(gmm_blob, blend, 0, 1e6),
                                     GMM_CHOICE_FIELD(gmm_blob, mode, MODES),
                                     GMM_FIELD(gmm_blob, material),
                                     GMM_FIELD(gmm_blob, joint),
                                     GMM_FIELD(gmm_blob, continues),
                                     {0}};
    builder *self = gmm_check_mesh(L, 1);
    gmm_style style = check_style(L, self, true);
    gmm_skin_desc desc = {.blob_count = gmm_check_list(L, 4, "the blobs", 1, GMM_SKIN_MAX_BLOBS),
                          .detail = (float)gmm_opt_number(L, 2, "detail", 0, 1e6, 0)};
    desc.pivots = check_points(L, 6, "the pivots", 3, 1, 2 * MAX_POINTS, &desc.joint_count);
    gmm_check_list(L, 5, "the joints", desc.joint_count, desc.joint_count);
    gmm_transform *joints = gmm_scratch(L, desc.joint_count, sizeof *joints);
    gmm_blob *blobs = gmm_scratch(L, desc.blob_count, sizeof *blobs);
    gmm_fill_list(L, 4, "the blobs", blobs, sizeof *blobs, desc.blob_count, BLOB);
    int top = lua_gettop(L);
    for (size_t i = 0; i < desc.joint_count; i++, lua_settop(L, top)) {
        lua_rawgeti(L, 5, (lua_Integer)i + 1);
        joints[i] = gmm_check_transform(L, top + 1);
    }
    for (size_t i = 0; i < desc.blob_count; i++, lua_settop(L, top)) {
        lua_rawgeti(L, 4, (lua_Integer)i + 1);
        lua_getfield(L, top + 1, "place");
        blobs[i].place = gmm_check_transform(L, top + 2);
        if (blobs[i].joint >= desc.joint_count)
            gmm_raise(L, "a blob's joint is not among the joints");
    }
    desc.blobs = blobs;
    desc.joints = joints;
    self->parts += desc.blob_count;
    gmm_error err;
    if (!gmm_mesh_add_skin(&self->mesh, &style, &desc, &err))
        gmm_raise(L, "%s", err.message);
    return 0;
}

static int l_transform(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    size_t first = check_first(L, 2, self);
    gmm_transform transform = gmm_check_transform(L, 3);
    if (first < self->mesh.count)
        gmm_triangles_transform(self->mesh.items + first, self->mesh.count - first, &transform);
    gmm_spans_transform(self, first, &transform);
    return 0;
}

static void set_part(gmm_triangle *triangle, uint32_t part) {
    triangle->part = part | (triangle->part & GMM_PART_MODELLED);
}

static int l_duplicate(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    size_t first = check_first(L, 2, self), end = self->mesh.count;
    for (size_t i = first; i < end; i++) {
        gmm_triangle twin = self->mesh.items[i];
        self->parts += i == first || twin.part != self->mesh.items[i - 1].part;
        set_part(&twin, self->parts);
        GMM_PUSH(self->mesh, twin);
    }
    gmm_spans_duplicate(self, first, end - first);
    return 0;
}

/* combine(kind, first, tools, nested) */
static int l_combine(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    int kind = gmm_check_choice(L, 2, "the kind", GMM_NAMES("subtract", "intersect", "union"));
    size_t tools = check_first(L, 4, self),
           first = gmm_check_int(L, 3, "the first triangle", 0, (int)tools);
    bool nested = lua_toboolean(L, 5);
    tools = gmm_spans_dissolve(L, self, first, tools);
    gmm_error err;
    bool ok = gmm_mesh_combine(&self->mesh, kind, first, tools, &err);
    if (!ok || !nested)
        gmm_mesh_remove_lids(&self->mesh, first);
    if (!ok)
        gmm_raise(L, "%s", err.message);
    self->parts += kind == GMM_UNION;
    for (size_t i = first; kind == GMM_UNION && i < self->mesh.count; i++)
        set_part(&self->mesh.items[i], self->parts);
    return 0;
}

void gmm_push_vec3(lua_State *L, gmm_vec3 v) {
    lua_createtable(L, 3, 0);
    const float numbers[] = {v.x, v.y, v.z};
    for (int i = 0; i < 3; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

/* bounds(transform): the box round the mesh as it would be if moved. Nothing if it is empty. */
static int l_bounds(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    gmm_transform transform = gmm_check_transform(L, 2);
    if (!self->mesh.count)
        return 0;
    gmm_bounds bounds = gmm_triangles_bounds_after(self->mesh.items, self->mesh.count, &transform);
    for (size_t i = 0; i < self->spans.count; i++) {
        gmm_corners corners = self->spans.items[i].corners;
        for (size_t j = 0; j < corners.count; j++)
            bounds = gmm_bounds_with(bounds, gmm_transform_point(&transform, corners.points[j]));
    }
    gmm_push_vec3(L, bounds.min);
    gmm_push_vec3(L, bounds.max);
    return 2;
}

static int l_finish(lua_State *L) {
    builder *self = gmm_check_mesh(L, 1);
    size_t size;
    const char *materials = luaL_checklstring(L, 2, &size), *label = luaL_checkstring(L, 3);
    gmm_spans_lift(self);
    gmm_model_header header = {(uint32_t)(size / sizeof(gmm_material)), (uint32_t)self->mesh.count};
    size_t triangle_bytes = header.triangle_count * sizeof(gmm_triangle);
    gmm_value value = {0};
    value.bytes.data =
        gmm_reserve(NULL, &value.bytes.capacity, sizeof header + size + triangle_bytes, 1);
    gmm_buffer_add(&value.bytes, &header, sizeof header);
    gmm_buffer_add(&value.bytes, materials, header.material_count * sizeof(gmm_material));
    gmm_buffer_add(&value.bytes, self->mesh.items, triangle_bytes);
    gmm_push_constant(L, &value, label);
    if (self->spans.count)
        gmm_push_posed_model(L, self->spans.items, self->spans.count);
    l_free(L);
    return 1;
}

int gmm_open_mesh(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"count", l_count},         {"box", l_box},
        {"polygon", l_polygon},     {"prism", l_prism},
        {"lathe", l_lathe},         {"tube", l_tube},
        {"indexed", l_indexed},     {"skin", l_skin},
        {"transform", l_transform}, {"duplicate", l_duplicate},
        {"combine", l_combine},     {"bounds", l_bounds},
        {"finish", l_finish},       {"hold_out", l_hold_out},
        {"__gc", l_free},           {NULL, NULL},
    };
    static const luaL_Reg FUNCTIONS[] = {{"new", l_new}, {NULL, NULL}};
    luaL_newmetatable(L, MESH);
    luaL_setfuncs(L, METHODS, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, FUNCTIONS);
    lua_pushinteger(L, GMM_MATERIAL_OF_CUT);
    lua_setfield(L, -2, "MATERIAL_OF_CUT");
    return 1;
}
