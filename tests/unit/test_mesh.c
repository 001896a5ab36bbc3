#include "solids.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_closed_and_outward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
