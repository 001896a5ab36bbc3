#include "import/assemble.h"

#include <string.h>

void gmm_influences_settle(gmm_scene_influence *influences, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        gmm_scene_influence own = influences[i];
        sum += own.weight;
        if (own.weight > influences[0].weight)
            influences[i] = influences[0], influences[0] = own;
    }
    for (size_t i = 0; i < count; i++)
        influences[i].weight /= sum;
}

/* A surface is closed if each edge is walked as often one way as the other: its hashes cancel. */
typedef struct {
    uint64_t edges;
    double volume;
} closure;

static uint64_t stirred(uint64_t bits) {
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15U;
    return bits ^ bits >> 29;
}

static uint64_t hash_of(gmm_vec3 point) {
    uint32_t bits[3];
    point = vec3_add(point, vec3(0, 0, 0)); /* no -0 */
    memcpy(bits, &point, sizeof bits);
    return stirred(stirred((uint64_t)bits[0] << 32 | bits[1]) + bits[2]);
}

static closure closure_of(const gmm_scene *scene, const gmm_scene_piece *piece) {
    const gmm_scene_vertex *vertices = scene->vertices.items + piece->first_vertex;
    closure sum = {0};
    for (size_t i = 0; i < piece->face_count; i++) {
        const uint32_t *c = scene->faces.items[piece->first_face + i].corners;
        gmm_vec3 p[] = {vertices[c[0]].rest.position, vertices[c[1]].rest.position,
                        vertices[c[2]].rest.position};
        uint64_t h[] = {hash_of(p[0]), hash_of(p[1]), hash_of(p[2])};
        for (int j = 0; j < 3; j++)
            sum.edges += stirred(h[j]) * (h[(j + 1) % 3] - h[(j + 2) % 3]);
        sum.volume += vec3_dot(p[0], vec3_cross(p[1], p[2]));
    }
    return sum;
}

void gmm_scene_find_solids(gmm_scene *scene, size_t first_piece) {
    closure rest = {0};
    for (size_t i = first_piece; i < scene->pieces.count; i++) {
        closure own = closure_of(scene, &scene->pieces.items[i]);
        if (own.edges)
            rest = (closure){rest.edges + own.edges, rest.volume + own.volume};
        else
            scene->pieces.items[i].shape = own.volume < 0 ? GMM_PIECE_INSIDE_OUT : GMM_PIECE_SOLID;
    }
    for (size_t i = first_piece; !rest.edges && rest.volume > 0 && i < scene->pieces.count; i++)
        if (scene->pieces.items[i].shape == GMM_PIECE_OPEN)
            scene->pieces.items[i].shape = GMM_PIECE_SOLID;
}

void gmm_scene_end_clip(gmm_scene *scene, cJSON *about, const char *name, float from, float to) {
    gmm_scene_clip last =
        scene->clips.count ? scene->clips.items[scene->clips.count - 1] : (gmm_scene_clip){0};
    uint32_t first = last.first_track + last.track_count;
    if (first == scene->tracks.count)
        return;
    float start = INFINITY, end = -INFINITY;
    for (size_t i = first; i < scene->tracks.count; i++) {
        const float *times = scene->numbers.items + scene->tracks.items[i].times;
        start = GMM_MIN(start, times[0]);
        end = GMM_MAX(end, times[scene->tracks.items[i].key_count - 1]);
    }
    start = GMM_MAX(start, from), end = GMM_MIN(end, to);
    GMM_PUSH(scene->clips, (gmm_scene_clip){first, (uint32_t)scene->tracks.count - first});
    cJSON *clip = cJSON_CreateObject();
    cJSON_AddStringToObject(clip, "name", name);
    cJSON_AddNumberToObject(clip, "start", start);
    cJSON_AddNumberToObject(clip, "seconds", GMM_MAX((double)end - start, 0));
    cJSON_AddItemToArray(cJSON_GetObjectItem(about, "clips"), clip);
}

void gmm_scene_add_image(gmm_scene *scene, cJSON *about, const char *name, const void *bytes,
                         size_t size) {
    cJSON *image = cJSON_CreateObject();
    cJSON_AddStringToObject(image, "name", name);
    cJSON_AddNumberToObject(image, "first", (double)scene->images.count);
    cJSON_AddNumberToObject(image, "size", (double)size);
    cJSON_AddItemToArray(cJSON_GetObjectItem(about, "images"), image);
    scene->images.items = gmm_reserve(scene->images.items, &scene->images.capacity,
                                      scene->images.count + size + 1, 1);
    if (size)
        memcpy(scene->images.items + scene->images.count, bytes, size);
    scene->images.count += size;
}

cJSON *gmm_scene_new_about(void) {
    return cJSON_Parse("{\"nodes\":[],\"materials\":[],\"images\":[],\"clips\":[],\"targets\":{}}");
}
