#include "core/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

int gmm_process_start(pid_t *process, const gmm_process_desc *desc) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (desc->folder)
        posix_spawn_file_actions_addchdir_np(&actions, desc->folder);
    for (int fd = 0; fd < GMM_PROCESS_FILES; fd++) {
        if (desc->files[fd] < 0)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, desc->files[fd], fd);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, GMM_PROCESS_FILES);

    /* main ignores these, and that would be inherited: a pipe's writer would outlive its reader. */
    sigset_t ignored, none;
    sigemptyset(&none);
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                              (desc->detached ? POSIX_SPAWN_SETSID : 0));
    int cause =
        posix_spawn(process, desc->program, &actions, &attributes, (char *const *)desc->arguments,
                    desc->environment ? (char *const *)desc->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

int gmm_process_wait(pid_t process) {
    int status = -1;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

void gmm_process_adopt_orphans(void) {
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
