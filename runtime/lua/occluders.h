/* What l_occluders.c makes, for the frames of l_light.c. */
#pragma once

#include "light/frame.h"
#include "lua/api.h"
#include "lua/record.h"

enum { GMM_SCENE_ITEMS = 1 << 20 };
enum { GMM_LAMP_PLANE_BYTES = GMM_LAMP_TEXELS * sizeof(uint32_t) };

/* Within GMM_FAR, no sum of these overflows an int. */
#define GMM_NEAR_FIELD(T, member) GMM_BOUNDED_FIELD(T, member, -GMM_FAR, GMM_FAR)

/* The first inputs are the field, the volume and the relief. In place of either of those that a
   scene lacks comes the field again. */
enum { GMM_OCCLUDER_INPUTS = 3 };

bool gmm_occluders_of(const gmm_call *call, gmm_occluders *occluders, gmm_error *err);

/* The input that a list's item names, counting from 1. */
const gmm_sprite *gmm_named_sprite(const gmm_call *call, int number, gmm_error *err);

extern const gmm_field GMM_PANE_FIELDS[];

/* Puts their functions in the table on top of the stack. */
void gmm_add_occluders(lua_State *L);
