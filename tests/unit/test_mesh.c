#include "unit.h"

#include "core/maths.h"
#include "mesh/shapes.h"
#include "mesh/subtract.h"

/* Right only for closed solids that are wound outward, so it checks both. */
static double volume(const gmm_mesh *mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh->count; i++) {
        gmm_vec3 from_afar = vec3_sub(mesh->items[i].corners[0].position, vec3(-3, 2, -1));
        sum += vec3_dot(from_afar, gmm_triangle_normal(&mesh->items[i])) / 6.0;
    }
    return sum;
}

static void assert_volume(gmm_mesh *mesh, double expected) {
    if (fabs(volume(mesh) - expected) > 2e-4)
        fail_msg("the volume is %g, not %g", volume(mesh), expected);
    free(mesh->items);
    *mesh = (gmm_mesh){0};
}

static void add_box(gmm_mesh *mesh, gmm_bounds box, uint16_t material) {
    gmm_style style = {.part = (uint32_t)mesh->count + 1, .solid = true};
    gmm_mesh_add_box(mesh, &style, box,
                     (uint16_t[]){material, material, material, material, material, material});
}

static void shapes_are_closed_and_outward(void **state) {
    gmm_mesh mesh = {0};
    gmm_style style = {.solid = true, .smooth = true};
    double twelve_sided = 6 * gmm_sin(GMM_PI / 6);

    const gmm_vec2 up[] = {{1, 0}, {1, 2}, {0, 5}}, down[] = {{0, 5}, {1, 2}, {1, 0}};
    for (int i = 0; i < 2; i++) {
        gmm_mesh_add_lathe(&mesh, &style, &(gmm_lathe_desc){i ? up : down, 3, .sides = 12});
        assert_volume(&mesh, twelve_sided * 3);
    }
    const gmm_vec2 hoop[] = {{1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 0}};
    gmm_mesh_add_lathe(&mesh, &style, &(gmm_lathe_desc){hoop, 5, .sides = 12});
    assert_volume(&mesh, twelve_sided * 3);

    const gmm_vec3 path[] = {{0, 0, 0}, {1, 2, 2}};
    gmm_mesh_add_tube(&mesh, &style, &(gmm_tube_desc){path, (float[]){1, 1}, 2, .sides = 12});
    assert_volume(&mesh, twelve_sided * 3);

    const gmm_vec3 comb[] = {{0, 0, 0}, {3, 0, 0}, {3, 2, 0}, {2, 2, 0},
                             {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
    for (int sense = -1; sense <= 1; sense += 2) {
        gmm_mesh_add_prism(&mesh, &style, comb, 8, vec3(0, 0, 2 * (float)sense), 0);
        for (size_t i = 0; i < mesh.count; i++) /* no triangle of an end folds over another */
            if (mesh.items[i].corners[0].position.z == 0)
                assert_true(mesh.items[i].corners[0].normal.z * (float)sense <= 0);
        assert_volume(&mesh, 10);
    }

    add_box(&mesh, (gmm_bounds){{0, 0, 0}, {1, 2, 3}}, 0);
    gmm_triangles_transform(mesh.items, mesh.count,
                            &(gmm_transform){{-2, 0, 0}, {0, 1, 0}, {0, 0, 1}, {5, 0, 0}});
    for (size_t i = 0; i < mesh.count; i++)
        assert_true(vec3_dot(mesh.items[i].corners[0].normal, gmm_triangle_normal(&mesh.items[i])) >
                    0);
    assert_volume(&mesh, 12);
}

static gmm_bounds random_box(uint64_t *seed, bool on_grid) {
    float v[6];
    for (int i = 0; i < 6; i++)
        v[i] = on_grid ? floorf(unit_between(seed, 0, 3)) / 2 : unit_between(seed, 0, 1);
    return (gmm_bounds){{v[0], v[1], v[2]},
                        {v[0] + v[3] + 0.5F, v[1] + v[4] + 0.5F, v[2] + v[5] + 0.5F}};
}

static gmm_bounds overlap(gmm_bounds a, gmm_bounds b) {
    return (gmm_bounds){vec3_max(a.min, b.min), vec3_min(a.max, b.max)};
}

static double box_volume(gmm_bounds box) {
    gmm_vec3 size = vec3_max(vec3_sub(box.max, box.min), (gmm_vec3){0});
    return (double)size.x * size.y * size.z;
}

/* On a grid, faces lie in each other's planes, which is the hard case. */
static void subtraction_leaves_the_exact_volume(void **state) {
    uint64_t seed = 7;
    for (int i = 0; i < 400; i++) {
        gmm_bounds a = random_box(&seed, i % 2), b = random_box(&seed, i % 2),
                   c = random_box(&seed, i % 2);
        gmm_mesh mesh = {0};
        add_box(&mesh, a, 3);
        add_box(&mesh, b, GMM_MATERIAL_OF_CUT);
        add_box(&mesh, c, GMM_MATERIAL_OF_CUT);
        gmm_mesh_subtract(&mesh, 0, 12);
        for (size_t j = 0; j < mesh.count; j++)
            assert_int_equal(mesh.items[j].material, 3);
        assert_volume(&mesh, box_volume(a) - box_volume(overlap(a, b)) - box_volume(overlap(a, c)) +
                                 box_volume(overlap(a, overlap(b, c))));
    }
}

static void a_round_hole_goes_through(void **state) {
    gmm_mesh mesh = {0};
    add_box(&mesh, (gmm_bounds){{-1, -1, 0}, {1, 1, 1}}, 0);
    const gmm_vec2 drill[] = {{0.5F, -1}, {0.5F, 2}};
    gmm_mesh_add_lathe(&mesh, &(gmm_style){.part = 99, .solid = true},
                       &(gmm_lathe_desc){drill, 2, .sides = 48});
    gmm_mesh_subtract(&mesh, 0, 12);
    assert_volume(&mesh, 4 - 0.25 * 24 * gmm_sin(GMM_PI / 24));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_closed_and_outward),
        cmocka_unit_test(subtraction_leaves_the_exact_volume),
        cmocka_unit_test(a_round_hole_goes_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
