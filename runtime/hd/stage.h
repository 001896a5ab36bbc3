/* What the stages of an HD bake share. */
#pragma once

#include "hd/brdf.h"
#include "hd/hd.h"
#include "hd/tracer.h"

/* A patch's light on its front and on its back. Its own glow is apart. */
typedef struct {
    gmm_vec3 sides[2], glow;
} gmm_patch;

/* A triangle's patches lie in rows toward one corner, its apex. */
typedef struct {
    uint32_t first;
    uint16_t columns, rows;
    uint8_t apex;
} gmm_patch_grid;

/* A point that stands for an even share of all that glows. */
typedef struct {
    gmm_vec3 position, normal, glow;
    float area;
    bool two_sided;
} gmm_emitter;

enum { GMM_SETS = 16, GMM_EMITTERS_EACH = 8 };

typedef struct {
    const gmm_model *model;
    const gmm_bake_desc *desc;
    const gmm_sky *sky;
    gmm_pool *pool;
    gmm_vec3 eye;
    float pixel; /* its width in tiles */
    gmm_brdf_table table;
    gmm_tracer tracer;
    gmm_ray_scene scene; /* with no points */
    gmm_patch_grid *grids;
    gmm_patch *patches;
    float glow_power; /* the sum of the patches' areas times their glow's luminance */
    gmm_emitter emitters[GMM_SETS * GMM_EMITTERS_EACH];
} gmm_stage;

/* stage.c. It has no patches yet. */
gmm_stage *gmm_stage_new(const gmm_model *model, const gmm_bake_desc *desc, const gmm_sky *sky,
                         gmm_pool *pool);
void gmm_stage_free(gmm_stage *stage);

/* One of `count` lines that fill the sphere evenly, pointing up. Every 16th does so too. */
gmm_vec3 gmm_sky_axis(int index, int count);

/* The share of the sky's light that the ground leaves to a ray from this height. */
static inline float gmm_over_ground(const gmm_bake_desc *desc, float height, float rise) {
    float clearance = -height / (rise * desc->reach);
    return desc->ground && rise < 0 && clearance >= 0 && clearance < 1 ? 0.3F + 0.7F * clearance
                                                                       : 1;
}

/* The hits of `count` axes from each of the scene's points, which the caller frees. */
gmm_hit *gmm_stage_hits(const gmm_ray_scene *scene, const gmm_vec3 *axes, int count, bool one_way);

/* How much of a lamp's light gets past a hit. */
static inline gmm_vec3 gmm_stage_lit(const gmm_stage *stage, gmm_vec3 from, gmm_vec3 way,
                                     gmm_hit hit) {
    gmm_vec3 left = {1, 1, 1};
    if (hit.triangle >= 0 && stage->tracer.facets[hit.triangle].clear)
        left = gmm_trace_through(&stage->tracer, (gmm_ray){from, way, GMM_ENDLESS, .sight = false},
                                 &hit, 0.002F);
    return vec3_scale(left, hit.triangle < 0);
}

/* Lets one of `count` rays through what is clear, so that the right share of them get there. */
static inline gmm_hit gmm_stage_stop(const gmm_stage *stage, gmm_vec3 from, gmm_vec3 way,
                                     gmm_hit hit, int index, int count) {
    if (hit.triangle >= 0 && stage->tracer.facets[hit.triangle].clear)
        gmm_trace_through(&stage->tracer, (gmm_ray){from, way, GMM_ENDLESS, .sight = false}, &hit,
                          ((float)(index * 37 % count) + 0.5F) / (float)count);
    return hit;
}

/* patches.c: cuts the model into patches, and works out the light that leaves each. */
void gmm_stage_light_patches(gmm_stage *stage);

/* The patch that a ray has met: twice its number, and one more for its back. */
static inline uint32_t gmm_stage_side(const gmm_stage *stage, gmm_vec3 from, gmm_vec3 way,
                                      gmm_hit hit) {
    const gmm_facet *facet = &stage->tracer.facets[hit.triangle];
    gmm_patch_grid grid = stage->grids[hit.triangle];
    uint32_t patch = grid.first;
    if (grid.columns > 1) {
        gmm_vec2 at = gmm_facet_weights(facet, vec3_step(from, way, hit.distance));
        const float weights[] = {1 - at.x - at.y, at.x, at.y, 1 - at.x - at.y};
        float up = weights[grid.apex], across = weights[grid.apex + 1] / (1 - up);
        patch += (uint32_t)(up > 0 ? GMM_MIN(up, 0.9999F) * grid.rows : 0) * grid.columns +
                 (uint32_t)(across > 0 ? GMM_MIN(across, 0.9999F) * grid.columns : 0);
    }
    return 2 * patch + (vec3_dot(facet->normal, way) > 0);
}

/* emitters.c. Rays along axes find what is large, and rays aimed at emitters what is small. Each
   kind is weighed by how likely it was to find the other's (Veach and Guibas, 1995). */
void gmm_stage_choose_emitters(gmm_stage *stage, const gmm_emitter *patches, size_t count);
/* The light that the emitters of a set give a point, which has `axes` other rays. `choice`, from 0
   to 1, picks the one that is tested for shadow. */
gmm_vec3 gmm_stage_emitted(const gmm_stage *stage, gmm_vec3 from, gmm_vec3 normal, int set,
                           int axes, float choice);
float gmm_stage_glow_share(const gmm_stage *stage, gmm_vec3 glow, gmm_vec3 way, gmm_hit hit,
                           int axes);
/* The glow that one of those rays brings from a patch. */
static inline gmm_vec3 gmm_stage_glow_met(const gmm_stage *stage, gmm_vec3 glow, gmm_vec3 way,
                                          gmm_hit hit, int axes) {
    return vec3_scale(
        glow, gmm_luminance(glow) > 0 ? gmm_stage_glow_share(stage, glow, way, hit, axes) : 0);
}
