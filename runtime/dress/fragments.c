/* The pixels of the body and of each piece of gear, and their light. */
#include "dress/dressing.h"

/* The alpha that takes the body's up to that of the two together, when drawn over it. */
static uint8_t alpha_over(gmm_sample body, gmm_sample own, const gmm_bake_desc *look) {
    int under = gmm_sample_alpha(body, look),
        both = gmm_sample_alpha((gmm_sample){.hits = body.hits | own.hits}, look);
    if (both == 255)
        return 255;
    int needed = (both - under) * 255 / (255 - under),
        shown = gmm_sample_wins(own, body) ? gmm_sample_alpha(own, look) : 0;
    return (uint8_t)GMM_MAX(needed, shown);
}

/* Gear behind a soft edge of the body fills that edge with the body's own surface. */
bool gmm_add_fragments(gmm_dressing *job, int gear) {
    gmm_worn *worn = &job->gear[gear];
    const gmm_bake_desc *look = &job->desc->look;
    if (!gmm_samples_take(&worn->samples, &worn->model, look, job->pool, job->err) ||
        (job->desc->turret && !gmm_clear_sunken(job, gear, &worn->samples, 1)))
        return false;
    gmm_rect area = worn->samples.scan.area;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            gmm_sample own = gmm_samples_at(&worn->samples, x, y),
                       body = gear ? gmm_samples_at(&job->gear[0].samples, x, y) : (gmm_sample){0};
            if (!gmm_sample_wins(own, body) && !(own.hits & ~body.hits))
                continue;
            float nearness = body.hits ? GMM_MAX(own.nearness, body.nearness) : own.nearness;
            GMM_PUSH(job->fragments,
                     (gmm_fragment){x, y, nearness, (uint8_t)gear, alpha_over(body, own, look), 0});
        }
    }
    return true;
}

void gmm_trace_fragments(const gmm_dressing *job, const gmm_model *model, size_t first,
                         size_t count, bool learns, float *ambient, float *sunlit) {
    const gmm_bake_desc *look = &job->desc->look;
    gmm_occlusion(&(gmm_occlusion_desc){model,
                                        job->points + first,
                                        job->faces + first,
                                        count,
                                        look->rays,
                                        look->reach,
                                        look->ground,
                                        look->lights.lamps[GMM_SUN],
                                        {job->ray_hits + first, job->lit_count, learns}},
                  ambient, sunlit, job->pool);
}

gmm_texel gmm_fragment_texel(const gmm_dressing *job, size_t index, int beside) {
    const gmm_fragment *at = &job->fragments.items[index];
    const gmm_samples *shown[] = {&job->gear[0].samples, &job->gear[at->gear].samples,
                                  &job->gear[beside].samples};
    return (gmm_texel){&job->surfaces[index],
                       gmm_outline_tone(shown, 3, at->x, at->y, &job->desc->look),
                       job->ambient[index], job->sunlit[index], at->alpha};
}
