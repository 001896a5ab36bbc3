// The finished picture: glow, rain, grade and tone.
#include "common.glsl"
#include "light.glsl"

uniform usampler2D lit, glow;

out vec4 picture;

// Odd pixels lie halfway between two samples.
vec3 glow_at(ivec2 pixel) {
    ivec2 a = (pixel >> 1) + GLOW_BORDER, b = a + (pixel & 1);
    return 0.25 * (color_at(glow, a) + color_at(glow, ivec2(a.x, b.y)) + color_at(glow, ivec2(b.x, a.y)) +
                   color_at(glow, b));
}

float raindrops(ivec2 pixel) {
    int lane = pixel.x + (pixel.y >> 2);
    int fallen = pixel.y - (int(moment.seconds * 300.0) & 0xffff) + (hashes(lane, 0).x & 63) + 0x10000;
    return hashes(lane, fallen >> 6).x < 14000 && (fallen & 63) < 10 ? float((fallen & 63) + 1) * 0.1 : 0.0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, frame_size.y - gl_FragCoord.y);
    vec3 color = color_at(lit, pixel) + glow_at(pixel);
#if RAIN
    color += moment.fog_color * raindrops(pixel) * moment.rain;
#endif
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, moment.saturation);
    vec2 off = gl_FragCoord.xy / frame_size - 0.5;
    color = max(color * (1.0 - 2.0 * moment.vignette * dot(off, off)), 0.0);
    picture = vec4(sqrt(color / (1.0 + 0.72 * color)), 1.0);
}
