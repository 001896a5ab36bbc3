/* The search for a tighter page. It is seeded, and counts its tries, so it always ends the same. */
#pragma once

#include "pack/arrange.h"

/* Makes a placed and measured page smaller, if it can. */
void gmm_tighten(gmm_arrangement *page, const gmm_layout_desc *desc, gmm_pool *pool);
/* As gmm_arrange_fit, but it tries harder. */
bool gmm_tighten_to_fit(gmm_arrangement *page, const gmm_layout_desc *desc, gmm_pool *pool);
