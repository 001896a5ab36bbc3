/* Stock Lua orders string keys by a seed that changes with every run, and picks sort pivots by the
   clock. Here keys go numbers, strings, booleans, each ascending, and sorting is stable. */
#include <string.h>

#include "lua/api.h"

typedef struct {
    int rank;
    bool whole;
    lua_Integer integer;
    lua_Number number;
    const char *text;
    size_t length;
    int place; /* on the stack */
} key;

enum { NUMBER, STRING, BOOLEAN };

static key read_key(lua_State *L, int index) {
    key k = {.rank = STRING};
    if (lua_type(L, index) == LUA_TSTRING)
        k.text = lua_tolstring(L, index, &k.length);
    else if (lua_type(L, index) == LUA_TNUMBER)
        k = (key){NUMBER, lua_isinteger(L, index), lua_tointeger(L, index), lua_tonumber(L, index),
                  .text = ""};
    else if (lua_isboolean(L, index))
        k = (key){BOOLEAN, true, lua_toboolean(L, index), 0, .text = ""};
    else
        gmm_raise(L,
                  "cannot iterate over keys that are a %s: their order would change between "
                  "runs; keep them in a list too",
                  luaL_typename(L, index));
    return k;
}

static int compare_keys(const void *left, const void *right) {
    const key *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank - b->rank;
    if (a->rank == STRING) {
        if (*a->text != *b->text)
            return (uint8_t)*a->text - (uint8_t)*b->text;
        int order = memcmp(a->text, b->text, GMM_MIN(a->length, b->length));
        return order ? order : (a->length > b->length) - (a->length < b->length);
    }
    if (a->whole && b->whole)
        return (a->integer > b->integer) - (a->integer < b->integer);
    return (a->number > b->number) - (a->number < b->number);
}

/* Most tables are small or are lists, and for those qsort costs more than the comparisons. */
static void sort_keys(key *keys, size_t count) {
    enum { FEW = 12 };
    for (size_t sorted = 1; sorted < count; sorted++) {
        key next = keys[sorted];
        size_t to = sorted;
        for (; to && compare_keys(&next, &keys[to - 1]) < 0; to--) {
            if (sorted >= FEW) {
                qsort(keys, count, sizeof *keys, compare_keys);
                return;
            }
            keys[to] = keys[to - 1];
        }
        keys[to] = next;
    }
}

static void push_key(lua_State *L, const key *k) {
    if (k->rank == STRING)
        lua_pushlstring(L, k->text, k->length);
    else if (k->rank == BOOLEAN)
        lua_pushboolean(L, (int)k->integer);
    else if (k->whole)
        lua_pushinteger(L, k->integer);
    else
        lua_pushnumber(L, k->number);
}

/* The keys of a small table wait on the stack, so that it is walked once and no string is made. */
static bool push_few_keys(lua_State *L, int table) {
    key keys[16];
    int base = lua_gettop(L), count = 0;
    luaL_checkstack(L, GMM_COUNT(keys) + 4, NULL);
    for (lua_pushnil(L); lua_next(L, table); lua_copy(L, -2, -1)) {
        if (count == GMM_COUNT(keys)) {
            lua_settop(L, base);
            return false;
        }
        keys[count] = read_key(L, -2);
        keys[count].place = base + count + 1;
        count++;
    }
    sort_keys(keys, count);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushvalue(L, keys[i].place);
        lua_rawseti(L, -2, i + 1);
    }
    lua_copy(L, -1, base + 1);
    lua_settop(L, base + 1);
    return true;
}

size_t gmm_push_sorted_keys(lua_State *L, int table) {
    table = lua_absindex(L, table);
    if (push_few_keys(L, table))
        return lua_rawlen(L, -1);
    size_t count = 0, filled = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    lua_createtable(L, (int)count, 0);
    key *keys = gmm_scratch(L, count, sizeof *keys);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (filled < count)
            keys[filled++] = read_key(L, -2);
    sort_keys(keys, filled);
    for (size_t i = 0; i < filled; i++) {
        push_key(L, &keys[i]);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
    return filled;
}

void gmm_sort_entries(lua_State *L, int first, size_t count, int *places) {
    key few[32], *keys = count > GMM_COUNT(few) ? gmm_scratch(L, count, sizeof *keys) : few;
    for (size_t i = 0; i < count; i++) {
        keys[i] = read_key(L, first + 2 * (int)i);
        keys[i].place = first + 2 * (int)i;
    }
    sort_keys(keys, count);
    for (size_t i = 0; i < count; i++)
        places[i] = keys[i].place;
}

/* Pushes the first key after *position that is still in the table, and its value. */
static int advance(lua_State *L, int table, int keys, lua_Integer *position) {
    while (lua_rawgeti(L, keys, ++*position) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, table) != LUA_TNIL)
            return 2;
        lua_pop(L, 2);
    }
    return 1;
}

static int pairs_step(lua_State *L) {
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(3));
    int results = advance(L, lua_upvalueindex(1), lua_upvalueindex(2), &position);
    lua_pushinteger(L, position);
    lua_replace(L, lua_upvalueindex(3));
    return results;
}

static int l_pairs(lua_State *L) {
    lua_settop(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_insert(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    gmm_push_sorted_keys(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, pairs_step, 3);
    return 1;
}

static int first_entry(lua_State *L) {
    key least = {0};
    bool any = false;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        key k = read_key(L, -2);
        if (!any || compare_keys(&k, &least) < 0)
            least = k;
        any = true;
    }
    if (!any) {
        lua_pushnil(L);
        return 1;
    }
    push_key(L, &least);
    lua_pushvalue(L, -1);
    lua_rawget(L, 1);
    return 2;
}

/* A walk with next keeps its sorted keys in the weak table that is the upvalue. */
static int l_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    if (lua_isnil(L, 2)) {
        lua_pushnil(L);
        lua_rawset(L, lua_upvalueindex(1));
        return first_entry(L);
    }
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) {
        lua_pop(L, 1);
        gmm_push_sorted_keys(L, 1);
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 3);
        lua_rawset(L, lua_upvalueindex(1));
    }
    key wanted = read_key(L, 2);
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(L, 3);
    while (low < high) {
        lua_Integer middle = (low + high + 1) / 2;
        lua_rawgeti(L, 3, middle);
        key k = read_key(L, -1);
        if (compare_keys(&k, &wanted) <= 0)
            low = middle;
        else
            high = middle - 1;
        lua_pop(L, 1);
    }
    return advance(L, 1, 3, &low);
}

/* The sort's stack: the list, the comparison, and a copy of the list. */
static bool goes_before(lua_State *L, int a, int b) {
    bool custom = !lua_isnil(L, 2);
    if (custom)
        lua_pushvalue(L, 2);
    lua_rawgeti(L, 3, a);
    lua_rawgeti(L, 3, b);
    if (custom)
        lua_call(L, 2, 1);
    bool before = custom ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, custom ? 1 : 2);
    return before;
}

static void merge_sort(lua_State *L, int *order, int *spare, int count) {
    if (count < 2)
        return;
    int half = count / 2;
    merge_sort(L, order, spare, half);
    merge_sort(L, order + half, spare, count - half);
    memcpy(spare, order, half * sizeof *order);
    for (int left = 0, right = half, to = 0; left < half; to++)
        order[to] = right < count && goes_before(L, order[right], spare[left]) ? order[right++]
                                                                               : spare[left++];
}

static int l_sort(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(L, 1);
    luaL_argcheck(L, length >= 0 && length < INT32_MAX / 2, 1, "too long");
    int count = (int)length;
    lua_settop(L, 2);
    lua_createtable(L, count, 0);
    int *order = gmm_scratch(L, (size_t)count * 2, sizeof *order);
    for (int i = 0; i < count; i++) {
        order[i] = i + 1;
        lua_geti(L, 1, i + 1);
        lua_rawseti(L, 3, i + 1);
    }
    merge_sort(L, order, order + count, count);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 3, order[i]);
        lua_seti(L, 1, i + 1);
    }
    return 0;
}

void gmm_install_ordering(lua_State *L) {
    lua_register(L, "pairs", l_pairs);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushcclosure(L, l_next, 1);
    lua_setglobal(L, "next");
    lua_getglobal(L, "table");
    lua_pushcfunction(L, l_sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
}
