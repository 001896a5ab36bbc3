// The finished picture.
#include "love/prelude.glsl"
#include "tone.glsl"

uniform sampler2D lit, glow;

void effect() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 bloom = textureLod(glow, (vec2(pixel) * 0.5 + 0.5) / vec2(textureSize(glow, 0)), 0.0).rgb;
    love_PixelColor = vec4(gammaCorrectColorPrecise(finished(texelFetch(lit, pixel, 0).rgb + bloom, pixel)), 1.0);
}
