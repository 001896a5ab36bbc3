#include "mesh/shapes.h"

#include "core/maths.h"
#include "core/noise.h"

static gmm_style with_material(const gmm_style *style, uint16_t material) {
    gmm_style flat = *style;
    flat.material = material;
    flat.smooth = false;
    return flat;
}

void gmm_mesh_add_box(gmm_mesh *mesh, const gmm_style *style, gmm_bounds box,
                      const uint16_t materials[6]) {
    /* A corner's bits say which of x, y and z are at their maximum. */
    static const int FACES[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int face = 0; face < 6; face++) {
        gmm_vec3 points[4];
        for (int i = 0; i < 4; i++) {
            int bits = FACES[face][i];
            points[i] = vec3(bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                             bits & 4 ? box.max.z : box.min.z);
        }
        gmm_style side = with_material(style, materials[face]);
        gmm_mesh_add_polygon(mesh, &side, points, 4);
    }
}

void gmm_mesh_add_prism(gmm_mesh *mesh, const gmm_style *style, const gmm_vec3 *outline,
                        size_t count, gmm_vec3 sweep, uint16_t end_material) {
    float winding = 0;
    for (size_t i = 0; i < count; i++)
        winding += vec3_dot(vec3_cross(outline[i], outline[(i + 1) % count]), sweep);
    gmm_vec3 *far = GMM_NEW(gmm_vec3, 2 * count), *near = far + count;
    for (size_t i = 0; i < count; i++) {
        near[count - 1 - i] = outline[winding > 0 ? i : count - 1 - i];
        far[i] = vec3_add(near[count - 1 - i], sweep);
    }
    gmm_style end = with_material(style, end_material),
              side = with_material(style, style->material);
    gmm_mesh_add_polygon(mesh, &end, near, count);
    gmm_mesh_add_polygon(mesh, &end, far, count);
    for (size_t i = 0; i < count; i++) {
        size_t j = (i + 1) % count;
        gmm_mesh_add_polygon(
            mesh, &side, (gmm_vec3[]){near[count - 1 - i], near[count - 1 - j], far[j], far[i]}, 4);
    }
    free(far);
}

/* Joins two rings of sides + 1 vertices, whose last repeats the first with another uv. */
static void add_band(gmm_mesh *mesh, const gmm_style *style, const gmm_vertex *lower,
                     const gmm_vertex *upper, int sides) {
    for (int i = 0; i < sides; i++) {
        gmm_mesh_add(mesh, style, lower[i], lower[i + 1], upper[i + 1]);
        gmm_mesh_add(mesh, style, lower[i], upper[i + 1], upper[i]);
    }
}

static void add_cap(gmm_mesh *mesh, const gmm_style *style, uint16_t material,
                    const gmm_vertex *ring, int sides, bool is_start) {
    gmm_vec3 *points = GMM_NEW(gmm_vec3, sides);
    for (int i = 0; i < sides; i++)
        points[i] = ring[is_start ? sides - 1 - i : i].position;
    gmm_style cap = with_material(style, material);
    gmm_mesh_add_polygon(mesh, &cap, points, sides);
    free(points);
}

/* Starts half a side round, so that four sides make a square along the axes. */
static gmm_vec2 *unit_circle(int sides) {
    gmm_vec2 *circle = GMM_NEW(gmm_vec2, sides + 1);
    for (int i = 0; i <= sides; i++) {
        double sine, cosine;
        gmm_sincos_degrees(180 + (i % sides + 0.5) * 360 / sides, &sine, &cosine);
        circle[i] = (gmm_vec2){(float)cosine, (float)sine};
    }
    return circle;
}

static gmm_vec3 profile_step(const gmm_vec2 *profile, size_t segment) {
    return vec3(profile[segment + 1].x - profile[segment].x, 0,
                profile[segment + 1].y - profile[segment].y);
}

/* The normal (radial, 0, vertical) of a segment where it meets its neighbour: shared, unless they
   meet at a corner. */
static gmm_vec3 profile_normal(const gmm_lathe_desc *desc, size_t segment, size_t neighbour) {
    gmm_vec3 along = vec3_unit(profile_step(desc->profile, segment));
    if (neighbour < desc->count - 1) {
        gmm_vec3 next = vec3_unit(profile_step(desc->profile, neighbour));
        along = vec3_dot(along, next) > 0.6F ? vec3_unit(vec3_add(along, next)) : along;
    }
    return vec3(along.z, 0, -along.x);
}

typedef struct {
    const gmm_lathe_desc *desc;
    gmm_vec2 *circle;
    gmm_vec2 uv_scale;
    float first_v;
    gmm_vertex *lower, *upper;
} lathe;

static lathe new_lathe(const gmm_lathe_desc *desc, bool fit) {
    float widest = desc->profile[0].x, length = 0;
    for (size_t i = 1; i < desc->count; i++) {
        widest = GMM_MAX(widest, desc->profile[i].x);
        length += vec3_length(profile_step(desc->profile, i - 1));
    }
    lathe shape = {desc,
                   unit_circle(desc->sides),
                   {(float)(2 * GMM_PI) * widest, 1},
                   fit ? 0 : desc->at.z + desc->profile[0].y,
                   .lower = GMM_NEW(gmm_vertex, 2 * (desc->sides + 1))};
    if (fit && length > 0)
        shape.uv_scale = (gmm_vec2){1, 1 / length};
    shape.upper = shape.lower + desc->sides + 1;
    return shape;
}

static void free_lathe(lathe *shape) {
    free(shape->lower);
    free(shape->circle);
}

static void lathe_ring(const lathe *shape, gmm_vertex *ring, gmm_vec2 at, size_t point,
                       gmm_vec3 normal, float v, bool level) {
    const gmm_lathe_desc *desc = shape->desc;
    for (int i = 0; i <= desc->sides; i++) {
        gmm_vec2 out = shape->circle[i];
        gmm_vec3 position = vec3_add(desc->at, vec3(out.x * at.x, out.y * at.x, at.y));
        if (desc->jitter > 0) {
            int column = at.x > 1e-6F ? i % desc->sides : 0;
            gmm_vec3 push =
                vec3(gmm_lattice_noise(column, (int)point, desc->seed) - 0.5F,
                     gmm_lattice_noise(column, (int)point, desc->seed + 1) - 0.5F,
                     point ? gmm_lattice_noise(column, (int)point, desc->seed + 2) - 0.5F : 0);
            position = vec3_step(position, push, 2 * desc->jitter);
        }
        gmm_vec2 uv = {(1 - (float)i / (float)desc->sides) * shape->uv_scale.x,
                       v * shape->uv_scale.y};
        ring[i] = (gmm_vertex){position, vec3(out.x * normal.x, out.y * normal.x, normal.z),
                               .uv = level ? (gmm_vec2){position.x, position.y} : uv};
    }
}

void gmm_mesh_add_lathe_band(gmm_mesh *mesh, const gmm_style *style, const gmm_lathe_desc *desc,
                             gmm_lathe_ring from, gmm_lathe_ring to) {
    lathe shape = new_lathe(desc, style->fit);
    for (int i = 0; i < 2; i++) {
        gmm_lathe_ring ring = i ? to : from;
        lathe_ring(&shape, i ? shape.upper : shape.lower, ring.at, ring.point,
                   vec3(ring.normal.x, 0, ring.normal.y), shape.first_v + ring.distance, false);
    }
    add_band(mesh, style, shape.lower, shape.upper, desc->sides);
    free_lathe(&shape);
}

gmm_face_map gmm_lathe_end_map(const gmm_lathe_desc *desc, bool last, bool fit) {
    gmm_vec2 *circle = unit_circle(desc->sides), end = desc->profile[last ? desc->count - 1 : 0];
    gmm_vec3 *points = GMM_NEW(gmm_vec3, desc->sides);
    for (int i = 0; i < desc->sides; i++)
        points[i] = vec3_step(desc->at, vec3(circle[i].x, circle[i].y, 0), end.x);
    gmm_face_map map = gmm_face_map_of(points, desc->sides, fit);
    free(points);
    free(circle);
    return map;
}

void gmm_mesh_add_lathe(gmm_mesh *mesh, const gmm_style *style, const gmm_lathe_desc *desc) {
    const gmm_vec2 *profile = desc->profile;
    size_t first = mesh->count, last = desc->count - 1;
    float volume = 0;
    for (size_t i = 0; i < last; i++)
        volume += (profile[i].x + profile[i + 1].x) * profile_step(profile, i).z;
    lathe shape = new_lathe(desc, style->fit);
    bool closed = profile[0].x == profile[last].x && profile[0].y == profile[last].y;
    gmm_vertex *lower = shape.lower, *upper = shape.upper;
    float v = shape.first_v;
    for (size_t i = 0; i < last; i++) {
        gmm_vec3 step = profile_step(profile, i);
        lathe_ring(&shape, lower, profile[i], i, profile_normal(desc, i, i - 1), v, step.z == 0);
        v += vec3_length(step);
        lathe_ring(&shape, upper, profile[i + 1], i + 1, profile_normal(desc, i, i + 1), v,
                   step.z == 0);
        add_band(mesh, style, lower, upper, desc->sides);
        if (i == 0 && !closed)
            add_cap(mesh, style, desc->end_material, lower, desc->sides, true);
    }
    if (!closed)
        add_cap(mesh, style, desc->end_material, upper, desc->sides, false);
    for (size_t i = first; volume < 0 && i < mesh->count; i++) /* the profile ran downward */
        gmm_triangle_reverse(&mesh->items[i]);
    free_lathe(&shape);
}

void gmm_mesh_add_tube(gmm_mesh *mesh, const gmm_style *style, const gmm_tube_desc *desc) {
    int sides = desc->sides;
    const gmm_vec3 *path = desc->path;
    gmm_vec2 *circle = unit_circle(sides);
    gmm_vertex *rings = GMM_NEW(gmm_vertex, 2 * (sides + 1));
    gmm_vec3 across = {0};
    float v = 0, length = 0, girth = (float)(2 * GMM_PI) * desc->radii[0];
    for (size_t i = 1; i < desc->count; i++)
        length += vec3_length(vec3_sub(path[i], path[i - 1]));
    for (size_t i = 0; i < desc->count; i++) {
        gmm_vec3 before = vec3_sub(path[i], path[i ? i - 1 : 0]);
        gmm_vec3 after = vec3_sub(path[GMM_MIN(i + 1, desc->count - 1)], path[i]);
        gmm_vec3 along = vec3_unit(vec3_add(vec3_unit(before), vec3_unit(after)));
        /* Carrying the last ring's frame forward keeps the tube from twisting. */
        across = vec3_step(across, along, -vec3_dot(across, along));
        across = vec3_length(across) > 0.01F ? vec3_unit(across) : vec3_across(along);
        v += vec3_length(before);
        gmm_vertex *ring = rings + i % 2 * (sides + 1);
        for (int j = 0; j <= sides; j++) {
            gmm_vec3 out =
                vec3_step(vec3_scale(across, circle[j].x), vec3_cross(along, across), circle[j].y);
            gmm_vec2 uv = style->fit && length > 0
                              ? (gmm_vec2){1 - (float)j / (float)sides, v / length}
                              : (gmm_vec2){girth * (float)j / (float)sides, v};
            ring[j] = (gmm_vertex){vec3_step(path[i], out, desc->radii[i]), out, .uv = uv};
        }
        if (i > 0)
            add_band(mesh, style, rings + (i - 1) % 2 * (sides + 1), ring, sides);
        if (i == 0 || i == desc->count - 1)
            add_cap(mesh, style, desc->end_material, ring, sides, i == 0);
    }
    free(rings);
    free(circle);
}

static gmm_vec3 face_normal(const gmm_indexed_desc *desc, const uint32_t *face) {
    const gmm_vec3 *p = desc->positions;
    return vec3_cross(vec3_sub(p[face[1]], p[face[0]]), vec3_sub(p[face[2]], p[face[0]]));
}

void gmm_mesh_add_indexed(gmm_mesh *mesh, const gmm_style *style, const gmm_indexed_desc *desc) {
    gmm_vec3 *summed = GMM_NEW(gmm_vec3, desc->vertex_count);
    for (size_t i = 0; i < desc->index_count; i++) {
        gmm_vec3 *sum = &summed[desc->indices[i]];
        *sum = vec3_add(*sum, face_normal(desc, desc->indices + i / 3 * 3));
    }
    const gmm_vec3 *normals = desc->normals ? desc->normals : summed;
    size_t first = mesh->count;
    double volume = 0;
    for (const uint32_t *face = desc->indices; face < desc->indices + desc->index_count;
         face += 3) {
        gmm_vec3 flat = vec3_unit(face_normal(desc, face));
        volume += vec3_dot(vec3_sub(desc->positions[face[0]], desc->positions[0]),
                           face_normal(desc, face));
        gmm_vertex corners[3];
        for (int i = 0; i < 3; i++) {
            gmm_vec3 position = desc->positions[face[i]];
            corners[i] =
                (gmm_vertex){position, vec3_unit(normals[face[i]]),
                             .uv = desc->uvs ? desc->uvs[face[i]] : gmm_planar_uv(position, flat)};
        }
        gmm_mesh_add(mesh, style, corners[0], corners[1], corners[2]);
    }
    for (size_t i = first; style->solid && volume < 0 && i < mesh->count; i++) /* inside out */
        gmm_triangle_reverse(&mesh->items[i]);
    free(summed);
}
