#include "unit.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/decimal.h"

static void assert_as_printf(double value) {
    char ours[GMM_DECIMAL_SIZE], theirs[GMM_DECIMAL_SIZE];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(theirs, sizeof theirs, "%.*g", digits, value);
        if (strtod(theirs, NULL) == value)
            break;
    }
    ours[gmm_decimal_real(ours, value)] = 0;
    assert_string_equal(ours, theirs);
}

static void writes_reals_as_printf_does(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 30000; i++) {
        double x = (unit_random(&seed) - 0.5) * pow(10, i % 17 - 5) / 3;
        assert_as_printf(x);
        assert_as_printf((float)x);
        assert_as_printf(floor(x * 1000) / 1000);
    }
    for (int power = -40; power <= 40; power++) {
        for (int base = 2; base <= 10; base += 8) {
            double x = pow(base, power);
            assert_as_printf(x);
            assert_as_printf(nextafter(x, 0));
            assert_as_printf(nextafter(x, INFINITY));
        }
    }
}

static void writes_integers_as_printf_does(void **state) {
    static const int64_t VALUES[] = {0, 7, -7, 10, 1200, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < sizeof VALUES / sizeof *VALUES; i++) {
        char ours[GMM_DECIMAL_SIZE], theirs[GMM_DECIMAL_SIZE];
        snprintf(theirs, sizeof theirs, "%" PRId64, VALUES[i]);
        ours[gmm_decimal_integer(ours, VALUES[i])] = 0;
        assert_string_equal(ours, theirs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_reals_as_printf_does),
        cmocka_unit_test(writes_integers_as_printf_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
