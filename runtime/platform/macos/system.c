/* What macOS does in a way of its own. */
#include <errno.h>
#include <fcntl.h>
#include <libproc.h>
#include <mach/mach.h>
#include <pthread/qos.h>
#include <signal.h>
#include <unistd.h>

#include "platform/files.h"
#include "platform/path.h"
#include "platform/posix/kin.h"
#include "platform/process.h"
#include "platform/system.h"
#include "platform/thread.h"

enum { MOST_DESCENDANTS = 4096 };

static char *own_program;

void gmm_kin_begin(void) {
    own_program = gmm_path_of(GMM_OWN_PROGRAM);
    /* The usual limit of 256 files is too low for the cache's packs beside a watch. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < OPEN_MAX)
        setrlimit(RLIMIT_NOFILE,
                  &(struct rlimit){GMM_MIN(files.rlim_max, OPEN_MAX), files.rlim_max});
}

int gmm_fd_open_nameless(bool in_memory) {
    char *folder = gmm_path_of(GMM_TEMPORARY_FOLDER), *path = gmm_concat(folder, "/gmm-", "XXXXXX");
    int fd = mkostemp(path, O_CLOEXEC);
    fd = fd < 0 ? -errno : fd;
    if (fd >= 0)
        unlink(path);
    free(path);
    free(folder);
    return fd;
}

int gmm_fd_reserve(int fd, size_t size) {
    fstore_t room = {F_ALLOCATEALL, F_PEOFPOSMODE, .fst_length = (off_t)size};
    return fcntl(fd, F_PREALLOCATE, &room) == 0 || errno == ENOTSUP ? 0 : -errno;
}

int gmm_pipe_open(int ends[2]) {
    return pipe(ends) == 0 ? 0 : -errno;
}

double gmm_thread_seconds(pthread_t thread) {
    thread_basic_info_data_t info = {0};
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    thread_info(pthread_mach_thread_np(thread), THREAD_BASIC_INFO, (thread_info_t)&info, &count);
    return info.user_time.seconds + info.system_time.seconds +
           (info.user_time.microseconds + info.system_time.microseconds) * 1e-6;
}

void gmm_thread_give_way(void) {
    pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
}

const char *gmm_kin_own_program(void) {
    return own_program;
}

int gmm_kin_close_others(posix_spawn_file_actions_t *actions) {
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}

/* No process can adopt orphans here, so one that leaves this group gets away. */
void gmm_kin_gather_descendants(void) {
    setpgid(0, 0);
}

void gmm_process_end_descendants(void) {
    pid_t group[MOST_DESCENDANTS];
    int count = proc_listpgrppids(getpid(), group, sizeof group);
    for (int i = 0; i < count; i++)
        if (group[i] > 0 && group[i] != getpid())
            kill(group[i], SIGKILL);
}

void gmm_heap_on_large_pages(size_t size) {
}
