/* What lies under one sample, and the colours that it gets. */
#pragma once

#include "raster/bake.h"

typedef struct {
    gmm_vec3 position;
    gmm_vec3 face;   /* the triangle's own normal, on the viewer's side */
    gmm_vec3 normal; /* smoothed and bumped */
    gmm_vec3 albedo; /* 0..1, not linear */
    gmm_vec3 glow;   /* light of its own, in the same terms */
    const gmm_material *material;
    float specular;
    float open; /* the share of the sky's light that an occlusion map lets in */
    float metal, roughness;
    float tone;      /* the pattern's, which the albedo has had */
    gmm_vec3 smooth; /* the normal before any bumps */
} gmm_surface;

/* The layers hold one colour, and one number for how much of it shines. */
static inline gmm_vec3 gmm_surface_albedo(const gmm_surface *surface) {
    return vec3_max(surface->albedo, surface->glow);
}

static inline float gmm_surface_emissive(const gmm_surface *surface) {
    gmm_vec3 glow = surface->glow;
    return GMM_MAX(GMM_MAX(glow.x, glow.y), GMM_MAX(glow.z, surface->material->emissive));
}

/* The weights of a triangle's second and third corners, and how they change to the next sample. */
typedef struct {
    double b, c;
    gmm_vec2 per_x, per_y;
} gmm_weights;

/* corners are the triangle's, projected; sample is in the same pixels. */
gmm_weights gmm_weights_at(const gmm_vec3 corners[3], gmm_vec2 sample);

gmm_surface gmm_surface_at(const gmm_model *model, const gmm_triangle *triangle, gmm_weights at,
                           gmm_vec3 eye);

/* For the HD look. Its albedo and glow are linear, and its joints have their own width. */
gmm_surface gmm_fine_surface_at(const gmm_model *model, const gmm_triangle *triangle,
                                gmm_weights at, gmm_vec3 eye);
/* Such a surface as the layers hold it. */
gmm_surface gmm_surface_stored(gmm_surface fine);

/* The light that reaches it, in the plain and pixel looks. */
gmm_vec3 gmm_surface_incoming(const gmm_surface *surface, const gmm_lights *lights, float ambient,
                              float sunlit);
/* How squarely it mirrors the sun, from 0 to 1. */
float gmm_surface_glint(const gmm_surface *surface, const gmm_lights *lights, gmm_vec3 eye);

/* The colour in the plain look; 0..1 and beyond, not linear. */
gmm_vec3 gmm_surface_light(const gmm_surface *surface, const gmm_bake_desc *desc, gmm_vec3 eye,
                           float ambient, float sunlit);

/* The colour as a pixel: the nearest of the palette, if there is one. */
gmm_pixel gmm_surface_pixel(gmm_vec3 color, const gmm_bake_desc *desc, uint8_t alpha);

/* Darkens (tone under 1) toward blue or lightens toward yellow, as painters shade. */
gmm_vec3 gmm_shade_color(gmm_vec3 color, float tone);
