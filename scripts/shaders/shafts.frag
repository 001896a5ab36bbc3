// Light shafts, at every other pixel of every other row, as in runtime/light/glow_simd.c.
#include "common.glsl"
#include "gbuffer.glsl"
#include "light.glsl"

const int AIR_STEPS = 24;

uniform usampler2D gbuffer;

out uvec4 air;

vec3 shafts(ivec2 at) {
    uvec4 pixel = texelFetch(gbuffer, 2 * at, 0);
    vec3 from = point_at(2 * at, max(height_of(pixel), 0.0));
    vec3 rises = (room - vec3(0.16, 0.16, 0.1) - from) / max(rays.eye, 1e-9);
    float rise = min(rises.x, min(rises.y, rises.z));
    if (pixel.x == 0u || rise <= 0.0 || min(from.x, from.y) <= 0.05)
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
    air = uvec4(floatBitsToUint(shafts(ivec2(gl_FragCoord.xy) - GLOW_BORDER)), 0u);
}
