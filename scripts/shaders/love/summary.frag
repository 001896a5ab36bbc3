// The contact shadow blurred, and the highest top in each block.
#include "love/prelude.glsl"

uniform sampler2D quarter;

void effect() {
    const int SIDE = BLOCK / 4;
    ivec2 at = ivec2(gl_FragCoord.xy), last = textureSize(quarter, 0) - 1;
    float contact = 0.0, top = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 off = ivec2(i % 3, i / 3) - 1;
        contact += texelFetch(quarter, clamp(at + off, ivec2(0), last), 0).r * (off.x == 0 ? 0.44 : 0.28) *
                   (off.y == 0 ? 0.44 : 0.28);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        top = max(top, texelFetch(quarter, (at & -SIDE) + ivec2(i % SIDE, i / SIDE), 0).g);
    love_PixelColor = vec4(contact, top, 0.0, 1.0);
}
