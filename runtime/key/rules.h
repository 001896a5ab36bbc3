/* Lines that are ruled between the cells of a picture of poses. */
#pragma once

#include "image/image.h"

/* Paints the backdrop's colour over narrow bands of one other colour that run from edge to edge.
   Left there, they wall the inner cells off from the keyer, or pass for the screen themselves. */
void gmm_rules_paint_out(const gmm_image *picture);
