/* Ramps: the few shades that one colour may take, from dark to bright. The second brightest is the
   colour itself in full light. */
#pragma once

#include "raster/surface.h"

typedef struct {
    int count;
    gmm_pixel shades[GMM_MAX_SHADES];
    uint8_t entries[GMM_MAX_SHADES]; /* their places in the palette, if there is one */
    gmm_pixel base; /* its alpha is 0 where it glows in full, which gives that a ramp of its own */
    uint16_t material;
    uint8_t swap;
    float per_light; /* from the luminance that a surface gives back to a level; 1 is full light */
} gmm_ramp;

enum { GMM_MOST_BASES = 32 };

/* The main colours of a material, in Oklab. */
typedef struct {
    int count;
    gmm_vec3 colors[GMM_MOST_BASES];
    gmm_vec3 spread[GMM_MOST_BASES]; /* as they are compared */
} gmm_bases;

/* bases.c. They come from the texture alone, so every frame and every model that has it agrees. */
void gmm_bases_find(gmm_bases *bases, const gmm_model *model, const gmm_material *material);
/* The colour whose ramp a surface of this albedo takes. */
gmm_pixel gmm_base_of(const gmm_bases *bases, gmm_vec3 albedo);
gmm_pixel gmm_pixel_of_oklab(gmm_vec3 lab);

/* The ramps that one bake has needed so far. */
typedef struct {
    const gmm_model *model;
    const gmm_bake_desc *desc;
    gmm_vec3 tint;   /* of full light */
    float per_light; /* one over its luminance */
    gmm_vec3 palette[GMM_MAX_PALETTE];
    gmm_ramp ink;      /* the colour given for lines, as its one shade */
    gmm_bases **bases; /* for each material, or NULL */
    GMM_LIST(gmm_ramp) list;
    int32_t *slots; /* a hash table of one more than each ramp's index */
    size_t room;
} gmm_ramps;

/* model may be NULL, for gmm_ramp_make alone. */
gmm_ramps *gmm_ramps_new(const gmm_model *model, const gmm_bake_desc *desc);
void gmm_ramps_free(gmm_ramps *ramps);

/* glow is the share of the colour that the light does not tint. */
gmm_ramp gmm_ramp_make(const gmm_ramps *ramps, gmm_pixel base, float glow);
/* The index in the list of the ramp for a surface on this triangle. */
int gmm_ramps_find(gmm_ramps *ramps, const gmm_triangle *triangle, const gmm_surface *surface);

/* Where in the ramp a surface lies under light of this luminance, in steps. */
float gmm_ramp_place(const gmm_ramp *ramp, const gmm_surface *surface, float light);

/* A shade as the ramp layer has it. */
static inline gmm_pixel gmm_ramp_index(const gmm_ramp *ramp, int step) {
    return (gmm_pixel){(uint8_t)step, ramp->swap, ramp->entries[step], 255};
}
