/* The steps that turn a finished model into sprites. Their inputs are the model, then its images.
 */
#include <string.h>

#include "core/maths.h"
#include "hd/hd.h"
#include "lua/api.h"
#include "lua/look.h"
#include "lua/model.h"
#include "lua/modules.h"
#include "lua/record.h"
#include "pixel/pixel.h"

/* Scripts can hand these steps any bytes, so every count and index is checked. */
static bool read_model(const gmm_buffer *bytes, size_t image_count, gmm_model *model,
                       gmm_error *err) {
    gmm_model_header header = {0};
    if (bytes->size >= sizeof header)
        memcpy(&header, bytes->data, sizeof header);
    size_t material_bytes = header.material_count * sizeof(gmm_material);
    if (!header.triangle_count || bytes->size != sizeof header + material_bytes +
                                                     header.triangle_count * sizeof(gmm_triangle))
        return gmm_fail(err, "this is not a model");
    model->materials = (const gmm_material *)(bytes->data + sizeof header);
    model->triangles = (const gmm_triangle *)(bytes->data + sizeof header + material_bytes);
    model->triangle_count = header.triangle_count;
    model->material_count = header.material_count;
    bool whole = true;
    for (const gmm_material *m = model->materials; m < model->materials + header.material_count;
         m++)
        whole &= gmm_material_holds(m, (int)image_count);
    for (const gmm_triangle *t = model->triangles; t < model->triangles + model->triangle_count;
         t++) {
        whole &= t->material < header.material_count;
        for (int i = 0; i < 3; i++)
            whole &= vec3_dot(t->corners[i].position, t->corners[i].position) < 1e14F;
    }
    return whole ||
           gmm_fail(err, "the model lacks a material or an image, or lies too far from its origin");
}

typedef enum { SPRITE, SHADOW, STAMP } picture;

typedef struct {
    gmm_vec3 min, max;
    int kind;
} mark;

enum { SOLID, GLASS };
static const char *const MARK_KINDS[] = {"solid", "glass", NULL};
static const gmm_field MARK[] = {
    GMM_FIELD(mark, min), GMM_FIELD(mark, max), GMM_CHOICE_FIELD(mark, kind, MARK_KINDS), {0}};

typedef struct {
    picture what;
    float degrees;
    gmm_bake_desc desc;
    int accompanied; /* the last input is the sky in HD, and the first frame in the pixel look */
    int mark_count;
    mark marks[]; /* a stamp leaves out what these make glass */
} bake_options;

static gmm_triangle *turned(const gmm_model *model, float degrees) {
    double sine, cosine;
    gmm_sincos_degrees(degrees, &sine, &cosine);
    float s = (float)sine, c = (float)cosine;
    gmm_triangle *triangles = gmm_realloc(NULL, model->triangle_count, sizeof *triangles);
    for (size_t i = 0; i < model->triangle_count; i++) {
        triangles[i] = model->triangles[i];
        for (int j = 0; j < 3; j++) {
            const gmm_vertex *from = &model->triangles[i].corners[j];
            gmm_vertex *to = &triangles[i].corners[j];
            to->position.x = c * from->position.x - s * from->position.y;
            to->position.y = s * from->position.x + c * from->position.y;
            to->normal.x = c * from->normal.x - s * from->normal.y;
            to->normal.y = s * from->normal.x + c * from->normal.y;
        }
    }
    return triangles;
}

/* Whether the corners and the middle all lie in marks of one kind. They are taken from just under
   the surface, so that a sill is no part of the pane that stands on it. */
static bool is_marked(const gmm_triangle *triangle, const bake_options *options, int kind) {
    const float SLACK = 1e-3F; /* marks are rounded to this */
    gmm_vec3 points[4] = {0};
    for (int i = 0; i < 3; i++) {
        const gmm_vertex *corner = &triangle->corners[i];
        points[i] = vec3_step(corner->position, corner->normal, -2 * SLACK);
        points[3] = vec3_step(points[3], points[i], 1.0F / 3);
    }
    bool inside = true;
    for (int i = 0; inside && i < 4; i++) {
        inside = false;
        for (int j = 0; !inside && j < options->mark_count; j++) {
            const mark *box = &options->marks[j];
            gmm_vec3 out = vec3_max(vec3_sub(box->min, points[i]), vec3_sub(points[i], box->max));
            inside = box->kind == kind && out.x <= SLACK && out.y <= SLACK && out.z <= SLACK;
        }
    }
    return inside;
}

/* With `only`, the body has a shadow and a stamp of its own. */
static void keep_casters(gmm_model *model, const bake_options *options) {
    gmm_triangle *triangles = (gmm_triangle *)model->triangles;
    gmm_keep_casters(triangles, model);
    size_t kept = 0;
    for (size_t i = 0; options->mark_count && i < model->triangle_count; i++)
        if (!is_marked(&triangles[i], options, GLASS) || is_marked(&triangles[i], options, SOLID))
            triangles[kept++] = triangles[i];
    model->triangle_count = options->mark_count ? kept : model->triangle_count;
}

static gmm_texture texture_of(const gmm_value *value) {
    gmm_image image = gmm_sprite_layer(&value->sprite, 0);
    bool halved = value->bytes.size == gmm_halvings_bytes(&image);
    return (gmm_texture){image, halved ? (const gmm_pixel *)value->bytes.data : NULL};
}

static bool draw(gmm_sprite *out, const gmm_model *model, const gmm_vec3 *gone,
                 const gmm_call *call, gmm_error *err) {
    const bake_options *options = call->options;
    const gmm_bake_desc *desc = &options->desc;
    bool hd = desc->style == GMM_STYLE_HD, pixel = desc->style == GMM_STYLE_PIXEL;
    if (options->what == STAMP)
        return gmm_bake_stamp(out, model, call->pool, err);
    if (options->what == SHADOW)
        return (hd || (!pixel && desc->lights.lamps[GMM_SUN].size > 0)
                    ? gmm_bake_soft_shadow
                    : gmm_bake_shadow)(out, model, desc, call->pool, err);
    if (!hd)
        return pixel ? gmm_bake_pixel(out, model, gone, desc, call->pool, err)
                     : gmm_bake(out, model, desc, call->pool, err);
    const gmm_sky *sky =
        options->accompanied ? gmm_sky_in(call->inputs[call->input_count - 1], err) : NULL;
    return (sky || !options->accompanied) && gmm_bake_hd(out, model, desc, sky, call->pool, err);
}

static bool snap(const gmm_model *model, gmm_vec3 **gone, const gmm_call *call, gmm_error *err) {
    const bake_options *options = call->options;
    gmm_model first;
    if (!read_model(&call->inputs[call->input_count - 1]->bytes, INT32_MAX, &first, err))
        return false;
    first.triangles = turned(&first, options->degrees);
    *gone = gmm_snap((gmm_triangle *)model->triangles, model->triangle_count, &first,
                     &options->desc.camera);
    free((void *)first.triangles);
    return true;
}

bool gmm_call_model(const gmm_call *call, float degrees, gmm_model *model, gmm_error *err) {
    if (!read_model(&call->inputs[0]->bytes, call->input_count - 1, model, err))
        return false;
    for (size_t i = 1; i < call->input_count; i++)
        if (!gmm_call_sprite(call, i, err))
            return false;
    gmm_texture *textures = GMM_NEW(gmm_texture, call->input_count);
    for (size_t i = 1; i < call->input_count; i++)
        textures[i - 1] = texture_of(call->inputs[i]);
    model->textures = textures;
    model->triangles = turned(model, degrees);
    return true;
}

void gmm_model_release(const gmm_model *model) {
    free((void *)model->triangles);
    free((void *)model->textures);
}

static bool run_bake(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const bake_options *options = call->options;
    gmm_call own = *call;
    own.input_count -= options->accompanied;
    gmm_model model;
    if (!gmm_call_model(&own, options->degrees, &model, err))
        return false;
    gmm_vec3 *gone = NULL;
    bool ok = !options->accompanied || options->desc.style != GMM_STYLE_PIXEL ||
              snap(&model, &gone, call, err);
    if (options->what != SPRITE)
        keep_casters(&model, options);
    ok = ok && (model.triangle_count ? draw(&out->sprite, &model, gone, call, err)
                                     : gmm_sprite_create(&out->sprite, 1, 1, err));
    out->sprite.info.has_pivot = true;
    free(gone);
    gmm_model_release(&model);
    return ok;
}

/* The list of inputs that is the first argument, and then any companion. */
static int push_step(lua_State *L, const gmm_kernel *kernel, const void *options, size_t size,
                     gmm_step *companion) {
    const char *label = luaL_checkstring(L, 4);
    gmm_check_list(L, 1, "the inputs", 1, 1 << 20);
    size_t count;
    gmm_step **given = gmm_check_steps(L, 1, &count),
             **inputs = gmm_scratch(L, count + 1, sizeof(gmm_step *));
    for (size_t i = 0; i <= count; i++)
        inputs[i] = i < count ? given[i] : companion;
    return gmm_push_step(
        L, (gmm_step_desc){kernel, options, size, inputs, count + !!companion, .label = label});
}

/* (inputs, degrees, look, label, companion); a stamp may take marks in place of the look. */
static int push_picture(lua_State *L, const gmm_kernel *kernel, picture what) {
    lua_settop(L, 5);
    bool marked = what == STAMP && !lua_isnil(L, 3);
    size_t marks = marked ? gmm_check_list(L, 3, "the marks", 0, 1 << 20) : 0;
    size_t size = sizeof(bake_options) + marks * sizeof(mark);
    gmm_step *companion = lua_isnil(L, 5) ? NULL : gmm_check_step(L, 5);
    bake_options *options = gmm_scratch(L, 1, size);
    *options = (bake_options){.what = what,
                              .degrees = (float)gmm_check_number(L, 2, "the turn", -360, 360),
                              .accompanied = companion != NULL};
    if (marked)
        options->mark_count =
            gmm_fill_list(L, 3, "the marks", options->marks, sizeof(mark), marks, MARK);
    if (what != STAMP)
        options->desc = *gmm_check_look(L, 3);
    return push_step(L, kernel, options, size, companion);
}

static int l_sprite(lua_State *L) {
    static const gmm_kernel BAKE = {"bake", run_bake, .costly = true};
    static const gmm_kernel SLOW = {"bake", run_bake, .costly = true, .spooled = true};
    return push_picture(L, gmm_check_look(L, 3)->style == GMM_STYLE_HD ? &SLOW : &BAKE, SPRITE);
}

static int l_shadow(lua_State *L) {
    static const gmm_kernel BAKE_SHADOW = {"shadow", run_bake, .costly = true};
    return push_picture(L, &BAKE_SHADOW, SHADOW);
}

static int l_stamp(lua_State *L) {
    static const gmm_kernel BAKE_STAMP = {"stamp", run_bake, .costly = true};
    return push_picture(L, &BAKE_STAMP, STAMP);
}

typedef struct {
    float tile;
    gmm_bake_desc desc;
} stack_options;

static bool run_stack(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const stack_options *options = call->options;
    gmm_model model;
    if (!gmm_call_model(call, 0, &model, err))
        return false;
    bool ok = gmm_bake_stack(&out->bytes, &model, options->tile, &options->desc, err);
    gmm_model_release(&model);
    return ok;
}

static int l_stack(lua_State *L) {
    static const gmm_kernel STACK = {"stack", run_stack, .bytes = true, .costly = true};
    stack_options options = {(float)gmm_check_number(L, 2, "the tile", 1, 4096),
                             *gmm_check_look(L, 3)};
    return push_step(L, &STACK, &options, sizeof options, NULL);
}

static bool run_slice(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return gmm_stack_slice(&out->sprite, &call->inputs[0]->bytes, *(const int *)call->options, err);
}

static int l_slice(lua_State *L) {
    static const gmm_kernel SLICE = {"slice", run_slice, .keep = GMM_KEEP_SUMMARY};
    int level = gmm_check_int(L, 2, "the level", 0, GMM_FAR);
    gmm_step *stack = gmm_check_step(L, 1);
    return gmm_push_step(L,
                         (gmm_step_desc){&SLICE, &level, sizeof level, &stack, .input_count = 1});
}

static bool run_obj(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_model model;
    if (!read_model(&call->inputs[0]->bytes, INT32_MAX, &model, err))
        return false;
    for (const gmm_triangle *t = model.triangles; t < model.triangles + model.triangle_count; t++) {
        char line[160];
        for (int i = 2; i >= 0;
             i--) { /* OBJ is right-handed with y up; gmm's axes are left-handed */
            gmm_vec3 p = t->corners[i].position;
            gmm_buffer_add(&out->bytes, line,
                           snprintf(line, sizeof line, "v %.7g %.7g %.7g\n", p.x, p.z, p.y));
        }
        gmm_buffer_add(&out->bytes, "f -3 -2 -1\n", strlen("f -3 -2 -1\n"));
    }
    return true;
}

static int l_obj(lua_State *L) {
    static const gmm_kernel OBJ = {"obj", run_obj, .bytes = true};
    gmm_step *model = gmm_check_step(L, 1);
    return gmm_push_step(L, (gmm_step_desc){&OBJ, .inputs = &model, .input_count = 1});
}

int gmm_open_bake(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"sprite", l_sprite}, {"shadow", l_shadow}, {"stamp", l_stamp}, {"stack", l_stack},
        {"slice", l_slice},   {"obj", l_obj},       {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
