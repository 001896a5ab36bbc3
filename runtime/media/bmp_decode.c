/* Windows and OS/2 bitmaps: 1 to 32 bits, bit fields and run lengths. */
#include "media/bytes.h"
#include "media/decode.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, HEADER_WITH_ALPHA = 56 };
enum { PLAIN, RUNS_OF_8, RUNS_OF_4, FIELDS, FIELDS_WITH_ALPHA = 6 };

typedef struct {
    int64_t width, height;
    bool top_down;
    uint32_t depth, packing, masks[4];
    gmm_pixel palette[256];
    const uint8_t *data;
    size_t size;
} bitmap;

static bool cut_short(gmm_error *err) {
    return gmm_fail(err, "damaged BMP: the file is cut short");
}

static bool read_header(bitmap *bmp, const uint8_t *bytes, size_t size, gmm_error *err) {
    const uint8_t *info = bytes + FILE_HEADER;
    if (size < FILE_HEADER + CORE_HEADER || gmm_little32(bytes + 10) > size)
        return cut_short(err);
    size_t header = gmm_little32(info), start = gmm_little32(bytes + 10);
    bool core = header == CORE_HEADER;
    if (FILE_HEADER + header > start || (!core && header < INFO_HEADER))
        return gmm_fail(err, "damaged BMP: the header is not valid");
    bmp->width = (int32_t)(core ? gmm_little16(info + 4) : gmm_little32(info + 4));
    bmp->height = (int32_t)(core ? gmm_little16(info + 6) : gmm_little32(info + 8));
    bmp->top_down = bmp->height < 0;
    bmp->height = llabs(bmp->height);
    uint32_t depth = bmp->depth = gmm_little16(info + (core ? 10 : 14));
    uint32_t packing = bmp->packing = core ? PLAIN : gmm_little32(info + 16);
    bmp->data = bytes + start;
    bmp->size = size - start;

    bool wide = depth == 16 || depth == 32,
         fields = packing == FIELDS || packing == FIELDS_WITH_ALPHA;
    bool plain = wide || depth == 24 || depth == 8 || depth == 4 || depth == 2 || depth == 1;
    if (!(packing == PLAIN && plain) && !(fields && wide) &&
        !(packing == RUNS_OF_8 && depth == 8) && !(packing == RUNS_OF_4 && depth == 4))
        return gmm_fail(err, "a BMP of %u bits with compression %u is not read", depth, packing);

    size_t mask_count = header >= HEADER_WITH_ALPHA || packing == FIELDS_WITH_ALPHA ? 4 : 3;
    if (fields && FILE_HEADER + INFO_HEADER + 4 * mask_count > start)
        return gmm_fail(err, "damaged BMP: the bit fields are missing");
    static const uint32_t USUAL[2][4] = {{0xff0000, 0xff00, 0xff, 0xff000000},
                                         {0x7c00, 0x3e0, 0x1f}};
    for (size_t i = 0; i < 4; i++)
        bmp->masks[i] = !fields          ? USUAL[depth == 16][i]
                        : i < mask_count ? gmm_little32(info + INFO_HEADER + 4 * i)
                                         : 0;
    size_t entry = core ? 3 : 4;
    const uint8_t *color = info + header;
    for (int i = 0; i < 256 && color + entry <= bmp->data; i++, color += entry)
        bmp->palette[i] = (gmm_pixel){color[2], color[1], color[0], 255};
    return gmm_image_check_size(bmp->width, bmp->height, err);
}

static uint8_t field(uint32_t word, uint32_t mask) {
    if (!mask)
        return 0;
    int shift = __builtin_ctz(mask);
    uint64_t most = mask >> shift, value = (word & mask) >> shift;
    return (uint8_t)(most == 255 ? value : (value * 255 + most / 2) / most);
}

static gmm_pixel read_pixel(const bitmap *bmp, const uint8_t *row, size_t x) {
    const uint8_t *at = row + x * bmp->depth / 8;
    if (bmp->depth <= 8)
        return bmp
            ->palette[*at >> (8 - bmp->depth - x * bmp->depth % 8) & ((1U << bmp->depth) - 1)];
    if (bmp->depth == 24)
        return (gmm_pixel){at[2], at[1], at[0], 255};
    uint32_t word = bmp->depth == 16 ? gmm_little16(at) : gmm_little32(at);
    return (gmm_pixel){field(word, bmp->masks[0]), field(word, bmp->masks[1]),
                       field(word, bmp->masks[2]), field(word, bmp->masks[3])};
}

static gmm_pixel *row_of(const bitmap *bmp, const gmm_image *image, int64_t y) {
    return gmm_image_at(image, 0, (int)(bmp->top_down ? y : bmp->height - 1 - y));
}

static bool read_rows(const bitmap *bmp, const gmm_image *image, gmm_error *err) {
    size_t stride = ((size_t)image->width * bmp->depth + 31) / 32 * 4;
    if (stride * image->height > bmp->size)
        return cut_short(err);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            row_of(bmp, image, y)[x] = read_pixel(bmp, bmp->data + y * stride, x);
    /* Most programs leave the fourth byte zero and mean nothing by it. */
    if ((bmp->packing == PLAIN || !bmp->masks[3]) && !gmm_image_bounds(image).width)
        for (size_t i = 0, area = gmm_image_area(image); i < area; i++)
            image->pixels[i].a = 255;
    return true;
}

/* Pixels that the runs skip stay clear. */
static bool read_runs(const bitmap *bmp, const gmm_image *image, gmm_error *err) {
    enum { END_OF_ROW, END_OF_IMAGE, JUMP };
    int64_t x = 0, y = 0;
    for (size_t at = 0; at + 2 <= bmp->size;) {
        const uint8_t *code = bmp->data + at;
        size_t count = code[0] ? code[0] : code[1] > JUMP ? code[1] : 0;
        at += code[0] ? 2 : code[1] == JUMP ? 4 : 2 + (count * bmp->depth + 15) / 16 * 2;
        if (at > bmp->size)
            break;
        for (size_t i = 0; i < count && x < image->width && y < image->height; i++)
            row_of(bmp, image, y)[x++] = code[0] ? read_pixel(bmp, code + 1, i % (8 / bmp->depth))
                                                 : read_pixel(bmp, code + 2, i);
        if (count)
            continue;
        if (code[1] == END_OF_IMAGE)
            return true;
        x = code[1] == JUMP ? x + code[2] : 0;
        y += code[1] == JUMP ? code[3] : 1;
    }
    return y >= image->height || cut_short(err);
}

static gmm_profile read_profile(const gmm_picture_file *file) {
    enum { V5_HEADER = 124, EMBEDDED = 0x4d424544 };
    const uint8_t *info = file->bytes + FILE_HEADER;
    if (gmm_little32(info) < V5_HEADER || gmm_little32(info + 56) != EMBEDDED)
        return (gmm_profile){0};
    size_t start = FILE_HEADER + (size_t)gmm_little32(info + 112), size = gmm_little32(info + 116);
    return start + size <= file->size ? (gmm_profile){.icc = file->bytes + start, .icc_size = size}
                                      : (gmm_profile){0};
}

bool gmm_bmp_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err) {
    bitmap bmp = {0};
    if (!read_header(&bmp, file->bytes, file->size, err) ||
        !gmm_sprite_create(out, bmp.width, bmp.height, err))
        return false;
    gmm_image image = gmm_sprite_layer(out, 0);
    gmm_profile profile = read_profile(file);
    bool runs = bmp.packing == RUNS_OF_8 || bmp.packing == RUNS_OF_4;
    if ((runs ? read_runs(&bmp, &image, err) : read_rows(&bmp, &image, err)) &&
        gmm_profiles_apply(file->profiles, &profile, GMM_SAMPLES_RGB, &image, err))
        return true;
    gmm_sprite_free(out);
    return false;
}
