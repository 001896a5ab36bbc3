#pragma once

#include "image/image.h"

/* About how many bytes an unfiltered PNG of the page takes. It shows what a layout gains by setting
   like sprites side by side, and unlike a library's deflate, it is the same on every machine. */
uint64_t gmm_page_estimate(const gmm_image *page);
