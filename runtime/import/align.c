/* How two skeletons lie to each other: their axes, their sizes and their neutral poses. */
#include "import/transfer.h"

/* Cosines of 20 and of 3 degrees, and the share by which the bones of one rig may differ. */
static const float ALIKE = 0.94F, SAME_WAY = 0.9986F, SAME_LENGTH = 0.02F;

/* From a link's carrier to it, in each skeleton. */
typedef struct {
    gmm_vec3 own, source;
} span;

/* Only a child hangs at a fixed place. False for others, and where the two coincide. */
static bool span_of(const gmm_transfer *job, const gmm_link *link, span *out) {
    if (link->carrier < 0)
        return false;
    const gmm_link *carrier = &job->links[link->carrier];
    const gmm_transform *own = job->character.built, *source = job->source.built;
    *out = (span){vec3_sub(own[link->node].origin, own[carrier->node].origin),
                  vec3_sub(source[link->source].origin, source[carrier->source].origin)};
    float tiny = 1e-4F * vec3_length(own[link->node].origin);
    return job->source.scene->nodes.items[link->source].parent == carrier->source &&
           vec3_length(out->own) > tiny &&
           isfinite(vec3_length(out->own) / vec3_length(out->source));
}

static int ascending(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

typedef struct {
    float scale;     /* the median of the character's bones over the source's */
    bool same_build; /* all are in that proportion */
    bool same_axes;  /* children lie the same way along their parents' own axes */
} likeness;

static likeness compare(const gmm_transfer *job) {
    float *ratios = GMM_NEW(float, job->plan->link_count), agreeing = 0, total = 0;
    size_t count = 0;
    span s;
    for (const gmm_link *link = job->links; link < job->links + job->plan->link_count; link++) {
        if (!span_of(job, link, &s))
            continue;
        const gmm_link *carrier = &job->links[link->carrier];
        gmm_quat across = quat_from_to(job->source.neutral[carrier->source],
                                       job->character.neutral[carrier->node]);
        ratios[count++] = vec3_length(s.own) / vec3_length(s.source);
        total += 1;
        agreeing += vec3_dot(vec3_unit(s.own), vec3_unit(quat_turn(across, s.source))) > ALIKE;
    }
    qsort(ratios, count, sizeof *ratios, ascending);
    likeness found = {count ? ratios[count / 2] : 1, job->plan->named,
                      job->plan->named && agreeing >= 0.8F * total};
    for (const gmm_link *link = job->links; link < job->links + job->plan->link_count; link++)
        if (link->kind != GMM_LINK_NAMED && span_of(job, link, &s))
            found.same_build &=
                fabsf(found.scale * vec3_length(s.source) / vec3_length(s.own) - 1) < SAME_LENGTH;
    free(ratios);
    return found;
}

/* The mean cosine between partners, with the source turned. `worst` gets the least. */
static float agreement(const gmm_transfer *job, gmm_quat turn, float *worst) {
    float sum = 0, count = 0;
    span s;
    *worst = 1;
    for (const gmm_link *link = job->links; link < job->links + job->plan->link_count; link++) {
        if (!span_of(job, link, &s))
            continue;
        float cosine = vec3_dot(vec3_unit(s.own), vec3_unit(quat_turn(turn, s.source)));
        sum += cosine, count += 1;
        *worst = GMM_MIN(*worst, cosine);
    }
    return count > 0 ? sum / count : 0;
}

/* Of the 24 ways to lay axes on axes, the one in which the bones agree most. The least turn wins a
   near tie, since most files keep to their format's axes. */
static gmm_quat best_axes(const gmm_transfer *job) {
    static const gmm_vec3 AXES[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                    {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    gmm_quat best = GMM_UNTURNED;
    float most = -INFINITY, worst;
    for (int i = 0; i < 36; i++) {
        if (i % 3 == i / 6 % 3)
            continue;
        gmm_quat turn = quat_of_axes(AXES[i % 6], AXES[i / 6]);
        float score = agreement(job, turn, &worst) + 0.3F * turn.w * turn.w;
        if (score > most)
            most = score, best = turn;
    }
    return best;
}

/* Exporters that write no skin often save the nodes as a clip's first frame. */
static bool starts_as_saved(const gmm_scene *scene, const gmm_scene_clip *clip) {
    for (size_t i = 0; i < clip->track_count; i++) {
        const gmm_scene_track *track = &scene->tracks.items[clip->first_track + i];
        if (track->path != GMM_TRACK_ROTATION)
            continue;
        const float *a = scene->nodes.items[track->node].parts.rotation,
                    *b = scene->numbers.items + track->values +
                         (track->mode == GMM_TRACK_CUBIC ? 4 : 0);
        if (fabsf(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) < 0.9999F)
            return false;
    }
    return true;
}

static bool looks_posed(const gmm_transfer *job, gmm_quat axes) {
    const gmm_scene *scene = job->source.scene;
    float worst;
    agreement(job, axes, &worst);
    for (size_t i = 0; worst < SAME_WAY && i < scene->clips.count; i++)
        if (starts_as_saved(scene, &scene->clips.items[i]))
            return true;
    return false;
}

/* Which way a bone points in its neutral pose: to its tip, or else through what it carries. */
static gmm_vec3 way_of(const gmm_stance *stance, int node, int tip) {
    if (tip >= 0)
        return gmm_stance_offset(stance, node, stance->built[tip].origin);
    gmm_hull *hull = gmm_stance_hulls(stance, &node, 1);
    gmm_vec3 middle = hull->middle;
    free(hull);
    return middle;
}

static void match_bones(gmm_transfer *job) {
    for (size_t i = 0; i < job->plan->link_count; i++) {
        const gmm_link *link = &job->links[i];
        bool level = link->kind == GMM_LINK_TRUNK || link->kind == GMM_LINK_FOOT;
        gmm_quat match =
            level || link->carrier < 0 ? GMM_UNTURNED : job->bones[link->carrier].match;
        if (link->kind == GMM_LINK_LIMB || (!level && link->tip >= 0 && link->source_tip >= 0))
            match = quat_chain(
                quat_swing(quat_turn(match, way_of(&job->character, link->node, link->tip)),
                           way_of(&job->source, link->source, link->source_tip)),
                match);
        job->bones[i].match = job->borrowed ? GMM_UNTURNED : match;
    }
}

void gmm_transfer_align(gmm_transfer *job) {
    const gmm_retargeting *plan = job->plan;
    gmm_stance *source = &job->source;
    likeness found = compare(job);
    gmm_quat axes = plan->humanoid ? GMM_UNTURNED : best_axes(job);
    if (!source->skinned)
        source->posed = plan->humanoid ? gmm_body_looks_posed(source, &plan->source_body)
                                       : looks_posed(job, axes);
    bool guessed = source->posed && !source->skinned;
    job->borrowed = guessed && found.same_axes;
    if (plan->humanoid) {
        gmm_body_stand(&job->character, &plan->body, false);
        gmm_body_stand(source, &plan->source_body, true);
    }
    gmm_transform fit = quat_transform(axes, found.scale, vec3(0, 0, 0));
    gmm_stance_move(source, fit, fit);
    for (size_t i = 0; job->borrowed && i < plan->link_count; i++)
        source->neutral[job->links[i].source] = job->character.neutral[job->links[i].node];
    if (plan->humanoid && !(found.same_build && (job->borrowed || !guessed)))
        gmm_gait_start(job);
    match_bones(job);
}
