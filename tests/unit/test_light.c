#include "unit.h"

#include "core/memory.h"
#include "light/volume.h"

enum { SIDE = 48, DENSITY = 16, CELL = 12, CELLS = SIDE / CELL, BOXES = CELLS * CELLS * CELLS };

typedef struct {
    int low[3], high[3];
    uint8_t value;
} box;

static gmm_volume *empty_volume(void) {
    gmm_volume head = {DENSITY, {-8, 4, 0}, .size = {SIDE, SIDE, SIDE}};
    gmm_volume *volume = gmm_alloc(gmm_volume_bytes(&head), 1);
    *volume = head;
    for (int kind = 1; kind < 5; kind++)
        volume->glass[kind] = vec3(0.2F * kind, 0.9F, 1 - 0.2F * kind);
    return volume;
}

/* The textbook slab test, in doubles. False for a miss. */
static bool cross_box(const double low[3], const double high[3], gmm_vec3 from, gmm_vec3 way,
                      double *enter, double *leave) {
    double start[] = {from.x, from.y, from.z}, step[] = {way.x, way.y, way.z};
    *enter = 0;
    *leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double a = (low[axis] - start[axis]) / step[axis];
        double b = (high[axis] - start[axis]) / step[axis];
        *enter = fmax(*enter, fmin(a, b));
        *leave = fmin(*leave, fmax(a, b));
    }
    return *enter < *leave;
}

static gmm_vec3 random_point(uint64_t *seed, float low, float high) {
    float x = unit_between(seed, low, high), y = unit_between(seed, low, high);
    return vec3(x, y, unit_between(seed, low, high));
}

/* One ray in four runs along an axis, and one in four at the horizon. */
static gmm_vec3 random_way(uint64_t *seed, int index) {
    gmm_vec3 way = random_point(seed, -1, 1);
    if (index % 4 == 0)
        way = vec3_mul(way, vec3(index % 3 == 0, index % 3 == 1, index % 3 == 2));
    if (index % 4 == 1)
        way.z = 0;
    return vec3_unit(way);
}

/* Boxes of stone or glass, one to a cell so that none touch. */
static void furnish(gmm_volume *volume, box *boxes, uint64_t *seed) {
    for (int i = 0; i < BOXES; i++) {
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= CELLS) {
            boxes[i].low[axis] = rest % CELLS * CELL + (int)unit_between(seed, 0, 5);
            boxes[i].high[axis] = boxes[i].low[axis] + (int)unit_between(seed, 1, 8);
        }
        int kind = (int)unit_between(seed, 0, 5);
        boxes[i].value = kind ? kind : GMM_VOXEL_SOLID;
        gmm_volume_fill(volume, boxes[i].low, boxes[i].high, boxes[i].value);
    }
}

static gmm_passage analytic(const gmm_volume *volume, const box *boxes, gmm_ray ray) {
    double enters[BOXES], stop = INFINITY, leave;
    for (int i = 0; i < BOXES; i++) {
        double low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = (boxes[i].low[axis] + volume->origin[axis]) / (double)DENSITY;
            high[axis] = (boxes[i].high[axis] + volume->origin[axis]) / (double)DENSITY;
        }
        if (!cross_box(low, high, ray.from, ray.direction, &enters[i], &leave))
            enters[i] = INFINITY;
        if (boxes[i].value == GMM_VOXEL_SOLID)
            stop = fmin(stop, enters[i]);
    }
    gmm_passage passage = {(float)stop, .through = {1, 1, 1}};
    for (int i = 0; i < BOXES; i++)
        if (enters[i] < stop)
            passage.through = vec3_mul(passage.through, volume->glass[boxes[i].value]);
    return passage;
}

static void walk_agrees_with_ray_box_tests(void **state) {
    uint64_t seed = 1;
    int stopped = 0, tinted = 0;
    for (int room = 0; room < 20; room++) {
        gmm_volume *volume = empty_volume();
        box boxes[BOXES];
        furnish(volume, boxes, &seed);
        for (int i = 0; i < 500; i++) {
            gmm_ray ray = {random_point(&seed, -0.7F, 3.4F), .far = INFINITY};
            ray.direction = random_way(&seed, i);
            gmm_passage got = gmm_volume_trace(volume, ray), want = analytic(volume, boxes, ray);
            assert_true(got.stop == want.stop || fabsf(got.stop - want.stop) < 1e-3F);
            assert_true(vec3_length(vec3_sub(got.through, want.through)) < 1e-5F);
            stopped += want.stop < INFINITY;
            tinted += want.through.y < 1;
        }
        free(volume);
    }
    assert_true(stopped > 200 && tinted > 1000);
}

/* The same boxes as voxels and as panes: both walks list what the slab test finds, in order. */
static void panes_are_listed_as_the_ray_enters_them(void **state) {
    uint64_t seed = 4;
    gmm_volume *volume = empty_volume();
    box boxes[BOXES];
    furnish(volume, boxes, &seed);
    gmm_pane panes[BOXES];
    size_t count = 0;
    for (const box *b = boxes; b < boxes + BOXES; b++) {
        gmm_vec3 low = vec3(b->low[0], b->low[1], b->low[2]), corner = gmm_volume_low(volume);
        gmm_vec3 high = vec3(b->high[0], b->high[1], b->high[2]);
        if (b->value != GMM_VOXEL_SOLID)
            panes[count++] =
                (gmm_pane){vec3_step(corner, low, 1.0F / DENSITY),
                           vec3_step(corner, high, 1.0F / DENSITY), volume->glass[b->value]};
    }
    int several = 0;
    for (int i = 0; i < 40000; i++) {
        gmm_ray ray = {random_point(&seed, -0.7F, 3.4F), .far = INFINITY};
        ray.direction = random_way(&seed, i);
        gmm_passage walked = gmm_volume_trace(volume, ray), want = analytic(volume, boxes, ray);
        ray.far = want.stop;
        gmm_passage got = gmm_panes_trace(panes, count, ray);
        assert_true(vec3_length(vec3_sub(got.through, want.through)) < 1e-5F);
        assert_int_equal(got.count, walked.count);
        for (int j = 0; j < got.count; j++) {
            assert_true(fabsf(got.panes[j].enter - walked.panes[j].enter) < 1e-3F);
            assert_memory_equal(&got.panes[j].through, &walked.panes[j].through, sizeof(gmm_vec3));
        }
        several += got.count > 1;
    }
    assert_true(several > 100);
    free(volume);
}

static void overlapping_panes_count_once(void **state) {
    gmm_pane panes[] = {{{1.1F, 0, 0}, {1.3F, 2, 2}, {0.3F, 1, 1}},
                        {{2, 0, 0}, {2.1F, 2, 2}, {0.25F, 1, 1}},
                        {{1, 0, 0}, {1.2F, 2, 2}, {0.5F, 1, 1}}};
    gmm_ray ray = {vec3(0, 1, 1), vec3(1, 0, 0), -INFINITY, INFINITY};
    assert_float_equal(gmm_panes_trace(panes, GMM_COUNT(panes), ray).through.x, 0.125F, 0);
}

static void thick_and_abutting_panes_count_once(void **state) {
    gmm_volume *volume = empty_volume();
    gmm_volume_fill(volume, (int[]){20, 0, 0}, (int[]){25, SIDE, SIDE}, 1);
    gmm_volume_fill(volume, (int[]){25, 0, 0}, (int[]){27, SIDE, SIDE}, 2);
    gmm_ray ray = {vec3(0, 1, 1), vec3_unit(vec3(1, 0.3F, 0.2F)), 0, INFINITY};
    assert_float_equal(gmm_volume_trace(volume, ray).through.x, 0.2F, 0);
    free(volume);
}

static void ray_from_inside_a_solid_stops_at_once(void **state) {
    gmm_volume *volume = empty_volume();
    gmm_volume_fill(volume, (int[]){-5, -5, -5}, (int[]){99, 99, 99}, GMM_VOXEL_SOLID);
    gmm_ray ray = {vec3(1, 1, 1), vec3(0, 0, 1), 0, INFINITY};
    assert_true(gmm_volume_trace(volume, ray).stop == 0);
    free(volume);
}

/* A slab of 1x1 tiles that floats from z 1 to 2, like a tree's crown. */
static void field_agrees_with_ray_box_tests(void **state) {
    gmm_sprite crown, field;
    gmm_error err;
    assert_true(gmm_sprite_create(&crown, GMM_FIELD_TEXELS, GMM_FIELD_TEXELS, &err));
    gmm_image image = gmm_sprite_layer(&crown, 0);
    gmm_image_fill(&image, (gmm_pixel){255, 0, 0, 255});
    crown.info.z0 = 1;
    crown.info.z1 = 2;
    gmm_stamp stamp = {&crown, vec3(1.5F, 1, 0), 0};
    assert_true(gmm_field_build(&field, (gmm_field_size){-2, -2, 8, 8, GMM_FIELD_LEVELS}, &stamp, 1,
                                NULL, &err));
    gmm_field_view view = gmm_field_of(&field);
    assert_null(view.gaps);

    uint64_t seed = 2;
    int hits = 0;
    for (int i = 0; i < 5000; i++) {
        gmm_ray ray = {random_point(&seed, 0, 3.5F), .far = 50};
        ray.direction = random_way(&seed, i);
        double enter, leave;
        bool hit = cross_box((double[]){1.5, 1, 1}, (double[]){2.5, 2, 2}, ray.from, ray.direction,
                             &enter, &leave);
        float stop = gmm_field_trace(&view, ray);
        if (fabs(leave - enter) > 0.01)
            assert_true(hit ? fabs(stop - enter) < 0.06 : stop == INFINITY);
        hits += hit;
    }
    assert_true(hits > 200);
    gmm_sprite_free(&crown);
    gmm_sprite_free(&field);
}

/* The same slab twice over, in either order, in a scene so tall that it has half the levels. */
static void rays_pass_between_things_in_one_column(void **state) {
    gmm_sprite slab, field;
    gmm_error err;
    assert_true(gmm_sprite_create(&slab, GMM_FIELD_TEXELS, GMM_FIELD_TEXELS, &err));
    gmm_image image = gmm_sprite_layer(&slab, 0);
    gmm_image_fill(&image, (gmm_pixel){255, 0, 0, 255});
    slab.info.z1 = 1;
    uint64_t seed = 4;
    for (int order = 0; order < 2; order++) {
        gmm_stamp stamps[] = {{&slab, vec3(1, 1, order ? 11 : 9), 0},
                              {&slab, vec3(1, 1, order ? 9 : 11), 0}};
        assert_true(
            gmm_field_build(&field, (gmm_field_size){-2, -2, 8, 8, 16}, stamps, 2, NULL, &err));
        gmm_field_view view = gmm_field_of(&field);
        int hits = 0, between = 0;
        for (int i = 0; i < 5000; i++) {
            gmm_ray ray = {vec3_add(random_point(&seed, 0, 3), vec3(0, 0, 9)), .far = 50};
            ray.direction = random_way(&seed, i);
            double first = INFINITY, enter, leave;
            bool grazes = false;
            for (int z = 9; z < 12; z += 2) {
                if (cross_box((double[]){1, 1, z}, (double[]){2, 2, z + 1}, ray.from, ray.direction,
                              &enter, &leave))
                    first = fmin(first, enter);
                grazes |= fabs(leave - enter) <= 0.01;
            }
            float stop = gmm_field_trace(&view, ray);
            assert_true(grazes ||
                        (first < INFINITY ? fabs(stop - first) < 0.06 : stop == INFINITY));
            hits += first < INFINITY;
            between += first == INFINITY && cross_box((double[]){1, 1, 10}, (double[]){2, 2, 11},
                                                      ray.from, ray.direction, &enter, &leave);
        }
        assert_true(hits > 200 && between > 50);
        gmm_sprite_free(&field);
    }
    gmm_sprite_free(&slab);
}

static void sheet_agrees_with_single_rays(void **state) {
    uint64_t seed = 3;
    gmm_sprite block, field;
    gmm_error err;
    assert_true(gmm_sprite_create(&block, 12, 9, &err));
    gmm_image image = gmm_sprite_layer(&block, 0);
    gmm_image_fill(&image, (gmm_pixel){255, 0, 0, 255});
    block.info.z1 = 0.7F;
    gmm_stamp stamps[40];
    for (size_t i = 0; i < GMM_COUNT(stamps); i++)
        stamps[i] = (gmm_stamp){&block, random_point(&seed, 0, 5), 0};
    assert_true(gmm_field_build(&field, (gmm_field_size){-2, -2, 10, 10, GMM_FIELD_LEVELS}, stamps,
                                GMM_COUNT(stamps), NULL, &err));
    gmm_field_view view = gmm_field_of(&field);
    assert_non_null(view.gaps);

    int hits = 0, differing = 0;
    for (int i = 0; i < 200; i++) {
        gmm_vec3 down = random_point(&seed, -1, 1);
        down = vec3_unit(vec3(i % 8 ? down.x : 0, down.y, -0.05F - fabsf(down.z)));
        gmm_vec3 up = vec3_scale(vec3_unit(vec3_step(vec3(0, 0, 1), down, -down.z)), 0.05F);
        float stops[100];
        gmm_ray_sheet sheet = {vec3_step(random_point(&seed, 1, 4), up, -50), up, down, 100};
        gmm_field_trace_sheet(stops, &view, &sheet);
        for (int j = 0; j < sheet.count; j++) {
            gmm_ray ray = {vec3_step(sheet.first, up, j), down, -99, 99};
            float stop = gmm_field_trace(&view, ray);
            /* A single ray may step past an edge that it only grazes, but never stops sooner. */
            assert_true(stop >= stops[j] - 0.01F);
            differing += stop > stops[j] + 0.01F;
            hits += stop < INFINITY;
        }
    }
    assert_true(hits > 3000);
    assert_true(differing < hits / 100);
    gmm_sprite_free(&block);
    gmm_sprite_free(&field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walk_agrees_with_ray_box_tests),
        cmocka_unit_test(panes_are_listed_as_the_ray_enters_them),
        cmocka_unit_test(overlapping_panes_count_once),
        cmocka_unit_test(thick_and_abutting_panes_count_once),
        cmocka_unit_test(ray_from_inside_a_solid_stops_at_once),
        cmocka_unit_test(field_agrees_with_ray_box_tests),
        cmocka_unit_test(rays_pass_between_things_in_one_column),
        cmocka_unit_test(sheet_agrees_with_single_rays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
