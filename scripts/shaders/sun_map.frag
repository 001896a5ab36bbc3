// The scene as the sun sees it, one ray a texel. runtime/light/shadows.h describes the bits.
#include "common.glsl"
#include "trace.glsl"

const float LEVELS_A_TILE = 64.0;

uniform vec3 corner, per_column, per_row, down;

out uvec4 layers;

void main() {
    vec3 from = corner + per_row * gl_FragCoord.y + per_column * gl_FragCoord.x;
#if INDOORS
    float stop = trace_volume(from, down, vec2(-200.0, 256.0));
#else
    float stop = trace_field(from, down, vec2(-200.0, 256.0), 0.0);
    if (pane_count > 0)
        trace_panes(from, down, vec2(-NEVER, stop));
#endif
    // A room's first pane starts no layer.
    bool window = bool(INDOORS) && passage.count > 0;
    vec4 ends = min(vec4(window ? passage.enters.yzw : passage.enters.xyz, stop), stop);
    uvec4 tints = window ? passage.tints : uvec4(tint_bits(vec3(1.0)), passage.tints.xyz);
    layers = uvec4(clamp(ends * LEVELS_A_TILE, 0.0, float(SUN_DEPTHS - 1))) << SUN_DEPTH_SHIFT | tints;
}
