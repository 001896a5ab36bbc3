/* What the files of retargeting share. Both skeletons are brought to one space and one size. Then a
   bone turns from its neutral orientation as its partner does, whatever their own axes are. */
#pragma once

#include "import/retarget.h"
#include "import/stance.h"

/* A linked bone of the character. */
typedef struct {
    gmm_quat match; /* brings it from its own neutral pose to its partner's: from an A to a T */
    gmm_quat turn;  /* now, from its own neutral pose */
    gmm_vec3 at;    /* now */
} gmm_driven;

typedef struct {
    const gmm_retargeting *plan;
    const gmm_link *links;
    gmm_stance character, source;
    int *link_of; /* for each of the character's nodes, or -1 */
    size_t steps; /* between the keys that are made */
    gmm_driven *bones;
    gmm_transform *now; /* the source's nodes */
    gmm_node_parts *parts;
    /* The source is saved in some pose, and has the character's axes. So its neutral pose is taken
       to be the character's. */
    bool borrowed;
    struct gmm_gait *gait; /* for humanoids that are built differently */
} gmm_transfer;

/* retarget.c: fills now and parts. Phase runs from 0 to 1. */
void gmm_transfer_play(gmm_transfer *job, float phase);
/* Plays the source after so many steps, and gives each bone its turn. */
void gmm_transfer_turn_bones(gmm_transfer *job, size_t step);
/* How a node of the source is now turned from its neutral pose. */
gmm_quat gmm_transfer_turn(const gmm_transfer *job, int source);
/* Where a link's carrier now holds it. */
gmm_vec3 gmm_transfer_carried(const gmm_transfer *job, int link);

/* align.c: brings the source to the character's space, and finds each bone's match. */
void gmm_transfer_align(gmm_transfer *job);

/* body.c: the point between the thighs. */
gmm_vec3 gmm_body_middle(const gmm_transform *nodes, const gmm_body *body);
/* Turns a humanoid so that y is up and it faces +z, and guesses the neutral pose of a
   source that is saved in another. */
void gmm_body_stand(gmm_stance *stance, const gmm_body *body, bool is_source);
bool gmm_body_looks_posed(const gmm_stance *stance, const gmm_body *body);

/* gait.c */
void gmm_gait_start(gmm_transfer *job);
/* Goes through the clip once, to learn when each foot is planted. */
void gmm_gait_rehearse(gmm_transfer *job);
/* Given each bone's turn, places the body and bends its legs so that its feet do as the source's.
 */
void gmm_gait_step(gmm_transfer *job, size_t step);
void gmm_gait_free(struct gmm_gait *gait);
