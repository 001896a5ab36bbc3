/* Each part is compared with itself in the first frame. Parts that move as one share one rounding,
   so an eye stays in its place on a face. */
#include <string.h>

#include "pixel/pixel.h"

enum { MOST_PARTS = 1 << 18, MOST_LEADERS = 256 };

/* In pixels. A part that strays less than EXACT from a plain move only moves, and one that strays
   less than RIGID is drawn as if it did. Parts this much TOGETHER move as one. */
static const float EXACT = 0.01F, RIGID = 0.4F, TOGETHER = 0.25F, DRAGGED = 0.75F;

/* A model's triangles by part: those of part i are order[starts[i]] up to order[starts[i + 1]]. */
typedef struct {
    const gmm_triangle *triangles;
    uint32_t count, *starts, *order;
} parts;

typedef struct {
    uint32_t now, then; /* its number in each frame */
    gmm_vec3 middle;    /* in the first frame */
    gmm_vec3 move;
    float radius, strays;
    gmm_transform fit; /* from the first frame, about the middle */
    bool frozen;
    gmm_vec3 gone, nudge; /* its leader's rounded move, and what rounding added */
} motion;

static uint32_t number_of(const gmm_triangle *triangle) {
    return (triangle->part & ~GMM_PART_MODELLED) % MOST_PARTS;
}

static parts parts_of(const gmm_triangle *triangles, size_t count) {
    parts all = {.triangles = triangles};
    for (size_t i = 0; i < count; i++)
        all.count = GMM_MAX(all.count, number_of(&triangles[i]) + 1);
    all.starts = GMM_NEW(uint32_t, all.count + 2 + count), all.order = all.starts + all.count + 2;
    for (size_t i = 0; i < count; i++)
        all.starts[number_of(&triangles[i]) + 2]++;
    for (uint32_t i = 0; i < all.count; i++)
        all.starts[i + 2] += all.starts[i + 1];
    for (size_t i = 0; i < count; i++)
        all.order[all.starts[number_of(&triangles[i]) + 1]++] = (uint32_t)i;
    return all;
}

static uint32_t size_of(const parts *all, uint32_t part) {
    return part < all->count ? all->starts[part + 1] - all->starts[part] : 0;
}

static const gmm_vertex *corner_of(const parts *all, uint32_t part, uint32_t corner) {
    return &all->triangles[all->order[all->starts[part] + corner / 3]].corners[corner % 3];
}

static void add_outer(gmm_transform *sum, gmm_vec3 to, gmm_vec3 from) {
    sum->x_axis = vec3_step(sum->x_axis, to, from.x);
    sum->y_axis = vec3_step(sum->y_axis, to, from.y);
    sum->z_axis = vec3_step(sum->z_axis, to, from.z);
}

/* The fit is by least squares. Normals settle it for a part that is flat. */
static motion motion_of(const parts *now, const parts *then, uint32_t part, uint32_t was) {
    motion it = {part, was, .strays = INFINITY};
    uint32_t corners = 3 * size_of(now, part), step = corners / 96 * 3 + 1, taken = 0;
    if (corners != 3 * size_of(then, was))
        return it;
    for (uint32_t i = 0; i < corners; i += step) {
        gmm_vec3 from = corner_of(then, was, i)->position;
        it.middle = vec3_mix(it.middle, from, 1 / (float)++taken);
        it.move =
            vec3_mix(it.move, vec3_sub(corner_of(now, part, i)->position, from), 1 / (float)taken);
    }
    float strays2 = 0, radius2 = 0;
    for (uint32_t i = 0; i < corners; i++) {
        gmm_vec3 from = corner_of(then, was, i)->position, out = vec3_sub(from, it.middle),
                 off = vec3_sub(vec3_sub(corner_of(now, part, i)->position, from), it.move);
        strays2 = GMM_MAX(strays2, vec3_dot(off, off)),
        radius2 = GMM_MAX(radius2, vec3_dot(out, out));
    }
    it.strays = sqrtf(strays2), it.radius = sqrtf(radius2);
    gmm_transform spread = {0}, crossed = {0};
    for (uint32_t i = 0; i < corners && it.radius > 0; i += step) {
        const gmm_vertex *from = corner_of(then, was, i), *to = corner_of(now, part, i);
        gmm_vec3 out = vec3_scale(vec3_sub(from->position, it.middle), 1 / it.radius),
                 normal = vec3_scale(from->normal, 0.1F);
        add_outer(&spread, out, out), add_outer(&spread, normal, normal);
        add_outer(&crossed,
                  vec3_scale(vec3_sub(to->position, vec3_add(it.middle, it.move)), 1 / it.radius),
                  out);
        add_outer(&crossed, vec3_scale(to->normal, 0.1F), normal);
    }
    gmm_transform inverse = gmm_transform_cofactors(&spread);
    float scale = 1 / GMM_MAX(vec3_dot(inverse.x_axis, spread.x_axis), 1e-12F);
    inverse = (gmm_transform){vec3_scale(inverse.x_axis, scale),
                              vec3_scale(inverse.y_axis, scale),
                              vec3_scale(inverse.z_axis, scale),
                              {0, 0, 0}};
    it.fit = gmm_transform_chain(&crossed, &inverse);
    it.fit.origin = vec3_add(it.middle, it.move);
    return it;
}

static gmm_vec3 carried(const motion *by, gmm_vec3 point) {
    return gmm_transform_point(&by->fit, vec3_sub(point, by->middle));
}

static bool follows(const motion *it, const motion *leader, float pixel) {
    if (leader->frozen &&
        vec3_length(vec3_sub(it->move, leader->move)) + it->strays > DRAGGED * pixel)
        return false;
    for (int axis = -1; axis < 3; axis++) {
        gmm_vec3 point = vec3_step(it->middle, vec3(axis == 0, axis == 1, axis == 2), it->radius);
        if (!(vec3_length(vec3_sub(carried(it, point), carried(leader, point))) < TOGETHER * pixel))
            return false;
    }
    return true;
}

static void lead(motion *it, const gmm_camera *camera, float pixel) {
    const gmm_vec3 axes[] = {gmm_camera_x(camera), gmm_camera_y(camera)};
    for (int i = 0; i < 2; i++) {
        float pixels = vec3_dot(it->move, axes[i]);
        it->nudge = vec3_step(it->nudge, axes[i],
                              (floorf(pixels + 0.503F) - pixels) / vec3_dot(axes[i], axes[i]));
    }
    it->gone = vec3_add(it->move, it->nudge);
    it->frozen = it->strays < RIGID * pixel;
}

/* What stands still leads, then what only moves, and then the largest. */
typedef struct {
    int rank;
    motion it;
} ranked;

static int by_rank(const void *one, const void *other) {
    const ranked *a = one, *b = other;
    return a->rank != b->rank             ? a->rank - b->rank
           : a->it.radius != b->it.radius ? (a->it.radius < b->it.radius ? 1 : -1)
                                          : (int)a->it.now - (int)b->it.now;
}

/* Shapes that come and go renumber those after them, so a part is also sought from the end. */
static ranked rank_part(const parts *now, const parts *then, uint32_t part, float pixel) {
    motion it = motion_of(now, then, part, part);
    if (now->count != then->count) {
        motion other = motion_of(now, then, part, part + then->count - now->count);
        it = 16 * other.strays + vec3_length(other.move) < 16 * it.strays + vec3_length(it.move)
                 ? other
                 : it;
    }
    return (ranked){it.strays == INFINITY       ? 3
                    : it.strays > EXACT * pixel ? 2
                                                : vec3_length(it.move) > EXACT * pixel,
                    it};
}

/* Where each corner has been put, by where it was, so that a skin of several parts does not tear.
 */
typedef struct {
    gmm_vec3 from, to;
    bool used;
} weld;

static weld *weld_at(weld *welds, size_t room, gmm_vec3 from) {
    uint32_t bits[3];
    memcpy(bits, &from, sizeof bits);
    uint64_t slot =
        (uint64_t)((bits[0] * 0x9e3779b1U ^ bits[1] * 0x85ebca6bU ^ bits[2]) * 0xc2b2ae35U) *
            room >>
        32;
    while (welds[slot].used && (welds[slot].from.x != from.x || welds[slot].from.y != from.y ||
                                welds[slot].from.z != from.z))
        slot = slot + 1 < room ? slot + 1 : 0;
    return &welds[slot];
}

static void place_part(const parts *now, const parts *then, const ranked *part, weld *welds,
                       size_t room) {
    const motion *it = &part->it;
    for (uint32_t i = 0; i < 3 * size_of(now, it->now); i++) {
        gmm_vertex *corner = (gmm_vertex *)corner_of(now, it->now, i);
        gmm_vec3 from = corner->position;
        corner->position = vec3_add(from, it->nudge);
        if (it->frozen && part->rank) {
            const gmm_vertex *was = corner_of(then, it->then, i);
            corner->position = vec3_add(was->position, it->gone), corner->normal = was->normal,
            corner->uv = was->uv;
        }
        if (now->triangles[now->order[now->starts[it->now] + i / 3]].part & GMM_PART_MODELLED &&
            part->rank < 2)
            continue;
        weld *known = weld_at(welds, room, from);
        if (!known->used)
            *known = (weld){from, corner->position, true};
        else if (part->rank > 1)
            corner->position = known->to;
    }
}

gmm_vec3 *gmm_snap(gmm_triangle *triangles, size_t count, const gmm_model *first,
                   const gmm_camera *camera) {
    float pixel = 1 / vec3_length(gmm_camera_x(camera));
    parts now = parts_of(triangles, count),
          then = parts_of(first->triangles, first->triangle_count);
    ranked *all = GMM_NEW(ranked, now.count), *end = all;
    for (uint32_t i = 0; i < now.count; i++)
        if (size_of(&now, i))
            *end++ = rank_part(&now, &then, i, pixel);
    qsort(all, end - all, sizeof *all, by_rank);
    const motion *leaders[MOST_LEADERS];
    size_t leader_count = 0, room = 4 * count + 1;
    weld *welds = GMM_NEW(weld, room);
    gmm_vec3 *gone = GMM_NEW(gmm_vec3, count);
    for (ranked *part = all; part < end; part++) {
        motion *it = &part->it;
        const motion *leader = NULL;
        for (size_t i = 0; i < leader_count && part->rank && part->rank < 3 && !leader; i++)
            leader = follows(it, leaders[i], pixel) ? leaders[i] : NULL;
        if (leader)
            it->frozen = leader->frozen, it->gone = leader->gone, it->nudge = leader->nudge;
        else if (part->rank && part->rank < 3) {
            lead(it, camera, pixel);
            if (leader_count < MOST_LEADERS)
                leaders[leader_count++] = it;
        }
        place_part(&now, &then, part, welds, room);
        for (uint32_t i = now.starts[it->now]; i < now.starts[it->now + 1]; i++)
            gone[now.order[i]] = it->gone;
    }
    free(welds);
    free(all);
    free(now.starts);
    free(then.starts);
    return gone;
}
