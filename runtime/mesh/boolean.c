/* Each triangle is split until no piece crosses a surface. A piece then stays or goes by how many
   solids hold the space on each side of it, which a ray from its centre counts. */
#include "mesh/boolean.h"

#include "core/noise.h"
#include "mesh/lids.h"
#include "mesh/pieces.h"

/* Up to this many triangles, pieces are split by whole planes, in order. That makes more of them
   than are needed, and the last bits of pinned pictures depend on it. */
enum { FEW_TRIANGLES = 512 };

/* Steps of searching and splitting. Solids that all cross one another need their number cubed. */
static const size_t BASE_WORK = 600000000, WORK_PER_TRIANGLE = 3000;

enum { SUBJECT, TOOL };
enum { SWATCHES = 251 };

typedef struct {
    uint32_t part;
    uint16_t material;
    gmm_vertex paint;
} swatch;

typedef struct {
    gmm_boolean kind;
    const gmm_triangle *triangles;
    size_t tools, count;
    gmm_tree trees[2];
    float tolerance;
    size_t work;
    gmm_splitter splitter;
    gmm_indices found;
    swatch swatches[SWATCHES];
    gmm_mesh result;
} combining;

/* What the solids of one side make of a piece. */
typedef struct {
    int over, under;          /* how many hold the space that it faces, and the space behind it */
    int alike, opposed;       /* how many of their faces lie on it, by the way that they face */
    bool repeated;            /* one of those alike is later than it */
    const gmm_triangle *exit; /* the nearest face of one that holds it */
} depth;

typedef struct {
    double x, y, z;
} exact;

static exact exact_sub(gmm_vec3 a, exact b) {
    return (exact){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double triple(exact a, exact b, exact c) {
    return (a.y * b.z - a.z * b.y) * c.x + (a.z * b.x - a.x * b.z) * c.y +
           (a.x * b.y - a.y * b.x) * c.z;
}

/* Whether a line crosses the triangle, how far along, and whether outward. In doubles, where a tie
   between the two triangles on an edge is too rare to meet. */
static bool crosses(const gmm_triangle *triangle, exact from, exact ray, double *distance,
                    bool *leaves) {
    exact a = exact_sub(triangle->corners[0].position, from),
          b = exact_sub(triangle->corners[1].position, from),
          c = exact_sub(triangle->corners[2].position, from);
    double ab = triple(a, b, ray), bc = triple(b, c, ray), ca = triple(c, a, ray);
    *leaves = ab > 0;
    if (*leaves ? bc <= 0 || ca <= 0 : ab == 0 || bc >= 0 || ca >= 0)
        return false;
    *distance = triple(a, b, c) / (ab + bc + ca);
    return true;
}

static depth cast(combining *job, int side, size_t index, exact centre, gmm_vec3 ray) {
    const gmm_triangle *source = &job->triangles[index];
    gmm_vec3 from = vec3((float)centre.x, (float)centre.y, (float)centre.z);
    bool outward = vec3_dot(ray, job->splitter.normal) > 0;
    job->found.count = 0;
    job->work += gmm_tree_along(&job->trees[side], vec3_step(from, ray, -20 * job->tolerance), ray,
                                job->tolerance, &job->found);
    depth seen = {0};
    double nearest = INFINITY, distance;
    int beyond = 0;
    for (const uint32_t *i = job->found.items; i < job->found.items + job->found.count; i++) {
        const gmm_triangle *other = &job->triangles[*i];
        bool leaves;
        if (*i == index ||
            !crosses(other, centre, (exact){ray.x, ray.y, ray.z}, &distance, &leaves))
            continue;
        if (fabs(distance) < 20 * job->tolerance &&
            gmm_triangles_flush(source, other, job->tolerance)) {
            ++*(leaves == outward ? &seen.alike : &seen.opposed);
            seen.repeated |= leaves == outward && *i > index;
            seen.exit = seen.exit ? seen.exit : other;
        } else if (distance > 0) {
            beyond += leaves ? 1 : -1;
            if (leaves && (distance < nearest || (distance == nearest && other < seen.exit))) {
                nearest = distance;
                seen.exit = other;
            }
        }
    }
    seen.alike += source->solid && (index >= job->tools) == side;
    seen.over = outward ? beyond : beyond - seen.alike + seen.opposed;
    seen.under = seen.over + seen.alike - seen.opposed;
    return seen;
}

/* A little off the middle, which often lies on the diagonal of a face in the same plane. */
static exact point_on(const gmm_piece *piece, int attempt) {
    exact sum = {0};
    double total = 0;
    for (int i = 0; i < piece->count; i++) {
        gmm_vec3 corner = piece->corners[i].position;
        double weight = 1 + (attempt ? 1 : 0.05) * gmm_lattice_noise(i, attempt, 0);
        sum = (exact){sum.x + weight * corner.x, sum.y + weight * corner.y,
                      sum.z + weight * corner.z};
        total += weight;
    }
    return (exact){sum.x / total, sum.y / total, sum.z / total};
}

/* A ray may slip through a crack that an earlier cut or an import left, so two must agree. */
static depth depth_at(combining *job, int side, size_t index, const gmm_piece *piece) {
    /* Along no edge that people model. No plane is near more than two of them. */
    static const gmm_vec3 RAYS[] = {{0.4139F, 0.5731F, 0.7073F},
                                    {0.9632F, 0.2213F, 0.1527F},
                                    {0.1361F, 0.9743F, 0.1795F},
                                    {0.2087F, 0.1229F, 0.9702F},
                                    {0.7411F, 0.6679F, 0.0683F}};
    depth seen[GMM_COUNT(RAYS)] = {0};
    int count = 0;
    for (const gmm_vec3 *ray = RAYS; ray < RAYS + GMM_COUNT(RAYS); ray++) {
        if (fabsf(vec3_dot(*ray, job->splitter.normal)) < 0.1F)
            continue;
        seen[count] = cast(job, side, index, point_on(piece, count), *ray);
        for (int i = 0; i < count; i++)
            if (seen[i].over == seen[count].over && seen[i].under == seen[count].under)
                return seen[i];
        count++;
    }
    return seen[0];
}

static bool is_outermost(depth tool) {
    return tool.over <= 0 && tool.under > 0 && !tool.repeated;
}

/* How many times the result has a piece. A wound is closed once for each solid that it opens, so
   that the result can be counted through in its turn. */
static int copies_of(combining *job, size_t index, const gmm_piece *piece,
                     const gmm_triangle **wounded) {
    bool solid = job->triangles[index].solid, subtracts = job->kind == GMM_SUBTRACT;
    if (job->kind == GMM_UNION) {
        depth all = depth_at(job, TOOL, index, piece);
        return solid ? is_outermost(all) : all.over <= 0 || all.under <= 0;
    }
    if (index < job->tools)
        return (depth_at(job, TOOL, index, piece).under > 0) != subtracts;
    depth subject = depth_at(job, SUBJECT, index, piece);
    int open = subtracts ? subject.over - subject.opposed : subject.under - subject.alike;
    if (open <= 0 || !subject.exit || !is_outermost(depth_at(job, TOOL, index, piece)))
        return 0;
    *wounded = subject.exit;
    return open;
}

/* An import's texture is laid out for its own faces, so a wound in it gets one colour from each
   part. */
static const gmm_vertex *swatch_for(combining *job, const gmm_triangle *wounded) {
    swatch *slot = &job->swatches[(wounded->part * 31 + wounded->material) % SWATCHES];
    if (slot->part != wounded->part || slot->material != wounded->material) {
        const gmm_vertex *c = wounded->corners;
        *slot = (swatch){wounded->part, wounded->material,
                         gmm_vertex_mix(gmm_vertex_mix(c[0], c[1], 0.5F), c[2], 1.0F / 3)};
    }
    return &slot->paint;
}

static void add_piece(combining *job, const gmm_piece *piece, const gmm_triangle *source,
                      const gmm_triangle *wounded) {
    gmm_triangle triangle = wounded ? *wounded : *source;
    const gmm_vertex *paint = NULL;
    if (wounded) {
        triangle.solid = GMM_MIN(wounded->solid, GMM_MENDED);
        if (source->material != GMM_MATERIAL_OF_CUT)
            triangle.material = source->material;
        else if (!(wounded->part & GMM_PART_MODELLED))
            paint = swatch_for(job, wounded);
    }
    for (int i = 2; i < piece->count; i++) {
        triangle.corners[0] = piece->corners[0];
        triangle.corners[1] = piece->corners[i - 1];
        triangle.corners[2] = piece->corners[i];
        if (!gmm_triangle_has_area(&triangle))
            continue;
        for (int j = 0; paint && j < 3; j++) {
            gmm_vertex painted = *paint;
            painted.position = triangle.corners[j].position;
            painted.normal = triangle.corners[j].normal;
            triangle.corners[j] = painted;
        }
        if (wounded && job->kind == GMM_SUBTRACT)
            gmm_triangle_reverse(&triangle);
        GMM_PUSH(job->result, triangle);
    }
}

static int by_index(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void add_blades(combining *job, const gmm_triangle *source, int side) {
    job->found.count = 0;
    job->work += gmm_tree_near(&job->trees[side], gmm_triangles_bounds(source, 1), job->tolerance,
                               &job->found);
    bool few = job->count <= FEW_TRIANGLES && job->kind == GMM_SUBTRACT;
    if (few && job->found.count)
        qsort(job->found.items, job->found.count, sizeof(uint32_t), by_index);
    for (size_t i = 0; i < job->found.count; i++) {
        const gmm_triangle *other = &job->triangles[job->found.items[i]];
        if (other != source)
            gmm_splitter_add(&job->splitter, other, few && other->part != source->part);
        if (other > source && source >= job->triangles + job->tools) /* it may be repeated there */
            gmm_splitter_add_outline(&job->splitter, other);
    }
}

static bool too_much(const combining *job) {
    return job->result.count > GMM_MESH_MAX_TRIANGLES ||
           job->work + 4 * job->splitter.work > BASE_WORK + WORK_PER_TRIANGLE * job->count;
}

static void process(combining *job, size_t index) {
    const gmm_triangle *source = &job->triangles[index];
    bool is_tool = index >= job->tools && job->kind != GMM_UNION;
    const gmm_tree *others = &job->trees[is_tool ? SUBJECT : TOOL];
    if (is_tool && !source->solid)
        return;
    if (!others->count ||
        !gmm_bounds_touch(gmm_triangles_bounds(source, 1), others->items->bounds, job->tolerance)) {
        if (!is_tool && job->kind != GMM_INTERSECT)
            GMM_PUSH(job->result, *source);
        return;
    }
    gmm_splitter_start(&job->splitter, source);
    if (is_tool)
        add_blades(job, source, SUBJECT);
    add_blades(job, source, TOOL);
    size_t first = job->result.count;
    bool whole = !is_tool && (job->count > FEW_TRIANGLES || job->kind != GMM_SUBTRACT);
    for (gmm_piece piece; !too_much(job) && gmm_splitter_next(&job->splitter, &piece);) {
        const gmm_triangle *wounded = NULL;
        int copies = copies_of(job, index, &piece, &wounded);
        whole &= copies == 1;
        while (copies-- > 0)
            add_piece(job, &piece, source, wounded);
    }
    if (whole) {
        job->result.count = first;
        GMM_PUSH(job->result, *source);
    }
}

/* Floats are coarser far from the origin. A vast tool, such as half of space, does not count. */
static float tolerance_for(const gmm_tree trees[2]) {
    float reach = INFINITY;
    for (const gmm_tree *tree = trees; tree < trees + 2; tree++) {
        if (tree->count) {
            gmm_bounds box = tree->items->bounds;
            reach = fminf(reach, vec3_largest(vec3_max(box.max, vec3_scale(box.min, -1))));
        }
    }
    return 1e-5F * (reach > 8 ? reach / 8 : reach < 0.25F ? reach * 4 : 1);
}

/* Mends the triangles from first up to end, and returns where they end with their lids. */
static size_t mend(gmm_mesh *mesh, size_t first, size_t end) {
    gmm_mesh lids = {0};
    gmm_triangles_mend(mesh->items, first, end, &lids);
    gmm_mesh_replace(mesh, end, end, &lids);
    free(lids.items);
    return end + lids.count;
}

bool gmm_mesh_combine(gmm_mesh *mesh, gmm_boolean kind, size_t first, size_t tools,
                      gmm_error *err) {
    if (first == mesh->count)
        return true;
    tools = kind == GMM_UNION ? first : mend(mesh, first, tools);
    mend(mesh, tools, mesh->count);
    combining job = {kind, mesh->items + first, tools - first, .count = mesh->count - first};
    job.trees[SUBJECT] = gmm_tree_build(job.triangles, 0, job.tools);
    job.trees[TOOL] = gmm_tree_build(job.triangles, job.tools, job.count);
    job.tolerance = job.splitter.tolerance = tolerance_for(job.trees);
    /* An import's stray sheets, such as eyelashes, are passed over. */
    bool cuts = kind == GMM_UNION || job.tools == job.count || job.trees[TOOL].count;
    for (size_t i = job.tools; i < job.count && kind != GMM_UNION; i++)
        cuts &= job.triangles[i].solid || !(job.triangles[i].part & GMM_PART_MODELLED);
    for (size_t i = 0; cuts && i < job.count && !too_much(&job); i++)
        process(&job, i);

    bool ok = cuts && !too_much(&job);
    if (ok)
        gmm_mesh_replace(mesh, first, mesh->count, &job.result);
    else if (!cuts)
        gmm_error_set(err,
                      "only solids can cut: give a sheet a thickness, or triangles closed = true");
    else if (job.result.count > GMM_MESH_MAX_TRIANGLES)
        gmm_error_set(err, "the result has over %d triangles, which is the limit",
                      GMM_MESH_MAX_TRIANGLES);
    else
        gmm_error_set(err,
                      "too many of these solids cross in one place; combine them a few at a time");
    gmm_splitter_free(&job.splitter);
    free(job.trees[SUBJECT].items);
    free(job.trees[TOOL].items);
    free(job.found.items);
    free(job.result.items);
    return ok;
}
