#include "unit.h"

#include <math.h>

#include "core/maths.h"
#include "image/srgb.h"

static void assert_close(double ours, double libm) {
    if (!(fabs(ours - libm) <= 1e-13 * fmax(fabs(libm), 1)))
        fail_msg("%.17g is not %.17g", ours, libm);
}

static void agrees_with_libm(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        double x = (unit_random(&seed) - 0.5) * 100, y = (unit_random(&seed) - 0.5) * 2;
        assert_close(gmm_sin(x), sin(x));
        assert_close(gmm_cos(x), cos(x));
        assert_close(gmm_tan(y), tan(y));
        assert_close(gmm_asin(y), asin(y));
        assert_close(gmm_acos(y), acos(y));
        assert_close(gmm_atan2(y * 50, x), atan2(y * 50, x));
        assert_close(gmm_exp(x), exp(x));
        assert_close(gmm_log(fabs(x)), log(fabs(x)));
        assert_close(gmm_pow(fabs(x), y * 4), pow(fabs(x), y * 4));
    }
}

static void is_exact_where_users_expect_it(void **state) {
    double sine, cosine;
    gmm_sincos_degrees(-270, &sine, &cosine);
    assert_true(sine == 1 && cosine == 0);
    assert_true(gmm_pow(2, 10) == 1024 && gmm_pow(-2, 3) == -8 && gmm_pow(10, -2) == 0.01);
    assert_true(gmm_pow(9, 0.5) == 3 && gmm_pow(0, 0.3) == 0 && gmm_pow(0, 0) == 1);
    assert_true(gmm_log2(8) == 3 && gmm_log10(1000) == 3 && gmm_log(1) == 0 && gmm_exp(0) == 1);
    assert_true(isnan(gmm_pow(-1, 0.3)) && isnan(gmm_log(-1)) && isnan(gmm_sin(INFINITY)));
    assert_true(gmm_atan2(0, -1) == GMM_PI && gmm_atan2(1, 0) == GMM_PI / 2);
}

static void follows_the_srgb_curve(void **state) {
    for (int i = 0; i < 256; i++) {
        double value = i / 255.0,
               light = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
        assert_true(fabs(GMM_LINEAR_OF[i] - light) < 1e-7);
        assert_true(fabs(gmm_srgb_of((float)light) - value) < 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_libm),
        cmocka_unit_test(is_exact_where_users_expect_it),
        cmocka_unit_test(follows_the_srgb_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
