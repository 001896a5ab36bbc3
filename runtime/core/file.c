#include "core/file.h"

#include <pthread.h>
#include <string.h>
#include <xxhash.h>

enum { MOST_WRITERS = 1000 };

static bool succeeded(int cause, const char *verb, const char *path, gmm_error *err) {
    return cause >= 0 || gmm_fail(err, "cannot %s %s: %s", verb, path, gmm_cause_text(cause));
}

static int open_regular(const char *path, gmm_status *status, gmm_error *err) {
    int fd = gmm_fd_open(path, GMM_OPEN_READ);
    if (!succeeded(fd, "read", path, err))
        return -1;
    *status = gmm_fd_status(fd);
    if (status->kind == GMM_FILE)
        return fd;
    gmm_error_set(err, "cannot read %s: it is not a file", path);
    gmm_fd_close(fd);
    return -1;
}

int gmm_file_read_open(int fd, size_t size, gmm_buffer *bytes) {
    uint8_t *data = gmm_realloc(NULL, size + 1, 1);
    data[size] = 0;
    int cause = gmm_fd_read(fd, data, size, 0);
    if (cause)
        free(data);
    else
        *bytes = (gmm_buffer){data, size, size + 1};
    return cause;
}

bool gmm_file_read(const char *path, gmm_buffer *bytes, gmm_status *status, gmm_error *err) {
    gmm_status own;
    status = status ? status : &own;
    int fd = open_regular(path, status, err);
    if (fd < 0)
        return false;
    bool ok = status->size > GMM_FILE_MAX_BYTES
                  ? gmm_fail(err, "cannot read %s: it is over the limit of 1 GiB", path)
                  : succeeded(gmm_file_read_open(fd, status->size, bytes), "read", path, err);
    gmm_fd_close(fd);
    return ok;
}

bool gmm_file_hash(const char *path, gmm_hash *hash, gmm_status *status, gmm_error *err) {
    gmm_status own;
    int fd = open_regular(path, status ? status : &own, err);
    if (fd < 0)
        return false;
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    char block[1 << 16];
    int got;
    while ((got = gmm_fd_read_some(fd, block, sizeof block)) > 0)
        XXH3_128bits_update(state, block, got);
    XXH128_hash_t digest = XXH3_128bits_digest(state);
    *hash = (gmm_hash){digest.low64, digest.high64};
    XXH3_freeState(state);
    gmm_fd_close(fd);
    return succeeded(got, "read", path, err);
}

bool gmm_file_write(const char *path, const void *bytes, size_t size, gmm_error *err) {
    int fd = gmm_fd_open(path, GMM_OPEN_EMPTIED);
    int cause = fd < 0 ? fd : gmm_fd_write(fd, bytes, size, GMM_NEXT), closing = gmm_fd_close(fd);
    return succeeded(cause ? cause : closing, "write", path, err);
}

/* The writer before may have renamed or removed the file while this one waited for its lock. On
   some network disks a file's number is never the same twice. */
static int open_locked(const char *path) {
    for (int tries = 1;; tries++) {
        int fd = gmm_fd_open(path, GMM_OPEN_KEPT);
        if (fd < 0 || gmm_fd_lock(fd, GMM_LOCK_WAIT) != 0)
            return fd;
        gmm_status held = gmm_fd_status(fd), named = gmm_status_of_name(path);
        if (!held.kind || tries == MOST_WRITERS || (named.kind && named.inode == held.inode))
            return fd;
        gmm_fd_close(fd);
    }
}

static bool end_draft(gmm_draft *draft, int cause, gmm_error *err) {
    if (cause)
        gmm_disk_remove(draft->path);
    gmm_fd_close(draft->fd);
    free(draft->path);
    return succeeded(cause, "write", draft->target, err);
}

bool gmm_draft_open(gmm_draft *draft, const char *path, size_t room, gmm_error *err) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    draft->target = path;
    draft->path = gmm_format("%.*s.%s.tmp", (int)(name - path), path, name);
    draft->fd = open_locked(draft->path);
    int cause = draft->fd < 0 ? draft->fd : room ? gmm_fd_reserve(draft->fd, room) : 0;
    return !cause || end_draft(draft, cause, err);
}

bool gmm_draft_publish(gmm_draft *draft, const void *bytes, size_t size, gmm_error *err) {
    int cause = gmm_fd_write(draft->fd, bytes, size, 0);
    cause = cause ? cause : gmm_fd_resize(draft->fd, size);
    /* Some file systems report a failed write only at a close, and the lock must stay. */
    cause = cause ? cause : gmm_fd_close(gmm_fd_duplicate(draft->fd));
    return end_draft(draft, cause ? cause : gmm_disk_rename(draft->path, draft->target), err);
}

bool gmm_file_replace(const char *path, const void *bytes, size_t size, gmm_error *err) {
    gmm_draft draft;
    return gmm_draft_open(&draft, path, 0, err) && gmm_draft_publish(&draft, bytes, size, err);
}

bool gmm_folder_make(const char *path, gmm_error *err) {
    if (gmm_status_of(path).kind == GMM_FOLDER)
        return true;
    char *partial = gmm_format("%s/", path);
    bool ok = true;
    for (char *slash = partial + gmm_path_root(path); ok && (slash = strchr(slash, '/'));) {
        *slash = 0;
        int cause = gmm_disk_make_folder(partial);
        ok = !cause || gmm_status_of(partial).kind == GMM_FOLDER ||
             succeeded(cause, "create the folder", partial, err);
        *slash++ = '/';
    }
    free(partial);
    return ok;
}

static bool add_name(void *names, const char *name, gmm_kind kind) {
    GMM_PUSH(*(gmm_names *)names, gmm_concat(name, "", ""));
    return true;
}

void gmm_folder_list(const char *path, gmm_names *names) {
    gmm_disk_list(path, add_name, names);
}

bool gmm_folder_remove(const char *path, gmm_error *err) {
    gmm_names names = {0};
    bool is_folder = gmm_status_of_name(path).kind == GMM_FOLDER;
    if (is_folder)
        gmm_folder_list(path, &names);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        char *inner = gmm_concat(path, "/", names.items[i]);
        ok = gmm_folder_remove(inner, err);
        free(inner);
    }
    gmm_names_free(&names);
    int cause = !ok ? 0 : is_folder ? gmm_disk_remove_emptied(path) : gmm_disk_remove(path);
    return ok && (gmm_cause_is_absence(cause) || succeeded(cause, "remove", path, err));
}

static char *data_folder;

static void find_data_folder(void) {
    char *program = gmm_path_of(GMM_OWN_PROGRAM);
    const char *place = program ? program : "/usr/bin/gmm";
    data_folder = gmm_path_resolve(place, "../share/gmm");
    if (!gmm_status_of(data_folder).kind) { /* not a build folder, so PREFIX/bin */
        free(data_folder);
        data_folder = gmm_path_resolve(place, "../../share/gmm");
    }
    free(program);
}

const char *gmm_data_folder(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_data_folder);
    return data_folder;
}
