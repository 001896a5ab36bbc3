#include "graph/record.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

#include "core/file.h"
#include "core/inflate.h"

/* If deflate saves less than an eighth of a sample, the bytes are a PNG or the like. */
enum { SAMPLE_BYTES = 16 << 10, FEW_BYTES = 128 };

typedef struct {
    gmm_hash checksum; /* of the name and the records */
    uint64_t count;
} header;

GMM_SPOILS_VECTORS static bool deflate_whole(struct isal_zstream *stream) {
    return isal_deflate_stateless(stream) == COMP_OK;
}

/* The deflated size, or 0 if it would pass the room. ISA-L's bytes vary with the CPU, which does no
   harm here, and it is the fastest. */
static size_t deflate(uint8_t *out, size_t room, const uint8_t *bytes, size_t size) {
    struct {
        struct isal_zstream stream;
        uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    } *work = gmm_realloc(NULL, 1, sizeof *work);
    struct isal_zstream *stream = &work->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = work->tables;
    stream->level_buf_size = sizeof work->tables;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = (uint32_t)size;
    stream->next_out = out;
    stream->avail_out = (uint32_t)room;
    stream->end_of_stream = 1;
    size_t made = deflate_whole(stream) ? stream->total_out : 0;
    free(work);
    return made;
}

/* Appends the bytes deflated, or as they are if that is no longer. */
static void squeeze(gmm_buffer *out, const uint8_t *bytes, size_t size) {
    if (!size)
        return;
    out->data = gmm_reserve(out->data, &out->capacity, out->size + size, 1);
    uint8_t *end = out->data + out->size;
    bool promising = size > FEW_BYTES && size <= UINT32_MAX &&
                     (size < (size_t)4 * SAMPLE_BYTES ||
                      deflate(end, SAMPLE_BYTES * 7 / 8, bytes + size / 2, SAMPLE_BYTES));
    size_t made = promising ? deflate(end, size - 1, bytes, size) : 0;
    if (!made)
        memcpy(end, bytes, size);
    out->size += made ? made : size;
}

static bool expand(void *out, size_t size, const uint8_t *bytes, size_t byte_count) {
    if (byte_count == size) {
        if (size)
            memcpy(out, bytes, size);
        return true;
    }
    return gmm_inflate_into(out, size, bytes, byte_count, GMM_DEFLATE_BARE);
}

static gmm_hash checksum(gmm_hash name, const gmm_records *records) {
    return gmm_hash_join(name, gmm_hash_bytes(records->items, records->count * sizeof(gmm_record)));
}

gmm_buffer gmm_listing_encode(gmm_hash name, const gmm_records *records) {
    gmm_buffer bytes = {0};
    gmm_buffer_add(&bytes, &(header){checksum(name, records), records->count}, sizeof(header));
    squeeze(&bytes, (const uint8_t *)records->items, records->count * sizeof(gmm_record));
    return bytes;
}

/* Kernels take a summary's sizes and names on trust. */
static bool is_possible(const gmm_summary *summary) {
    const gmm_sprite_info *info = &summary->info;
    int least = info->layer_count > 0;
    bool ok = info->layer_count >= 0 && info->layer_count <= GMM_MAX_LAYERS &&
              info->width >= least && info->width <= GMM_IMAGE_MAX_SIDE && info->height >= least &&
              info->height <= GMM_IMAGE_MAX_SIDE && summary->byte_count <= 4 * GMM_FILE_MAX_BYTES;
    for (int i = 0; ok && i < info->layer_count; i++)
        ok = info->layers[i].kind <= GMM_LAYER_ID &&
             memchr(info->layers[i].name, 0, sizeof info->layers[i].name);
    return ok;
}

bool gmm_listing_decode(gmm_hash name, const gmm_buffer *bytes, gmm_records *records) {
    header head;
    *records = (gmm_records){0};
    if (bytes->size < sizeof head)
        return false;
    memcpy(&head, bytes->data, sizeof head);
    if (head.count > GMM_LISTING_MAX_RECORDS)
        return false;
    *records = (gmm_records){GMM_NEW(gmm_record, head.count), head.count, head.count};
    bool ok = expand(records->items, head.count * sizeof(gmm_record), bytes->data + sizeof head,
                     bytes->size - sizeof head) &&
              gmm_hash_equal(checksum(name, records), head.checksum);
    for (size_t i = 0; ok && i < records->count; i++)
        ok = is_possible(&records->items[i].summary);
    records->count = ok ? records->count : 0;
    return ok;
}

/* The length of the packed pixels, those, and then the packed bytes. */
gmm_buffer gmm_value_pack(const gmm_value *value) {
    gmm_buffer packed = {0};
    uint64_t pixel_size = 0;
    gmm_buffer_add(&packed, &pixel_size, sizeof pixel_size);
    squeeze(&packed, (const uint8_t *)value->sprite.pixels, gmm_sprite_bytes(&value->sprite.info));
    pixel_size = packed.size - sizeof pixel_size;
    memcpy(packed.data, &pixel_size, sizeof pixel_size);
    squeeze(&packed, value->bytes.data, value->bytes.size);
    return packed;
}

bool gmm_value_unpack(const gmm_buffer *packed, const gmm_summary *summary, gmm_value *value) {
    uint64_t pixel_size;
    if (packed->size < sizeof pixel_size)
        return false;
    memcpy(&pixel_size, packed->data, sizeof pixel_size);
    const uint8_t *pixels = packed->data + sizeof pixel_size;
    size_t rest = packed->size - sizeof pixel_size, size = summary->byte_count;
    size_t pixel_bytes = gmm_sprite_bytes(&summary->info);
    if (pixel_size > rest || (pixel_bytes + size) / 1032 > rest) /* deflate's greatest ratio */
        return false;
    *value = (gmm_value){.sprite = {summary->info, gmm_realloc(NULL, pixel_bytes, 1)},
                         .bytes = {gmm_realloc(NULL, size, 1), size, size}};
    if (expand(value->sprite.pixels, pixel_bytes, pixels, pixel_size) &&
        expand(value->bytes.data, size, pixels + pixel_size, rest - pixel_size) &&
        gmm_hash_equal(gmm_value_summarise(value).hash, summary->hash))
        return true;
    gmm_value_free(value);
    return false;
}
