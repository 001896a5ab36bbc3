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

/* A ray's progress along one axis. */
typedef struct {
    float next, delta; /* the t of the next face, and between faces */
    int left;          /* voxels before the volume ends */
    ptrdiff_t stride;
} axis_walk;

static inline axis_walk start_axis(float from, float way, float t, int size, ptrdiff_t stride,
                                   ptrdiff_t *index) {
    int cell = GMM_CLAMP((int)(from + way * t), 0, size - 1);
    *index += cell * stride;
    if (fabsf(way) < 1e-12F)
        return (axis_walk){.next = INFINITY};
    float per = 1 / way;
    if (way > 0)
        return (axis_walk){(cell + 1 - from) * per, per, size - 1 - cell, stride};
    return (axis_walk){(cell - from) * per, -per, cell, -stride};
}

static inline bool step_axis(axis_walk *axis, float *t, ptrdiff_t *index) {
    *t = axis->next;
    axis->next += axis->delta;
    *index += axis->stride;
    return axis->left-- > 0;
}

gmm_passage gmm_volume_trace(const gmm_volume *volume, gmm_ray ray) {
    const int *size = volume->size, *origin = volume->origin;
    gmm_passage passage = {INFINITY, vec3(1, 1, 1), vec3(1, 1, 1)};
    gmm_vec3 from = ray.from =
        vec3_sub(vec3_scale(ray.from, volume->density), vec3(origin[0], origin[1], origin[2]));
    gmm_vec3 way = ray.direction = vec3_scale(ray.direction, volume->density);
    if (!gmm_ray_clip(&ray, vec3(0, 0, 0), vec3(size[0], size[1], size[2])))
        return passage;

    ptrdiff_t index = 0;
    float t = ray.near;
    axis_walk x = start_axis(from.x, way.x, t, size[0], 1, &index);
    axis_walk y = start_axis(from.y, way.y, t, size[1], size[0], &index);
    axis_walk z = start_axis(from.z, way.z, t, size[2], (ptrdiff_t)size[0] * size[1], &index);
    int last = GMM_VOXEL_AIR, panes = 0;
    for (bool inside = true; inside && t < ray.far;) {
        int voxel = volume->voxels[index];
        if (voxel != last) {
            if (voxel == GMM_VOXEL_SOLID) {
                passage.stop = t;
                break;
            }
            if (last == GMM_VOXEL_AIR) {
                passage.through = vec3_mul(passage.through, volume->glass[voxel]);
                if (!panes++)
                    passage.first_pane = passage.through;
            }
            last = voxel;
        }
        if (x.next <= y.next && x.next <= z.next)
            inside = step_axis(&x, &t, &index);
        else if (y.next <= z.next)
            inside = step_axis(&y, &t, &index);
        else
            inside = step_axis(&z, &t, &index);
    }
    return passage;
}
