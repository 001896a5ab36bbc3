// A room as the sun sees it, one ray a texel, with columns for rows. runtime/light/shadows.h describes the bits.
#include "common.glsl"
#include "trace.glsl"

uniform vec3 corner, per_column, per_row, down;
uniform float levels; // of depth, a tile

out uvec4 layers;

void main() {
    vec3 from = corner + per_row * gl_FragCoord.x + per_column * gl_FragCoord.y;
    float stop = min(trace_volume(from, down, vec2(0.0, 1e4)), trace_relief(from, down, vec2(0.0, 1e4)));
    // The first pane is a window, and starts no layer.
    bool window = passage.count > 0;
    vec4 ends = min(vec4(window ? passage.enters.yzw : passage.enters.xyz, stop), stop);
    uvec4 tints = window ? passage.tints : uvec4(tint_bits(vec3(1.0)), passage.tints.xyz);
    layers = uvec4(clamp(ends * levels, 0.0, float(SUN_DEPTHS - 1))) << SUN_DEPTH_SHIFT | tints;
}
