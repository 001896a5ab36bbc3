/* The ordered dither's pattern, which stays still from frame to frame. */
#pragma once

/* From 0 to 15. x and y may be negative. */
static inline int gmm_bayer(int x, int y) {
    static const int RANKS[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    return RANKS[(unsigned)y % 4][(unsigned)x % 4];
}
