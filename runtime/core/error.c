#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void gmm_error_set(gmm_error *err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void gmm_error_prefix(gmm_error *err, const char *context) {
    gmm_error cause = *err;
    gmm_error_set(err, "%s: %s", context, cause.message);
}
