/* A ray from the piece counts the faces that it leaves and enters solids by. */
#include "mesh/depth.h"

#include "core/noise.h"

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

static gmm_depth cast(gmm_solids *solids, const gmm_triangle *source, bool among, exact point,
                      gmm_vec3 ray, bool outward) {
    float near = 20 * solids->tolerance;
    gmm_vec3 from = vec3_step(vec3((float)point.x, (float)point.y, (float)point.z), ray, -near);
    gmm_indices *found = &solids->found;
    found->count = 0;
    solids->work += gmm_tree_along(&solids->tree, from, ray, solids->tolerance, found);
    gmm_depth seen = {.alike = among};
    double nearest = INFINITY, distance;
    int beyond = 0;
    for (size_t i = 0; i < found->count; i++) {
        const gmm_triangle *other = &solids->triangles[found->items[i]];
        bool leaves;
        if (other == source ||
            !crosses(other, point, (exact){ray.x, ray.y, ray.z}, &distance, &leaves))
            continue;
        if (fabs(distance) < near && gmm_triangles_flush(source, other, solids->tolerance)) {
            ++*(leaves == outward ? &seen.alike : &seen.opposed);
            seen.repeated |= leaves == outward && other > source;
            seen.exit = seen.exit ? seen.exit : other;
        } else if (distance > 0) {
            beyond += leaves ? 1 : -1;
            if (leaves && (distance < nearest || (distance == nearest && other < seen.exit))) {
                nearest = distance;
                seen.exit = other;
            }
        }
    }
    seen.over = outward ? beyond : beyond - seen.alike + seen.opposed;
    seen.under = seen.over + seen.alike - seen.opposed;
    return seen;
}

/* A ray may slip through a crack that an earlier cut or an import left, so two must agree. */
gmm_depth gmm_depth_at(gmm_solids *solids, const gmm_triangle *source, bool among,
                       const gmm_piece *piece) {
    /* Along no edge that people model. Those that graze the piece are passed over. */
    static const gmm_vec3 RAYS[] = {{0.4139F, 0.5731F, 0.7073F},
                                    {0.9632F, 0.2213F, 0.1527F},
                                    {0.1361F, 0.9743F, 0.1795F},
                                    {0.2087F, 0.1229F, 0.9702F},
                                    {0.7411F, 0.6679F, 0.0683F}};
    gmm_vec3 normal = vec3_unit(gmm_triangle_normal(source));
    gmm_depth seen[GMM_COUNT(RAYS)] = {0};
    int count = 0;
    for (const gmm_vec3 *ray = RAYS; ray < RAYS + GMM_COUNT(RAYS); ray++) {
        float rise = vec3_dot(*ray, normal);
        if (fabsf(rise) < 0.1F)
            continue;
        gmm_depth now = cast(solids, source, among, point_on(piece, count), *ray, rise > 0);
        if (among && (now.over > 1 || (now.over > 0 && now.opposed))) /* buried either way */
            return now;
        for (int i = 0; i < count; i++)
            if (seen[i].over == now.over && seen[i].under == now.under)
                return seen[i];
        seen[count++] = now;
    }
    return seen[0];
}

void gmm_solids_free(gmm_solids *solids) {
    free(solids->tree.items);
    free(solids->found.items);
}
