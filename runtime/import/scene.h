/* An imported model: nodes, skinned meshes and clips in flat lists that name each other by index.
   It is right-handed with y up, and front faces wind anticlockwise. As bytes, it is each list's
   count and then each list. What only Lua needs (names, materials) is JSON, in `about`. */
#pragma once

#include <cjson/cJSON.h>

#include "core/error.h"
#include "mesh/mesh.h"

enum { GMM_SCENE_MAX_NODES = 1 << 18, GMM_SCENE_MAX_DEPTH = 1024 };

/* Scaled, then rotated by a quaternion (x, y, z, w), then moved. */
typedef struct {
    float translation[3], rotation[4], scale[3];
} gmm_trs;

typedef struct {
    int32_t parent; /* an earlier node, or -1 */
    gmm_transform rest;
    gmm_trs parts;   /* of rest, for a clip that moves only some of them */
    uint32_t hidden; /* with all under it, unless a clip says otherwise */
} gmm_scene_node;

/* A vertex goes through bind and then through its node. A rigid mesh has one joint. */
typedef struct {
    uint32_t node;
    gmm_transform bind;
} gmm_scene_joint;

typedef struct {
    uint32_t joint;
    float weight;
} gmm_scene_influence;

typedef struct {
    gmm_vertex rest;
    uint32_t first_influence, influence_count; /* the strongest comes first */
} gmm_scene_vertex;

typedef struct {
    uint32_t corners[3]; /* from the piece's first vertex */
} gmm_scene_face;

typedef enum { GMM_PIECE_OPEN, GMM_PIECE_SOLID, GMM_PIECE_INSIDE_OUT } gmm_piece_shape;

/* One node's triangles of one material. */
typedef struct {
    uint32_t node, material, shape;
    uint32_t first_vertex, vertex_count, first_face, face_count;
    /* Morph targets, in numbers: their weights at rest, then for each target and each vertex the
       change of position and of normal. */
    uint32_t targets, target_count;
} gmm_scene_piece;

typedef enum {
    GMM_TRACK_TRANSLATION,
    GMM_TRACK_ROTATION,
    GMM_TRACK_SCALE,
    GMM_TRACK_WEIGHTS,
    GMM_TRACK_VISIBLE, /* 0 hides the node */
} gmm_track_path;
typedef enum { GMM_TRACK_LINEAR, GMM_TRACK_STEP, GMM_TRACK_CUBIC } gmm_track_mode;

typedef struct {
    uint32_t node, path, mode;
    uint32_t first_target, width; /* a value has width numbers */
    /* In numbers: the times in seconds, and the values. A cubic key has an incoming tangent, a
       value and an outgoing tangent. */
    uint32_t key_count, times, values;
} gmm_scene_track;

typedef struct {
    uint32_t first_track, track_count;
} gmm_scene_clip;

#define GMM_SCENE_LISTS(X)                                                                         \
    X(gmm_scene_node, nodes)                                                                       \
    X(gmm_scene_joint, joints)                                                                     \
    X(gmm_scene_influence, influences)                                                             \
    X(gmm_scene_vertex, vertices)                                                                  \
    X(gmm_scene_face, faces)                                                                       \
    X(gmm_scene_piece, pieces)                                                                     \
    X(gmm_scene_track, tracks)                                                                     \
    X(gmm_scene_clip, clips)                                                                       \
    X(float, numbers)                                                                              \
    X(char, about) X(char, images) /* the files of embedded textures, which about points into */

#define GMM_SCENE_FIELD(type, name) GMM_LIST(type) name;
typedef struct {
    GMM_SCENE_LISTS(GMM_SCENE_FIELD)
} gmm_scene;

#define GMM_SCENE_AT_REST ((gmm_trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define GMM_IDENTITY ((gmm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

/* Appends the scene's bytes, and frees both it and about. */
void gmm_scene_finish(gmm_buffer *out, gmm_scene *scene, cJSON *about);
void gmm_scene_free(gmm_scene *scene);

/* Makes scene a view of bytes, which may be anything: every index is checked. */
bool gmm_scene_open(gmm_scene *scene, const gmm_buffer *bytes, gmm_error *err);
