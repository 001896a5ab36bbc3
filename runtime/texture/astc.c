/* The layout of a block is that of the Khronos Data Format Specification, "ASTC". */
#include <string.h>

#include "texture/astc_library.h"
#include "texture/encode.h"
#include "texture/shape.h"

enum { RGBA_DIRECT = 12 };
/* Where clear pixels cannot be mended, this leaves fewer of them showing, at no cost to the rest.
 */
enum { LARGE_BLOCK_ALPHA_WEIGHT = 2 };

/* Five digits of base three share a byte. This gives them as one number, the first lowest. */
static int trits_of(int packed) {
    bool both_twos = (packed >> 2 & 7) == 7;
    int low = both_twos ? (packed >> 5 << 2 | (packed & 3)) : packed & 31;
    int middle = packed >> 5 & 3, top = packed >> 7;
    int last_two = both_twos ? 8 : middle == 3 ? 6 + top : 3 * top + middle;
    int first_three = (low & 3) == 3        ? 18 + 3 * (low >> 4) + GMM_MIN(low >> 2 & 3, 2)
                      : (low >> 2 & 3) == 3 ? 24 + (low & 3)
                                            : 9 * (low >> 4) + 3 * (low >> 2 & 3) + (low & 3);
    return 27 * last_two + first_three;
}

static void put_ends(gmm_block_bits *bits, const uint8_t *codes, int count,
                     const gmm_range *range) {
    static const int SHARES[] = {2, 2, 1, 2, 1}; /* of that byte, after each code's own bits */
    for (int first = 0; first < count; first += 5) {
        int taken = GMM_MIN(count - first, 5), trits = 0, packed = 0;
        for (int i = taken - 1; range->trit && i >= 0; i--)
            trits = 3 * trits + (codes[first + i] >> range->bits);
        while (trits_of(packed) != trits)
            packed++;
        for (int i = 0; i < taken; packed >>= SHARES[i++]) {
            gmm_block_bits_put(bits, codes[first + i], range->bits);
            gmm_block_bits_put(bits, packed, range->trit ? SHARES[i] : 0);
        }
    }
}

/* A line that runs from light to dark would mean something else. */
static void darkest_first(gmm_shaped *block, const gmm_shape *shape, const gmm_range *range) {
    for (int part = 0; part < shape->parts; part++) {
        int rise = 0;
        for (int c = 0; c < 3; c++)
            rise +=
                range->value_of[block->ends[part][c][1]] - range->value_of[block->ends[part][c][0]];
        if (rise < 0)
            gmm_shaped_reverse(block, part, 0);
    }
}

static gmm_block pack(gmm_shaped block, const gmm_shaper *shaper) {
    static const int MODES[] = {0x41, 0x42, 0x53, 0x242}; /* a 4x4 grid of steps of 1 to 4 bits */
    const gmm_shape *shape = &GMM_SHAPE_OF[block.shape];
    const gmm_range *range = &shaper->ranges[block.shape];
    darkest_first(&block, shape, range);
    gmm_block_bits bits = {0};
    gmm_block_bits_put(&bits, MODES[shape->step_bits - 1] | (shape->planes - 1) << 10, 11);
    gmm_block_bits_put(&bits, shape->parts - 1, 2);
    if (shape->parts == 2)
        gmm_block_bits_put(&bits, GMM_SPLIT_OF[block.split].seed, 12);
    gmm_block_bits_put(&bits, RGBA_DIRECT, 4);
    put_ends(&bits, (const uint8_t *)block.ends, 8 * shape->parts, range);
    /* The steps run down from the top, and below them is the channel of a second plane. */
    int at = 128;
    for (int i = 0; i < 16; i++)
        for (int plane = 0; plane < shape->planes; plane++)
            for (int bit = 0; bit < shape->step_bits; bit++) {
                bits.at = --at;
                gmm_block_bits_put(&bits, block.steps[plane][i] >> bit, 1);
            }
    bits.at = at - 2;
    gmm_block_bits_put(&bits, 3, shape->planes == 2 ? 2 : 0);
    return bits.block;
}

typedef struct {
    gmm_astcenc *encoder;
    gmm_block *blocks;
    const gmm_block_stack *stack;
} astc_job;

static void join_in(void *context, size_t thread) {
    astc_job *job = context;
    gmm_astcenc_encode(job->encoder, job->blocks, job->stack, (int)thread);
}

bool gmm_astc_encode(gmm_block *blocks, const gmm_block_stack *stack, const gmm_texture_desc *desc,
                     gmm_pool *pool, gmm_error *err) {
    int threads = pool ? gmm_pool_threads(pool) : 1;
    gmm_astcenc *encoder =
        gmm_astcenc_open(desc, desc->block > 4 ? LARGE_BLOCK_ALPHA_WEIGHT : 1, threads, err);
    if (!encoder)
        return false;
    gmm_pool_for(pool, threads, join_in, &(astc_job){encoder, blocks, stack});
    gmm_shaper shaper;
    gmm_shaper_init(&shaper, desc->premultiply);
    for (size_t i = 0; desc->block == 4 && i < gmm_stack_count(stack); i++) {
        const gmm_pixel *wanted = gmm_stack_at(stack, i);
        gmm_pixel decoded[16];
        if (!gmm_has_clear(wanted, 16))
            continue;
        gmm_astcenc_decode(encoder, &(gmm_block_stack){4, 4, decoded}, &blocks[i]);
        if (gmm_clear_shows(wanted, decoded, 16, desc->premultiply))
            blocks[i] = pack(gmm_shape_block(&shaper, wanted), &shaper);
    }
    gmm_astcenc_close(encoder);
    return true;
}
