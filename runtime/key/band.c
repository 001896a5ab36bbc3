#include "key/band.h"

void gmm_band_free(const gmm_band *band) {
    free(band->places);
    free(band->seen);
    free(band->behind);
}

void gmm_band_description_free(const gmm_band_description *description) {
    free(description->around);
    free(description->features);
    free(description->inner);
}
