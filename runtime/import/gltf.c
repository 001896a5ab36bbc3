/* What Assimp gets wrong in glTF 2. It finds bones by name, though names need not be unique, so the
   nodes are numbered for it. It drops STEP and CUBICSPLINE, so the clips are read here. */
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "import/worker.h"
#include "media/bytes.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

/* A JSON array, by index. */
typedef GMM_LIST(cJSON *) listing;

struct gmm_gltf {
    cJSON *root, *clips;
    listing nodes, accessors, views;
    GMM_LIST(gmm_buffer) buffers;
    gmm_buffer binary; /* a GLB's own buffer */
};

static cJSON *field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text(const cJSON *object, const char *name) {
    const char *value = cJSON_GetStringValue(field(object, name));
    return value ? value : "";
}

/* A count, an offset or an index. */
static size_t whole(const cJSON *object, const char *name, size_t fallback) {
    const cJSON *value = field(object, name);
    if (value &&
        !(cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble <= INT32_MAX))
        gmm_import_fail("the file is broken: \"%s\" is not a whole number", name);
    return value ? (size_t)value->valueint : fallback;
}

static listing list_of(const cJSON *object, const char *name) {
    listing list = {0};
    cJSON *item;
    cJSON_ArrayForEach(item, field(object, name)) GMM_PUSH(list, item);
    return list;
}

static const cJSON *follow(const listing *list, const cJSON *object, const char *name) {
    size_t index = whole(object, name, SIZE_MAX);
    if (index >= list->count)
        gmm_import_fail("the file is broken: an animation's \"%s\" refers to nothing", name);
    return list->items[index];
}

static gmm_buffer chunk_at(const gmm_buffer *file, size_t at) {
    if (at + CHUNK_HEADER > file->size ||
        gmm_little32(file->data + at) > file->size - at - CHUNK_HEADER)
        gmm_import_fail("the file is cut short");
    return (gmm_buffer){.data = file->data + at + CHUNK_HEADER,
                        .size = gmm_little32(file->data + at)};
}

static cJSON *parse(gmm_buffer json) {
    const char *start = (const char *)json.data, *end = start;
    size_t mark = gmm_text_bom(start, json.size);
    cJSON *root = cJSON_ParseWithLengthOpts(start + mark, json.size - mark, &end, false);
    int line = 1;
    for (const char *at = start; !root && at < end; at++)
        line += *at == '\n';
    if (!cJSON_IsObject(root))
        gmm_import_fail("the file is broken, or not glTF: its JSON fails on line %d", line);
    return root;
}

static void check_extensions(cJSON *root) {
    static const char *const READ[] = {"KHR_materials_", "KHR_lights_", "KHR_texture_transform",
                                       "KHR_draco_mesh_compression", "EXT_texture_webp"};
    cJSON *item;
    cJSON_ArrayForEach(item, field(root, "extensionsRequired")) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        bool known = false;
        for (size_t i = 0; i < GMM_COUNT(READ); i++)
            known |= strncmp(name, READ[i], strlen(READ[i])) == 0;
        bool packs =
            strstr(name, "compression") || strstr(name, "quantization") || strstr(name, "basisu");
        if (!known)
            gmm_import_fail("it needs %s, %s that gmm does not read; export it without", name,
                            packs ? "a compression" : "an extension");
    }
    cJSON_ArrayForEach(item, field(root, "textures")) {
        cJSON *webp = field(field(item, "extensions"), "EXT_texture_webp");
        if (!field(item, "source") && field(webp, "source"))
            cJSON_AddNumberToObject(item, "source", (double)whole(webp, "source", 0));
    }
}

static void find_buffers(const gmm_importer *job, struct gmm_gltf *gltf) {
    cJSON *buffer, *wants = cJSON_CreateArray();
    cJSON_ArrayForEach(buffer, field(gltf->root, "buffers")) {
        const char *uri = text(buffer, "uri"), *comma = strchr(uri, ',');
        const gmm_buffer *file = gmm_import_find(job, uri);
        gmm_buffer bytes = file ? *file : uri[0] ? (gmm_buffer){0} : gltf->binary;
        if (strncmp(uri, "data:", strlen("data:")) == 0 && comma)
            gmm_base64_decode(&bytes, comma + 1, strlen(comma + 1));
        else if (uri[0] && !file)
            cJSON_AddItemToArray(wants, cJSON_CreateString(uri));
        GMM_PUSH(gltf->buffers, bytes);
    }
    if (wants->child)
        gmm_import_want(wants);
}

static void add_chunk(gmm_buffer *file, const char *kind, const void *bytes, size_t size) {
    uint32_t padded = ((uint32_t)size + 3) & ~3U;
    gmm_buffer_add(file, &padded, sizeof padded);
    gmm_buffer_add(file, kind, 4);
    gmm_buffer_add(file, bytes, size);
    gmm_buffer_add(file, "   ", padded - size);
}

static gmm_import_file rewritten(const struct gmm_gltf *gltf) {
    char *json = cJSON_PrintUnformatted(gltf->root);
    if (!gltf->binary.size)
        return (gmm_import_file){"model.gltf", {.data = (uint8_t *)json, .size = strlen(json)}};
    gmm_buffer file = {0};
    gmm_buffer_add(&file, "glTF\2\0\0\0size", GLB_HEADER);
    add_chunk(&file, "JSON", json, strlen(json));
    add_chunk(&file, "BIN", gltf->binary.data, gltf->binary.size);
    memcpy(file.data + 8, &(uint32_t){(uint32_t)file.size}, sizeof(uint32_t));
    free(json);
    return (gmm_import_file){"model.glb", file};
}

void gmm_gltf_prepare(gmm_importer *job) {
    static struct gmm_gltf gltf;
    gmm_buffer file = job->files.items[0].bytes, json = file;
    if (file.size >= GLB_HEADER && memcmp(file.data, "glTF", 4) == 0) {
        if (gmm_little32(file.data + 4) == 1)
            return;
        json = chunk_at(&file, GLB_HEADER);
        size_t next = (GLB_HEADER + CHUNK_HEADER + json.size + 3) & ~(size_t)3;
        gltf.binary = next < file.size ? chunk_at(&file, next) : gltf.binary;
    }
    gltf.root = parse(json);
    if (text(field(gltf.root, "asset"), "version")[0] != '2')
        return;
    check_extensions(gltf.root);
    find_buffers(job, &gltf);
    gltf.nodes = list_of(gltf.root, "nodes");
    for (size_t i = 0; i < gltf.nodes.count; i++) {
        char number[32];
        snprintf(number, sizeof number, "node %zu", i);
        cJSON *node = gltf.nodes.items[i],
              *name = cJSON_DetachItemFromObjectCaseSensitive(node, "name");
        if (name)
            cJSON_AddItemToObject(node, "ownName", name);
        cJSON_AddStringToObject(node, "name", number);
    }
    gltf.clips = cJSON_DetachItemFromObjectCaseSensitive(gltf.root, "animations");
    job->files.items[0] = rewritten(&gltf);
    job->gltf = &gltf;
}

typedef enum {
    BYTE = 5120,
    UNSIGNED_BYTE,
    SHORT,
    UNSIGNED_SHORT,
    UNSIGNED_INT = 5125,
    FLOAT
} component;

/* Rows of numbers in a buffer view. */
typedef struct {
    const uint8_t *bytes;
    size_t stride, size;
    component type;
} table;

static table table_of(const struct gmm_gltf *gltf, const cJSON *owner, size_t type, size_t rows,
                      size_t width) {
    const cJSON *view = follow(&gltf->views, owner, "bufferView");
    size_t size = type <= UNSIGNED_BYTE    ? 1
                  : type <= UNSIGNED_SHORT ? 2
                                           : 4,
           buffer = whole(view, "buffer", SIZE_MAX);
    size_t stride = GMM_MAX(whole(view, "byteStride", 0), size * width),
           first = whole(view, "byteOffset", 0) + whole(owner, "byteOffset", 0);
    if (buffer >= gltf->buffers.count ||
        (rows && first + (rows - 1) * stride + size * width > gltf->buffers.items[buffer].size))
        gmm_import_fail("the file is broken: an animation reaches past the end of its buffer");
    return (table){gltf->buffers.items[buffer].data + first, stride, size, (component)type};
}

static uint32_t bits_at(const table *t, size_t row, size_t column) {
    uint32_t bits = 0;
    memcpy(&bits, t->bytes + row * t->stride + column * t->size, t->size);
    return bits;
}

/* In an animation, integers stand for fractions. */
static float number_at(const table *t, size_t row, size_t column) {
    uint32_t bits = bits_at(t, row, column);
    float number;
    memcpy(&number, &bits, sizeof number);
    switch (t->type) {
    case BYTE:
        return GMM_MAX((float)(int8_t)bits / 127, -1);
    case UNSIGNED_BYTE:
        return (float)bits / 255;
    case SHORT:
        return GMM_MAX((float)(int16_t)bits / 32767, -1);
    case UNSIGNED_SHORT:
        return (float)bits / 65535;
    default:
        return isfinite(number) ? number : NAN;
    }
}

/* Adds an accessor to the scene's numbers, and returns how many it held. */
static size_t add_accessor(gmm_importer *job, const cJSON *accessor) {
    const char *kind = text(accessor, "type");
    size_t width = strcmp(kind, "VEC4") == 0   ? 4
                   : strcmp(kind, "VEC3") == 0 ? 3
                                               : 1,
           rows = whole(accessor, "count", 0);
    size_t type = whole(accessor, "componentType", FLOAT), first = job->scene.numbers.count;
    table values = field(accessor, "bufferView") ? table_of(job->gltf, accessor, type, rows, width)
                                                 : (table){0};
    for (size_t i = 0; i < rows * width; i++)
        gmm_import_add_number(job, values.bytes ? number_at(&values, i / width, i % width) : 0);
    const cJSON *sparse = field(accessor, "sparse"), *indices = field(sparse, "indices");
    size_t changed = whole(sparse, "count", 0);
    if (changed) {
        table places =
            table_of(job->gltf, indices, whole(indices, "componentType", UNSIGNED_INT), changed, 1);
        values = table_of(job->gltf, field(sparse, "values"), type, changed, width);
        for (size_t i = 0; i < changed * width; i++)
            if (bits_at(&places, i / width, 0) < rows)
                job->scene.numbers
                    .items[first + bits_at(&places, i / width, 0) * width + i % width] =
                    number_at(&values, i / width, i % width);
    }
    return rows * width;
}

static int scene_node(const gmm_importer *job, size_t index) {
    char name[32];
    snprintf(name, sizeof name, "node %zu", index);
    return gmm_import_node_named(job, name);
}

static void add_channel(gmm_importer *job, const cJSON *channel, const listing *samplers) {
    static const char *const PATHS[] = {"translation", "rotation", "scale", "weights"};
    const cJSON *target = field(channel, "target"), *sampler = follow(samplers, channel, "sampler");
    const char *mode = text(sampler, "interpolation");
    int node = scene_node(job, whole(target, "node", SIZE_MAX));
    gmm_scene_track track = {.node = node,
                             .mode = strcmp(mode, "STEP") == 0          ? GMM_TRACK_STEP
                                     : strcmp(mode, "CUBICSPLINE") == 0 ? GMM_TRACK_CUBIC
                                                                        : GMM_TRACK_LINEAR};
    while (track.path < GMM_COUNT(PATHS) && strcmp(PATHS[track.path], text(target, "path")) != 0)
        track.path++;
    if (node < 0 || track.path == GMM_COUNT(PATHS)) /* outside the scene, or an extension's */
        return;
    track.times = (uint32_t)job->scene.numbers.count;
    track.key_count = (uint32_t)add_accessor(job, follow(&job->gltf->accessors, sampler, "input"));
    track.values = (uint32_t)job->scene.numbers.count;
    size_t count = add_accessor(job, follow(&job->gltf->accessors, sampler, "output"));
    size_t values = (size_t)track.key_count * (track.mode == GMM_TRACK_CUBIC ? 3 : 1);
    track.width = track.path == GMM_TRACK_ROTATION  ? 4
                  : track.path != GMM_TRACK_WEIGHTS ? 3
                                                    : (uint32_t)(count / GMM_MAX(values, 1));
    if (!count || count != values * track.width)
        gmm_import_fail("the file is broken: an animation has %u times and %zu numbers for them",
                        track.key_count, count);
    GMM_PUSH(job->scene.tracks, track);
}

static void read_numbers(float *numbers, size_t count, const cJSON *list) {
    const cJSON *item = cJSON_IsArray(list) ? list->child : NULL;
    for (size_t i = 0; i < count && item; i++, item = item->next) {
        numbers[i] = (float)item->valuedouble;
        if (!isfinite(numbers[i]))
            gmm_import_fail("the file is broken: a node holds a number that is not finite");
    }
}

/* A node's own morph weights come before its mesh's, which are all that Assimp reads. */
static void read_weights(gmm_importer *job) {
    for (size_t i = 0; i < job->scene.pieces.count; i++) {
        const gmm_scene_piece *piece = &job->scene.pieces.items[i];
        const char *number = strchr(job->nodes.items[piece->node]->mName.data, ' ');
        size_t index = number ? strtoul(number, NULL, 10) : SIZE_MAX;
        if (piece->target_count && index < job->gltf->nodes.count)
            read_numbers(job->scene.numbers.items + piece->targets, piece->target_count,
                         field(job->gltf->nodes.items[index], "weights"));
    }
}

void gmm_gltf_complete(gmm_importer *job) {
    struct gmm_gltf *gltf = job->gltf;
    listing names = list_of(job->about, "nodes");
    for (size_t i = 0; i < gltf->nodes.count; i++) {
        const cJSON *source = gltf->nodes.items[i];
        int node = scene_node(job, i);
        if (node < 0 || (size_t)node >= names.count)
            continue;
        if (text(source, "ownName")[0])
            cJSON_SetValuestring(names.items[node], text(source, "ownName"));
        if (field(source, "matrix"))
            continue;
        /* A matrix cannot say which of its axes was mirrored. */
        gmm_trs *parts = &job->scene.nodes.items[node].parts;
        *parts = GMM_SCENE_AT_REST;
        read_numbers(parts->translation, 3, field(source, "translation"));
        read_numbers(parts->rotation, 4, field(source, "rotation"));
        read_numbers(parts->scale, 3, field(source, "scale"));
    }
    free(names.items);
    read_weights(job);
    gltf->accessors = list_of(gltf->root, "accessors");
    gltf->views = list_of(gltf->root, "bufferViews");
    const cJSON *clip, *channel;
    cJSON_ArrayForEach(clip, gltf->clips) {
        listing samplers = list_of(clip, "samplers");
        cJSON_ArrayForEach(channel, field(clip, "channels")) add_channel(job, channel, &samplers);
        gmm_import_end_clip(job, text(clip, "name"));
        free(samplers.items);
    }
}
