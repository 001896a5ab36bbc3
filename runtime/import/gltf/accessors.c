/* Accessors as tables of numbers, whether they are plain, empty, sparse or in a Draco mesh. */
#include "import/gltf/draco.h"
#include "import/gltf/reader.h"

static gmm_gltf_component component_of(gmm_gltf_item item) {
    size_t type = gmm_gltf_whole(item, "componentType", 0);
    if (type < GMM_GLTF_BYTE || type > GMM_GLTF_FLOAT || type == GMM_GLTF_UNSIGNED_SHORT + 1)
        gmm_gltf_broken(item, "%zu is not a \"componentType\"", type);
    return (gmm_gltf_component)type;
}

/* Nothing in a model is a MAT2 or a MAT3. */
static size_t width_of(gmm_gltf_item accessor) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    for (size_t i = 0; i < GMM_COUNT(TYPES); i++)
        if (strcmp(gmm_gltf_text(accessor, "type"), TYPES[i]) == 0)
            return i < 4 ? i + 1 : 16;
    gmm_gltf_broken(accessor, "the \"type\" does not suit its use");
}

/* Points the table into the view that the item names. */
static gmm_gltf_table in_view(gmm_gltf_item item, gmm_gltf_table table) {
    gmm_gltf_item view = gmm_gltf_need(item, "bufferView", &item.gltf->bufferViews);
    gmm_buffer bytes = gmm_gltf_view(view);
    size_t first = gmm_gltf_whole(item, "byteOffset", 0),
           row = table.width * gmm_gltf_size_of(table.type);
    table.stride = GMM_MAX(gmm_gltf_whole(view, "byteStride", 0), row);
    if (first + (table.rows ? (table.rows - 1) * table.stride + row : 0) > bytes.size)
        gmm_gltf_broken(item, "the numbers run past the end of bufferViews[%zu]", view.index);
    table.bytes = bytes.data + first;
    return table;
}

static gmm_gltf_table patched(gmm_gltf_item sparse, gmm_gltf_table base) {
    size_t count = gmm_gltf_whole(sparse, "count", 0),
           row = base.width * gmm_gltf_size_of(base.type);
    if (count > base.rows)
        gmm_gltf_broken(sparse, "more rows are changed than there are");
    gmm_gltf_item where = gmm_gltf_field(sparse, "indices");
    gmm_gltf_table places =
        in_view(where, (gmm_gltf_table){.rows = count, .width = 1, .type = component_of(where)});
    gmm_gltf_table values =
        in_view(gmm_gltf_field(sparse, "values"),
                (gmm_gltf_table){.rows = count, .width = base.width, .type = base.type});
    uint8_t *bytes = gmm_gltf_own(sparse.gltf, base.rows, row);
    for (size_t i = 0; base.stride && i < base.rows; i++)
        memcpy(bytes + i * row, base.bytes + i * base.stride, row);
    for (size_t i = 0; i < count; i++) {
        size_t place = gmm_gltf_index_at(&places, i);
        if (place >= base.rows)
            gmm_gltf_broken(sparse, "row %zu is changed, and there are %zu", place, base.rows);
        memcpy(bytes + place * row, values.bytes + i * values.stride, row);
    }
    base.bytes = bytes, base.stride = row;
    return base;
}

static bool is_normalized(gmm_gltf_item accessor) {
    return cJSON_IsTrue(gmm_gltf_field(accessor, "normalized").json);
}

gmm_gltf_table *gmm_gltf_table_of(gmm_gltf_item accessor) {
    static const uint8_t ZEROS[16 * sizeof(float)];
    gmm_gltf *gltf = accessor.gltf;
    void **made = &gltf->accessors.made[accessor.index];
    if (*made)
        return *made;
    gmm_gltf_table table = {ZEROS, gmm_gltf_whole(accessor, "count", 0),
                            .normalized = is_normalized(accessor)};
    table.width = width_of(accessor);
    table.type = component_of(accessor);
    if (table.rows > GMM_GLTF_MAX_ROWS)
        gmm_gltf_refuse(gltf, "accessors[%zu] has %zu rows, and the limit is %d", accessor.index,
                        table.rows, GMM_GLTF_MAX_ROWS);
    if (gmm_gltf_follow(accessor, "bufferView", &gltf->bufferViews).json)
        table = in_view(accessor, table);
    gmm_gltf_item sparse = gmm_gltf_field(accessor, "sparse");
    if (gmm_gltf_whole(sparse, "count", 0))
        table = patched(sparse, table);
    return *made = memcpy(gmm_gltf_own(gltf, 1, sizeof table), &table, sizeof table);
}

static const gmm_draco_mesh *draco_mesh(gmm_gltf_item draco) {
    gmm_gltf *gltf = draco.gltf;
    if (!gltf->in_worker)
        longjmp(gltf->way_out, GMM_GLTF_NEEDS_WORKER);
    gmm_gltf_item view = gmm_gltf_need(draco, "bufferView", &gltf->bufferViews);
    if (!gltf->draco_meshes)
        gltf->draco_meshes = gmm_gltf_own(gltf, gltf->bufferViews.count, sizeof(void *));
    const void **made = &gltf->draco_meshes[view.index];
    gmm_buffer bytes = gmm_gltf_view(view);
    if (!*made && !(*made = gmm_draco_decode(bytes.data, bytes.size)))
        gmm_gltf_broken(view, "Draco finds no mesh");
    return *made;
}

static gmm_gltf_table draco_table(gmm_gltf_item draco, size_t id, gmm_gltf_item accessor) {
    const gmm_draco_mesh *mesh = draco_mesh(draco);
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        const gmm_draco_attribute *it = &mesh->attributes[i];
        if (it->id == id && it->type)
            return (gmm_gltf_table){it->rows,  mesh->point_count,
                                    it->width, it->stride,
                                    it->type,  .normalized = is_normalized(accessor)};
    }
    gmm_gltf_broken(draco, "the Draco mesh lacks attribute %zu", id);
}

gmm_gltf_table gmm_gltf_attribute(gmm_gltf_item attributes, const char *name, gmm_gltf_item draco,
                                  size_t rows, size_t least, size_t most) {
    gmm_gltf_item accessor = gmm_gltf_follow(attributes, name, &attributes.gltf->accessors);
    if (!accessor.json)
        return (gmm_gltf_table){0};
    size_t id = gmm_gltf_whole(gmm_gltf_field(draco, "attributes"), name, GMM_GLTF_NONE);
    gmm_gltf_table table =
        id == GMM_GLTF_NONE ? *gmm_gltf_table_of(accessor) : draco_table(draco, id, accessor);
    if (table.width < least || table.width > most)
        gmm_gltf_broken(attributes, "%s has %zu numbers in a row", name, table.width);
    if (rows && !table.rows) /* Google Poly's files list empty texture coordinates */
        return (gmm_gltf_table){0};
    if (table.rows < rows)
        gmm_gltf_broken(attributes, "%s has %zu rows, and needs %zu", name, table.rows, rows);
    return table;
}

gmm_gltf_table gmm_gltf_indices(gmm_gltf_item primitive, gmm_gltf_item draco) {
    if (draco.json) {
        const gmm_draco_mesh *mesh = draco_mesh(draco);
        return (gmm_gltf_table){(const uint8_t *)mesh->corners, 3 * mesh->face_count, 1,
                                sizeof *mesh->corners, .type = GMM_GLTF_UNSIGNED_INT};
    }
    return gmm_gltf_attribute(primitive, "indices", draco, 0, 1, 1);
}

void gmm_gltf_convert_row(const gmm_gltf_table *table, size_t row, float *numbers) {
    size_t size = gmm_gltf_size_of(table->type);
    for (size_t i = 0; i < table->width; i++) {
        const uint8_t *at = table->bytes + row * table->stride + i * size;
        float most = 1;
        switch (table->type) {
        case GMM_GLTF_BYTE:
            numbers[i] = (float)(int8_t)*at, most = INT8_MAX;
            break;
        case GMM_GLTF_UNSIGNED_BYTE:
            numbers[i] = *at, most = UINT8_MAX;
            break;
        case GMM_GLTF_SHORT:
            numbers[i] = (int16_t)gmm_little16(at), most = INT16_MAX;
            break;
        case GMM_GLTF_UNSIGNED_SHORT:
            numbers[i] = (float)gmm_little16(at), most = UINT16_MAX;
            break;
        case GMM_GLTF_UNSIGNED_INT:
            numbers[i] = (float)gmm_little32(at), most = (float)UINT32_MAX;
            break;
        case GMM_GLTF_FLOAT:
            memcpy(&numbers[i], at, sizeof *numbers);
            continue;
        }
        if (table->normalized)
            numbers[i] = GMM_MAX(numbers[i] / most, -1);
    }
}
