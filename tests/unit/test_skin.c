#include "solids.h"

#include "mesh/skin.h"

static const gmm_transform STILL = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

static gmm_blob limb(gmm_vec3 from, gmm_vec3 to, float first, float last, uint16_t joint) {
    return (gmm_blob){from, to, first, last, STILL, 0.1F, .material = joint, .joint = joint};
}

/* Joint 1 rests at (0, 0, 1), and is turned about y or z. */
static gmm_mesh skin_of(const gmm_blob *blobs, size_t count, float detail, double bend,
                        double twist) {
    double s, c, ts, tc;
    gmm_sincos_degrees(bend, &s, &c);
    gmm_sincos_degrees(twist, &ts, &tc);
    gmm_transform joint = gmm_transform_chain(
        &(gmm_transform){vec3(c, 0, -s), {0, 1, 0}, vec3(s, 0, c), {0, 0, 1}},
        &(gmm_transform){vec3(tc, ts, 0), vec3(-ts, tc, 0), {0, 0, 1}, {0, 0, 0}});
    gmm_skin_desc desc = {
        blobs, count, (gmm_vec3[]){{0, 0, 0}, {0, 0, 1}}, (gmm_transform[]){STILL, joint},
        2,     detail};
    gmm_mesh mesh = {0};
    gmm_error err;
    if (!gmm_mesh_add_skin(&mesh, &(gmm_style){.solid = true, .smooth = true}, &desc, &err))
        fail_msg("%s", err.message);
    return mesh;
}

static void assert_near_volume(gmm_mesh mesh, double expected, double share) {
    assert_float_equal(take_volume(&mesh), expected, expected * share);
}

static void blobs_have_their_volumes(void **state) {
    gmm_blob ball = limb(vec3(1, 2, 3), vec3(1, 2, 3), 0.5F, 0.5F, 0);
    assert_near_volume(skin_of(&ball, 1, 0, 0, 0), GMM_PI / 6, 0.005);
    ball.place = (gmm_transform){{0, 2, 0}, {0.5F, 0, 0}, {0, 0, 1.5F}, {0, 0, 0}};
    assert_near_volume(skin_of(&ball, 1, 0, 0, 0), GMM_PI / 4, 0.015);

    /* The side's normal rises by 0.6, so it touches the balls 0.48 and 0.12 above their centres. */
    gmm_blob cone = limb(vec3(0, 0, 0), vec3(0.6F, 0, 0.8F), 0.8F, 0.2F, 0);
    double base = 1.28 * 1.28 * (2.4 - 1.28), tip = 0.08 * 0.08 * (0.6 - 0.08);
    double middle = 0.64 * (0.64 * 0.64 + 0.64 * 0.16 + 0.16 * 0.16);
    assert_near_volume(skin_of(&cone, 1, 0, 0, 0), GMM_PI / 3 * (base + middle + tip), 0.005);

    gmm_blob hollow[] = {limb(vec3(0, 0, 0), vec3(0, 0, 0), 1, 1, 0),
                         limb(vec3(0, 0, 0), vec3(0, 0, 0), 0.5F, 0.5F, 0)};
    hollow[1].mode = GMM_BLOB_CARVE;
    assert_near_volume(skin_of(hollow, 2, 0, 0, 0), GMM_PI * 7 / 6, 0.005);
}

static float from_segment(gmm_vec3 point, gmm_vec3 from, gmm_vec3 unit) {
    float along = vec3_dot(vec3_sub(point, from), unit);
    return vec3_length(vec3_sub(point, vec3_step(from, unit, GMM_CLAMP(along, 0, 1))));
}

static void a_limb_keeps_its_thickness_and_its_pattern(void **state) {
    gmm_blob arm[] = {limb(vec3(0, 0, 0), vec3(0, 0, 1), 0.2F, 0.2F, 0),
                      limb(vec3(0, 0, 1), vec3(0, 0, 2), 0.2F, 0.2F, 1)};
    gmm_mesh rest = skin_of(arm, 2, 0, 0, 0);
    static const double TURNS[][2] = {{0, 0}, {45, 0}, {90, 0}, {0, 150}};
    for (int i = 0; i < 4; i++) {
        gmm_mesh mesh = skin_of(arm, 2, 0, TURNS[i][0], TURNS[i][1]);
        gmm_vec3 lower =
            vec3(gmm_sin(TURNS[i][0] * GMM_PI / 180), 0, gmm_cos(TURNS[i][0] * GMM_PI / 180));
        assert_int_equal(mesh.count, rest.count);
        for (size_t j = 0; j < 3 * mesh.count; j++) {
            gmm_vertex v = mesh.items[j / 3].corners[j % 3], was = rest.items[j / 3].corners[j % 3];
            assert_memory_equal(&v.uv, &was.uv, sizeof v.uv);
            float out = fminf(from_segment(v.position, vec3(0, 0, 0), vec3(0, 0, 1)),
                              from_segment(v.position, vec3(0, 0, 1), lower));
            /* The crook of an elbow folds in. */
            assert_true(out < 0.22F && (out > 0.19F || (TURNS[i][0] > 0 && was.position.x > 0)));
            assert_true(mesh.items[j / 3].material ? was.position.z > 0.99F
                                                   : was.position.z < 1.01F);
        }
        assert_near_volume(mesh, GMM_PI * 0.04 * (2 + 0.8 / 3), 0.03);
    }
    free(rest.items);
}

static void a_limb_does_not_pull_on_the_one_beside_it(void **state) {
    gmm_blob legs[] = {limb(vec3(0, 0, 0), vec3(0, 0, 1), 0.3F, 0.3F, 0),
                       limb(vec3(0, 0.68F, 0), vec3(0, 0.68F, 1), 0.3F, 0.3F, 1)};
    gmm_mesh mesh = skin_of(legs, 2, 0.04F, 90, 0);
    for (size_t i = 0; i < mesh.count; i++)
        if (mesh.items[i].material == 0)
            assert_float_equal(
                from_segment(mesh.items[i].corners[0].position, vec3(0, 0, 0), vec3(0, 0, 1)), 0.3,
                0.005);
    free(mesh.items);
}

static void any_heap_of_blobs_is_closed(void **state) {
    uint64_t seed = 13;
    for (int round = 0; round < 20; round++) {
        gmm_blob blobs[8];
        for (int i = 0; i < 8; i++) {
            float v[10];
            for (int j = 0; j < 10; j++)
                v[j] = unit_between(&seed, 0, 1);
            blobs[i] = limb(vec3(v[0], v[1], v[2]), vec3(v[3], v[4], v[5]), 0.1F + v[6] / 4,
                            v[7] / 4, i % 2);
            blobs[i].blend = v[8] * v[8];
            blobs[i].mode = i ? (int)GMM_MAX(v[9] * 6 - 3, 0) : GMM_BLOB_ADD;
        }
        gmm_mesh mesh = skin_of(blobs, 8, 0.08F, round * 3, round);
        assert_true(take_volume(&mesh) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blobs_have_their_volumes),
        cmocka_unit_test(a_limb_keeps_its_thickness_and_its_pattern),
        cmocka_unit_test(a_limb_does_not_pull_on_the_one_beside_it),
        cmocka_unit_test(any_heap_of_blobs_is_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
