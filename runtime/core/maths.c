#include "core/maths.h"

#include <math.h>
#include <stdbool.h>

/* Each constant is split so that its first part times a small integer is exact (Cody and Waite). */
static const double HALF_PI_HEAD = 0x1.921fb544p+0, HALF_PI_TAIL = 0x1.0b4611a626331p-34;
static const double LN2_HEAD = 0x1.62e42feep-1, LN2_TAIL = 0x1.a39ef35793c76p-33;

/* The Taylor series of cos r (odd = 0) or sin r / r (odd = 1), for |r| <= pi/4. */
static double wave_series(double r, int odd) {
    static const double INVERSE_FACTORIAL[] = {1.,
                                               1.,
                                               1. / 2,
                                               1. / 6,
                                               1. / 24,
                                               1. / 120,
                                               1. / 720,
                                               1. / 5040,
                                               1. / 40320,
                                               1. / 362880,
                                               1. / 3628800,
                                               1. / 39916800,
                                               1. / 479001600,
                                               1. / 6227020800,
                                               1. / 87178291200,
                                               1. / 1307674368000,
                                               1. / 20922789888000,
                                               1. / 355687428096000};
    double sum = 0;
    for (int n = 16 + odd; n >= 0; n -= 2)
        sum = INVERSE_FACTORIAL[n] - r * r * sum;
    return sum;
}

/* sin(quarters * pi/2 + r) */
static double quarter_sine(double quarters, double r) {
    int quadrant = (int)(quarters - 4 * floor(quarters / 4));
    double value = quadrant & 1 ? wave_series(r, 0) : r * wave_series(r, 1);
    return quadrant & 2 ? 0 - value : value;
}

static double shifted_sine(double x, int quarters) {
    if (!isfinite(x))
        return NAN;
    if (fabs(x) > 1e6)
        x = fmod(x, 2 * GMM_PI);
    double k = floor(x * (2 / GMM_PI) + 0.5);
    return quarter_sine(k + quarters, x - k * HALF_PI_HEAD - k * HALF_PI_TAIL);
}

double gmm_sin(double x) {
    return shifted_sine(x, 0);
}

double gmm_cos(double x) {
    return shifted_sine(x, 1);
}

double gmm_tan(double x) {
    return gmm_sin(x) / gmm_cos(x);
}

void gmm_sincos_degrees(double degrees, double *sine, double *cosine) {
    degrees = fmod(degrees, 360);
    double k = floor(degrees / 90 + 0.5), r = (degrees - 90 * k) * (GMM_PI / 180);
    *sine = quarter_sine(k, r);
    *cosine = quarter_sine(k + 1, r);
}

/* t (1 + q/3 + q^2/5 + ...): atan t when q = -t^2, atanh t when q = t^2. For |t| < 0.2. */
static double odd_series(double t, double q) {
    double sum = 0;
    for (int n = 25; n >= 1; n -= 2)
        sum = 1.0 / n + q * sum;
    return t * sum;
}

/* For 0 <= t <= 1: halves the angle twice so that the series converges. */
static double unit_atan(double t) {
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    return 4 * odd_series(t, -t * t);
}

double gmm_atan2(double y, double x) {
    double ax = fabs(x), ay = fabs(y), angle;
    if (ay == ax)
        angle = ay == 0 ? 0 : GMM_PI / 4;
    else
        angle = ay < ax ? unit_atan(ay / ax) : GMM_PI / 2 - unit_atan(ax / ay);
    return copysign(signbit(x) ? GMM_PI - angle : angle, y);
}

double gmm_asin(double x) {
    return gmm_atan2(x, sqrt((1 - x) * (1 + x)));
}

double gmm_acos(double x) {
    return gmm_atan2(sqrt((1 - x) * (1 + x)), x);
}

double gmm_exp(double x) {
    if (isnan(x) || fabs(x) > 750)
        return x < 0 ? 0 : x * INFINITY;
    double k = floor(x / M_LN2 + 0.5), r = x - k * LN2_HEAD - k * LN2_TAIL, sum = 1;
    for (int n = 14; n >= 1; n--)
        sum = 1 + r * sum / n;
    return ldexp(sum, (int)k);
}

/* Returns log m, where x = m * 2^exponent and m is near 1. */
static double mantissa_log(double x, int *exponent) {
    *exponent = 0;
    if (!(x > 0) || isinf(x))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    double m = frexp(x, exponent);
    if (m < M_SQRT1_2) {
        m *= 2;
        --*exponent;
    }
    double t = (m - 1) / (m + 1);
    return 2 * odd_series(t, t * t);
}

double gmm_log(double x) {
    int exponent;
    double rest = mantissa_log(x, &exponent);
    return exponent * LN2_HEAD + (rest + exponent * LN2_TAIL);
}

double gmm_log2(double x) {
    int exponent;
    double rest = mantissa_log(x, &exponent);
    return exponent + rest / M_LN2;
}

double gmm_log10(double x) {
    double value = gmm_log(x) / M_LN10, whole = floor(value + 0.5);
    return isfinite(value) && gmm_pow(10, whole) == x ? whole : value;
}

double gmm_pow(double x, double y) {
    bool whole = y == floor(y);
    if (whole && fabs(y) <= 1023) {
        double power = 1;
        for (int n = (int)fabs(y); n; n >>= 1, x *= x)
            if (n & 1)
                power *= x;
        return y < 0 ? 1 / power : power;
    }
    if (y == 0.5)
        return sqrt(x);
    if (x < 0 && whole)
        return (fabs(fmod(y, 2)) == 1 ? -1 : 1) * gmm_pow(-x, y);
    return x == 1 ? 1 : gmm_exp(y * gmm_log(x));
}
