/* From a drawn row, in its file's colour space, to sRGB pixels. */
#pragma once

#include "layered/composite.h"

enum { GMM_FINISH_SPARE = 8 }; /* bytes for each pixel of the padded row */

bool gmm_finish_find(const gmm_layer_tree *tree, const gmm_conversion **found, gmm_error *err);

/* The row has straight colours, which this may change. */
void gmm_row_finish(const gmm_image *line, const gmm_row *row, const gmm_layer_tree *tree,
                    const gmm_conversion *conversion, uint8_t *spare);
