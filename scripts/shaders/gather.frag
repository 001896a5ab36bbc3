// Puts a lamp's map among the others. Without tints there is room for each texel's three neighbours beside it, so that
// shading reads all four at once.
#include "common.glsl"

uniform usampler2D map;

out uvec4 square;

uvec4 texel(int right, int down) {
    return texelFetch(map, min(ivec2(gl_FragCoord.xy) % LAMP_SIDE + ivec2(right, down), LAMP_SIDE - 1), 0);
}

void main() {
#if TINTS
    square = texel(0, 0);
#else
    square = uvec4(texel(0, 0).x, texel(1, 0).x, texel(0, 1).x, texel(1, 1).x);
#endif
}
