#include "run/keeper.h"

#include <stdatomic.h>
#include <string.h>

#include "core/file.h"
#include "core/worker.h"
#include "platform/clock.h"
#include "platform/thread.h"

/* Followed by size bytes: the folder, the arguments and the environment, each with a NUL. */
typedef struct {
    size_t size, argument_count, variable_count;
    double seconds;
} keeper_request;

typedef struct {
    int problem; /* the cause of a failure to start */
    gmm_ending ending;
    int late;
} keeper_reply;

static size_t add_all(gmm_buffer *block, const char *const *words) {
    size_t count = 0;
    for (; words[count]; count++)
        gmm_buffer_add(block, words[count], strlen(words[count]) + 1);
    return count;
}

static bool ask(const gmm_worker *keeper, const gmm_keeper_job *job, keeper_reply *reply) {
    gmm_buffer block = {0};
    keeper_request request = {.seconds = job->seconds};
    add_all(&block, (const char *[]){job->folder, NULL});
    request.argument_count = add_all(&block, job->arguments);
    request.variable_count = add_all(&block, job->environment);
    request.size = block.size;
    bool sent = gmm_worker_send(keeper, &request, sizeof request) &&
                gmm_worker_send(keeper, block.data, block.size);
    free(block.data);
    return sent && gmm_worker_receive(keeper, reply, sizeof *reply);
}

bool gmm_keeper_run(const gmm_keeper_job *job, const char *name, gmm_error *err) {
    gmm_worker keeper;
    keeper_reply reply;
    if (!gmm_worker_start(&keeper, GMM_KEEPER_FLAG, -1, GMM_SURVIVOR, err))
        return false;
    bool heard = ask(&keeper, job, &reply);
    gmm_worker_stop(&keeper);
    if (!heard)
        return gmm_fail(err, "the process that watched %s was killed", name);
    if (reply.problem)
        return gmm_fail(err, "cannot run %s: %s", name, gmm_cause_text(reply.problem));
    if (reply.late)
        return gmm_fail(err, "%s was stopped at its timeout of %g s", name, job->seconds);
    if (reply.ending.signal)
        return gmm_fail(err, "%s died of signal %d", name, reply.ending.signal);
    return !reply.ending.failed || gmm_fail(err, "%s exited with %u", name, reply.ending.code);
}

static const char **take_all(const char **block, size_t count) {
    const char **words = GMM_NEW(const char *, count + 1);
    for (size_t i = 0; i < count; i++, *block += strlen(*block) + 1)
        words[i] = *block;
    return words;
}

static int create(const char *folder, const char *name) {
    char *path = gmm_concat(folder, "/", name);
    int fd = gmm_fd_open(path, GMM_OPEN_EMPTIED);
    free(path);
    return fd;
}

static int start(gmm_process *process, const keeper_request *request, const char *folder) {
    int log = create(folder, GMM_KEEPER_LOG), out = create(folder, GMM_KEEPER_OUT);
    const char *block = folder + strlen(folder) + 1;
    const char **arguments = take_all(&block, request->argument_count);
    const char **environment = take_all(&block, request->variable_count);
    char *work = gmm_concat(folder, "/", GMM_KEEPER_WORK);
    char *given = gmm_concat(work, "/", GMM_KEEPER_IN);
    int in = gmm_fd_open(given, GMM_OPEN_READ);
    free(given);
    gmm_process_desc desc = {arguments[0], arguments, environment, work,
                             .files = {GMM_MAX(in, -1), out, log, -1, -1}};
    int problem = log < 0 ? log : out < 0 ? out : gmm_process_start(process, &desc);
    gmm_fd_close(in);
    gmm_fd_close(log);
    gmm_fd_close(out);
    free(work);
    free(arguments);
    free(environment);
    return problem;
}

static _Atomic gmm_process running;
static atomic_bool late;

static void stop_program(void) {
    gmm_process process = running;
    if (process)
        gmm_process_kill(process);
}

static void *stop_when_late(void *seconds) {
    gmm_sleep(*(const double *)seconds);
    late = true;
    stop_program();
    return NULL;
}

/* gmm sends nothing more, so this read ends when gmm does. */
static void *stop_when_unwanted(void *unused) {
    gmm_worker_receive(&GMM_WORKER_PARENT, &(char){0}, 1);
    stop_program();
    return unused;
}

_Noreturn void gmm_keeper_serve(void) {
    /* Ctrl-C reaches the program and gmm by itself. The keeper must stay to clear up. */
    gmm_process_become_keeper();
    keeper_request request;
    gmm_worker_get(&request, sizeof request);
    char *block = gmm_alloc(request.size, 1);
    gmm_worker_get(block, request.size);

    gmm_process process = 0;
    keeper_reply reply = {.problem = start(&process, &request, block)};
    running = reply.problem ? 0 : process;
    pthread_t listener;
    bool listens = gmm_thread_start(&listener, stop_when_unwanted, NULL);
    if (!listens ||
        (request.seconds > 0 && !gmm_thread_start(NULL, stop_when_late, &request.seconds)))
        stop_program();
    if (!reply.problem)
        reply.ending = gmm_process_wait(process);
    running = 0;
    reply.late = late;
    gmm_process_end_descendants();
    /* gmm stops this process once it has the reply, so to get further means that it has gone. */
    gmm_worker_send(&GMM_WORKER_PARENT, &reply, sizeof reply);
    if (listens)
        pthread_join(listener, NULL);
    gmm_folder_remove(block, &(gmm_error){""});
    gmm_process_exit_now(0);
}
