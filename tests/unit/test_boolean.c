#include "solids.h"

#include "mesh/boolean.h"
#include "mesh/lids.h"

static void combine(gmm_mesh *mesh, gmm_boolean kind, size_t first, size_t tools) {
    gmm_error err;
    if (!gmm_mesh_combine(mesh, kind, first, tools, &err))
        fail_msg("%s", err.message);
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
        combine(&mesh, GMM_SUBTRACT, 0, 12);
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
    combine(&mesh, GMM_SUBTRACT, 0, 12);
    assert_volume(&mesh, 4 - 0.25 * 24 * gmm_sin(GMM_PI / 24));
}

static gmm_transform random_turn(uint64_t *seed, float away) {
    gmm_vec3 v[3];
    for (int i = 0; i < 9; i++)
        (&v[i / 3].x)[i % 3] = unit_between(seed, -1, 1);
    gmm_vec3 x = vec3_unit(v[0]), y = vec3_unit(vec3_cross(x, v[1]));
    return (gmm_transform){x, y, vec3_cross(x, y), vec3_scale(v[2], away)};
}

/* Makes four of each triangle from first on. */
static void subdivide(gmm_mesh *mesh, size_t first) {
    for (size_t i = first, end = mesh->count; i < end; i++) {
        gmm_triangle whole = mesh->items[i];
        for (int j = 0; j < 3; j++) {
            gmm_triangle tip = whole;
            for (int k = 0; k < 3; k++)
                tip.corners[k] = gmm_vertex_mix(whole.corners[j], whole.corners[k], 0.5F);
            mesh->items[i].corners[j] = tip.corners[(j + 1) % 3];
            GMM_PUSH(*mesh, tip);
        }
    }
}

/* A bit for each cell of a grid of 4 by 4 by 4. */
static uint64_t add_cells(gmm_mesh *mesh, uint64_t *seed, const gmm_transform *turn) {
    int low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = (int)unit_between(seed, 0, 2.4F);
        high[i] = (int)unit_between(seed, (float)low[i] + 1, 5);
    }
    add_box(mesh, (gmm_bounds){vec3(low[0], low[1], low[2]), vec3(high[0], high[1], high[2])}, 0);
    size_t first = mesh->count - 12;
    while (mesh->count - first < 100 && unit_between(seed, 0, 1) < 0.15F)
        subdivide(mesh, first);
    gmm_triangles_transform(mesh->items + first, mesh->count - first, turn);
    uint64_t cells = 0;
    for (int z = low[2]; z < high[2]; z++)
        for (int y = low[1]; y < high[1]; y++)
            for (int x = low[0]; x < high[0]; x++)
                cells |= (uint64_t)1 << (16 * z + 4 * y + x);
    return cells;
}

/* The fourth kind of step leaves both sides as they are, overlapping. */
static uint64_t add_nest(gmm_mesh *mesh, uint64_t *seed, const gmm_transform *turn, int depth) {
    if (!depth)
        return add_cells(mesh, seed, turn);
    size_t first = mesh->count;
    uint64_t a = add_nest(mesh, seed, turn, depth - 1);
    size_t tools = mesh->count;
    uint64_t b = add_nest(mesh, seed, turn, depth - 1);
    int kind = (int)unit_between(seed, 0, 4);
    if (kind <= GMM_UNION)
        combine(mesh, kind, first, tools);
    return kind == GMM_SUBTRACT ? a & ~b : kind == GMM_INTERSECT ? a & b : a | b;
}

static int open_faces(uint64_t cells) {
    int shared = __builtin_popcountll(cells & cells >> 1 & 0x7777777777777777U) +
                 __builtin_popcountll(cells & cells >> 4 & 0x0fff0fff0fff0fffU) +
                 __builtin_popcountll(cells & cells >> 16);
    return 6 * __builtin_popcountll(cells) - 2 * shared;
}

/* Turned, the faces lie in each other's planes only as nearly as floats allow. */
static void nests_of_boxes_fill_the_right_cells(void **state) {
    uint64_t seed = 11;
    for (int i = 0; i < 300; i++) {
        gmm_transform turn = i % 2 ? random_turn(&seed, 5)
                                   : (gmm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
        turn = gmm_transform_chain(
            &turn, &(gmm_transform){{0.5F, 0, 0}, {0, 0.5F, 0}, {0, 0, 0.5F}, {0, 0, 0}});
        gmm_mesh mesh = {0};
        uint64_t cells = add_nest(&mesh, &seed, &turn, 3);
        combine(&mesh, GMM_UNION, 0, 0);
        assert_float_equal(area_of(&mesh), open_faces(cells) / 4.0, 1e-3);
        assert_volume(&mesh, __builtin_popcountll(cells) / 8.0);
    }
}

static void add_ball(gmm_mesh *mesh, int rings, const gmm_transform *place) {
    gmm_vec2 profile[65];
    for (int i = 0; i <= rings; i++) {
        double sine, cosine;
        gmm_sincos_degrees(180.0 * i / rings, &sine, &cosine);
        profile[i] = (gmm_vec2){(float)fabs(sine), (float)-cosine};
    }
    size_t first = mesh->count;
    gmm_mesh_add_lathe(mesh, &(gmm_style){.part = (uint32_t)first + 1, .solid = true},
                       &(gmm_lathe_desc){profile, rings + 1, .sides = 2 * rings});
    gmm_triangles_transform(mesh->items + first, mesh->count - first, place);
}

/* The last pair is one ball twice. */
static void the_parts_of_two_balls_add_up(void **state) {
    uint64_t seed = 5;
    for (int i = 2; i >= 0; i--) {
        gmm_transform a = random_turn(&seed, 0.5F), b = i ? random_turn(&seed, 0.5F) : a;
        gmm_mesh mesh = {0};
        int rings = 5 + 7 * ((i + 1) % 3);
        add_ball(&mesh, rings, &a);
        double ball = take_volume(&mesh), volumes[3];
        for (int kind = 0; kind < 3; kind++) {
            add_ball(&mesh, rings, &a);
            add_ball(&mesh, rings, &b);
            combine(&mesh, kind, 0, mesh.count / 2);
            volumes[kind] = take_volume(&mesh);
        }
        assert_true(volumes[GMM_INTERSECT] > (i ? 0 : ball - 1e-4));
        assert_float_equal(volumes[GMM_SUBTRACT] + volumes[GMM_INTERSECT], ball, 1e-4);
        assert_float_equal(volumes[GMM_UNION] + volumes[GMM_INTERSECT], 2 * ball, 1e-4);
    }
}

/* As in one imported mesh. No triangle is split, yet those on each side of the ring differ. */
static void balls_that_meet_along_their_edges_are_fused(void **state) {
    gmm_mesh mesh = {0};
    float rise = (float)gmm_sin(GMM_PI / 12);
    for (int i = 0; i < 2; i++)
        add_ball(&mesh, 24,
                 &(gmm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, i ? -rise : rise}});
    for (size_t i = 0; i < mesh.count; i++)
        mesh.items[i].part = 1;
    combine(&mesh, GMM_UNION, 0, 0);
    for (size_t i = 0; i < 3 * mesh.count; i++) {
        gmm_vec3 at = mesh.items[i / 3].corners[i % 3].position;
        assert_float_equal(vec3_length(vec3(at.x, at.y, fabsf(at.z) - rise)), 1, 1e-4);
    }
    assert_true(take_volume(&mesh) > 5.7);
}

/* Two pyramids on a pentagram. Every face looks away from the middle, yet they go round twice. */
static void a_solid_that_winds_twice_is_fused_with_itself(void **state) {
    gmm_mesh mesh = {0};
    gmm_style style = {.part = 1, .solid = true};
    gmm_vertex tips[5], top = {.position = {0, 0, 1}}, bottom = {.position = {0, 0, -1}};
    for (int i = 0; i < 5; i++) {
        double sine, cosine;
        gmm_sincos_degrees(144 * i, &sine, &cosine);
        tips[i] = (gmm_vertex){.position = {(float)cosine, (float)sine, 0}};
    }
    for (int i = 0; i < 5; i++) {
        gmm_mesh_add(&mesh, &style, tips[i], tips[(i + 1) % 5], top);
        gmm_mesh_add(&mesh, &style, tips[(i + 1) % 5], tips[i], bottom);
    }
    combine(&mesh, GMM_UNION, 0, 0);
    assert_volume(&mesh, 1.12257 * 2 / 3);
}

/* Most pieces lie deep in the heap, and are dropped without a ray of their own. */
static void a_heap_of_balls_cuts_what_it_fills(void **state) {
    double volumes[3];
    for (int kind = 0; kind < 3; kind++) {
        uint64_t seed = 5;
        gmm_mesh mesh = {0};
        add_box(&mesh, (gmm_bounds){{-2, -2, -2}, {2, 2, 2}}, 0);
        for (int i = 0; i < 14; i++) {
            gmm_transform place = random_turn(&seed, 0.7F);
            add_ball(&mesh, 4, &place);
        }
        if (kind == GMM_UNION)
            gmm_mesh_replace(&mesh, 0, 12, &(gmm_mesh){0});
        combine(&mesh, kind, 0, 12);
        volumes[kind] = take_volume(&mesh);
    }
    assert_float_equal(volumes[GMM_SUBTRACT] + volumes[GMM_UNION], 64, 1e-3);
    assert_float_equal(volumes[GMM_INTERSECT], volumes[GMM_UNION], 1e-3);
}

/* The top of the plate is two triangles, each of which meets thousands. */
static void a_plate_takes_many_holes(void **state) {
    gmm_mesh mesh = {0};
    add_box(&mesh, (gmm_bounds){{0, 0, 0}, {2, 2, 1}}, 0);
    const gmm_vec2 drill[] = {{0.04F, 0}, {0.04F, 2}};
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 20; x++)
            gmm_mesh_add_lathe(
                &mesh, &(gmm_style){.part = 99, .solid = true},
                &(gmm_lathe_desc){drill, 2, .sides = 8,
                                  .at = vec3(x * 0.1F + 0.05F, y * 0.1F + 0.05F, 0)});
    size_t before = mesh.count;
    combine(&mesh, GMM_SUBTRACT, 0, 12);
    assert_true(mesh.count < 6 * before);
    assert_volume(&mesh, 4 - 400 * 0.04 * 0.04 * 4 * gmm_sin(GMM_PI / 4));
}

/* As an import would be: not known to be solid. */
static void add_box_without_bottom(gmm_mesh *mesh, gmm_bounds box) {
    add_box(mesh, box, 0);
    for (size_t i = mesh->count - 12; i < mesh->count; i++)
        mesh->items[i].solid = false;
    gmm_mesh_replace(mesh, mesh->count - 4, mesh->count - 2, &(gmm_mesh){0});
}

static void a_mesh_with_a_hole_acts_as_a_solid_and_keeps_the_hole(void **state) {
    gmm_bounds unit = {{0, 0, 0}, {1, 1, 1}}, half = {{0.5F, -1, -1}, {2, 2, 2}};
    gmm_mesh mesh = {0};
    add_box(&mesh, half, 0);
    add_box_without_bottom(&mesh, unit);
    combine(&mesh, GMM_SUBTRACT, 0, 12);
    gmm_mesh_remove_lids(&mesh, 0);
    assert_volume(&mesh, 13.5 - 0.5);

    add_box_without_bottom(&mesh, unit);
    add_box(&mesh, half, 0);
    combine(&mesh, GMM_INTERSECT, 0, 10);
    assert_float_equal(volume_from(&mesh, vec3(1, 2, 3)), 0.5, 1e-5);
    gmm_mesh_remove_lids(&mesh, 0);
    assert_float_equal(area_of(&mesh), 4 - 0.5, 1e-5);
    for (size_t i = 0; i < mesh.count; i++)
        assert_false(mesh.items[i].solid);

    /* A tray is mostly hole, so it is a sheet. */
    mesh.count = 0;
    add_box(&mesh, half, 0);
    add_box_without_bottom(&mesh, (gmm_bounds){{0, 0, 0}, {1, 1, 0.1F}});
    assert_false(gmm_mesh_combine(&mesh, GMM_SUBTRACT, 0, 12, &(gmm_error){0}));
    free(mesh.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subtraction_leaves_the_exact_volume),
        cmocka_unit_test(a_round_hole_goes_through),
        cmocka_unit_test(nests_of_boxes_fill_the_right_cells),
        cmocka_unit_test(the_parts_of_two_balls_add_up),
        cmocka_unit_test(balls_that_meet_along_their_edges_are_fused),
        cmocka_unit_test(a_solid_that_winds_twice_is_fused_with_itself),
        cmocka_unit_test(a_heap_of_balls_cuts_what_it_fills),
        cmocka_unit_test(a_plate_takes_many_holes),
        cmocka_unit_test(a_mesh_with_a_hole_acts_as_a_solid_and_keeps_the_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
