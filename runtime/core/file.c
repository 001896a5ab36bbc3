#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

static bool system_failure(gmm_error *err, const char *verb, const char *path) {
    return gmm_fail(err, "cannot %s %s: %s", verb, path, strerror(errno));
}

static int open_regular(const char *path, struct stat *status, gmm_error *err) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not hang the build */
    if (fd < 0) {
        system_failure(err, "read", path);
        return -1;
    }
    if (fstat(fd, status) == 0 && S_ISREG(status->st_mode))
        return fd;
    gmm_error_set(err, "cannot read %s: it is not a file", path);
    close(fd);
    return -1;
}

bool gmm_file_read_at(int fd, void *bytes, size_t size, size_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0)
            errno = ENODATA;
        if (got <= 0)
            return false;
        done += got;
    }
    return true;
}

bool gmm_file_write_at(int fd, const void *bytes, size_t size, size_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t put = pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (put < 0)
            return false;
        done += put;
    }
    return true;
}

bool gmm_file_read(const char *path, gmm_buffer *bytes, struct stat *status, gmm_error *err) {
    struct stat own;
    status = status ? status : &own;
    int fd = open_regular(path, status, err);
    if (fd < 0)
        return false;
    size_t size = status->st_size;
    if (size > GMM_FILE_MAX_BYTES) {
        close(fd);
        return gmm_fail(err, "cannot read %s: it is over the limit of 1 GiB", path);
    }
    uint8_t *data = gmm_realloc(NULL, size + 1, 1);
    data[size] = 0;
    bool ok = gmm_file_read_at(fd, data, size, 0) || system_failure(err, "read", path);
    close(fd);
    if (ok)
        *bytes = (gmm_buffer){data, size, size + 1};
    else
        free(data);
    return ok;
}

bool gmm_file_hash(const char *path, gmm_hash *hash, struct stat *status, gmm_error *err) {
    struct stat own;
    int fd = open_regular(path, status ? status : &own, err);
    if (fd < 0)
        return false;
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    char block[1 << 16];
    ssize_t got;
    while ((got = read(fd, block, sizeof block)) > 0)
        XXH3_128bits_update(state, block, got);
    bool ok = got == 0 || system_failure(err, "read", path);
    XXH128_hash_t digest = XXH3_128bits_digest(state);
    *hash = (gmm_hash){digest.low64, digest.high64};
    XXH3_freeState(state);
    close(fd);
    return ok;
}

bool gmm_file_write(const char *path, const void *bytes, size_t size, gmm_error *err) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    bool written = fd >= 0 && gmm_file_write_at(fd, bytes, size, 0);
    return (fd >= 0 && close(fd) == 0 && written) || system_failure(err, "write", path);
}

/* The writer before may have renamed or removed the file while this one waited for its lock. */
static int open_locked(const char *path) {
    for (;;) {
        int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        struct stat held, named;
        if (fd < 0 || flock(fd, LOCK_EX) != 0 || fstat(fd, &held) != 0 ||
            (lstat(path, &named) == 0 && named.st_ino == held.st_ino))
            return fd;
        close(fd);
    }
}

static bool end_draft(gmm_draft *draft, bool ok, gmm_error *err) {
    if (!ok) {
        system_failure(err, "write", draft->target);
        unlink(draft->path);
    }
    if (draft->fd >= 0)
        close(draft->fd);
    free(draft->path);
    return ok;
}

bool gmm_draft_open(gmm_draft *draft, const char *path, size_t room, gmm_error *err) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    draft->target = path;
    draft->path = gmm_format("%.*s.%s.tmp", (int)(name - path), path, name);
    draft->fd = open_locked(draft->path);
    if (draft->fd >= 0 && (!room || (errno = posix_fallocate(draft->fd, 0, (off_t)room)) == 0))
        return true;
    return end_draft(draft, false, err);
}

bool gmm_draft_publish(gmm_draft *draft, const void *bytes, size_t size, gmm_error *err) {
    /* Some file systems report a failed write only at a close, and the lock must stay. */
    bool ok = gmm_file_write_at(draft->fd, bytes, size, 0) &&
              ftruncate(draft->fd, (off_t)size) == 0 && close(dup(draft->fd)) == 0 &&
              rename(draft->path, draft->target) == 0;
    return end_draft(draft, ok, err);
}

bool gmm_file_replace(const char *path, const void *bytes, size_t size, gmm_error *err) {
    gmm_draft draft;
    return gmm_draft_open(&draft, path, 0, err) && gmm_draft_publish(&draft, bytes, size, err);
}

bool gmm_folder_make(const char *path, gmm_error *err) {
    char *partial = gmm_format("%s/", path);
    bool ok = true;
    for (char *slash = partial; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        struct stat status;
        int cause = mkdir(partial, 0777) == 0 ? 0 : errno;
        if (cause && (stat(partial, &status) != 0 || !S_ISDIR(status.st_mode)))
            ok = gmm_fail(err, "cannot create the folder %s: %s", partial, strerror(cause));
        *slash = '/';
    }
    free(partial);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path) != 0 && errno != ENOENT;
}

bool gmm_folder_remove(const char *path, gmm_error *err) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           system_failure(err, "remove", path);
}

char *gmm_path_resolve(const char *base, const char *path) {
    char *joined = gmm_concat(path[0] == '/' ? "" : base, "/", path);
    char *end = joined;
    for (const char *part = joined; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        if (length == 2 && part[0] == '.' && part[1] == '.') {
            while (end > joined && *--end != '/') {
            }
        } else if (length != 1 || part[0] != '.') {
            *end++ = '/';
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }
    if (end == joined)
        *end++ = '/';
    *end = 0;
    return joined;
}

char *gmm_path_follow(const char *path) {
    char *existing = gmm_format("%s", path), *real;
    while (!(real = realpath(*existing ? existing : "/", NULL)))
        *strrchr(existing, '/') = 0;
    const char *rest = path + strlen(existing);
    char *followed = gmm_path_resolve(real, rest + strspn(rest, "/"));
    free(existing);
    free(real);
    return followed;
}

static char *data_folder;

static void find_data_folder(void) {
    char *program = realpath("/proc/self/exe", NULL);
    data_folder = gmm_path_resolve(program ? program : "/usr/bin/gmm", "../share/gmm");
    if (access(data_folder, F_OK) != 0) { /* not a build folder, so PREFIX/bin */
        char *installed = gmm_path_resolve(data_folder, "../../../share/gmm");
        free(data_folder);
        data_folder = installed;
    }
    free(program);
}

const char *gmm_data_folder(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_data_folder);
    return data_folder;
}
