// A tent filter, across or down. Over what bloom.frag gathers, a radius of 3 makes C's of 7.
#include "common.glsl"
#include "light.glsl"

uniform usampler2D glow;
uniform vec2 way;

out uvec4 blurred;

vec3 either_side(ivec2 at, ivec2 by) {
    return color_at(glow, at - by) + color_at(glow, at + by);
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), by = ivec2(way);
#if WIDE
    vec3 sum = 4.0 * color_at(glow, at) + 3.0 * either_side(at, by) + 2.0 * either_side(at, 2 * by);
    sum = (sum + either_side(at, 3 * by)) * (1.0 / 16.0);
#else
    vec3 sum = 0.5 * color_at(glow, at) + 0.25 * either_side(at, by);
#endif
    blurred = uvec4(floatBitsToUint(sum), 0u);
}
