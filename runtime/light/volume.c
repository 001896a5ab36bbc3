#include "light/volume.h"

#include <string.h>

#include "core/memory.h"

gmm_vec3 gmm_volume_low(const gmm_volume *volume) {
    const int *origin = volume->origin;
    return vec3_scale(vec3(origin[0], origin[1], origin[2]), 1 / volume->density);
}

gmm_vec3 gmm_volume_high(const gmm_volume *volume) {
    const int *size = volume->size;
    return vec3_step(gmm_volume_low(volume), vec3(size[0], size[1], size[2]), 1 / volume->density);
}

void gmm_volume_fill(gmm_volume *volume, const int low[3], const int high[3], uint8_t value) {
    const int *size = volume->size;
    int left = GMM_MAX(low[0], 0), right = GMM_MIN(high[0], size[0]);
    for (int z = GMM_MAX(low[2], 0); z < GMM_MIN(high[2], size[2]) && left < right; z++)
        for (int y = GMM_MAX(low[1], 0); y < GMM_MIN(high[1], size[1]); y++)
            memset(volume->voxels + ((size_t)z * size[1] + y) * size[0] + left, value,
                   right - left);
}

void gmm_volume_stamp(gmm_volume *volume, const gmm_stamp *stamp) {
    const gmm_sprite_info *info = &stamp->sprite->info;
    float density = volume->density, texels = GMM_FIELD_TEXELS / density; /* a voxel */
    float left = stamp->at.x * density - info->pivot_x / texels - volume->origin[0];
    float back = stamp->at.y * density - info->pivot_y / texels - volume->origin[1];
    for (int y = (int)floorf(back); y < back + info->height / texels; y++) {
        for (int x = (int)floorf(left); x < left + info->width / texels; x++) {
            float under, top;
            if (!gmm_stamp_column(stamp, (int)floorf((x + 0.501F - left) * texels),
                                  (int)floorf((y + 0.501F - back) * texels), &under, &top))
                continue;
            int high = (int)floorf(top * density + 0.25F) - volume->origin[2];
            int low = (int)floorf(under * density + 0.5F) - volume->origin[2];
            gmm_volume_fill(volume, (int[]){x, y, GMM_MIN(low, high - 1)},
                            (int[]){x + 1, y + 1, high}, GMM_VOXEL_SOLID);
        }
    }
}

void gmm_volume_walk(gmm_passage *passage, const gmm_volume *volume, gmm_ray ray) {
    const int *size = volume->size, *origin = volume->origin;
    gmm_passage_start(passage, INFINITY);
    gmm_vec3 from = ray.from =
        vec3_sub(vec3_scale(ray.from, volume->density), vec3(origin[0], origin[1], origin[2]));
    gmm_vec3 way = ray.direction = vec3_scale(ray.direction, volume->density);
    if (!gmm_ray_clip(&ray, vec3(0, 0, 0), vec3(size[0], size[1], size[2])))
        return;

    ptrdiff_t index = 0;
    float t = ray.near;
    gmm_axis_walk x = gmm_axis_start(from.x, way.x, t, size[0], 1, &index);
    gmm_axis_walk y = gmm_axis_start(from.y, way.y, t, size[1], size[0], &index);
    gmm_axis_walk z =
        gmm_axis_start(from.z, way.z, t, size[2], (ptrdiff_t)size[0] * size[1], &index);
    int last = GMM_VOXEL_AIR;
    for (bool inside = true; inside && t < ray.far;) {
        int voxel = volume->voxels[index];
        if (voxel != last) {
            if (voxel == GMM_VOXEL_SOLID) {
                passage->stop = t;
                break;
            }
            if (last == GMM_VOXEL_AIR)
                gmm_passage_enter(passage, t, volume->glass[voxel]);
            last = voxel;
        }
        if (x.next <= y.next && x.next <= z.next)
            inside = gmm_axis_step(&x, &t, &index);
        else if (y.next <= z.next)
            inside = gmm_axis_step(&y, &t, &index);
        else
            inside = gmm_axis_step(&z, &t, &index);
    }
}
