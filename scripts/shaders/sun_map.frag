// The scene as the sun sees it, one ray a texel. runtime/light/shadows.h describes the bits.
#include "common.glsl"
#include "trace.glsl"

const float LEVELS_A_TILE = 64.0;

uniform vec3 corner, per_column, per_row, down;

out uint texel;

void main() {
    vec3 from = corner + per_row * gl_FragCoord.y + per_column * gl_FragCoord.x, tint;
    float stop = trace(from, down, vec2(-200.0, 256.0), tint);
    uvec3 bits = uvec3(min(tint, 1.0) * SUN_TINTS + 0.5);
    uint depth = uint(clamp(stop * LEVELS_A_TILE, 0.0, float(SUN_DEPTHS - 1)));
    texel = depth << SUN_DEPTH_SHIFT | bits.b << 12 | bits.g << 6 | bits.r;
}
