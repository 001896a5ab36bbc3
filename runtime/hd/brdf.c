#include "hd/brdf.h"

#include "core/maths.h"

enum { TABLE_SAMPLES = 64 };
static const float LEAST_COSINE = 0.02F;

gmm_vec2 gmm_disc_point(int index, int count) {
    double radius = sqrt((index + 0.5) / count), sine, cosine;
    gmm_sincos_degrees(index * GMM_SILVER_TURN, &sine, &cosine);
    return (gmm_vec2){(float)(radius * cosine), (float)(radius * sine)};
}

/* Smith's masking, over twice the cosine. */
static float unmasked(float cosine, float alpha2) {
    return 1 / (cosine + sqrtf(alpha2 + (1 - alpha2) * cosine * cosine));
}

static float fifth_power(float x) {
    return x * x * x * x * x;
}

static float burley(float to_light, float to_eye, float between, float roughness) {
    float light = fifth_power(1 - to_light), eye = fifth_power(1 - to_eye),
          back = roughness * (1 + between);
    return (1 - 0.5F * light) * (1 - 0.5F * eye) + back * (light + eye + light * eye * (back - 1));
}

/* A normal of the facets that the eye sees, with z up (Dupuy and Benyoub, 2023). */
static gmm_vec3 visible_facet(gmm_vec3 eye, float alpha, gmm_vec2 disc) {
    gmm_vec3 stretched = vec3_unit(vec3(alpha * eye.x, alpha * eye.y, eye.z));
    float cap = 1 + stretched.z, drop = cap * (disc.x * disc.x + disc.y * disc.y),
          spread = sqrtf(GMM_MAX(cap * (2 - drop), 0));
    return vec3_unit(vec3(alpha * (stretched.x + spread * disc.x),
                          alpha * (stretched.y + spread * disc.y), cap - drop));
}

static gmm_vec3 mirrored(gmm_vec3 eye, gmm_vec3 normal) {
    return vec3_sub(vec3_scale(normal, 2 * vec3_dot(eye, normal)), eye);
}

static float weight_of(gmm_vec3 light, float alpha) {
    return light.z > 0 ? 2 * light.z * unmasked(light.z, alpha * alpha) : 0;
}

void gmm_brdf_table_make(gmm_brdf_table *table) {
    gmm_vec2 discs[TABLE_SAMPLES];
    for (int i = 0; i < TABLE_SAMPLES; i++)
        discs[i] = gmm_disc_point(i, TABLE_SAMPLES);
    for (int i = 0; i < GMM_BRDF_STEPS * GMM_BRDF_STEPS; i++) {
        int row = i / GMM_BRDF_STEPS, column = i % GMM_BRDF_STEPS;
        float cosine = GMM_MAX((float)row / (GMM_BRDF_STEPS - 1), LEAST_COSINE),
              roughness = (float)column / (GMM_BRDF_STEPS - 1), alpha = roughness * roughness;
        gmm_vec3 eye = {sqrtf(1 - cosine * cosine), 0, cosine}, sum = {0, 0, 0};
        for (const gmm_vec2 *disc = discs; disc < discs + TABLE_SAMPLES; disc++) {
            gmm_vec3 facet = visible_facet(eye, alpha, *disc);
            float weight = weight_of(mirrored(eye, facet), alpha),
                  white = gmm_fresnel(vec3_dot(eye, facet)),
                  rise = sqrtf(1 - disc->x * disc->x - disc->y * disc->y);
            sum = vec3_add(sum,
                           vec3(weight * (1 - white), weight * white,
                                burley(rise, cosine, disc->x * eye.x + rise * cosine, roughness)));
        }
        table->sums[row][column] = vec3_scale(sum, 1.0F / TABLE_SAMPLES);
    }
}

static gmm_vec3 sums_at(const gmm_brdf_table *table, float cosine, float roughness) {
    float y = (cosine > 0 ? GMM_MIN(cosine, 0.9999F) : 0) * (GMM_BRDF_STEPS - 1),
          x = (roughness > 0 ? GMM_MIN(roughness, 0.9999F) : 0) * (GMM_BRDF_STEPS - 1);
    int row = (int)y, column = (int)x;
    const gmm_vec3 *top = table->sums[row] + column, *bottom = table->sums[row + 1] + column;
    x -= (float)column;
    return vec3_mix(vec3_mix(top[0], top[1], x), vec3_mix(bottom[0], bottom[1], x), y - (float)row);
}

gmm_brdf gmm_brdf_of(const gmm_surface *surface, gmm_vec3 eye, float transmission,
                     const gmm_brdf_table *table) {
    gmm_vec3 normal = surface->normal;
    float cosine = vec3_dot(normal, eye);
    if (vec3_dot(normal, surface->smooth) <
        0.99999F) { /* a bump must not mirror what is under the surface */
        gmm_vec3 way = mirrored(eye, normal);
        float under =
            GMM_MIN(0.9F * vec3_dot(surface->face, eye), 0.01F) - vec3_dot(surface->face, way);
        if (under > 0) {
            normal = vec3_unit(vec3_add(eye, vec3_unit(vec3_step(way, surface->face, under))));
            cosine = vec3_dot(normal, eye);
        }
    }
    if (cosine < LEAST_COSINE) { /* smoothing and bumps can turn it away */
        normal = vec3_unit(vec3_step(normal, eye, LEAST_COSINE - cosine));
        cosine = LEAST_COSINE;
    }
    float glassy = GMM_USUAL_REFLECTANCE * surface->material->reflectance;
    gmm_vec3 sums = sums_at(table, cosine, surface->roughness),
             tint = vec3_mix(vec3(glassy, glassy, glassy), surface->albedo, surface->metal),
             gloss = vec3_step(vec3(sums.y, sums.y, sums.y), tint, sums.x),
             matte = vec3_scale(surface->albedo, (1 - surface->metal) * sums.z);
    matte = vec3_scale(vec3_min(matte, vec3_max(vec3_sub(vec3(1, 1, 1), gloss), vec3(0, 0, 0))),
                       1 - transmission);
    return (gmm_brdf){
        normal,
        eye,
        matte,
        gloss,
        tint,
        surface->roughness,
        1 / sums.z,
        0.3F * surface->material->translucency,
        vec3_scale(surface->smooth, 1 / GMM_MAX(vec3_dot(surface->smooth, normal), 0.01F))};
}

/* The mean of GGX, times pi, over the disc of normals that mirror a lamp. It has the form of the
   view factor from a point to a disc, so it is exact. All three are squared. */
static float facets_over(float alpha2, float aside2, float radius2) {
    float outside = alpha2 + aside2 - radius2,
          root = sqrtf(outside * outside + 4 * alpha2 * radius2);
    return outside > 0 ? 2 * alpha2 / (root * (root + outside))
                       : (root - outside) / (2 * radius2 * root);
}

gmm_vec3 gmm_brdf_under(const gmm_brdf *brdf, gmm_vec3 toward, float size) {
    float to_light = vec3_dot(brdf->normal, toward),
          facing = (to_light + brdf->wrap) / (1 + brdf->wrap);
    if (facing <= 0)
        return vec3(0, 0, 0);
    float to_eye = vec3_dot(brdf->normal, brdf->eye), between = vec3_dot(toward, brdf->eye);
    gmm_vec3 matte = vec3_scale(
        brdf->matte, facing * brdf->matte_scale * gmm_past_bumps(brdf, toward, to_light) *
                         burley(GMM_MAX(to_light, 0), to_eye, between, brdf->roughness));
    if (to_light <= 0)
        return matte;
    float alpha = brdf->roughness * brdf->roughness, alpha2 = GMM_MAX(alpha * alpha, 1e-6F),
          half = sqrtf(GMM_MAX(0.5F + 0.5F * between, 1e-6F)),
          tilt = (to_light + to_eye) / (2 * half),
          shine = facets_over(alpha2, GMM_MAX(1 - tilt * tilt, 0) * (1 - alpha2),
                              size * size / (16 * half) * (1 - alpha2)) *
                  to_light * unmasked(to_light, alpha2) * unmasked(to_eye, alpha2);
    return vec3_step(matte, vec3_mix(brdf->tint, vec3(1, 1, 1), gmm_fresnel(half)), shine);
}

gmm_vec3 gmm_brdf_reflect(const gmm_brdf *brdf, gmm_vec2 disc, float *weight) {
    gmm_vec3 z = brdf->normal, x = vec3_across(z), y = vec3_cross(z, x),
             eye = vec3(vec3_dot(brdf->eye, x), vec3_dot(brdf->eye, y), vec3_dot(brdf->eye, z));
    float alpha = brdf->roughness * brdf->roughness;
    gmm_vec3 light = mirrored(eye, visible_facet(eye, alpha, disc));
    *weight = weight_of(light, alpha);
    return vec3_step(vec3_step(vec3_scale(x, light.x), y, light.y), z, light.z);
}
