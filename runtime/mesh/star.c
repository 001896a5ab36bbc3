#include "mesh/star.h"

#include <string.h>

static uint64_t point_hash(gmm_vec3 point) {
    point = vec3_add(point, vec3(0, 0, 0)); /* so that -0 is 0 */
    uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    uint64_t hash = (bits[0] | (uint64_t)bits[1] << 32) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32 ^ bits[2]) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 32;
}

/* An edge and its reverse add up to 0. */
static uint64_t edge_hash(uint64_t from, uint64_t to) {
    return from * (to >> 17) - to * (from >> 17);
}

static gmm_vec3 middle_of(const gmm_triangle *triangles, size_t count) {
    gmm_bounds box = gmm_triangles_bounds(triangles, count);
    return vec3_mix(box.min, box.max, 0.5F);
}

/* The side of an edge that the counted ray passes on. Its reverse gives exactly the opposite. */
static float side_of(gmm_vec3 a, gmm_vec3 b) {
    return vec3_dot(vec3_cross(a, b), vec3(0.4139F, 0.5731F, 0.7073F));
}

bool gmm_triangles_form_star(const gmm_triangle *triangles, size_t count, float margin) {
    gmm_vec3 middle = middle_of(triangles, count);
    uint64_t unpaired = 0;
    int met = 0;
    for (const gmm_triangle *one = triangles; one < triangles + count; one++) {
        gmm_vec3 p = one->corners[0].position, q = one->corners[1].position,
                 r = one->corners[2].position, normal = gmm_triangle_normal(one);
        gmm_vec3 a = vec3_sub(p, middle), b = vec3_sub(q, middle), c = vec3_sub(r, middle);
        float height = vec3_dot(a, normal);
        if (!one->solid || height <= 0 ||
            height * height <= margin * margin * vec3_dot(normal, normal))
            return false;
        met += side_of(a, b) >= 0 && side_of(b, c) >= 0 && side_of(c, a) >= 0;
        uint64_t i = point_hash(p), j = point_hash(q), k = point_hash(r);
        unpaired += edge_hash(i, j) + edge_hash(j, k) + edge_hash(k, i);
    }
    return met == 1 && !unpaired;
}
