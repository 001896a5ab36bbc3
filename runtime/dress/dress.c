#include "dress/dressing.h"

/* A gigabyte of distances. */
static const size_t MAX_RAYS = (size_t)1 << 28;

/* Sorts the triangles by their gear, into memory that the caller frees. */
static gmm_triangle *share_out(gmm_dressing *job, const gmm_model *model) {
    size_t next[GMM_MAX_GEAR] = {0}, start = 0;
    for (size_t i = 0; i < model->triangle_count; i++)
        next[model->triangles[i].holdout]++;
    gmm_triangle *triangles = gmm_realloc(NULL, model->triangle_count, sizeof *triangles);
    for (int gear = 0; gear < job->desc->count; gear++) {
        gmm_model *own = &job->gear[gear].model;
        *own = *model;
        own->triangles = triangles + start;
        own->triangle_count = next[gear];
        next[gear] = start;
        start += own->triangle_count;
    }
    for (size_t i = 0; i < model->triangle_count; i++) {
        gmm_triangle triangle = model->triangles[i];
        int gear = triangle.holdout;
        triangle.holdout = 0;
        for (int j = 0; j < 3; j++)
            triangle.corners[j].position = vec3_add(triangle.corners[j].position, job->shift);
        if (gear < job->desc->count)
            triangles[next[gear]++] = triangle;
    }
    return triangles;
}

static size_t rays_of(const gmm_dressing *job) {
    return job->desc->look.rays + gmm_sun_rays(&job->desc->look.lights.lamps[GMM_SUN]);
}

static bool find_fragments(gmm_dressing *job, int gear, bool (*add)(gmm_dressing *, int)) {
    gmm_worn *worn = &job->gear[gear];
    worn->first = job->fragments.count;
    bool ok = !worn->model.triangle_count || add(job, gear);
    worn->count = job->fragments.count - worn->first;
    return ok &&
           (job->fragments.count * rays_of(job) <= MAX_RAYS ||
            gmm_fail(job->err,
                     "the body and its gear cover over %zu pixels together, which is the limit "
                     "at %d rays",
                     MAX_RAYS / rays_of(job), job->desc->look.rays));
}

static void forget_hits(gmm_dressing *job, size_t rows) {
    for (size_t i = 0; i < rows * job->lit_count; i++)
        job->ray_hits[i] = INFINITY;
}

/* The body is traced once for all the gear, which is most of the time that a dress saves. */
static void light_fragments(gmm_dressing *job, bool body_casts) {
    size_t count = job->lit_count = job->fragments.count, rows = rays_of(job);
    job->surfaces = GMM_NEW(gmm_surface, count);
    job->points = GMM_NEW(gmm_vec3, 2 * count);
    job->faces = job->points + count;
    job->ambient = GMM_NEW(float, (2 + rows) * count);
    job->sunlit = job->ambient + count;
    job->ray_hits = job->sunlit + count;
    for (size_t i = 0; i < count; i++) {
        const gmm_fragment *at = &job->fragments.items[i];
        const gmm_samples *own = &job->gear[at->gear].samples, *body = &job->gear[0].samples;
        bool wins =
            gmm_sample_wins(gmm_samples_at(own, at->x, at->y), gmm_samples_at(body, at->x, at->y));
        job->surfaces[i] = gmm_samples_surface(wins ? own : body, at->x, at->y, job->axes.eye);
        job->points[i] = job->surfaces[i].position;
        job->faces[i] = job->surfaces[i].face;
    }
    forget_hits(job, rows);
    gmm_trace_fragments(job, &job->gear[0].model, 0, count, true, job->ambient, job->sunlit);
    if (!body_casts)
        forget_hits(job, 1);
    for (const gmm_worn *worn = job->gear + 1; worn < job->gear + job->desc->count; worn++)
        gmm_trace_fragments(job, &worn->model, worn->first, worn->count, true,
                            job->ambient + worn->first, job->sunlit + worn->first);
}

/* The first sprite is whole, so that no seam opens when a game scales it. But a soft pixel can be
   drawn only once. */
static bool is_in_sprite(const gmm_fragment *at, int number) {
    return at->number == number || (!number && at->alpha == 255);
}

static bool add_sprite(gmm_dressing *job, gmm_sprite_info layers, int gear, int number) {
    const gmm_worn *worn = &job->gear[gear];
    const gmm_fragment *all = job->fragments.items;
    gmm_rect area = {0};
    for (size_t i = worn->first; i < worn->first + worn->count; i++)
        if (is_in_sprite(&all[i], number))
            area = gmm_rect_with(area, all[i].x, all[i].y);
    gmm_piece piece = {.info = {GMM_PIECE_SPRITE, gear, number, .order = worn->orders[number],
                                .blank = !area.width}};
    if (!gmm_texels_create(&piece.sprite, layers, area, job->err))
        return false;
    for (size_t i = worn->first; i < worn->first + worn->count; i++) {
        if (is_in_sprite(&all[i], number)) {
            gmm_texel texel = gmm_fragment_texel(job, i, 0);
            gmm_texel_write(&piece.sprite, all[i].x, all[i].y, &texel, &job->desc->look,
                            &job->axes);
        }
    }
    GMM_PUSH(*job->out, piece);
    return true;
}

static bool add_stamp(gmm_dressing *job, int gear) {
    gmm_model model = job->gear[gear].model;
    gmm_triangle *triangles = GMM_NEW(gmm_triangle, model.triangle_count);
    gmm_keep_casters(triangles, &model);
    gmm_piece piece = {.info = {GMM_PIECE_STAMP, .gear = gear}};
    bool ok = !model.triangle_count || gmm_bake_stamp(&piece.sprite, &model, job->pool, job->err);
    if (ok && model.triangle_count)
        GMM_PUSH(*job->out, piece);
    free(triangles);
    return ok;
}

/* Gear that is wholly hidden still gets a sprite, so that its animations have every frame. */
static bool add_sprites(gmm_dressing *job, gmm_sprite_info layers, int gear) {
    bool ok = true;
    for (int number = 0; ok && number < GMM_MAX(job->gear[gear].sprite_count, 1); number++)
        ok = add_sprite(job, layers, gear, number);
    return ok && (!job->desc->stamp || add_stamp(job, gear));
}

static bool dress_body(gmm_dressing *job, gmm_sprite_info layers) {
    const gmm_dress_desc *desc = job->desc;
    for (int gear = 0; gear < desc->count; gear++)
        if (!desc->gear[gear].turns && !find_fragments(job, gear, gmm_add_fragments))
            return false;
    light_fragments(job, true);
    for (int gear = 0; gear < desc->count; gear++)
        if (desc->gear[gear].turns && !find_fragments(job, gear, gmm_add_turret_fragments))
            return false;
    gmm_order_gear(job);
    for (int gear = 0; gear < desc->count; gear++) {
        const gmm_worn *worn = &job->gear[gear];
        if (desc->gear[gear].turns)
            GMM_PUSH(*job->out,
                     (gmm_piece){.info = {GMM_PIECE_TURRET, gear, .order = worn->orders[0],
                                          .blank = !worn->count}});
        else if (!add_sprites(job, layers, gear))
            return false;
    }
    return (desc->shade == GMM_SHADE_NONE || gmm_add_shades(job)) &&
           (!desc->shadow || gmm_add_shadows(job));
}

static bool dress_turret(gmm_dressing *job, gmm_sprite_info layers, int gear) {
    if (!find_fragments(job, gear, gmm_add_fragments))
        return false;
    light_fragments(job, false);
    return add_sprites(job, layers, gear);
}

bool gmm_dress(gmm_pieces *out, const gmm_model *model, const gmm_dress_desc *desc, gmm_pool *pool,
               gmm_error *err) {
    gmm_dressing job = {desc,
                        pool,
                        err,
                        out,
                        gmm_view_axes_of(&desc->look.camera),
                        .gear = GMM_NEW(gmm_worn, desc->count)};
    gmm_vec3 mount = desc->turret ? desc->gear[desc->turret].mount : (gmm_vec3){0};
    job.shift = vec3(-mount.x, -mount.y, 0);
    gmm_triangle *triangles = share_out(&job, model);
    gmm_sprite_info layers = gmm_texels_describe(model);
    bool ok = desc->turret ? dress_turret(&job, layers, desc->turret) : dress_body(&job, layers);
    for (int gear = 0; gear < desc->count; gear++)
        gmm_samples_free(&job.gear[gear].samples);
    free(triangles);
    free(job.ambient);
    free(job.points);
    free(job.surfaces);
    free(job.fragments.items);
    free(job.gear);
    return ok;
}
