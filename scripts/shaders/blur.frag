// A tent filter over the shafts and the bloom, across or down.
#include "common.glsl"
#include "light.glsl"

const int AIR_RADIUS = 1, BLOOM_RADIUS = 7;

uniform usampler2D glow;
uniform vec2 way;

out uvec4 blurred;

uvec4 tap(int i) {
    ivec2 at = ivec2(gl_FragCoord.xy) + ivec2(way) * i;
    return all(lessThan(uvec2(at), uvec2(textureSize(glow, 0)))) ? texelFetch(glow, at, 0) : uvec4(0u);
}

float tent(int i, int radius) {
    return float(radius + 1 - abs(i)) / float((radius + 1) * (radius + 1));
}

void main() {
    vec3 air = vec3(0.0), bloom = vec3(0.0);
    for (int i = -AIR_RADIUS; i <= AIR_RADIUS; i++)
        air += unpack_color(tap(i).xy) * tent(i, AIR_RADIUS);
    for (int i = -BLOOM_RADIUS; i <= BLOOM_RADIUS; i++)
        bloom += unpack_color(tap(i).zw) * tent(i, BLOOM_RADIUS);
    blurred = uvec4(pack_color(air), pack_color(bloom));
}
