#include "platform/thread.h"

#include <uv.h>

#include "core/memory.h"

enum { STACK_BYTES = 8 << 20 };

typedef struct {
    void *(*run)(void *);
    void *argument;
} errand;

/* It is detached only at its end, since on Windows that closes the handle by which a ticker times
 * and stops it. */
static void *run_unnamed(void *given) {
    errand own = *(errand *)given;
    free(given);
    own.run(own.argument);
    pthread_detach(pthread_self());
    return NULL;
}

bool gmm_thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setinheritsched(&attributes, PTHREAD_INHERIT_SCHED);
#ifndef _WIN32 /* which would set all of it aside at once; its default is the program's own */
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
#endif
    pthread_t unnamed;
    errand *given = thread ? NULL : gmm_copy(&(errand){run, argument}, sizeof *given);
    bool started = (thread ? pthread_create(thread, &attributes, run, argument)
                           : pthread_create(&unnamed, &attributes, run_unnamed, given)) == 0;
    pthread_attr_destroy(&attributes);
    if (!started)
        free(given);
    return started;
}

int gmm_thread_cores(void) {
    return (int)uv_available_parallelism();
}
