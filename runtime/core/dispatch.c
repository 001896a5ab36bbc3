#include "core/dispatch.h"

#include <stdlib.h>
#include <string.h>

static bool avx2, vnni;

#ifdef __x86_64__
__attribute__((constructor)) static void detect(void) {
    const char *choice = getenv("GMM_SIMD");
    __builtin_cpu_init();
    avx2 = __builtin_cpu_supports("avx2") && !(choice && strcmp(choice, "off") == 0);
    vnni = avx2 && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
           !(choice && strcmp(choice, "avx2") == 0);
}
#endif

bool gmm_simd_avx2(void) {
    return avx2;
}

bool gmm_simd_vnni(void) {
    return vnni;
}
