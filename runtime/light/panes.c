#include "light/panes.h"

gmm_passage gmm_panes_trace(const gmm_pane *panes, size_t count, gmm_ray ray) {
    gmm_passage passage;
    gmm_passage_start(&passage, ray.far);
    for (float left = -INFINITY;;) { /* where the ray left the last pane */
        const gmm_pane *nearest = NULL;
        float enter = INFINITY, leave = INFINITY;
        for (size_t i = 0; i < count; i++) {
            gmm_ray part = ray;
            if (gmm_ray_clip(&part, panes[i].min, panes[i].max) && part.far > left &&
                part.near < enter) {
                nearest = &panes[i];
                enter = part.near;
                leave = part.far;
            }
        }
        if (!nearest)
            return passage;
        if (enter > left)
            gmm_passage_enter(&passage, enter, nearest->passes);
        left = leave;
    }
}
