/* glTF 2.0, as its specification and those of its extensions define it. */
#pragma once

#include "import/import.h"

typedef enum { GMM_GLTF_READ, GMM_GLTF_REFUSED, GMM_GLTF_NEEDS_WORKER } gmm_gltf_result;

/* Appends a scene's bytes. Draco's decoder trusts its input too far, so it runs only in a worker.
 */
gmm_gltf_result gmm_gltf_read(gmm_buffer *out, const gmm_import_job *job, bool in_worker,
                              gmm_error *err);
