// What is too bright. runtime/light/glow_simd.c reads every other pixel of every other row; this gathers those under a
// small tent at every fourth, since bloom is too smooth to need more.
#include "common.glsl"
#include "light.glsl"
#include "bloom.glsl"

uniform usampler2D lit;

out uvec4 bloom;

vec3 excess_at(ivec2 at) {
    ivec2 inside = clamp(at, ivec2(0), ivec2(frame_size) - 1);
    return excess_of(color_at(lit, inside)) * float(inside == at);
}

vec3 row_at(ivec2 at) {
    return excess_at(at - ivec2(2, 0)) + 2.0 * excess_at(at) + excess_at(at + ivec2(2, 0));
}

void main() {
    ivec2 at = 4 * (ivec2(gl_FragCoord.xy) - GLOW_BORDER);
    vec3 sum = row_at(at - ivec2(0, 2)) + 2.0 * row_at(at) + row_at(at + ivec2(0, 2));
    bloom = uvec4(floatBitsToUint(sum * (moment.bloom / 16.0)), 0u);
}
