/* Samples a clip, drives the character's bones by their partners, and writes their tracks. */
#include <string.h>

#include "import/transfer.h"

/* The rate falls on the keys of clips made at 24, 30, 40 and 60 frames a second. */
enum { KEYS_A_SECOND = 120, MOST_STEPS = 4096, MOST_KEYS = 1 << 21 };

static const gmm_link *links_of(const gmm_retargeting *plan) {
    return (const gmm_link *)(plan + 1);
}

static const gmm_morph_link *morphs_of(const gmm_retargeting *plan) {
    return (const gmm_morph_link *)(links_of(plan) + plan->link_count);
}

static bool is_node(int node, const gmm_scene *scene) {
    return node >= 0 && (size_t)node < scene->nodes.count;
}

static bool is_node_or_none(int node, const gmm_scene *scene) {
    return node == -1 || is_node(node, scene);
}

/* A leg's bones come without gaps. If `linked` is given, each must be in it. */
static bool body_holds(const gmm_body *body, const gmm_scene *scene, const bool *linked) {
    bool ok = is_node(body->hips, scene) && is_node(body->top, scene) &&
              is_node_or_none(body->wrists[0], scene) && is_node_or_none(body->wrists[1], scene);
    for (int i = 0; i < 2 * GMM_LEG_BONES; i++) {
        const int *leg = i % 2 ? body->right_leg : body->left_leg, bone = i / 2;
        ok &= (bone > 0 && leg[bone] == -1) ||
              (is_node(leg[bone], scene) && (!linked || linked[leg[bone]]) &&
               (bone == 0 || leg[bone - 1] >= 0));
    }
    return ok;
}

bool gmm_retargeting_holds(const gmm_retargeting *plan, const gmm_scene *character,
                           const gmm_scene *source) {
    bool ok = (size_t)plan->clip < source->clips.count,
         *linked = GMM_NEW(bool, character->nodes.count);
    for (int i = 0; ok && i < (int)plan->link_count; i++) {
        const gmm_link *l = &links_of(plan)[i];
        ok = is_node(l->node, character) && !linked[l->node] && is_node(l->source, source) &&
             l->carrier >= -1 && l->carrier < i && is_node_or_none(l->tip, character) &&
             is_node_or_none(l->source_tip, source) && is_node_or_none(l->next_source, source);
        if (ok)
            linked[l->node] = true;
    }
    for (size_t i = 0; i < plan->morph_count; i++)
        ok &= is_node(morphs_of(plan)[i].node, character) && morphs_of(plan)[i].target >= 0;
    ok = ok && (!plan->humanoid || (body_holds(&plan->body, character, linked) &&
                                    body_holds(&plan->source_body, source, NULL)));
    free(linked);
    return ok;
}

static float time_of(const gmm_retargeting *plan, float phase) {
    return plan->start + plan->seconds * phase;
}

void gmm_transfer_play(gmm_transfer *job, float phase) {
    gmm_stance_play(job->now, job->parts, &job->source, job->plan->clip, time_of(job->plan, phase));
}

gmm_quat gmm_transfer_turn(const gmm_transfer *job, int source) {
    return quat_from_to(job->source.neutral[source], quat_of(&job->now[source]));
}

gmm_vec3 gmm_transfer_carried(const gmm_transfer *job, int link) {
    int carrier = job->links[link].carrier;
    const gmm_transform *built = job->character.built;
    gmm_vec3 offset =
        vec3_sub(built[job->links[link].node].origin, built[job->links[carrier].node].origin);
    return vec3_add(job->bones[carrier].at, quat_turn(job->bones[carrier].turn, offset));
}

static gmm_quat turn_of(const gmm_transfer *job, int index) {
    const gmm_link *link = &job->links[index];
    gmm_quat turn = gmm_transfer_turn(job, link->source);
    if (link->next_source >= 0)
        turn = quat_mix(turn, gmm_transfer_turn(job, link->next_source), link->share);
    if (link->kind == GMM_LINK_LIMB && link->source_tip >= 0 && job->gait) {
        /* A limb of one bone stands for several, which bend. */
        gmm_vec3 way = gmm_stance_offset(&job->source, link->source,
                                         job->source.built[link->source_tip].origin);
        turn =
            quat_chain(quat_swing(quat_turn(turn, way), vec3_sub(job->now[link->source_tip].origin,
                                                                 job->now[link->source].origin)),
                       turn);
    }
    return quat_chain(turn, job->bones[index].match);
}

/* A bone keeps its own place on its carrier, and slides from there as its partner does. */
static gmm_vec3 place_of(const gmm_transfer *job, int index) {
    const gmm_link *link = &job->links[index];
    const gmm_stance *own = &job->character, *source = &job->source;
    gmm_vec3 now = job->now[link->source].origin;
    if (link->carrier < 0) /* What is saved in a pose does not show where it would rest. */
        return source->posed || own->posed
                   ? now
                   : vec3_add(own->saved[link->node].origin,
                              vec3_sub(now, source->saved[link->source].origin));
    int carrier = job->links[link->carrier].source;
    gmm_vec3 held =
        quat_turn(gmm_transfer_turn(job, carrier),
                  gmm_stance_offset(source, carrier, source->built[link->source].origin));
    gmm_vec3 from = job->bones[link->carrier].at,
             own_way = vec3_sub(gmm_transfer_carried(job, index), from),
             way = vec3_sub(now, job->now[carrier].origin);
    if (job->borrowed && vec3_dot(vec3_unit(held), vec3_unit(own_way)) < 0.99F)
        return vec3_add(from, way); /* It had already slid when it was saved. */
    return vec3_add(vec3_add(from, own_way), vec3_sub(way, held));
}

static bool is_walked(const gmm_transfer *job, size_t link) {
    return job->gait && job->links[link].kind != GMM_LINK_NAMED;
}

void gmm_transfer_turn_bones(gmm_transfer *job, size_t step) {
    gmm_transfer_play(job, (float)step / (float)job->steps);
    for (int i = 0; i < (int)job->plan->link_count; i++) {
        job->bones[i].turn = turn_of(job, i);
        job->bones[i].at = job->character.built[job->links[i].node].origin;
    }
}

static void drive(gmm_transfer *job, size_t step) {
    gmm_transfer_turn_bones(job, step);
    if (job->gait)
        gmm_gait_step(job, step);
    for (int i = 0; i < (int)job->plan->link_count; i++)
        if (!is_walked(job, i))
            job->bones[i].at = place_of(job, i);
}

/* The partner's stretch, along each of the bone's own axes. */
static void stretch(float scale[3], const gmm_transfer *job, int index) {
    const gmm_link *link = &job->links[index];
    if (!job->parts[link->source].moved || is_walked(job, index))
        return;
    const float *now = job->parts[link->source].parts.scale,
                *rest = job->source.scene->nodes.items[link->source].parts.scale;
    gmm_vec3 factors = vec3(now[0] / rest[0], now[1] / rest[1], now[2] / rest[2]);
    gmm_quat across =
        quat_chain(quat_inverse(job->source.neutral[link->source]),
                   quat_chain(job->bones[index].match, job->character.neutral[link->node]));
    for (int i = 0; i < 3 && isfinite(vec3_length(factors)); i++) {
        gmm_vec3 axis = quat_turn(across, vec3(i == 0, i == 1, i == 2));
        scale[i] *= vec3_dot(vec3_mul(axis, axis), factors);
    }
}

/* Each link's place on its parent. `nodes` is room for the character's. */
static void find_keys(gmm_trs *keys, gmm_transform *nodes, const gmm_transfer *job) {
    const gmm_stance *own = &job->character;
    for (size_t i = 0; i < own->scene->nodes.count; i++) {
        const gmm_scene_node *node = &own->scene->nodes.items[i];
        const gmm_transform *parent = node->parent < 0 ? &own->place : &nodes[node->parent];
        gmm_transform local = node->rest;
        int link = job->link_of[i];
        if (link >= 0) {
            const float *s = node->parts.scale;
            gmm_transform back = gmm_transform_inverse(parent),
                          flips = {{s[0], 0, 0}, {0, s[1], 0}, {0, 0, s[2]}, {0, 0, 0}};
            gmm_vec3 at = gmm_transform_point(&back, job->bones[link].at);
            gmm_quat turn = quat_chain(job->bones[link].turn, own->neutral[i]);
            turn = quat_chain(quat_inverse(quat_of(parent)), quat_from_to(quat_of(&flips), turn));
            keys[link] =
                (gmm_trs){{at.x, at.y, at.z}, {turn.x, turn.y, turn.z, turn.w}, {s[0], s[1], s[2]}};
            local = gmm_trs_transform(&keys[link]);
            stretch(keys[link].scale, job, link);
        }
        nodes[i] = gmm_transform_chain(parent, &local);
    }
}

/* Takes the values from rows of `stride` numbers. The times lie first in the scene's numbers. A
   track that stays still has one key. */
static void add_track(gmm_scene *out, gmm_scene_track track, const float *values, size_t stride) {
    float largest = 0, change = 0;
    for (size_t i = 0; i < (size_t)track.key_count * track.width; i++) {
        float value = values[i / track.width * stride + i % track.width];
        largest = GMM_MAX(largest, fabsf(value));
        change = GMM_MAX(change, fabsf(value - values[i % track.width]));
    }
    track.key_count = change <= 1e-5F * largest ? 1 : track.key_count;
    track.values = (uint32_t)out->numbers.count;
    for (size_t i = 0; i < (size_t)track.key_count * track.width; i++)
        GMM_PUSH(out->numbers, values[i / track.width * stride + i % track.width]);
    GMM_PUSH(out->tracks, track);
}

static void add_bone_tracks(gmm_scene *out, gmm_transfer *job) {
    uint32_t key_count = (uint32_t)job->steps + 1;
    size_t count = job->plan->link_count, stride = count * sizeof(gmm_trs) / sizeof(float);
    gmm_trs *keys = GMM_NEW(gmm_trs, count * key_count);
    gmm_transform *nodes = GMM_NEW(gmm_transform, job->character.scene->nodes.count);
    for (size_t i = 0; i < key_count; i++) {
        drive(job, i);
        find_keys(keys + i * count, nodes, job);
    }
    for (size_t i = 0; i < count; i++) {
        const float *values = (const float *)(keys + i);
        for (uint32_t path = GMM_TRACK_TRANSLATION; path <= GMM_TRACK_SCALE; path++) {
            uint32_t width = path == GMM_TRACK_ROTATION ? 4 : 3;
            add_track(
                out,
                (gmm_scene_track){job->links[i].node, path, .width = width, .key_count = key_count},
                values, stride);
            values += width;
        }
    }
    free(nodes);
    free(keys);
}

/* A target's weight needs no fitting, so its keys are copied. */
static void add_morph_track(gmm_scene *out, const gmm_retargeting *plan, const gmm_scene *source,
                            const gmm_morph_link *morph) {
    const gmm_scene_clip *clip = &source->clips.items[plan->clip];
    for (size_t i = 0; i < clip->track_count; i++) {
        const gmm_scene_track *from = &source->tracks.items[clip->first_track + i];
        uint32_t column = (uint32_t)morph->source_target - from->first_target,
                 times = (uint32_t)out->numbers.count;
        if (from->path != GMM_TRACK_WEIGHTS || from->node != (uint32_t)morph->source ||
            column >= from->width)
            continue;
        GMM_PUSH(out->tracks,
                 (gmm_scene_track){morph->node, GMM_TRACK_WEIGHTS, from->mode, morph->target, 1,
                                   from->key_count, times, times + from->key_count});
        for (size_t j = 0; j < from->key_count; j++)
            GMM_PUSH(out->numbers, source->numbers.items[from->times + j] - plan->start);
        for (size_t j = 0; j < (size_t)from->key_count * (from->mode == GMM_TRACK_CUBIC ? 3 : 1);
             j++)
            GMM_PUSH(out->numbers, source->numbers.items[from->values + j * from->width + column]);
    }
}

void gmm_retarget(gmm_buffer *out, const gmm_retargeting *plan, const gmm_scene *character,
                  const gmm_scene *source) {
    size_t most =
        GMM_MIN(MOST_STEPS, MOST_KEYS / (character->nodes.count + source->nodes.count + 1));
    gmm_transfer job = {
        plan,
        links_of(plan),
        gmm_stance_of(character),
        gmm_stance_of(source),
        .link_of = GMM_NEW(int, character->nodes.count),
        .steps = (size_t)GMM_MAX(GMM_MIN(plan->seconds * KEYS_A_SECOND + 0.5F, (float)most), 1),
        .bones = GMM_NEW(gmm_driven, plan->link_count),
        .now = GMM_NEW(gmm_transform, source->nodes.count),
        .parts = GMM_NEW(gmm_node_parts, source->nodes.count)};
    memset(job.link_of, -1, character->nodes.count * sizeof(int));
    for (int i = 0; i < (int)plan->link_count; i++)
        job.link_of[job.links[i].node] = i;
    gmm_transfer_align(&job);
    if (job.gait)
        gmm_gait_rehearse(&job);

    gmm_scene clip = {0};
    for (size_t i = 0; i <= job.steps; i++)
        GMM_PUSH(clip.numbers, plan->seconds * (float)i / (float)job.steps);
    add_bone_tracks(&clip, &job);
    for (size_t i = 0; i < plan->morph_count; i++)
        add_morph_track(&clip, plan, source, &morphs_of(plan)[i]);
    for (size_t i = 0; i < character->nodes.count; i++)
        GMM_PUSH(clip.nodes, character->nodes.items[i]);
    gmm_scene_finish(out, &clip, cJSON_CreateObject());

    gmm_gait_free(job.gait);
    gmm_stance_free(&job.character);
    gmm_stance_free(&job.source);
    free(job.link_of);
    free(job.bones);
    free(job.now);
    free(job.parts);
}

#define APPEND(list, more)                                                                         \
    do {                                                                                           \
        size_t size = sizeof *(list).items;                                                        \
        (list).items =                                                                             \
            gmm_reserve((list).items, &(list).capacity, (list).count + (more).count + 1, size);    \
        memcpy((list).items + (list).count, (more).items, (more).count * size);                    \
        (list).count += (more).count;                                                              \
    } while (0)

void gmm_scene_with_clips(gmm_buffer *out, const gmm_scene *character, const gmm_scene *clips,
                          size_t count) {
    gmm_scene scene = {0}, bare = *character;
    bare.images.count = bare.about.count = 0;
#define COPY(type, name) APPEND(scene.name, bare.name);
    GMM_SCENE_LISTS(COPY)
    for (const gmm_scene *clip = clips; clip < clips + count; clip++) {
        GMM_PUSH(scene.clips,
                 (gmm_scene_clip){(uint32_t)scene.tracks.count, (uint32_t)clip->tracks.count});
        for (size_t i = 0; i < clip->tracks.count; i++) {
            gmm_scene_track track = clip->tracks.items[i];
            track.times += (uint32_t)scene.numbers.count;
            track.values += (uint32_t)scene.numbers.count;
            GMM_PUSH(scene.tracks, track);
        }
        APPEND(scene.numbers, clip->numbers);
    }
    free(scene.about.items);
    gmm_scene_finish(out, &scene, cJSON_CreateObject());
}
