#include "raster/samples.h"

enum { ALPHA_SAMPLES = 16 };

static int places(const gmm_bake_desc *desc) {
    return desc->antialias ? ALPHA_SAMPLES + 1 : 1;
}

/* The centre comes first, so only a pixel that it misses takes its surface from another place. */
static gmm_vec2 place_in_pixel(int place) {
    static const float INSIDE_OUT[] = {0.375F, 0.625F, 0.125F, 0.875F};
    return place ? (gmm_vec2){INSIDE_OUT[(place - 1) % 4], INSIDE_OUT[(place - 1) / 4]}
                 : (gmm_vec2){0.5F, 0.5F};
}

static void take_place(gmm_samples *samples, int place, gmm_pool *pool) {
    const gmm_scan *scan = &samples->scan;
    gmm_scan_run(&samples->scan, place_in_pixel(place), pool);
    for (int row = 0; row < scan->area.height; row++) {
        for (int column = 0; column < scan->area.width; column++) {
            size_t from = (size_t)row * scan->stride + column;
            int32_t index = scan->triangles[from];
            if (index < 0 || scan->model->triangles[index].holdout)
                continue;
            gmm_sample *to = &samples->items[(size_t)row * scan->area.width + column];
            if (!to->hits)
                *to = (gmm_sample){index, scan->model->triangles[index].part, scan->nearness[from],
                                   0};
            to->hits |= 1U << place;
        }
    }
}

bool gmm_samples_take(gmm_samples *samples, const gmm_model *model, const gmm_bake_desc *desc,
                      gmm_pool *pool, gmm_error *err) {
    gmm_scan *scan = &samples->scan;
    if (!gmm_scan_through(scan, model, &desc->camera, err))
        return false;
    samples->items = GMM_NEW(gmm_sample, (size_t)scan->area.width * scan->area.height);
    for (int place = 0; place < places(desc); place++)
        take_place(samples, place, pool);
    return true;
}

void gmm_samples_free(gmm_samples *samples) {
    free(samples->items);
    gmm_scan_free(&samples->scan);
}

gmm_surface gmm_samples_surface(const gmm_samples *samples, int x, int y, gmm_vec3 eye) {
    const gmm_scan *scan = &samples->scan;
    gmm_sample sample = gmm_samples_at(samples, x, y);
    gmm_vec2 place = place_in_pixel(__builtin_ctz(sample.hits));
    place = (gmm_vec2){(float)(x - scan->area.x) + place.x, (float)(y - scan->area.y) + place.y};
    return gmm_surface_at(scan->model, &scan->model->triangles[sample.triangle],
                          gmm_weights_at(scan->corners + 3 * (size_t)sample.triangle, place), eye);
}

uint8_t gmm_sample_alpha(gmm_sample sample, const gmm_bake_desc *desc) {
    return desc->antialias ? (uint8_t)(__builtin_popcount(sample.hits) * 255 / places(desc))
                           : (uint8_t)(sample.hits * 255);
}

bool gmm_sample_wins(gmm_sample a, gmm_sample b) {
    if (!a.hits || !b.hits)
        return a.hits;
    int a_place = __builtin_ctz(a.hits), b_place = __builtin_ctz(b.hits);
    if (a_place != b_place)
        return a_place < b_place;
    return fabsf(a.nearness - b.nearness) > GMM_SAME_PLANE ? a.nearness > b.nearness
                                                           : a.part >= b.part;
}

static gmm_sample shown(const gmm_samples *const *models, int count, int x, int y) {
    gmm_sample best = gmm_samples_at(models[0], x, y);
    for (int i = 1; i < count; i++) {
        gmm_sample other = gmm_samples_at(models[i], x, y);
        best = gmm_sample_wins(other, best) ? other : best;
    }
    return best;
}

float gmm_outline_tone(const gmm_samples *const *models, int count, int x, int y,
                       const gmm_bake_desc *desc) {
    static const int NEIGHBOURS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    if (desc->outline <= 0)
        return 1;
    gmm_sample here = shown(models, count, x, y);
    float strength = 0;
    for (int i = 0; i < 4; i++) {
        gmm_sample other = shown(models, count, x + NEIGHBOURS[i][0], y + NEIGHBOURS[i][1]);
        if (!other.hits)
            return 1 - desc->outline;
        if (gmm_sample_overhangs(other, here))
            strength = 0.5F;
    }
    return 1 - desc->outline * strength;
}
