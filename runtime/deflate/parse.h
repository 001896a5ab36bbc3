/* The cheapest way to say some bytes in literals and matches, at given prices. */
#pragma once

#include "deflate/matches.h"

enum { GMM_PRICE_OF_A_BIT = 16, GMM_PARSE_MARGIN = 16 };

typedef struct {
    const uint8_t *bytes;
    gmm_matches matches;
    uint32_t *work; /* a word for each byte, and GMM_PARSE_MARGIN more */
} gmm_parser;

/* Writes the parse of bytes first to end, and returns its length. prices are by symbol. */
GMM_SIMD_DECLARE(size_t, gmm_parse, gmm_match *out, const gmm_parser *parser, size_t first,
                 size_t end, const uint16_t *prices);
