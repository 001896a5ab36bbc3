/* The process's start, and small favours of the system. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "core/memory.h"

/* The first thing that main does. The standard streams then pass bytes as they are, and a closed
   pipe or a limit on a file's size is an error like any other. */
void gmm_system_begin(void);
/* Takes standard input and output for the caller alone. From then on the rest of the process, and
   the programs that it starts, read nothing and write to standard error. */
bool gmm_system_take_streams(FILE **input, FILE **output);
/* Sets a variable of the environment, unless it is set. */
void gmm_system_offer_variable(const char *name, const char *value);
/* Removes it so that no other program can see it. */
void gmm_system_wipe_variable(const char *name);

bool gmm_system_random(void *bytes, size_t size);
/* Room for a struct sockaddr_in. */
typedef struct {
    uint64_t words[2];
} gmm_socket_address;
gmm_socket_address gmm_system_loopback(int port);
/* Text that starts with a byte order mark, as UTF-8. It may still have the mark. */
gmm_buffer gmm_system_decode_utf16(const gmm_buffer *text);

/* Asks for a new block to lie on the system's large pages. That spares most of the page faults, and
   the misses of looking all over it. Small blocks are left alone. Returns the block. */
enum { GMM_LARGE_PAGE = 2 << 20 };
GMM_NONNULL void *gmm_on_large_pages(void *memory, size_t size);

/* Such a block, not zeroed. */
static inline void *gmm_alloc_large(size_t count, size_t size) {
    return gmm_on_large_pages(gmm_realloc(NULL, count, size), count * size);
}

/* Asks the same for so much of all that a short-lived process will allocate. */
void gmm_heap_on_large_pages(size_t size);

/* A file that two processes have in memory. Zeroed but for fd, it is not yet mapped. */
typedef struct {
    int fd;
    void *bytes;
    size_t size;
} gmm_shared_memory;
/* Makes the file and the mapping at least so large. 0, or a cause as in files.h. */
int gmm_shared_memory_grow(gmm_shared_memory *memory, size_t size);
void gmm_shared_memory_unmap(gmm_shared_memory *memory);
