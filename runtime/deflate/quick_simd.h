/* The parse of deflate/quick.h: bytes to tokens, each of which is written as one short code. */
#pragma once

#include "core/dispatch.h"
#include "deflate/quick.h"
#include "deflate/symbols.h"

/* A token is a symbol, or GMM_QUICK_BITS plus up to seven extra bits with a 1 above them. */
enum { GMM_QUICK_BITS = GMM_SYMBOLS, GMM_QUICK_TOKENS = GMM_QUICK_BITS + 256 };
enum { GMM_QUICK_HASH_BITS = 13 };

/* Parses the row from bytes[at] to bytes[end], which may repeat the bytes before it. seen has the
   last place of each hash among those, or 0; without it, nothing is sought. Returns the end of the
   tokens, which need room for one a byte and GMM_QUICK_SLACK more. */
GMM_SIMD_DECLARE(uint16_t *, gmm_quick_parse, uint16_t *tokens, uint32_t *seen,
                 const uint8_t *bytes, size_t at, size_t end, size_t unit);
