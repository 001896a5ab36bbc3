#include <string.h>

#include "core/worker.h"
#include "import/worker.h"

/* Each limit is a base, and more for each megabyte of the files. Time is the CPU's. */
enum { BASE_MEGABYTES = 2048, MEGABYTES_EACH = 40, BASE_SECONDS = 30, SECONDS_EACH = 1 };

static bool send_file(const gmm_worker *worker, gmm_import_file file) {
    uint64_t sizes[] = {strlen(file.name), file.bytes.size};
    return gmm_worker_send(worker, sizes, sizeof sizes) &&
           gmm_worker_send(worker, file.name, sizes[0]) &&
           gmm_worker_send(worker, file.bytes.data, sizes[1]);
}

static bool send_job(const gmm_worker *worker, const gmm_import_job *job) {
    bool alive = send_file(worker, (gmm_import_file){.name = job->variant});
    for (size_t i = 0; alive && i < job->count; i++)
        alive = send_file(worker, job->files[i]);
    return alive;
}

bool gmm_import_in_worker(gmm_buffer *out, const gmm_import_job *job, gmm_error *err) {
    size_t size = 0;
    for (size_t i = 0; i < job->count; i++)
        size += job->files[i].bytes.size;
    size_t megabytes = BASE_MEGABYTES + MEGABYTES_EACH * (size >> 20),
           seconds = BASE_SECONDS + SECONDS_EACH * (size >> 20);
    gmm_import_request request = {job->count, megabytes << 20, seconds};
    gmm_import_reply reply = {0};
    gmm_worker worker;
    if (!gmm_worker_start(&worker, GMM_IMPORT_WORKER_FLAG, -1, GMM_CHILD, err))
        return false;
    bool heard = gmm_worker_send(&worker, &request, sizeof request) && send_job(&worker, job) &&
                 gmm_worker_receive(&worker, &reply, sizeof reply) &&
                 reply.size <= request.memory_bytes;
    if (heard) {
        *out = (gmm_buffer){gmm_alloc(reply.size + 1, 1), reply.size, reply.size};
        heard = gmm_worker_receive(&worker, out->data, out->size);
    }
    gmm_ending ending = gmm_worker_stop(&worker);
    if (heard)
        return !reply.failed || gmm_fail(err, "%s", (const char *)out->data);
    if (ending.out_of_time)
        return gmm_fail(err, "the file is broken: reading it was stopped after %zu s", seconds);
    return gmm_fail(err, "the file is broken: %s crashed on it, or needed over %zu MB",
                    strstr(job->files[0].name, ".gl") ? "Draco" : "Assimp", megabytes);
}
