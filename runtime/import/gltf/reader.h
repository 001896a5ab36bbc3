/* What the glTF reader's files share. A failure does not return: it jumps back to gmm_gltf_read,
   which frees all that the reader owns. */
#pragma once

#include <setjmp.h>
#include <string.h>

#include "import/assemble.h"
#include "import/gltf/gltf.h"
#include "media/bytes.h"

enum { GMM_GLTF_MAX_MEGABYTES = 2048, GMM_GLTF_MAX_ROWS = 1 << 26 };
#define GMM_GLTF_NONE SIZE_MAX

typedef struct gmm_gltf gmm_gltf;

/* A JSON value, or NULL where the file has none, and the entry of the file that holds it. */
typedef struct {
    gmm_gltf *gltf;
    const cJSON *json;
    const char *list;
    size_t index;
} gmm_gltf_item;

/* A JSON array, by index, and what has been made of each entry so far. */
typedef struct {
    const cJSON **items;
    void **made;
    size_t count;
    const char *name;
} gmm_gltf_list;

/* Numbers some of a large range of indexes from 0, in the order met (Briggs and Torczon, 1993). */
typedef struct {
    uint32_t *number_of, *met;
    size_t count, range;
} gmm_gltf_numbering;

#define GMM_GLTF_LISTS(X)                                                                          \
    X(accessors)                                                                                   \
    X(buffers)                                                                                     \
    X(bufferViews)                                                                                 \
    X(images) X(materials) X(meshes) X(nodes) X(samplers) X(scenes) X(skins) X(textures)
#define GMM_GLTF_LIST_FIELD(name) gmm_gltf_list name;

struct gmm_gltf {
    const gmm_import_job *job;
    bool in_worker;
    cJSON *root;
    gmm_buffer binary; /* a GLB's own buffer */
    GMM_GLTF_LISTS(GMM_GLTF_LIST_FIELD)
    size_t variant;         /* of the materials, or GMM_GLTF_NONE */
    uint32_t *node_numbers; /* in the scene, for each of the file's nodes */
    gmm_gltf_numbering vertices, joints;
    size_t primitives_drawn, images_kept;
    const void **draco_meshes;       /* by buffer view */
    struct gmm_gltf_material *plain; /* for primitives with no material */

    gmm_scene scene;
    cJSON *about;

    GMM_LIST(void *) owned;
    uint64_t bytes_taken;
    gmm_error *err;
    jmp_buf way_out; /* with a gmm_gltf_result */
};

/* items.c: the JSON, checked as it is read. */
_Noreturn void gmm_gltf_refuse(gmm_gltf *gltf, const char *format, ...) GMM_PRINTF(2, 3);
/* Says that the file is broken, and where. */
_Noreturn void gmm_gltf_broken(gmm_gltf_item item, const char *format, ...) GMM_PRINTF(2, 3);
/* Counts memory against the limit. */
void gmm_gltf_take(gmm_gltf *gltf, uint64_t count, size_t size);
/* Zeroed, counted, and freed with the reader. */
GMM_NONNULL void *gmm_gltf_own(gmm_gltf *gltf, uint64_t count, size_t size);
/* Notes something in the file that the scene goes without, for a warning. */
void gmm_gltf_pass_over(gmm_gltf *gltf, const char *what);

static inline gmm_gltf_item gmm_gltf_top(gmm_gltf *gltf) {
    return (gmm_gltf_item){gltf, gltf->root, NULL, 0};
}

static inline gmm_gltf_item gmm_gltf_within(gmm_gltf_item outer, const cJSON *json) {
    return (gmm_gltf_item){outer.gltf, json, outer.list, outer.index};
}

static inline gmm_gltf_item gmm_gltf_entry(gmm_gltf *gltf, const gmm_gltf_list *list, size_t i) {
    return (gmm_gltf_item){gltf, list->items[i], list->name, i};
}

gmm_gltf_item gmm_gltf_field(gmm_gltf_item item, const char *name);
gmm_gltf_item gmm_gltf_extension(gmm_gltf_item item, const char *name);
/* The first entry of the array in this field; each has the next. */
const cJSON *gmm_gltf_first(gmm_gltf_item item, const char *name);
gmm_gltf_list gmm_gltf_list_of(gmm_gltf_item item, const char *name);
/* "" if there is none. */
const char *gmm_gltf_text(gmm_gltf_item item, const char *name);
size_t gmm_gltf_whole(gmm_gltf_item item, const char *name, size_t fallback);
float gmm_gltf_number(gmm_gltf_item item, const char *name, float fallback);
/* Leaves those that the field lacks. */
void gmm_gltf_numbers(gmm_gltf_item item, const char *name, float *numbers, size_t count);
/* The entry whose index is this value. Its json is NULL if the value's is. */
gmm_gltf_item gmm_gltf_refer(gmm_gltf_item value, const gmm_gltf_list *list);
/* The same for a field. */
gmm_gltf_item gmm_gltf_follow(gmm_gltf_item item, const char *name, const gmm_gltf_list *list);
/* The same, for a field that must be there. */
gmm_gltf_item gmm_gltf_need(gmm_gltf_item item, const char *name, const gmm_gltf_list *list);

/* Makes room for more items in one of the scene's lists. */
#define GMM_GLTF_GROW(gltf, list, more)                                                            \
    (gmm_gltf_take(gltf, more, sizeof *(gltf)->scene.list.items),                                  \
     (gltf)->scene.list.items =                                                                    \
         gmm_reserve((gltf)->scene.list.items, &(gltf)->scene.list.capacity,                       \
                     (gltf)->scene.list.count + (more) + 1, sizeof *(gltf)->scene.list.items))

/* buffers.c */
/* Finds the buffers among the job's files. False if they have yet to be sent: about wants them. */
bool gmm_gltf_find_buffers(gmm_gltf *gltf);
/* NULL unless the item's uri holds its bytes. */
const gmm_buffer *gmm_gltf_data(gmm_gltf_item item);
gmm_buffer gmm_gltf_view(gmm_gltf_item view);

/* accessors.c */
typedef enum {
    GMM_GLTF_BYTE = 5120,
    GMM_GLTF_UNSIGNED_BYTE,
    GMM_GLTF_SHORT,
    GMM_GLTF_UNSIGNED_SHORT,
    GMM_GLTF_UNSIGNED_INT = 5125,
    GMM_GLTF_FLOAT,
} gmm_gltf_component;

/* Rows of numbers. With no bytes, there is no such table. */
typedef struct {
    const uint8_t *bytes;
    size_t rows, width, stride;
    gmm_gltf_component type;
    bool normalized;
    uint32_t in_scene; /* where a clip put it among the scene's numbers, plus 1; or 0 */
} gmm_gltf_table;

static inline size_t gmm_gltf_size_of(gmm_gltf_component type) {
    return type <= GMM_GLTF_UNSIGNED_BYTE ? 1 : type <= GMM_GLTF_UNSIGNED_SHORT ? 2 : 4;
}

/* The accessor's table, which the reader keeps. */
GMM_NONNULL gmm_gltf_table *gmm_gltf_table_of(gmm_gltf_item accessor);
/* One of a primitive's attributes, which Draco may hold, or of a morph target's or an instance's.
   It must have this many rows or more, each of `least` to `most` numbers. */
gmm_gltf_table gmm_gltf_attribute(gmm_gltf_item attributes, const char *name, gmm_gltf_item draco,
                                  size_t rows, size_t least, size_t most);
gmm_gltf_table gmm_gltf_indices(gmm_gltf_item primitive, gmm_gltf_item draco);

void gmm_gltf_convert_row(const gmm_gltf_table *table, size_t row, float *numbers);

static inline uint32_t gmm_gltf_index_at(const gmm_gltf_table *table, size_t row) {
    const uint8_t *at = table->bytes + row * table->stride;
    size_t size = gmm_gltf_size_of(table->type);
    return size == 4 ? gmm_little32(at) : size == 2 ? gmm_little16(at) : *at;
}

/* A row of a table that is known to have this width. */
static inline void gmm_gltf_row(const gmm_gltf_table *table, size_t row, void *numbers,
                                size_t width) {
    if (table->type == GMM_GLTF_FLOAT)
        memcpy(numbers, table->bytes + row * table->stride, width * sizeof(float));
    else if (table->bytes)
        gmm_gltf_convert_row(table, row, numbers);
}

/* A matrix of 4 by 4, column after column. */
static inline gmm_transform gmm_gltf_transform_of(const float m[16]) {
    return (gmm_transform){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

/* materials.c */
/* One of the two sets of coordinates that a vertex has: a TEXCOORD, and what is done to it. */
typedef struct {
    size_t set; /* or GMM_GLTF_NONE */
    gmm_transform move;
} gmm_gltf_uv;

typedef struct gmm_gltf_material {
    uint32_t number;
    gmm_gltf_uv uvs[2];
    cJSON *about;
} gmm_gltf_material;

void gmm_gltf_materials(gmm_gltf *gltf);
/* In the variant that was asked for. */
const gmm_gltf_material *gmm_gltf_material_of(gmm_gltf_item primitive);

/* nodes.c: the nodes, and the meshes of those in the scene. */
void gmm_gltf_nodes(gmm_gltf *gltf);
/* meshes.c: a piece for each of the node's primitives, which instance moves within the node. */
void gmm_gltf_mesh(gmm_gltf_item node, const gmm_transform *instance);
/* clips.c */
void gmm_gltf_clips(gmm_gltf *gltf);
