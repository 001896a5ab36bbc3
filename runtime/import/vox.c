/* MagicaVoxel's .vox: chunks of models, a palette, materials, and a graph that places the models.
   Of an animation, the first frame is read. */
#include <stdio.h>
#include <string.h>

#include "core/hash.h"
#include "import/import.h"
#include "import/voxels.h"
#include "media/bytes.h"

enum { COLORS = 256, MAX_TEXT = 1024 };

/* Reading past the end gives zeros, and is noted. */
typedef struct {
    const uint8_t *at, *end;
    bool *cut_short;
} cursor;

typedef struct {
    gmm_vec3 middle;
    const gmm_voxel *voxels;
    size_t count;
    gmm_voxel_faces faces; /* once it has been placed */
} model;

typedef struct {
    const uint8_t *kind;
    cursor body; /* after its number */
} record;

typedef struct {
    bool cut_short, animated;
    GMM_LIST(model) models;
    GMM_LIST(record *) records;
    gmm_map nodes, layers, materials; /* records by number */
    const uint8_t *palette;
    size_t visits; /* of nodes */
    gmm_voxel_grid *grid;
    gmm_scene scene;
    cJSON *names;
} reading;

static cursor take(cursor *in, size_t size) {
    *in->cut_short |= size > (size_t)(in->end - in->at);
    cursor part = {in->at, in->at + GMM_MIN(size, (size_t)(in->end - in->at)), in->cut_short};
    in->at = part.end;
    return part;
}

static uint32_t take_number(cursor *in) {
    cursor bytes = take(in, 4);
    return bytes.end - bytes.at == 4 ? gmm_little32(bytes.at) : 0;
}

static void take_text(cursor *in, char text[MAX_TEXT]) {
    cursor bytes = take(in, take_number(in));
    size_t size = GMM_MIN((size_t)(bytes.end - bytes.at), MAX_TEXT - 1);
    memcpy(text, bytes.at, size);
    text[size] = 0;
}

static cJSON *take_dictionary(cursor *in) {
    cJSON *dictionary = cJSON_CreateObject();
    for (uint32_t count = take_number(in); count && !*in->cut_short; count--) {
        char key[MAX_TEXT], value[MAX_TEXT];
        take_text(in, key);
        take_text(in, value);
        cJSON_AddStringToObject(dictionary, key, value);
    }
    return dictionary;
}

static const char *entry(const cJSON *dictionary, const char *key) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(dictionary, key));
    return value ? value : "";
}

static const record *find(const gmm_map *map, uint32_t number) {
    return gmm_map_get(map, gmm_hash_bytes(&number, sizeof number));
}

/* The dictionary that a record starts with; an empty one if there is no such record. */
static cJSON *attributes_of(const gmm_map *map, uint32_t number) {
    const record *found = find(map, number);
    cursor body = found ? found->body : (cursor){0};
    return found ? take_dictionary(&body) : cJSON_CreateObject();
}

static bool is(const uint8_t *kind, const char *name) {
    return memcmp(kind, name, 4) == 0;
}

static void read_chunk(reading *job, const uint8_t *kind, cursor body) {
    gmm_map *map = is(kind, "nTRN") || is(kind, "nGRP") || is(kind, "nSHP") ? &job->nodes
                   : is(kind, "LAYR")                                       ? &job->layers
                   : is(kind, "MATL")                                       ? &job->materials
                                                                            : NULL;
    if (map) {
        uint32_t number = take_number(&body);
        GMM_PUSH(job->records, gmm_copy(&(record){kind, body}, sizeof(record)));
        gmm_map_set(map, gmm_hash_bytes(&number, sizeof number),
                    job->records.items[job->records.count - 1]);
    } else if (is(kind, "SIZE")) {
        float middle[3];
        for (int i = 0; i < 3; i++)
            middle[i] = (float)(take_number(&body) >> 1);
        GMM_PUSH(job->models, (model){.middle = vec3(middle[0], middle[1], middle[2])});
    } else if (is(kind, "XYZI") && job->models.count) {
        model *last = &job->models.items[job->models.count - 1];
        last->count = take_number(&body);
        last->voxels = (const gmm_voxel *)take(&body, last->count * sizeof(gmm_voxel)).at;
    } else if (is(kind, "RGBA")) {
        job->palette = take(&body, (size_t)4 * COLORS).at;
    }
}

/* _t is three whole numbers. _r packs a rotation: for the first two rows, two bits each say which
   column is not zero; then one bit for each row's sign. */
static gmm_transform placement_of(const cJSON *frame) {
    gmm_transform place = GMM_IDENTITY;
    char *rest = (char *)entry(frame, "_t");
    place.origin.x = (float)strtol(rest, &rest, 10);
    place.origin.y = (float)strtol(rest, &rest, 10);
    place.origin.z = (float)strtol(rest, &rest, 10);
    long bits = strtol(entry(frame, "_r"), NULL, 10), first = bits & 3, second = bits >> 2 & 3;
    if (first == second || first == 3 || second == 3)
        return place;
    float columns[3][3] = {{0}};
    columns[first][0] = bits & 16 ? -1 : 1;
    columns[second][1] = bits & 32 ? -1 : 1;
    columns[3 - first - second][2] = bits & 64 ? -1 : 1;
    place.x_axis = vec3(columns[0][0], columns[0][1], columns[0][2]);
    place.y_axis = vec3(columns[1][0], columns[1][1], columns[1][2]);
    place.z_axis = vec3(columns[2][0], columns[2][1], columns[2][2]);
    return place;
}

static int add_node(reading *job, int parent, gmm_transform place, const char *name) {
    GMM_PUSH(job->scene.nodes, (gmm_scene_node){parent, place, .parts = GMM_SCENE_AT_REST});
    cJSON_AddItemToArray(job->names, cJSON_CreateString(name));
    return (int)job->scene.nodes.count - 1;
}

static bool add_model(reading *job, int node, uint32_t number, gmm_error *err) {
    if (number >= job->models.count)
        return gmm_fail(err, "the file is broken: it places a model that it lacks");
    model *it = &job->models.items[number];
    if (!it->faces.count)
        it->faces = gmm_voxels_skin(it->voxels, it->count, job->grid);
    it->count = 0;
    if (job->scene.faces.count + 2 * it->faces.count > GMM_MESH_MAX_TRIANGLES)
        return gmm_fail(err, "the model has over %d triangles, which is the limit",
                        GMM_MESH_MAX_TRIANGLES);
    gmm_voxels_place(&job->scene, node, &it->faces, it->middle);
    return true;
}

/* A transform becomes a node, and its child's number is put in child. -1 if it is hidden. */
static int add_transform(reading *job, cursor body, const cJSON *attributes, int parent,
                         uint32_t *child) {
    *child = take_number(&body);
    take_number(&body); /* reserved */
    cJSON *layer = attributes_of(&job->layers, take_number(&body));
    uint32_t frames = take_number(&body);
    job->animated |= frames > 1;
    cJSON *frame = frames ? take_dictionary(&body) : NULL;
    bool hidden = entry(attributes, "_hidden")[0] == '1' || entry(layer, "_hidden")[0] == '1';
    int node = hidden ? -1 : add_node(job, parent, placement_of(frame), entry(attributes, "_name"));
    cJSON_Delete(layer);
    cJSON_Delete(frame);
    return node;
}

static bool walk(reading *job, uint32_t number, int parent, int depth, gmm_error *err) {
    const record *found = find(&job->nodes, number);
    if (!found)
        return gmm_fail(err, "the file is broken: its scene names a node that it lacks");
    if (depth == GMM_SCENE_MAX_DEPTH || ++job->visits > GMM_SCENE_MAX_NODES)
        return gmm_fail(err, "the limit is %d nodes, nested %d deep", GMM_SCENE_MAX_NODES,
                        GMM_SCENE_MAX_DEPTH);
    cursor body = found->body;
    cJSON *attributes = take_dictionary(&body);
    bool ok = true;
    if (is(found->kind, "nTRN")) {
        uint32_t child;
        int node = add_transform(job, body, attributes, parent, &child);
        ok = node < 0 || walk(job, child, node, depth + 1, err);
    } else if (is(found->kind, "nSHP")) {
        uint32_t frames = take_number(&body);
        job->animated |= frames > 1;
        ok = !frames || add_model(job, parent, take_number(&body), err);
    } else {
        for (uint32_t count = take_number(&body); ok && count && !job->cut_short; count--)
            ok = walk(job, take_number(&body), parent, depth + 1, err);
    }
    cJSON_Delete(attributes);
    return ok;
}

/* With no palette of its own: a cube of six levels, then ramps of red, green, blue and grey. */
static cJSON *color_of(const reading *job, int number) {
    static const int RAMP[] = {0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11};
    enum { CUBE = 215 };
    int i = GMM_MAX(number - 1, 0),
        rgb[] = {255 - i / 36 * 51, 255 - i / 6 % 6 * 51, 255 - i % 6 * 51};
    for (int c = 0; c < 3; c++) {
        int ramp = (i - CUBE) / 10;
        if (job->palette)
            rgb[c] = job->palette[4 * i + c];
        else if (i >= CUBE)
            rgb[c] = ramp == c || ramp == 3 ? RAMP[(i - CUBE) % 10] : 0;
    }
    return cJSON_CreateIntArray(rgb, 3);
}

static bool read_scene(reading *job, const gmm_buffer *bytes, cJSON *materials, gmm_error *err) {
    if (bytes->size < 8 || !is(bytes->data, "VOX "))
        return gmm_fail(err, "this is not a MagicaVoxel file");
    /* Only MAIN has children, so they can be read as if they followed it. */
    for (cursor in = {bytes->data + 8, bytes->data + bytes->size, &job->cut_short};
         in.at < in.end;) {
        const uint8_t *kind = take(&in, 4).at;
        uint32_t size = take_number(&in), children = take_number(&in);
        cursor body = take(&in, size);
        job->cut_short |= children > (size_t)(in.end - in.at);
        if (!job->cut_short)
            read_chunk(job, kind, body);
    }
    if (job->cut_short)
        return gmm_fail(err, "the file is cut short");
    for (int i = 0; i < COLORS; i++) {
        cJSON *material = attributes_of(&job->materials, i);
        cJSON_AddItemToObject(material, "color", color_of(job, i));
        cJSON_AddItemToArray(materials, material);
    }
    int root = add_node(job, -1, (gmm_transform){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 0, 0}},
                        "");                                    /* z was up */
    job->animated = !job->nodes.count && job->models.count > 1; /* as older files have it */
    bool ok = job->nodes.count ? walk(job, 0, root, 0, err)
                               : !job->models.count || add_model(job, root, 0, err);
    if (job->cut_short)
        return gmm_fail(err, "the file is cut short");
    return ok &&
           (job->scene.faces.count || gmm_fail(err, "the file has no mesh: no voxel is shown"));
}

bool gmm_import_vox(gmm_buffer *out, const gmm_buffer *bytes, gmm_error *err) {
    cJSON *about = cJSON_CreateObject();
    reading job = {.grid = GMM_NEW(gmm_voxel_grid, 1),
                   .names = cJSON_AddArrayToObject(about, "nodes")};
    bool ok = read_scene(&job, bytes, cJSON_AddArrayToObject(about, "materials"), err);
    if (ok) {
        cJSON_AddBoolToObject(about, "more_frames", job.animated);
        gmm_scene_finish(out, &job.scene, about);
    } else {
        gmm_scene_free(&job.scene);
        cJSON_Delete(about);
    }
    for (size_t i = 0; i < job.models.count; i++)
        free(job.models.items[i].faces.items);
    for (size_t i = 0; i < job.records.count; i++)
        free(job.records.items[i]);
    free(job.models.items);
    free(job.records.items);
    gmm_map_free(&job.nodes);
    gmm_map_free(&job.layers);
    gmm_map_free(&job.materials);
    free(job.grid);
    return ok;
}
