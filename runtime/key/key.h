/* Takes the screen from behind a subject. Distances are Euclidean, in 8-bit RGB. */
#pragma once

#include "core/pool.h"
#include "image/image.h"

enum { GMM_KEY_AUTO = -1, GMM_KEY_NO, GMM_KEY_YES };
enum { GMM_KEY_FITTED_SOFT = 4 }; /* the depth of edge that the networks were fitted to */

/* The keyer's options. key/options.lua gives each its range and default, under the same name. They
   are hashed as bytes, so they leave no padding. */
#define GMM_KEY_OPTIONS(FIELD)                                                                     \
    FIELD(gmm_pixel, color) /* roughly the screen's; clear to find it from the border */           \
    FIELD(float, tolerance) /* colours this near the screen are screen; 0 follows its noise */     \
    FIELD(float, despill)   /* 0..1 */                                                             \
    FIELD(int, soft)        /* how many pixels deep an edge may be translucent, or auto */         \
    FIELD(int, shrink)      /* pixels */                                                           \
    FIELD(int, holes)       /* whether to clear them; auto does unless the screen is neutral */    \
    FIELD(int, shadows)     /* whether to clear those cast on the ground */                        \
    FIELD(int, in_clip)     /* a frame may be all screen or, given the colour, show none */

#define GMM_KEY_MEMBER(type, name) type name;
typedef struct {
    GMM_KEY_OPTIONS(GMM_KEY_MEMBER)
} gmm_key_desc;

/* Why a result may be wrong. key/doubts.lua words them, in this order. */
enum {
    GMM_DOUBT_BACKDROP = 1, /* much of the border or of the picture is left */
    GMM_DOUBT_PATTERN = 2,  /* the border is left in pieces */
    GMM_DOUBT_HOLE = 4,
    GMM_DOUBT_TINTED = 8,   /* what is left has nearly the screen's colour */
    GMM_DOUBT_SHEER = 16,   /* much of the subject became translucent */
    GMM_DOUBT_FAINT = 32,   /* the subject runs into a backdrop of its own tone */
    GMM_DOUBT_GAP = 64,     /* a hole too small to show two squares of a checkerboard was kept */
    GMM_DOUBT_SHADOW = 128, /* a shadow is too dark to tell from the subject */
    GMM_DOUBT_GLASS = 256,  /* a solid part on the outline is a shade of the screen */
};

typedef struct {
    gmm_pixel color; /* clear if the picture already had alpha, and was left alone */
    float tolerance;
    float background, soft; /* the shares of clear and of translucent pixels */
    int border_samples, border_dropped;
    int doubts;
} gmm_key_report;

/* dst has src's size. Fails if there is no screen, or nothing else. around is NULL, or the frames
   before and after src, of its size: where all three agree but for noise, edges follow their mean.
 */
bool gmm_key(const gmm_image *dst, const gmm_image *src, const gmm_image around[2],
             const gmm_key_desc *desc, gmm_key_report *report, gmm_pool *pool, gmm_error *err);

typedef struct {
    int64_t change, pixels;
} gmm_key_flicker;

/* How much alpha changes from one keyed frame to the next, over the edge pixels that stay put. */
gmm_key_flicker gmm_key_measure_flicker(const gmm_image *before, const gmm_image *after);

/* Where the mask is white and opaque, dst becomes source, or clear if source is NULL. */
void gmm_key_override(const gmm_image *dst, const gmm_image *mask, const gmm_image *source);

/* Alpha as an opaque grey picture. */
void gmm_key_matte(const gmm_image *dst, const gmm_image *src);
