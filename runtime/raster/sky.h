/* A picture of the sky, made ready to light with. */
#pragma once

#include "image/image.h"
#include "raster/lights.h"

enum { GMM_SKY_SIDE = 256, GMM_SKY_LEVELS = 7 };

/* The sphere is folded into a square, as an octahedron (Engelhardt and Dachsbacher, 2008). Each
   level is half as wide as the one before. It holds no pointers, so it is a step's bytes. */
typedef struct {
    gmm_lamp sun;                  /* taken out of the picture; black if it has none */
    gmm_vec3 light[GMM_SKY_TERMS]; /* what the rest gives a face */
    gmm_vec3 texels[GMM_SKY_SIDE * GMM_SKY_SIDE * 4 / 3];
} gmm_sky;

/* From a panorama of 360 by 180 degrees, in sRGB or with a shared exponent in its alpha. Its middle
   lies toward -y, and `degrees` turns that about z. */
void gmm_sky_make(gmm_sky *sky, const gmm_image *panorama, bool rgbe, float degrees, float gain);

/* The light from a direction, as the mean over about so many radians each way. sky is NULL unless
   the lights have a picture. */
gmm_vec3 gmm_sky_along(const gmm_lights *lights, const gmm_sky *sky, gmm_vec3 direction,
                       float blur);
