/* The file system for the privileged state: what io and os lack. Nothing here is tracked. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "lua/api.h"
#include "lua/confine.h"
#include "lua/modules.h"

static const char LOCK[] = "gmm.Lock";

static const char *check_path(lua_State *L) {
    return gmm_check_reach(L, luaL_checkstring(L, 1));
}

static int l_confine(lua_State *L) {
    gmm_confine(luaL_checkstring(L, 1));
    return 0;
}

static int l_resolve(lua_State *L) {
    char folder[PATH_MAX];
    const char *path = luaL_checkstring(L, 1);
    if (!getcwd(folder, sizeof folder))
        gmm_raise(L, "the working directory is gone: %s", strerror(errno));
    char *resolved = gmm_path_resolve(folder, path);
    gmm_push_buffer(L, &(gmm_buffer){.data = (uint8_t *)resolved, .size = strlen(resolved)});
    return 1;
}

static int l_real(lua_State *L) {
    char real[PATH_MAX];
    lua_pushstring(L, realpath(luaL_checkstring(L, 1), real));
    return 1;
}

static int l_follow(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    luaL_argcheck(L, path[0] == '/', 1, "not absolute");
    char *followed = gmm_path_follow(path);
    gmm_push_buffer(L, &(gmm_buffer){.data = (uint8_t *)followed, .size = strlen(followed)});
    return 1;
}

/* An inode's number is given out again, so the time of its birth goes with it. */
static int l_status(lua_State *L) {
    struct statx status;
    unsigned wanted = STATX_TYPE | STATX_INO | STATX_SIZE | STATX_MTIME | STATX_BTIME;
    if (statx(AT_FDCWD, luaL_checkstring(L, 1), AT_SYMLINK_NOFOLLOW, wanted, &status) != 0)
        return 0;
    uint64_t identity[] = {status.stx_ino, status.stx_btime.tv_sec, status.stx_btime.tv_nsec};
    uint64_t stamp[] = {status.stx_size, status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec};
    lua_pushstring(L, S_ISDIR(status.stx_mode)   ? "folder"
                      : S_ISREG(status.stx_mode) ? "file"
                                                 : "link");
    gmm_push_hash(L, gmm_hash_bytes(stamp, sizeof stamp));
    if (!(status.stx_mask & STATX_BTIME))
        return 2;
    gmm_push_hash(L, gmm_hash_bytes(identity, sizeof identity));
    return 3;
}

static int l_names(lua_State *L) {
    const char *folder = check_path(L);
    gmm_names *names = gmm_scratch_names(L);
    DIR *dir = opendir(folder);
    for (const struct dirent *entry; dir && (entry = readdir(dir));)
        GMM_PUSH(*names, gmm_format("%s", entry->d_name));
    if (dir)
        closedir(dir);
    return gmm_push_names(L, names);
}

static int l_link(lua_State *L) {
    lua_pushboolean(L, linkat(AT_FDCWD, check_path(L), AT_FDCWD, luaL_checkstring(L, 2), 0) == 0);
    return 1;
}

static int l_kind(lua_State *L) {
    struct stat status;
    bool found = stat(luaL_checkstring(L, 1), &status) == 0;
    lua_pushstring(L, !found ? NULL : S_ISDIR(status.st_mode) ? "folder" : "file");
    return 1;
}

static int l_is_link(lua_State *L) {
    struct stat status;
    lua_pushboolean(L, lstat(luaL_checkstring(L, 1), &status) == 0 && S_ISLNK(status.st_mode));
    return 1;
}

static int l_read(lua_State *L) {
    gmm_buffer bytes;
    gmm_error err;
    if (!gmm_file_read(check_path(L), &bytes, NULL, &err))
        gmm_raise(L, "%s", err.message);
    gmm_push_buffer(L, &bytes);
    return 1;
}

static int l_hash(lua_State *L) {
    gmm_hash hash;
    gmm_error err;
    if (!gmm_file_hash(check_path(L), &hash, NULL, &err))
        gmm_raise(L, "%s", err.message);
    gmm_push_hash(L, hash);
    return 1;
}

static int l_replace(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    gmm_error err;
    if (!gmm_file_replace(check_path(L), bytes, size, &err))
        gmm_raise(L, "%s", err.message);
    return 0;
}

static int l_sync(lua_State *L) {
    int fd = open(luaL_checkstring(L, 1), O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd); /* some file systems cannot, and are no worse for being asked */
        close(fd);
    }
    return 0;
}

static int l_make_folder(lua_State *L) {
    gmm_error err;
    if (!gmm_folder_make(check_path(L), &err))
        gmm_raise(L, "%s", err.message);
    return 0;
}

static int l_remove_folder(lua_State *L) {
    gmm_error err;
    if (!gmm_folder_remove(check_path(L), &err))
        gmm_raise(L, "%s", err.message);
    return 0;
}

static int l_glob(lua_State *L) {
    const char *folder = check_path(L), *pattern = luaL_checkstring(L, 2);
    gmm_names *found = gmm_scratch_names(L);
    gmm_error err;
    if (!gmm_glob(folder, pattern, found, &err))
        gmm_raise(L, "%s", err.message);
    lua_newtable(L);
    for (size_t i = 0; i < found->count; i++) {
        bool reached = gmm_may_reach(lua_pushfstring(L, "%s/%s", folder, found->items[i]));
        lua_pop(L, 1);
        if (reached) {
            lua_pushstring(L, found->items[i]);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
    return 1;
}

static int l_data_folder(lua_State *L) {
    lua_pushstring(L, gmm_data_folder());
    return 1;
}

static int l_writable(lua_State *L) {
    lua_pushboolean(L, access(luaL_checkstring(L, 1), W_OK) == 0);
    return 1;
}

static int l_unlock(lua_State *L) {
    close(*(int *)lua_touserdata(L, 1));
    return 0;
}

static int l_lock(lua_State *L) {
    const char *folder = luaL_checkstring(L, 1);
    bool at_once = lua_toboolean(L, 2);
    int *fd = gmm_scratch(L, 1, sizeof *fd);
    *fd = open(folder, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
    if (*fd < 0)
        gmm_raise(L, "cannot open %s: %s", folder, strerror(errno));
    /* A file system without locks is still fine for one build at a time. */
    if (flock(*fd, LOCK_EX | (at_once ? LOCK_NB : 0)) != 0 && errno == EWOULDBLOCK) {
        close(*fd);
        return 0;
    }
    luaL_setmetatable(L, LOCK);
    return 1;
}

static int l_is_terminal(lua_State *L) {
    lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
    return 1;
}

static int l_seconds(lua_State *L) {
    lua_pushnumber(L, gmm_seconds());
    return 1;
}

int gmm_open_host(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"confine", l_confine},
        {"resolve", l_resolve},
        {"real", l_real},
        {"follow", l_follow},
        {"status", l_status},
        {"names", l_names},
        {"link", l_link},
        {"kind", l_kind},
        {"is_link", l_is_link},
        {"read", l_read},
        {"hash", l_hash},
        {"replace", l_replace},
        {"sync", l_sync},
        {"make_folder", l_make_folder},
        {"remove_folder", l_remove_folder},
        {"glob", l_glob},
        {"data_folder", l_data_folder},
        {"writable", l_writable},
        {"lock", l_lock},
        {"is_terminal", l_is_terminal},
        {"seconds", l_seconds},
        {NULL, NULL},
    };
    luaL_newmetatable(L, LOCK);
    lua_pushcfunction(L, l_unlock);
    lua_setfield(L, -2, "__close");
    luaL_newlib(L, FUNCTIONS);
    gmm_push_hash(L, gmm_program_hash());
    lua_setfield(L, -2, "program");
    return 1;
}
