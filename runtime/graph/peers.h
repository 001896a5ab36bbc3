/* How the shards of a job see each other. Each keeps a pulse in the store, which changes while it
   works and says when its listing has. No shard counts on another: they may run at once, one after
   another, or not at all. */
#pragma once

#include "graph/shared.h"

typedef struct gmm_peers gmm_peers;

/* From now on, a thread publishes this shard's results and its pulse. */
gmm_peers *gmm_peers_join(gmm_shared *shared);
void gmm_peers_leave(gmm_peers *peers);

/* For a shard that has nothing to do. Publishes, and waits until another has: true. False once
   no other has shown any sign of work for a while. */
bool gmm_peers_wait(gmm_peers *peers);
/* Whether the store still takes what this shard makes. */
bool gmm_peers_are_reachable(gmm_peers *peers);
