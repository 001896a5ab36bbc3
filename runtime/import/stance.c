#include "import/stance.h"

/* The cosine of half of three degrees. */
static const float SAME_TURN = 0.99966F;

/* Enough to find a sole or the back of a head. */
enum { MOST_HULL_VERTICES = 1 << 15 };

gmm_transform gmm_transform_inverse(const gmm_transform *t) {
    gmm_transform c = gmm_transform_cofactors(t);
    float k = 1 / vec3_dot(t->x_axis, c.x_axis);
    if (!isfinite(k))
        return (gmm_transform){0};
    gmm_transform inverse = {vec3_scale(vec3(c.x_axis.x, c.y_axis.x, c.z_axis.x), k),
                             vec3_scale(vec3(c.x_axis.y, c.y_axis.y, c.z_axis.y), k),
                             vec3_scale(vec3(c.x_axis.z, c.y_axis.z, c.z_axis.z), k),
                             {0, 0, 0}};
    inverse.origin = vec3_scale(gmm_transform_direction(&inverse, t->origin), -1);
    return inverse;
}

/* A joint that holds some vertices of a mesh, which is known by its node. */
typedef struct {
    uint32_t node, mesh, joint;
} binding;
typedef GMM_LIST(binding) binding_list;

static int by_node(const void *left, const void *right) {
    const binding *a = left, *b = right;
    return a->node != b->node   ? (a->node > b->node) - (a->node < b->node)
           : a->mesh != b->mesh ? (a->mesh > b->mesh) - (a->mesh < b->mesh)
                                : (a->joint > b->joint) - (a->joint < b->joint);
}

static binding_list list_bindings(const gmm_scene *scene) {
    binding_list list = {0};
    uint32_t *last_piece = GMM_NEW(uint32_t, scene->joints.count);
    for (uint32_t i = 0; i < scene->pieces.count; i++) {
        const gmm_scene_piece *piece = &scene->pieces.items[i];
        const gmm_scene_vertex *v = scene->vertices.items + piece->first_vertex;
        for (const gmm_scene_vertex *end = v + piece->vertex_count; v < end; v++) {
            for (size_t j = 0; j < v->influence_count; j++) {
                uint32_t joint = scene->influences.items[v->first_influence + j].joint,
                         node = scene->joints.items[joint].node;
                if (node != piece->node && last_piece[joint] != i + 1)
                    GMM_PUSH(list, (binding){node, piece->node, joint});
                last_piece[joint] = i + 1;
            }
        }
    }
    free(last_piece);
    if (list.count)
        qsort(list.items, list.count, sizeof(binding), by_node);
    return list;
}

/* Where a mesh's own coordinates lie. Packers give each a scale and an origin of its own. */
typedef struct {
    bool known;
    gmm_transform at;
} mesh_space;

/* In the bind pose, all of a mesh's joints put it in one place. */
static bool is_posed(const gmm_stance *stance, const binding_list *list) {
    mesh_space *spaces = GMM_NEW(mesh_space, stance->scene->nodes.count);
    bool posed = false;
    for (const binding *b = list->items; b < list->items + list->count; b++) {
        gmm_transform at = gmm_transform_chain(&stance->saved[b->node],
                                               &stance->scene->joints.items[b->joint].bind);
        if (!spaces[b->mesh].known)
            spaces[b->mesh] = (mesh_space){true, at};
        posed |= fabsf(quat_dot(quat_of(&at), quat_of(&spaces[b->mesh].at))) < SAME_TURN;
    }
    free(spaces);
    return posed;
}

/* Meshes are modelled square to their axes, which tells how the first bone of each stood. */
static void square_up(gmm_transform *node, const gmm_transform *bind) {
    gmm_transform space = gmm_transform_chain(node, bind);
    gmm_quat turn = quat_of(&space);
    gmm_transform back =
        quat_transform(quat_from_to(turn, quat_squared_up(turn)), 1, vec3(0, 0, 0));
    gmm_vec3 origin = node->origin;
    *node = gmm_transform_chain(&back, node);
    node->origin = origin;
}

/* Places each node by a mesh whose space is known, and learns the spaces of its other meshes. Only
   `anchor`, or any node if that is -1, may guess at a space. */
static void spread_bind_pose(gmm_stance *stance, const binding_list *list, mesh_space *spaces,
                             int64_t anchor) {
    const gmm_scene *scene = stance->scene;
    const binding *first = list->items, *end = first;
    for (uint32_t i = 0; i < scene->nodes.count; i++, first = end) {
        const gmm_scene_node *node = &scene->nodes.items[i];
        gmm_transform *built = &stance->built[i];
        if (node->parent >= 0)
            *built = gmm_transform_chain(&stance->built[node->parent], &node->rest);
        const binding *known = NULL;
        for (; end < list->items + list->count && end->node == i; end++)
            known = !known && spaces[end->mesh].known ? end : known;
        if (known) {
            gmm_transform bound = gmm_transform_inverse(&scene->joints.items[known->joint].bind);
            *built = gmm_transform_chain(&spaces[known->mesh].at, &bound);
        } else if (first < end && (anchor < 0 || anchor == i)) {
            square_up(built, &scene->joints.items[first->joint].bind);
        } else {
            continue;
        }
        for (const binding *b = first; b < end; b++)
            if (!spaces[b->mesh].known)
                spaces[b->mesh] = (mesh_space){
                    true, gmm_transform_chain(built, &scene->joints.items[b->joint].bind)};
    }
}

/* It starts from the joint with the most under it, since a loose one may have been moved far. */
static void recall_bind_pose(gmm_stance *stance, const binding_list *list) {
    const gmm_scene *scene = stance->scene;
    size_t *under = GMM_NEW(size_t, scene->nodes.count), anchor = list->items[0].node;
    for (size_t i = 0; i < list->count; i++)
        under[list->items[i].node]++;
    for (size_t i = scene->nodes.count; i-- > 0;)
        if (scene->nodes.items[i].parent >= 0)
            under[scene->nodes.items[i].parent] += under[i];
    for (size_t i = 0; i < list->count; i++)
        anchor = under[list->items[i].node] > under[anchor] ? list->items[i].node : anchor;
    mesh_space *spaces = GMM_NEW(mesh_space, scene->nodes.count);
    spread_bind_pose(stance, list, spaces, (int64_t)anchor);
    spread_bind_pose(stance, list, spaces, -1);
    free(spaces);
    free(under);
}

gmm_stance gmm_stance_of(const gmm_scene *scene) {
    size_t count = scene->nodes.count;
    gmm_stance stance = {scene, GMM_IDENTITY, .saved = GMM_NEW(gmm_transform, count),
                         .neutral = GMM_NEW(gmm_quat, count)};
    gmm_pose_nodes(stance.saved, scene, &(gmm_moment){-1, 0, GMM_IDENTITY});
    stance.built = gmm_copy(stance.saved, count * sizeof *stance.built);
    binding_list list = list_bindings(scene);
    stance.skinned = list.count > 0;
    stance.posed = stance.skinned && is_posed(&stance, &list);
    if (stance.posed)
        recall_bind_pose(&stance, &list);
    free(list.items);
    for (size_t i = 0; i < count; i++)
        stance.neutral[i] = quat_of(&stance.built[i]);
    return stance;
}

void gmm_stance_free(gmm_stance *stance) {
    free(stance->saved);
    free(stance->built);
    free(stance->neutral);
}

void gmm_stance_move(gmm_stance *stance, gmm_transform file, gmm_transform built) {
    stance->place = gmm_transform_chain(&file, &stance->place);
    gmm_quat turn = quat_of(&built);
    for (size_t i = 0; i < stance->scene->nodes.count; i++) {
        stance->saved[i] = gmm_transform_chain(&file, &stance->saved[i]);
        stance->built[i] = gmm_transform_chain(&built, &stance->built[i]);
        stance->neutral[i] = quat_chain(turn, stance->neutral[i]);
    }
}

gmm_vec3 gmm_stance_offset(const gmm_stance *stance, int node, gmm_vec3 point) {
    const gmm_transform *built = &stance->built[node];
    return quat_turn(quat_from_to(quat_of(built), stance->neutral[node]),
                     vec3_sub(point, built->origin));
}

void gmm_stance_play(gmm_transform *nodes, gmm_node_parts *parts, const gmm_stance *stance,
                     int clip, float seconds) {
    const gmm_scene *scene = stance->scene;
    gmm_pose_parts(parts, scene, &(gmm_moment){.clip = clip, .seconds = seconds});
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const gmm_scene_node *node = &scene->nodes.items[i];
        gmm_trs unscaled = parts[i].parts;
        for (int j = 0; j < 3; j++)
            unscaled.scale[j] = node->parts.scale[j];
        gmm_transform local = parts[i].moved ? gmm_trs_transform(&unscaled) : node->rest;
        nodes[i] =
            gmm_transform_chain(node->parent < 0 ? &stance->place : &nodes[node->parent], &local);
    }
}

/* Toward the points on the surface of a grid of five a side. */
static void list_directions(gmm_vec3 directions[GMM_HULL_POINTS]) {
    static const float STEPS[] = {-1, -0.35F, 0, 0.35F, 1};
    for (int i = 0, count = 0; i < 125; i++) {
        int x = i % 5, y = i / 5 % 5, z = i / 25;
        if (x % 4 == 0 || y % 4 == 0 || z % 4 == 0)
            directions[count++] = vec3(STEPS[x], STEPS[y], STEPS[z]);
    }
}

static void widen(gmm_hull *hull, gmm_vec3 point, const gmm_vec3 *directions) {
    for (int i = 0; i < GMM_HULL_POINTS; i++)
        if (!hull->count || vec3_dot(vec3_sub(point, hull->points[i]), directions[i]) > 0)
            hull->points[i] = point;
    hull->count = GMM_HULL_POINTS;
}

gmm_hull *gmm_stance_hulls(const gmm_stance *stance, const int *nodes, size_t count) {
    const gmm_scene *scene = stance->scene;
    gmm_hull *hulls = GMM_NEW(gmm_hull, count);
    size_t *owners = GMM_NEW(size_t, scene->nodes.count); /* from 1 */
    for (size_t i = 0; i < count; i++)
        if (nodes[i] >= 0)
            owners[nodes[i]] = i + 1;
    for (size_t i = 0; i < scene->nodes.count; i++)
        if (!owners[i] && scene->nodes.items[i].parent >= 0)
            owners[i] = owners[scene->nodes.items[i].parent];
    gmm_vec3 directions[GMM_HULL_POINTS];
    list_directions(directions);
    for (size_t i = 0; i < scene->vertices.count;
         i += 1 + scene->vertices.count / MOST_HULL_VERTICES) {
        const gmm_scene_vertex *v = &scene->vertices.items[i];
        const gmm_scene_joint *joint =
            &scene->joints.items[scene->influences.items[v->first_influence].joint];
        gmm_vec3 point = gmm_transform_point(&stance->built[joint->node],
                                             gmm_transform_point(&joint->bind, v->rest.position));
        if (owners[joint->node])
            widen(&hulls[owners[joint->node] - 1], point, directions);
    }
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < hulls[i].count; j++) {
            hulls[i].points[j] = gmm_stance_offset(stance, nodes[i], hulls[i].points[j]);
            hulls[i].middle =
                vec3_step(hulls[i].middle, hulls[i].points[j], 1.0F / GMM_HULL_POINTS);
        }
    }
    free(owners);
    return hulls;
}

float gmm_hull_bottom(const gmm_hull *hull, gmm_quat turn) {
    gmm_vec3 up = quat_turn(quat_inverse(turn), vec3(0, 1, 0));
    float bottom = INFINITY;
    for (int i = 0; i < hull->count; i++)
        bottom = GMM_MIN(bottom, vec3_dot(hull->points[i], up));
    return bottom;
}
