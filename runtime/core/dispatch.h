/* Every NAME_simd.c is compiled twice, portably and for AVX2, from the same source. It defines its
   entry points as GMM_SIMD_NAME(f); its header declares them with GMM_SIMD_DECLARE; callers use
   GMM_SIMD_CALL(f)(...). Both builds must give the same bits. */
#pragma once

#include <stdbool.h>

/* False on other CPUs and when GMM_SIMD=off is in the environment. */
bool gmm_simd_avx2(void);
/* AVX-512 with its dot products, which only key/net_vnni.c uses. GMM_SIMD=avx2 turns it off. */
bool gmm_simd_vnni(void);

#define GMM_SIMD_DECLARE(result, name, ...)                                                        \
    result name##_portable(__VA_ARGS__);                                                           \
    result name##_avx2(__VA_ARGS__)

#ifdef GMM_AVX2
#define GMM_SIMD_NAME(name) name##_avx2
#else
#define GMM_SIMD_NAME(name) name##_portable
#endif

#ifdef __x86_64__
#define GMM_SIMD_CALL(name) (gmm_simd_avx2() ? name##_avx2 : name##_portable)
#else
#define GMM_SIMD_CALL(name) name##_portable
#endif
