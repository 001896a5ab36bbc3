/* The files under scripts/ that are built into the program (cmake/embed.cmake writes the table). */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path;  /* under scripts/, such as "gmm/init.lua" */
    const char *bytes; /* followed by a NUL */
    size_t size;
    const char *bytecode; /* of a Lua module, in most builds; else NULL */
    size_t bytecode_size;
} gmm_embedded_file;

/* Ends with a NULL path. */
extern const gmm_embedded_file gmm_embedded_files[];

/* A hash of gmm's sources. It is part of every step's key. */
extern const char gmm_source_hash[];
