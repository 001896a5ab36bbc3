#include "core/maths.h"
#include "hd/stage.h"

enum { EMITTERS = GMM_SETS * GMM_EMITTERS_EACH };

/* Less light than this is not worth a ray. */
static const float FAINT = 0.001F;

void gmm_stage_choose_emitters(gmm_stage *stage, const gmm_emitter *patches, size_t count) {
    double total = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        total += patches[i].area * gmm_luminance(patches[i].glow);
    stage->glow_power = (float)total;
    for (size_t i = 0, chosen = 0; i < count; i++) {
        sum += patches[i].area * gmm_luminance(patches[i].glow);
        for (; chosen < EMITTERS && ((double)chosen + 0.5) * total < sum * EMITTERS; chosen++)
            stage->emitters[chosen] = patches[i];
    }
}

/* How many rays of each kind go into a steradian, toward a glow at this squared distance. The
   aimed ones are multiplied by the cosine there. */
static float aimed_density(const gmm_stage *stage, gmm_vec3 glow, float distance2) {
    return GMM_EMITTERS_EACH * gmm_luminance(glow) / stage->glow_power * distance2;
}

static float axis_density(int axes, float cosine) {
    return (float)axes / (2 * (float)GMM_PI) * cosine;
}

gmm_vec3 gmm_stage_emitted(const gmm_stage *stage, gmm_vec3 from, gmm_vec3 normal, int set,
                           int axes, float choice) {
    gmm_vec3 light = {0, 0, 0};
    float sums[GMM_EMITTERS_EACH];
    for (int i = 0; i < GMM_EMITTERS_EACH; i++) {
        const gmm_emitter *emitter = &stage->emitters[i * GMM_SETS + set];
        gmm_vec3 way = vec3_sub(emitter->position, from);
        float distance2 = vec3_dot(way, way), per_distance = 1 / sqrtf(distance2),
              here = vec3_dot(way, normal) * per_distance,
              there = -vec3_dot(way, emitter->normal) * per_distance;
        there = emitter->two_sided ? fabsf(there) : there;
        if (here > 0 && there > 0)
            light = vec3_step(light, emitter->glow,
                              here * there /
                                  ((float)GMM_PI * (aimed_density(stage, emitter->glow, distance2) +
                                                    axis_density(axes, there))));
        sums[i] = gmm_luminance(light);
    }
    if (!(sums[GMM_EMITTERS_EACH - 1] > FAINT))
        return vec3(0, 0, 0);
    int chosen = 0;
    while (chosen < GMM_EMITTERS_EACH - 1 && sums[chosen] <= choice * sums[GMM_EMITTERS_EACH - 1])
        chosen++;
    gmm_vec3 way = vec3_sub(stage->emitters[chosen * GMM_SETS + set].position, from);
    /* The middle of a curved patch lies under its surface. */
    gmm_ray ray = {from, vec3_unit(way), 0.995F * vec3_length(way) - 2 * stage->pixel,
                   .sight = false};
    gmm_hit hit = gmm_trace(&stage->tracer, &ray);
    gmm_vec3 left = gmm_trace_through(&stage->tracer, ray, &hit, 0.002F);
    return vec3_scale(vec3_mul(light, left), hit.triangle < 0);
}

float gmm_stage_glow_share(const gmm_stage *stage, gmm_vec3 glow, gmm_vec3 way, gmm_hit hit,
                           int axes) {
    const gmm_facet *facet = &stage->tracer.facets[hit.triangle];
    float own = axis_density(axes, fabsf(vec3_dot(facet->normal, way))),
          both = own + aimed_density(stage, glow, hit.distance * hit.distance);
    return both > 0 ? own / both : 0;
}
