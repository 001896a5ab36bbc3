#include "core/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17, MANTISSA_BITS = 53 };

typedef unsigned __int128 wide;

/* Writes digits / 10^places, without zeros at the end of its fraction. */
static size_t write_fixed(char *text, bool negative, uint64_t digits, int places) {
    char reversed[GMM_DECIMAL_SIZE];
    size_t count = 0, length = 0;
    for (; places && digits % 10 == 0; places--)
        digits /= 10;
    for (int place = 0; digits || place <= places; place++, digits /= 10) {
        if (places && place == places)
            reversed[count++] = '.';
        reversed[count++] = (char)('0' + digits % 10);
    }
    if (negative)
        text[length++] = '-';
    while (count)
        text[length++] = reversed[--count];
    return length;
}

size_t gmm_decimal_integer(char text[GMM_DECIMAL_SIZE], int64_t value) {
    return write_fixed(text, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

/* From 0.001 to 10^9, the mantissa times a power of ten fits 128 bits, so rounding is exact. */
static size_t write_ordinary(char *text, double value) {
    static const double DECADES[] = {1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    int exponent, places = FEWEST_DIGITS + 2;
    uint64_t mantissa = (uint64_t)(frexp(fabs(value), &exponent) * 0x1p53);
    int shift = MANTISSA_BITS - exponent;
    for (const double *decade = DECADES; fabs(value) >= *decade; decade++)
        places--;
    uint64_t scale = 1;
    for (int i = 0; i < places; i++)
        scale *= 10;
    for (int count = FEWEST_DIGITS;; count++, places++, scale *= 10) {
        wide exact = (wide)mantissa * scale, unit = (wide)1 << shift, rest = exact & (unit - 1);
        uint64_t digits = (uint64_t)(exact >> shift);
        bool up = rest > unit / 2 || (rest == unit / 2 && digits % 2);
        /* It reads back if it is within half the gap to the next number, which under a power of two
           is half as wide. */
        bool narrow = !up && mantissa == 1ULL << (MANTISSA_BITS - 1);
        if (count == MOST_DIGITS || (up ? unit - rest : rest) * (narrow ? 4 : 2) < scale)
            return write_fixed(text, value < 0, digits + up, places);
    }
}

size_t gmm_decimal_real(char text[GMM_DECIMAL_SIZE], double value) {
    if (value == 0 && !signbit(value))
        return gmm_decimal_integer(text, 0);
    if (fabs(value) >= 1e-3 && fabs(value) < 1e9)
        return write_ordinary(text, value);
    for (int digits = FEWEST_DIGITS; snprintf(text, GMM_DECIMAL_SIZE, "%.*g", digits, value) > 0 &&
                                     digits < MOST_DIGITS && strtod(text, NULL) != value;)
        digits++;
    return strlen(text);
}
