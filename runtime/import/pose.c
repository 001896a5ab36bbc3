/* Interpolation, morphing and skinning as the glTF 2.0 specification defines them. */
#include "import/pose.h"

#include "core/maths.h"
#include "platform/system.h"

/* The two keys round a time; one key twice before the first and after the last. */
typedef struct {
    const gmm_scene_track *track;
    const float *before, *after;
    float share, seconds;
} span;

static span span_at(const gmm_scene *scene, const gmm_scene_track *track, float time) {
    const float *times = scene->numbers.items + track->times;
    /* A frame that falls on a key must not miss it by rounding. */
    float slack = track->mode == GMM_TRACK_STEP ? 1e-4F : 0;
    size_t low = 0, high = track->key_count;
    while (high - low > 1)
        *(times[(low + high) / 2] <= time + slack ? &low : &high) = (low + high) / 2;
    bool cubic = track->mode == GMM_TRACK_CUBIC;
    size_t stride = (size_t)track->width * (cubic ? 3 : 1);
    const float *before =
        scene->numbers.items + track->values + low * stride + (cubic ? track->width : 0);
    if (high == track->key_count || time <= times[low] || track->mode == GMM_TRACK_STEP)
        return (span){track, before, before, 0, 0};
    float seconds = times[high] - times[low];
    return (span){track, before, before + stride, (time - times[low]) / seconds, seconds};
}

static float value_in(const span *s, size_t i) {
    float t = s->share, from = s->before[i], to = s->after[i];
    if (s->track->mode != GMM_TRACK_CUBIC)
        return from + (to - from) * t;
    float leaving = s->before[i + s->track->width], arriving = (s->after - s->track->width)[i];
    return from + (to - from) * t * t * (3 - 2 * t) +
           s->seconds * t * (1 - t) * (leaving * (1 - t) - arriving * t);
}

/* The result's length does not matter: gmm_trs_transform divides it out. */
static void slerp(float out[4], const span *s) {
    const float *a = s->before, *b = s->after;
    double cosine =
        (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2] + (double)a[3] * b[3];
    double from = 1 - s->share, to = s->share;
    if (fabs(cosine) < 0.9999) {
        double angle = gmm_acos(fabs(cosine));
        from = gmm_sin(from * angle), to = gmm_sin(to * angle);
    }
    for (int i = 0; i < 4; i++)
        out[i] = (float)(a[i] * from + b[i] * (cosine < 0 ? -to : to));
}

gmm_transform gmm_trs_transform(const gmm_trs *trs) {
    float x = trs->rotation[0], y = trs->rotation[1], z = trs->rotation[2], w = trs->rotation[3];
    float square = x * x + y * y + z * z + w * w, k = square > 0 ? 2 / square : 0;
    return (gmm_transform){
        vec3_scale(vec3(1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)),
                   trs->scale[0]),
        vec3_scale(vec3(k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)),
                   trs->scale[1]),
        vec3_scale(vec3(k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)),
                   trs->scale[2]),
        vec3(trs->translation[0], trs->translation[1], trs->translation[2])};
}

/* The quaternion is found from its largest component (Shepperd, 1978). */
gmm_trs gmm_transform_trs(const gmm_transform *transform) {
    const gmm_transform *t = transform;
    float sign = gmm_transform_mirrors(t) ? -1 : 1;
    gmm_vec3 x = vec3_scale(vec3_unit(t->x_axis), sign), y = vec3_scale(vec3_unit(t->y_axis), sign),
             z = vec3_scale(vec3_unit(t->z_axis), sign);
    const float rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                              {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                              {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                              {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    const float *q = rows[best];
    float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return (gmm_trs){{t->origin.x, t->origin.y, t->origin.z},
                     {q[0] / length, q[1] / length, q[2] / length, q[3] / length},
                     {sign * vec3_length(t->x_axis), sign * vec3_length(t->y_axis),
                      sign * vec3_length(t->z_axis)}};
}

bool gmm_track_moves(const gmm_scene *scene, const gmm_scene_track *track) {
    const gmm_trs *parts = &scene->nodes.items[track->node].parts;
    const float *rest = track->path == GMM_TRACK_ROTATION ? parts->rotation
                        : track->path == GMM_TRACK_SCALE  ? parts->scale
                                                          : parts->translation;
    bool cubic = track->mode == GMM_TRACK_CUBIC;
    for (size_t key = 0; key < track->key_count; key++) {
        const float *value =
            scene->numbers.items + track->values + (cubic ? 3 * key + 1 : key) * track->width;
        float apart = 0, opposite = 0, size = 0;
        for (size_t i = 0; i < track->width; i++)
            apart += fabsf(value[i] - rest[i]), opposite += fabsf(value[i] + rest[i]),
                size += fabsf(rest[i]);
        if (GMM_MIN(apart, track->path == GMM_TRACK_ROTATION ? opposite : apart) >
            1e-3F * size + 1e-6F)
            return true;
    }
    return false;
}

static gmm_scene_clip clip_of(const gmm_scene *scene, const gmm_moment *moment) {
    return (size_t)moment->clip < scene->clips.count ? scene->clips.items[moment->clip]
                                                     : (gmm_scene_clip){0};
}

void gmm_pose_parts(gmm_node_parts *locals, const gmm_scene *scene, const gmm_moment *moment) {
    for (size_t i = 0; i < scene->nodes.count; i++)
        locals[i].moved = false;
    gmm_scene_clip clip = clip_of(scene, moment);
    for (size_t i = 0; i < clip.track_count; i++) {
        const gmm_scene_track *track = &scene->tracks.items[clip.first_track + i];
        if (track->path >= GMM_TRACK_WEIGHTS)
            continue;
        gmm_trs *parts = &locals[track->node].parts;
        if (!locals[track->node].moved)
            *parts = scene->nodes.items[track->node].parts;
        locals[track->node].moved = true;
        span s = span_at(scene, track, moment->seconds);
        float *values = track->path == GMM_TRACK_ROTATION ? parts->rotation
                        : track->path == GMM_TRACK_SCALE  ? parts->scale
                                                          : parts->translation;
        for (size_t j = 0; j < track->width; j++)
            values[j] = value_in(&s, j);
        if (track->path == GMM_TRACK_ROTATION && track->mode == GMM_TRACK_LINEAR)
            slerp(values, &s);
    }
}

void gmm_pose_nodes(gmm_transform *nodes, const gmm_scene *scene, const gmm_moment *moment) {
    gmm_node_parts *locals = GMM_NEW(gmm_node_parts, scene->nodes.count);
    gmm_pose_parts(locals, scene, moment);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const gmm_scene_node *node = &scene->nodes.items[i];
        gmm_transform local = locals[i].moved ? gmm_trs_transform(&locals[i].parts) : node->rest;
        nodes[i] =
            gmm_transform_chain(node->parent < 0 ? &moment->place : &nodes[node->parent], &local);
    }
    free(locals);
}

typedef struct {
    gmm_vec3 position, normal;
    bool mirrored;
} posed_vertex;

static void morph(posed_vertex *vertices, const gmm_scene *scene, const gmm_scene_piece *piece,
                  const gmm_moment *moment) {
    const float *at_rest = scene->numbers.items + piece->targets;
    float *weights = gmm_copy(at_rest, piece->target_count * sizeof *weights);
    gmm_scene_clip clip = clip_of(scene, moment);
    for (size_t i = 0; i < clip.track_count; i++) {
        const gmm_scene_track *track = &scene->tracks.items[clip.first_track + i];
        if (track->path != GMM_TRACK_WEIGHTS || track->node != piece->node)
            continue;
        span s = span_at(scene, track, moment->seconds);
        for (size_t j = 0; j < track->width && track->first_target + j < piece->target_count; j++)
            weights[track->first_target + j] = value_in(&s, j);
    }
    for (size_t target = 0; target < piece->target_count; target++) {
        const float *change = at_rest + piece->target_count + 6 * target * piece->vertex_count;
        for (size_t i = 0; weights[target] != 0 && i < piece->vertex_count; i++, change += 6) {
            posed_vertex *v = &vertices[i];
            v->position =
                vec3_step(v->position, vec3(change[0], change[1], change[2]), weights[target]);
            v->normal =
                vec3_step(v->normal, vec3(change[3], change[4], change[5]), weights[target]);
        }
    }
    free(weights);
}

static gmm_transform blend_joints(const gmm_transform *joints,
                                  const gmm_scene_influence *influences, size_t count) {
    gmm_transform sum = {0};
    for (size_t i = 0; i < count; i++) {
        const gmm_transform *joint = &joints[influences[i].joint];
        float weight = influences[i].weight;
        sum = (gmm_transform){vec3_step(sum.x_axis, joint->x_axis, weight),
                              vec3_step(sum.y_axis, joint->y_axis, weight),
                              vec3_step(sum.z_axis, joint->z_axis, weight),
                              vec3_step(sum.origin, joint->origin, weight)};
    }
    return sum;
}

static void skin(posed_vertex *vertices, const gmm_scene *scene, const gmm_transform *joints,
                 bool normals) {
    gmm_transform move = {0}, turn = {0};
    bool mirrored = false;
    const gmm_scene_vertex *source = scene->vertices.items;
    for (posed_vertex *v = vertices; v < vertices + scene->vertices.count; v++, source++) {
        /* The vertices of a rigid piece may share one influence. */
        if (v == vertices || source->first_influence != source[-1].first_influence) {
            move = blend_joints(joints, scene->influences.items + source->first_influence,
                                source->influence_count);
            turn = normals ? gmm_transform_cofactors(&move) : turn;
            mirrored = normals && gmm_transform_mirrors(&move);
        }
        v->position = gmm_transform_point(&move, v->position);
        v->mirrored = mirrored;
        if (normals)
            v->normal =
                vec3_scale(vec3_unit(gmm_transform_direction(&turn, v->normal)), mirrored ? -1 : 1);
    }
}

static gmm_transform *pose_joints(const gmm_scene *scene, const gmm_moment *moment) {
    gmm_transform *joints = GMM_NEW(gmm_transform, scene->joints.count + scene->nodes.count),
                  *nodes = joints + scene->joints.count;
    gmm_pose_nodes(nodes, scene, moment);
    for (size_t i = 0; i < scene->joints.count; i++)
        joints[i] =
            gmm_transform_chain(&nodes[scene->joints.items[i].node], &scene->joints.items[i].bind);
    return joints;
}

void gmm_pose_points(gmm_vec3 *points, const gmm_scene *scene, const gmm_moment *moment,
                     const uint32_t *vertices, size_t count) {
    gmm_transform *joints = pose_joints(scene, moment);
    for (size_t i = 0; i < count; i++) {
        const gmm_scene_vertex *v = &scene->vertices.items[vertices[i]];
        gmm_transform move =
            blend_joints(joints, scene->influences.items + v->first_influence, v->influence_count);
        points[i] = gmm_transform_point(&move, v->rest.position);
    }
    free(joints);
}

static posed_vertex *pose_vertices(const gmm_scene *scene, const gmm_moment *moment, bool normals) {
    gmm_transform *joints = pose_joints(scene, moment);
    posed_vertex *vertices = gmm_alloc_large(scene->vertices.count, sizeof *vertices);
    for (size_t i = 0; i < scene->vertices.count; i++) {
        const gmm_vertex *rest = &scene->vertices.items[i].rest;
        vertices[i] = (posed_vertex){rest->position, rest->normal, false};
    }
    for (const gmm_scene_piece *p = scene->pieces.items;
         p < scene->pieces.items + scene->pieces.count; p++)
        if (p->target_count)
            morph(vertices + p->first_vertex, scene, p, moment);
    skin(vertices, scene, joints, normals);
    free(joints);
    return vertices;
}

/* For each node. The caller frees it. */
static bool *find_hidden(const gmm_scene *scene, const gmm_moment *moment) {
    bool *hidden = GMM_NEW(bool, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++)
        hidden[i] = scene->nodes.items[i].hidden;
    gmm_scene_clip clip = clip_of(scene, moment);
    for (size_t i = 0; i < clip.track_count; i++) {
        const gmm_scene_track *track = &scene->tracks.items[clip.first_track + i];
        if (track->path == GMM_TRACK_VISIBLE)
            hidden[track->node] = *span_at(scene, track, moment->seconds).before == 0;
    }
    for (size_t i = 0; i < scene->nodes.count; i++)
        hidden[i] |= scene->nodes.items[i].parent >= 0 && hidden[scene->nodes.items[i].parent];
    return hidden;
}

static gmm_vertex moved(const gmm_scene_vertex *source, const posed_vertex *posed) {
    gmm_vertex vertex = source->rest;
    vertex.position = posed->position, vertex.normal = posed->normal;
    return vertex;
}

void gmm_pose_triangles(gmm_mesh *mesh, const gmm_scene *scene, const gmm_moment *moment,
                        const gmm_piece_use *uses, uint32_t first_part) {
    posed_vertex *vertices = pose_vertices(scene, moment, true);
    bool *hidden = find_hidden(scene, moment);
    for (size_t i = 0; i < scene->pieces.count; i++) {
        const gmm_scene_piece *piece = &scene->pieces.items[i];
        const gmm_scene_vertex *sources = scene->vertices.items + piece->first_vertex;
        const posed_vertex *own = vertices + piece->first_vertex;
        gmm_style style = {.material = uses[i].material,
                           .solid = piece->shape == GMM_PIECE_SOLID,
                           .holdout = uses[i].holdout};
        for (size_t j = 0; uses[i].shown && !hidden[piece->node] && j < piece->face_count; j++) {
            const uint32_t *corners = scene->faces.items[piece->first_face + j].corners;
            uint32_t a = corners[0], b = corners[1 + own[a].mirrored],
                     c = corners[2 - own[a].mirrored];
            style.part = first_part + scene->influences.items[sources[a].first_influence].joint;
            style.smooth = vec3_dot(own[a].normal, own[a].normal) > 0;
            gmm_mesh_add(mesh, &style, moved(sources + a, own + a), moved(sources + b, own + b),
                         moved(sources + c, own + c));
        }
    }
    free(hidden);
    free(vertices);
}

gmm_corners gmm_pose_corners(const gmm_scene *scene, const gmm_moment *moment,
                             const gmm_piece_use *uses) {
    posed_vertex *vertices = pose_vertices(scene, moment, false);
    bool *hidden = find_hidden(scene, moment), *used = GMM_NEW(bool, scene->vertices.count);
    gmm_corners found = {.points = gmm_alloc_large(scene->vertices.count, sizeof(gmm_vec3))};
    for (size_t i = 0; i < scene->pieces.count; i++) {
        const gmm_scene_piece *piece = &scene->pieces.items[i];
        const posed_vertex *own = vertices + piece->first_vertex;
        bool *own_used = used + piece->first_vertex,
             shown = (!uses || uses[i].shown) && !hidden[piece->node];
        for (size_t j = 0; shown && j < piece->face_count; j++) {
            const uint32_t *c = scene->faces.items[piece->first_face + j].corners;
            if (!gmm_has_area(own[c[0]].position, own[c[1]].position, own[c[2]].position))
                continue;
            own_used[c[0]] = own_used[c[1]] = own_used[c[2]] = true;
            found.triangle_count++;
        }
    }
    for (size_t i = 0; i < scene->vertices.count; i++)
        if (used[i])
            found.points[found.count++] = vertices[i].position;
    free(used);
    free(hidden);
    free(vertices);
    return found;
}

gmm_movement gmm_pose_movement(const gmm_scene *scene, const gmm_moment *from,
                               const gmm_moment *to) {
    posed_vertex *before = pose_vertices(scene, from, false),
                 *after = pose_vertices(scene, to, false);
    double x = 0, y = 0, z = 0, square = 0, share = 1 / (double)scene->vertices.count;
    for (size_t i = 0; i < scene->vertices.count; i++) {
        gmm_vec3 d = vec3_sub(after[i].position, before[i].position);
        x += d.x * share, y += d.y * share, z += d.z * share;
        square += ((double)d.x * d.x + (double)d.y * d.y + (double)d.z * d.z) * share;
    }
    free(before);
    free(after);
    return (gmm_movement){vec3((float)x, (float)y, (float)z),
                          (float)sqrt(fmax(square - x * x - y * y - z * z, 0))};
}
