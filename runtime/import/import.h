/* Model files to scenes (scene.h). */
#pragma once

#include "core/error.h"
#include "core/memory.h"

#define GMM_IMPORT_WORKER_FLAG "--import-worker"

typedef struct {
    const char *name;
    gmm_buffer bytes;
} gmm_import_file;

typedef struct {
    /* The first is the model, whose name's ending gives the format. The rest are files that it
       refers to, under the names that it uses. */
    const gmm_import_file *files;
    size_t count;
    const char *variant; /* of a glTF's materials, or "" */
} gmm_import_job;

/* Reads only the job's files. If it needs others, the scene is empty and its `about` lists them as
   `wants`. */
bool gmm_import(gmm_buffer *out, const gmm_import_job *job, gmm_error *err);
/* The same in a process that has a limit on memory and time, for Assimp and Draco. */
bool gmm_import_in_worker(gmm_buffer *out, const gmm_import_job *job, gmm_error *err);
/* The worker's main. */
_Noreturn void gmm_import_serve(void);

/* MagicaVoxel. A voxel is one unit. */
bool gmm_import_vox(gmm_buffer *out, const gmm_buffer *bytes, gmm_error *err);
