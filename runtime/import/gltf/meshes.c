/* Primitives to pieces. A piece has only the vertices and joints that its faces use, since many
   primitives may share one long list. */
#include <stdio.h>

#include "image/srgb.h"
#include "import/gltf/reader.h"

enum { TRIANGLES = 4, STRIP, FAN, MAX_WEIGHT_SETS = 64 };

typedef struct {
    gmm_gltf *gltf;
    gmm_gltf_item node, mesh, primitive, attributes, draco;
    gmm_gltf_table positions;
    const gmm_gltf_material *material;
    gmm_scene_piece piece;
} reading;

static void restart(gmm_gltf *gltf, gmm_gltf_numbering *numbering, size_t range) {
    numbering->count = 0;
    if (range <= numbering->range)
        return;
    numbering->range = GMM_MAX(range, 2 * numbering->range);
    numbering->number_of = gmm_gltf_own(gltf, numbering->range, 2 * sizeof(uint32_t));
    numbering->met = numbering->number_of + numbering->range;
}

static inline uint32_t number_for(gmm_gltf_numbering *numbering, uint32_t index) {
    uint32_t number = numbering->number_of[index];
    if (number < numbering->count && numbering->met[number] == index)
        return number;
    numbering->met[numbering->count] = index;
    return numbering->number_of[index] = (uint32_t)numbering->count++;
}

static gmm_gltf_table attribute(const reading *job, const char *name, size_t set, size_t least,
                                size_t most) {
    char whole[40];
    snprintf(whole, sizeof whole, set == GMM_GLTF_NONE ? "%s" : "%s_%zu", name, set);
    return gmm_gltf_attribute(job->attributes, whole, job->draco, job->positions.rows, least, most);
}

/* Which of a primitive's indices is this corner of this face. */
static inline size_t corner_of(size_t mode, size_t face, size_t corner) {
    if (mode == STRIP)
        return face + (corner && face % 2 ? 3 - corner : corner);
    if (mode == FAN)
        return corner == 2 ? 0 : face + corner + 1;
    return 3 * face + corner;
}

static void add_faces(reading *job, size_t mode) {
    gmm_gltf *gltf = job->gltf;
    gmm_gltf_table indices = gmm_gltf_indices(job->primitive, job->draco);
    size_t vertices = job->positions.rows, count = indices.bytes ? indices.rows : vertices;
    count = mode == TRIANGLES ? count / 3 : GMM_MAX(count, 2) - 2;
    if (gltf->scene.faces.count + count > GMM_MESH_MAX_TRIANGLES)
        gmm_gltf_refuse(gltf, "the model has over %d triangles, which is the limit",
                        GMM_MESH_MAX_TRIANGLES);
    GMM_GLTF_GROW(gltf, faces, count);
    restart(gltf, &gltf->vertices, vertices);
    gmm_scene_face *faces = gltf->scene.faces.items + gltf->scene.faces.count;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < 3; j++) {
            size_t index = corner_of(mode, i, j);
            index = indices.bytes ? gmm_gltf_index_at(&indices, index) : index;
            if (index >= vertices)
                gmm_gltf_broken(job->mesh, "a face names vertex %zu, and there are %zu", index,
                                vertices);
            faces[i].corners[j] = number_for(&gltf->vertices, (uint32_t)index);
        }
    }
    gltf->scene.faces.count += job->piece.face_count = (uint32_t)count;
    job->piece.vertex_count = (uint32_t)gltf->vertices.count;
}

static bool is_finite(gmm_vec3 v) {
    return isfinite(vec3_dot(v, v));
}

static inline gmm_vec2 uv_at(const gmm_gltf_table *table, const gmm_gltf_uv *uv, size_t row) {
    float given[2] = {0};
    gmm_gltf_row(table, row, given, 2);
    gmm_vec3 moved = gmm_transform_point(&uv->move, vec3(given[0], given[1], 0));
    return is_finite(moved) ? (gmm_vec2){moved.x, moved.y} : (gmm_vec2){0};
}

static void add_colors(const reading *job, gmm_scene_vertex *vertices) {
    gmm_gltf_table colors = attribute(job, "COLOR", 0, 3, 4);
    bool fades = false;
    colors.normalized = true;
    for (size_t i = 0; colors.bytes && i < job->piece.vertex_count; i++) {
        float color[4] = {1, 1, 1, 1};
        gmm_gltf_convert_row(&colors, job->gltf->vertices.met[i], color);
        for (int j = 0; j < 4; j++)
            vertices[i].rest.shade[j] =
                255 - gmm_byte(j < 3 ? gmm_srgb_of(GMM_MIN(color[j], 1)) : color[j]);
        fades |= vertices[i].rest.shade[3] > 0;
    }
    if (fades && !cJSON_HasObjectItem(job->material->about, "fades"))
        cJSON_AddTrueToObject(job->material->about, "fades");
}

static gmm_scene_vertex *add_vertices(const reading *job) {
    gmm_gltf *gltf = job->gltf;
    const gmm_gltf_uv *uvs = job->material->uvs;
    gmm_gltf_table normals = attribute(job, "NORMAL", GMM_GLTF_NONE, 3, 3), sets[2] = {0};
    for (int i = 0; i < 2; i++)
        if (uvs[i].set != GMM_GLTF_NONE)
            sets[i] = attribute(job, "TEXCOORD", uvs[i].set, 2, 2);
    normals.normalized = true;
    GMM_GLTF_GROW(gltf, vertices, job->piece.vertex_count);
    gmm_scene_vertex *vertices = gltf->scene.vertices.items + gltf->scene.vertices.count;
    for (size_t i = 0; i < job->piece.vertex_count; i++) {
        size_t row = gltf->vertices.met[i];
        gmm_vertex v = {.uv = uv_at(&sets[0], &uvs[0], row)};
        gmm_gltf_row(&job->positions, row, &v.position, 3);
        gmm_gltf_row(&normals, row, &v.normal, 3);
        if (sets[1].bytes)
            v.second_uv = uv_at(&sets[1], &uvs[1], row);
        if (!is_finite(v.position))
            gmm_gltf_broken(job->mesh, "a vertex is not a finite point");
        v.normal = is_finite(v.normal) ? v.normal : vec3(0, 0, 0);
        vertices[i] = (gmm_scene_vertex){v, (uint32_t)gltf->scene.influences.count - 1, 1};
    }
    gltf->scene.vertices.count += job->piece.vertex_count;
    add_colors(job, vertices);
    return vertices;
}

static void add_joints(gmm_gltf_item skin, const gmm_gltf_list *joints) {
    gmm_gltf *gltf = skin.gltf;
    gmm_gltf_table binds = gmm_gltf_attribute(skin, "inverseBindMatrices",
                                              gmm_gltf_within(skin, NULL), joints->count, 16, 16);
    GMM_GLTF_GROW(gltf, joints, gltf->joints.count);
    for (size_t i = 0; i < gltf->joints.count; i++) {
        size_t index = gltf->joints.met[i];
        gmm_gltf_item node =
            gmm_gltf_refer(gmm_gltf_within(skin, joints->items[index]), &gltf->nodes);
        if (!node.json)
            gmm_gltf_broken(skin, "a joint is no node");
        float bind[16] = {[0] = 1, [5] = 1, [10] = 1};
        gmm_gltf_row(&binds, index, bind, 16);
        GMM_PUSH(gltf->scene.joints,
                 (gmm_scene_joint){gltf->node_numbers[node.index], gmm_gltf_transform_of(bind)});
    }
}

static const gmm_gltf_list *joints_of(gmm_gltf_item skin) {
    void **made = &skin.gltf->skins.made[skin.index];
    if (!*made) {
        gmm_gltf_list joints = gmm_gltf_list_of(skin, "joints");
        *made = memcpy(gmm_gltf_own(skin.gltf, 1, sizeof joints), &joints, sizeof joints);
    }
    return *made;
}

/* A vertex that no joint holds stays with the mesh's own node. */
static void add_skin(const reading *job, gmm_gltf_item skin, gmm_scene_vertex *vertices) {
    gmm_gltf *gltf = job->gltf;
    gmm_scene *scene = &gltf->scene;
    const gmm_gltf_list *joints = joints_of(skin);
    gmm_gltf_table names[MAX_WEIGHT_SETS], weights[MAX_WEIGHT_SETS];
    size_t sets = 0;
    while (sets < MAX_WEIGHT_SETS && (names[sets] = attribute(job, "JOINTS", sets, 4, 4)).bytes &&
           (weights[sets] = attribute(job, "WEIGHTS", sets, 4, 4)).bytes)
        names[sets].normalized = false, weights[sets++].normalized = true;
    restart(gltf, &gltf->joints, joints->count);
    GMM_GLTF_GROW(gltf, influences, 4 * sets * job->piece.vertex_count);
    for (size_t i = 0; i < job->piece.vertex_count; i++) {
        gmm_scene_influence *own = scene->influences.items + scene->influences.count;
        uint32_t count = 0;
        for (size_t set = 0; set < sets; set++) {
            float joint[4], weight[4];
            gmm_gltf_convert_row(&names[set], gltf->vertices.met[i], joint);
            gmm_gltf_convert_row(&weights[set], gltf->vertices.met[i], weight);
            for (int j = 0; j < 4; j++) {
                if (!(weight[j] > 0 && weight[j] < 1e9F))
                    continue;
                if (!(joint[j] >= 0 && joint[j] < (double)joints->count))
                    gmm_gltf_broken(job->mesh, "a vertex names joint %g, and its skin has %zu",
                                    joint[j], joints->count);
                uint32_t number = number_for(&gltf->joints, (uint32_t)joint[j]);
                own[count++] =
                    (gmm_scene_influence){(uint32_t)scene->joints.count + number, weight[j]};
            }
        }
        if (!count)
            continue;
        gmm_influences_settle(own, count);
        vertices[i].first_influence = (uint32_t)scene->influences.count;
        scene->influences.count += vertices[i].influence_count = count;
    }
    add_joints(skin, joints);
}

static void add_targets(reading *job) {
    gmm_gltf *gltf = job->gltf;
    const cJSON *first = gmm_gltf_first(job->primitive, "targets");
    size_t count = 0, vertices = job->piece.vertex_count;
    for (const cJSON *entry = first; entry; entry = entry->next)
        count++;
    size_t size = count * (1 + 6 * vertices);
    GMM_GLTF_GROW(gltf, numbers, size);
    float *numbers =
        memset(gltf->scene.numbers.items + gltf->scene.numbers.count, 0, size * sizeof(float));
    job->piece.targets = (uint32_t)gltf->scene.numbers.count;
    job->piece.target_count = (uint32_t)count;
    gltf->scene.numbers.count += size;
    gmm_gltf_numbers(job->mesh, "weights", numbers, count);
    gmm_gltf_numbers(job->node, "weights", numbers, count);
    numbers += count;
    for (const cJSON *entry = first; entry; entry = entry->next, numbers += 6 * vertices) {
        gmm_gltf_item target = gmm_gltf_within(job->mesh, entry),
                      none = gmm_gltf_within(target, NULL);
        if (gmm_gltf_field(target, "TEXCOORD_0").json || gmm_gltf_field(target, "COLOR_0").json)
            gmm_gltf_pass_over(gltf, "morphing of colours and texture coordinates");
        for (size_t part = 0; part < 2; part++) {
            gmm_gltf_table changes = gmm_gltf_attribute(target, part ? "NORMAL" : "POSITION", none,
                                                        job->positions.rows, 3, 3);
            for (size_t i = 0; changes.bytes && i < vertices; i++) {
                gmm_vec3 change = {0};
                gmm_gltf_row(&changes, gltf->vertices.met[i], &change, 3);
                if (is_finite(change))
                    memcpy(numbers + 6 * i + 3 * part, &change, sizeof change);
            }
        }
    }
}

static void add_piece(reading *job, const gmm_transform *instance) {
    gmm_gltf *gltf = job->gltf;
    gmm_scene *scene = &gltf->scene;
    size_t mode = gmm_gltf_whole(job->primitive, "mode", TRIANGLES);
    if (mode > FAN)
        gmm_gltf_broken(job->mesh, "%zu is not a \"mode\"", mode);
    if (mode < TRIANGLES) {
        gmm_gltf_pass_over(gltf, "points and lines");
        return;
    }
    job->attributes = gmm_gltf_field(job->primitive, "attributes");
    job->draco = gmm_gltf_extension(job->primitive, "KHR_draco_mesh_compression");
    job->positions = attribute(job, "POSITION", GMM_GLTF_NONE, 3, 3);
    job->material = gmm_gltf_material_of(job->primitive);
    job->piece = (gmm_scene_piece){gltf->node_numbers[job->node.index], job->material->number,
                                   .first_vertex = (uint32_t)scene->vertices.count,
                                   .first_face = (uint32_t)scene->faces.count};
    if (job->positions.bytes)
        add_faces(job, job->draco.json ? TRIANGLES : mode);
    if (!job->piece.face_count)
        return;
    GMM_PUSH(scene->influences, (gmm_scene_influence){(uint32_t)scene->joints.count, 1});
    GMM_PUSH(scene->joints, (gmm_scene_joint){job->piece.node, *instance});
    gmm_scene_vertex *vertices = add_vertices(job);
    gmm_gltf_item skin = gmm_gltf_follow(job->node, "skin", &gltf->skins);
    if (skin.json)
        add_skin(job, skin, vertices);
    add_targets(job);
    GMM_PUSH(scene->pieces, job->piece);
}

void gmm_gltf_mesh(gmm_gltf_item node, const gmm_transform *instance) {
    gmm_gltf *gltf = node.gltf;
    gmm_gltf_item mesh = gmm_gltf_need(node, "mesh", &gltf->meshes);
    size_t first = gltf->scene.pieces.count;
    const cJSON *entry = gmm_gltf_first(mesh, "primitives");
    do {
        if (++gltf->primitives_drawn > GMM_SCENE_MAX_NODES)
            gmm_gltf_refuse(gltf, "the model draws over %d primitives, which is the limit",
                            GMM_SCENE_MAX_NODES);
        add_piece(&(reading){gltf, node, mesh, .primitive = gmm_gltf_within(mesh, entry)},
                  instance);
    } while (entry && (entry = entry->next));
    gmm_scene_find_solids(&gltf->scene, first);
}
