#include "mesh/blobs.h"

#include "core/maths.h"

static gmm_vec3 transposed(const gmm_transform *t, gmm_vec3 v) {
    return vec3(vec3_dot(t->x_axis, v), vec3_dot(t->y_axis, v), vec3_dot(t->z_axis, v));
}

static gmm_transform inverse(const gmm_transform *t) {
    gmm_transform rows = gmm_transform_cofactors(t);
    float scale = 1 / vec3_dot(t->x_axis, rows.x_axis);
    return (gmm_transform){
        transposed(&rows, vec3(scale, 0, 0)), transposed(&rows, vec3(0, scale, 0)),
        transposed(&rows, vec3(0, 0, scale)), transposed(&rows, vec3_scale(t->origin, -scale))};
}

static gmm_bounds ball_bounds(const gmm_transform *place, gmm_vec3 centre, float radius) {
    gmm_vec3 reach = {vec3_length(transposed(place, vec3(radius, 0, 0))),
                      vec3_length(transposed(place, vec3(0, radius, 0))),
                      vec3_length(transposed(place, vec3(0, 0, radius)))};
    centre = gmm_transform_point(place, centre);
    return (gmm_bounds){vec3_sub(centre, reach), vec3_add(centre, reach)};
}

/* across is carried along a path, so that its pattern does not twist. */
static gmm_ready_blob prepare(gmm_blob blob, gmm_vec3 *across) {
    float length = vec3_length(vec3_sub(blob.to, blob.from));
    if (length <= fabsf(blob.from_radius - blob.to_radius)) { /* one ball holds the other */
        blob.from = blob.to = blob.from_radius > blob.to_radius ? blob.from : blob.to;
        blob.from_radius = blob.to_radius = GMM_MAX(blob.from_radius, blob.to_radius);
        length = 0;
    }
    gmm_vec3 up = length > 0 ? vec3_unit(vec3_sub(blob.to, blob.from)) : vec3(0, 0, 1);
    *across = vec3_step(*across, up, -vec3_dot(*across, up));
    *across = blob.continues && vec3_length(*across) > 0.01F ? vec3_unit(*across) : vec3_across(up);
    gmm_transform own = gmm_transform_chain(
        &blob.place, &(gmm_transform){*across, vec3_cross(up, *across), up, blob.from});
    float slope = length > 0 ? (blob.from_radius - blob.to_radius) / length : 0;
    float radius = GMM_MAX(blob.from_radius, blob.to_radius);
    gmm_vec3 stretch = {vec3_length(own.x_axis), vec3_length(own.y_axis), vec3_length(own.z_axis)};
    float least = fminf(vec3_length(blob.place.x_axis),
                        fminf(vec3_length(blob.place.y_axis), vec3_length(blob.place.z_axis)));
    blob.blend = fminf(blob.blend, 4 * radius * least); /* or it would drown in its own fillet */
    return (gmm_ready_blob){
        blob,
        inverse(&own),
        length,
        {sqrtf(fmaxf(1 - slope * slope, 0)), slope},
        least,
        radius * least,
        {(float)GMM_PI * radius * (stretch.x + stretch.y), stretch.z},
        .first_v = own.origin.z,
        .bounds = gmm_bounds_join(ball_bounds(&blob.place, blob.from, blob.from_radius),
                                  ball_bounds(&blob.place, blob.to, blob.to_radius))};
}

gmm_ready_blob *gmm_blobs_prepare(const gmm_blob *blobs, size_t count) {
    gmm_ready_blob *ready = GMM_NEW(gmm_ready_blob, count);
    gmm_vec3 across = {0};
    for (size_t i = 0; i < count; i++) {
        ready[i] = prepare(blobs[i], &across);
        ready[i].path = (uint32_t)i;
        if (i && blobs[i].continues) {
            const gmm_ready_blob *last = &ready[i - 1];
            ready[i].path = last->path;
            ready[i].uv_scale.x = last->uv_scale.x;
            ready[i].first_v = last->first_v + last->length * last->uv_scale.y;
        }
    }
    return ready;
}

/* A point in a blob's own space, and the height of the centre of the ball that is nearest it. */
typedef struct {
    gmm_vec3 at;
    float out, centre;
} own_point;

static inline own_point locate(const gmm_ready_blob *blob, gmm_vec3 point) {
    gmm_vec3 at = gmm_transform_point(&blob->to_own, point);
    float out = sqrtf(at.x * at.x + at.y * at.y);
    float centre = at.z - out * blob->side.y / (blob->side.x + 1e-9F);
    return (own_point){at, out, GMM_CLAMP(centre, 0, blob->length)};
}

static float radius_at(const gmm_ready_blob *blob, float centre) {
    return blob->given.from_radius - blob->side.y * centre;
}

gmm_distance gmm_blob_distance(const gmm_ready_blob *blob, gmm_vec3 point) {
    own_point p = locate(blob, point);
    gmm_vec3 away = {p.at.x, p.at.y, p.at.z - p.centre};
    float length = vec3_length(away);
    gmm_vec3 slope = transposed(&blob->to_own, length > 1e-12F ? away : vec3(1, 0, 0));
    float per_slope = 1 / vec3_length(slope);
    /* Exact unless it is stretched, and then still so near the surface. */
    return (gmm_distance){(length - radius_at(blob, p.centre)) * (length > 1e-12F ? length : 1) *
                              per_slope,
                          vec3_scale(slope, per_slope)};
}

float gmm_blob_least_distance(const gmm_ready_blob *blob, gmm_vec3 point) {
    own_point p = locate(blob, point);
    return (vec3_length(vec3(p.out, 0, p.at.z - p.centre)) - radius_at(blob, p.centre)) *
           blob->least_stretch;
}

float gmm_blob_radius_near(const gmm_ready_blob *blob, gmm_vec3 point) {
    return radius_at(blob, locate(blob, point).centre) * blob->least_stretch;
}

gmm_vec2 gmm_blob_uv(const gmm_ready_blob *blob, gmm_vec3 point) {
    own_point p = locate(blob, point);
    double latitude = gmm_atan2(p.at.z - p.centre, p.out);
    return (gmm_vec2){(float)(0.5 - gmm_atan2(p.at.y, p.at.x) / (2 * GMM_PI)),
                      blob->first_v + (p.centre + radius_at(blob, p.centre) * (float)latitude) *
                                          blob->uv_scale.y};
}

/* A smooth minimum that fades where the surfaces run the same way, so that limbs laid end to end
   do not swell at the joint (after Gourmel and others, "A gradient-based implicit blend", 2013). */
static gmm_distance melt(gmm_distance a, gmm_distance b, float blend) {
    gmm_distance near = a.distance <= b.distance ? a : b, far = a.distance <= b.distance ? b : a;
    if (!(far.distance - near.distance < blend))
        return near;
    float apart = (1 - vec3_dot(a.normal, b.normal)) / 2;
    float reach = blend * apart * (2 - apart);
    float overlap = reach - (far.distance - near.distance);
    if (overlap <= 0)
        return near;
    float share = overlap / reach;
    return (gmm_distance){near.distance - overlap * share / 4,
                          vec3_unit(vec3_mix(near.normal, far.normal, share / 2))};
}

static gmm_distance inside_out(gmm_distance d) {
    return (gmm_distance){-d.distance, vec3_scale(d.normal, -1)};
}

gmm_distance gmm_field_distance(const gmm_blob_field *field, gmm_vec3 point) {
    gmm_distance all = {1e9F, {0, 0, 1}};
    for (size_t i = 0; i < field->count;) {
        const gmm_ready_blob *first = &field->blobs[field->chosen[i++]];
        if (first->given.mode == GMM_BLOB_PAINT)
            continue;
        gmm_distance path = gmm_blob_distance(first, point);
        for (; i < field->count && field->blobs[field->chosen[i]].path == first->path; i++)
            path = melt(path, gmm_blob_distance(&field->blobs[field->chosen[i]], point),
                        GMM_MIN(first->given.blend, field->blobs[field->chosen[i]].thickness));
        all = first->given.mode == GMM_BLOB_ADD
                  ? melt(all, path, first->given.blend)
                  : inside_out(melt(inside_out(all), path, first->given.blend));
    }
    return all;
}

gmm_blob_owner gmm_field_owner(const gmm_blob_field *field, gmm_vec3 point) {
    gmm_blob_owner owner = {0, field->blobs->given.material};
    float nearest = INFINITY;
    for (const uint16_t *i = field->chosen; i < field->chosen + field->count; i++) {
        const gmm_blob *blob = &field->blobs[*i].given;
        float distance = gmm_blob_distance(&field->blobs[*i], point).distance;
        if (blob->mode == GMM_BLOB_ADD && distance < nearest) {
            owner = (gmm_blob_owner){*i, blob->material};
            nearest = distance;
        } else if (blob->mode == GMM_BLOB_CARVE && -distance > nearest) {
            owner.blob = *i;
            owner.material =
                blob->material == GMM_MATERIAL_OF_CUT ? owner.material : blob->material;
            nearest = -distance;
        } else if (blob->mode == GMM_BLOB_PAINT && distance < 0) {
            owner.material = blob->material;
        }
    }
    return owner;
}
