/* Assimp's nodes, meshes and materials to a scene. */
#include <stdio.h>
#include <string.h>

#include "core/maths.h"
#include "image/image.h"
#include "import/pose.h"
#include "import/worker.h"

static gmm_vec3 vec3_of(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

static gmm_transform transform_of(const struct aiMatrix4x4 *m) {
    return (gmm_transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

int gmm_import_node_named(const gmm_importer *job, const char *name) {
    const int *number = gmm_map_get(&job->node_numbers, gmm_hash_text(name));
    return number ? *number : -1;
}

uint32_t gmm_import_add_number(gmm_importer *job, double number) {
    if (!isfinite((float)number))
        gmm_import_fail("the file is broken: an animation holds a number that is not finite");
    GMM_PUSH(job->scene.numbers, (float)number);
    return (uint32_t)job->scene.numbers.count - 1;
}

static void add_node(gmm_importer *job, const struct aiNode *node, int parent, int depth) {
    int number = (int)job->nodes.count;
    if (number == GMM_SCENE_MAX_NODES || depth == GMM_SCENE_MAX_DEPTH)
        gmm_import_fail("the limit is %d nodes, nested %d deep", GMM_SCENE_MAX_NODES,
                        GMM_SCENE_MAX_DEPTH);
    gmm_transform rest = transform_of(&node->mTransformation);
    GMM_PUSH(job->nodes, node);
    GMM_PUSH(job->scene.nodes, (gmm_scene_node){parent, rest, .parts = gmm_transform_trs(&rest)});
    cJSON_AddItemToArray(cJSON_GetObjectItem(job->about, "nodes"),
                         cJSON_CreateString(node->mName.data));
    if (gmm_import_node_named(job, node->mName.data) < 0)
        gmm_map_set(&job->node_numbers, gmm_hash_text(node->mName.data),
                    gmm_copy(&number, sizeof number));
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(job, node->mChildren[i], number, depth + 1);
}

static float setting(const struct aiMetadata *data, const char *key, float fallback) {
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (strcmp(data->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return (float)*(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT || entry->mType == AI_DOUBLE)
            return entry->mType == AI_FLOAT ? *(const float *)entry->mData
                                            : (float)*(const double *)entry->mData;
    }
    return fallback;
}

/* An FBX file states its axes, and its unit in centimetres. Assimp only passes them on. */
static gmm_transform fbx_to_metres(const struct aiMetadata *data) {
    static const char *const KEYS[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    float unit = setting(data, "UnitScaleFactor", 1) / 100, axes[3][3] = {{0}};
    for (int i = 0; i < 3; i++)
        axes[(unsigned)setting(data, KEYS[i][0], (float)i) % 3][i] =
            setting(data, KEYS[i][1], 1) < 0 ? -unit : unit;
    return (gmm_transform){{axes[0][0], axes[0][1], axes[0][2]},
                           {axes[1][0], axes[1][1], axes[1][2]},
                           {axes[2][0], axes[2][1], axes[2][2]},
                           {0, 0, 0}};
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

static void add_vertices(gmm_importer *job, const struct aiMesh *mesh) {
    uv_mapping mapping = mapping_of(job, job->source->mMaterials[mesh->mMaterialIndex]);
    const struct aiVector3D *uvs =
        mesh->mTextureCoords[mapping.set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? mapping.set : 0];
    /* Beside a texture, FBX's vertex colours are masks for an engine's shaders. */
    const struct aiColor4D *colors = job->is_fbx && mapping.textured ? NULL : mesh->mColors[0];
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        gmm_vertex v = {.position = vec3_of(mesh->mVertices[i])};
        if (mesh->mNormals && is_finite(vec3_of(mesh->mNormals[i])))
            v.normal = vec3_of(mesh->mNormals[i]);
        gmm_vec3 uv =
            uvs ? gmm_transform_point(&mapping.move, vec3(uvs[i].x, uvs[i].y, 0)) : vec3(0, 0, 0);
        v.uv = is_finite(uv) ? (gmm_vec2){uv.x, uv.y} : v.uv;
        if (colors) {
            v.shade[0] = 255 - gmm_byte(colors[i].r);
            v.shade[1] = 255 - gmm_byte(colors[i].g);
            v.shade[2] = 255 - gmm_byte(colors[i].b);
        }
        if (!is_finite(v.position))
            gmm_import_fail("the file is broken: a vertex of \"%s\" is not a finite point",
                            mesh->mName.data);
        GMM_PUSH(job->scene.vertices, (gmm_scene_vertex){.rest = v});
    }
}

static bool counts(const struct aiMesh *mesh, const struct aiVertexWeight *w) {
    return w->mVertexId < mesh->mNumVertices && w->mWeight > 0 && isfinite(w->mWeight);
}

/* A vertex that no bone holds goes with the mesh's own node. */
static void add_skin(gmm_importer *job, const struct aiMesh *mesh, const gmm_scene_piece *piece) {
    gmm_scene *scene = &job->scene;
    gmm_scene_vertex *vertices = scene->vertices.items + piece->first_vertex;
    uint32_t rigid = (uint32_t)scene->joints.count;
    GMM_PUSH(scene->joints, (gmm_scene_joint){piece->node, GMM_IDENTITY});
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        int node = gmm_import_node_named(job, bone->mName.data);
        GMM_PUSH(scene->joints, node < 0
                                    ? (gmm_scene_joint){piece->node, GMM_IDENTITY}
                                    : (gmm_scene_joint){node, transform_of(&bone->mOffsetMatrix)});
        for (unsigned j = 0; j < bone->mNumWeights; j++)
            if (counts(mesh, &bone->mWeights[j]))
                vertices[bone->mWeights[j].mVertexId].influence_count++;
    }
    for (gmm_scene_vertex *v = vertices; v < vertices + mesh->mNumVertices; v++) {
        v->first_influence = (uint32_t)scene->influences.count;
        for (uint32_t i = 0; i < GMM_MAX(v->influence_count, 1); i++)
            GMM_PUSH(scene->influences, (gmm_scene_influence){rigid, 1});
        v->influence_count = 0;
    }
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        for (unsigned j = 0; j < mesh->mBones[i]->mNumWeights; j++) {
            const struct aiVertexWeight *w = &mesh->mBones[i]->mWeights[j];
            if (counts(mesh, w))
                scene->influences.items[vertices[w->mVertexId].first_influence +
                                        vertices[w->mVertexId].influence_count++] =
                    (gmm_scene_influence){rigid + 1 + i, w->mWeight};
        }
    }
    for (gmm_scene_vertex *v = vertices; v < vertices + mesh->mNumVertices; v++) {
        v->influence_count = GMM_MAX(v->influence_count, 1);
        gmm_influences_settle(scene->influences.items + v->first_influence, v->influence_count);
    }
}

static void add_change(gmm_importer *job, const struct aiVector3D *from,
                       const struct aiVector3D *to, unsigned i) {
    gmm_vec3 change = from && to ? vec3_sub(vec3_of(to[i]), vec3_of(from[i])) : vec3(0, 0, 0);
    change = is_finite(change) ? change : vec3(0, 0, 0);
    gmm_import_add_number(job, change.x);
    gmm_import_add_number(job, change.y);
    gmm_import_add_number(job, change.z);
}

static void add_targets(gmm_importer *job, const struct aiMesh *mesh) {
    /* Assimp gives a target's full weight, and not the one at rest. */
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
        gmm_import_add_number(job, 0);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[i];
        if (target->mNumVertices != mesh->mNumVertices)
            gmm_import_fail("the file is broken: a morph target does not fit \"%s\"",
                            mesh->mName.data);
        for (unsigned j = 0; j < mesh->mNumVertices; j++) {
            add_change(job, mesh->mVertices, target->mVertices, j);
            add_change(job, mesh->mNormals, target->mNormals, j);
        }
    }
}

static void add_piece(gmm_importer *job, const struct aiMesh *mesh, uint32_t node) {
    gmm_scene *scene = &job->scene;
    gmm_scene_piece piece = {node,
                             mesh->mMaterialIndex,
                             GMM_PIECE_OPEN,
                             (uint32_t)scene->vertices.count,
                             mesh->mNumVertices,
                             (uint32_t)scene->faces.count,
                             0,
                             (uint32_t)scene->numbers.count,
                             mesh->mNumAnimMeshes};
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *c = mesh->mFaces[i].mIndices;
        if (mesh->mFaces[i].mNumIndices != 3)
            continue;
        if (!mesh->mVertices || GMM_MAX(GMM_MAX(c[0], c[1]), c[2]) >= mesh->mNumVertices)
            gmm_import_fail("the file is broken: a face of \"%s\" names a vertex that it lacks",
                            mesh->mName.data);
        GMM_PUSH(scene->faces, (gmm_scene_face){{c[0], c[1], c[2]}});
        piece.face_count++;
    }
    if (scene->faces.count > GMM_MESH_MAX_TRIANGLES)
        gmm_import_fail("the model has over %d triangles, which is the limit",
                        GMM_MESH_MAX_TRIANGLES);
    if (!piece.face_count)
        return;
    add_vertices(job, mesh);
    add_skin(job, mesh, &piece);
    add_targets(job, mesh);
    GMM_PUSH(scene->pieces, piece);
    /* Vertex colours stand in for the grey that Assimp gives a mesh with no material. */
    if (mesh->mColors[0])
        cJSON_AddTrueToObject(
            cJSON_GetArrayItem(cJSON_GetObjectItem(job->about, "materials"), (int)piece.material),
            "painted");
}

static void name_targets(gmm_importer *job, const struct aiMesh *mesh, uint32_t node) {
    char number[16];
    snprintf(number, sizeof number, "%u", node + 1);
    cJSON *names = cJSON_AddArrayToObject(cJSON_GetObjectItem(job->about, "targets"), number);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(mesh->mAnimMeshes[i]->mName.data));
}

static void add_pieces(gmm_importer *job, uint32_t node) {
    size_t first = job->scene.pieces.count;
    for (unsigned i = 0; i < job->nodes.items[node]->mNumMeshes; i++) {
        const struct aiMesh *mesh = job->source->mMeshes[job->nodes.items[node]->mMeshes[i]];
        add_piece(job, mesh, node);
        if (i == 0 && mesh->mNumAnimMeshes)
            name_targets(job, mesh, node);
    }
    gmm_scene_find_solids(&job->scene, first);
}

/* Text, or a list of numbers. */
static cJSON *property_value(const struct aiMaterialProperty *p) {
    if (p->mType == aiPTI_String)
        return cJSON_CreateString(p->mData + sizeof(uint32_t));
    if (p->mType == aiPTI_Float)
        return cJSON_CreateFloatArray((const float *)p->mData,
                                      (int)(p->mDataLength / sizeof(float)));
    if (p->mType == aiPTI_Double)
        return cJSON_CreateDoubleArray((const double *)p->mData,
                                       (int)(p->mDataLength / sizeof(double)));
    int number = 0;
    memcpy(&number, p->mData, GMM_MIN(p->mDataLength, sizeof number));
    return cJSON_CreateIntArray(&number, 1);
}

/* Every property under Assimp's key, with ":KIND" after it for those of a texture. */
static cJSON *describe_material(const struct aiMaterial *material) {
    cJSON *fields = cJSON_CreateObject();
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *p = material->mProperties[i];
        char key[sizeof p->mKey.data + 16];
        snprintf(key, sizeof key, p->mSemantic ? "%s:%u" : "%s", p->mKey.data, p->mSemantic);
        if (p->mIndex == 0)
            cJSON_AddItemToObject(fields, key, property_value(p));
    }
    return fields;
}

void gmm_import_convert(gmm_importer *job) {
    const struct aiScene *source = job->source;
    for (unsigned i = 0; i < source->mNumMaterials; i++)
        cJSON_AddItemToArray(cJSON_GetObjectItem(job->about, "materials"),
                             describe_material(source->mMaterials[i]));
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        const struct aiTexture *file = source->mTextures[i]; /* whole, in these formats */
        gmm_scene_add_image(&job->scene, job->about, file->mFilename.data, file->pcData,
                            file->mHeight ? 0 : file->mWidth);
    }
    if (source->mRootNode)
        add_node(job, source->mRootNode, -1, 0);
    for (uint32_t node = 0; node < job->nodes.count; node++)
        add_pieces(job, node);
    if (job->is_fbx && job->scene.nodes.count)
        job->scene.nodes.items[0].rest = fbx_to_metres(source->mMetaData);
}
