/* Numbers as files store them. */
#pragma once

#include <stdint.h>

static inline uint32_t gmm_little16(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t gmm_little32(const uint8_t *at) {
    return gmm_little16(at) | gmm_little16(at + 2) << 16;
}

static inline uint32_t gmm_big16(const uint8_t *at) {
    return (uint32_t)at[0] << 8 | at[1];
}

static inline uint32_t gmm_big32(const uint8_t *at) {
    return gmm_big16(at) << 16 | gmm_big16(at + 2);
}
