/* Which way a humanoid stands and faces, and how it would stand if it were not posed. */
#include "import/transfer.h"

static const gmm_vec3 LEFT = {1, 0, 0}, UP = {0, 1, 0}, NOWHERE = {0, 0, 0};

gmm_vec3 gmm_body_middle(const gmm_transform *nodes, const gmm_body *body) {
    return vec3_mix(nodes[body->left_leg[GMM_THIGH]].origin,
                    nodes[body->right_leg[GMM_THIGH]].origin, 0.5F);
}

static gmm_vec3 left_of(const gmm_transform *nodes, const gmm_body *body) {
    return vec3_unit(vec3_sub(nodes[body->left_leg[GMM_THIGH]].origin,
                              nodes[body->right_leg[GMM_THIGH]].origin));
}

/* From the knees if it has them, since a trunk may stoop or be a single bone. */
static gmm_vec3 up_of(const gmm_transform *nodes, const gmm_body *body) {
    int left = body->left_leg[GMM_SHIN], right = body->right_leg[GMM_SHIN];
    gmm_vec3 low = left < 0 || right < 0 ? gmm_body_middle(nodes, body)
                                         : vec3_mix(nodes[left].origin, nodes[right].origin, 0.5F),
             high = nodes[body->top].origin;
    gmm_vec3 arms =
        body->wrists[0] < 0 || body->wrists[1] < 0
            ? low
            : vec3_mix(nodes[body->wrists[0]].origin, nodes[body->wrists[1]].origin, 0.5F);
    high = vec3_sub(high, low), arms = vec3_sub(arms, low);
    return vec3_unit(2 * vec3_length(high) < vec3_length(arms) ? arms : high);
}

/* Takes a body that faces +z with y up to this one. */
static gmm_quat bearing_of(const gmm_transform *nodes, const gmm_body *body) {
    return quat_of_axes(left_of(nodes, body), vec3_nearest_axis(up_of(nodes, body)));
}

bool gmm_body_looks_posed(const gmm_stance *stance, const gmm_body *body) {
    const gmm_transform *nodes = stance->built;
    gmm_vec3 middle = gmm_body_middle(nodes, body), left = left_of(nodes, body),
             up = up_of(nodes, body);
    float size = vec3_length(vec3_sub(nodes[body->top].origin, middle));
    bool posed = vec3_dot(up, vec3_nearest_axis(up)) < 0.97F;
    const int pairs[][2] = {{body->left_leg[GMM_SHIN], body->right_leg[GMM_SHIN]},
                            {body->left_leg[GMM_FOOT], body->right_leg[GMM_FOOT]},
                            {body->wrists[0], body->wrists[1]}};
    for (size_t i = 0; i < GMM_COUNT(pairs); i++) {
        if (pairs[i][0] < 0 || pairs[i][1] < 0)
            continue;
        gmm_vec3 one = nodes[pairs[i][0]].origin,
                 mirrored = vec3_step(one, left, -2 * vec3_dot(vec3_sub(one, middle), left));
        posed |= vec3_length(vec3_sub(mirrored, nodes[pairs[i][1]].origin)) > 0.05F * size;
    }
    return posed;
}

/* The bones of a trunk mostly have their axes in line with each other and with the body. */
static void straighten(gmm_stance *stance, const gmm_body *body) {
    const gmm_scene_node *nodes = stance->scene->nodes.items;
    bool *in_trunk = GMM_NEW(bool, stance->scene->nodes.count);
    for (int node = body->top; node > body->hips; node = nodes[node].parent)
        in_trunk[node] = true;
    for (size_t i = 0; i < stance->scene->nodes.count; i++) {
        int parent = nodes[i].parent;
        gmm_quat *neutral = &stance->neutral[i];
        if (parent >= 0)
            *neutral = quat_chain(
                quat_from_to(quat_of(&stance->built[parent]), stance->neutral[parent]), *neutral);
        if (in_trunk[i] || (int)i == body->hips)
            *neutral = quat_squared_up(*neutral);
    }
    free(in_trunk);
}

/* A foot that is a control of its own may share no mesh with its leg, so the skin does not tell
   where it was bound. It belongs at the end of the shin, as it is in the saved pose. */
static void attach_foot(gmm_stance *stance, const int *leg) {
    const gmm_scene_node *nodes = stance->scene->nodes.items;
    int foot = leg[GMM_FOOT], shin = leg[GMM_SHIN];
    if (foot < 0 || nodes[foot].parent >= shin)
        return;
    gmm_transform back = gmm_transform_inverse(&stance->saved[shin]);
    gmm_vec3 ankle = gmm_transform_point(&stance->built[shin],
                                         gmm_transform_point(&back, stance->saved[foot].origin)),
             shift = vec3_sub(ankle, stance->built[foot].origin);
    bool *in_foot = GMM_NEW(bool, stance->scene->nodes.count);
    for (size_t i = foot; i < stance->scene->nodes.count; i++) {
        in_foot[i] = (int)i == foot || (nodes[i].parent >= 0 && in_foot[nodes[i].parent]);
        stance->built[i].origin = vec3_step(stance->built[i].origin, shift, in_foot[i]);
    }
    free(in_foot);
}

void gmm_body_stand(gmm_stance *stance, const gmm_body *body, bool is_source) {
    if (stance->posed && stance->skinned) {
        attach_foot(stance, body->left_leg);
        attach_foot(stance, body->right_leg);
    }
    gmm_quat built = bearing_of(stance->built, body), file = built;
    bool guessed = stance->posed && !stance->skinned;
    if (guessed)
        built = quat_of_axes(left_of(stance->built, body), up_of(stance->built, body));
    if (stance->posed && is_source) /* It may be lying down, or stand sideways on to fight. */
        file = quat_of_axes(vec3_scale(LEFT, left_of(stance->saved, body).x < -0.5F ? -1 : 1), UP);
    else if (stance->posed)
        file = quat_squared_up(bearing_of(stance->saved, body));
    gmm_stance_move(stance, quat_transform(quat_inverse(file), 1, NOWHERE),
                    quat_transform(quat_inverse(built), 1, NOWHERE));
    if (guessed)
        straighten(stance, body);
}
