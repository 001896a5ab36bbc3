/* Numbers as text. Manifests hold tens of thousands, and printf takes a microsecond for each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { GMM_DECIMAL_SIZE = 32 };

/* Both return the length, and write no NUL. */
size_t gmm_decimal_integer(char text[GMM_DECIMAL_SIZE], int64_t value);
/* As "%.15g", or with 16 or 17 digits if it takes those to read back the same finite number. */
size_t gmm_decimal_real(char text[GMM_DECIMAL_SIZE], double value);
