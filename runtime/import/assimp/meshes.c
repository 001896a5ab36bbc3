/* Assimp's meshes to pieces. It gives each face vertices of its own, so equal ones are joined. */
#include <stdio.h>
#include <string.h>

#include "core/maths.h"
#include "image/image.h"
#include "import/worker.h"
#include "platform/system.h"

static gmm_vec3 vec3_of(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

/* Which uv set a material's picture lies on, and how it is moved. */
typedef struct {
    unsigned set;
    gmm_transform move;
    bool textured;
} uv_mapping;

static uv_mapping mapping_of(const gmm_importer *job, const struct aiMaterial *material) {
    static const enum aiTextureType KINDS[] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR,
                                               aiTextureType_EMISSIVE};
    uv_mapping mapping = {.move = GMM_IDENTITY};
    for (size_t i = 0; i < GMM_COUNT(KINDS) && !mapping.textured; i++) {
        struct aiString file;
        struct aiUVTransform t;
        mapping.textured =
            job->assimp.aiGetMaterialTexture(material, KINDS[i], 0, &file, NULL, &mapping.set, NULL,
                                             NULL, NULL, NULL) == aiReturn_SUCCESS;
        if (job->assimp.aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(KINDS[i], 0),
                                                (float *)&t, &(unsigned){5}) != aiReturn_SUCCESS)
            continue;
        /* Assimp turns about the picture's middle, and then scales. */
        float s = (float)gmm_sin(-t.mRotation), c = (float)gmm_cos(t.mRotation), x = t.mScaling.x,
              y = t.mScaling.y;
        mapping.move.x_axis = vec3(c * x, s * x, 0);
        mapping.move.y_axis = vec3(-s * y, c * y, 0);
        mapping.move.origin = vec3(t.mTranslation.x - x * (1 + s - c) / 2 + s * y,
                                   t.mTranslation.y - y * (s + c - 1) / 2 + y * (1 - c), 0);
    }
    return mapping;
}

static bool is_finite(gmm_vec3 v) {
    return isfinite(vec3_dot(v, v));
}

static bool counts(const struct aiMesh *mesh, const struct aiVertexWeight *w) {
    return w->mVertexId < mesh->mNumVertices && w->mWeight > 0 && isfinite(w->mWeight);
}

static gmm_vec3 change_of(const struct aiVector3D *from, const struct aiVector3D *to, unsigned i) {
    gmm_vec3 change = from && to ? vec3_sub(vec3_of(to[i]), vec3_of(from[i])) : vec3(0, 0, 0);
    return is_finite(change) ? change : vec3(0, 0, 0);
}

/* For each vertex, a hash of how its bones and morph targets move it. */
static uint64_t *hash_movements(const struct aiMesh *mesh) {
    uint64_t *hashes = GMM_NEW(uint64_t, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        for (unsigned j = 0; j < mesh->mBones[i]->mNumWeights; j++) {
            const struct aiVertexWeight *w = &mesh->mBones[i]->mWeights[j];
            if (counts(mesh, w))
                hashes[w->mVertexId] +=
                    gmm_hash_bytes((double[]){i, w->mWeight}, 2 * sizeof(double)).low;
        }
    }
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[i];
        if (target->mNumVertices != mesh->mNumVertices)
            gmm_import_fail("the file is broken: a morph target does not fit \"%s\"",
                            mesh->mName.data);
        for (unsigned j = 0; j < mesh->mNumVertices; j++) {
            gmm_vec3 change = change_of(mesh->mVertices, target->mVertices, j);
            hashes[j] = 3 * hashes[j] + gmm_hash_bytes(&change, sizeof change).low;
        }
    }
    return hashes;
}

typedef struct {
    const struct aiMesh *mesh;
    gmm_scene *scene;
    gmm_scene_piece piece;
    gmm_transform move_uv;
    const struct aiVector3D *uvs;
    const struct aiColor4D *colors;
    uint64_t *movements;
    uint32_t *slots, slot_mask; /* a hash table of the piece's vertices, each plus 1 */
    uint32_t *sources;          /* for each of those, the mesh's vertex that it came from */
} joining;

static gmm_vertex vertex_at(const joining *job, unsigned i) {
    const struct aiMesh *mesh = job->mesh;
    gmm_vertex v = {.position = vec3_of(mesh->mVertices[i])};
    if (mesh->mNormals && is_finite(vec3_of(mesh->mNormals[i])))
        v.normal = vec3_of(mesh->mNormals[i]);
    gmm_vec3 uv = job->uvs
                      ? gmm_transform_point(&job->move_uv, vec3(job->uvs[i].x, job->uvs[i].y, 0))
                      : vec3(0, 0, 0);
    v.uv = is_finite(uv) ? (gmm_vec2){uv.x, uv.y} : v.uv;
    if (job->colors) {
        v.shade[0] = 255 - gmm_byte(job->colors[i].r);
        v.shade[1] = 255 - gmm_byte(job->colors[i].g);
        v.shade[2] = 255 - gmm_byte(job->colors[i].b);
    }
    if (!is_finite(v.position))
        gmm_import_fail("the file is broken: a vertex of \"%s\" is not a finite point",
                        mesh->mName.data);
    return v;
}

/* The piece's vertex that equals this one of the mesh's. It is added if there is none. */
static uint32_t joined(joining *job, unsigned source) {
    if (!job->mesh->mVertices || source >= job->mesh->mNumVertices)
        gmm_import_fail("the file is broken: a face of \"%s\" names a vertex that it lacks",
                        job->mesh->mName.data);
    gmm_vertex v = vertex_at(job, source);
    uint64_t slot = gmm_hash_bytes(&v, sizeof v).low + job->movements[source];
    for (; job->slots[slot &= job->slot_mask]; slot++) {
        uint32_t known = job->slots[slot] - 1;
        const void *bits = &job->scene->vertices.items[job->piece.first_vertex + known].rest;
        if (!memcmp(bits, (const void *)&v, sizeof v) &&
            job->movements[job->sources[known]] == job->movements[source])
            return known;
    }
    GMM_PUSH(job->scene->vertices, (gmm_scene_vertex){.rest = v});
    job->sources[job->piece.vertex_count] = source;
    job->slots[slot] = ++job->piece.vertex_count;
    return job->piece.vertex_count - 1;
}

/* A vertex that no bone holds goes with the mesh's own node. */
static void add_skin(gmm_importer *importer, const joining *job) {
    const struct aiMesh *mesh = job->mesh;
    gmm_scene *scene = job->scene;
    gmm_scene_vertex *vertices = scene->vertices.items + job->piece.first_vertex,
                     *end = vertices + job->piece.vertex_count;
    gmm_scene_vertex **kept = gmm_alloc(mesh->mNumBones ? mesh->mNumVertices : 0, sizeof(void *));
    for (size_t i = 0; mesh->mNumBones && i < job->piece.vertex_count; i++)
        kept[job->sources[i]] = &vertices[i];
    uint32_t rigid = (uint32_t)scene->joints.count, alone = (uint32_t)scene->influences.count;
    gmm_scene_joint own = {job->piece.node, GMM_IDENTITY};
    GMM_PUSH(scene->joints, own);
    GMM_PUSH(scene->influences, (gmm_scene_influence){rigid, 1});
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        int node = gmm_import_node_named(importer, bone->mName.data);
        GMM_PUSH(scene->joints,
                 node < 0 ? own
                          : (gmm_scene_joint){node, gmm_transform_of_assimp(&bone->mOffsetMatrix)});
        for (const struct aiVertexWeight *w = bone->mWeights;
             w < bone->mWeights + bone->mNumWeights; w++)
            if (counts(mesh, w) && kept[w->mVertexId])
                kept[w->mVertexId]->influence_count++;
    }
    for (gmm_scene_vertex *v = vertices; v < end; v++) {
        v->first_influence = v->influence_count ? (uint32_t)scene->influences.count : alone;
        for (; v->influence_count; v->influence_count--)
            GMM_PUSH(scene->influences, (gmm_scene_influence){0});
    }
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        for (const struct aiVertexWeight *w = bone->mWeights;
             w < bone->mWeights + bone->mNumWeights; w++) {
            gmm_scene_vertex *v = counts(mesh, w) ? kept[w->mVertexId] : NULL;
            if (v)
                scene->influences.items[v->first_influence + v->influence_count++] =
                    (gmm_scene_influence){rigid + 1 + i, w->mWeight};
        }
    }
    for (gmm_scene_vertex *v = vertices; v < end; v++) {
        v->influence_count = GMM_MAX(v->influence_count, 1);
        gmm_influences_settle(scene->influences.items + v->first_influence, v->influence_count);
    }
    free(kept);
}

static void add_targets(gmm_importer *importer, const joining *job) {
    const struct aiMesh *mesh = job->mesh;
    /* Assimp gives a target's full weight, and not the one at rest. */
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
        gmm_import_add_number(importer, 0);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[i];
        for (size_t j = 0; j < 2 * (size_t)job->piece.vertex_count; j++) {
            gmm_vec3 change =
                j % 2 ? change_of(mesh->mNormals, target->mNormals, job->sources[j / 2])
                      : change_of(mesh->mVertices, target->mVertices, job->sources[j / 2]);
            gmm_import_add_number(importer, change.x);
            gmm_import_add_number(importer, change.y);
            gmm_import_add_number(importer, change.z);
        }
    }
}

static void add_faces(joining *job) {
    const struct aiMesh *mesh = job->mesh;
    for (job->slot_mask = 1; job->slot_mask < mesh->mNumVertices + mesh->mNumVertices / 4;)
        job->slot_mask = 2 * job->slot_mask + 1;
    job->slots = GMM_NEW(uint32_t, (size_t)job->slot_mask + 1);
    gmm_on_large_pages(job->slots, job->slot_mask * sizeof *job->slots);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices != 3)
            continue;
        if (job->scene->faces.count == GMM_MESH_MAX_TRIANGLES)
            gmm_import_fail("the model has over %d triangles, which is the limit",
                            GMM_MESH_MAX_TRIANGLES);
        gmm_scene_face face;
        for (int j = 0; j < 3; j++)
            face.corners[j] = joined(job, mesh->mFaces[i].mIndices[j]);
        GMM_PUSH(job->scene->faces, face);
        job->piece.face_count++;
    }
    free(job->slots);
}

static void add_piece(gmm_importer *importer, const struct aiMesh *mesh, uint32_t node) {
    gmm_scene *scene = &importer->scene;
    uv_mapping mapping = mapping_of(importer, importer->source->mMaterials[mesh->mMaterialIndex]);
    joining job = {
        mesh,
        scene,
        {node, mesh->mMaterialIndex, .first_vertex = (uint32_t)scene->vertices.count,
         .first_face = (uint32_t)scene->faces.count, .targets = (uint32_t)scene->numbers.count,
         .target_count = mesh->mNumAnimMeshes},
        mapping.move,
        mesh->mTextureCoords[mapping.set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? mapping.set : 0],
        /* Beside a texture, FBX's vertex colours are masks for an engine's shaders. */
        importer->is_fbx && mapping.textured ? NULL : mesh->mColors[0],
        hash_movements(mesh),
        .sources = GMM_NEW(uint32_t, mesh->mNumVertices),
    };
    add_faces(&job);
    if (job.piece.face_count) {
        add_skin(importer, &job);
        add_targets(importer, &job);
        GMM_PUSH(scene->pieces, job.piece);
    }
    free(job.movements);
    free(job.sources);
    /* Vertex colours stand in for the grey that Assimp gives a mesh with no material. */
    if (mesh->mColors[0])
        cJSON_AddTrueToObject(cJSON_GetArrayItem(cJSON_GetObjectItem(importer->about, "materials"),
                                                 (int)job.piece.material),
                              "painted");
}

static void name_targets(gmm_importer *job, const struct aiMesh *mesh, uint32_t node) {
    char number[16];
    snprintf(number, sizeof number, "%u", node + 1);
    cJSON *names = cJSON_AddArrayToObject(cJSON_GetObjectItem(job->about, "targets"), number);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(mesh->mAnimMeshes[i]->mName.data));
}

void gmm_import_pieces(gmm_importer *job, uint32_t node) {
    size_t first = job->scene.pieces.count;
    for (unsigned i = 0; i < job->nodes.items[node]->mNumMeshes; i++) {
        const struct aiMesh *mesh = job->source->mMeshes[job->nodes.items[node]->mMeshes[i]];
        add_piece(job, mesh, node);
        if (i == 0 && mesh->mNumAnimMeshes)
            name_targets(job, mesh, node);
    }
    gmm_scene_find_solids(&job->scene, first);
}
