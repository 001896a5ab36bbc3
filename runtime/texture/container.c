#include "texture/container.h"

#include <string.h>
#include <zstd.h>

#include "platform/library.h"

#define ADD_WORDS(file, ...)                                                                       \
    gmm_buffer_add(file, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

typedef struct {
    const gmm_texture_desc *desc;
    uint32_t width, height, count;
    const gmm_buffer *levels;
} texture;

static void write_ktx(gmm_buffer *file, const texture *t) {
    enum { ASTC_4X4 = 0x93b0, SRGB_ASTC_4X4 = 0x93d0, RGBA = 0x1908 };
    static const uint32_t FORMAT_OF[GMM_TEXTURE_MAX_BLOCK + 1] = {
        [5] = 2, [6] = 4, [8] = 7, [10] = 11, [12] = 13};
    gmm_buffer_add(file, "\xabKTX 11\xbb\r\n\x1a\n", 12);
    ADD_WORDS(file, 0x04030201, 0, 1, 0,
              (t->desc->marked_srgb ? SRGB_ASTC_4X4 : ASTC_4X4) + FORMAT_OF[t->desc->block], RGBA);
    ADD_WORDS(file, t->width, t->height, 0, 0, 1, t->count, 0);
    for (uint32_t i = 0; i < t->count; i++) {
        ADD_WORDS(file, (uint32_t)t->levels[i].size);
        gmm_buffer_add(file, t->levels[i].data, t->levels[i].size);
    }
}

static void write_dds(gmm_buffer *file, const texture *t) {
    enum {
        HAS_BASICS = 0x81007,
        HAS_LEVELS = 0x20000,
        HAS_CODE = 4,
        TEXTURE = 0x1000,
        MIPMAPS = 0x400008
    };
    static const uint32_t RESERVED[11];
    bool mipmaps = t->count > 1;
    gmm_buffer_add(file, "DDS ", 4);
    ADD_WORDS(file, 124, HAS_BASICS | (mipmaps ? HAS_LEVELS : 0), t->height, t->width);
    ADD_WORDS(file, (uint32_t)t->levels[0].size, 0, t->count);
    gmm_buffer_add(file, RESERVED, sizeof RESERVED);
    ADD_WORDS(file, 32, HAS_CODE);
    gmm_buffer_add(file, "DXT5", 4);
    ADD_WORDS(file, 0, 0, 0, 0, 0, TEXTURE | (mipmaps ? MIPMAPS : 0), 0, 0, 0, 0);
    for (uint32_t i = 0; i < t->count; i++)
        gmm_buffer_add(file, t->levels[i].data, t->levels[i].size);
}

enum { UASTC = 166, ZSTANDARD = 2, ZSTANDARD_LEVEL = 6, DESCRIPTOR_SIZE = 44 };
static const char KTX2[12] = "\xabKTX 20\xbb\r\n\x1a\n";

typedef struct {
    char magic[12];
    uint32_t format, type_size, width, height, depth, layers, faces, levels, compression;
    uint32_t descriptor_at, descriptor_size, values_at, values_size;
    uint64_t global_at, global_size;
} ktx2_header;

typedef struct {
    uint64_t at, size, plain_size;
} ktx2_level;

/* It is marked as linear, since Godot darkens one that is marked as sRGB. */
static bool write_ktx2(gmm_buffer *file, const texture *t, gmm_error *err) {
#define FUNCTIONS(X) X(ZSTD_compress) X(ZSTD_compressBound)
    struct {
        FUNCTIONS(GMM_LIBRARY_FIELD)
    } zstd;
    if (!GMM_LIBRARY_OPEN(GMM_ZSTD_FILE, FUNCTIONS, &zstd, err))
        return false;
    enum { BT709 = 1, LINEAR = 1, RGBA = 3 };
    ktx2_level index[32] = {0};
    size_t index_size = t->count * sizeof *index;
    ktx2_header header = {.type_size = 1,
                          .width = t->width,
                          .height = t->height,
                          .faces = 1,
                          .levels = t->count,
                          .compression = ZSTANDARD,
                          .descriptor_at = (uint32_t)(sizeof header + index_size),
                          .descriptor_size = DESCRIPTOR_SIZE};
    memcpy(header.magic, KTX2, sizeof KTX2);
    gmm_buffer_add(file, &header, sizeof header);
    gmm_buffer_add(file, index, index_size);
    ADD_WORDS(file, DESCRIPTOR_SIZE, 0, 2 | (DESCRIPTOR_SIZE - 4) << 16);
    ADD_WORDS(file, UASTC | BT709 << 8 | LINEAR << 16 | (uint32_t)t->desc->premultiply << 24, 0x303,
              16, 0);
    ADD_WORDS(file, 127 << 16 | RGBA << 24, 0, 0, UINT32_MAX);
    for (int i = (int)t->count - 1; i >= 0; i--) { /* the smallest comes first */
        const gmm_buffer *level = &t->levels[i];
        size_t room = zstd.ZSTD_compressBound(level->size);
        file->data = gmm_reserve(file->data, &file->capacity, file->size + room, 1);
        size_t size = zstd.ZSTD_compress(file->data + file->size, room, level->data, level->size,
                                         ZSTANDARD_LEVEL);
        if (size > room)
            return gmm_fail(err, "Zstandard could not compress the texture");
        index[i] = (ktx2_level){file->size, size, level->size};
        file->size += size;
    }
    memcpy(file->data + sizeof header, index, index_size);
    return true;
}

bool gmm_texture_write(gmm_buffer *file, const gmm_texture_desc *desc, int width, int height,
                       const gmm_buffer *levels, gmm_error *err) {
    texture t = {desc, width, height, gmm_level_count(desc, width, height), levels};
    if (desc->format == GMM_TEXTURE_BASIS)
        return write_ktx2(file, &t, err);
    (desc->format == GMM_TEXTURE_ASTC ? write_ktx : write_dds)(file, &t);
    return true;
}

const uint8_t *gmm_ktx2_blocks(const gmm_buffer *file, size_t count) {
    struct {
        ktx2_header header;
        ktx2_level level;
    } start;
    if (file->size < sizeof start)
        return NULL;
    memcpy(&start, file->data, sizeof start);
    size_t model_at = (size_t)start.header.descriptor_at + 12;
    bool is_plain = !memcmp(start.header.magic, KTX2, sizeof KTX2) && !start.header.compression &&
                    model_at < file->size && file->data[model_at] == UASTC;
    return is_plain && start.level.at <= file->size &&
                   count * sizeof(gmm_block) <= file->size - start.level.at
               ? file->data + start.level.at
               : NULL;
}
