/* What a clip's colour tags mean, and how such colours become sRGB. */
#pragma once

#include "media/yuv.h"

/* Browsers show BT.709's and BT.601's curves as sRGB's, so those have no entry. */
typedef enum {
    GMM_CURVE_SRGB,
    GMM_CURVE_GAMMA_22,
    GMM_CURVE_GAMMA_28,
    GMM_CURVE_LINEAR,
    GMM_CURVE_HLG,
    GMM_CURVE_PQ,
} gmm_video_curve;

typedef struct {
    char matrix[12]; /* as ffmpeg's scale filter names it */
    gmm_yuv_format yuv;
    gmm_video_curve curve;
    int primaries; /* 0 for sRGB's */
    float peak;    /* the brightest of a PQ clip, in cd/m2; 0 if it does not say */
} gmm_video_color;

/* As ffmpeg names them. */
typedef struct {
    char range[24], matrix[24], primaries[24], curve[24];
} gmm_video_tags;

/* height is the stored one, from which browsers guess a matrix that is not stated. Sets all but
   the peak. */
bool gmm_video_color_from_tags(gmm_video_color *color, const gmm_video_tags *tags, int height,
                               gmm_error *err);

static inline bool gmm_video_is_hdr(const gmm_video_color *color) {
    return color->curve >= GMM_CURVE_HLG;
}

/* A multiple of 255, so that every 8-bit level has an entry. */
enum { GMM_TRANSFORM_STEPS = 255 * 32 };

/* Tables over 0 to 1. All but the first are indexed by a square root, to be fine near black. */
typedef struct {
    float light[GMM_TRANSFORM_STEPS + 1];      /* by signal; 1 is the brightest that counts */
    float scene_gain[GMM_TRANSFORM_STEPS + 1]; /* by luminance: HLG's system gamma */
    float tone_gain[GMM_TRANSFORM_STEPS + 1];  /* by the largest channel; after it, 1 is white */
    float level[GMM_TRANSFORM_STEPS + 1];      /* by light in sRGB, from 0 to 255 */
    float to_srgb[3][3];
    float red, blue;
} gmm_video_transform;

/* The caller frees it. NULL if the colours are sRGB already. */
gmm_video_transform *gmm_video_transform_create(const gmm_video_color *color);

/* For a clip that is not HDR, in place. */
GMM_SIMD_DECLARE(void, gmm_video_convert_sdr, const gmm_image *image,
                 const gmm_video_transform *transform);
/* From whole planes of Y, U, V and alpha in limited range. Up to 7 values past them are read. */
GMM_SIMD_DECLARE(void, gmm_video_convert_hdr, const gmm_image *dst, const uint16_t *planes,
                 const gmm_video_transform *transform);
