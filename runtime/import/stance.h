/* A skeleton as it was built, which is what a clip's turns are measured from. A file's nodes may be
   saved in any pose, but a skin remembers the one that it was bound in. */
#pragma once

#include "import/pose.h"
#include "import/quat.h"

typedef struct {
    const gmm_scene *scene;
    gmm_transform place;
    gmm_transform *saved; /* each node as the file has it, placed */
    gmm_transform *built; /* the same in the bind pose; its origin may be anywhere */
    gmm_quat *neutral;    /* each node's orientation as built, or a guess at it */
    bool skinned;
    bool posed; /* the file's nodes are not as they were built */
} gmm_stance;

gmm_stance gmm_stance_of(const gmm_scene *scene);
void gmm_stance_free(gmm_stance *stance);

/* Moves the file as a whole by one transform, and the bind pose by another of the same scale. */
void gmm_stance_move(gmm_stance *stance, gmm_transform file, gmm_transform built);

/* From a node to a point that it carries in the bind pose, with the node in its neutral turn. */
gmm_vec3 gmm_stance_offset(const gmm_stance *stance, int node, gmm_vec3 point);

/* Each node at a time of a clip, with the clip's scales left out. They go to parts. */
void gmm_stance_play(gmm_transform *nodes, gmm_node_parts *parts, const gmm_stance *stance,
                     int clip, float seconds);

/* The outermost points of what a bone carries, as offsets from it. */
enum { GMM_HULL_POINTS = 98 };
typedef struct {
    int count;
    gmm_vec3 points[GMM_HULL_POINTS], middle;
} gmm_hull;

/* One for each of these nodes. A vertex belongs to the nearest of them above its strongest bone. */
gmm_hull *gmm_stance_hulls(const gmm_stance *stance, const int *nodes, size_t count);

/* How high its lowest point is, from the bone, after a turn. Infinite if it is empty. */
float gmm_hull_bottom(const gmm_hull *hull, gmm_quat turn);

/* Zeroes if it has none. */
gmm_transform gmm_transform_inverse(const gmm_transform *t);
