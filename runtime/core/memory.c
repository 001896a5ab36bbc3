#include "core/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static void *checked(void *memory) {
    if (!memory) {
        fputs("gmm: out of memory\n", stderr);
        _Exit(1);
    }
    return memory;
}

void *gmm_alloc(size_t count, size_t size) {
    return checked(calloc(GMM_MAX(count, 1), GMM_MAX(size, 1)));
}

void *gmm_realloc(void *memory, size_t count, size_t size) {
    return checked(reallocarray(memory, GMM_MAX(count, 1), GMM_MAX(size, 1)));
}

void *gmm_copy(const void *bytes, size_t size) {
    char *copy = gmm_realloc(NULL, size + 1, 1);
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = 0;
    return copy;
}

char *gmm_format(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text;
    int length = vasprintf(&text, format, args);
    va_end(args);
    return checked(length < 0 ? NULL : text);
}

void *gmm_on_large_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % GMM_LARGE_PAGE;
    if (size >= skipped + GMM_LARGE_PAGE)
        madvise((char *)memory + skipped, (size - skipped) / GMM_LARGE_PAGE * GMM_LARGE_PAGE,
                MADV_HUGEPAGE);
#endif
    return memory;
}

char *gmm_concat(const char *first, const char *second, const char *third) {
    char *text = gmm_realloc(NULL, strlen(first) + strlen(second) + strlen(third) + 1, 1);
    stpcpy(stpcpy(stpcpy(text, first), second), third);
    return text;
}

void *gmm_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    *capacity = GMM_MAX(needed, GMM_MAX(*capacity * 2, 8));
    return gmm_realloc(items, *capacity, size);
}

void gmm_buffer_add(gmm_buffer *buffer, const void *bytes, size_t size) {
    buffer->data = gmm_reserve(buffer->data, &buffer->capacity, buffer->size + size, 1);
    if (size)
        memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
}
