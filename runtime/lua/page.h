/* What encoders that work band by band need to know of a page's step (l_page.c). */
#pragma once

#include "lua/api.h"

typedef struct {
    int width, height;
    int align; /* as in gmm_page_style */
} gmm_page_shape;

/* Raises an error unless the step draws a whole page. */
gmm_page_shape gmm_check_page(lua_State *L, const gmm_step *step);
/* Records a step that draws the sprites which reach the rows from top to bottom, with straight
   alpha and no bleed. It draws `more` rows on each side too, where the page has them. */
gmm_step *gmm_record_plain_rows(lua_State *L, const gmm_step *page, int top, int bottom, int more);
/* Fills a cell for each input of such a step, cut to its rows and counted from the first. */
void gmm_rows_cells(gmm_rect *cells, const gmm_step *rows);
