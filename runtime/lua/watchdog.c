#include "lua/watchdog.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lua/api.h"

enum { TICKS_A_SECOND = 20, TICKS_BEFORE_LOOKING = 4, GRACE_SECONDS = 5 };

atomic_bool gmm_interrupted;
static _Thread_local gmm_watchdog *_Atomic watching;

static bool past(const gmm_watchdog *dog, int extra_seconds) {
    return dog->ticks > (dog->limit_seconds + extra_seconds) * TICKS_A_SECOND;
}

bool gmm_watchdog_overdue(const gmm_watchdog *dog) {
    return past(dog, 0);
}

static bool unwanted(const gmm_watchdog *dog) {
    return *dog->interrupted || (dog->abandoned && *dog->abandoned);
}

/* Once the code must stop, every instruction of it raises, so no pcall keeps it going. The library
   raises once a tick, so that it can still tidy up as the error passes. */
static void look(lua_State *L, lua_Debug *frame) {
    gmm_watchdog *dog = watching;
    if (!dog || !(unwanted(dog) || past(dog, 0))) {
        lua_sethook(L, NULL, 0, 0);
        const char *origin = gmm_push_origin(L);
        if (dog && origin[0])
            snprintf(dog->last_seen, sizeof dog->last_seen, "%s: ", origin);
        return;
    }
    lua_getinfo(L, "S", frame);
    if (!atomic_exchange(&dog->due, false) && strncmp(frame->source, "=gmm/", 5) == 0)
        return;
    if (unwanted(dog))
        gmm_raise(L, "interrupted");
    gmm_raise(L,
              "the script ran for %d s without making anything, so a loop may never end; "
              "GMM_SCRIPT_SECONDS sets the limit",
              dog->limit_seconds);
}

static void say(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        return;
}

static void tick(int signal_number) {
    gmm_watchdog *dog = watching;
    if (!dog || dog->waiting)
        return;
    dog->ticks++;
    /* No hook runs inside a pattern match, a finaliser or an error handler. */
    if (past(dog, GRACE_SECONDS)) {
        say("gmm: ");
        say(dog->last_seen);
        say("the script is stuck in one call, such as a string pattern that backtracks "
            "or a __gc that never ends\n");
        _exit(1);
    }
    if (dog->running && (unwanted(dog) || dog->ticks >= TICKS_BEFORE_LOOKING)) {
        dog->due = true;
        lua_sethook(dog->running, look, LUA_MASKCOUNT, 1);
    }
}

void gmm_watchdog_start(gmm_watchdog *dog, lua_State *sandbox) {
    static const struct timespec TICK = {.tv_nsec = 1000000000 / TICKS_A_SECOND};
    dog->running = sandbox;
    dog->ticks = 0;
    dog->last_seen[0] = 0;
    dog->outer = watching;
    watching = dog;
    if (dog->outer)
        return;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event._sigev_un._tid = gettid();
    timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &dog->timer);
    timer_settime(dog->timer, 0, &(struct itimerspec){TICK, TICK}, NULL);
}

void gmm_watchdog_stop(gmm_watchdog *dog, lua_State *sandbox) {
    watching = dog->outer;
    if (!dog->outer)
        timer_delete(dog->timer);
    if (sandbox)
        lua_sethook(sandbox, NULL, 0, 0);
}

void gmm_watchdog_rouse(pthread_t thread) {
    pthread_kill(thread, SIGVTALRM);
}

lua_State *gmm_watchdog_follow(lua_State *coroutine) {
    gmm_watchdog *dog = watching;
    if (!dog)
        return NULL;
    if (unwanted(dog) || past(dog, 0))
        lua_sethook(coroutine, look, LUA_MASKCOUNT, 1);
    return atomic_exchange(&dog->running, coroutine);
}
