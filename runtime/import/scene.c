#include "import/scene.h"

#include <string.h>

#include "platform/system.h"

void gmm_scene_finish(gmm_buffer *out, gmm_scene *scene, cJSON *about) {
    scene->about.items = cJSON_PrintUnformatted(about);
    scene->about.count = strlen(scene->about.items);
    cJSON_Delete(about);
#define ADD_SIZE(type, name) size += sizeof(size_t) + scene->name.count * sizeof(type);
    size_t size = out->size;
    GMM_SCENE_LISTS(ADD_SIZE)
    out->data = gmm_on_large_pages(gmm_realloc(out->data, out->capacity = size, 1), size);
#define ADD_COUNT(type, name) gmm_buffer_add(out, &scene->name.count, sizeof(size_t));
#define ADD_ITEMS(type, name)                                                                      \
    gmm_buffer_add(out, scene->name.items, scene->name.count * sizeof(type));
    GMM_SCENE_LISTS(ADD_COUNT)
    GMM_SCENE_LISTS(ADD_ITEMS)
    gmm_scene_free(scene);
}

void gmm_scene_free(gmm_scene *scene) {
#define FREE(type, name) free(scene->name.items);
    GMM_SCENE_LISTS(FREE)
}

static bool within(uint64_t first, uint64_t count, size_t total) {
    return first + count <= total;
}

static bool pieces_hold(const gmm_scene *scene) {
    size_t vertices = 0, faces = 0;
    for (const gmm_scene_piece *p = scene->pieces.items;
         p < scene->pieces.items + scene->pieces.count; p++) {
        if (p->node >= scene->nodes.count || p->first_vertex != vertices ||
            p->first_face != faces || (vertices += p->vertex_count) > scene->vertices.count ||
            (faces += p->face_count) > scene->faces.count ||
            p->target_count > scene->numbers.count ||
            !within(p->targets, p->target_count * (1 + 6 * (uint64_t)p->vertex_count),
                    scene->numbers.count))
            return false;
        for (size_t i = 0; i < 3 * (size_t)p->face_count; i++)
            if (scene->faces.items[p->first_face + i / 3].corners[i % 3] >= p->vertex_count)
                return false;
    }
    return vertices == scene->vertices.count;
}

static bool track_holds(const gmm_scene *scene, const gmm_scene_track *t) {
    static const uint32_t WIDTHS[] = {3, 4, 3, 0, 1};
    uint64_t keys = (uint64_t)t->key_count * (t->mode == GMM_TRACK_CUBIC ? 3 : 1);
    return t->node < scene->nodes.count && t->key_count && keys <= scene->numbers.count &&
           t->path < GMM_COUNT(WIDTHS) &&
           (t->path == GMM_TRACK_WEIGHTS || t->width == WIDTHS[t->path]) &&
           within(t->times, t->key_count, scene->numbers.count) &&
           within(t->values, keys * t->width, scene->numbers.count);
}

static bool holds(const gmm_scene *scene) {
    bool ok = pieces_hold(scene);
    for (size_t i = 0; i < scene->nodes.count; i++)
        ok &= scene->nodes.items[i].parent < (int64_t)i;
    for (size_t i = 0; i < scene->joints.count; i++)
        ok &= scene->joints.items[i].node < scene->nodes.count;
    for (size_t i = 0; i < scene->influences.count; i++)
        ok &= scene->influences.items[i].joint < scene->joints.count;
    for (const gmm_scene_vertex *v = scene->vertices.items;
         v < scene->vertices.items + scene->vertices.count; v++)
        ok &= v->influence_count &&
              within(v->first_influence, v->influence_count, scene->influences.count);
    for (size_t i = 0; i < scene->tracks.count; i++)
        ok &= track_holds(scene, &scene->tracks.items[i]);
    for (size_t i = 0; i < scene->clips.count; i++)
        ok &= within(scene->clips.items[i].first_track, scene->clips.items[i].track_count,
                     scene->tracks.count);
    return ok;
}

typedef struct {
    const gmm_buffer *bytes;
    size_t at;
    bool whole;
} reader;

static void *take(reader *in, size_t count, size_t size) {
    in->whole &= count <= (in->bytes->size - in->at) / size;
    size_t first = in->at;
    in->at += in->whole ? count * size : 0;
    return in->bytes->data + first;
}

static size_t take_count(reader *in) {
    const size_t *count = take(in, 1, sizeof *count);
    return in->whole ? *count : 0;
}

bool gmm_scene_open(gmm_scene *scene, const gmm_buffer *bytes, gmm_error *err) {
    reader in = {bytes, 0, true};
    if (!bytes->size)
        return gmm_fail(err, "this is not an imported model");
#define TAKE_COUNT(type, name) scene->name.count = take_count(&in);
#define TAKE_ITEMS(type, name) scene->name.items = take(&in, scene->name.count, sizeof(type));
    GMM_SCENE_LISTS(TAKE_COUNT)
    GMM_SCENE_LISTS(TAKE_ITEMS)
    return (in.whole && holds(scene)) || gmm_fail(err, "this is not an imported model");
}
