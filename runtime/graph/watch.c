#include "graph/watch.h"

#include "platform/changes.h"
#include "platform/thread.h"

enum {
    MAX_BURST = 25,
    TIMER_MS = 250,
    IDLE_SHARE = 50, /* in a large project, the timer slows to a fiftieth of a core */
};

struct gmm_watch {
    pthread_t thread;
    gmm_changes *changes;
    bool events;
    void (*on_change)(void *context);
    void *context;
    atomic_bool changed, stopping;

    pthread_mutex_t lock;
    pthread_cond_t found;
    gmm_tracker *tracker;
    size_t subscribed; /* how far through the tracker's looks */
    gmm_map folders;   /* of this tracker or, while that is 0, of the one before */
    gmm_error why;
};

/* Folders, not files, so that a file replaced by rename is still followed. What cannot be
   subscribed to, because it is absent or past the system's limit, is left to the timer. */
static void subscribe(void *context, const char *folder) {
    gmm_watch *watch = context;
    gmm_hash key = gmm_hash_text(folder);
    if (gmm_map_get(&watch->folders, key))
        return;
    gmm_map_set(&watch->folders, key, watch);
    gmm_changes_subscribe(watch->changes, folder);
}

static void subscribe_to_new(gmm_watch *watch) {
    if (!watch->subscribed) {
        gmm_changes_forget_all(watch->changes);
        gmm_map_free(&watch->folders);
    }
    gmm_tracker_folders(watch->tracker, &watch->subscribed, subscribe, watch);
}

static void sleep_until_due(const gmm_watch *watch, int timer_ms) {
    bool heard = gmm_changes_await(watch->changes, timer_ms);
    for (int i = 0; i < MAX_BURST && heard; i++)
        heard = gmm_changes_await(watch->changes, GMM_CHANGES_QUIET_MS);
}

static void *follow(void *context) {
    gmm_watch *watch = context;
    for (int timer_ms = TIMER_MS; !watch->stopping;) {
        sleep_until_due(watch, timer_ms);
        double started = gmm_thread_seconds(pthread_self());
        pthread_mutex_lock(&watch->lock);
        if (watch->tracker && !watch->changed) {
            if (watch->events)
                subscribe_to_new(watch);
            watch->changed = !gmm_tracker_holds(watch->tracker, &watch->why);
            pthread_cond_broadcast(&watch->found);
            if (watch->changed)
                watch->on_change(watch->context);
        }
        pthread_mutex_unlock(&watch->lock);
        int took = (int)((gmm_thread_seconds(pthread_self()) - started) * 1000);
        timer_ms = GMM_CLAMP(took * IDLE_SHARE, TIMER_MS, 8 * TIMER_MS);
    }
    return NULL;
}

gmm_watch *gmm_watch_create(bool events, void (*on_change)(void *context), void *context) {
    gmm_changes *changes = gmm_changes_create();
    if (!changes)
        return NULL;
    gmm_watch *watch = GMM_NEW(gmm_watch, 1);
    watch->on_change = on_change;
    watch->context = context;
    watch->changes = changes;
    watch->events = events;
    pthread_mutex_init(&watch->lock, NULL);
    pthread_cond_init(&watch->found, NULL);
    gmm_thread_start(&watch->thread, follow, watch);
    return watch;
}

void gmm_watch_destroy(gmm_watch *watch) {
    if (!watch)
        return;
    watch->stopping = true;
    gmm_watch_refresh(watch);
    pthread_join(watch->thread, NULL);
    gmm_changes_destroy(watch->changes);
    gmm_tracker_destroy(watch->tracker);
    gmm_map_free(&watch->folders);
    free(watch);
}

void gmm_watch_follow(gmm_watch *watch, gmm_tracker *tracker) {
    pthread_mutex_lock(&watch->lock);
    gmm_tracker_destroy(watch->tracker);
    watch->tracker = tracker;
    watch->subscribed = 0;
    watch->changed = false;
    pthread_mutex_unlock(&watch->lock);
}

void gmm_watch_refresh(gmm_watch *watch) {
    gmm_changes_wake(watch->changes);
}

void gmm_watch_force(gmm_watch *watch) {
    pthread_mutex_lock(&watch->lock);
    watch->changed = true;
    pthread_cond_broadcast(&watch->found);
    watch->on_change(watch->context);
    pthread_mutex_unlock(&watch->lock);
}

atomic_bool *gmm_watch_changed(gmm_watch *watch) {
    return &watch->changed;
}

void gmm_watch_wait(gmm_watch *watch, gmm_error *why) {
    gmm_watch_refresh(watch);
    pthread_mutex_lock(&watch->lock);
    while (!watch->changed)
        pthread_cond_wait(&watch->found, &watch->lock);
    *why = watch->why;
    pthread_mutex_unlock(&watch->lock);
}
