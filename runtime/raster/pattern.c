#include "raster/pattern.h"

#include "core/memory.h"
#include "core/noise.h"
#include "mesh/mesh.h"
#include "raster/texture.h"

/* A fine joint is thinner than a pixel of small art, so it must be darker to read as well. */
static const float FINE_JOINT = 1.6F;

static float centred_noise(int x, int y, uint32_t seed) {
    return 2 * gmm_lattice_noise(x, y, seed) - 1;
}

/* How far one pixel reaches along a direction in uv. A band this wide is an unbroken, thin line. */
static float pixel_reach(gmm_footprint at, float u, float v) {
    float across = fabsf(at.per_x.x * u + at.per_x.y * v),
          down = fabsf(at.per_y.x * u + at.per_y.y * v);
    return GMM_MAX(across, down);
}

/* One axis of a cell: whether this pixel is the joint, and the bevel beside the joint. */
static bool in_joint(float offset, float size, float pixel, float *slope) {
    *slope = offset < 2 * pixel ? 0.5F : offset > size - pixel ? -0.5F : 0;
    return offset < pixel && size > 1.9F * pixel; /* finer cells would be all joint */
}

static gmm_pattern_point cells(const gmm_pattern *pattern, gmm_footprint at) {
    gmm_vec2 size = pattern->size;
    gmm_pattern_point relief = {0};
    float v = at.uv.y / size.y + 0.001F; /* as in scan.c: round numbers must not tie */
    int row = gmm_cell_of(v), column = 0;
    float up = v - (float)row;
    bool joint = in_joint(up * size.y, size.y, pixel_reach(at, 0, 1), &relief.slope.y);
    if (size.x > 0) {
        float u = at.uv.x / size.x + (float)row * pattern->stagger + 0.001F;
        column = gmm_cell_of(u);
        joint |=
            in_joint((u - (float)column) * size.x, size.x, pixel_reach(at, 1, 0), &relief.slope.x);
    }
    if (joint)
        return (gmm_pattern_point){.tone = 1 - pattern->joint};
    relief.tone = 1 + pattern->variation * centred_noise(column, row, pattern->seed) +
                  pattern->overlap * (0.6F - up);
    relief.slope.x += 0.2F * centred_noise(column, row, pattern->seed + 1);
    relief.slope.y += 0.2F * centred_noise(column, row, pattern->seed + 2);
    return relief;
}

/* Voronoi cells round jittered centres (Worley, 1996), in staggered courses. */
static gmm_pattern_point stones(const gmm_pattern *pattern, gmm_footprint at) {
    gmm_vec2 p = {at.uv.x / pattern->size.x, at.uv.y / pattern->size.y};
    gmm_vec3 toward[2] = {{0, 0, INFINITY}, {0, 0, INFINITY}}; /* z is the squared distance */
    float tone = 0;
    for (int row = gmm_cell_of(p.y) - 1, end = row + 3; row < end; row++) {
        float shift = row & 1 ? 0.5F : 0;
        for (int column = gmm_cell_of(p.x - shift) - 1, last = column + 2; column <= last;
             column++) {
            gmm_vec3 d = {
                (float)column + shift + 0.5F +
                    0.3F * centred_noise(column, row, pattern->seed + 1) - p.x,
                (float)row + 0.5F + 0.22F * centred_noise(column, row, pattern->seed + 2) - p.y, 0};
            d.z = d.x * d.x + d.y * d.y;
            if (d.z < toward[0].z) {
                toward[1] = toward[0];
                toward[0] = d;
                tone = centred_noise(column, row, pattern->seed);
            } else if (d.z < toward[1].z) {
                toward[1] = d;
            }
        }
    }
    gmm_vec3 apart = vec3_sub(toward[1], toward[0]);
    if (apart.z < pixel_reach(at, apart.x / pattern->size.x, apart.y / pattern->size.y))
        return (gmm_pattern_point){.tone = 1 - pattern->joint};
    return (gmm_pattern_point){1 + pattern->variation * tone,
                               {1.6F * toward[0].x, 1.6F * toward[0].y}};
}

static gmm_pattern_point ridges(const gmm_pattern *pattern, gmm_footprint at) {
    float v = at.uv.y / pattern->size.y + 0.001F;
    int ridge = gmm_cell_of(v);
    float across = 2 * (v - (float)ridge) - 1;
    gmm_pattern_point relief = {1 + pattern->joint * (0.35F - across * across), {0, -across}};
    int piece = 0;
    if (pattern->size.x > 0) { /* cut into lengths that overlap, as roof tiles are */
        float u = at.uv.x / pattern->size.x + 0.001F;
        piece = gmm_cell_of(u);
        if (in_joint((u - (float)piece) * pattern->size.x, pattern->size.x, pixel_reach(at, 1, 0),
                     &relief.slope.x))
            relief.tone -= pattern->overlap;
    }
    relief.tone += pattern->variation * centred_noise(piece, ridge, pattern->seed);
    return relief;
}

/* Its tone and its height, each up to 255. */
static gmm_vec2 tile_at(const gmm_image *tile, float u, float v, bool fine) {
    gmm_sampler sampler = {.smooth = true, .data = true};
    if (!fine) {
        gmm_pixel texel = gmm_texel_at(tile, sampler, (gmm_vec2){u, v});
        return (gmm_vec2){texel.r, texel.g};
    }
    gmm_vec3 mean =
        gmm_texture_tap(&(gmm_texture){*tile, NULL}, sampler, (gmm_footprint){.uv = {u, v}});
    return (gmm_vec2){255 * mean.x, 255 * mean.y};
}

static gmm_pattern_point tiled(const gmm_pattern *pattern, const gmm_image *tile, gmm_footprint at,
                               bool fine) {
    float u = at.uv.x / pattern->size.x, v = at.uv.y / pattern->size.y;
    float du = GMM_MAX(pixel_reach(at, 0.5F, 0) / pattern->size.x, 1 / (float)tile->width);
    float dv = GMM_MAX(pixel_reach(at, 0, 0.5F) / pattern->size.y, 1 / (float)tile->height);
    float x = tile_at(tile, u + du, v, fine).y - tile_at(tile, u - du, v, fine).y;
    float y = tile_at(tile, u, v + dv, fine).y - tile_at(tile, u, v - dv, fine).y;
    float scale =
        1 / (sqrtf(x * x + y * y) + 24); /* saturates, so hard and soft relief look alike */
    return (gmm_pattern_point){tile_at(tile, u, v, fine).x / 127, {x * scale, y * scale}};
}

/* Value noise, and its slope. Smoothed, it has no creases. */
static gmm_pattern_point noise_at(float u, float v, uint32_t seed, bool smoothed) {
    int x = gmm_cell_of(u), y = gmm_cell_of(v);
    float s = u - (float)x, t = v - (float)y, per_s = 1, per_t = 1;
    if (smoothed) {
        per_s = 6 * s * (1 - s), s *= s * (3 - 2 * s);
        per_t = 6 * t * (1 - t), t *= t * (3 - 2 * t);
    }
    float a = centred_noise(x, y, seed), b = centred_noise(x + 1, y, seed);
    float c = centred_noise(x, y + 1, seed), d = centred_noise(x + 1, y + 1, seed);
    float low = a + (b - a) * s, high = c + (d - c) * s;
    return (gmm_pattern_point){low + (high - low) * t,
                               {(b - a + (d - c - b + a) * t) * per_s, (high - low) * per_t}};
}

/* Cut into a few tones, as a pixel artist would shade it; or fine, with smaller noise on top. */
static void add_grain(const gmm_pattern *pattern, gmm_footprint at, bool fine,
                      gmm_pattern_point *relief) {
    float u = at.uv.x / pattern->grain_size.x, v = at.uv.y / pattern->grain_size.y;
    gmm_pattern_point grain = noise_at(u, v, pattern->seed + 3, fine);
    float weight = pattern->kind == GMM_PATTERN_PLAIN ? 0.5F : 0.1F;
    if (fine) {
        gmm_pattern_point small =
            noise_at(3.3F * u + 0.4F * v, 3.3F * v - 0.4F * u, pattern->seed + 2, true);
        relief->tone += pattern->grain * (0.8F * grain.tone + 0.7F * small.tone);
        grain.slope = gmm_uv_mix(grain.slope, small.slope, 0.5F);
    } else {
        relief->tone += pattern->grain * (float)gmm_cell_of(2 * grain.tone + 0.5F) * 0.7F;
    }
    relief->slope.x += weight * grain.slope.x;
    relief->slope.y += weight * grain.slope.y;
}

static gmm_vec2 swapped(gmm_vec2 v) {
    return (gmm_vec2){v.y, v.x};
}

gmm_pattern_point gmm_pattern_sample(const gmm_pattern *pattern, const gmm_image *tile,
                                     gmm_footprint at, bool fine) {
    gmm_pattern faded;
    if (fine) { /* A joint that is thinner than a sample is drawn wider and fainter. */
        float width =
            GMM_MAX(pattern->joint_width, GMM_MIN(pixel_reach(at, 1, 0), pixel_reach(at, 0, 1)));
        at.per_x = (gmm_vec2){width, 0}, at.per_y = (gmm_vec2){0, width};
        faded = *pattern, pattern = &faded;
        faded.joint *=
            faded.kind == GMM_PATTERN_RIDGES ? 1 : FINE_JOINT * faded.joint_width / width;
    }
    if (pattern->upright)
        at = (gmm_footprint){swapped(at.uv), swapped(at.per_x), swapped(at.per_y)};
    gmm_pattern_point relief = {.tone = 1};
    if (pattern->kind == GMM_PATTERN_CELLS)
        relief = cells(pattern, at);
    else if (pattern->kind == GMM_PATTERN_STONES)
        relief = stones(pattern, at);
    else if (pattern->kind == GMM_PATTERN_RIDGES)
        relief = ridges(pattern, at);
    else if (pattern->kind == GMM_PATTERN_TILE)
        relief = tiled(pattern, tile, at, fine);
    if (pattern->grain > 0)
        add_grain(pattern, at, fine, &relief);
    relief.slope = pattern->upright ? swapped(relief.slope) : relief.slope;
    return relief;
}
