// Light shafts and bloom, at every other pixel of every other row, as in runtime/light/glow_simd.c.
#include "common.glsl"
#include "light.glsl"

const int AIR_STEPS = 24;
const float BLOOM_THRESHOLD = 0.7, BLOOM_LIMIT = 3.0;

uniform sampler2D height;
uniform usampler2D lit;

out uvec4 glow;

vec3 shafts(ivec2 at) {
    vec4 level = texelFetch(height, 2 * at, 0);
    vec3 from = point_at(2 * at, max(height_of(level), 0.0));
    vec3 rises = (room - vec3(0.16, 0.16, 0.1) - from) / max(rays.eye, 1e-9);
    float rise = min(rises.x, min(rises.y, rises.z));
    if (level.a == 0.0 || rise <= 0.0 || min(from.x, from.y) <= 0.05)
        return vec3(0.0);

    float stride = rise / float(AIR_STEPS), offset = float((at.x & 1) * 2 ^ (at.y & 1) * 3) * 0.25 + 0.125;
    vec3 start = from * sun_map.axes + sun_map.offset, way = rays.eye * sun_map.axes, sum = vec3(0.0);
    for (int i = 0; i < AIR_STEPS; i++) {
        float t = (offset + float(i)) * stride, density = 1.0 - (from.z + t) * (0.55 / room.z);
        vec3 p = start + way * t;
        sum += sun_texel(ivec2(clamp(p.xy, vec2(0.0), sun_map.size.xy - 1.0)), p.z + 2.0) * density;
    }
    return sum * moment.sun * stride * moment.shafts * length(rays.eye) / SUN_TINTS;
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 air = vec3(0.0);
    if (sunny && moment.shafts > 0.0)
        air = shafts(at);
    vec3 excess = clamp(uintBitsToFloat(texelFetch(lit, 2 * at, 0).rgb) - BLOOM_THRESHOLD, 0.0, BLOOM_LIMIT);
    glow = uvec4(pack_glow(air, excess * moment.bloom), 0u);
}
