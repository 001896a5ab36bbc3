/* Follows a tracker on a thread of its own, and says when anything that it noted has changed. The
   tracker's own check decides. The system's events only say when to check, and a timer does the
   same for mounts that send none. */
#pragma once

#include <stdatomic.h>

#include "graph/tracker.h"

typedef struct gmm_watch gmm_watch;

/* on_change is called on the watch's thread, once for each tracker. NULL if the system
   has no room for another watch. */
gmm_watch *gmm_watch_create(bool events, void (*on_change)(void *context), void *context);
void gmm_watch_destroy(gmm_watch *watch);

/* Takes the tracker, which may still be noting things, and destroys the one before. */
void gmm_watch_follow(gmm_watch *watch, gmm_tracker *tracker);
/* Takes up at once what the tracker has noted since the last check. */
void gmm_watch_refresh(gmm_watch *watch);

/* Set from a change until the next tracker. */
atomic_bool *gmm_watch_changed(gmm_watch *watch);
/* Waits for a change, and says what it was. */
void gmm_watch_wait(gmm_watch *watch, gmm_error *why);
/* Acts as if something had changed. Any thread may call it. */
void gmm_watch_force(gmm_watch *watch);
