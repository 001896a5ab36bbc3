/* Measuring and making solids, for the tests of meshes. */
#pragma once

#include "unit.h"

#include "core/maths.h"
#include "mesh/shapes.h"

static inline double volume_from(const gmm_mesh *mesh, gmm_vec3 apex) {
    double sum = 0;
    for (size_t i = 0; i < mesh->count; i++) {
        gmm_vec3 from_afar = vec3_sub(mesh->items[i].corners[0].position, apex);
        sum += vec3_dot(from_afar, gmm_triangle_normal(&mesh->items[i])) / 6.0;
    }
    return sum;
}

/* Only a closed solid has the same volume from every apex. This empties the mesh. */
static inline double take_volume(gmm_mesh *mesh) {
    gmm_vec3 apex = mesh->count ? mesh->items->corners[0].position : (gmm_vec3){0};
    double volume = volume_from(mesh, apex);
    for (int i = 0; i < 3; i++) {
        double other = volume_from(mesh, vec3_add(apex, vec3(i == 0, i == 1, i == 2)));
        if (fabs(other - volume) > 1e-4)
            fail_msg("it is not closed: its volume is both %g and %g", volume, other);
    }
    free(mesh->items);
    *mesh = (gmm_mesh){0};
    return volume;
}

static inline void assert_volume(gmm_mesh *mesh, double expected) {
    double volume = take_volume(mesh);
    if (!(fabs(volume - expected) < 2e-4))
        fail_msg("the volume is %.6f, not %.6f", volume, expected);
}

static inline double area_of(const gmm_mesh *mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh->count; i++)
        sum += vec3_length(gmm_triangle_normal(&mesh->items[i])) / 2.0;
    return sum;
}

static inline void add_box(gmm_mesh *mesh, gmm_bounds box, uint16_t material) {
    gmm_style style = {.part = (uint32_t)mesh->count + 1, .solid = true};
    gmm_mesh_add_box(mesh, &style, box,
                     (uint16_t[]){material, material, material, material, material, material});
}
