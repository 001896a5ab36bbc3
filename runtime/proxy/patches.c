#include <math.h>

#include "proxy/proxy.h"

static const double FLAT = 0.08; /* tiles by which a pixel's height may miss its patch's plane */
static const double GAP = 0.3;   /* and in a small patch, past which it holds two things */

typedef struct {
    gmm_image heights, normals;
    double z0, z_step;
    int least;
    gmm_buffer *patches;
} cutting;

typedef struct {
    int left, top, right, bottom; /* the last two are excluded */
} region;

static bool height_at(const cutting *job, int x, int y, double *z) {
    gmm_pixel p = job->heights.pixels[(size_t)y * job->heights.width + x];
    *z = job->z0 + job->z_step * (p.r << 8 | p.g);
    return p.a >= 128;
}

static region covered_part(const cutting *job, region r) {
    region part = {r.right, r.bottom, r.left, r.top};
    double z;
    for (int y = r.top; y < r.bottom; y++)
        for (int x = r.left; x < r.right; x++)
            if (height_at(job, x, y, &z))
                part = (region){GMM_MIN(part.left, x), GMM_MIN(part.top, y),
                                GMM_MAX(part.right, x + 1), y + 1};
    return part;
}

/* Least squares, a little damped so that a line of pixels has a plane too. */
static gmm_proxy_patch fit(const cutting *job, region r) {
    double n = 0, su = 0, sv = 0, sz = 0, uu = 0, uv = 0, vv = 0, uz = 0, vz = 0, sums[4] = {0}, z;
    for (int y = r.top; y < r.bottom; y++)
        for (int x = r.left; x < r.right; x++) {
            if (!height_at(job, x, y, &z))
                continue;
            double u = x + 0.5 - (r.left + r.right) / 2.0, v = y + 0.5 - (r.top + r.bottom) / 2.0;
            n++, su += u, sv += v, sz += z;
            uu += u * u, uv += u * v, vv += v * v, uz += u * z, vz += v * z;
            size_t at = (size_t)y * job->heights.width + x;
            gmm_pixel normal = job->normals.pixels[at];
            sums[0] += normal.r / 127.5 - 1, sums[1] += normal.g / 127.5 - 1;
            sums[2] += normal.b / 127.5 - 1, sums[3] += job->heights.pixels[at].b / 255.0;
        }
    uu += 0.01 - su * su / n, uv -= su * sv / n, vv += 0.01 - sv * sv / n;
    uz -= su * sz / n, vz -= sv * sz / n;
    double area = uu * vv - uv * uv;
    double across = (uz * vv - vz * uv) / area, down = (vz * uu - uz * uv) / area;
    return (gmm_proxy_patch){
        .x = (float)r.left,
        .y = (float)r.top,
        .width = (float)(r.right - r.left),
        .height = (float)(r.bottom - r.top),
        .z = (float)((sz - across * su - down * sv) / n),
        .z_across = (float)across,
        .z_down = (float)down,
        .normal = {(float)(sums[0] / n), (float)(sums[1] / n), (float)(sums[2] / n)},
        .translucency = (float)(sums[3] / n),
    };
}

static bool is_flat(const cutting *job, region r, const gmm_proxy_patch *patch, double slack) {
    double z;
    for (int y = r.top; y < r.bottom; y++)
        for (int x = r.left; x < r.right; x++) {
            double u = x + 0.5 - (r.left + r.right) / 2.0, v = y + 0.5 - (r.top + r.bottom) / 2.0;
            if (height_at(job, x, y, &z) &&
                fabs(patch->z + patch->z_across * u + patch->z_down * v - z) > slack)
                return false;
        }
    return true;
}

static void cut(const cutting *job, region whole) {
    region r = covered_part(job, whole);
    int width = r.right - r.left, height = r.bottom - r.top;
    if (width <= 0 || height <= 0)
        return;
    gmm_proxy_patch patch = fit(job, r);
    int side = GMM_MAX(width, height);
    if (side <= (job->least + 2) / 3 + (job->least > 1) ||
        is_flat(job, r, &patch, side <= job->least ? GAP : FLAT)) {
        gmm_buffer_add(job->patches, &patch, sizeof patch);
        return;
    }
    region first = r, second = r;
    if (width > height)
        first.right = second.left = r.left + width / 2;
    else
        first.bottom = second.top = r.top + height / 2;
    cut(job, first);
    cut(job, second);
}

bool gmm_proxy_patches(gmm_buffer *patches, const gmm_sprite *sprite, int least, gmm_error *err) {
    const gmm_sprite_info *info = &sprite->info;
    int heights = gmm_sprite_find_layer(info, "height");
    int normals = gmm_sprite_find_layer(info, "normal");
    if (heights < 0 || normals < 0)
        return gmm_fail(err, "the sprite is not baked: it has no heights and normals");
    cutting job = {gmm_sprite_layer(sprite, heights),
                   gmm_sprite_layer(sprite, normals),
                   info->z0,
                   (info->z1 - info->z0) / 65535.0,
                   least,
                   patches};
    size_t before = patches->size;
    do {
        patches->size = before;
        cut(&job, (region){0, 0, info->width, info->height});
        job.least += (job.least + 1) / 2;
    } while (patches->size - before > GMM_MOST_PATCHES * sizeof(gmm_proxy_patch));
    return true;
}
