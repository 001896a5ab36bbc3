#include "import/gltf/draco.h"

#include <draco/compression/decode.h>

static int component_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return 5120;
    case draco::DT_UINT8:
        return 5121;
    case draco::DT_INT16:
        return 5122;
    case draco::DT_UINT16:
        return 5123;
    case draco::DT_UINT32:
        return 5125;
    case draco::DT_FLOAT32:
        return 5126;
    default:
        return 0;
    }
}

static gmm_draco_attribute by_point(const draco::PointAttribute &source, uint32_t points) {
    size_t stride = source.byte_stride();
    auto *rows = new uint8_t[stride * points];
    for (uint32_t i = 0; i < points; i++)
        source.GetMappedValue(draco::PointIndex(i), rows + stride * i);
    return {source.unique_id(), component_of(source.data_type()), source.num_components(), stride,
            rows};
}

const gmm_draco_mesh *gmm_draco_decode(const uint8_t *bytes, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    draco::Mesh mesh;
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok())
        return nullptr;
    auto *corners = new uint32_t[3 * size_t(mesh.num_faces())];
    for (size_t i = 0; i < 3 * size_t(mesh.num_faces()); i++)
        corners[i] = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
    auto *attributes = new gmm_draco_attribute[mesh.num_attributes()];
    for (int i = 0; i < mesh.num_attributes(); i++)
        attributes[i] = by_point(*mesh.attribute(i), mesh.num_points());
    return new gmm_draco_mesh{mesh.num_points(), mesh.num_faces(), size_t(mesh.num_attributes()),
                              corners, attributes};
}
