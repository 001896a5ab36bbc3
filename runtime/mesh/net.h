/* The surface of a field of blobs, as a closed net of four-sided faces. */
#pragma once

#include "core/error.h"
#include "mesh/blobs.h"

typedef struct {
    gmm_vec3 position, normal;
    uint32_t first_chosen, chosen_count; /* the blobs that matter round it */
} gmm_net_point;

typedef struct {
    uint32_t corners[4];
} gmm_net_face;

typedef struct {
    const gmm_ready_blob *blobs;
    GMM_LIST(gmm_net_point) points;
    GMM_LIST(gmm_net_face) faces;
    GMM_LIST(uint16_t) chosen;
} gmm_net;

/* A blob may sway points up to this share of its thickness further from it than from another. */
static const float GMM_BLOB_SWAY = 0.45F;

/* cell is about the size of a face; 0 picks one. The caller frees the net, even on failure. */
bool gmm_net_build(gmm_net *net, const gmm_ready_blob *blobs, size_t count, float cell,
                   gmm_error *err);
void gmm_net_free(gmm_net *net);

static inline gmm_blob_field gmm_net_field(const gmm_net *net, const gmm_net_point *point) {
    return (gmm_blob_field){net->blobs, net->chosen.items + point->first_chosen,
                            point->chosen_count};
}
