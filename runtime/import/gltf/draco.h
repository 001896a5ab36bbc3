/* Draco's decoder, whose interface is C++. It runs in the import worker, which frees nothing. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t id;
    int type; /* as glTF numbers its components, or 0 */
    size_t width, stride;
    const uint8_t *rows; /* one for each point */
} gmm_draco_attribute;

typedef struct {
    size_t point_count, face_count, attribute_count;
    const uint32_t *corners;
    const gmm_draco_attribute *attributes;
} gmm_draco_mesh;

/* NULL if the bytes are not a mesh. */
const gmm_draco_mesh *gmm_draco_decode(const uint8_t *bytes, size_t size);

#ifdef __cplusplus
}
#endif
