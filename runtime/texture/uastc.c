/* The layout of a block is that of the UASTC LDR 4x4 Texture Specification. */
#include <string.h>

#include "texture/container.h"
#include "texture/encode.h"
#include "texture/shape.h"

enum { SHEET_BLOCKS = 1024, NO_BIAS = 13 };

/* How each shape's blocks start. The short ones leave out two hints. */
static const struct {
    int code, bits;
    bool is_short;
} MODES[GMM_SHAPES] = {{0xf, 5, false}, {0x2, 3, true},   {0x0, 2, true},
                       {0x6, 3, true},  {0x1f, 5, false}, {0xd, 5, false},
                       {0x5, 7, false}, {0x15, 6, false}, {0x25, 6, false}};

/* What helps a transcoder to make ETC of the block. */
typedef struct {
    unsigned color, bias, alpha;
} hints;

/* Up to five digits of base three are one number, of so many bits. */
static const int TRIT_BITS[] = {0, 2, 4, 5, 7, 8};

/* The top bit of each line's first step is 0, and is left out. */
static int step_bits_of(const gmm_shaped *block, int pixel) {
    unsigned second = gmm_shaped_part(block, 1),
             own = gmm_shaped_part(block, (int)(second >> pixel & 1));
    return GMM_SHAPE_OF[block->shape].step_bits - (pixel == __builtin_ctz(own));
}

static void take_ends(gmm_block_bits *bits, gmm_shaped *block, const gmm_shape *shape) {
    int count = shape->parts * (shape->grey ? 4 : 8);
    unsigned trits[4] = {0};
    for (int i = 0; shape->end_trit && i < count; i += 5)
        trits[i / 5] = gmm_block_bits_take(bits, TRIT_BITS[GMM_MIN(count - i, 5)]);
    int channels = shape->grey ? 2 : 4;
    for (int i = 0; i < count; trits[i++ / 5] /= 3) {
        unsigned code = gmm_block_bits_take(bits, shape->end_bits) | trits[i / 5] % 3
                                                                         << shape->end_bits;
        for (int c = 0; c < 4; c++)
            if ((shape->grey ? c / 3 : c) == i / 2 % channels)
                block->ends[i / 2 / channels][c][i % 2] = (uint8_t)code;
    }
}

typedef struct {
    gmm_shaped block;
    int apart; /* the channel of a second plane, which here need not be alpha */
    hints hinted;
} unpacked;

/* False for a block of one colour, which is exact, or an opaque one. */
static bool unpack(unpacked *out, gmm_block packed) {
    gmm_shaped *block = &out->block;
    *block = (gmm_shaped){0};
    while ((packed.bytes[0] & ((1 << MODES[block->shape].bits) - 1)) != MODES[block->shape].code)
        if (++block->shape == GMM_SHAPES)
            return false;
    const gmm_shape *shape = &GMM_SHAPE_OF[block->shape];
    bool is_short = MODES[block->shape].is_short;
    gmm_block_bits bits = {packed, MODES[block->shape].bits + (is_short ? 1 : 2)};
    out->hinted.color = gmm_block_bits_take(&bits, 8);
    out->hinted.bias = is_short ? NO_BIAS : gmm_block_bits_take(&bits, 5);
    out->hinted.alpha = gmm_block_bits_take(&bits, 8);
    block->split = shape->parts == 2 ? (int)gmm_block_bits_take(&bits, 5) % GMM_SPLITS : 0;
    out->apart = shape->planes == 1 ? -1 : shape->grey ? 3 : (int)gmm_block_bits_take(&bits, 2);
    take_ends(&bits, block, shape);
    for (int i = 0; i < 16; i++)
        for (int plane = 0; plane < shape->planes; plane++)
            block->steps[plane][i] = (uint8_t)gmm_block_bits_take(&bits, step_bits_of(block, i));
    return true;
}

/* It rounds up, so that 0 is 0 to every decoder. */
static void decode(gmm_pixel pixels[16], const unpacked *in, const gmm_shaper *shaper) {
    const gmm_shaped *block = &in->block;
    const uint8_t *value_of = shaper->ranges[block->shape].value_of;
    for (int i = 0; i < 16; i++) {
        uint8_t channels[4];
        for (int c = 0; c < 4; c++) {
            const uint8_t *ends = block->ends[gmm_shaped_part(block, 1) >> i & 1][c];
            int share = gmm_line_share(block->steps[c == in->apart][i],
                                       GMM_SHAPE_OF[block->shape].step_bits);
            channels[c] =
                (uint8_t)((value_of[ends[0]] * (64 - share) + value_of[ends[1]] * share + 63) / 64);
        }
        memcpy(&pixels[i], channels, sizeof channels);
    }
}

/* How much less squared error a value has with an even number of so many bits than an odd one. */
static int evenness(int value, int bits) {
    int most = (1 << bits) - 1, gain = 0;
    for (int odd = 0; odd < 2; odd++) {
        int code = GMM_MIN((value * most + 255 * (1 - odd)) / 510 * 2 + odd, most - 1 + odd);
        int miss = (code << (8 - bits) | code << (8 - bits) >> bits) - value;
        gain += odd ? miss * miss : -miss * miss;
    }
    return gain;
}

static uint8_t nearest_even(int value, int bits, const gmm_range *range) {
    for (int step = 0;; step = step > 0 ? -step : 1 - step) {
        uint8_t code = range->code_of[GMM_CLAMP(value + step, 0, 255)];
        if (evenness(range->value_of[code], bits) > 0)
            return code;
    }
}

/* On desktops a block becomes BC7, where the channels of a line's end share their lowest bit, and
   odd colours would make a clear end show. Returns whether it had to move any. */
static bool even_clear_ends(gmm_shaped *block, const gmm_range *range) {
    const gmm_shape *shape = &GMM_SHAPE_OF[block->shape];
    int bits = shape->parts == 2 ? 6 : 8;
    bool moved = false;
    for (int i = 0; shape->planes == 1 && i < 2 * shape->parts; i++) {
        uint8_t(*ends)[2] = block->ends[i / 2];
        for (int c = 2, end = i % 2; !ends[3][end] && c >= 0; c--) {
            int gain = 0;
            for (int each = 0; each < 4; each++)
                gain += evenness(range->value_of[ends[each][end]], bits);
            if (gain > 0)
                break;
            ends[c][end] = nearest_even(range->value_of[ends[c][end]], bits, range);
            if (shape->grey)
                ends[0][end] = ends[1][end] = ends[2][end];
            moved = true;
        }
    }
    return moved;
}

static void put_ends(gmm_block_bits *bits, const gmm_shaped *block, const gmm_shape *shape) {
    uint8_t codes[16] = {0};
    int count = 0;
    for (int part = 0; part < shape->parts; part++)
        for (int c = 0; c < 4; c += shape->grey ? 3 : 1, count += 2)
            memcpy(&codes[count], block->ends[part][c], 2);
    for (int first = 0; shape->end_trit && first < count; first += 5) {
        int taken = GMM_MIN(count - first, 5), trits = 0;
        for (int i = taken - 1; i >= 0; i--)
            trits = 3 * trits + (codes[first + i] >> shape->end_bits);
        gmm_block_bits_put(bits, trits, TRIT_BITS[taken]);
    }
    for (int i = 0; i < count; i++)
        gmm_block_bits_put(bits, codes[i], shape->end_bits);
}

static gmm_block pack(gmm_shaped block, hints hinted) {
    const gmm_shape *shape = &GMM_SHAPE_OF[block.shape];
    for (int part = 0; part < shape->parts; part++)
        for (int plane = 0; plane < shape->planes; plane++)
            if (block.steps[plane][__builtin_ctz(gmm_shaped_part(&block, part))] >>
                (shape->step_bits - 1))
                gmm_shaped_reverse(&block, part, plane);
    bool is_short = MODES[block.shape].is_short;
    gmm_block_bits bits = {0};
    gmm_block_bits_put(&bits, MODES[block.shape].code,
                       MODES[block.shape].bits + (is_short ? 1 : 2));
    gmm_block_bits_put(&bits, hinted.color, 8);
    gmm_block_bits_put(&bits, hinted.bias, is_short ? 0 : 5);
    gmm_block_bits_put(&bits, hinted.alpha, 8);
    gmm_block_bits_put(&bits, block.split, shape->parts == 2 ? 5 : 0);
    gmm_block_bits_put(&bits, 3, shape->planes == 2 ? 2 : 0);
    put_ends(&bits, &block, shape);
    for (int i = 0; i < 16; i++)
        for (int plane = 0; plane < shape->planes; plane++)
            gmm_block_bits_put(&bits, block.steps[plane][i], step_bits_of(&block, i));
    return bits.block;
}

void gmm_uastc_sheet(gmm_buffer *file, const gmm_block_stack *stack) {
    int count = (int)gmm_stack_count(stack), across = GMM_MIN(count, SHEET_BLOCKS);
    int down = gmm_blocks_along(count, across);
    const uint16_t header[] = {0, 2, 0, 0, 0, 0, 4 * across, 4 * down, 0x2820}; /* top row first */
    gmm_buffer_add(file, header, sizeof header);
    for (int y = 0; y < 4 * down; y++)
        for (int i = y / 4 * across; i < (y / 4 + 1) * across; i++) {
            gmm_pixel row[4] = {0};
            for (int x = 0; i < count && x < 4; x++) {
                gmm_pixel p = gmm_stack_at(stack, i)[y % 4 * 4 + x];
                row[x] = (gmm_pixel){p.b, p.g, p.r, p.a};
            }
            gmm_buffer_add(file, row, sizeof row);
        }
}

bool gmm_uastc_collect(gmm_block *blocks, const gmm_block_stack *stack,
                       const gmm_texture_desc *desc, const gmm_buffer *file, gmm_error *err) {
    size_t count = gmm_stack_count(stack);
    const uint8_t *made = gmm_ktx2_blocks(file, count);
    if (!made)
        return gmm_fail(
            err, "basisu did not write UASTC in a KTX2 file; gmm needs version 1.16 or later");
    memcpy(blocks, made, count * sizeof *blocks);
    gmm_shaper shaper;
    gmm_shaper_init(&shaper, desc->premultiply);
    for (size_t i = 0; i < count; i++) {
        const gmm_pixel *wanted = gmm_stack_at(stack, i);
        unpacked found;
        if (!gmm_has_clear(wanted, 16) || !unpack(&found, blocks[i]))
            continue;
        gmm_pixel decoded[16];
        decode(decoded, &found, &shaper);
        bool shows = gmm_clear_shows(wanted, decoded, 16, desc->premultiply);
        gmm_shaped block = shows ? gmm_shape_block(&shaper, wanted) : found.block;
        if (even_clear_ends(&block, &shaper.ranges[block.shape]) || shows)
            blocks[i] = pack(block, found.hinted);
    }
    return true;
}
