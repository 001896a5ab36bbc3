/* Parcels: a Lua value as bytes, with all that it can reach. A function travels as its bytecode and
   its upvalues, and what the library has shared travels by name. Equal graphs give equal bytes, so
   a parcel is both a cache key and a way to hand code to another state. */
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

/* The registry's tables of what is shared: values by name, and names by value. */
#define GMM_SHARED_VALUES "gmm.shared_values"
#define GMM_SHARED_NAMES "gmm.shared_names"

/* Pushes the parcel and a list of the handles in it, which it holds by number. If the value cannot
   travel, pushes nil and what stops it. A parcel without code may be much larger. */
void gmm_parcel_wrap(lua_State *L, int index, bool code);

/* Pushes the value, or raises an error. Bytecode is not checked, so only a parcel that this process
   wrapped may be opened with code. */
void gmm_parcel_open(lua_State *L, const void *bytes, size_t size, int handles, bool code);
