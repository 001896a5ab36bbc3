#include "import/import.h"

#include <string.h>

#include "import/gltf/gltf.h"

bool gmm_import(gmm_buffer *out, const gmm_import_job *job, gmm_error *err) {
    static const char POINTER[] = "version https://git-lfs";
    const gmm_import_file *model = job->files;
    if (!model->bytes.size)
        return gmm_fail(err, "the file is empty");
    if (model->bytes.size > strlen(POINTER) &&
        memcmp(model->bytes.data, POINTER, strlen(POINTER)) == 0)
        return gmm_fail(err, "this is a Git LFS pointer; `git lfs pull` fetches the model");
    if (strstr(model->name, ".vox"))
        return gmm_import_vox(out, &model->bytes, err);
    gmm_gltf_result result =
        strstr(model->name, ".gl") ? gmm_gltf_read(out, job, false, err) : GMM_GLTF_NEEDS_WORKER;
    return result == GMM_GLTF_NEEDS_WORKER ? gmm_import_in_worker(out, job, err)
                                           : result == GMM_GLTF_READ;
}
