/* The two pictures of a model on the ground: its shadow and its stamp. */
#include "raster/bake.h"
#include "raster/scan.h"

static const gmm_vec2 CENTRE = {0.5F, 0.5F};

static bool create_for(gmm_sprite *out, const gmm_scan *scan, gmm_layer_kind kind, gmm_error *err) {
    gmm_sprite_info info = {
        .has_pivot = true, .pivot_x = (float)-scan->area.x, .pivot_y = (float)-scan->area.y};
    gmm_sprite_add_layer(&info, "color", kind);
    return gmm_sprite_create_like(out, &info, scan->area.width, scan->area.height, err);
}

static size_t scan_index(const gmm_scan *scan, int pixel) {
    return (size_t)(pixel / scan->area.width) * scan->stride + pixel % scan->area.width;
}

void gmm_keep_casters(gmm_triangle *triangles, gmm_model *model) {
    size_t kept = 0;
    for (size_t i = 0; i < model->triangle_count; i++)
        if (!model->triangles[i].holdout && !gmm_material_of(model, i)->shadowless)
            triangles[kept++] = model->triangles[i];
    model->triangles = triangles;
    model->triangle_count = kept;
}

bool gmm_bake_shadow(gmm_sprite *out, const gmm_model *model, const gmm_bake_desc *desc,
                     gmm_pool *pool, gmm_error *err) {
    gmm_vec2 right = desc->camera.right, down = desc->camera.down;
    gmm_vec2 slide = gmm_shadow_slide(desc->lights.lamps[GMM_SUN].toward);
    gmm_projection projection = {{right.x, right.y, right.x * slide.x + right.y * slide.y},
                                 {down.x, down.y, down.x * slide.x + down.y * slide.y},
                                 {0, 0, 1}};
    gmm_scan scan;
    if (!gmm_scan_create(&scan, model, &projection, err))
        return false;
    gmm_scan_run(&scan, CENTRE, pool);
    bool ok = create_for(out, &scan, GMM_LAYER_COLOR, err);
    for (int i = 0; ok && i < scan.area.width * scan.area.height; i++)
        if (scan.nearness[scan_index(&scan, i)] > 1e-3F)
            out->pixels[i] = GMM_SHADOW_COLOR;
    gmm_scan_free(&scan);
    return ok;
}

bool gmm_bake_stamp(gmm_sprite *out, const gmm_model *model, gmm_pool *pool, gmm_error *err) {
    gmm_projection projection = {{GMM_STAMP_TEXELS, 0, 0}, {0, GMM_STAMP_TEXELS, 0}, {0, 0, 1}};
    gmm_scan scan;
    if (!gmm_scan_create(&scan, model, &projection, err))
        return false;
    if (!create_for(out, &scan, GMM_LAYER_ID, err)) {
        gmm_scan_free(&scan);
        return false;
    }
    gmm_bake_set_heights(&out->info, model);
    float z0 = out->info.z0, range = out->info.z1 - z0;
    int area = scan.area.width * scan.area.height;

    gmm_scan_run(&scan, CENTRE, pool);
    for (int i = 0; i < area; i++)
        if (scan.triangles[scan_index(&scan, i)] >= 0)
            out->pixels[i] = (gmm_pixel){
                .r = gmm_byte((scan.nearness[scan_index(&scan, i)] - z0) / range), .a = 255};
    for (size_t i = 0; i < scan.count * 3; i++) /* again from below */
        scan.corners[i].z = -scan.corners[i].z;
    gmm_scan_run(&scan, CENTRE, pool);
    for (int i = 0; i < area; i++)
        if (out->pixels[i].a)
            out->pixels[i].g = gmm_byte((-scan.nearness[scan_index(&scan, i)] - z0) / range);
    gmm_scan_free(&scan);
    return true;
}
