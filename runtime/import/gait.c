/* Feet that stay where they are put, on a humanoid of other proportions. The source is scaled to
   the length of the character's legs, and its hips and ankles give the character's their paths.
   Each foot then rolls on its own heel and toes, and the knees bend to suit. */
#include "import/planting.h"
#include "import/transfer.h"

static const gmm_vec3 LEFT = {1, 0, 0}, UP = {0, 1, 0}, FORWARD = {0, 0, 1};

/* In lengths of a leg. A foot is on the ground under NEAR and clear of it over FAR. Clips often dip
   as far as SUNK by mistake. No ankle is higher than HIGH_ANKLE on a flat foot. */
static const float NEAR = 0.1F, FAR = 0.4F, SUNK = 0.08F, HIGH_ANKLE = 0.5F, USUAL_ANKLE = 0.1F;

/* The feet of a loop end this near to where they began. */
static const float LOOP_GAP = 0.15F;

enum { PROBES = 32 };

typedef struct {
    const int *nodes;
    int last; /* its foot, or its lowest bone */
    gmm_hull hulls[GMM_LEG_BONES];
    /* From the ankle to the points that the foot rolls on. */
    gmm_vec3 heel, ball;
    float aside; /* how far left of the body's middle it hangs */
} leg;

typedef struct {
    gmm_stance *stance;
    const gmm_body *body;
    leg legs[2];
    float length; /* of a leg, to the ankle or else to the ground */
    float ground;
} walker;

typedef struct gmm_gait {
    walker own, source;
    bool bends;       /* both have knees and feet */
    gmm_hull *trunk;  /* for each link */
    gmm_vec3 *nudges; /* for each foot at each step, in legs */
} gait;

static float clamp_share(float share) {
    return share > 0 ? GMM_MIN(share, 1) : 0;
}

static gmm_vec3 level(gmm_vec3 v) {
    return vec3(v.x, 0, v.z);
}

/* How high a leg's sole is, with the nodes in some pose. */
static float sole_of(const walker *w, const leg *l, const gmm_transform *nodes) {
    float lowest = INFINITY;
    for (int i = GMM_MIN(l->last, GMM_FOOT); i < GMM_LEG_BONES && l->nodes[i] >= 0; i++) {
        const gmm_transform *node = &nodes[l->nodes[i]];
        gmm_quat turn = quat_from_to(w->stance->neutral[l->nodes[i]], quat_of(node));
        lowest = GMM_MIN(lowest, node->origin.y + gmm_hull_bottom(&l->hulls[i], turn));
    }
    return isfinite(lowest) ? lowest : nodes[l->nodes[l->last]].origin.y;
}

static float bone_length(const walker *w, const leg *l, int bone) {
    const gmm_transform *built = w->stance->built;
    return vec3_length(vec3_sub(built[l->nodes[bone + 1]].origin, built[l->nodes[bone]].origin));
}

static void measure_leg(walker *w, leg *l, const int *nodes) {
    *l = (leg){nodes, .last = nodes[GMM_SHIN] < 0   ? GMM_THIGH
                              : nodes[GMM_FOOT] < 0 ? GMM_SHIN
                                                    : GMM_FOOT};
    gmm_hull *hulls = gmm_stance_hulls(w->stance, nodes, GMM_LEG_BONES);
    for (int i = 0; i < GMM_LEG_BONES; i++)
        l->hulls[i] = hulls[i];
    free(hulls);
    for (int i = 0; i < l->last; i++)
        w->length += bone_length(w, l, i) / 2;
    if (l->last == GMM_FOOT)
        return;
    gmm_hull *end = &l->hulls[l->last];
    if (!end->count) /* With no mesh to tell, it reaches the ground. */
        *end = (gmm_hull){1, .points = {{0, -fabsf(w->stance->saved[nodes[l->last]].origin.y), 0}}};
    w->length += fabsf(gmm_hull_bottom(end, GMM_UNTURNED)) / 2;
}

static walker measure(gmm_stance *stance, const gmm_body *body) {
    walker w = {stance, body, .length = 0};
    measure_leg(&w, &w.legs[0], body->left_leg);
    measure_leg(&w, &w.legs[1], body->right_leg);
    for (int i = 0; i < 2; i++)
        w.legs[i].aside = stance->built[w.legs[i].nodes[GMM_THIGH]].origin.x -
                          gmm_body_middle(stance->built, body).x;
    /* Soles show the ground only if the body stands on them. Otherwise it is where it usually is.
     */
    float lowest =
        GMM_MIN(sole_of(&w, &w.legs[0], stance->saved), sole_of(&w, &w.legs[1], stance->saved));
    bool shod = w.legs[0].hulls[w.legs[0].last].count > 0;
    w.ground = (shod && !stance->posed) ||
                       (fabsf(lowest) > HIGH_ANKLE * w.length && !(stance->posed && lowest > 0))
                   ? lowest
                   : 0;
    return w;
}

/* Where the body stands when it has not travelled. */
static gmm_vec3 home_of(const walker *w) {
    gmm_vec3 home = level(gmm_body_middle(w->stance->saved, w->body));
    return vec3_step(w->stance->posed && vec3_length(home) < w->length ? vec3(0, 0, 0) : home, UP,
                     w->ground);
}

/* A source that is saved in some pose shows how its foot lies flat when that is lowest. Returns the
   height of the ankle then. */
static float find_flat_foot(gmm_transfer *job, const walker *w, const leg *l) {
    int foot = l->nodes[GMM_FOOT], toe = l->nodes[GMM_TOE];
    float lowest = INFINITY, flattest = 0;
    for (int i = 0; i <= PROBES; i++) {
        gmm_transfer_play(job, (float)i / PROBES);
        float height = 2 * job->now[foot].origin.y + (toe < 0 ? 0 : job->now[toe].origin.y);
        if (height < lowest)
            lowest = height, flattest = (float)i / PROBES;
    }
    gmm_transfer_play(job, flattest);
    float ankle = job->now[foot].origin.y - w->ground;
    gmm_vec3 ahead = toe < 0 ? quat_turn(gmm_transfer_turn(job, w->body->hips), FORWARD)
                             : vec3_sub(job->now[toe].origin, job->now[foot].origin);
    gmm_quat heading = quat_of_axes(vec3_cross(UP, ahead), UP);
    if (!(ankle > 0 && ankle < HIGH_ANKLE * w->length))
        return USUAL_ANKLE * w->length;
    for (int i = GMM_FOOT; !job->borrowed && i < GMM_LEG_BONES && l->nodes[i] >= 0; i++)
        job->source.neutral[l->nodes[i]] =
            quat_chain(quat_inverse(heading), quat_of(&job->now[l->nodes[i]]));
    return ankle;
}

static gmm_vec3 toe_offset(const walker *w, const leg *l) {
    return gmm_stance_offset(w->stance, l->nodes[GMM_FOOT],
                             w->stance->built[l->nodes[GMM_TOE]].origin);
}

/* A skeleton with no mesh gets the sole of a usual foot. */
static void make_sole(const walker *w, leg *l, float ankle) {
    bool toed = l->nodes[GMM_TOE] >= 0;
    gmm_vec3 toe = toed ? toe_offset(w, l) : vec3(0, 0, 0.17F * w->length);
    toe = l->hulls[GMM_SHIN].count && !toed ? vec3(0, 0, 0) : toe; /* a peg */
    l->hulls[GMM_FOOT] =
        (gmm_hull){2, .points = {{0, -ankle, -0.3F * toe.z}, {toe.x, -ankle, toe.z}}};
    l->hulls[GMM_TOE] = (gmm_hull){toed, .points = {{0, -ankle - toe.y, 0.4F * toe.z}}};
}

static void find_heel_and_ball(const walker *w, leg *l) {
    const gmm_hull *foot = &l->hulls[GMM_FOOT];
    bool toed = l->nodes[GMM_TOE] >= 0;
    gmm_vec3 toe = toed ? toe_offset(w, l) : vec3(0, 0, 0);
    float sole = GMM_MIN(gmm_hull_bottom(foot, GMM_UNTURNED),
                         toe.y + gmm_hull_bottom(&l->hulls[GMM_TOE], GMM_UNTURNED));
    l->heel = l->ball = vec3(0, sole, 0);
    for (const gmm_vec3 *p = foot->points; p < foot->points + foot->count; p++) {
        if (p->y > sole + 0.02F * w->length)
            continue;
        l->heel.z = GMM_MIN(l->heel.z, p->z);
        l->ball.z = GMM_MAX(l->ball.z, p->z);
    }
    if (toed)
        l->ball = vec3(toe.x, sole, toe.z);
}

static void shoe(gmm_transfer *job, walker *w) {
    bool guessed = w->stance->posed && !w->stance->skinned;
    for (leg *l = w->legs; l < w->legs + 2; l++) {
        if (l->last != GMM_FOOT)
            continue;
        if (guessed || !l->hulls[GMM_FOOT].count)
            make_sole(w, l,
                      guessed ? find_flat_foot(job, w, l)
                              : w->stance->saved[l->nodes[GMM_FOOT]].origin.y - w->ground);
        find_heel_and_ball(w, l);
    }
}

/* How high the hips are when the legs are straight. */
static float stature_of(const walker *w) {
    return w->length - w->legs[0].heel.y;
}

/* Brings the source to the character's ground and size. A doll's hips are high for its legs, since
   its feet are large. Of the two measures the smaller wins, or a long stride would be a lunge. */
static void fit_source(gmm_transfer *job) {
    gait *g = job->gait;
    walker unfitted = measure(&job->source, &job->plan->source_body);
    shoe(job, &unfitted);
    float scale =
        GMM_MIN(g->own.length / unfitted.length, stature_of(&g->own) / stature_of(&unfitted));
    scale = isfinite(scale) && scale > 0 ? scale : 1;
    gmm_transform fit = quat_transform(GMM_UNTURNED, scale,
                                       vec3_step(home_of(&g->own), home_of(&unfitted), -scale));
    gmm_stance_move(&job->source, fit, fit);
    g->source = measure(&job->source, &job->plan->source_body);
    g->source.ground = g->own.ground;
    shoe(job, &g->source);
}

void gmm_gait_start(gmm_transfer *job) {
    const gmm_retargeting *plan = job->plan;
    gait *g = job->gait = GMM_NEW(gait, 1);
    g->own = measure(&job->character, &plan->body);
    shoe(job, &g->own);
    fit_source(job);
    g->bends = true;
    for (int i = 0; i < 2; i++)
        g->bends &= g->own.legs[i].last == GMM_FOOT && g->source.legs[i].last == GMM_FOOT;
    int *nodes = GMM_NEW(int, plan->link_count);
    for (size_t i = 0; i < plan->link_count; i++)
        nodes[i] = job->links[i].kind == GMM_LINK_NAMED ? -1 : job->links[i].node;
    g->trunk = gmm_stance_hulls(&job->character, nodes, plan->link_count);
    free(nodes);
}

void gmm_gait_free(gait *g) {
    if (g)
        free(g->trunk), free(g->nudges);
    free(g);
}

static gmm_driven *bone_of(const gmm_transfer *job, int node) {
    return &job->bones[job->link_of[node]];
}

static void carry_body(gmm_transfer *job, gmm_vec3 shift) {
    for (size_t i = 0; i < job->plan->link_count; i++)
        if (job->links[i].kind != GMM_LINK_NAMED)
            job->bones[i].at = job->links[i].carrier < 0 ? vec3_add(job->bones[i].at, shift)
                                                         : gmm_transfer_carried(job, (int)i);
}

/* How high the character's sole now is. */
static float own_sole(const gmm_transfer *job, const leg *l) {
    float lowest = INFINITY;
    for (int i = GMM_MIN(l->last, GMM_FOOT); i < GMM_LEG_BONES && l->nodes[i] >= 0; i++) {
        const gmm_driven *bone = bone_of(job, l->nodes[i]);
        lowest = GMM_MIN(lowest, bone->at.y + gmm_hull_bottom(&l->hulls[i], bone->turn));
    }
    return lowest;
}

/* How far over the ground the source's sole now is. */
static float clearance_of(const gmm_transfer *job, int side) {
    const walker *w = &job->gait->source;
    float clearance = sole_of(w, &w->legs[side], job->now) - w->ground;
    return clearance > 0 ? clearance : GMM_MIN(clearance + SUNK * w->length, 0);
}

static float grounding_of(const gait *g, float clearance) {
    return clamp_share((FAR - fabsf(clearance) / g->own.length) / (FAR - NEAR));
}

/* How far an ankle must move for its foot to tip about a point on the ground. */
static gmm_vec3 roll_of(const leg *l, gmm_quat turn) {
    gmm_vec3 left = level(quat_turn(turn, LEFT)),
             pivot = quat_turn(turn, FORWARD).y > 0 ? l->heel : l->ball;
    gmm_vec3 flat = quat_turn(quat_of_axes(left, UP), pivot);
    return vec3_scale(vec3_sub(flat, quat_turn(turn, pivot)), vec3_dot(left, left));
}

static gmm_vec3 ankle_goal(const gmm_transfer *job, int side) {
    const gait *g = job->gait;
    const leg *own = &g->own.legs[side], *source = &g->source.legs[side];
    const gmm_driven *foot = bone_of(job, own->nodes[GMM_FOOT]);
    float clearance = clearance_of(job, side), grounding = grounding_of(g, clearance);
    gmm_vec3 goal = job->now[source->nodes[GMM_FOOT]].origin;
    /* Wider hips set the feet wider. That turns with the foot, which keeps still, and not the hips.
     */
    goal = vec3_step(goal, quat_turn(foot->turn, LEFT), own->aside - source->aside);
    goal =
        vec3_step(goal, vec3_sub(roll_of(own, foot->turn), roll_of(source, foot->turn)), grounding);
    goal.y += source->heel.y - own->heel.y;
    float standing = g->own.ground + clearance + foot->at.y - own_sole(job, own);
    goal.y += (standing - goal.y) * grounding;
    return goal;
}

/* How far the hips must sink for a leg to reach. */
static float sinking_for(const gmm_transfer *job, int side, gmm_vec3 goal) {
    const gait *g = job->gait;
    const leg *l = &g->own.legs[side];
    gmm_vec3 down = vec3_sub(goal, bone_of(job, l->nodes[GMM_THIGH])->at);
    float length = bone_length(&g->own, l, GMM_THIGH) + bone_length(&g->own, l, GMM_SHIN),
          tallest = sqrtf(GMM_MAX(length * length - down.x * down.x - down.z * down.z, 0)),
          upright = clamp_share(-2 * down.y / length - 0.5F),
          planted = clamp_share(1 - fabsf(clearance_of(job, side)) / (NEAR * length));
    return GMM_MAX(-down.y - tallest, 0) * upright * planted;
}

static void bend_leg(gmm_transfer *job, const leg *l, gmm_vec3 goal) {
    gmm_driven *thigh = bone_of(job, l->nodes[GMM_THIGH]), *shin = bone_of(job, l->nodes[GMM_SHIN]);
    gmm_vec3 upper = vec3_sub(shin->at, thigh->at),
             lower = vec3_sub(bone_of(job, l->nodes[GMM_FOOT])->at, shin->at),
             reach = vec3_sub(goal, thigh->at), along = vec3_unit(reach);
    float a = vec3_length(upper), b = vec3_length(lower), d = GMM_MIN(vec3_length(reach), a + b);
    if (!(d > 0))
        return;
    /* The knee points as it did. That of a straight leg points forward. */
    gmm_quat swing = quat_swing(vec3_add(upper, lower), reach);
    gmm_vec3 knee = quat_turn(swing, vec3_step(upper, quat_turn(thigh->turn, FORWARD), 0.1F * a));
    knee = vec3_unit(vec3_step(knee, along, -vec3_dot(knee, along)));
    float down = GMM_CLAMP((a * a - b * b + d * d) / (2 * d), -a, a);
    knee = vec3_step(vec3_scale(along, down), knee, sqrtf(GMM_MAX(a * a - down * down, 0)));
    thigh->turn =
        quat_chain(quat_swing(quat_turn(swing, upper), knee), quat_chain(swing, thigh->turn));
    shin->turn =
        quat_chain(quat_swing(quat_turn(swing, lower), vec3_sub(vec3_scale(along, d), knee)),
                   quat_chain(swing, shin->turn));
}

/* How far a body that lies down must rise for its trunk and head to be out of the ground. One that
   is upright does not, or a robe would hold up a crouch. */
static float lift_of(const gmm_transfer *job) {
    const gait *g = job->gait;
    float lowest = INFINITY, floor = g->own.ground;
    for (size_t i = 0; i < job->plan->link_count; i++) {
        if (job->links[i].kind != GMM_LINK_TRUNK)
            continue;
        const gmm_driven *bone = &job->bones[i];
        float lying = clamp_share(2 - 2.5F * quat_turn(bone->turn, UP).y),
              height = bone->at.y + gmm_hull_bottom(&g->trunk[i], bone->turn) - g->own.ground;
        lowest = GMM_MIN(lowest, GMM_MIN(height, 0) * lying);
        floor = GMM_MIN(floor, job->now[job->links[i].source].origin.y);
    }
    /* A swimmer is meant to be under it. */
    return -lowest * clamp_share(1 - (g->own.ground - floor) / (NEAR * g->own.length));
}

/* Without knees, the body rides on the leg that bears it. A leg of one bone is drawn up into the
   body to clear the ground, as a toy's is. */
static void step_stiffly(gmm_transfer *job) {
    const gait *g = job->gait;
    const leg *legs = g->own.legs;
    float clearances[] = {clearance_of(job, 0), clearance_of(job, 1)}, wanting[2];
    for (int side = 0; side < 2; side++)
        wanting[side] = g->own.ground + clearances[side] - own_sole(job, &legs[side]);
    bool toy = legs[0].last == GMM_THIGH && legs[1].last == GMM_THIGH;
    float rise = toy ? GMM_MIN(wanting[0], wanting[1]) : GMM_MAX(wanting[0], wanting[1]),
          grounding = grounding_of(g, GMM_MIN(clearances[0], clearances[1]));
    carry_body(job, vec3_scale(UP, rise * grounding));
    carry_body(job, vec3_scale(UP, lift_of(job)));
    for (int side = 0; toy && side < 2; side++)
        bone_of(job, legs[side].nodes[GMM_THIGH])->at.y +=
            GMM_MIN(wanting[side] - rise, FAR * g->own.length) * grounding;
}

/* A point of a sole. */
typedef struct {
    const gmm_driven *bone;
    gmm_vec3 offset;
} sole_point;

static gmm_vec3 place_of(sole_point p, const gmm_driven *foot, gmm_vec3 ankle) {
    return vec3_add(vec3_add(ankle, vec3_sub(p.bone->at, foot->at)),
                    quat_turn(p.bone->turn, p.offset));
}

static sole_point lowest_of(const gmm_transfer *job, const leg *l) {
    sole_point lowest = {bone_of(job, l->nodes[GMM_FOOT]), {0, 0, 0}};
    float height = INFINITY;
    for (int i = GMM_MIN(l->last, GMM_FOOT); i < GMM_LEG_BONES && l->nodes[i] >= 0; i++) {
        const gmm_driven *bone = bone_of(job, l->nodes[i]);
        for (int j = 0; j < l->hulls[i].count; j++) {
            float own = bone->at.y + quat_turn(bone->turn, l->hulls[i].points[j]).y;
            if (own < height)
                height = own, lowest = (sole_point){bone, l->hulls[i].points[j]};
        }
    }
    return lowest;
}

void gmm_gait_rehearse(gmm_transfer *job) {
    gait *g = job->gait;
    size_t steps = job->steps;
    g->nudges = GMM_NEW(gmm_vec3, 2 * steps);
    if (!g->bends)
        return;
    gmm_footfall *falls = GMM_NEW(gmm_footfall, 2 * steps);
    gmm_vec3 travel = {0, 0, 0}, gaps[2] = {0}, before[2] = {0};
    sole_point points[2] = {0};
    float per_leg = 1 / g->own.length;
    for (size_t step = 0; step <= steps; step++) {
        gmm_transfer_turn_bones(job, step);
        carry_body(job, vec3(0, 0, 0));
        gmm_vec3 middle = gmm_body_middle(job->now, g->source.body);
        float end = step == 0 ? -per_leg : step == steps ? per_leg : 0;
        travel = vec3_step(travel, level(middle), end);
        for (int side = 0; side < 2; side++) {
            const gmm_driven *foot = bone_of(job, g->own.legs[side].nodes[GMM_FOOT]);
            gmm_vec3 ankle = ankle_goal(job, side);
            if (step)
                falls[side * steps + step - 1] = (gmm_footfall){
                    fabsf(clearance_of(job, side)) * per_leg,
                    vec3_scale(level(vec3_sub(place_of(points[side], foot, ankle), before[side])),
                               per_leg)};
            points[side] = lowest_of(job, &g->own.legs[side]);
            before[side] = place_of(points[side], foot, ankle);
            gaps[side] = vec3_step(gaps[side], vec3_sub(ankle, middle), end);
        }
    }
    if (GMM_MAX(vec3_length(gaps[0]), vec3_length(gaps[1])) < LOOP_GAP)
        gmm_plant_feet(g->nudges, falls, steps, travel);
    free(falls);
}

void gmm_gait_step(gmm_transfer *job, size_t step) {
    const gait *g = job->gait;
    const leg *legs = g->own.legs;
    carry_body(job, vec3(0, 0, 0));
    gmm_vec3 middle = vec3_mix(bone_of(job, legs[0].nodes[GMM_THIGH])->at,
                               bone_of(job, legs[1].nodes[GMM_THIGH])->at, 0.5F),
             wanted = gmm_body_middle(job->now, g->source.body);
    float risen = clamp_share((wanted.y - g->own.ground) / stature_of(&g->source));
    wanted.y += (stature_of(&g->own) - stature_of(&g->source)) * risen;
    carry_body(job, vec3_sub(wanted, middle));
    if (!g->bends) {
        step_stiffly(job);
        return;
    }
    gmm_vec3 goals[2];
    for (int side = 0; side < 2; side++)
        goals[side] = vec3_step(ankle_goal(job, side),
                                g->nudges[side * job->steps + step % job->steps], g->own.length);
    carry_body(job, vec3_scale(UP, -GMM_MAX(sinking_for(job, 0, goals[0]),
                                            sinking_for(job, 1, goals[1]))));
    carry_body(job, vec3_scale(UP, lift_of(job)));
    bend_leg(job, &legs[0], goals[0]);
    bend_leg(job, &legs[1], goals[1]);
    carry_body(job, vec3(0, 0, 0));
}
