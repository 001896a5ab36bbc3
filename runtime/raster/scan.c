#include "raster/scan.h"

enum { BAND_ROWS = 64 };

bool gmm_scan_create(gmm_scan *scan, const gmm_model *model, const gmm_projection *projection,
                     gmm_error *err) {
    size_t count = model->triangle_count;
    gmm_vec3 *corners = GMM_NEW(gmm_vec3, count * 3);
    gmm_vec3 low = vec3(INFINITY, INFINITY, 0), high = vec3(-INFINITY, -INFINITY, 0);
    for (size_t i = 0; i < count * 3; i++) {
        gmm_vec3 p = model->triangles[i / 3].corners[i % 3].position;
        corners[i] = vec3(vec3_dot(p, projection->x), vec3_dot(p, projection->y),
                          vec3_dot(p, projection->nearness));
        low = vec3_min(low, corners[i]);
        high = vec3_max(high, corners[i]);
    }
    low = vec3(floorf(low.x), floorf(low.y), 0);
    float width = GMM_MAX(ceilf(high.x) - low.x, 1), height = GMM_MAX(ceilf(high.y) - low.y, 1);
    if (!(width <= GMM_SCAN_MAX_SIDE && height <= GMM_SCAN_MAX_SIDE && vec3_length(low) < 1e6F)) {
        free(corners);
        return gmm_fail(
            err,
            "the sprite would be %.0fx%.0f pixels, %.0f from its pivot; the limit is %d a side",
            width, height, vec3_length(low), GMM_SCAN_MAX_SIDE);
    }
    for (size_t i = 0; i < count * 3; i++)
        corners[i] = vec3_sub(corners[i], low);
    int stride = ((int)width + 7) & ~7;
    size_t size = (size_t)stride * (size_t)height;
    *scan = (gmm_scan){{(int)low.x, (int)low.y, (int)width, (int)height},
                       stride,
                       count,
                       corners,
                       GMM_NEW(int32_t, size),
                       GMM_NEW(float, size),
                       .model = model};
    return true;
}

bool gmm_scan_through(gmm_scan *scan, const gmm_model *model, const gmm_camera *camera,
                      gmm_error *err) {
    gmm_projection projection = {gmm_camera_x(camera), gmm_camera_y(camera),
                                 gmm_camera_eye(camera)};
    bool ok = gmm_scan_create(scan, model, &projection, err);
    scan->culls = true;
    return ok;
}

void gmm_scan_free(gmm_scan *scan) {
    free(scan->corners);
    free(scan->triangles);
    free(scan->nearness);
}

void gmm_scan_band(const gmm_scan *scan, gmm_vec2 sample, int top, int bottom) {
    /* Models are made of round numbers, so their edges run exactly through samples, where rounding
       would pick a side pixel by pixel. A nudge settles the whole edge one way. */
    GMM_SIMD_CALL(gmm_scan_rows)
    (scan, (gmm_vec2){sample.x + 0.00037F, sample.y + 0.00059F}, top, bottom);
}

typedef struct {
    const gmm_scan *scan;
    gmm_vec2 sample;
} pass;

static void scan_band(void *context, size_t band) {
    const pass *job = context;
    int top = (int)band * BAND_ROWS;
    gmm_scan_band(job->scan, job->sample, top, GMM_MIN(top + BAND_ROWS, job->scan->area.height));
}

void gmm_scan_run(gmm_scan *scan, gmm_vec2 sample, gmm_pool *pool) {
    gmm_pool_for(pool, (scan->area.height + BAND_ROWS - 1) / BAND_ROWS, scan_band,
                 &(pass){scan, sample});
}
