// Exact rays through a room's volume or the field, as in runtime/light/volume.c, field.c and panes.c.
const uint VOXEL_AIR = 0u, VOXEL_SOLID = 255u;
const int FIELD_BLOCK = 16;

uniform bool indoors;
uniform usampler3D voxels;
uniform sampler2D glass, field;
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

Passage passage = Passage(vec3(1.0), 0, vec4(NEVER), uvec4(0u));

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
    uint last = VOXEL_AIR, voxel = VOXEL_AIR;
    uvec4 kinds = uvec4(VOXEL_AIR); // of the panes, the newest first: this loop is too hot to tint in
    vec4 enters = vec4(0.0);
    float t = span.x;
    while (t < span.y && all(lessThan(uvec3(cell), uvec3(size)))) {
        voxel = texelFetch(voxels, cell, 0).r;
        if (voxel == VOXEL_SOLID)
            break;
        if (last == VOXEL_AIR && voxel != VOXEL_AIR && kinds.w == VOXEL_AIR) {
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
    return voxel == VOXEL_SOLID ? t : NEVER;
}

float trace_field(vec3 from, vec3 way, vec2 span) {
    const float NUDGE = 1e-3;
    const vec3 SCALE = vec3(FIELD_TEXELS, FIELD_TEXELS, FIELD_LEVELS);
    ivec2 size = textureSize(field, 0);
    from = (from + vec3(FIELD_MARGIN, FIELD_MARGIN, 0.0)) * SCALE;
    way *= SCALE;
    if (!clip_ray(from, way, vec3(0.0), vec3(size, 255.0), span))
        return NEVER;
    ivec2 ahead = ivec2(greaterThanEqual(way.xy, vec2(0.0)));
    vec2 per = vec2(2 * ahead - 1) / max(abs(way.xy), 1e-9);
    float per_z = 1.0 / min(way.z, -1e-9);
    for (float t = span.x + NUDGE; t < span.y;) {
        vec3 at = from + way * t;
        ivec2 cell = clamp(ivec2(at.xy), ivec2(0), size - 1);
        vec4 texel = round(texelFetch(field, cell, 0) * 255.0);
        // Above everything in the block, the ray goes to its side or down to its highest top.
        bool above = at.z > texel.a;
        int side = above ? FIELD_BLOCK : 1;
        vec2 to = (vec2((cell & -side) + ahead * side) - at.xy) * per;
        float advance = min(to.x, to.y), next = at.z + way.z * advance;
        if (above)
            advance = min(advance, (texel.a - at.z) * per_z);
        else if (texel.r > 0.0 && min(at.z, next) <= texel.r && max(at.z, next) >= texel.g)
            return at.z > texel.r ? t + (texel.r - at.z) * per_z : t;
        t += max(advance, 0.0) + NUDGE;
    }
    return NEVER;
}

float trace(vec3 from, vec3 way, vec2 span) {
    if (indoors)
        return trace_volume(from, way, span);
    return trace_field(from, way, span);
}
