#include "core/simd.h"

/* Each bit that is set goes in front of the places of the higher ones. */
#define WITH(byte, bit, higher) ((higher) << 4 * ((byte) >> (bit)&1) | (bit) * ((byte) >> (bit)&1U))
#define ONE(n)                                                                                     \
    WITH(n, 0,                                                                                     \
         WITH(n, 1, WITH(n, 2, WITH(n, 3, WITH(n, 4, WITH(n, 5, WITH(n, 6, WITH(n, 7, 0U))))))))
#define FOUR(n) ONE(n), ONE((n) + 1), ONE((n) + 2), ONE((n) + 3)
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)
#define SIXTY_FOUR(n) SIXTEEN(n), SIXTEEN((n) + 16), SIXTEEN((n) + 32), SIXTEEN((n) + 48)

const uint32_t GMM_SET_BITS[256] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128),
                                    SIXTY_FOUR(192)};
