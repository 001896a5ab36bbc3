/* Animations to clips. */
#include "import/gltf/reader.h"

static const char *const PATHS[] = {
    [GMM_TRACK_TRANSLATION] = "translation",
    [GMM_TRACK_ROTATION] = "rotation",
    [GMM_TRACK_SCALE] = "scale",
    [GMM_TRACK_WEIGHTS] = "weights",
    [GMM_TRACK_VISIBLE] = "extensions/KHR_node_visibility/visible",
};

/* Channels often share their times, so each accessor is copied once. */
static const gmm_gltf_table *add_numbers(gmm_gltf_item sampler, const char *name, bool fractions) {
    gmm_gltf *gltf = sampler.gltf;
    gmm_gltf_item accessor = gmm_gltf_need(sampler, name, &gltf->accessors);
    gmm_gltf_table *kept = gmm_gltf_table_of(accessor), table = *kept;
    if (kept->in_scene)
        return kept;
    size_t count = table.rows * table.width;
    table.normalized |= fractions;
    GMM_GLTF_GROW(gltf, numbers, count);
    float *numbers = gltf->scene.numbers.items + gltf->scene.numbers.count;
    for (size_t row = 0; row < table.rows; row++)
        gmm_gltf_row(&table, row, numbers + row * table.width, table.width);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            gmm_gltf_broken(accessor, "a number is not finite");
    kept->in_scene = (uint32_t)gltf->scene.numbers.count + 1;
    gltf->scene.numbers.count += count;
    return kept;
}

/* Sets the track's node and path. False if it moves something else. */
static bool aim(gmm_scene_track *track, gmm_gltf_item target) {
    static const char NODES[] = "/nodes/";
    gmm_gltf *gltf = target.gltf;
    gmm_gltf_item node = gmm_gltf_follow(target, "node", &gltf->nodes);
    size_t index = node.json ? node.index : GMM_GLTF_NONE;
    const char *path = gmm_gltf_text(target, "path"),
               *pointer =
                   gmm_gltf_text(gmm_gltf_extension(target, "KHR_animation_pointer"), "pointer");
    if (strncmp(pointer, NODES, strlen(NODES)) == 0) {
        char *end;
        index = strtoull(pointer + strlen(NODES), &end, 10);
        path = *end ? end + 1 : end;
    }
    while (track->path < GMM_COUNT(PATHS) && strcmp(PATHS[track->path], path) != 0)
        track->path++;
    if (index < gltf->nodes.count && track->path < GMM_COUNT(PATHS)) {
        track->node = gltf->node_numbers[index];
        return true;
    }
    if (pointer[0])
        gmm_gltf_pass_over(gltf, "KHR_animation_pointer on what is not a node");
    return false;
}

static void add_channel(gmm_gltf_item channel, const gmm_gltf_list *samplers) {
    gmm_scene_track track = {0};
    if (!aim(&track, gmm_gltf_field(channel, "target")))
        return;
    gmm_gltf_item sampler =
        gmm_gltf_within(channel, gmm_gltf_need(channel, "sampler", samplers).json);
    const char *mode = gmm_gltf_text(sampler, "interpolation");
    track.mode = strcmp(mode, "STEP") == 0          ? GMM_TRACK_STEP
                 : strcmp(mode, "CUBICSPLINE") == 0 ? GMM_TRACK_CUBIC
                                                    : GMM_TRACK_LINEAR;
    bool weights = track.path == GMM_TRACK_WEIGHTS, turns = track.path == GMM_TRACK_ROTATION;
    const gmm_gltf_table *times = add_numbers(sampler, "input", false),
                         *values = add_numbers(sampler, "output", weights || turns);
    size_t count = values->rows * values->width,
           keys = times->rows * (track.mode == GMM_TRACK_CUBIC ? 3 : 1);
    if (!keys)
        return;
    track.key_count = (uint32_t)times->rows;
    track.times = times->in_scene - 1, track.values = values->in_scene - 1;
    track.width = weights                           ? (uint32_t)(count / keys)
                  : turns                           ? 4
                  : track.path == GMM_TRACK_VISIBLE ? 1
                                                    : 3;
    if (times->width != 1 || !count || count != keys * track.width)
        gmm_gltf_broken(channel, "a channel has %zu times, and %zu numbers for them", times->rows,
                        count);
    GMM_PUSH(channel.gltf->scene.tracks, track);
}

void gmm_gltf_clips(gmm_gltf *gltf) {
    gmm_gltf_list clips = gmm_gltf_list_of(gmm_gltf_top(gltf), "animations");
    for (size_t i = 0; i < clips.count; i++) {
        gmm_gltf_item clip = gmm_gltf_entry(gltf, &clips, i);
        gmm_gltf_list samplers = gmm_gltf_list_of(clip, "samplers");
        for (const cJSON *entry = gmm_gltf_first(clip, "channels"); entry; entry = entry->next)
            add_channel(gmm_gltf_within(clip, entry), &samplers);
        gmm_scene_end_clip(&gltf->scene, gltf->about, gmm_gltf_text(clip, "name"), -INFINITY,
                           INFINITY);
    }
}
