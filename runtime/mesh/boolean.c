/* Each triangle is split until no piece crosses a surface. A piece then stays or goes by how many
   solids hold the space on each side of it, which a ray from its centre counts. */
#include "mesh/boolean.h"

#include <string.h>

#include "mesh/depth.h"
#include "mesh/lids.h"
#include "mesh/star.h"

/* In a subtraction of up to this many triangles, pieces are split by whole planes, in order. That
   makes more of them than are needed, and the last bits of pinned pictures depend on it. */
enum { FEW_TRIANGLES = 512 };

/* Steps of searching and splitting. Solids that all cross one another need their number cubed. */
static const size_t BASE_WORK = 600000000, WORK_PER_TRIANGLE = 3000;

enum { SUBJECT, TOOL };
enum { SWATCHES = 251, SOUNDING_BITS = 12 };

typedef struct {
    uint32_t part;
    uint16_t material;
    gmm_vertex paint;
} swatch;

/* A depth, and where it was measured. */
typedef struct {
    const gmm_triangle *source;
    gmm_vec3 point;
    gmm_depth depth;
} sounding;

typedef struct {
    gmm_boolean kind;
    const gmm_triangle *triangles;
    size_t tools, count;
    bool few;
    gmm_stretch part; /* the triangle's primitive */
    bool plain;       /* it does not cross itself */
    gmm_solids solids[2];
    /* No face of that side is near the triangle; or if it is of that side, none is on it or in
       front of it. Such triangles lie as deep as each other where they share a corner. */
    bool clear[2];
    sounding *corners[2]; /* of recent clear triangles, by a hash of the point */
    sounding last;        /* of a piece among the tools */
    gmm_splitter splitter;
    swatch swatches[SWATCHES];
    gmm_mesh result;
} combining;

static sounding *slot_for(const combining *job, int side, gmm_vec3 point) {
    uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    uint32_t hash = bits[0] * 0x9e3779b1U + bits[1] * 0x85ebca6bU + bits[2] * 0xc2b2ae35U;
    return &job->corners[side][hash >> (32 - SOUNDING_BITS)];
}

static gmm_depth depth_of_clear(combining *job, int side, const gmm_triangle *source, bool among,
                                const gmm_piece *piece) {
    const sounding *known = NULL;
    for (int i = 0; i < 3 && !known; i++) {
        gmm_vec3 p = source->corners[i].position;
        const sounding *slot = slot_for(job, side, p);
        if (slot->source && p.x == slot->point.x && p.y == slot->point.y && p.z == slot->point.z)
            known = slot;
    }
    gmm_depth depth = known ? known->depth : gmm_depth_at(&job->solids[side], source, among, piece);
    for (int i = 0; i < 3 && depth.alike == among && !depth.opposed; i++) {
        gmm_vec3 p = source->corners[i].position;
        *slot_for(job, side, p) = (sounding){source, p, depth};
    }
    return depth;
}

/* Rays are most of the work, so a depth is taken from a neighbour where that is sure. */
static gmm_depth depth_at(combining *job, int side, size_t index, const gmm_piece *piece) {
    const gmm_triangle *source = &job->triangles[index];
    bool among = source->solid && (index >= job->tools) == side;
    if (job->clear[side])
        return depth_of_clear(job, side, source, among, piece);
    if (!among)
        return gmm_depth_at(&job->solids[side], source, false, piece);
    /* Deep among the tools, a piece is buried unless enough blades lie on the way to it. */
    gmm_vec3 point = gmm_piece_middle(piece);
    int over = job->last.source == source ? job->last.depth.over : 0;
    if (over < 2 || gmm_splitter_exits(&job->splitter, job->last.point, point, over) == over)
        job->last =
            (sounding){source, point, gmm_depth_at(&job->solids[side], source, true, piece)};
    return job->last.depth;
}

static bool is_outermost(gmm_depth tool) {
    return tool.over <= 0 && tool.under > 0 && !tool.repeated;
}

/* How many times the result has a piece. A wound is closed once for each solid that it opens, so
   that the result can be counted through in its turn. */
static int copies_of(combining *job, size_t index, const gmm_piece *piece,
                     const gmm_triangle **wounded) {
    bool solid = job->triangles[index].solid, subtracts = job->kind == GMM_SUBTRACT;
    if (job->kind == GMM_UNION) {
        gmm_depth all = depth_at(job, TOOL, index, piece);
        return solid ? is_outermost(all) : all.over <= 0 || all.under <= 0;
    }
    if (index < job->tools)
        return (depth_at(job, TOOL, index, piece).under > 0) != subtracts;
    gmm_depth subject = depth_at(job, SUBJECT, index, piece);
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
    gmm_solids *solids = &job->solids[side];
    gmm_indices *near = &solids->found;
    near->count = 0;
    solids->work += gmm_tree_near(&solids->tree, gmm_triangles_bounds(source, 1), solids->tolerance,
                                  job->plain ? job->part : (gmm_stretch){0}, near);
    if (job->few && near->count)
        qsort(near->items, near->count, sizeof(uint32_t), by_index);
    bool is_tool = source >= job->triangles + job->tools;
    bool clear = !job->few && (!near->count || (source->solid && is_tool == side));
    size_t blades = job->splitter.blades.count;
    for (size_t i = 0; i < near->count; i++) {
        const gmm_triangle *other = &job->triangles[near->items[i]];
        bool may_repeat_it = is_tool && other > source;
        if (other != source)
            clear &= gmm_splitter_add(&job->splitter, other,
                                      job->few && other->part != source->part, may_repeat_it);
    }
    job->clear[side] = clear && job->splitter.blades.count == blades;
}

static bool too_much(const combining *job) {
    size_t work = job->solids[SUBJECT].work + job->solids[TOOL].work + 4 * job->splitter.work;
    return job->result.count > GMM_MESH_MAX_TRIANGLES ||
           work > BASE_WORK + WORK_PER_TRIANGLE * job->count;
}

/* A triangle always has its neighbours near it, and trying those is most of a union. */
static void enter_part(combining *job, size_t first) {
    const gmm_triangle *triangles = job->triangles;
    size_t end = first + 1, most = first < job->tools ? job->tools : job->count;
    while (end < most && triangles[end].part == triangles[first].part)
        end++;
    job->part = (gmm_stretch){first, end};
    job->plain =
        !job->few && first >= job->tools &&
        gmm_triangles_form_star(triangles + first, end - first, 40 * job->splitter.tolerance);
}

static void process(combining *job, size_t index) {
    if (index == job->part.end)
        enter_part(job, index);
    const gmm_triangle *source = &job->triangles[index];
    bool is_tool = index >= job->tools && job->kind != GMM_UNION;
    const gmm_solids *others = &job->solids[is_tool ? SUBJECT : TOOL];
    if (is_tool && !source->solid)
        return;
    if (!others->tree.count || !gmm_bounds_touch(gmm_triangles_bounds(source, 1),
                                                 others->tree.items->bounds, others->tolerance)) {
        if (!is_tool && job->kind != GMM_INTERSECT)
            GMM_PUSH(job->result, *source);
        return;
    }
    gmm_splitter_start(&job->splitter, source);
    if (is_tool) {
        add_blades(job, source, SUBJECT);
        const gmm_piece *unsplit = job->splitter.pending.items;
        if (job->clear[SUBJECT] && depth_at(job, SUBJECT, index, unsplit).over <= 0)
            return;
    }
    add_blades(job, source, TOOL);
    size_t first = job->result.count;
    bool whole = !is_tool && !job->few;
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
static float tolerance_for(const gmm_solids sides[2]) {
    float reach = INFINITY;
    for (const gmm_solids *side = sides; side < sides + 2; side++) {
        if (side->tree.count) {
            gmm_bounds box = side->tree.items->bounds;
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
    job.few = job.count <= FEW_TRIANGLES && kind == GMM_SUBTRACT;
    gmm_solids *sides = job.solids;
    sides[SUBJECT].triangles = sides[TOOL].triangles = job.triangles;
    sides[SUBJECT].tree = gmm_tree_build(job.triangles, 0, job.tools, true);
    sides[TOOL].tree = gmm_tree_build(job.triangles, job.tools, job.count, true);
    job.corners[SUBJECT] = GMM_NEW(sounding, job.few ? 0 : 1 << SOUNDING_BITS);
    job.corners[TOOL] = GMM_NEW(sounding, job.few ? 0 : 1 << SOUNDING_BITS);
    job.splitter.tolerance = tolerance_for(sides);
    sides[SUBJECT].tolerance = sides[TOOL].tolerance = job.splitter.tolerance;
    /* An import's stray sheets, such as eyelashes, are passed over. */
    bool cuts = kind == GMM_UNION || job.tools == job.count || sides[TOOL].tree.count;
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
    gmm_solids_free(&sides[SUBJECT]);
    gmm_solids_free(&sides[TOOL]);
    free(job.corners[SUBJECT]);
    free(job.corners[TOOL]);
    free(job.result.items);
    return ok;
}
