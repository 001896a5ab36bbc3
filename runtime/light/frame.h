/* Lights a G-buffer. The page's shaders do the same, term by term. */
#pragma once

#include "light/bodies.h"
#include "light/gbuffer.h"
#include "light/lamps.h"

/* The light at one moment, as scripts/ops/light/moment.lua describes it. Colours are linear, and
   already exposed. */
typedef struct {
    gmm_vec3 to_sun, sun, sky, ground, pane, pane_glow, fog_color, backdrop;
    float sun_texels, emissive, diffuse, specular, shafts, fog, mist, clouds, meadow, rain, seconds;
    float saturation, bloom, vignette, whiten;
} gmm_moment;

typedef struct {
    gmm_vec3 at, color;
    float radius;
    float beam[4]; /* along a unit vector d it is smooth(0, 1, d . beam + beam[3]); zeros for all
                      round */
    int carrier;   /* the walker that holds it, from 1, who casts no shadow from it */
    int diffuse;   /* it stands for skylight, from which no walker casts one */
} gmm_lit_lamp;

/* A walker. */
typedef struct {
    gmm_vec3 at;
    float height;
    int stamp; /* for the caller, who makes its body */
} gmm_figure;

typedef struct {
    gmm_view view;
    gmm_moment moment;
    gmm_vec3 room; /* indoors: width, depth and ceiling */
    int tiled;     /* it is one of many that join, so nothing may depend on where its edges are */
    int ghosted, lamp_count, figure_count;
} gmm_frame_options;

typedef struct {
    const gmm_frame_options *options;
    const gmm_sprite *solid, *ghosts; /* G-buffers of the view's size; ghosts may be NULL */
    gmm_occluders occluders;
    const gmm_lit_lamp *lamps;
    const gmm_lamp_map *lamp_maps;
    const gmm_figure *figures;
    const gmm_body *bodies;
} gmm_frame_desc;

bool gmm_frame_render(gmm_sprite *picture, const gmm_frame_desc *desc, gmm_pool *pool,
                      gmm_error *err);
