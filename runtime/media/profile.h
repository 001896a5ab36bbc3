/* Colour profiles: from the values that a file stores to sRGB, through Little CMS. */
#pragma once

#include <pthread.h>

#include "core/hash.h"
#include "image/image.h"

/* What a file says of its colours. Zeroed is sRGB. */
typedef struct {
    const uint8_t *icc; /* if given, the rest does not count */
    size_t icc_size;
    double primaries[8]; /* x and y of white, red, green and blue; zeros for sRGB's */
    double gamma;        /* light is a value to this power; 0 for sRGB's curve */
} gmm_profile;

static const double GMM_SRGB_PRIMARIES[8] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};

/* How the values lie in memory, four to a pixel. Grey is repeated as red, green and blue. */
enum {
    GMM_SAMPLES_RGB = 0,
    GMM_SAMPLES_GREY = 1,
    GMM_SAMPLES_DEEP = 2, /* with either of those: 16 bits, the high byte first */
    GMM_SAMPLES_INK = 4,  /* CMYK, with 255 for no ink */
};

typedef struct gmm_conversion gmm_conversion;

/* The conversions made so far, since one costs more than decoding a sprite. Threads may share it.
 */
typedef struct {
    pthread_mutex_t lock;
    gmm_map made;
    struct gmm_lcms *lcms;
} gmm_profiles;

/* Sets *found, which lasts as long as profiles. It is NULL where the values are to stay: if
   profiles is NULL or the profile is sRGB's, and, as in browsers, if the profile is damaged or is
   for other samples. */
bool gmm_profiles_find(gmm_profiles *profiles, const gmm_profile *profile, int samples,
                       const gmm_conversion **found, gmm_error *err);

/* Sets the colours of image from its samples, which may be its own pixels. Alpha is left alone.
   With no conversion it does nothing. */
void gmm_conversion_apply(const gmm_conversion *conversion, const void *samples,
                          const gmm_image *image);

/* The two together, for 8-bit samples in place. */
bool gmm_profiles_apply(gmm_profiles *profiles, const gmm_profile *profile, int samples,
                        const gmm_image *image, gmm_error *err);
