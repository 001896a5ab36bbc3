/* Worker states, which run a project's Lua as a step. A job's options and first input are parcels
   (its arguments and its code), and its other inputs are the images that the code holds. A worker
   sees nothing else, so the step's key is all that its result depends on. */
#pragma once

#include "lua/session.h"

typedef struct gmm_workers gmm_workers;

gmm_workers *gmm_workers_create(const gmm_session *session);
/* Ends the jobs that are running. */
void gmm_workers_stop(gmm_workers *workers);
void gmm_workers_destroy(gmm_workers *workers);

/* A job's value is its parts, one after another: the reply, then each value that the reply holds.
 */
extern const gmm_kernel GMM_JOB;
bool gmm_job_part(const gmm_buffer *parts, uint32_t number, gmm_value *out, bool *last,
                  gmm_error *err);

/* A reply is a uint64_t count, that many of these, and a parcel. */
typedef struct {
    gmm_hash content;
    uint32_t input; /* the job's, if the handle is one of those; 0 for the next part */
    uint32_t holds_pixels;
} gmm_reply_handle;

/* The error, if this job ran past the limit on time; else NULL. It lasts as the workers do. */
const char *gmm_workers_overdue(gmm_workers *workers, gmm_hash code, const void *arguments,
                                size_t size);

/* In a worker: gives the job up, so that the main state runs it. Catching the error is no use. */
_Noreturn void gmm_decline(lua_State *L, const char *reason);
/* Pushes what a worker has in place of a module that it must not use: any function declines. */
int gmm_push_stand_in(lua_State *L);
