/* Bounce. The surface is cut into patches that go where their triangles go, and light is passed
   between those a few times. A ray from the picture then needs only the patch that it meets. */
#include "hd/stage.h"

enum {
    AXES = 12,
    LAMP_AXES = 1,
    PASSES = 2,
    MOST_ACROSS = 512,
    MOST_PATCHES = 1 << 20,
    PER_TASK = 1 << 15
};
static const float PATCH_PIXELS = 6;

typedef struct {
    gmm_vec3 position, normal, albedo;
    uint32_t side;        /* as gmm_stage_side gives it */
    gmm_vec3 lamp_albedo; /* a lamp's highlight on what is polished is rarely in sight */
    gmm_vec3 direct, next;
    uint32_t met[AXES];
    float shares[AXES]; /* of its light that come from those; 0 where it sees the sky */
} receiver;

typedef struct {
    gmm_stage *stage;
    float size;
    GMM_LIST(gmm_emitter) patches;
    GMM_LIST(receiver) receivers;
    bool *buried; /* for each patch: its middle lies inside another shape */
    gmm_vec3 axes[AXES], skies[2][AXES], lamps[GMM_LAMPS][LAMP_AXES];
} bouncing;

static gmm_patch_grid grid_of(const gmm_triangle *triangle, float size) {
    const gmm_vertex *v = triangle->corners;
    gmm_patch_grid grid = {0};
    float base = 0;
    for (int i = 0; i < 3; i++) {
        float length = vec3_length(vec3_sub(v[(i + 1) % 3].position, v[(i + 2) % 3].position));
        if (length > 1.001F * base) /* so that rounding does not choose between equal sides */
            base = length, grid.apex = (uint8_t)i;
    }
    float height = base > 0 ? vec3_length(gmm_triangle_normal(triangle)) / base : 0;
    grid.columns = (uint16_t)GMM_MIN(0.7F * base / size + 1, MOST_ACROSS);
    grid.rows = (uint16_t)GMM_MIN(height / size + 1, grid.columns);
    return grid;
}

static void add_patch(bouncing *job, size_t index, gmm_patch_grid grid, int column, int row,
                      float area) {
    const gmm_stage *stage = job->stage;
    const gmm_triangle *triangle = &stage->model->triangles[index];
    const gmm_facet *facet = &stage->tracer.facets[index];
    float up = grid.rows > 1 ? ((float)row + 0.5F) / grid.rows : 1.0F / 3, weights[3];
    weights[grid.apex] = up;
    weights[(grid.apex + 1) % 3] = (1 - up) * ((float)column + 0.5F) / grid.columns;
    weights[(grid.apex + 2) % 3] = 1 - up - weights[(grid.apex + 1) % 3];
    gmm_weights at = {weights[1], weights[2], {0.5F / grid.columns, 0}, {0, 0.5F / grid.rows}};
    gmm_surface surface = gmm_fine_surface_at(stage->model, triangle, at, facet->normal);
    float transmission = facet->clear
                             ? gmm_clearness_at(&stage->tracer, (int)index, surface.position,
                                                vec3_scale(facet->normal, -1))
                                   .transmission
                             : 0;
    surface.normal = facet->normal;
    gmm_brdf brdf = gmm_brdf_of(
        &surface, vec3_step(vec3_scale(facet->normal, 0.6F), vec3_across(facet->normal), 0.8F),
        transmission, &stage->table);
    float emissive =
        surface.material->emissive; /* it gives more than it shows, so as to light its neighbours */
    gmm_vec3 glow = vec3_step(surface.glow, surface.albedo, emissive * (1 + 3 * emissive)),
             albedo = vec3_add(brdf.matte, brdf.gloss);
    for (uint32_t back = 0; back < (triangle->solid ? 1U : 2U); back++) {
        gmm_vec3 normal = vec3_scale(facet->normal, back ? -1 : 1);
        GMM_PUSH(job->receivers,
                 (receiver){vec3_step(surface.position, normal, stage->tracer.lift), normal, albedo,
                            .side = 2 * (uint32_t)job->patches.count + back,
                            vec3_step(brdf.matte, brdf.gloss,
                                      GMM_MIN(1.5F * brdf.roughness * brdf.roughness, 1))});
    }
    area *= grid.rows > 1 ? 2 * (1 - up) / (float)(grid.rows * grid.columns) : 1.0F / grid.columns;
    GMM_PUSH(job->patches,
             (gmm_emitter){surface.position, facet->normal, glow, area, !triangle->solid});
}

static gmm_vec3 middle_of(const gmm_triangle *triangle) {
    const gmm_vertex *v = triangle->corners;
    return vec3_scale(vec3_add(v[0].position, vec3_add(v[1].position, v[2].position)), 1.0F / 3);
}

/* Small triangles share a patch if they lie in one cell of space, with one material and facing. */
static uint64_t key_of(const gmm_triangle *triangle, gmm_vec3 n, float size) {
    gmm_vec3 middle = vec3_scale(middle_of(triangle), 1 / size);
    const int parts[] = {gmm_cell_of(middle.x + 0.37F),           gmm_cell_of(middle.y + 0.37F),
                         gmm_cell_of(middle.z + 0.37F),           (n.x > 0.45F) - (n.x < -0.45F),
                         (n.y > 0.45F) - (n.y < -0.45F),          (n.z > 0.45F) - (n.z < -0.45F),
                         2 * triangle->material + triangle->solid};
    uint64_t key = 0;
    for (size_t i = 0; i < GMM_COUNT(parts); i++) {
        key = (key + (uint32_t)parts[i] + 1) * 0x9e3779b97f4a7c15U;
        key ^= key >> 29;
    }
    return key | 1;
}

static void cut(bouncing *job) {
    gmm_stage *stage = job->stage;
    size_t count = stage->model->triangle_count, room = 2 * count + 1;
    struct {
        uint64_t key;
        uint32_t patch;
    } *shared = gmm_alloc(room, sizeof *shared);
    for (size_t i = 0; i < count; i++) {
        const gmm_triangle *triangle = &stage->model->triangles[i];
        gmm_patch_grid *grid = &stage->grids[i];
        float area = vec3_length(gmm_triangle_normal(triangle)) / 2;
        grid->first = (uint32_t)job->patches.count;
        if (grid->columns == 1) {
            uint64_t key = key_of(triangle, stage->tracer.facets[i].normal, job->size),
                     slot = (key >> 32) * room >> 32;
            while (shared[slot].key && shared[slot].key != key)
                slot = slot + 1 < room ? slot + 1 : 0;
            if (shared[slot].key) {
                grid->first = shared[slot].patch;
                gmm_emitter *patch = &job->patches.items[grid->first];
                patch->area += area;
                patch->position = vec3_mix(patch->position, middle_of(triangle),
                                           patch->area > 0 ? area / patch->area : 0);
                continue;
            }
            shared[slot].key = key, shared[slot].patch = grid->first;
        }
        for (int row = 0; row < grid->rows; row++)
            for (int column = 0; column < grid->columns; column++)
                add_patch(job, i, *grid, column, row, area);
    }
    free(shared);
}

/* Patches grow where a model has far more surface than it shows. */
static void choose_grids(bouncing *job) {
    gmm_stage *stage = job->stage;
    stage->grids = GMM_NEW(gmm_patch_grid, stage->model->triangle_count);
    job->size = PATCH_PIXELS * stage->pixel / 2;
    for (size_t count = SIZE_MAX; count > MOST_PATCHES;) {
        job->size *= 2, count = 0;
        for (size_t i = 0; i < stage->model->triangle_count; i++) {
            gmm_patch_grid grid = stage->grids[i] = grid_of(&stage->model->triangles[i], job->size);
            count += grid.columns > 1 ? (size_t)grid.columns * grid.rows : 0;
        }
    }
}

static void gather_sky(const bouncing *job, receiver *r, const gmm_hit *hits, size_t stride) {
    const gmm_stage *stage = job->stage;
    gmm_vec3 glow = {0, 0, 0};
    float weight = 0, open = 0, all = 0;
    int backs = 0;
    for (int i = 0; i < AXES; i++) {
        float cosine = vec3_dot(r->normal, job->axes[i]);
        gmm_vec3 way = vec3_scale(job->axes[i], cosine < 0 ? -1 : 1);
        float sky = fabsf(cosine) * gmm_luminance(job->skies[cosine < 0][i]);
        gmm_hit hit = gmm_stage_stop(stage, r->position, way, hits[i * stride], i, AXES);
        weight += fabsf(cosine), all += sky;
        if (hit.triangle < 0) {
            open += sky * gmm_over_ground(stage->desc, r->position.z, way.z);
            continue;
        }
        r->met[i] = gmm_stage_side(stage, r->position, way, hit), r->shares[i] = fabsf(cosine);
        backs += (int)(r->met[i] % 2);
        if (stage->glow_power > 0)
            glow = vec3_step(
                glow, gmm_stage_glow_met(stage, stage->patches[r->met[i] / 2].glow, way, hit, AXES),
                fabsf(cosine));
    }
    if (r->side % 2 == 0)
        job->buried[r->side / 2] = open == 0 && 3 * backs > AXES;
    float per_weight = weight > 0 ? 1 / weight : 0;
    for (int i = 0; i < AXES; i++)
        r->shares[i] *= per_weight;
    r->direct = vec3_step(vec3_scale(glow, per_weight),
                          gmm_sky_light(&stage->desc->lights, r->normal), all > 0 ? open / all : 0);
    if (stage->glow_power > 0)
        r->direct =
            vec3_add(r->direct, gmm_stage_emitted(stage, r->position, r->normal, 0, AXES, 0.5F));
    r->direct = vec3_mul(r->direct, r->albedo);
}

static void add_lamp(const bouncing *job, const gmm_ray_scene *scene, receiver *first, size_t count,
                     int index) {
    const gmm_lamp *lamp = &job->stage->desc->lights.lamps[index];
    gmm_hit *hits = gmm_stage_hits(scene, job->lamps[index], LAMP_AXES, true);
    for (size_t i = 0; i < count; i++) {
        receiver *r = &first[i];
        float facing = vec3_dot(r->normal, lamp->toward);
        for (int j = 0; facing > 0 && j < LAMP_AXES; j++) {
            gmm_vec3 lit = gmm_stage_lit(job->stage, r->position, job->lamps[index][j],
                                         hits[j * scene->point_count + i]);
            r->direct = vec3_step(r->direct, vec3_mul(r->lamp_albedo, vec3_mul(lit, lamp->color)),
                                  facing / LAMP_AXES);
        }
    }
    free(hits);
}

/* The first guess is that what a patch sees is lit as it is itself. */
static void gather(void *context, size_t task) {
    const bouncing *job = context;
    receiver *first = job->receivers.items + task * PER_TASK;
    size_t count = GMM_MIN(job->receivers.count - task * PER_TASK, PER_TASK);
    gmm_ray_scene scene = job->stage->scene;
    gmm_ray_scene_reserve(&scene, count);
    for (size_t i = 0; i < count; i++)
        gmm_ray_scene_set(&scene, i, first[i].position, first[i].normal);
    gmm_ray_scene_pad(&scene, count);
    gmm_hit *hits = gmm_stage_hits(&scene, job->axes, AXES, false);
    for (size_t i = 0; i < count; i++)
        gather_sky(job, &first[i], hits + i, scene.point_count);
    for (int i = 0; i < GMM_LAMPS; i++)
        if (gmm_lamp_is_on(&job->stage->desc->lights.lamps[i]))
            add_lamp(job, &scene, first, count, i);
    for (receiver *r = first; r < first + count; r++) {
        float shut = 0;
        for (int i = 0; i < AXES; i++)
            shut += r->shares[i];
        r->next = vec3_scale(r->direct, 1 / GMM_MAX(1 - shut * gmm_luminance(r->albedo), 0.05F));
    }
    free(hits);
    free(scene.points[0]);
}

static void pass_on(void *context, size_t task) {
    const bouncing *job = context;
    for (size_t i = task * PER_TASK; i < GMM_MIN((task + 1) * PER_TASK, job->receivers.count);
         i++) {
        receiver *r = &job->receivers.items[i];
        gmm_vec3 light = {0, 0, 0};
        for (int j = 0; j < AXES; j++)
            light = vec3_step(light, job->stage->patches[r->met[j] / 2].sides[r->met[j] % 2],
                              r->shares[j]);
        r->next = vec3_add(r->direct, vec3_mul(r->albedo, light));
    }
}

/* Rays meet only the part of a buried patch that sticks out, which is lit as its neighbours are. */
static void light_buried(const bouncing *job, gmm_patch_grid grid) {
    gmm_patch *patches = job->stage->patches + grid.first;
    const bool *buried = job->buried + grid.first;
    for (int i = 0; grid.columns > 1 && i < grid.columns * grid.rows; i++) {
        gmm_vec3 sum = {0, 0, 0};
        float count = 0;
        for (int j = 0; buried[i] && j < 9; j++) {
            int column = i % grid.columns + j % 3 - 1, row = i / grid.columns + j / 3 - 1,
                other = row * grid.columns + column;
            if (column >= 0 && column < grid.columns && row >= 0 && row < grid.rows &&
                !buried[other])
                sum = vec3_add(sum, patches[other].sides[0]), count++;
        }
        patches[i].sides[0] = count > 0 ? vec3_scale(sum, 1 / count) : patches[i].sides[0];
    }
}

void gmm_stage_light_patches(gmm_stage *stage) {
    bouncing job = {.stage = stage};
    const gmm_lights *lights = &stage->desc->lights;
    for (int i = 0; i < AXES; i++) {
        job.axes[i] = gmm_sky_axis(i, AXES);
        for (int down = 0; down < 2; down++)
            job.skies[down][i] =
                gmm_sky_along(lights, stage->sky, vec3_scale(job.axes[i], down ? -1 : 1), 0.7F);
    }
    for (int i = 0; i < GMM_LAMPS * LAMP_AXES; i++)
        job.lamps[i / LAMP_AXES][i % LAMP_AXES] =
            gmm_lamp_direction(&lights->lamps[i / LAMP_AXES], i % LAMP_AXES, LAMP_AXES);
    choose_grids(&job);
    cut(&job);
    stage->patches = GMM_NEW(gmm_patch, job.patches.count);
    job.buried = GMM_NEW(bool, job.patches.count);
    for (size_t i = 0; i < job.patches.count; i++)
        stage->patches[i].glow = job.patches.items[i].glow;
    gmm_stage_choose_emitters(stage, job.patches.items, job.patches.count);
    for (int pass = 0; pass <= PASSES; pass++) {
        gmm_pool_for(stage->pool, (job.receivers.count + PER_TASK - 1) / PER_TASK,
                     pass ? pass_on : gather, &job);
        for (const receiver *r = job.receivers.items; r < job.receivers.items + job.receivers.count;
             r++)
            stage->patches[r->side / 2].sides[r->side % 2] = r->next;
        for (size_t i = 0; i < stage->model->triangle_count; i++)
            light_buried(&job, stage->grids[i]);
    }
    free(job.buried);
    free(job.patches.items);
    free(job.receivers.items);
}
