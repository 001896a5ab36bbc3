// The bloom, at every other pixel of every other row: taken from the light and blurred across, and then blurred down.
#include "love/prelude.glsl"
#include "bloom.glsl"

const int RADIUS = 7;

uniform sampler2D unblurred;
uniform bool across;

void effect() {
    vec3 sum = vec3(0.0);
    for (int i = -RADIUS; i <= RADIUS; i++) {
        ivec2 at = across ? 2 * (ivec2(gl_FragCoord.xy) + ivec2(i, 0)) : ivec2(gl_FragCoord.xy) + ivec2(0, i);
        ivec2 inside = clamp(at, ivec2(0), textureSize(unblurred, 0) - 1);
        vec3 color = texelFetch(unblurred, inside, 0).rgb * float(at == inside);
        sum += (across ? excess_of(color) * moment.bloom : color) * float(RADIUS + 1 - abs(i));
    }
    love_PixelColor = vec4(sum / float((RADIUS + 1) * (RADIUS + 1)), 1.0);
}
