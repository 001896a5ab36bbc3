#include "platform/library.h"
#include "texture/encode.h"
#include "texture/line.h"

/* squish::CompressMasked and squish::Decompress, by the names that they are linked under.
   NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl*) */
void _ZN6squish14CompressMaskedEPKhiPviPf(const void *pixels, int mask, void *block, int flags,
                                          float *metric);
void _ZN6squish10DecompressEPhPKvi(void *pixels, const void *block, int flags);
#define FUNCTIONS(X) X(_ZN6squish14CompressMaskedEPKhiPviPf) X(_ZN6squish10DecompressEPhPKvi)
#define COMPRESS _ZN6squish14CompressMaskedEPKhiPviPf
#define DECOMPRESS _ZN6squish10DecompressEPhPKvi
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl*) */

enum { DXT5 = 4, CLUSTER_FIT = 32, RANGE_FIT = 64, WEIGH_BY_ALPHA = 128, ITERATIVE_FIT = 256 };
enum { BATCH = 256 };

typedef struct {
    struct {
        FUNCTIONS(GMM_LIBRARY_FIELD)
    } squish;
    gmm_block *blocks;
    const gmm_block_stack *stack;
    const gmm_texture_desc *desc;
    gmm_range five, six;
} bc3_job;

/* Replaces the block's colours, its second half, by a line from black. */
static void fit_from_black(gmm_block *block, const gmm_pixel *pixels, const bc3_job *job) {
    static const int INDEX_OF[] = {1, 3, 2, 0}; /* the lighter end comes first */
    gmm_target target;
    gmm_target_init(&target, pixels, true);
    uint8_t ends[4][2], steps[16];
    gmm_line line = {GMM_ALL_PIXELS, GMM_RGB, 2, {&job->five, &job->six, &job->five, &job->five}};
    gmm_line_fit(ends, steps, &line, &target);
    gmm_block_bits bits = {.at = 64};
    for (int i = 0; i < 8; i++)
        bits.block.bytes[i] = block->bytes[i];
    gmm_block_bits_put(&bits, ends[0][1] << 11 | ends[1][1] << 5 | ends[2][1], 32);
    for (int i = 0; i < 16; i++)
        gmm_block_bits_put(&bits, INDEX_OF[steps[i]], 2);
    *block = bits.block;
}

/* Alpha has a half of its own, in which squish always gives 0 exactly. */
static void encode_batch(void *context, size_t batch) {
    static const int FITS[] = {RANGE_FIT, CLUSTER_FIT, ITERATIVE_FIT};
    const bc3_job *job = context;
    int flags = DXT5 | FITS[job->desc->quality] | (job->desc->premultiply ? 0 : WEIGH_BY_ALPHA);
    for (size_t i = batch * BATCH; i < GMM_MIN((batch + 1) * BATCH, gmm_stack_count(job->stack));
         i++) {
        const gmm_pixel *wanted = gmm_stack_at(job->stack, i);
        job->squish.COMPRESS(wanted, GMM_ALL_PIXELS, &job->blocks[i], flags, NULL);
        if (!job->desc->premultiply)
            continue;
        gmm_pixel decoded[16];
        job->squish.DECOMPRESS(decoded, &job->blocks[i], DXT5);
        if (gmm_clear_shows(wanted, decoded, 16, true))
            fit_from_black(&job->blocks[i], wanted, job);
    }
}

bool gmm_bc3_encode(gmm_block *blocks, const gmm_block_stack *stack, const gmm_texture_desc *desc,
                    gmm_pool *pool, gmm_error *err) {
    bc3_job job = {.blocks = blocks, .stack = stack, .desc = desc};
    if (!GMM_LIBRARY_OPEN(GMM_SQUISH_FILE, FUNCTIONS, &job.squish, err))
        return false;
    gmm_range_init(&job.five, 5, false);
    gmm_range_init(&job.six, 6, false);
    gmm_pool_for(pool, (gmm_stack_count(stack) + BATCH - 1) / BATCH, encode_batch, &job);
    return true;
}
