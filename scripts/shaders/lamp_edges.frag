// A lamp's map, with many rays for each texel that an edge crosses. runtime/light/lamps.h describes the bits.
#include "common.glsl"
#include "trace.glsl"
#include "lamp.glsl"

const int EDGE_RAYS = 21, LATTICE_STEP = 13;
const float SPREAD = 1.9, KINK = 0.1, BEND = 0.1, BURIED = -0.25;

uniform usampler2D middles;

out uvec4 texel; // its reach, and three tints

float stops[EDGE_RAYS], sorted[EDGE_RAYS];
vec3 enters[EDGE_RAYS];
uvec3 tints[EDGE_RAYS];

uvec4 middle_at(ivec2 offset) {
    return texelFetch(middles, clamp(ivec2(gl_FragCoord.xy) + offset, 0, LAMP_SIDE - 1), 0);
}

uint last_tint(uvec4 ray) {
    return (ray.w < NO_TINT ? ray.w : ray.z < NO_TINT ? ray.z : ray.y < NO_TINT ? ray.y : TINT_CLEAR) & TINT_CLEAR;
}

bool has_edge(uvec4 middle) {
    const ivec2 WAYS[4] = ivec2[4](ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1));
    float stop = uintBitsToFloat(middle.x), nearest = stop;
    bool edge = false, tinted = false;
    for (int i = 0; i < 4; i++) {
        uvec4 before = middle_at(-WAYS[i]), after = middle_at(WAYS[i]);
        vec2 ends = uintBitsToFloat(uvec2(before.x, after.x));
        tinted = tinted || last_tint(before) != last_tint(middle) || last_tint(after) != last_tint(middle);
        edge = edge || abs(ends.x + ends.y - 2.0 * stop) > KINK + BEND * stop;
        nearest = min(nearest, min(ends.x, ends.y));
    }
    vec3 way = octahedron_direction(gl_FragCoord.xy);
    float ground = ground_under(lamp.xy + way.xy * (nearest + KINK)); // at the foot of a cliff
    return tinted || edge && lamp.z + way.z * nearest > ground + BURIED;
}

uint reach_of(float near, float far, int share) {
    uvec3 levels = lamp_levels(vec3(near, far, 0.0), lamp.w);
    return levels.x << 20 | levels.y << 8 | uint(share);
}

uint parted_reach(int count) {
    int split = 0;
    float widest = KINK + 0.2 * (sorted[EDGE_RAYS - 1] - sorted[0]);
    for (int i = 1; i < count; i++) {
        if (sorted[i] - sorted[i - 1] > widest) {
            widest = sorted[i] - sorted[i - 1];
            split = i;
        }
    }
    float far = sorted[(split + EDGE_RAYS - 1) / 2];
    return reach_of(split > 0 ? sorted[split / 2] : far, far, (EDGE_RAYS - split) * 255 / EDGE_RAYS);
}

// The ray with the most panes says where they lie.
uint mean_tint(int pane, int most, int count) {
    vec4 starts = vec4(enters[most], NEVER), sum = vec4(0.0);
    float enter = starts[pane], until = 0.5 * (enter + starts[pane + 1]);
    for (int i = 0; i < count; i++) {
        bvec3 crossed = lessThan(enters[i], vec3(until));
        uint left = crossed.z ? tints[i].z : crossed.y ? tints[i].y : crossed.x ? tints[i].x : TINT_CLEAR;
        if (i == most || stops[i] > enter + KINK)
            sum += vec4(tint_of(left), SUN_TINTS);
    }
    return enter < NEVER ? lamp_levels(vec3(enter), lamp.w).x << SUN_DEPTH_SHIFT | tint_bits(sum.rgb / sum.a) : NO_TINT;
}

void main() {
    uvec4 middle = middle_at(ivec2(0));
    int count = has_edge(middle) ? EDGE_RAYS : 0;
    int most = 0, panes = 0;
    for (int i = 0; i < count; i++) {
        vec2 within = (vec2(i, (i * LATTICE_STEP + EDGE_RAYS / 4) % EDGE_RAYS) + 0.5) / float(EDGE_RAYS) - 0.5;
        float stop = trace_ray(gl_FragCoord.xy + within * SPREAD);
        int at = i;
        for (; at > 0 && sorted[max(at - 1, 0)] > stop; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = stop;
#if TINTS
        stops[i] = stop;
        enters[i] = passage.enters.xyz;
        tints[i] = passage.tints.xyz;
        most = min(passage.count, 3) > panes ? i : most;
        panes = max(panes, min(passage.count, 3));
#endif
    }
    texel = uvec4(reach_of(uintBitsToFloat(middle.x), uintBitsToFloat(middle.x), 255), middle.yzw);
    if (count > 0) {
        texel.x = parted_reach(count);
#if TINTS
        texel.yzw = uvec3(mean_tint(0, most, count), mean_tint(1, most, count), mean_tint(2, most, count));
#endif
    }
}
