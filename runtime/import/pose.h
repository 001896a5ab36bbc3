/* A scene at one moment of a clip. */
#pragma once

#include "import/scene.h"

/* Hashed as bytes, so it has no padding. */
typedef struct {
    int clip; /* -1 for the rest pose */
    float seconds;
    gmm_transform place; /* from the scene's space to the result's */
} gmm_moment;

/* What becomes of one piece. Hashed as bytes. */
typedef struct {
    uint16_t material;
    uint8_t shown, holdout;
} gmm_piece_use;

gmm_transform gmm_trs_transform(const gmm_trs *trs);
/* Shear is lost, and a mirror turns all three scales negative. */
gmm_trs gmm_transform_trs(const gmm_transform *transform);

/* Whether a track of a node ever takes it from its rest. */
bool gmm_track_moves(const gmm_scene *scene, const gmm_scene_track *track);

typedef struct {
    gmm_trs parts; /* only if it is moved */
    bool moved;
} gmm_node_parts;

/* Fills in what the clip makes of each node. */
void gmm_pose_parts(gmm_node_parts *locals, const gmm_scene *scene, const gmm_moment *moment);

/* Fills in each node's transform, from its own space to the result's. */
void gmm_pose_nodes(gmm_transform *nodes, const gmm_scene *scene, const gmm_moment *moment);

/* Adds the morphed and skinned triangles. Each joint's make a part, from first_part on. */
void gmm_pose_triangles(gmm_mesh *mesh, const gmm_scene *scene, const gmm_moment *moment,
                        const gmm_piece_use *uses, uint32_t first_part);

/* Those triangles' corners, each once. The caller frees points. */
typedef struct {
    gmm_vec3 *points;
    size_t count, triangle_count;
} gmm_corners;

/* With no uses, of every piece. */
gmm_corners gmm_pose_corners(const gmm_scene *scene, const gmm_moment *moment,
                             const gmm_piece_use *uses);

typedef struct {
    gmm_vec3 shift; /* the vertices' mean */
    float change;   /* the root mean square of what is left */
} gmm_movement;

gmm_movement gmm_pose_movement(const gmm_scene *scene, const gmm_moment *from,
                               const gmm_moment *to);

/* Where some of the vertices are, without their morphs. */
void gmm_pose_points(gmm_vec3 *points, const gmm_scene *scene, const gmm_moment *moment,
                     const uint32_t *vertices, size_t count);
