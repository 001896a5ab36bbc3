/* Each point adds up the findings of one block round it, across and then down, from the neighbours
   that lie on its own surface. Then it has the rays of all the sets. */
#include "core/simd.h"
#include "hd/points.h"

enum { FLOATS = sizeof(gmm_findings) / sizeof(float), VECTORS = FLOATS / GMM_LANES };
_Static_assert(FLOATS % GMM_GROUP == 0, "findings are added in whole groups");

typedef struct {
    const gmm_point *point;
    float per_height;
    f32xn sums[VECTORS];
} pooling;

/* The cells at the two ends are of one set, so each counts for half. */
static inline void pool_cell(pooling *pool, const gmm_cell_row *row, const gmm_findings *findings,
                             int x, int offset) {
    const gmm_point *own = pool->point;
    float share = offset == GMM_POOLING || offset == -GMM_POOLING ? 0.5F : 1;
    for (uint32_t i = row->starts[x]; i < row->starts[x + 1]; i++) {
        const gmm_point *other = &row->points.items[i];
        gmm_vec3 apart = vec3_scale(vec3_sub(other->position, own->position), pool->per_height);
        float alike = 6 * vec3_dot(own->face, other->face) - 4.4F,
              level = 2 - fabsf(vec3_dot(apart, own->face)),
              near = 2 - vec3_dot(apart, apart) / 200,
              weight = GMM_MIN(GMM_MIN(alike, level), GMM_MIN(near, 1));
        weight = other == own ? 1 : weight;
        if (!(weight > 0))
            continue;
        for (int j = 0; j < VECTORS; j++)
            pool->sums[j] +=
                f32xn_load((const float *)&findings[i] + (size_t)j * GMM_LANES) * (weight * share);
    }
}

static inline pooling start_pool(const gmm_strip *strip, const gmm_point *point) {
    return (pooling){point, 2 / strip->stage->pixel, {{0}}};
}

static inline void finish_pool(gmm_findings *out, const pooling *pool) {
    for (int j = 0; j < VECTORS; j++)
        f32xn_store((float *)out + (size_t)j * GMM_LANES, pool->sums[j]);
}

static void pool_across(void *context, size_t index) {
    const gmm_strip *strip = context;
    const gmm_cell_row *row = &strip->rows[index];
    int columns = 2 * strip->scan->area.width;
    for (int x = 0; x < columns; x++) {
        for (uint32_t i = row->starts[x]; i < row->starts[x + 1]; i++) {
            pooling pool = start_pool(strip, &row->points.items[i]);
            for (int other = GMM_MAX(x - GMM_POOLING, 0);
                 other <= GMM_MIN(x + GMM_POOLING, columns - 1); other++)
                pool_cell(&pool, row, row->own, other, other - x);
            finish_pool(&row->across[i], &pool);
        }
    }
}

/* The sky is known exactly, so rays only say how much of it is open. */
static gmm_vec3 light_of(const gmm_found *found, gmm_vec3 sky) {
    return vec3_step(vec3_scale(sky, found->all > 0 ? found->open / found->all : 1), found->met,
                     found->weight > 0 ? 1 / found->weight : 0);
}

static gmm_vec3 reflected(const gmm_stage *stage, const gmm_point *point, const gmm_findings *own,
                          const gmm_findings *pooled) {
    const gmm_brdf *brdf = &point->brdf;
    float alpha = brdf->roughness * brdf->roughness;
    gmm_vec3 mirrored = vec3_sub(vec3_scale(brdf->normal, 2 * vec3_dot(brdf->normal, brdf->eye)),
                                 brdf->eye),
             way = vec3_unit(vec3_mix(mirrored, brdf->normal, alpha)),
             sky = vec3_mix(gmm_sky_along(&stage->desc->lights, stage->sky, way, alpha),
                            gmm_sky_light(&stage->desc->lights, way), alpha);
    if (!(pooled->gloss.weight > 0))
        return light_of(&pooled->matte, sky);
    /* A sharp reflection would be smeared by its neighbours'. */
    float spread = own->gloss.weight > 0 && gmm_brdf_is_sharp(brdf) ? GMM_MIN(10 * alpha, 1) : 1;
    return vec3_mix(light_of(&own->gloss, sky), light_of(&pooled->gloss, sky), spread);
}

/* A shadow is pooled as far as it is soft anyway. */
static gmm_vec3 lit_by(const gmm_stage *stage, int lamp, const gmm_findings *own,
                       const gmm_findings *pooled) {
    const gmm_lamp_found *all = &pooled->lamps[lamp];
    float soft = all->stopped > 0 ? all->distance / all->stopped *
                                        stage->desc->lights.lamps[lamp].size / (4 * stage->pixel)
                                  : 0;
    return vec3_mix(own->lamps[lamp].lit, vec3_scale(all->lit, 1 / pooled->count),
                    GMM_MIN(soft, 1));
}

static void shade(const gmm_stage *stage, gmm_point *point, const gmm_findings *own,
                  const gmm_findings *pooled) {
    const gmm_lights *lights = &stage->desc->lights;
    const gmm_brdf *brdf = &point->brdf;
    gmm_vec3 light =
        vec3_mul(brdf->matte, light_of(&pooled->matte, gmm_sky_light(lights, brdf->normal)));
    if (!point->mirror)
        light = vec3_add(light, vec3_mul(brdf->gloss, reflected(stage, point, own, pooled)));
    light = vec3_scale(light, point->open);
    point->ambient = pooled->matte.weight > 0 ? 1 - pooled->near / pooled->matte.weight : 1;
    float wrapped = brdf->wrap * point->ambient;
    for (int i = 0; i < GMM_LAMPS; i++) {
        const gmm_lamp *lamp = &lights->lamps[i];
        gmm_vec3 lit = gmm_lamp_is_on(lamp) ? vec3_max(lit_by(stage, i, own, pooled),
                                                       vec3(wrapped, wrapped, wrapped))
                                            : vec3(0, 0, 0);
        if (vec3_largest(lit) > 0)
            light = vec3_add(light, vec3_mul(vec3_mul(lit, lamp->color),
                                             gmm_brdf_under(brdf, lamp->toward, lamp->size)));
    }
    point->color = vec3_add(point->color, vec3_mul(point->weight, light));
}

typedef struct {
    const gmm_strip *strip;
    int first;
} shading;

static void shade_row(void *context, size_t index) {
    const gmm_strip *strip = ((const shading *)context)->strip;
    int y = ((const shading *)context)->first + (int)index, rows = 2 * (strip->bottom - strip->top);
    const gmm_cell_row *row = &strip->rows[y];
    for (int x = 0; x < 2 * strip->scan->area.width; x++) {
        for (uint32_t i = row->starts[x]; i < row->starts[x + 1]; i++) {
            pooling pool = start_pool(strip, &row->points.items[i]);
            for (int other = GMM_MAX(y - GMM_POOLING, 0);
                 other <= GMM_MIN(y + GMM_POOLING, rows - 1); other++)
                pool_cell(&pool, &strip->rows[other], strip->rows[other].across, x, other - y);
            gmm_findings pooled;
            finish_pool(&pooled, &pool);
            shade(strip->stage, &row->points.items[i], &row->own[i], &pooled);
        }
    }
}

void GMM_SIMD_NAME(gmm_strip_shade)(const gmm_strip *strip, int top, int bottom) {
    gmm_pool_for(strip->stage->pool, 2 * (size_t)(strip->bottom - strip->top), pool_across,
                 (void *)strip);
    gmm_pool_for(strip->stage->pool, 2 * (size_t)(bottom - top), shade_row,
                 &(shading){strip, 2 * (top - strip->top)});
}
