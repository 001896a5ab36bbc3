// For each four texels by four of the field: their contact shadow, and their highest top.
#include "love/prelude.glsl"
#include "relief.glsl"

uniform sampler2D columns;
uniform vec2 field_corner;
uniform float field_levels;

void effect() {
    vec2 texel = mod(4.0 * gl_FragCoord.xy, float(textureSize(columns, 0).x));
    float ground = ground_under(field_corner + texel / FIELD_TEXELS), contact = 0.0, top = 0.0;
    for (int i = 0; i < 16; i++) {
        vec4 column = texelFetch(columns, ivec2(gl_FragCoord.xy) * 4 + ivec2(i & 3, i >> 2), 0);
        vec2 both = max(column.rg, column.ba), ends = vec2(both.x, 1.0 - both.y) * (255.0 / field_levels) - ground;
        contact += saturate(ends.x / 0.4) * saturate(1.0 - ends.y / 2.0);
        top = max(top, both.x);
    }
    love_PixelColor = vec4(contact / 16.0, top, 0.0, 1.0);
}
