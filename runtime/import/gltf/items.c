#include <float.h>
#include <stdarg.h>
#include <stdio.h>

#include "import/gltf/reader.h"

void gmm_gltf_refuse(gmm_gltf *gltf, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gltf->err->message, sizeof gltf->err->message, format, arguments);
    va_end(arguments);
    longjmp(gltf->way_out, GMM_GLTF_REFUSED);
}

void gmm_gltf_broken(gmm_gltf_item item, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!item.list)
        gmm_gltf_refuse(item.gltf, "the file is broken: %s", cause);
    gmm_gltf_refuse(item.gltf, "the file is broken: in %s[%zu], %s", item.list, item.index, cause);
}

void gmm_gltf_take(gmm_gltf *gltf, uint64_t count, size_t size) {
    const uint64_t most = (uint64_t)GMM_GLTF_MAX_MEGABYTES << 20;
    if (count > most || (gltf->bytes_taken += count * size) > most)
        gmm_gltf_refuse(gltf, "the model unpacks to over %d MB, which is the limit",
                        GMM_GLTF_MAX_MEGABYTES);
}

void *gmm_gltf_own(gmm_gltf *gltf, uint64_t count, size_t size) {
    gmm_gltf_take(gltf, count, size);
    void *memory = gmm_alloc(count, size);
    GMM_PUSH(gltf->owned, memory);
    return memory;
}

void gmm_gltf_pass_over(gmm_gltf *gltf, const char *what) {
    enum { MOST = 32 };
    cJSON *unread = cJSON_GetObjectItem(gltf->about, "unread");
    if (cJSON_GetArraySize(unread) < MOST && !cJSON_GetObjectItemCaseSensitive(unread, what))
        cJSON_AddTrueToObject(unread, what);
}

gmm_gltf_item gmm_gltf_field(gmm_gltf_item item, const char *name) {
    const cJSON *json = cJSON_GetObjectItemCaseSensitive(item.json, name);
    return gmm_gltf_within(item, cJSON_IsNull(json) ? NULL : json);
}

gmm_gltf_item gmm_gltf_extension(gmm_gltf_item item, const char *name) {
    return gmm_gltf_field(gmm_gltf_field(item, "extensions"), name);
}

const cJSON *gmm_gltf_first(gmm_gltf_item item, const char *name) {
    const cJSON *array = gmm_gltf_field(item, name).json;
    if (array && !cJSON_IsArray(array) && !(cJSON_IsObject(array) && !array->child))
        gmm_gltf_broken(item, "\"%s\" is not a list", name);
    return array ? array->child : NULL;
}

gmm_gltf_list gmm_gltf_list_of(gmm_gltf_item item, const char *name) {
    const cJSON *first = gmm_gltf_first(item, name);
    gmm_gltf_list list = {.name = name};
    for (const cJSON *entry = first; entry; entry = entry->next)
        list.count++;
    list.items = gmm_gltf_own(item.gltf, list.count, sizeof(void *));
    list.made = gmm_gltf_own(item.gltf, list.count, sizeof(void *));
    for (size_t i = 0; first; first = first->next)
        list.items[i++] = first;
    return list;
}

const char *gmm_gltf_text(gmm_gltf_item item, const char *name) {
    const char *text = cJSON_GetStringValue(gmm_gltf_field(item, name).json);
    return text ? text : "";
}

static size_t whole_of(gmm_gltf_item value) {
    double number = cJSON_GetNumberValue(value.json);
    if (!(number >= 0 && number <= UINT32_MAX && number == floor(number)))
        gmm_gltf_broken(value, "\"%.40s\" is not a whole number",
                        value.json->string ? value.json->string : "an index");
    return (size_t)number;
}

size_t gmm_gltf_whole(gmm_gltf_item item, const char *name, size_t fallback) {
    gmm_gltf_item value = gmm_gltf_field(item, name);
    return value.json ? whole_of(value) : fallback;
}

static float number_of(gmm_gltf_item value, const char *name) {
    double number = cJSON_GetNumberValue(value.json);
    if (!(fabs(number) <= FLT_MAX))
        gmm_gltf_broken(value, "\"%s\" holds what is not a finite number", name);
    return (float)number;
}

float gmm_gltf_number(gmm_gltf_item item, const char *name, float fallback) {
    gmm_gltf_item value = gmm_gltf_field(item, name);
    return value.json ? number_of(value, name) : fallback;
}

void gmm_gltf_numbers(gmm_gltf_item item, const char *name, float *numbers, size_t count) {
    const cJSON *entry = gmm_gltf_first(item, name);
    for (size_t i = 0; i < count && entry; i++, entry = entry->next)
        numbers[i] = number_of(gmm_gltf_within(item, entry), name);
}

gmm_gltf_item gmm_gltf_refer(gmm_gltf_item value, const gmm_gltf_list *list) {
    /* Unity's exporters have written -1 for none. */
    if (!value.json || cJSON_GetNumberValue(value.json) == -1)
        return gmm_gltf_within(value, NULL);
    size_t index = whole_of(value);
    if (index >= list->count)
        gmm_gltf_broken(value, "%s[%zu] is named, and there is none", list->name, index);
    return gmm_gltf_entry(value.gltf, list, index);
}

gmm_gltf_item gmm_gltf_follow(gmm_gltf_item item, const char *name, const gmm_gltf_list *list) {
    return gmm_gltf_refer(gmm_gltf_field(item, name), list);
}

gmm_gltf_item gmm_gltf_need(gmm_gltf_item item, const char *name, const gmm_gltf_list *list) {
    gmm_gltf_item found = gmm_gltf_follow(item, name, list);
    if (!found.json)
        gmm_gltf_broken(item, "\"%s\" is missing", name);
    return found;
}
