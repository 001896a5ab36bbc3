/* Each triangle is split by the planes of the triangles near it until no piece crosses a surface.
   A piece then stays or goes by where a point just off its centre lies. */
#include "mesh/subtract.h"

enum { MAX_CORNERS = 24 };
static const float ON_PLANE = 1e-5F, JUST_OFF = 1e-4F;

typedef struct {
    gmm_vertex corners[MAX_CORNERS];
    int count;
    size_t next_splitter;
} piece;

typedef struct {
    const gmm_triangle *triangles;
    const gmm_bounds *bounds;
    size_t cutters, count;
    GMM_LIST(piece) pending;
    gmm_mesh result;
} subtraction;

/* In doubles, where a tie between the two triangles on an edge is too rare to meet. */
static bool passes_left(gmm_vec3 a, gmm_vec3 b, gmm_vec3 ray) {
    return ((double)a.y * b.z - (double)a.z * b.y) * ray.x +
               ((double)a.z * b.x - (double)a.x * b.z) * ray.y +
               ((double)a.x * b.y - (double)a.y * b.x) * ray.z >
           0;
}

/* The solid triangle nearest to point along a ray, if the point is inside the solids; else NULL.
   Crossings count by sign, so that overlapping solids act as their union. */
static const gmm_triangle *enclosing(const gmm_triangle *triangles, size_t count, gmm_vec3 point) {
    const gmm_vec3 ray = {0.4139F, 0.5731F, 0.7073F}; /* along no edge that people model */
    const gmm_triangle *exit = NULL;
    float nearest = INFINITY;
    int winding = 0;
    for (const gmm_triangle *t = triangles; t < triangles + count; t++) {
        gmm_vec3 a = vec3_sub(t->corners[0].position, point),
                 b = vec3_sub(t->corners[1].position, point);
        gmm_vec3 c = vec3_sub(t->corners[2].position, point);
        bool ab = passes_left(a, b, ray);
        if (!t->solid || ab != passes_left(b, c, ray) || ab != passes_left(c, a, ray))
            continue;
        gmm_vec3 normal = gmm_triangle_normal(t);
        float distance = vec3_dot(a, normal) / vec3_dot(ray, normal);
        if (!(distance > 0))
            continue;
        winding += ab ? 1 : -1;
        if (ab && distance < nearest) {
            nearest = distance;
            exit = t;
        }
    }
    return winding > 0 ? exit : NULL;
}

/* If the splitter's plane crosses the piece, leaves the front in it and the back in other. */
static bool split(piece *whole, piece *other, const gmm_triangle *splitter) {
    gmm_vec3 normal = vec3_unit(gmm_triangle_normal(splitter));
    float side[MAX_CORNERS];
    int above = 0, below = 0;
    for (int i = 0; i < whole->count; i++) {
        side[i] =
            vec3_dot(vec3_sub(whole->corners[i].position, splitter->corners[0].position), normal);
        side[i] = fabsf(side[i]) < ON_PLANE ? 0 : side[i];
        above += side[i] > 0;
        below += side[i] < 0;
    }
    if (!above || !below)
        return false;
    piece front = {.next_splitter = whole->next_splitter};
    *other = front;
    for (int i = 0; i < whole->count && GMM_MAX(front.count, other->count) + 2 <= MAX_CORNERS;
         i++) {
        int j = (i + 1) % whole->count;
        if (side[i] >= 0)
            front.corners[front.count++] = whole->corners[i];
        if (side[i] <= 0)
            other->corners[other->count++] = whole->corners[i];
        if (side[i] * side[j] < 0)
            front.corners[front.count++] = other->corners[other->count++] =
                gmm_vertex_mix(whole->corners[i], whole->corners[j], side[i] / (side[i] - side[j]));
    }
    *whole = front;
    return true;
}

/* Parts a piece with many corners in two, so that splitting has room to add more. */
static bool halve_if_full(piece *whole, piece *other) {
    if (whole->count < MAX_CORNERS - 4)
        return false;
    int half = whole->count / 2;
    *other = (piece){{whole->corners[0]}, 1, whole->next_splitter};
    for (int i = half; i < whole->count; i++)
        other->corners[other->count++] = whole->corners[i];
    whole->count = half + 1;
    return true;
}

static gmm_bounds piece_bounds(const piece *part) {
    gmm_bounds box = {part->corners[0].position, part->corners[0].position};
    for (int i = 1; i < part->count; i++)
        box = (gmm_bounds){vec3_min(box.min, part->corners[i].position),
                           vec3_max(box.max, part->corners[i].position)};
    return box;
}

static bool touch(gmm_bounds a, gmm_bounds b) {
    gmm_vec3 gap = vec3_sub(vec3_max(a.min, b.min), vec3_min(a.max, b.max));
    return gap.x < ON_PLANE && gap.y < ON_PLANE && gap.z < ON_PLANE;
}

static void keep_or_drop(subtraction *job, const piece *part, size_t index) {
    const gmm_triangle *source = &job->triangles[index], *cutters = job->triangles + job->cutters;
    size_t cutter_count = job->count - job->cutters;
    gmm_vec3 centre = {0}, normal = vec3_unit(gmm_triangle_normal(source));
    for (int i = 0; i < part->count; i++)
        centre = vec3_step(centre, part->corners[i].position, 1 / (float)part->count);
    gmm_vec3 under = vec3_step(centre, normal, -JUST_OFF),
             over = vec3_step(centre, normal, JUST_OFF);
    gmm_style style = {source->part, source->material, source->solid, .smooth = true,
                       .holdout = source->holdout};
    if (index < job->cutters) {
        if (enclosing(cutters, cutter_count, under))
            return;
    } else {
        const gmm_triangle *cut = enclosing(job->triangles, job->cutters, over);
        /* Where two cutters share a face, the later one's is kept. */
        size_t later = index;
        while (later < job->count && job->triangles[later].part == source->part)
            later++;
        if (!cut || !source->solid || !enclosing(job->triangles, job->cutters, under) ||
            enclosing(cutters, cutter_count, over) ||
            enclosing(job->triangles + later, job->count - later, under))
            return;
        style.part = cut->part;
        style.material = style.material == GMM_MATERIAL_OF_CUT ? cut->material : style.material;
    }
    size_t first = job->result.count;
    for (int i = 2; i < part->count; i++)
        gmm_mesh_add(&job->result, &style, part->corners[0], part->corners[i - 1],
                     part->corners[i]);
    for (size_t i = first; index >= job->cutters && i < job->result.count; i++)
        gmm_triangle_reverse(&job->result.items[i]);
}

static void process(subtraction *job, size_t index) {
    const gmm_triangle *source = &job->triangles[index];
    const gmm_vertex *c = source->corners;
    GMM_PUSH(job->pending, (piece){{c[0], c[1], c[2]}, 3, index < job->cutters ? job->cutters : 0});
    while (job->pending.count) {
        piece part = job->pending.items[--job->pending.count], other;
        gmm_bounds box = piece_bounds(&part);
        while (part.next_splitter < job->count) {
            if (halve_if_full(&part, &other))
                GMM_PUSH(job->pending, other);
            size_t splitter = part.next_splitter++;
            if (job->triangles[splitter].part == source->part ||
                !touch(box, job->bounds[splitter]) ||
                !split(&part, &other, &job->triangles[splitter]))
                continue;
            GMM_PUSH(job->pending, other);
            box = piece_bounds(&part);
        }
        keep_or_drop(job, &part, index);
    }
}

void gmm_mesh_subtract(gmm_mesh *mesh, size_t first, size_t cutters) {
    size_t count = mesh->count - first;
    if (!count)
        return;
    gmm_bounds *bounds = GMM_NEW(gmm_bounds, count);
    subtraction job = {mesh->items + first, bounds, cutters - first, .count = count};
    for (size_t i = 0; i < count; i++)
        bounds[i] = gmm_triangles_bounds(&job.triangles[i], 1);
    for (size_t i = 0; i < count; i++)
        process(&job, i);
    mesh->count = first;
    for (size_t i = 0; i < job.result.count; i++)
        GMM_PUSH(*mesh, job.result.items[i]);
    free(job.result.items);
    free(job.pending.items);
    free(bounds);
}
