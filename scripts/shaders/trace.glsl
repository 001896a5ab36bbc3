// Exact rays through a room's volume or the field, as in runtime/light/volume.c, field.c and panes.c.
#include "relief.glsl"

const uint AIR = 0u, SOLID = uint(VOXEL_SOLID);

uniform usampler3D voxels;
uniform sampler2D glass;
uniform usampler2D field; // scripts/web/field.js describes it; it wraps round
uniform int pane_count;   // each is three notes: min, max and what it lets through
uniform vec3 volume_origin;
uniform float volume_density;

uint tint_bits(vec3 tint) {
    uvec3 bits = uvec3(clamp(tint, 0.0, 1.0) * SUN_TINTS + 0.5);
    return bits.b << 12 | bits.g << 6 | bits.r;
}

// The first four panes on a ray: where it enters each, and the bits of what is left behind it.
struct Passage {
    vec3 through;
    int count;
    vec4 enters;
    uvec4 tints;
};

const Passage NO_PANES = Passage(vec3(1.0), 0, vec4(NEVER), uvec4(0u));

Passage passage = NO_PANES;

void enter_pane(float t, vec3 passes) {
    bvec4 slot = equal(ivec4(passage.count++), ivec4(0, 1, 2, 3));
    passage.through *= passes;
    passage.enters = mix(passage.enters, vec4(t), slot);
    passage.tints += uvec4(slot) * tint_bits(passage.through);
}

// The t at which the ray meets a solid. The panes before that go into passage.
float trace_volume(vec3 from, vec3 way, vec2 span) {
    ivec3 size = textureSize(voxels, 0);
    from = from * volume_density - volume_origin;
    way *= volume_density;
    if (!clip_ray(from, way, vec3(0.0), vec3(size), span))
        return NEVER;
    bvec3 moves = greaterThanEqual(abs(way), vec3(1e-12));
    ivec3 cell = clamp(ivec3(from + way * span.x), ivec3(0), size - 1), stride = ivec3(sign(way));
    vec3 per = 1.0 / mix(vec3(1.0), way, moves), delta = abs(per);
    vec3 next = mix(vec3(NEVER), (vec3(cell + max(stride, 0)) - from) * per, moves);
    uint last = AIR, voxel = AIR;
    uvec4 kinds = uvec4(AIR); // of the panes, the newest first: this loop is too hot to tint in
    vec4 enters = vec4(0.0);
    float t = span.x;
    while (t < span.y && all(lessThan(uvec3(cell), uvec3(size)))) {
        voxel = texelFetch(voxels, cell, 0).r;
        if (voxel == SOLID)
            break;
        if (last == AIR && voxel != AIR && kinds.w == AIR) {
            kinds = uvec4(voxel, kinds.xyz);
            enters = vec4(t, enters.xyz);
        }
        last = voxel;
        t = min(next.x, min(next.y, next.z));
        ivec3 axis = next.x == t ? ivec3(1, 0, 0) : next.y == t ? ivec3(0, 1, 0) : ivec3(0, 0, 1);
        next += vec3(axis) * delta;
        cell += axis * stride;
    }
    for (int i = int(dot(vec4(bvec4(kinds)), vec4(1.0))) - 1; i >= 0; i--)
        enter_pane(enters[i], texelFetch(glass, ivec2(kinds[i], 0), 0).rgb);
    return voxel == SOLID ? t : NEVER;
}

int field_side() {
    return textureSize(field, 0).x;
}

vec4 field_column(ivec2 cell, out vec2 gap) {
    ivec2 bits = ivec2(texelFetch(field, cell & (field_side() - 1), 0).xy);
    gap = vec2(bits.x >> 16 & 255, bits.x >> 24 & 255);
    return vec4(bits.x & 255, bits.x >> 8 & 255, 0, bits.y);
}

#include "field.glsl"

// The first three panes outdoors go into passage.
void trace_panes(vec3 from, vec3 way, vec2 span) {
    for (float left = -NEVER; passage.count < 3;) {
        int nearest = -1;
        vec2 first = vec2(NEVER);
        for (int i = 0; i < pane_count; i++) {
            vec3 low = note(3 * i).xyz, high = note(3 * i + 1).xyz;
            vec2 part = span;
            if (clip_ray(from, way, low, high, part) && part.y > left && part.x < first.x) {
                nearest = i;
                first = part;
            }
        }
        if (nearest < 0)
            return;
        if (first.x > left)
            enter_pane(first.x, note(3 * nearest + 2).rgb);
        left = first.y;
    }
}
