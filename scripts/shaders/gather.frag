// Each texel of the lamps' maps beside its three neighbours, so that shading reads all four at once.
#include "common.glsl"

uniform usampler2D maps;

out uvec4 square;

uint reach(int right, int down) {
    return texelFetch(maps, min(ivec2(gl_FragCoord.xy) + ivec2(right, down), textureSize(maps, 0) - 1), 0).r;
}

void main() {
    square = uvec4(reach(0, 0), reach(1, 0), reach(0, 1), reach(1, 1));
}
