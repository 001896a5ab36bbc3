/* Lua is linked statically with --wrap for these symbols (see CMakeLists.txt). That reaches what no
   Lua code could replace: the ^ operator, and the addresses in tostring and string.format. */
#include <lua.h>

#include "core/maths.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker sets the names */
#define WRAP(name, parameters, arguments)                                                          \
    double __wrap_##name parameters;                                                               \
    double __wrap_##name parameters {                                                              \
        return gmm_##name arguments;                                                               \
    }

WRAP(sin, (double x), (x))
WRAP(cos, (double x), (x))
WRAP(tan, (double x), (x))
WRAP(asin, (double x), (x))
WRAP(acos, (double x), (x))
WRAP(exp, (double x), (x))
WRAP(log, (double x), (x))
WRAP(log2, (double x), (x))
WRAP(log10, (double x), (x))
WRAP(atan2, (double y, double x), (y, x))
WRAP(pow, (double x, double y), (x, y))

const void *__wrap_lua_topointer(lua_State *L, int index);
const void *__wrap_lua_topointer(lua_State *L, int index) {
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */
