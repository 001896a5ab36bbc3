/* What the readers of model files share in putting a scene together. */
#pragma once

#include "import/scene.h"

/* With no nodes, materials, images, clips or names of morph targets yet. */
cJSON *gmm_scene_new_about(void);

/* Brings the sum to 1, and the strongest to the front. */
void gmm_influences_settle(gmm_scene_influence *influences, size_t count);

/* Finds the shape of each piece from this one on. A mesh comes in one piece for each material, so
   they may close only together. */
void gmm_scene_find_solids(gmm_scene *scene, size_t first_piece);

/* Makes a clip of the tracks added since the last one, if there are any, and lists it in about. It
 * lasts as long as its keys do between these times. */
void gmm_scene_end_clip(gmm_scene *scene, cJSON *about, const char *name, float from, float to);

/* Keeps a picture's file, and lists it in about. */
void gmm_scene_add_image(gmm_scene *scene, cJSON *about, const char *name, const void *bytes,
                         size_t size);
