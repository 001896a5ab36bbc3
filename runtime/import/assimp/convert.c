/* Assimp's nodes and materials to a scene. */
#include <stdio.h>
#include <string.h>

#include "import/pose.h"
#include "import/worker.h"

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
    gmm_transform rest = gmm_transform_of_assimp(&node->mTransformation);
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
        gmm_import_pieces(job, node);
    if (job->is_fbx && job->scene.nodes.count)
        job->scene.nodes.items[0].rest = fbx_to_metres(source->mMetaData);
}
