/* Gear with facings of its own. One set of its sprites serves every facing of the body, so the body
   is cut and shaded by what holds for most of them. */
#include "core/maths.h"
#include "dress/dressing.h"

int gmm_gear_poses(const gmm_dressing *job, int gear) {
    int turns = job->desc->gear[gear].turns;
    return gmm_shades_by_facing(job, gear) ? turns : GMM_CLAMP(turns, 1, GMM_JUDGED_POSES);
}

/* A game draws the turret a whole number of pixels from the body's pivot. */
static gmm_vec3 to_whole_pixel(gmm_vec3 mount, const gmm_camera *camera) {
    const gmm_vec3 axes[] = {gmm_camera_x(camera), gmm_camera_y(camera)};
    gmm_vec3 moved = mount;
    for (int i = 0; i < 2; i++) {
        float pixels = vec3_dot(vec3(mount.x, mount.y, 0), axes[i]);
        moved = vec3_step(moved, axes[i],
                          (floorf(pixels + 0.5F) - pixels) / vec3_dot(axes[i], axes[i]));
    }
    return moved;
}

static gmm_model copy_of(gmm_model model) {
    model.triangles = gmm_copy(model.triangles, model.triangle_count * sizeof(gmm_triangle));
    return model;
}

/* A copy of some gear, turned about a turret's mount until it faces this way. */
static gmm_model turned(const gmm_dressing *job, int gear, int turret, double degrees) {
    gmm_vec3 mount = vec3_add(job->desc->gear[turret].mount, job->shift);
    gmm_model model = copy_of(job->gear[gear].model);
    double sine, cosine;
    gmm_sincos_degrees(degrees - job->desc->degrees, &sine, &cosine);
    gmm_transform turn = {vec3((float)cosine, (float)sine, 0), vec3((float)-sine, (float)cosine, 0),
                          vec3(0, 0, 1), .origin = {0}};
    turn.origin = vec3_sub(to_whole_pixel(mount, &job->desc->look.camera),
                           gmm_transform_direction(&turn, mount));
    gmm_triangles_transform((gmm_triangle *)model.triangles, model.triangle_count, &turn);
    return model;
}

gmm_model gmm_gear_pose(const gmm_dressing *job, int gear, int pose, int poses) {
    int turns = job->desc->gear[gear].turns, facing = pose * turns / poses;
    return turns ? turned(job, gear, gear, 360.0 * facing / turns) : copy_of(job->gear[gear].model);
}

/* Takes the model. Only the samples themselves may be used afterwards, not their surfaces. */
static bool sample_once(gmm_samples *samples, const gmm_dressing *job, gmm_model model) {
    gmm_bake_desc look = job->desc->look;
    look.antialias = false;
    bool ok = gmm_samples_take(samples, &model, &look, job->pool, job->err);
    free((void *)model.triangles);
    return ok;
}

static void clear_hidden(const gmm_samples *turret, const gmm_samples *bodies, int count) {
    gmm_rect area = turret->scan.area;
    gmm_sample *own = turret->items;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++, own++) {
            bool hidden = true;
            for (int i = 0; hidden && i < count; i++) {
                gmm_sample body = gmm_samples_at(&bodies[i], x, y);
                hidden = body.hits && body.nearness > own->nearness + GMM_SAME_PLANE;
            }
            own->hits = hidden ? 0 : own->hits;
        }
    }
}

bool gmm_clear_sunken(const gmm_dressing *job, int gear, const gmm_samples *facings, int count) {
    enum { WAYS = 4 };
    gmm_samples bodies[WAYS] = {0};
    bool ok = true;
    for (int i = 0; ok && job->gear[0].model.triangle_count && i < WAYS; i++)
        ok = sample_once(&bodies[i], job, turned(job, 0, gear, 360.0 * i / WAYS));
    for (int i = 0; ok && i < count; i++)
        clear_hidden(&facings[i], bodies, WAYS);
    for (int i = 0; i < WAYS; i++)
        gmm_samples_free(&bodies[i]);
    return ok;
}

void gmm_sort_floats(float *values, int count) {
    for (int i = 1; i < count; i++) {
        float value = values[i];
        int to = i;
        for (; to && values[to - 1] > value; to--)
            values[to] = values[to - 1];
        values[to] = value;
    }
}

static void add_medians(gmm_dressing *job, int gear, const gmm_samples *facings, int count) {
    float *nearness = GMM_NEW(float, count);
    gmm_rect area = {0};
    for (int i = 0; i < count; i++)
        area = gmm_rect_joined(area, facings[i].scan.area);
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            int found = 0;
            for (int i = 0; i < count; i++) {
                gmm_sample sample = gmm_samples_at(&facings[i], x, y);
                if (sample.hits)
                    nearness[found++] = sample.nearness;
            }
            gmm_sort_floats(nearness, found);
            if (found)
                GMM_PUSH(job->fragments,
                         (gmm_fragment){x, y, nearness[found / 2], (uint8_t)gear, 255, 0});
        }
    }
    free(nearness);
}

bool gmm_add_turret_fragments(gmm_dressing *job, int gear) {
    enum { MOST_FACINGS = 32 };
    gmm_samples facings[MOST_FACINGS] = {0};
    int count = GMM_MIN(job->desc->gear[gear].turns, MOST_FACINGS);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = sample_once(&facings[i], job, gmm_gear_pose(job, gear, i, count));
    ok = ok && gmm_clear_sunken(job, gear, facings, count);
    if (ok)
        add_medians(job, gear, facings, count);
    for (int i = 0; i < count; i++)
        gmm_samples_free(&facings[i]);
    return ok;
}
