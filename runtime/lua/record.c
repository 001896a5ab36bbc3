#include "lua/record.h"

#include <float.h>
#include <string.h>

#include "lua/api.h"

static int check_whole(lua_State *L, const gmm_field *field, int min, int max) {
    if (field->choices)
        return gmm_check_choice(L, -1, field->name, field->choices);
    if (field->min < field->max)
        return gmm_check_int(L, -1, field->name, (int)field->min, (int)field->max);
    return lua_isboolean(L, -1) ? lua_toboolean(L, -1)
                                : gmm_check_int(L, -1, field->name, min, max);
}

static float check_float(lua_State *L, const gmm_field *field) {
    bool bounded = field->min < field->max;
    return (float)gmm_check_number(L, -1, field->name, bounded ? field->min : -FLT_MAX,
                                   bounded ? field->max : FLT_MAX);
}

static void fill_array(lua_State *L, void *to, const gmm_field *field) {
    bool one = lua_type(L, -1) == LUA_TNUMBER;
    size_t most = field->size / sizeof(float);
    size_t count = one ? most : gmm_check_list(L, -1, field->name, 0, most);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        if (one)
            lua_pushvalue(L, -1);
        else
            lua_rawgeti(L, -1, (lua_Integer)i + 1);
        if (field->type == GMM_AS_INTS)
            ((int *)to)[i] = check_whole(L, field, INT32_MIN, INT32_MAX);
        else
            ((float *)to)[i] = check_float(L, field);
    }
}

static void fill_field(lua_State *L, void *to, const gmm_field *field) {
    switch (field->type) {
    case GMM_AS_BOOL:
        *(bool *)to = lua_toboolean(L, -1);
        break;
    case GMM_AS_UINT8:
        *(uint8_t *)to = (uint8_t)check_whole(L, field, 0, UINT8_MAX);
        break;
    case GMM_AS_UINT16:
        *(uint16_t *)to = (uint16_t)check_whole(L, field, 0, UINT16_MAX);
        break;
    case GMM_AS_UINT32:
        *(uint32_t *)to = (uint32_t)check_whole(L, field, 0, INT32_MAX);
        break;
    case GMM_AS_INT:
        *(int *)to = check_whole(L, field, INT32_MIN, INT32_MAX);
        break;
    case GMM_AS_INT64:
        *(int64_t *)to = (int64_t)gmm_check_number(L, -1, field->name, -0x1p53, 0x1p53);
        break;
    case GMM_AS_FLOAT:
        *(float *)to = check_float(L, field);
        break;
    case GMM_AS_DOUBLE:
        *(double *)to = gmm_check_number(L, -1, field->name, -DBL_MAX, DBL_MAX);
        break;
    case GMM_AS_COLOR:
        *(gmm_pixel *)to = gmm_check_color(L, -1, field->name);
        break;
    case GMM_AS_VEC3:
        *(gmm_vec3 *)to = gmm_check_vec3(L, -1, field->name);
        break;
    default:
        fill_array(L, to, field);
    }
}

void gmm_fill(lua_State *L, int index, void *record, const gmm_field *fields) {
    for (index = lua_absindex(L, index); fields->name; fields++) {
        if (gmm_opt_push(L, index, fields->name)) {
            fill_field(L, (char *)record + fields->offset, fields);
            lua_pop(L, 1);
        }
    }
}

int gmm_fill_list(lua_State *L, int index, const char *name, void *records, size_t size,
                  size_t most, const gmm_field *fields) {
    size_t count = gmm_check_list(L, index, name, 0, most);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        gmm_fill(L, -1, (char *)records + i * size, fields);
    }
    return (int)count;
}

static void push_color(lua_State *L, gmm_pixel color) {
    char text[sizeof "#rrggbbaa"];
    snprintf(text, sizeof text, "#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
    text[color.a == 255 ? 7 : 9] = 0;
    lua_pushstring(L, color.a ? text : NULL);
}

static void push_array(lua_State *L, const void *from, const gmm_field *field) {
    size_t count = field->type == GMM_AS_VEC3 ? 3 : field->size / sizeof(float);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        if (field->type == GMM_AS_INTS)
            lua_pushinteger(L, ((const int *)from)[i]);
        else
            lua_pushnumber(L, ((const float *)from)[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static lua_Integer whole_at(const void *from, gmm_field_type type) {
    return type == GMM_AS_UINT8    ? *(const uint8_t *)from
           : type == GMM_AS_UINT16 ? *(const uint16_t *)from
           : type == GMM_AS_UINT32 ? (lua_Integer) * (const uint32_t *)from
           : type == GMM_AS_INT    ? *(const int *)from
                                   : *(const int64_t *)from;
}

/* NULL for a number that is none of them. */
static const char *choice_at(const char *const *choices, lua_Integer index) {
    for (; *choices && index; index--)
        choices++;
    return *choices;
}

static void push_field(lua_State *L, const void *from, const gmm_field *field) {
    if (field->type == GMM_AS_BOOL)
        lua_pushboolean(L, *(const bool *)from);
    else if (field->choices)
        lua_pushstring(L, choice_at(field->choices, whole_at(from, field->type)));
    else if (field->type <= GMM_AS_INT64)
        lua_pushinteger(L, whole_at(from, field->type));
    else if (field->type <= GMM_AS_DOUBLE)
        lua_pushnumber(L,
                       field->type == GMM_AS_FLOAT ? *(const float *)from : *(const double *)from);
    else if (field->type == GMM_AS_COLOR)
        push_color(L, *(const gmm_pixel *)from);
    else
        push_array(L, from, field);
}

int gmm_push_record(lua_State *L, const void *record, const gmm_field *fields) {
    lua_newtable(L);
    for (; fields->name; fields++) {
        push_field(L, (const char *)record + fields->offset, fields);
        lua_setfield(L, -2, fields->name);
    }
    return 1;
}

int gmm_push_step_record(lua_State *L, int index, size_t size, const gmm_field *fields) {
    const gmm_value *value = gmm_hold(L, gmm_check_step(L, index));
    luaL_argcheck(L, value->bytes.size == size, index, "not that kind of record");
    return gmm_push_record(L, value->bytes.data, fields);
}

int gmm_push_step_records(lua_State *L, int index, size_t skipped, size_t size,
                          const gmm_field *fields) {
    const gmm_buffer *bytes = &gmm_hold(L, gmm_check_step(L, index))->bytes;
    luaL_argcheck(L, bytes->size >= skipped && (bytes->size - skipped) % size == 0, index,
                  "not that kind of record");
    lua_newtable(L);
    for (size_t i = 0; i < (bytes->size - skipped) / size; i++) {
        gmm_push_record(L, bytes->data + skipped + i * size, fields);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}
