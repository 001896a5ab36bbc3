// A tent filter over the bloom, across or down. With SHAFTS it adds those, under a small tent both ways.
#include "common.glsl"
#include "light.glsl"

uniform usampler2D glow, air;
uniform vec2 way;

out uvec4 blurred;

vec3 either_side(usampler2D colors, ivec2 at, ivec2 by) {
    return color_at(colors, at - by) + color_at(colors, at + by);
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), by = ivec2(way);
    vec3 sum = 8.0 * color_at(glow, at) + 7.0 * either_side(glow, at, by) + 6.0 * either_side(glow, at, 2 * by) +
               5.0 * either_side(glow, at, 3 * by) + 4.0 * either_side(glow, at, 4 * by) +
               3.0 * either_side(glow, at, 5 * by) + 2.0 * either_side(glow, at, 6 * by) +
               either_side(glow, at, 7 * by);
#if SHAFTS
    sum += 16.0 * color_at(air, at) + 8.0 * (either_side(air, at, ivec2(1, 0)) + either_side(air, at, ivec2(0, 1))) +
           4.0 * (either_side(air, at, ivec2(1, 1)) + either_side(air, at, ivec2(1, -1)));
#endif
    blurred = uvec4(floatBitsToUint(sum * (1.0 / 64.0)), 0u);
}
