#include "unit.h"

#include "pack/layout.h"

enum { MOST = 300 };

static int between(uint64_t *seed, int low, int high) {
    return low + (int)(unit_random(seed) * (high - low + 1));
}

static gmm_rect covered(gmm_layout_item item, gmm_layout_spot spot) {
    return (gmm_rect){spot.x, spot.y, spot.turned ? item.height : item.width,
                      spot.turned ? item.width : item.height};
}

static void assert_valid(const gmm_layout_item *items, const gmm_layout_spot *spots, int count,
                         const gmm_layout_desc *desc) {
    for (int i = 0; i < count; i++) {
        gmm_layout_spot spot = spots[i];
        gmm_rect a = covered(items[i], spot);
        assert_in_range(spot.page_width, 1, desc->max_width);
        assert_in_range(spot.page_height, 1, desc->max_height);
        assert_in_range(a.x, desc->border, spot.page_width - desc->border - a.width);
        assert_in_range(a.y, desc->border, spot.page_height - desc->border - a.height);
        assert_true(desc->rotate || !spot.turned);
        if (desc->power_of_two)
            assert_int_equal(
                __builtin_popcount(spot.page_width) + __builtin_popcount(spot.page_height), 2);
        for (int j = 0; j < i; j++) {
            gmm_rect b = covered(items[j], spots[j]);
            assert_true(spots[j].page != spot.page || a.x >= b.x + b.width + desc->gap ||
                        b.x >= a.x + a.width + desc->gap || a.y >= b.y + b.height + desc->gap ||
                        b.y >= a.y + a.height + desc->gap);
        }
    }
}

static gmm_layout_desc random_desc(uint64_t *seed) {
    gmm_layout_desc desc = {.effort = 1};
    desc.power_of_two = between(seed, 0, 1);
    desc.max_width = desc.power_of_two ? 32 << between(seed, 0, 3) : between(seed, 20, 300);
    desc.max_height = desc.power_of_two ? 32 << between(seed, 0, 3) : between(seed, 20, 300);
    desc.gap = between(seed, 0, 5);
    desc.border = between(seed, 0, desc.gap / 2);
    desc.rotate = between(seed, 0, 1);
    desc.method = between(seed, 0, 2);
    return desc;
}

static int fill_randomly(gmm_layout_item *items, int most, const gmm_layout_desc *desc,
                         uint64_t *seed) {
    int count = between(seed, 1, most), group = 0;
    for (int i = 0; i < count; i++) {
        int part = between(seed, 0, 9) ? 4 : 1;
        int width = between(seed, 1, (desc->max_width - 2 * desc->border) / part);
        int height = between(seed, 1, (desc->max_height - 2 * desc->border) / part);
        group += between(seed, 0, 1);
        items[i] = desc->rotate && between(seed, 0, 1) ? (gmm_layout_item){height, width, group}
                                                       : (gmm_layout_item){width, height, group};
    }
    return count;
}

static void any_layout_is_valid_and_the_same_on_any_threads(void **state) {
    gmm_pool *pool = gmm_pool_create(3);
    uint64_t seed = 1;
    for (int round = 0; round < 150; round++) {
        gmm_layout_desc desc = random_desc(&seed);
        gmm_layout_item items[MOST];
        gmm_layout_spot spots[MOST], again[MOST];
        int count = fill_randomly(items, round % 10 ? 40 : MOST, &desc, &seed);
        gmm_layout(spots, items, count, &desc, pool);
        assert_valid(items, spots, count, &desc);
        gmm_layout(again, items, count, &desc, NULL);
        assert_memory_equal(spots, again, count * sizeof *spots);
    }
    gmm_pool_destroy(pool);
}

static int area_of_pages(const gmm_layout_spot *spots, int count) {
    int areas[MOST] = {0}, sum = 0;
    for (int i = 0; i < count; i++) {
        sum += areas[spots[i].page] ? 0 : spots[i].page_width * spots[i].page_height;
        areas[spots[i].page] = 1;
    }
    return sum;
}

static void an_optimized_layout_is_valid_and_never_larger(void **state) {
    enum { ROUNDS = 30 };
    gmm_pool *pool = gmm_pool_create(3);
    uint64_t seed = 3;
    int smaller = 0;
    for (int round = 0; round < ROUNDS; round++) {
        gmm_layout_desc desc = random_desc(&seed);
        gmm_layout_item items[MOST];
        gmm_layout_spot usual[MOST], spots[MOST], again[MOST];
        int count = fill_randomly(items, round % 10 ? 14 : 40, &desc, &seed);
        gmm_layout(usual, items, count, &desc, NULL);
        desc.optimize = true;
        gmm_layout(spots, items, count, &desc, pool);
        assert_valid(items, spots, count, &desc);
        gmm_layout(again, items, count, &desc, NULL);
        assert_memory_equal(spots, again, count * sizeof *spots);
        assert_in_range(area_of_pages(spots, count), 1, area_of_pages(usual, count));
        smaller += area_of_pages(spots, count) < area_of_pages(usual, count);
    }
    assert_true(smaller > ROUNDS / 4);
    gmm_pool_destroy(pool);
}

static void optimizing_saves_a_page(void **state) {
    enum { SIDE = 256, FULL = SIDE * SIDE * 97 / 100 };
    uint64_t seed = 4;
    gmm_layout_desc desc = {SIDE, SIDE, .power_of_two = true, .effort = 1};
    gmm_layout_item items[MOST];
    gmm_layout_spot spots[MOST];
    int count = 0;
    for (int area = 0; area < FULL; count++) {
        items[count] = (gmm_layout_item){between(&seed, 8, 40), between(&seed, 8, 40), count};
        area += items[count].width * items[count].height;
    }
    count--;
    gmm_layout(spots, items, count, &desc, NULL);
    assert_true(area_of_pages(spots, count) > SIDE * SIDE);
    desc.optimize = true;
    gmm_layout(spots, items, count, &desc, NULL);
    assert_valid(items, spots, count, &desc);
    assert_int_equal(area_of_pages(spots, count), SIDE * SIDE);
}

static void a_group_that_fits_stays_on_one_page(void **state) {
    uint64_t seed = 2;
    gmm_layout_desc desc = {128, 128, .gap = 2, .effort = 1};
    gmm_layout_item items[MOST];
    gmm_layout_spot spots[MOST];
    for (int i = 0; i < MOST; i++)
        items[i] = (gmm_layout_item){between(&seed, 5, 40), between(&seed, 5, 40), i / 6};
    gmm_layout(spots, items, MOST, &desc, NULL);
    assert_valid(items, spots, MOST, &desc);
    for (int i = 0; i < MOST; i++)
        assert_int_equal(spots[i].page, spots[i - i % 6].page);
}

static void small_items_fill_the_holes_beside_large_ones(void **state) {
    gmm_layout_desc desc = {100, 100, .effort = 1};
    gmm_layout_item items[63];
    gmm_layout_spot spots[63];
    for (int i = 0; i < 63; i++)
        items[i] = (gmm_layout_item){i < 60 ? 15 : 70, i < 60 ? 15 : 70, i};
    gmm_layout(spots, items, 63, &desc, NULL);
    assert_valid(items, spots, 63, &desc);
    for (int i = 0; i < 63; i++)
        assert_in_range(spots[i].page, 0, 2);
}

static void a_mixed_set_covers_most_of_its_page(void **state) {
    for (uint64_t round = 1; round <= 5; round++) {
        uint64_t seed = round;
        gmm_layout_desc desc = {2048, 2048, .gap = 2, .border = 1, .effort = 1};
        gmm_layout_item items[230];
        gmm_layout_spot spots[230];
        double area = 0;
        for (int i = 0; i < 230; i++) {
            items[i].width = between(&seed, 13, i % 12 ? 50 : 157);
            items[i].height = between(&seed, 12, i % 12 ? 70 : 177);
            items[i].group = i;
            area += items[i].width * items[i].height;
        }
        gmm_layout(spots, items, 230, &desc, NULL);
        assert_true(area >= 0.85 * spots[0].page_width * spots[0].page_height);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_is_valid_and_the_same_on_any_threads),
        cmocka_unit_test(an_optimized_layout_is_valid_and_never_larger),
        cmocka_unit_test(optimizing_saves_a_page),
        cmocka_unit_test(a_group_that_fits_stays_on_one_page),
        cmocka_unit_test(small_items_fill_the_holes_beside_large_ones),
        cmocka_unit_test(a_mixed_set_covers_most_of_its_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
