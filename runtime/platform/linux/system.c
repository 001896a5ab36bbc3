/* What Linux does in a way of its own. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/files.h"
#include "platform/path.h"
#include "platform/posix/kin.h"
#include "platform/process.h"
#include "platform/system.h"
#include "platform/thread.h"

enum { PIPE_BYTES = 1 << 20, BACKGROUND_NICENESS = 10 };

/* Kernels free and ask for image-sized blocks all the time; keeping them saves page faults. */
void gmm_kin_begin(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
}

void gmm_heap_on_large_pages(size_t size) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    void *heap = malloc(size);
    if (heap)
        free(gmm_on_large_pages(heap, size));
}

int gmm_fd_open_nameless(bool in_memory) {
    char *folder = in_memory ? NULL : gmm_path_of(GMM_TEMPORARY_FOLDER);
    int fd = folder ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
                    : memfd_create("gmm", MFD_CLOEXEC);
    fd = fd < 0 ? -errno : fd;
    free(folder);
    return fd;
}

int gmm_lent_file_open(gmm_lent_file *file, int place) {
    file->fd = gmm_fd_open_nameless(true);
    file->name = file->fd < 0 ? NULL : gmm_format("/dev/fd/%d", place);
    return GMM_MIN(file->fd, 0);
}

void gmm_lent_file_close(gmm_lent_file *file) {
    if (file->name)
        gmm_fd_close(file->fd);
    free(file->name);
    file->name = NULL;
}

int gmm_fd_reserve(int fd, size_t size) {
    return -posix_fallocate(fd, 0, (off_t)size);
}

int gmm_pipe_open(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -errno;
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    return 0;
}

double gmm_thread_seconds(pthread_t thread) {
    clockid_t clock;
    struct timespec used = {0};
    if (pthread_getcpuclockid(thread, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* Here niceness is a thread's own. */
void gmm_thread_give_way(void) {
    setpriority(PRIO_PROCESS, (id_t)syscall(SYS_gettid),
                getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
}

/* It holds even when the file has been replaced. */
const char *gmm_kin_own_program(void) {
    return "/proc/self/exe";
}

/* gmm opens none that a program would inherit, so this is for those of libraries and parents. */
int gmm_kin_close_others(posix_spawn_file_actions_t *actions) {
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(actions, GMM_PROCESS_FILES);
#endif
    return 0;
}

/* From now on, a descendant whose parent ends becomes this process's child. */
void gmm_kin_gather_descendants(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool is_child(pid_t process) {
    char path[32], text[256] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    /* "pid (name) state parent ...", where the name may hold anything. */
    const char *end = read(fd, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(fd);
    return end && strlen(end) > 4 && strtol(end + 4, NULL, 10) == getpid();
}

/* Whether there was one that could be killed. */
static bool kill_children(void) {
    bool any = false;
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 0 && is_child(process) && kill(process, SIGKILL) == 0) {
            gmm_process_wait(process);
            any = true;
        }
    }
    if (all)
        closedir(all);
    return any;
}

/* The children of those that die become this process's own, and go in the next round. */
void gmm_process_end_descendants(void) {
    siginfo_t child;
    while (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && kill_children())
        continue;
}
