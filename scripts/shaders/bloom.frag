// What is too bright, at every other pixel of every other row, as in runtime/light/glow_simd.c.
#include "common.glsl"
#include "light.glsl"

const float BLOOM_THRESHOLD = 0.7, BLOOM_LIMIT = 3.0;

uniform usampler2D lit;

out uvec4 bloom;

void main() {
    vec3 excess = clamp(color_at(lit, 2 * (ivec2(gl_FragCoord.xy) - GLOW_BORDER)) - BLOOM_THRESHOLD, 0.0, BLOOM_LIMIT);
    bloom = uvec4(floatBitsToUint(excess * moment.bloom), 0u);
}
