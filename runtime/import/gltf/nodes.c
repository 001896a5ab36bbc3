/* The tree of nodes. Those outside the scene come last: they are not drawn, but may be bones. */
#include <stdio.h>

#include "import/gltf/reader.h"
#include "import/pose.h"

/* The file's nodes that have been added, in order. */
typedef struct {
    size_t *indexes;
    size_t count;
} visits;

static gmm_scene_node placement_of(gmm_gltf_item node) {
    gmm_scene_node it = {.parts = GMM_SCENE_AT_REST};
    gmm_gltf_numbers(node, "translation", it.parts.translation, 3);
    gmm_gltf_numbers(node, "rotation", it.parts.rotation, 4);
    gmm_gltf_numbers(node, "scale", it.parts.scale, 3);
    it.rest = gmm_trs_transform(&it.parts);
    if (gmm_gltf_first(node, "matrix")) {
        float matrix[16] = {0};
        gmm_gltf_numbers(node, "matrix", matrix, GMM_COUNT(matrix));
        it.rest = gmm_gltf_transform_of(matrix);
        it.parts = gmm_transform_trs(&it.rest);
    }
    it.hidden = cJSON_IsFalse(
        gmm_gltf_field(gmm_gltf_extension(node, "KHR_node_visibility"), "visible").json);
    return it;
}

static uint32_t add_node(gmm_gltf *gltf, gmm_scene_node node, const char *name) {
    GMM_PUSH(gltf->scene.nodes, node);
    cJSON_AddItemToArray(cJSON_GetObjectItem(gltf->about, "nodes"), cJSON_CreateString(name));
    return (uint32_t)gltf->scene.nodes.count - 1;
}

static void add_tree(visits *order, gmm_gltf_item node, uint32_t parent, int depth) {
    gmm_gltf *gltf = node.gltf;
    if (gltf->scene.nodes.count > GMM_SCENE_MAX_NODES || depth == GMM_SCENE_MAX_DEPTH)
        gmm_gltf_refuse(gltf, "the limit is %d nodes, nested %d deep", GMM_SCENE_MAX_NODES,
                        GMM_SCENE_MAX_DEPTH);
    gmm_scene_node it = placement_of(node);
    it.parent = (int32_t)parent;
    uint32_t number = gltf->node_numbers[node.index] =
        add_node(gltf, it, gmm_gltf_text(node, "name"));
    order->indexes[order->count++] = node.index;
    for (const cJSON *entry = gmm_gltf_first(node, "children"); entry; entry = entry->next) {
        gmm_gltf_item child = gmm_gltf_refer(gmm_gltf_within(node, entry), &gltf->nodes);
        if (child.json)
            add_tree(order, child, number, depth + 1);
    }
}

/* For each node, its parent's index plus 1. */
static const size_t *find_parents(gmm_gltf *gltf) {
    size_t *parents = gmm_gltf_own(gltf, gltf->nodes.count, sizeof *parents);
    for (size_t i = 0; i < gltf->nodes.count; i++) {
        gmm_gltf_item node = gmm_gltf_entry(gltf, &gltf->nodes, i);
        for (const cJSON *entry = gmm_gltf_first(node, "children"); entry; entry = entry->next) {
            gmm_gltf_item child = gmm_gltf_refer(gmm_gltf_within(node, entry), &gltf->nodes);
            if (child.json && parents[child.index])
                gmm_gltf_broken(child, "the node has two parents");
            if (child.json)
                parents[child.index] = i + 1;
        }
    }
    return parents;
}

static void add_instances(gmm_gltf_item node, gmm_gltf_item attributes) {
    static const char *const NAMES[] = {"TRANSLATION", "ROTATION", "SCALE"};
    gmm_gltf_table parts[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t width = i == 1 ? 4 : 3;
        parts[i] = gmm_gltf_attribute(attributes, NAMES[i], gmm_gltf_within(node, NULL), count,
                                      width, width);
        count = count ? count : parts[i].rows;
    }
    for (size_t i = 0; i < GMM_MAX(count, 1); i++) {
        gmm_trs trs = GMM_SCENE_AT_REST;
        if (count) {
            gmm_gltf_row(&parts[0], i, trs.translation, 3);
            gmm_gltf_row(&parts[1], i, trs.rotation, 4);
            gmm_gltf_row(&parts[2], i, trs.scale, 3);
        }
        gmm_transform instance = gmm_trs_transform(&trs);
        gmm_gltf_mesh(node, &instance);
    }
}

/* Every exporter puts them among the mesh's extras. */
static void name_targets(gmm_gltf_item node, gmm_gltf_item mesh) {
    gmm_gltf *gltf = node.gltf;
    const cJSON *given = gmm_gltf_field(gmm_gltf_field(mesh, "extras"), "targetNames").json, *name;
    if (!cJSON_IsArray(given))
        return;
    char number[16];
    snprintf(number, sizeof number, "%u", gltf->node_numbers[node.index] + 1);
    cJSON *names = cJSON_AddArrayToObject(cJSON_GetObjectItem(gltf->about, "targets"), number);
    cJSON_ArrayForEach(name, given) {
        const char *text = cJSON_IsString(name) ? name->valuestring : "";
        gmm_gltf_take(gltf, 2 * strlen(text) + 4 * sizeof(cJSON), 1);
        cJSON_AddItemToArray(names, cJSON_CreateString(text));
    }
}

static void add_meshes(gmm_gltf_item node) {
    gmm_gltf_item mesh = gmm_gltf_follow(node, "mesh", &node.gltf->meshes);
    if (!mesh.json)
        return;
    name_targets(node, mesh);
    add_instances(
        node, gmm_gltf_field(gmm_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes"));
}

/* The one that the file names, or else its first. */
static gmm_gltf_item chosen_scene(gmm_gltf *gltf) {
    gmm_gltf_item top = gmm_gltf_top(gltf);
    if (!gltf->scenes.count)
        return gmm_gltf_within(top, NULL);
    gmm_gltf_item scene = gmm_gltf_follow(top, "scene", &gltf->scenes);
    return scene.json ? scene : gmm_gltf_entry(gltf, &gltf->scenes, 0);
}

void gmm_gltf_nodes(gmm_gltf *gltf) {
    size_t count = gltf->nodes.count;
    const size_t *parents = find_parents(gltf);
    gltf->node_numbers = gmm_gltf_own(gltf, count, sizeof *gltf->node_numbers);
    visits order = {gmm_gltf_own(gltf, count, sizeof *order.indexes), 0};
    add_node(gltf, (gmm_scene_node){-1, GMM_IDENTITY, .parts = GMM_SCENE_AT_REST}, "");
    gmm_gltf_item scene = chosen_scene(gltf);
    for (const cJSON *entry = gmm_gltf_first(scene, "nodes"); entry; entry = entry->next) {
        gmm_gltf_item root = gmm_gltf_refer(gmm_gltf_within(scene, entry), &gltf->nodes);
        /* Some exporters list children too. */
        for (int depth = 0; root.json && parents[root.index] && depth < GMM_SCENE_MAX_DEPTH;
             depth++)
            root = gmm_gltf_entry(gltf, &gltf->nodes, parents[root.index] - 1);
        if (root.json && !parents[root.index] && !gltf->node_numbers[root.index])
            add_tree(&order, root, 0, 0);
    }
    size_t drawn = scene.json ? order.count : count;
    for (size_t i = 0; i < count; i++)
        if (!parents[i] && !gltf->node_numbers[i])
            add_tree(&order, gmm_gltf_entry(gltf, &gltf->nodes, i), 0, 0);
    for (size_t i = 0; i < count; i++)
        if (!gltf->node_numbers[i])
            gmm_gltf_broken(gmm_gltf_entry(gltf, &gltf->nodes, i), "the parents make a ring");
    for (size_t i = 0; i < drawn; i++)
        add_meshes(gmm_gltf_entry(gltf, &gltf->nodes, order.indexes[i]));
}
