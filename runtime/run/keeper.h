/* Runs a program under a keeper: a worker process that outlives it, so that nothing the program
   started is left running when it ends, runs out of time, or gmm itself is killed. */
#pragma once

#include <stddef.h>

#include "core/error.h"

#define GMM_KEEPER_FLAG "--keeper"

/* Under the job's folder: where the program runs, and the files that take what it prints. */
#define GMM_KEEPER_WORK "work"
#define GMM_KEEPER_OUT "stdout"
#define GMM_KEEPER_LOG "stderr"
/* If this is among the files where it runs, it is its standard input. No project can name it. */
#define GMM_KEEPER_IN ".stdin"

typedef struct {
    const char *folder;             /* the keeper removes it if gmm has gone */
    const char *const *arguments;   /* from the program's path to a NULL */
    const char *const *environment; /* to a NULL */
    double seconds;                 /* 0 for no limit */
} gmm_keeper_job;

/* Whether it exited with 0. The error calls it by name. */
bool gmm_keeper_run(const gmm_keeper_job *job, const char *name, gmm_error *err);
/* The worker's main. */
_Noreturn void gmm_keeper_serve(void);
