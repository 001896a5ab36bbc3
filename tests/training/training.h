/* Fits the networks of runtime/key/net.h to generated pictures whose true alpha is known. Every
   sum has one order and every draw one seed, so the weights depend on neither threads nor clock. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "key/net.h"

#define INLINE static inline __attribute__((always_inline))

enum { CANVAS = 128, CANVAS_AREA = CANVAS * CANVAS };

/* Each thread has a stream of numbers, and each task starts it afresh. */
void seed(uint64_t value);
/* Uniform in [low, high). C leaves the order of a call's arguments open, so one call or sum must
   not draw twice; an initialiser list may, since gcc and clang both go from left to right. */
float between(float low, float high);

static inline bool chance(float share) {
    return between(0, 1) < share;
}

typedef struct {
    gmm_image *images;
    int count;
} sprite_list;

/* Fills a square of CANVAS with a drawing or with one of the sprites, recoloured, and that share of
   them out of focus. */
void paint_subject(const gmm_image *canvas, const sprite_list *sprites, float blurred);
/* Blends each pixel towards the mean around it; a negative amount sharpens. */
void soften(const gmm_image *image, float amount);

void through_jpeg(const gmm_image *image, int quality, int across, int down);
/* In place. Each shot of so many frames starts afresh. The name is for a temporary file. */
void through_h264(gmm_pixel *frames, int count, int shot, int name);

typedef struct {
    gmm_band band;
    gmm_pixel *truth;
} example;

enum { EXAMPLES_AT_ONCE = 100 };

/* Makes the lot of that number, from stills or from one clip. */
void make_examples(example examples[EXAMPLES_AT_ONCE], const sprite_list *sprites, bool filmed,
                   int lot);

/* The numbers are where gmm_net_layer says, but a matrix has a row for each input. */
typedef struct {
    gmm_net_shape shape;
    int depth;
    size_t count;
    float *numbers;
    int16_t *whole, *turned;   /* the matrices as the keyer has them, and as the way back needs */
    float usual[GMM_NET_WIDE]; /* the recent pooled mean: learning from the difference is faster */
} network;

typedef struct {
    double soft_error, soft, lost, solid, left, clear, color_error, color;
} score;

/* What one example teaches, and the room to work that out. Zeroed is ready. */
typedef struct {
    float *gradient, mean[GMM_NET_WIDE];
    score score;
    float *sums;
    int16_t *inputs;
} lesson;

typedef struct {
    int count;
    gmm_band_links *around;
} graph;

/* Both multiply their sums by scale. convolve may write a few pixels past the last. */
void convolve(float *out, float scale, const int16_t *in, const int16_t *weights,
              const gmm_net_layer *layer, graph g);
void correlate(float *of_weights, float scale, const int16_t *slope, const int16_t *in,
               const gmm_net_layer *layer, graph g);

static inline int16_t rounded(float value) {
    return (int16_t)(int)rintf(value);
}

/* Brings whole and turned up to date. */
void round_weights(const network *net);
void learn(lesson *l, const network *net, const example *e, int view);
/* Steps against the gradient, which it spoils. */
void descend(network *net, float *gradient, float rate);

/* Sixteen floats. Products are fused on purpose, which rounds alike on every machine. */
typedef float block __attribute__((vector_size(64), aligned(4), may_alias));
enum { BLOCK = 16 };

/* Zeroed, and aligned for speed. */
static inline void *in_blocks(size_t size) {
    size = (size / sizeof(block) + 1) * sizeof(block);
    return memset(aligned_alloc(sizeof(block), size), 0, size);
}

#ifdef __AVX512F__
#include <immintrin.h>
static inline block add_product(block sum, block a, float b) {
    return _mm512_fmadd_ps(a, _mm512_set1_ps(b), sum);
}
#else
static inline block add_product(block sum, block a, float b) {
    for (int i = 0; i < BLOCK; i++)
        sum[i] = __builtin_fmaf(a[i], b, sum[i]);
    return sum;
}
#endif
