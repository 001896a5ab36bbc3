#define ASTCENC_DYNAMIC_LIBRARY /* which gives its functions C's names, even in an archive */
#include <astcenc.h>

#include <cmath>

extern "C" {
#include "platform/library.h"
#include "texture/astc_library.h"
}

#define FUNCTIONS(X)                                                                               \
    X(astcenc_config_init)                                                                         \
    X(astcenc_context_alloc)                                                                       \
    X(astcenc_context_free)                                                                        \
    X(astcenc_compress_image)                                                                      \
    X(astcenc_decompress_image)                                                                    \
    X(astcenc_decompress_reset)                                                                    \
    X(astcenc_get_error_string)
#define FIELD(name) decltype(::name) *name; /* NOLINT(bugprone-macro-parentheses) */

struct gmm_astcenc {
    struct {
        FUNCTIONS(FIELD)
    } library;
    astcenc_context *context;
};

static const astcenc_swizzle RGBA = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

static bool start(gmm_astcenc *encoder, const gmm_texture_desc *desc, float alpha_weight,
                  int threads, gmm_error *err) {
    static const float PRESETS[] = {ASTCENC_PRE_FAST, ASTCENC_PRE_MEDIUM, ASTCENC_PRE_THOROUGH};
    auto &library = encoder->library;
    if constexpr (sizeof GMM_ASTCENC_FILE > 1) {
        const char *names[] = {FUNCTIONS(GMM_LIBRARY_NAME) nullptr};
        if (!gmm_library_open(GMM_ASTCENC_FILE, names, &library, err))
            return false;
    } else {
        library = {FUNCTIONS(GMM_LIBRARY_ADDRESS)};
    }
    /* Engines sample sprites as stored, so the profile is the linear one even for colour. */
    astcenc_config config;
    astcenc_error status = library.astcenc_config_init(ASTCENC_PRF_LDR, desc->block, desc->block, 1,
                                                       PRESETS[desc->quality],
                                                       ASTCENC_FLG_SELF_DECOMPRESS_ONLY, &config);
    if (status == ASTCENC_SUCCESS) {
        config.cw_a_weight = alpha_weight;
        /* This came through the system's logarithm, whose last bit varies. */
        config.tune_db_limit = std::floor(config.tune_db_limit * 16) / 16;
        status = library.astcenc_context_alloc(&config, threads, &encoder->context);
    }
    return status == ASTCENC_SUCCESS ||
           gmm_fail(err, "the ASTC encoder: %s", library.astcenc_get_error_string(status));
}

gmm_astcenc *gmm_astcenc_open(const gmm_texture_desc *desc, float alpha_weight, int threads,
                              gmm_error *err) {
    auto *encoder = new gmm_astcenc();
    if (start(encoder, desc, alpha_weight, threads, err))
        return encoder;
    delete encoder;
    return nullptr;
}

void gmm_astcenc_close(gmm_astcenc *encoder) {
    encoder->library.astcenc_context_free(encoder->context);
    delete encoder;
}

static astcenc_image image_of(const gmm_block_stack *stack, void **slice) {
    *slice = stack->pixels;
    return {(unsigned)stack->width, (unsigned)stack->height, 1, ASTCENC_TYPE_U8, slice};
}

void gmm_astcenc_encode(gmm_astcenc *encoder, gmm_block *blocks, const gmm_block_stack *stack,
                        int thread) {
    void *slice;
    astcenc_image image = image_of(stack, &slice);
    encoder->library.astcenc_compress_image(encoder->context, &image, &RGBA, blocks->bytes,
                                            gmm_stack_count(stack) * sizeof *blocks, thread);
}

void gmm_astcenc_decode(gmm_astcenc *encoder, const gmm_block_stack *stack,
                        const gmm_block *blocks) {
    void *slice;
    astcenc_image image = image_of(stack, &slice);
    encoder->library.astcenc_decompress_image(
        encoder->context, blocks->bytes, gmm_stack_count(stack) * sizeof *blocks, &image, &RGBA, 0);
    encoder->library.astcenc_decompress_reset(encoder->context);
}
