#include "solids.h"

#include "mesh/bevel.h"
#include "mesh/boolean.h"

static const gmm_style SOLID = {.part = 1, .solid = true, .smooth = true};
static const uint16_t FACES[] = {0, 1, 2, 3, 4, 5};
static const gmm_bounds BOX = {{1, 2, 3}, {2, 4, 4.5F}};

static gmm_bevel all_round(float width, int segments) {
    return (gmm_bevel){width, segments, segments > 1, true, true, true, -1};
}

/* The area of a quarter of a polygon that fits the unit circle. */
static double quarter(int segments) {
    return segments * gmm_sin(GMM_PI / 2 / segments) / 2;
}

/* A solid of that polygon's rings, whose area goes by their radius squared. */
static double ball(int segments) {
    double sum = 0;
    for (int i = 0; i < segments; i++) {
        double from = GMM_PI / 2 * i / segments, to = GMM_PI / 2 * (i + 1) / segments;
        double a = gmm_cos(from), b = gmm_cos(to);
        sum += (gmm_sin(to) - gmm_sin(from)) * (a * a + a * b + b * b) / 3;
    }
    return 8 * quarter(segments) * sum;
}

static void assert_normals_face_out(const gmm_mesh *mesh) {
    for (const gmm_triangle *t = mesh->items; t < mesh->items + mesh->count; t++) {
        gmm_vec3 face = gmm_triangle_normal(t);
        for (int i = 0; i < 3 && vec3_length(face) > 1e-6F; i++) {
            assert_float_equal(vec3_length(t->corners[i].normal), 1, 1e-5);
            assert_true(vec3_dot(t->corners[i].normal, vec3_unit(face)) > 0.75F);
        }
    }
}

/* Steiner's formula: the inner box, slabs on its faces, rods on its edges and one ball. */
static void a_box_has_its_exact_volume_and_normals(void **state) {
    uint64_t seed = 3;
    for (int segments = 1; segments <= 8; segments++) {
        float r = segments % 4 ? unit_between(&seed, 0.01F, 0.5F) : 0.5F;
        gmm_bevel bevel = all_round(r, segments);
        gmm_mesh mesh = {0};
        assert_true(gmm_mesh_add_beveled_box(&mesh, &SOLID, BOX, FACES, &bevel) == r);
        assert_normals_face_out(&mesh);
        for (size_t i = 0; segments > 1 && i < 3 * mesh.count; i++) {
            gmm_vertex v = mesh.items[i / 3].corners[i % 3];
            gmm_vec3 inner = vec3_min(vec3_max(v.position, vec3_step(BOX.min, vec3(1, 1, 1), r)),
                                      vec3_step(BOX.max, vec3(1, 1, 1), -r));
            assert_true(vec3_length(vec3_sub(vec3_step(inner, v.normal, r), v.position)) < 1e-5F);
        }
        double a = 1 - 2 * r, b = 2 - 2 * r, c = 1.5 - 2 * r;
        assert_volume(&mesh, a * b * c + 2 * r * (a * b + b * c + c * a) +
                                 4 * quarter(segments) * r * r * (a + b + c) +
                                 ball(segments) * r * r * r);
    }
}

static void each_face_runs_on_over_its_half_of_the_bevel(void **state) {
    for (int fit = 0; fit < 2; fit++) {
        gmm_style style = {.solid = true, .fit = fit};
        gmm_mesh plain = {0}, mesh = {0};
        gmm_bevel bevel = all_round(0.2F, 4);
        gmm_mesh_add_box(&plain, &style, BOX, FACES);
        gmm_mesh_add_beveled_box(&mesh, &style, BOX, FACES, &bevel);
        for (const gmm_triangle *t = mesh.items; t < mesh.items + mesh.count; t++) {
            const gmm_vertex *face = plain.items[2 * t->material].corners;
            assert_true(vec3_dot(vec3_unit(gmm_triangle_normal(t)), face->normal) > 0.5F);
            gmm_vec3 b = vec3_sub(face[0].position, face[1].position),
                     c = vec3_sub(face[2].position, face[1].position); /* its square corner */
            gmm_vec3 p = vec3_sub(t->corners[0].position, face[1].position);
            gmm_vec2 change =
                gmm_uv_change((gmm_vec2[]){face[1].uv, face[0].uv, face[2].uv},
                              vec3_dot(p, b) / vec3_dot(b, b), vec3_dot(p, c) / vec3_dot(c, c));
            assert_float_equal(t->corners[0].uv.x, face[1].uv.x + change.x, 1e-5);
            assert_float_equal(t->corners[0].uv.y, face[1].uv.y + change.y, 1e-5);
        }
        free(plain.items);
        free(mesh.items);
    }
}

static float add_prism(gmm_mesh *mesh, const gmm_vec3 *outline, size_t count, gmm_bevel bevel) {
    gmm_prism_desc desc = {outline, count, .sweep = {0, 0, 2}};
    return gmm_mesh_add_beveled_prism(mesh, &SOLID, &desc, &bevel);
}

static const gmm_vec3 ELL[] = {{0, 0, 0}, {0, 2, 0}, {1, 2, 0}, {1, 1, 0},
                               {1, 1, 0}, {2, 1, 0}, {2, 0, 0}, {1, 0, 0}};

static void a_concave_outline_has_its_exact_volume(void **state) {
    gmm_mesh mesh = {0};
    double r = 0.25;
    for (int segments = 1; segments <= 4; segments++) { /* five corners lose, and one gains */
        add_prism(&mesh, ELL, 8, (gmm_bevel){r, segments, .sides = true, .material = -1});
        assert_volume(&mesh, 2 * (3 - 4 * r * r * (1 - quarter(segments))));
    }
    /* Moved in by d, its area is 3 - 8 d + 4 d^2. */
    add_prism(&mesh, ELL, 8, (gmm_bevel){r, 1, .top = true, .material = -1});
    assert_volume(&mesh, 6 - 4 * r * r + 4 * r * r * r / 3);
}

static void stars_are_closed_and_lie_within_themselves(void **state) {
    uint64_t seed = 9;
    for (int i = 0; i < 28; i++) {
        gmm_vec3 star[12];
        for (int j = 0; j < 12; j++)
            star[j] = vec3_scale(vec3(gmm_cos(j * GMM_PI / 6), gmm_sin(j * GMM_PI / 6), 0),
                                 unit_between(&seed, 0.4F, 1));
        int edges = i % 7 + 1;
        gmm_bevel bevel = {9, i / 7 + 1, false, edges & 1, edges & 2, edges & 4, -1};
        gmm_mesh mesh = {0};
        bevel.width = add_prism(&mesh, star, 12, bevel) * 0.98F;
        assert_true(mesh.count == 0 && bevel.width > 0.005F);
        assert_true(add_prism(&mesh, star, 12, bevel) == bevel.width);
        double area = area_of(&mesh), volume = volume_from(&mesh, (gmm_vec3){0});
        /* A union drops whatever has folded inside. */
        assert_true(gmm_mesh_combine(&mesh, GMM_UNION, 0, 0, &(gmm_error){0}));
        assert_float_equal(area_of(&mesh), area, 1e-3);
        assert_volume(&mesh, volume);
    }
}

static void too_wide_a_bevel_gives_the_widest(void **state) {
    static const gmm_vec3 WAIST[] = {{0, 0, 0}, {4, 0, 0}, {2.1F, 4, 0},
                                     {4, 8, 0}, {0, 8, 0}, {1.9F, 4, 0}};
    gmm_mesh mesh = {0};
    gmm_bevel wide = all_round(0.6F, 2);
    assert_float_equal(gmm_mesh_add_beveled_box(&mesh, &SOLID, BOX, FACES, &wide), 0.5, 1e-6);
    assert_float_equal(add_prism(&mesh, WAIST, 6, wide), 0.1 * 4 / sqrt(16 + 1.9 * 1.9), 1e-4);
    gmm_lathe_desc rod = {(gmm_vec2[]){{0.3F, 0}, {0.3F, 2}}, 2, .sides = 8};
    assert_float_equal(gmm_mesh_add_beveled_cylinder(&mesh, &SOLID, &rod, &wide), 0.3, 1e-6);
    assert_int_equal(mesh.count, 0);
}

static void cylinders_have_their_exact_volumes(void **state) {
    gmm_mesh mesh = {0};
    for (int segments = 1; segments <= 4; segments++) {
        gmm_bevel bevel = all_round(0.5F, segments);
        gmm_lathe_desc pill = {(gmm_vec2[]){{0.5F, 0}, {0.5F, 3}}, 2, .sides = 4 * segments};
        gmm_mesh_add_beveled_cylinder(&mesh, &SOLID, &pill, &bevel);
        assert_volume(&mesh, ball(segments) / 8 + 2 * quarter(segments));
    }
    /* The ball that fits in a cone of sides 3, 4 and 5 has the radius 1.5. */
    gmm_lathe_desc cone = {(gmm_vec2[]){{3, 0}, {0, 4}}, 2, .sides = 256};
    gmm_bevel bevel = all_round(1.5F, 16);
    gmm_mesh_add_beveled_cylinder(&mesh, &SOLID, &cone, &bevel);
    assert_normals_face_out(&mesh);
    double cap = GMM_PI * 0.6 * 0.6 * (4.5 - 0.6) / 3, tip = GMM_PI * 1.2 * 1.2 * 1.6 / 3;
    assert_float_equal(take_volume(&mesh), 4.5 * GMM_PI - cap + tip, 0.04);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_has_its_exact_volume_and_normals),
        cmocka_unit_test(each_face_runs_on_over_its_half_of_the_bevel),
        cmocka_unit_test(a_concave_outline_has_its_exact_volume),
        cmocka_unit_test(stars_are_closed_and_lie_within_themselves),
        cmocka_unit_test(too_wide_a_bevel_gives_the_widest),
        cmocka_unit_test(cylinders_have_their_exact_volumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
