#include "run/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/file.h"
#include "core/process.h"
#include "core/worker.h"

/* Followed by size bytes: the folder, the arguments and the environment, each with a NUL. */
typedef struct {
    size_t size, argument_count, variable_count;
    double seconds;
} keeper_request;

typedef struct {
    int problem; /* the errno of a failure to start */
    int status;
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
    if (!gmm_worker_start(&keeper, GMM_KEEPER_FLAG, -1, err))
        return false;
    bool heard = ask(&keeper, job, &reply);
    gmm_worker_stop(&keeper);
    if (!heard)
        return gmm_fail(err, "the process that watched %s was killed", name);
    if (reply.problem)
        return gmm_fail(err, "cannot run %s: %s", name, strerror(reply.problem));
    if (reply.late)
        return gmm_fail(err, "%s was stopped at its timeout of %g s", name, job->seconds);
    if (!WIFEXITED(reply.status))
        return gmm_fail(err, "%s died of signal %d", name, WTERMSIG(reply.status));
    return reply.status == 0 || gmm_fail(err, "%s exited with %d", name, WEXITSTATUS(reply.status));
}

static const char **take_all(const char **block, size_t count) {
    const char **words = GMM_NEW(const char *, count + 1);
    for (size_t i = 0; i < count; i++, *block += strlen(*block) + 1)
        words[i] = *block;
    return words;
}

static int create(const char *name) {
    return open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
}

static int start(pid_t *process, const keeper_request *request, const char *block) {
    int log = chdir(block) == 0 ? create(GMM_KEEPER_LOG) : -1;
    int out = log < 0 ? -1 : create(GMM_KEEPER_OUT);
    if (out < 0)
        return errno;
    block += strlen(block) + 1;
    const char **arguments = take_all(&block, request->argument_count);
    const char **environment = take_all(&block, request->variable_count);
    gmm_process_desc desc = {arguments[0], arguments, environment, GMM_KEEPER_WORK,
                             .files = {-1, out, log, -1}};
    int problem = gmm_process_start(process, &desc);
    free(arguments);
    free(environment);
    return problem;
}

/* Waits for the program to end or be late. False if gmm goes first. */
static bool watch(pid_t process, int endings, int timer, keeper_reply *reply) {
    struct pollfd events[] = {{STDIN_FILENO, POLLIN, 0}, {timer, POLLIN, 0}, {endings, POLLIN, 0}};
    while (waitpid(process, &reply->status, WNOHANG) != process && !reply->late) {
        struct signalfd_siginfo ending;
        if (poll(events, GMM_COUNT(events), -1) < 0)
            continue;
        if (events[0].revents || (events[2].revents && read(endings, &ending, sizeof ending) < 0))
            return false;
        reply->late = events[1].revents != 0;
    }
    return true;
}

_Noreturn void gmm_keeper_serve(void) {
    /* Ctrl-C reaches the program and gmm by itself. The keeper must stay to clear up. */
    sigset_t all, child;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    gmm_process_adopt_orphans();

    keeper_request request;
    gmm_worker_get(&request, sizeof request);
    char *block = gmm_alloc(request.size, 1);
    gmm_worker_get(block, request.size);

    int endings = signalfd(-1, &child, 0), timer = timerfd_create(CLOCK_MONOTONIC, 0);
    time_t whole = (time_t)request.seconds;
    struct itimerspec limit = {.it_value = {whole, (long)((request.seconds - whole) * 1e9)}};
    bool ready = endings >= 0 && timer >= 0 && timerfd_settime(timer, 0, &limit, NULL) == 0;
    pid_t process = 0;
    keeper_reply reply = {.problem = ready ? start(&process, &request, block) : errno};
    bool wanted = reply.problem || watch(process, endings, timer, &reply);
    gmm_process_end_descendants();
    /* gmm stops this process once it has the reply, so to get further means that it has gone. */
    if (wanted && write(STDIN_FILENO, &reply, sizeof reply) > 0)
        poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
    gmm_folder_remove(block, &(gmm_error){""});
    _exit(0);
}
