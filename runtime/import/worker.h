/* What the import worker's files share. The process reads one model and ends, so they free little,
   and a failure does not return. */
#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include "core/hash.h"
#include "import/assemble.h"
#include "import/import.h"
#include "platform/library.h"

/* The client sends this, and for each file its name's size, its size, its name and its bytes. An
   empty one named after the variant goes before them. */
typedef struct {
    uint64_t file_count, memory_bytes, seconds;
} gmm_import_request;

/* Followed by the scene, or by why there is none. */
typedef struct {
    uint64_t failed, size;
} gmm_import_reply;

#define GMM_ASSIMP_FUNCTIONS(X)                                                                    \
    X(aiCreatePropertyStore)                                                                       \
    X(aiSetImportPropertyInteger)                                                                  \
    X(aiSetImportPropertyFloat)                                                                    \
    X(aiImportFileExWithProperties)                                                                \
    X(aiGetErrorString) X(aiGetMaterialTexture) X(aiGetMaterialFloatArray)

typedef struct {
    struct {
        GMM_ASSIMP_FUNCTIONS(GMM_LIBRARY_FIELD)
    } assimp;
    bool is_fbx; /* or else OBJ */
    GMM_LIST(gmm_import_file) files;
    const struct aiScene *source;
    gmm_scene scene;
    cJSON *about;
    GMM_LIST(const struct aiNode *) nodes; /* beside the scene's */
    gmm_map node_numbers;                  /* by name, from 1 */
} gmm_importer;

_Noreturn void gmm_import_fail(const char *format, ...) GMM_PRINTF(1, 2);

static inline gmm_transform gmm_transform_of_assimp(const struct aiMatrix4x4 *m) {
    return (gmm_transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

/* assimp/convert.c: all but the clips. */
void gmm_import_convert(gmm_importer *job);
/* -1 if there is none. */
int gmm_import_node_named(const gmm_importer *job, const char *name);
/* Where it lies in the scene's numbers. */
uint32_t gmm_import_add_number(gmm_importer *job, double number);

/* assimp/meshes.c */
void gmm_import_pieces(gmm_importer *job, uint32_t node);

/* assimp/clips.c */
void gmm_import_clips(gmm_importer *job);
