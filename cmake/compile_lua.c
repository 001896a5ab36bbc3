/* compile_lua SCRIPTS FOLDER NAME...: writes the bytecode of each SCRIPTS/NAME to FOLDER, under its
   name with dots for slashes. Every Lua state loads much of the library, and parsing it again each
   time was a tenth of a build after a small edit. */
#include <lauxlib.h>
#include <stdio.h>

static int write_bytes(lua_State *L, const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) != size;
}

static const char *read_bytes(lua_State *L, void *file, size_t *size) {
    static char block[BUFSIZ];
    *size = fread(block, 1, sizeof block, file);
    return block;
}

int main(int argc, char **argv) {
    lua_State *L = luaL_newstate();
    for (int i = 3; i < argc; i++, lua_settop(L, 0)) {
        const char *name = argv[i], *flat = luaL_gsub(L, name, "/", ".");
        FILE *source = fopen(lua_pushfstring(L, "%s/%s", argv[1], name), "rb");
        FILE *compiled = fopen(lua_pushfstring(L, "%s/%s", argv[2], flat), "wb");
        if (!source || !compiled ||
            lua_load(L, read_bytes, source, lua_pushfstring(L, "=gmm/%s", name), "t") != LUA_OK ||
            lua_dump(L, write_bytes, compiled, 0) != 0 || fclose(source) != 0 ||
            fclose(compiled) != 0) {
            fprintf(stderr, "cannot compile %s: %s\n", name, lua_tostring(L, -1));
            return 1; /* NOLINT(clang-analyzer-unix.Stream) */
        }
    }
    lua_close(L);
    return 0;
}
