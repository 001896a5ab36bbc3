/* The rays of each point: toward the sky, toward each lamp, and along its reflection. The points of
   one set lie at one place in their blocks, and share their axes. */
#include "hd/points.h"

enum { MOST_AXES = 256 };

typedef struct {
    const gmm_point *point;
    gmm_findings *found;
} member;

typedef struct {
    const gmm_stage *stage;
    int number;
    GMM_LIST(member) members;
    gmm_ray_scene scene;
} set;

/* Bayer's order, so that any two by two are far apart in it. */
static const uint8_t SET_OF_CELL[GMM_SETS] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};

static void list_members(set *job, const gmm_strip *strip, int place) {
    gmm_rect area = strip->scan->area;
    for (int y = (place / 4 - 2 * (area.y + strip->top)) & 3; y < 2 * (strip->bottom - strip->top);
         y += 4) {
        const gmm_cell_row *row = &strip->rows[y];
        for (int x = (place % 4 - 2 * area.x) & 3; x < 2 * area.width; x += 4)
            for (uint32_t i = row->starts[x]; i < row->starts[x + 1]; i++)
                GMM_PUSH(job->members, (member){&row->points.items[i], &row->own[i]});
    }
}

typedef struct {
    int count;
    gmm_vec3 axes[MOST_AXES];
    float skies[2][MOST_AXES]; /* the luminance along each, and against it */
} fan;

static void add_ray(gmm_found *found, float weight, float kept, float sky, float open,
                    gmm_vec3 light) {
    found->weight += weight, found->all += weight * sky, found->open += weight * kept * sky * open;
    found->met = vec3_step(found->met, light, weight * kept);
}

/* The rays toward the sky serve a rough reflection too, each by its share of that. */
static void gather_sky(const set *job, const fan *rays, member it, const gmm_hit *hits) {
    const gmm_stage *stage = job->stage;
    const gmm_point *point = it.point;
    const gmm_brdf *brdf = &point->brdf;
    gmm_found matte = {0}, gloss = {0};
    float near = 0, per_reach = 1 / stage->desc->reach;
    for (int i = 0; i < rays->count; i++) {
        bool against = vec3_dot(point->face, rays->axes[i]) < 0;
        gmm_vec3 way = vec3_scale(rays->axes[i], against ? -1 : 1), light = {0, 0, 0};
        float cosine = vec3_dot(brdf->normal, way), sky = rays->skies[against][i], open = 0;
        if (cosine <= 0) { /* the other sense is what the normal faces, and the surface hides it */
            add_ray(&matte, -cosine, 0, rays->skies[!against][i], 0, light);
            continue;
        }
        gmm_hit hit = gmm_stage_stop(stage, point->position, way, hits[i * job->scene.point_count],
                                     i * GMM_SETS + job->number, rays->count * GMM_SETS);
        if (hit.triangle < 0) {
            open = gmm_over_ground(stage->desc, point->position.z, way.z);
            near += cosine * (1 - open) / 0.7F;
        } else {
            uint32_t side = gmm_stage_side(stage, point->position, way, hit);
            const gmm_patch *patch = &stage->patches[side / 2];
            light = vec3_add(patch->sides[side % 2],
                             gmm_stage_glow_met(stage, patch->glow, way, hit, rays->count));
            near += cosine * GMM_MAX(1 - hit.distance * per_reach, 0);
        }
        add_ray(&matte, cosine, gmm_past_bumps(brdf, way, cosine), sky, open, light);
        if (!gmm_brdf_is_sharp(brdf))
            add_ray(&gloss, gmm_brdf_lobe(brdf, way, cosine) / (float)rays->count, 1, sky, open,
                    light);
    }
    if (stage->glow_power > 0 && (vec3_largest(brdf->matte) > 0.01F || gloss.weight > 0)) {
        gmm_vec3 emitted =
            gmm_stage_emitted(stage, point->position, brdf->normal, job->number, rays->count,
                              ((float)(job->number * 7 % GMM_SETS) + 0.5F) / GMM_SETS);
        matte.met = vec3_step(matte.met, emitted, matte.weight);
        gloss.met = vec3_step(gloss.met, emitted, gloss.weight);
    }
    *it.found = (gmm_findings){matte, gloss, near, .count = 1};
}

static void trace_sky(set *job) {
    const gmm_stage *stage = job->stage;
    fan rays = {.count = (3 * stage->desc->rays + 31) / 32};
    for (int i = 0; i < rays.count; i++) {
        rays.axes[i] = gmm_sky_axis(i * GMM_SETS + job->number, rays.count * GMM_SETS);
        for (int against = 0; against < 2; against++)
            rays.skies[against][i] = gmm_luminance(gmm_sky_along(
                &stage->desc->lights, stage->sky, vec3_scale(rays.axes[i], against ? -1 : 1),
                0.9F / sqrtf((float)rays.count)));
    }
    for (size_t i = 0; i < job->members.count; i++) {
        const gmm_point *point = job->members.items[i].point;
        gmm_ray_scene_set(&job->scene, i, point->position, point->face);
    }
    gmm_ray_scene_pad(&job->scene, job->members.count);
    gmm_hit *hits = gmm_stage_hits(&job->scene, rays.axes, rays.count, false);
    for (size_t i = 0; i < job->members.count; i++)
        gather_sky(job, &rays, job->members.items[i], hits + i);
    free(hits);
}

/* Where light grazes a smooth surface, its own facets must not shade it. */
static gmm_vec3 lamp_start(const gmm_point *point, gmm_vec3 toward) {
    float grazing = 1 - 5 * vec3_dot(point->face, toward);
    return vec3_step(point->position, point->face, point->bulge * GMM_CLAMP(grazing, 0, 1));
}

static void trace_lamp(set *job, int index) {
    const gmm_stage *stage = job->stage;
    const gmm_lamp *lamp = &stage->desc->lights.lamps[index];
    gmm_vec3 axes[MOST_AXES];
    int count = gmm_lamp_rays(stage->desc, index);
    for (int i = 0; i < count; i++)
        axes[i] = gmm_lamp_direction(lamp, i * GMM_SETS + job->number, count * GMM_SETS);
    member *facing = gmm_realloc(NULL, job->members.count, sizeof *facing);
    size_t taken = 0;
    for (const member *it = job->members.items; it < job->members.items + job->members.count;
         it++) {
        if (vec3_dot(it->point->brdf.normal, lamp->toward) > 0) {
            gmm_ray_scene_set(&job->scene, taken, lamp_start(it->point, lamp->toward),
                              it->point->face);
            facing[taken++] = *it;
        }
    }
    gmm_ray_scene_pad(&job->scene, taken);
    gmm_hit *hits = gmm_stage_hits(&job->scene, axes, count, true);
    for (size_t i = 0; i < taken; i++) {
        gmm_lamp_found *found = &facing[i].found->lamps[index];
        gmm_vec3 from =
            vec3(job->scene.points[0][i], job->scene.points[1][i], job->scene.points[2][i]);
        for (int j = 0; j < count; j++) {
            gmm_hit hit = hits[j * job->scene.point_count + i];
            found->lit =
                vec3_step(found->lit, gmm_stage_lit(stage, from, axes[j], hit), 1 / (float)count);
            found->distance += hit.triangle >= 0 ? hit.distance : 0;
            found->stopped += (float)(hit.triangle >= 0);
        }
    }
    free(hits);
    free(facing);
}

static void trace_reflection(const set *job, member it, gmm_vec2 disc, int index, int count) {
    const gmm_stage *stage = job->stage;
    const gmm_point *point = it.point;
    gmm_found *found = &it.found->gloss;
    float weight;
    gmm_ray ray = {point->position, gmm_brdf_reflect(&point->brdf, disc, &weight), GMM_ENDLESS,
                   .sight = false};
    if (!(weight > 0))
        return;
    float sky = gmm_luminance(gmm_sky_along(&stage->desc->lights, stage->sky, ray.way,
                                            point->brdf.roughness * point->brdf.roughness / 2)),
          open = 0;
    gmm_vec3 light = {0, 0, 0};
    if (vec3_dot(ray.way, point->face) > 0) {
        gmm_hit hit =
            gmm_stage_stop(stage, ray.from, ray.way, gmm_trace(&stage->tracer, &ray), index, count);
        if (hit.triangle >= 0) {
            uint32_t side = gmm_stage_side(stage, ray.from, ray.way, hit);
            light =
                vec3_add(stage->patches[side / 2].sides[side % 2], stage->patches[side / 2].glow);
        }
        open = hit.triangle < 0 ? gmm_over_ground(stage->desc, ray.from.z, ray.way.z) : 0;
    }
    add_ray(found, weight, 1, sky, open, light);
}

static void gather_set(void *context, size_t place) {
    const gmm_strip *strip = context;
    set job = {strip->stage, SET_OF_CELL[place], .scene = strip->stage->scene};
    list_members(&job, strip, (int)place);
    if (!job.members.count)
        return;
    gmm_ray_scene_reserve(&job.scene, job.members.count);
    trace_sky(&job);
    for (int i = 0; i < GMM_LAMPS; i++)
        if (gmm_lamp_is_on(&job.stage->desc->lights.lamps[i]))
            trace_lamp(&job, i);
    int count = (job.stage->desc->rays + 31) / 32;
    for (int i = 0; i < count; i++) {
        int index = i * GMM_SETS + job.number;
        gmm_vec2 disc = gmm_disc_point(index, count * GMM_SETS);
        for (const member *it = job.members.items; it < job.members.items + job.members.count; it++)
            if (!it->point->mirror && gmm_brdf_is_sharp(&it->point->brdf))
                trace_reflection(&job, *it, disc, index, count * GMM_SETS);
    }
    free(job.scene.points[0]);
    free(job.members.items);
}

void gmm_strip_gather(const gmm_strip *strip) {
    gmm_pool_for(strip->stage->pool, GMM_SETS, gather_set, (void *)strip);
}
