// The finished picture: glow, rain, grade and tone.
#include "common.glsl"
#include "light.glsl"

uniform usampler2D lit, glow;

out vec4 picture;

vec3 glow_near(ivec2 pixel) {
    uvec3 texel = glow_texel(glow, pixel >> 1);
    return air_of(texel) + bloom_of(texel);
}

// Odd pixels lie halfway between two samples.
vec3 glow_at(ivec2 pixel) {
    return 0.25 * (glow_near(pixel) + glow_near(pixel + ivec2(1, 0)) + glow_near(pixel + ivec2(0, 1)) +
                   glow_near(pixel + 1));
}

float raindrops(ivec2 pixel) {
    int lane = pixel.x + (pixel.y >> 2);
    int fallen = pixel.y - (int(moment.seconds * 300.0) & 0xffff) + (hash(lane, 0) & 63) + 0x10000;
    return hash(lane, fallen >> 6) < 14000 && (fallen & 63) < 10 ? float((fallen & 63) + 1) * 0.1 : 0.0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, frame_size.y - gl_FragCoord.y);
    vec3 color = uintBitsToFloat(texelFetch(lit, pixel, 0).rgb) + glow_at(pixel);
    if (moment.rain > 0.0)
        color += moment.fog_color * raindrops(pixel) * moment.rain;
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, moment.saturation);
    vec2 off = gl_FragCoord.xy / frame_size - 0.5;
    color = max(color * (1.0 - 2.0 * moment.vignette * dot(off, off)), 0.0);
    picture = vec4(sqrt(color / (1.0 + 0.72 * color)), 1.0);
}
