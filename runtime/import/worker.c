/* The process that runs Assimp or Draco, on files in memory. */
#include "import/worker.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "core/worker.h"
#include "import/gltf/gltf.h"
#include "platform/system.h"

static const float SMOOTHING_DEGREES = 40; /* for meshes that come without normals */

static _Noreturn void reply(bool failed, const void *bytes, size_t size) {
    gmm_worker_put(&(gmm_import_reply){failed, size}, sizeof(gmm_import_reply));
    gmm_worker_put(bytes, size);
    gmm_process_exit_now(0);
}

static _Noreturn void reply_scene(gmm_scene *scene, cJSON *about) {
    gmm_buffer bytes = {0};
    gmm_scene_finish(&bytes, scene, about);
    reply(false, bytes.data, bytes.size);
}

void gmm_import_fail(const char *format, ...) {
    gmm_error err;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err.message, sizeof err.message, format, arguments);
    va_end(arguments);
    reply(true, err.message, strcspn(err.message, "\n"));
}

static _Noreturn void want(const char *name) {
    cJSON *about = cJSON_CreateObject();
    cJSON_AddItemToObject(about, "wants", cJSON_CreateStringArray(&name, 1));
    reply_scene(&(gmm_scene){0}, about);
}

static const char *without_dot(const char *name) {
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    return name;
}

static const gmm_buffer *find(const gmm_importer *job, const char *name) {
    for (size_t i = 0; i < job->files.count; i++)
        if (strcmp(without_dot(job->files.items[i].name), without_dot(name)) == 0)
            return &job->files.items[i].bytes;
    return NULL;
}

typedef struct {
    struct aiFile file;
    const gmm_buffer *bytes;
    size_t at;
} open_file;

static size_t file_read(struct aiFile *file, char *to, size_t size, size_t count) {
    open_file *self = (open_file *)file;
    count = size ? GMM_MIN(count, (self->bytes->size - self->at) / size) : 0;
    memcpy(to, self->bytes->data + self->at, count * size);
    self->at += count * size;
    return count;
}

static size_t file_tell(struct aiFile *file) {
    return ((open_file *)file)->at;
}

static size_t file_size(struct aiFile *file) {
    return ((open_file *)file)->bytes->size;
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    size_t to = origin == aiOrigin_END   ? file_size(file) - offset
                : origin == aiOrigin_CUR ? file_tell(file) + offset
                                         : offset;
    if (to > file_size(file))
        return aiReturn_FAILURE;
    ((open_file *)file)->at = to;
    return aiReturn_SUCCESS;
}

static struct aiFile *file_open(struct aiFileIO *io, const char *name, const char *mode) {
    const gmm_buffer *bytes = find((const gmm_importer *)io->UserData, name);
    if (!bytes)
        want(without_dot(name));
    open_file *self = GMM_NEW(open_file, 1);
    *self = (open_file){{.ReadProc = file_read,
                         .TellProc = file_tell,
                         .FileSizeProc = file_size,
                         .SeekProc = file_seek},
                        bytes,
                        0};
    return &self->file;
}

static void file_close(struct aiFileIO *io, struct aiFile *file) {
    free(file);
}

static gmm_import_file receive_file(void) {
    uint64_t sizes[2];
    gmm_worker_get(sizes, sizeof sizes);
    char *name = gmm_alloc(sizes[0] + 1, 1);
    gmm_buffer bytes = {gmm_alloc(sizes[1] + 1, 1), sizes[1], sizes[1]};
    gmm_worker_get(name, sizes[0]);
    gmm_worker_get(bytes.data, bytes.size);
    return (gmm_import_file){name, bytes};
}

static gmm_import_job receive(gmm_importer *job) {
    gmm_import_request request;
    gmm_worker_get(&request, sizeof request);
    gmm_process_limit(request.seconds, request.memory_bytes);
    gmm_heap_on_large_pages(request.memory_bytes / 2);
    const char *variant = receive_file().name;
    do {
        GMM_PUSH(job->files, receive_file());
    } while (job->files.count < request.file_count);
    return (gmm_import_job){job->files.items, job->files.count, variant};
}

static _Noreturn void read_gltf(const gmm_import_job *job) {
    gmm_buffer bytes = {0};
    gmm_error err;
    if (gmm_gltf_read(&bytes, job, true, &err) != GMM_GLTF_READ)
        gmm_import_fail("%s", err.message);
    reply(false, bytes.data, bytes.size);
}

/* Assimp reads OBJ and MTL text only as UTF-8 with no byte order mark. It takes an empty file, but
   not one that is too short to say anything. */
static void make_plain(gmm_buffer *text) {
    enum { SHORTEST = 8 };
    if (text->size >= 2 &&
        (memcmp(text->data, "\xff\xfe", 2) == 0 || memcmp(text->data, "\xfe\xff", 2) == 0))
        *text = gmm_system_decode_utf16(text);
    size_t mark = gmm_text_bom((const char *)text->data, text->size);
    text->data += mark;
    text->size = text->size - mark < SHORTEST ? 0 : text->size - mark;
}

/* Assimp drops a vertex that has a number such as .5, so those get their zero. */
static void add_zeros(gmm_buffer *text) {
    if (!gmm_text_find(text->data, text->size, " ."))
        return;
    gmm_buffer fixed = {0};
    size_t copied = 0;
    for (size_t i = 1, line = 0; i < text->size; i++) {
        line = text->data[i - 1] == '\n' ? i : line;
        if (text->data[i] != '.' || text->data[i - 1] != ' ' || text->data[line] != 'v')
            continue;
        gmm_buffer_add(&fixed, text->data + copied, i - copied);
        gmm_buffer_add(&fixed, "0", 1);
        copied = i;
    }
    gmm_buffer_add(&fixed, text->data + copied, text->size - copied);
    *text = fixed;
}

/* Exporters that mean this factor also write the product, as Diffuse. Blender's has written 0.8 and
   does not read it back. Assimp would always multiply, so the name is spoilt. */
static void hide_diffuse_factor(const gmm_buffer *file) {
    for (uint8_t *at = file->data;
         (at = gmm_text_find(at, file->size - (size_t)(at - file->data), "DiffuseFactor"));)
        *at = '_';
}

static void read_source(gmm_importer *job) {
    gmm_error err;
    if (!GMM_LIBRARY_OPEN(GMM_ASSIMP_FILE, GMM_ASSIMP_FUNCTIONS, &job->assimp, &err))
        gmm_import_fail("importing needs Assimp (libassimp5 on Debian): %s", err.message);
    struct aiPropertyStore *settings = job->assimp.aiCreatePropertyStore();
    /* With FBX's pivots as nodes of their own, a bone's pre-rotation is applied twice. */
    job->assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    job->assimp.aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE,
                                         SMOOTHING_DEGREES);
    unsigned steps = aiProcess_Triangulate | aiProcess_GenSmoothNormals;
    struct aiFileIO io = {file_open, file_close, (aiUserData)job};
    job->source =
        job->assimp.aiImportFileExWithProperties(job->files.items[0].name, steps, &io, settings);
    const char *why = job->source ? NULL : job->assimp.aiGetErrorString();
    if (why && strstr(why, "bad_alloc"))
        gmm_import_fail("the file is broken: it asks for more memory than its size can explain");
    if (why)
        gmm_import_fail("Assimp cannot read it: %s", why);
}

void gmm_import_serve(void) {
    static gmm_importer job;
    gmm_process_become_worker();
    gmm_import_job asked = receive(&job);
    if (strstr(asked.files[0].name, ".gl"))
        read_gltf(&asked);
    job.is_fbx = strstr(asked.files[0].name, ".fbx");
    job.about = gmm_scene_new_about();
    for (size_t i = 0; !job.is_fbx && i < job.files.count; i++)
        make_plain(&job.files.items[i].bytes);
    if (job.is_fbx)
        hide_diffuse_factor(&job.files.items[0].bytes);
    else
        add_zeros(&job.files.items[0].bytes);
    read_source(&job);
    gmm_import_convert(&job);
    gmm_import_clips(&job);
    reply_scene(&job.scene, job.about);
}
