/* C structs to and from Lua tables, by field name. A binding lists a struct's fields once, so Lua
   knows no byte layout. Ranges and defaults are in the operation's declaration, in Lua. */
#pragma once

#include <lua.h>
#include <stddef.h>

#include "core/vec.h"
#include "image/image.h"

typedef enum {
    GMM_AS_BOOL,
    GMM_AS_UINT8,
    GMM_AS_UINT16,
    GMM_AS_UINT32,
    GMM_AS_INT, /* true and false are 1 and 0 */
    GMM_AS_INT64,
    GMM_AS_FLOAT,
    GMM_AS_DOUBLE,
    GMM_AS_COLOR,
    GMM_AS_VEC3,
    GMM_AS_FLOATS, /* an array, as a list of at most its length or as one number for all */
    GMM_AS_INTS,
} gmm_field_type;

/* A list of them ends with {0}. */
typedef struct {
    const char *name;
    size_t offset, size;
    gmm_field_type type;
    const char *const *choices; /* if given, Lua has one of these and the field its index */
    double min, max;            /* if they differ, what the kernel can safely be given */
} gmm_field;

// clang-format off
#define GMM_FIELD_TYPE(value) _Generic(value, bool: GMM_AS_BOOL, uint8_t: GMM_AS_UINT8,            \
    uint16_t: GMM_AS_UINT16, uint32_t: GMM_AS_UINT32, int: GMM_AS_INT, int64_t: GMM_AS_INT64,      \
    float: GMM_AS_FLOAT, double: GMM_AS_DOUBLE, gmm_pixel: GMM_AS_COLOR, gmm_vec3: GMM_AS_VEC3,    \
    gmm_vec2: GMM_AS_FLOATS, float *: GMM_AS_FLOATS, int *: GMM_AS_INTS)
#define GMM_MEMBER(T, member)                                                                      \
    offsetof(T, member), sizeof(((T *)0)->member), GMM_FIELD_TYPE(((T *)0)->member)
#define GMM_NAMED_FIELD(T, member, name, choices) {name, GMM_MEMBER(T, member), choices, 0, 0}
#define GMM_BOUNDED_FIELD(T, member, min, max) {#member, GMM_MEMBER(T, member), NULL, min, max}
// clang-format on
#define GMM_CHOICE_FIELD(T, member, choices) GMM_NAMED_FIELD(T, member, #member, choices)
#define GMM_FIELD(T, member) GMM_CHOICE_FIELD(T, member, NULL)

/* Sets the fields that the table at index has, and leaves the others. nil has none. */
void gmm_fill(lua_State *L, int index, void *record, const gmm_field *fields);
/* The same for a list of up to `most` tables, which messages call name. Returns its length. */
int gmm_fill_list(lua_State *L, int index, const char *name, void *records, size_t size,
                  size_t most, const gmm_field *fields);
/* Pushes a table of the fields. A clear colour is left out. Returns 1. */
int gmm_push_record(lua_State *L, const void *record, const gmm_field *fields);
/* The same for the record that is the bytes of the step at index, which it waits for. */
int gmm_push_step_record(lua_State *L, int index, size_t size, const gmm_field *fields);
/* The same as a list, for a step whose bytes are any number of records after `skipped` bytes. */
int gmm_push_step_records(lua_State *L, int index, size_t skipped, size_t size,
                          const gmm_field *fields);
