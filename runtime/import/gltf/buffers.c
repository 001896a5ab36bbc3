/* Buffers and their views, which meshoptimizer may have packed. */
#include <meshoptimizer.h>

#include "core/text.h"
#include "import/gltf/reader.h"
#include "platform/library.h"

#define MESHOPT_FUNCTIONS(X)                                                                       \
    X(meshopt_decodeVertexBuffer)                                                                  \
    X(meshopt_decodeIndexBuffer)                                                                   \
    X(meshopt_decodeIndexSequence)                                                                 \
    X(meshopt_decodeFilterOct) X(meshopt_decodeFilterQuat) X(meshopt_decodeFilterExp)

static gmm_gltf_item meshopt_of(gmm_gltf_item item) {
    gmm_gltf_item found = gmm_gltf_extension(item, "EXT_meshopt_compression");
    return found.json ? found : gmm_gltf_extension(item, "KHR_meshopt_compression");
}

static bool is_data(const char *uri) {
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

const gmm_buffer *gmm_gltf_data(gmm_gltf_item item) {
    const char *uri = gmm_gltf_text(item, "uri"), *comma = strchr(uri, ',');
    if (!is_data(uri))
        return NULL;
    size_t size = comma ? strlen(comma + 1) : 0;
    gmm_buffer *bytes = gmm_gltf_own(item.gltf, 1, sizeof *bytes);
    bytes->data = gmm_gltf_own(item.gltf, bytes->capacity = size / 4 * 3 + 3, 1);
    if (!comma || !gmm_base64_decode(bytes, comma + 1, size))
        gmm_gltf_broken(item, "the data is not in base64");
    return bytes;
}

/* The job's files after the first are those that it wanted, in order. */
bool gmm_gltf_find_buffers(gmm_gltf *gltf) {
    cJSON *wants = NULL;
    for (size_t i = 0, file = 1; i < gltf->buffers.count; i++) {
        gmm_gltf_item buffer = gmm_gltf_entry(gltf, &gltf->buffers, i);
        const char *uri = gmm_gltf_text(buffer, "uri");
        if (cJSON_IsTrue(gmm_gltf_field(meshopt_of(buffer), "fallback").json))
            continue;
        if (!uri[0]) {
            gltf->buffers.made[i] = i == 0 && gltf->binary.data ? &gltf->binary : NULL;
        } else if (is_data(uri)) {
            gltf->buffers.made[i] = (void *)gmm_gltf_data(buffer);
        } else if (file < gltf->job->count) {
            gltf->buffers.made[i] = (void *)&gltf->job->files[file++].bytes;
        } else {
            wants = wants ? wants : cJSON_AddArrayToObject(gltf->about, "wants");
            cJSON_AddItemToArray(wants, cJSON_CreateString(uri));
        }
    }
    return !wants;
}

static gmm_buffer slice_of(gmm_gltf_item item) {
    gmm_gltf_item buffer = gmm_gltf_need(item, "buffer", &item.gltf->buffers);
    const gmm_buffer *bytes = item.gltf->buffers.made[buffer.index];
    size_t first = gmm_gltf_whole(item, "byteOffset", 0),
           size = gmm_gltf_whole(item, "byteLength", 0);
    if (!bytes)
        gmm_gltf_broken(buffer, "there is no data");
    if (first + size > bytes->size)
        gmm_gltf_broken(item, "the bytes up to %zu are named, and the buffer has %zu", first + size,
                        bytes->size);
    return (gmm_buffer){.data = bytes->data + first, .size = size};
}

static bool is(gmm_gltf_item item, const char *name, const char *word) {
    return strcmp(gmm_gltf_text(item, name), word) == 0;
}

/* The library asserts on strides and counts that the format does not allow. */
static gmm_buffer unpacked(gmm_gltf_item packing) {
    gmm_gltf *gltf = packing.gltf;
    struct {
        MESHOPT_FUNCTIONS(GMM_LIBRARY_FIELD)
    } library;
    gmm_error err;
    if (!GMM_LIBRARY_OPEN(GMM_MESHOPT_FILE, MESHOPT_FUNCTIONS, &library, &err))
        gmm_gltf_refuse(gltf, "this compression needs the library meshoptimizer: %s", err.message);
    gmm_buffer from = slice_of(packing);
    size_t count = gmm_gltf_whole(packing, "count", 0),
           stride = gmm_gltf_whole(packing, "byteStride", 0);
    bool vertices = is(packing, "mode", "ATTRIBUTES"), faces = is(packing, "mode", "TRIANGLES");
    bool turns = is(packing, "filter", "QUATERNION"), normals = is(packing, "filter", "OCTAHEDRAL");
    if ((vertices ? !stride || stride % 4 || stride > 256 : stride != 2 && stride != 4) ||
        (faces && count % 3) || (turns && stride != 8) || (normals && stride != 4 && stride != 8))
        gmm_gltf_broken(packing, "the stride or the count does not suit the compression");
    uint8_t *to = gmm_gltf_own(gltf, count, stride);
    int fault =
        (vertices ? library.meshopt_decodeVertexBuffer
         : faces  ? library.meshopt_decodeIndexBuffer
                  : library.meshopt_decodeIndexSequence)(to, count, stride, from.data, from.size);
    if (is(packing, "filter", "COLOR") || (fault && vertices && from.size && from.data[0] == 0xa1))
        gmm_gltf_refuse(gltf, "it needs the additions of KHR_meshopt_compression, which gmm does "
                              "not read; pack it with EXT_meshopt_compression");
    if (fault)
        gmm_gltf_broken(packing, "the compressed data is damaged");
    if (turns || normals || (vertices && is(packing, "filter", "EXPONENTIAL")))
        (turns     ? library.meshopt_decodeFilterQuat
         : normals ? library.meshopt_decodeFilterOct
                   : library.meshopt_decodeFilterExp)(to, count, stride);
    return (gmm_buffer){.data = to, .size = count * stride};
}

gmm_buffer gmm_gltf_view(gmm_gltf_item view) {
    gmm_gltf_item packing = meshopt_of(view);
    if (!packing.json)
        return slice_of(view);
    void **made = &view.gltf->bufferViews.made[view.index];
    if (!*made) {
        gmm_buffer bytes = unpacked(packing);
        *made = memcpy(gmm_gltf_own(view.gltf, 1, sizeof bytes), &bytes, sizeof bytes);
    }
    return *(const gmm_buffer *)*made;
}
