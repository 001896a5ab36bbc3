/* Each point turns about the middle of the flesh under it, by a blend of its joints' rotations,
   while that middle moves by a blend of their transforms. So a bent or twisted limb neither thins
   nor swells (Le and Hodgins, "Real-time skeletal skinning with optimized centers of rotation",
   2016). */
#include "mesh/skin.h"

#include "mesh/net.h"

typedef struct {
    gmm_vec3 v;
    float w;
} quaternion;

typedef struct {
    gmm_transform whole; /* from rest */
    quaternion turn;
    gmm_transform stretch; /* what is left of its axes, before that turn */
} motion;

static quaternion add_share(quaternion sum, quaternion q, float share) {
    return (quaternion){vec3_step(sum.v, q.v, share), sum.w + q.w * share};
}

static float quaternion_dot(quaternion a, quaternion b) {
    return vec3_dot(a.v, b.v) + a.w * b.w;
}

static gmm_vec3 turned(quaternion q, gmm_vec3 v) {
    return vec3_step(v, vec3_cross(q.v, vec3_step(vec3_cross(q.v, v), v, q.w)), 2);
}

/* The rotation that keeps the direction of the x axis, and the plane of x and y. */
static quaternion turn_of(const gmm_transform *t) {
    gmm_vec3 x = vec3_unit(t->x_axis), z = vec3_unit(vec3_cross(x, t->y_axis)),
             y = vec3_cross(z, x);
    /* Each is the answer times one of its own parts, so the longest is the surest. */
    quaternion forms[] = {{{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z},
                          {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y},
                          {{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z},
                          {{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x}};
    quaternion best = forms[0];
    for (int i = 1; i < 4; i++)
        best = quaternion_dot(forms[i], forms[i]) > quaternion_dot(best, best) ? forms[i] : best;
    return add_share((quaternion){0}, best, 1 / sqrtf(quaternion_dot(best, best)));
}

static motion motion_of(gmm_transform joint, gmm_vec3 pivot) {
    quaternion turn = turn_of(&joint), back = {turn.v, -turn.w};
    joint.origin = gmm_transform_point(&joint, vec3_scale(pivot, -1));
    return (motion){joint,
                    turn,
                    {turned(back, joint.x_axis), turned(back, joint.y_axis),
                     turned(back, joint.z_axis), .origin = {0}}};
}

static void add_transform(gmm_transform *sum, const gmm_transform *one, float share) {
    *sum = (gmm_transform){
        vec3_step(sum->x_axis, one->x_axis, share), vec3_step(sum->y_axis, one->y_axis, share),
        vec3_step(sum->z_axis, one->z_axis, share), vec3_step(sum->origin, one->origin, share)};
}

static void add_motion(motion *sum, const motion *one, float share, quaternion near) {
    add_transform(&sum->whole, &one->whole, share);
    add_transform(&sum->stretch, &one->stretch, share);
    sum->turn =
        add_share(sum->turn, one->turn, quaternion_dot(one->turn, near) < 0 ? -share : share);
}

static gmm_vertex moved_by(const motion *m, const gmm_net_point *point, gmm_vec3 middle) {
    quaternion turn =
        add_share((quaternion){0}, m->turn, 1 / sqrtf(quaternion_dot(m->turn, m->turn)));
    gmm_vec3 out = gmm_transform_direction(&m->stretch, vec3_sub(point->position, middle));
    gmm_transform cofactors = gmm_transform_cofactors(&m->stretch);
    return (gmm_vertex){
        .position = vec3_add(gmm_transform_point(&m->whole, middle), turned(turn, out)),
        .normal = vec3_unit(turned(turn, gmm_transform_direction(&cofactors, point->normal)))};
}

/* A point of the surface. */
typedef struct {
    gmm_vec3 rest;
    gmm_vertex posed; /* its uv is the owner's, in turns and tiles */
    gmm_blob_owner owner;
} knot;

typedef struct {
    gmm_net net;
    motion *motions;
    float *weights;          /* for each joint; 0 between uses */
    gmm_distance *distances; /* room for each blob's */
    knot *knots;
    gmm_mesh *mesh;
    const gmm_style *style;
} skinning;

/* A joint sways a point by how nearly one of its blobs is the nearest. A blob that lies across a
   gap, as one leg does from the other, faces the point and has no say. */
static gmm_vertex pose_point(skinning *job, const gmm_net_point *point) {
    gmm_blob_field field = gmm_net_field(&job->net, point);
    float nearest = INFINITY, total = 0;
    uint16_t leader = 0;
    for (size_t i = 0; i < field.count; i++) {
        const gmm_ready_blob *blob = &field.blobs[field.chosen[i]];
        job->distances[i] = gmm_blob_distance(blob, point->position);
        if (blob->given.mode == GMM_BLOB_ADD && job->distances[i].distance < nearest) {
            nearest = job->distances[i].distance;
            leader = blob->given.joint;
        }
    }
    gmm_vec3 inward = {0};
    float sways = 0;
    for (size_t i = 0; i < field.count; i++) {
        const gmm_ready_blob *blob = &field.blobs[field.chosen[i]];
        gmm_distance d = job->distances[i];
        float radius = gmm_blob_radius_near(blob, point->position);
        float near =
            1 - (d.distance - nearest) / (GMM_BLOB_SWAY * radius + blob->given.blend / 4 + 1e-9F);
        if (blob->given.mode != GMM_BLOB_ADD || !(near > 0))
            continue;
        float agrees = 1 + 1.5F * vec3_dot(d.normal, point->normal);
        float *weight = &job->weights[blob->given.joint];
        float sway = near * near * near * GMM_CLAMP(agrees, 1e-3F, 1);
        total += fmaxf(sway - *weight, 0);
        *weight = fmaxf(*weight, sway);
        inward = vec3_step(inward, d.normal, -sway * (radius + d.distance));
        sways += sway;
    }
    motion sum = {0};
    for (size_t i = 0; i < field.count; i++) {
        uint16_t joint = field.blobs[field.chosen[i]].given.joint;
        if (job->weights[joint] > 0)
            add_motion(&sum, &job->motions[joint], job->weights[joint] / total,
                       job->motions[leader].turn);
        job->weights[joint] = 0;
    }
    return total > 0 ? moved_by(&sum, point, vec3_step(point->position, inward, 1 / sways))
                     : moved_by(&job->motions[leader], point, point->position);
}

static bool same_owner(gmm_blob_owner a, gmm_blob_owner b) {
    return a.blob == b.blob && a.material == b.material;
}

static knot between(const knot *a, const knot *b, float t) {
    return (knot){vec3_mix(a->rest, b->rest, t), gmm_vertex_mix(a->posed, b->posed, t),
                  .owner = {UINT16_MAX, 0}};
}

/* Where the owner changes along an edge. Both of its triangles get the same answer. */
static knot border_between(const skinning *job, uint32_t first, uint32_t second) {
    const knot *a = &job->knots[GMM_MIN(first, second)], *b = &job->knots[GMM_MAX(first, second)];
    gmm_blob_field field = gmm_net_field(&job->net, &job->net.points.items[a - job->knots]);
    float t = 0.5F;
    for (int halvings = 2; halvings < 7; halvings++) {
        bool same = same_owner(gmm_field_owner(&field, vec3_mix(a->rest, b->rest, t)), a->owner);
        t += (same ? 1.0F : -1.0F) / (float)(1 << halvings);
    }
    return between(a, b, t);
}

static void add_triangle(const skinning *job, gmm_blob_owner owner, const knot *a, const knot *b,
                         const knot *c) {
    const gmm_ready_blob *blob = &job->net.blobs[owner.blob];
    const knot *knots[] = {a, b, c};
    gmm_vertex v[3];
    for (int i = 0; i < 3; i++) {
        v[i] = knots[i]->posed;
        if (knots[i]->owner.blob != owner.blob)
            v[i].uv = gmm_blob_uv(blob, knots[i]->rest);
        v[i].uv.x += floorf(v[0].uv.x - v[i].uv.x + 0.5F); /* the short way round */
    }
    for (int i = 0; i < 3; i++)
        v[i].uv.x *= blob->uv_scale.x;
    gmm_style style = *job->style;
    style.part += blob->path;
    style.material = owner.material;
    gmm_mesh_add(job->mesh, &style, v[0], v[1], v[2]);
}

/* Splits a triangle along the borders between its corners' owners, so that they run smoothly. */
static void add_shared(const skinning *job, const uint32_t corners[3]) {
    const knot *k[] = {&job->knots[corners[0]], &job->knots[corners[1]], &job->knots[corners[2]]};
    knot borders[3] = {0};
    int count = 0, plain = 0;
    for (int i = 0; i < 3; i++) {
        if (same_owner(k[i]->owner, k[(i + 1) % 3]->owner)) {
            plain = i;
        } else {
            borders[i] = border_between(job, corners[i], corners[(i + 1) % 3]);
            count++;
        }
    }
    if (count == 0) {
        add_triangle(job, k[0]->owner, k[0], k[1], k[2]);
    } else if (count == 2) {
        int a = plain, b = (plain + 1) % 3, c = (plain + 2) % 3;
        add_triangle(job, k[a]->owner, k[a], k[b], &borders[b]);
        add_triangle(job, k[a]->owner, k[a], &borders[b], &borders[c]);
        add_triangle(job, k[c]->owner, k[c], &borders[c], &borders[b]);
    } else {
        knot half = between(&borders[0], &borders[1], 0.5F),
             middle = between(&half, &borders[2], 1.0F / 3);
        for (int i = 0; i < 3; i++) {
            add_triangle(job, k[i]->owner, k[i], &borders[i], &middle);
            add_triangle(job, k[i]->owner, k[i], &middle, &borders[(i + 2) % 3]);
        }
    }
}

static void add_face(const skinning *job, const uint32_t c[4]) {
    const knot *k = job->knots;
    int first = vec3_length(vec3_sub(k[c[0]].rest, k[c[2]].rest)) >
                vec3_length(vec3_sub(k[c[1]].rest, k[c[3]].rest));
    add_shared(job, (uint32_t[]){c[first], c[first + 1], c[first + 2]});
    add_shared(job, (uint32_t[]){c[first], c[first + 2], c[(first + 3) % 4]});
}

static void add_posed(skinning *job, const gmm_skin_desc *desc) {
    job->motions = GMM_NEW(motion, desc->joint_count);
    job->weights = GMM_NEW(float, desc->joint_count);
    job->distances = GMM_NEW(gmm_distance, desc->blob_count);
    job->knots = GMM_NEW(knot, job->net.points.count);
    for (size_t i = 0; i < desc->joint_count; i++)
        job->motions[i] = motion_of(desc->joints[i], desc->pivots[i]);
    for (size_t i = 0; i < job->net.points.count; i++) {
        const gmm_net_point *point = &job->net.points.items[i];
        gmm_blob_field field = gmm_net_field(&job->net, point);
        knot *k = &job->knots[i];
        *k = (knot){point->position, pose_point(job, point),
                    gmm_field_owner(&field, point->position)};
        k->posed.uv = gmm_blob_uv(&field.blobs[k->owner.blob], k->rest);
    }
    size_t first = job->mesh->count;
    for (size_t i = 0; i < job->net.faces.count; i++)
        add_face(job, job->net.faces.items[i].corners);
    bool mirrored = gmm_transform_mirrors(&desc->joints[desc->blobs->joint]);
    for (size_t i = first; mirrored && i < job->mesh->count; i++)
        gmm_triangle_reverse(&job->mesh->items[i]);
    free(job->motions);
    free(job->weights);
    free(job->distances);
    free(job->knots);
}

bool gmm_mesh_add_skin(gmm_mesh *mesh, const gmm_style *style, const gmm_skin_desc *desc,
                       gmm_error *err) {
    gmm_ready_blob *blobs = gmm_blobs_prepare(desc->blobs, desc->blob_count);
    skinning job = {.mesh = mesh, .style = style};
    bool ok = gmm_net_build(&job.net, blobs, desc->blob_count, desc->detail, err);
    if (ok)
        add_posed(&job, desc);
    gmm_net_free(&job.net);
    free(blobs);
    return ok;
}
