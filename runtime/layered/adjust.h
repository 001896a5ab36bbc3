/* Adjustment layers. */
#pragma once

#include "layered/composite.h"

/* Changes straight colours as a node of that kind does. Unless they are deep, each is first rounded
   to 8 bits, as the editor had it. */
void gmm_row_adjust(const gmm_row *row, gmm_stretch part, int kind, const float *tables, bool deep);
