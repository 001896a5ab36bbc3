/* Playing one file's clip on another's skeleton. Lua says which bone follows which. */
#pragma once

#include "import/scene.h"

typedef enum {
    GMM_LINK_NAMED,  /* no part of a humanoid: it has a partner of its own name */
    GMM_LINK_TRUNK,  /* hips to head: upright in both skeletons, however the bones lie in it */
    GMM_LINK_LIMB,   /* it points where its partner points */
    GMM_LINK_JOINED, /* a shoulder, a hand or a finger: at rest as the bone that carries it is */
    GMM_LINK_FOOT,   /* flat on the ground in both skeletons */
} gmm_link_kind;

/* A bone of the character, and its partner. Nodes are -1 where there is none. */
typedef struct {
    int kind, node, source;
    /* An earlier link, or -1. It is the one that the bone hangs from in a body, which need not be
       its parent: a foot may be a control of its own. */
    int carrier;
    int tip, source_tip; /* the nodes that each points at */
    int next_source;     /* where spines differ, it turns `share` of the way to this one */
    float share;
} gmm_link;

/* A morph target of the character, and its partner. */
typedef struct {
    int node, target, source, source_target;
} gmm_morph_link;

enum { GMM_THIGH, GMM_SHIN, GMM_FOOT, GMM_TOE, GMM_LEG_BONES };

/* The nodes by which a humanoid is measured. It has at least hips, a top and thighs. */
typedef struct {
    int hips, top; /* top is the head, or the highest bone of the trunk */
    int left_leg[GMM_LEG_BONES], right_leg[GMM_LEG_BONES];
    int wrists[2];
} gmm_body;

/* Hashed as bytes, with its links and then its morph links after it. */
typedef struct {
    int clip;
    float start, seconds;
    int named;    /* partners have the same names, so these may be one rig */
    int humanoid; /* whether the bodies are given */
    gmm_body body, source_body;
    uint32_t link_count, morph_count;
} gmm_retargeting;

enum { GMM_MAX_LINKS = 4096 };

/* Whether every index in it fits these scenes. */
bool gmm_retargeting_holds(const gmm_retargeting *plan, const gmm_scene *character,
                           const gmm_scene *source);

/* Appends a scene that has the character's nodes and one clip, which starts at 0. */
void gmm_retarget(gmm_buffer *out, const gmm_retargeting *plan, const gmm_scene *character,
                  const gmm_scene *source);

/* Appends the character with those clips after its own, and without its images. */
void gmm_scene_with_clips(gmm_buffer *out, const gmm_scene *character, const gmm_scene *clips,
                          size_t count);
