/* What the bindings of meshes, imports and bakes share. */
#pragma once

#include "import/pose.h"
#include "lua/api.h"
#include "raster/model.h"

/* The bytes of a model's step are this header, the materials, then the triangles. */
typedef struct {
    uint32_t material_count, triangle_count;
} gmm_model_header;

/* How to pose an imported scene. Hashed as bytes, followed by a gmm_piece_use for each piece. */
typedef struct {
    gmm_moment moment;
    uint32_t first_part, piece_count;
} gmm_posing;

/* Triangles that a scene gives a mesh. One triangle with no area stands for them, and they are made
   only when they are cut or baked: every frame of every clip would not fit in memory. */
typedef struct {
    size_t stand_in;
    gmm_step *scene;
    gmm_posing posing;
    uint32_t part_count;
    gmm_piece_use *uses; /* owned */
    gmm_corners corners; /* owned */
} gmm_posed_span;

/* The userdata of a mesh under construction. */
typedef struct {
    gmm_mesh mesh;
    size_t counted; /* of the session's open_triangles */
    uint32_t parts;
    uint8_t holdout;                /* of the shapes to come */
    GMM_LIST(gmm_posed_span) spans; /* in order */
    size_t posed_triangles;         /* in all of them */
} gmm_mesh_builder;

/* For a kernel whose inputs are a model and then its images: the model, turned about z. */
bool gmm_call_model(const gmm_call *call, float degrees, gmm_model *model, gmm_error *err);
void gmm_model_release(const gmm_model *model);

gmm_mesh_builder *gmm_check_mesh(lua_State *L, int index);
gmm_transform gmm_check_transform(lua_State *L, int index);
void gmm_push_vec3(lua_State *L, gmm_vec3 v);

/* Functions of native.import (retarget.c). */
int gmm_bind_retarget(lua_State *L);
int gmm_bind_with_clips(lua_State *L);

/* spans.c. Each works on the spans from the triangle `first` on. */
/* Takes over what the span owns. */
void gmm_spans_add(gmm_mesh_builder *builder, gmm_posed_span span);
void gmm_spans_transform(gmm_mesh_builder *builder, size_t first, const gmm_transform *transform);
/* For triangles that have been copied this far along the mesh. */
void gmm_spans_duplicate(gmm_mesh_builder *builder, size_t first, size_t distance);
/* Makes their triangles the mesh's own. Returns where the triangle `mark` then lies. */
size_t gmm_spans_dissolve(lua_State *L, gmm_mesh_builder *builder, size_t first, size_t mark);
void gmm_spans_free(gmm_mesh_builder *builder, size_t first);
/* Takes all the stand-ins out of the mesh. */
void gmm_spans_lift(gmm_mesh_builder *builder);
/* Replaces the model's handle, on top of the stack, with one that has the spans too. */
int gmm_push_posed_model(lua_State *L, const gmm_posed_span *spans, size_t count);
