// The finished picture: glow, rain, grade and tone.
#include "common.glsl"
#include "light.glsl"

uniform usampler2D lit, bloom, air;

out vec4 picture;

// From samples at every so many pixels, a power of two.
vec3 glow_at(usampler2D glow, ivec2 pixel, int shift) {
    ivec2 at = (pixel >> shift) + GLOW_BORDER;
    vec2 f = vec2(pixel & ((1 << shift) - 1)) / float(1 << shift);
    return mix(mix(color_at(glow, at), color_at(glow, at + ivec2(1, 0)), f.x),
               mix(color_at(glow, at + ivec2(0, 1)), color_at(glow, at + 1), f.x), f.y);
}

float raindrops(ivec2 pixel) {
    int lane = pixel.x + (pixel.y >> 2);
    int fallen = pixel.y - (int(moment.seconds * 300.0) & 0xffff) + (hashes(lane, 0).x & 63) + 0x10000;
    return hashes(lane, fallen >> 6).x < 14000 && (fallen & 63) < 10 ? float((fallen & 63) + 1) * 0.1 : 0.0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, frame_size.y - gl_FragCoord.y);
    vec3 color = color_at(lit, pixel) + glow_at(bloom, pixel, 2);
#if SHAFTS
    color += glow_at(air, pixel, 1);
#endif
#if RAIN
    color += moment.fog_color * raindrops(pixel) * moment.rain;
#endif
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, moment.saturation);
    vec2 off = gl_FragCoord.xy / frame_size - 0.5;
    color = max(color * (1.0 - 2.0 * moment.vignette * dot(off, off)), 0.0);
    picture = vec4(sqrt(color / (1.0 + 0.72 * color)), 1.0);
}
