/* Starts other programs, with no shell and no search of PATH. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#define GMM_PROCESS_SELF "/proc/self/exe"

enum { GMM_PROCESS_FILES = 4 };

typedef struct {
    const char *program;
    const char *const *arguments;   /* from its name to a NULL */
    const char *const *environment; /* NULL for gmm's own */
    const char *folder;             /* NULL for gmm's own */
    int files[GMM_PROCESS_FILES];   /* its only descriptors, from 0; -1 gives /dev/null */
    bool detached;                  /* out of Ctrl-C's reach */
} gmm_process_desc;

/* 0, or the errno that says why not. */
int gmm_process_start(pid_t *process, const gmm_process_desc *desc);
/* Its status as waitpid gives it. */
int gmm_process_wait(pid_t process);

/* From now on, a descendant whose parent ends becomes this process's child. */
void gmm_process_adopt_orphans(void);
/* For a process that adopts orphans: kills all that descend from it, in any group or session. */
void gmm_process_end_descendants(void);
