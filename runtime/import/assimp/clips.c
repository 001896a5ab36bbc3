/* Assimp's animations to clips. Its times are in ticks, whose length differs by format and file. */
#include <string.h>

#include "import/worker.h"

enum { USUAL_TICKS_PER_SECOND = 25 };

/* Its times and then its values must follow. */
static void begin_track(gmm_importer *job, int node, gmm_track_path path, uint32_t width,
                        uint32_t keys) {
    uint32_t times = (uint32_t)job->scene.numbers.count;
    if (keys)
        GMM_PUSH(job->scene.tracks, (gmm_scene_track){node, path, GMM_TRACK_LINEAR, 0, width, keys,
                                                      times, times + keys});
}

static void add_vectors(gmm_importer *job, int node, gmm_track_path path,
                        const struct aiVectorKey *keys, unsigned count, double rate) {
    begin_track(job, node, path, 3, count);
    for (unsigned i = 0; i < count; i++)
        gmm_import_add_number(job, keys[i].mTime / rate);
    for (unsigned i = 0; i < count; i++) {
        gmm_import_add_number(job, keys[i].mValue.x);
        gmm_import_add_number(job, keys[i].mValue.y);
        gmm_import_add_number(job, keys[i].mValue.z);
    }
}

static void add_channel(gmm_importer *job, const struct aiNodeAnim *channel, double rate) {
    int node = gmm_import_node_named(job, channel->mNodeName.data);
    if (node < 0)
        return;
    add_vectors(job, node, GMM_TRACK_TRANSLATION, channel->mPositionKeys, channel->mNumPositionKeys,
                rate);
    add_vectors(job, node, GMM_TRACK_SCALE, channel->mScalingKeys, channel->mNumScalingKeys, rate);
    begin_track(job, node, GMM_TRACK_ROTATION, 4, channel->mNumRotationKeys);
    for (unsigned i = 0; i < channel->mNumRotationKeys; i++)
        gmm_import_add_number(job, channel->mRotationKeys[i].mTime / rate);
    for (unsigned i = 0; i < channel->mNumRotationKeys; i++) {
        struct aiQuaternion q = channel->mRotationKeys[i].mValue;
        gmm_import_add_number(job, q.x);
        gmm_import_add_number(job, q.y);
        gmm_import_add_number(job, q.z);
        gmm_import_add_number(job, q.w);
    }
}

static const double *weight_in(const struct aiMeshMorphKey *key, unsigned target) {
    for (unsigned i = 0; i < key->mNumValuesAndWeights; i++)
        if (key->mValues[i] == target)
            return &key->mWeights[i];
    return NULL;
}

/* A key names only the targets that it moves, so each target gets a track. The channel's name is
   the node's, a star and a number. */
static void add_morphs(gmm_importer *job, const struct aiMeshMorphAnim *channel, double rate) {
    const char *name = channel->mName.data, *star = strrchr(name, '*');
    char *node_name = gmm_copy(name, star ? (size_t)(star - name) : strlen(name));
    int node = gmm_import_node_named(job, node_name);
    free(node_name);
    const struct aiNode *owner = node < 0 ? NULL : job->nodes.items[node];
    unsigned targets =
        owner && owner->mNumMeshes ? job->source->mMeshes[owner->mMeshes[0]]->mNumAnimMeshes : 0;
    const struct aiMeshMorphKey *keys = channel->mKeys, *end = keys + channel->mNumKeys;
    for (unsigned target = 0; target < targets; target++) {
        uint32_t count = 0;
        for (const struct aiMeshMorphKey *key = keys; key < end; key++)
            count += weight_in(key, target) != NULL;
        if (!count)
            continue;
        begin_track(job, node, GMM_TRACK_WEIGHTS, 1, count);
        job->scene.tracks.items[job->scene.tracks.count - 1].first_target = target;
        for (const struct aiMeshMorphKey *key = keys; key < end; key++)
            if (weight_in(key, target))
                gmm_import_add_number(job, key->mTime / rate);
        for (const struct aiMeshMorphKey *key = keys; key < end; key++)
            if (weight_in(key, target))
                gmm_import_add_number(job, *weight_in(key, target));
    }
}

void gmm_import_clips(gmm_importer *job) {
    for (unsigned i = 0; i < job->source->mNumAnimations; i++) {
        const struct aiAnimation *clip = job->source->mAnimations[i];
        double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
        for (unsigned j = 0; j < clip->mNumChannels; j++)
            add_channel(job, clip->mChannels[j], rate);
        for (unsigned j = 0; j < clip->mNumMorphMeshChannels; j++)
            add_morphs(job, clip->mMorphMeshChannels[j], rate);
        /* A take starts at 0. Biped leaves keys before and after it. */
        gmm_scene_end_clip(&job->scene, job->about, clip->mName.data, 0,
                           (float)(clip->mDuration / rate));
    }
}
