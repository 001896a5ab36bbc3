// A tent filter over the shafts and the bloom, across or down.
#include "common.glsl"
#include "light.glsl"

const int AIR_RADIUS = 1, BLOOM_RADIUS = 7;

uniform usampler2D glow;
uniform vec2 way;

out uvec4 blurred;

float tent(int i, int radius) {
    return float(max(radius + 1 - abs(i), 0)) / float((radius + 1) * (radius + 1));
}

void main() {
    vec3 air = vec3(0.0), bloom = vec3(0.0);
    for (int i = -BLOOM_RADIUS; i <= BLOOM_RADIUS; i++) {
        uvec3 texel = glow_texel(glow, ivec2(gl_FragCoord.xy) + ivec2(way) * i);
        air += air_of(texel) * tent(i, AIR_RADIUS);
        bloom += bloom_of(texel) * tent(i, BLOOM_RADIUS);
    }
    blurred = uvec4(pack_glow(air, bloom), 0u);
}
