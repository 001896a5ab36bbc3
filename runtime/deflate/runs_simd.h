/* The parse of deflate/runs.h: bytes to tokens, which each have one code. */
#pragma once

#include "core/dispatch.h"
#include "deflate/runs.h"

/* A piece is whole words of a bit for each byte, and whole matches if it is all one run. */
enum { GMM_RUN_PIECE = 32 * GMM_LONGEST_MATCH, GMM_RUN_ROOM = GMM_RUN_PIECE + 64 };

/* Parses up to GMM_RUN_PIECE bytes into tokens, which has room for GMM_RUN_ROOM. Returns how many
   there are. Unless the piece is the first, it may repeat the byte before it. */
GMM_SIMD_DECLARE(size_t, gmm_runs_parse, uint16_t *tokens, const uint8_t *bytes, size_t size,
                 bool first);
