#include "mesh/mesh.h"

#include <string.h>

void gmm_mesh_replace(gmm_mesh *mesh, size_t first, size_t end, const gmm_mesh *other) {
    size_t after = mesh->count - end;
    mesh->count = first + other->count + after;
    if (!mesh->count)
        return;
    mesh->items = gmm_reserve(mesh->items, &mesh->capacity, mesh->count, sizeof(gmm_triangle));
    if (first + other->count != end)
        memmove(mesh->items + first + other->count, mesh->items + end,
                after * sizeof(gmm_triangle));
    if (other->count)
        memcpy(mesh->items + first, other->items, other->count * sizeof(gmm_triangle));
}

void gmm_mesh_add(gmm_mesh *mesh, const gmm_style *style, gmm_vertex a, gmm_vertex b,
                  gmm_vertex c) {
    if (!gmm_has_area(a.position, b.position, c.position))
        return;
    GMM_PUSH(*mesh,
             (gmm_triangle){{a, b, c}, style->part, style->material, style->solid, style->holdout});
    gmm_triangle *added = &mesh->items[mesh->count - 1];
    if (!style->smooth)
        added->corners[0].normal = added->corners[1].normal = added->corners[2].normal =
            vec3_unit(gmm_triangle_normal(added));
}

gmm_vec2 gmm_planar_uv(gmm_vec3 point, gmm_vec3 normal) {
    if (fabsf(normal.z) > 0.98F)
        return (gmm_vec2){point.x, point.y};
    gmm_vec3 level = vec3_unit(vec3(normal.y, -normal.x, 0)); /* rightward, seen from outside */
    return (gmm_vec2){vec3_dot(point, level), vec3_dot(point, vec3_cross(level, normal))};
}

gmm_vec3 gmm_polygon_normal(const gmm_vec3 *points, size_t count) {
    gmm_vec3 normal = {0};
    for (size_t i = 2; i < count; i++)
        normal = vec3_add(
            normal, vec3_cross(vec3_sub(points[i - 1], points[0]), vec3_sub(points[i], points[0])));
    return vec3_unit(normal);
}

gmm_face_map gmm_face_map_of(const gmm_vec3 *points, size_t count, bool fit) {
    gmm_face_map map = {
        gmm_polygon_normal(points, count), {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; fit && i < count; i++) {
        gmm_vec2 uv = gmm_planar_uv(points[i], map.normal);
        map.low = (gmm_vec2){GMM_MIN(map.low.x, uv.x), GMM_MIN(map.low.y, uv.y)};
        map.high = (gmm_vec2){GMM_MAX(map.high.x, uv.x), GMM_MAX(map.high.y, uv.y)};
    }
    return map;
}

gmm_vec2 gmm_face_uv(const gmm_face_map *map, gmm_vec3 point) {
    gmm_vec2 uv = gmm_planar_uv(point, map->normal), low = map->low, high = map->high;
    if (!(high.x > low.x && high.y > low.y))
        return uv;
    uv = (gmm_vec2){(uv.x - low.x) / (high.x - low.x), (uv.y - low.y) / (high.y - low.y)};
    /* On a floor, a picture's top is the far edge. */
    return (gmm_vec2){uv.x, fabsf(map->normal.z) <= 0.98F ? uv.y : 1 - uv.y};
}

void gmm_mesh_lay_uv(gmm_mesh *mesh, size_t first, const gmm_face_map *map) {
    for (size_t i = 3 * first; i < 3 * mesh->count; i++) {
        gmm_vertex *corner = &mesh->items[i / 3].corners[i % 3];
        corner->uv = gmm_face_uv(map, corner->position);
    }
}

static float turn(gmm_vec3 a, gmm_vec3 b, gmm_vec3 c, gmm_vec3 normal) {
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), normal);
}

static bool is_ear(const gmm_vertex *corners, size_t count, size_t tip, gmm_vec3 normal) {
    gmm_vec3 a = corners[(tip + count - 1) % count].position, b = corners[tip].position;
    gmm_vec3 c = corners[(tip + 1) % count].position;
    if (turn(a, b, c, normal) < 0)
        return false;
    for (size_t i = 2; i < count - 1; i++) {
        gmm_vec3 p = corners[(tip + i) % count].position;
        if (turn(a, b, p, normal) > 0 && turn(b, c, p, normal) > 0 && turn(c, a, p, normal) >= 0)
            return false;
    }
    return true;
}

void gmm_mesh_add_polygon(gmm_mesh *mesh, const gmm_style *style, const gmm_vec3 *points,
                          size_t count) {
    gmm_face_map map = gmm_face_map_of(points, count, style->fit);
    gmm_vec3 normal = map.normal;
    gmm_vertex few[8], *corners = count <= GMM_COUNT(few) ? few : GMM_NEW(gmm_vertex, count);
    for (size_t i = 0; i < count; i++)
        corners[i] = (gmm_vertex){points[i], normal, .uv = gmm_face_uv(&map, points[i])};

    /* Ear clipping. An outline that crosses itself may have no ear; then any corner goes. */
    for (size_t tip = 1, tried = 0; count >= 3 && vec3_dot(normal, normal) > 0; tip %= count) {
        if (tried++ < count && !is_ear(corners, count, tip, normal)) {
            tip++;
            continue;
        }
        gmm_mesh_add(mesh, style, corners[(tip + count - 1) % count], corners[tip],
                     corners[(tip + 1) % count]);
        count--;
        for (size_t i = tip; i < count; i++)
            corners[i] = corners[i + 1];
        tried = 0;
    }
    if (corners != few)
        free(corners);
}

gmm_transform gmm_transform_chain(const gmm_transform *outer, const gmm_transform *inner) {
    return (gmm_transform){gmm_transform_direction(outer, inner->x_axis),
                           gmm_transform_direction(outer, inner->y_axis),
                           gmm_transform_direction(outer, inner->z_axis),
                           gmm_transform_point(outer, inner->origin)};
}

void gmm_triangle_reverse(gmm_triangle *triangle) {
    gmm_vertex second = triangle->corners[1];
    triangle->corners[1] = triangle->corners[2];
    triangle->corners[2] = second;
    for (int i = 0; i < 3; i++)
        triangle->corners[i].normal = vec3_scale(triangle->corners[i].normal, -1);
}

void gmm_triangles_transform(gmm_triangle *triangles, size_t count,
                             const gmm_transform *transform) {
    gmm_transform move = *transform, turn = gmm_transform_cofactors(transform);
    bool mirrors = gmm_transform_mirrors(transform);
    for (gmm_triangle *triangle = triangles; count-- > 0; triangle++) {
        for (gmm_vertex *corner = triangle->corners; corner < triangle->corners + 3; corner++) {
            corner->position = gmm_transform_point(&move, corner->position);
            corner->normal = vec3_unit(gmm_transform_direction(&turn, corner->normal));
        }
        if (mirrors)
            gmm_triangle_reverse(triangle);
    }
}

gmm_bounds gmm_triangles_bounds(const gmm_triangle *triangles, size_t count) {
    gmm_bounds bounds = {vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < 3; j++) {
            bounds.min = vec3_min(bounds.min, triangles[i].corners[j].position);
            bounds.max = vec3_max(bounds.max, triangles[i].corners[j].position);
        }
    }
    return bounds;
}

gmm_bounds gmm_triangles_bounds_after(const gmm_triangle *triangles, size_t count,
                                      const gmm_transform *transform) {
    gmm_bounds bounds = gmm_triangles_bounds(triangles, 0);
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < 3; j++) {
            gmm_vec3 point = gmm_transform_direction(transform, triangles[i].corners[j].position);
            bounds = (gmm_bounds){vec3_min(bounds.min, point), vec3_max(bounds.max, point)};
        }
    }
    return (gmm_bounds){vec3_add(bounds.min, transform->origin),
                        vec3_add(bounds.max, transform->origin)};
}
