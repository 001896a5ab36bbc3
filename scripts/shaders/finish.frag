// The finished picture: glow, rain, grade and tone.
#include "common.glsl"
#include "light.glsl"
#include "tone.glsl"

uniform usampler2D lit, bloom, air;

out vec4 picture;

// From samples at every so many pixels, a power of two.
vec3 glow_at(usampler2D glow, ivec2 pixel, int shift) {
    ivec2 at = (pixel >> shift) + GLOW_BORDER;
    vec2 f = vec2(pixel & ((1 << shift) - 1)) / float(1 << shift);
    return mix(mix(color_at(glow, at), color_at(glow, at + ivec2(1, 0)), f.x),
               mix(color_at(glow, at + ivec2(0, 1)), color_at(glow, at + 1), f.x), f.y);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, frame_size.y - gl_FragCoord.y);
    vec3 color = color_at(lit, pixel) + glow_at(bloom, pixel, 2);
#if SHAFTS
    color += glow_at(air, pixel, 1);
#endif
    picture = vec4(finished(color, pixel), 1.0);
}
