// The scene as the sun sees it, one ray a texel. runtime/light/shadows.h describes the bits.
#include "common.glsl"
#include "trace.glsl"

const float LEVELS_A_TILE = 64.0;

uniform vec3 corner, per_column, per_row, down;
uniform sampler2D panes; // a row each: min, max and what it lets through
uniform int pane_count;

out uvec4 layers;

void trace_panes(vec3 from, float stop) {
    for (float left = -NEVER; passage.count < 3;) {
        int nearest = -1;
        vec2 first = vec2(NEVER);
        for (int i = 0; i < pane_count; i++) {
            vec3 low = texelFetch(panes, ivec2(0, i), 0).xyz, high = texelFetch(panes, ivec2(1, i), 0).xyz;
            vec2 part = vec2(-NEVER, stop);
            if (clip_ray(from, down, low, high, part) && part.y > left && part.x < first.x) {
                nearest = i;
                first = part;
            }
        }
        if (nearest < 0)
            return;
        if (first.x > left)
            enter_pane(first.x, texelFetch(panes, ivec2(2, nearest), 0).rgb);
        left = first.y;
    }
}

void main() {
    vec3 from = corner + per_row * gl_FragCoord.y + per_column * gl_FragCoord.x;
    float stop = trace(from, down, vec2(-200.0, 256.0));
    if (pane_count > 0)
        trace_panes(from, stop);
    // A room's first pane starts no layer.
    bool window = indoors && passage.count > 0;
    vec4 ends = min(vec4(window ? passage.enters.yzw : passage.enters.xyz, stop), stop);
    uvec4 tints = window ? passage.tints : uvec4(tint_bits(vec3(1.0)), passage.tints.xyz);
    layers = uvec4(clamp(ends * LEVELS_A_TILE, 0.0, float(SUN_DEPTHS - 1))) << SUN_DEPTH_SHIFT | tints;
}
