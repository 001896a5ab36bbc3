/* What Lua may read. Each path is judged by where it leads once links are followed. */
#pragma once

#include <lua.h>

#include "core/glob.h"
#include "core/hash.h"

/* What one session's scripts may read: these files and folders, without what is hidden in them. */
typedef struct {
    gmm_names places; /* with no links in them */
    bool follows;     /* no script has run yet, so gmm may follow what a named file refers to */
    char *folder, *real_folder; /* the last one resolved, since files come in runs */
    gmm_map plain;              /* files that a glob has seen to be no links */
} gmm_fence;

void gmm_fence_free(gmm_fence *fence);
/* Spares these files of a folder a system call each: none of them is a link. */
void gmm_fence_note_plain(gmm_fence *fence, const char *folder, const gmm_names *names);
/* NULL if the path may be read, and else the rest of a sentence that starts with it. The path is
   absolute and has no "..". Nothing need be there. */
const char *gmm_fence_refusal(gmm_fence *fence, const char *path);

/* A process that works for an agent is confined to one project, in the privileged state too. Call
   it once, before any thread starts. root has no links in it. */
void gmm_confine(const char *root);
/* For the privileged state. Always true in a process that is not confined. */
bool gmm_may_reach(const char *path);
/* Returns the path, or raises. */
const char *gmm_check_reach(lua_State *L, const char *path);
