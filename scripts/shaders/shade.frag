// The light that leaves each surface, function for function as in runtime/light/shade_simd.c.
// Its switches turn on what only some scenes, some moments or some cells of a frame need.
#include "common.glsl"
#include "gbuffer.glsl"
#include "light.glsl"
#include "bodies.glsl"
#include "relief.glsl"
#include "surface.glsl"

uniform usampler2D gbuffer, lamp_maps;
uniform usampler2D solid, behind; // ghosts show only where they are nearer than the solid, over its light
uniform sampler2D contact;        // it wraps round
uniform int contact_mask;

// Where in the notes the cell's blobs, the sun's bodies and its lamps start, and where those end. A lamp is its place
// and radius, its colour and map, its beam, a count of bodies, and those bodies.
flat in vec4 source;

out uvec4 lit;

Surface read_surface(uvec4 pixel) {
    return surface_of(point_at(ivec2(gl_FragCoord.xy), height_of(pixel)), bytes_of(pixel.x), bytes_of(pixel.y),
                      bytes_of(pixel.z), bytes_of(pixel.w), int(pixel.w >> 24));
}

float contact_light(Surface s) {
    vec2 within = clamp(s.at.xy + FIELD_MARGIN, vec2(0.0), room.xy + (2.0 * FIELD_MARGIN - 0.01));
    float shadow = texelFetch(contact, ivec2(within * FIELD_TEXELS) & contact_mask, 0).r;
    shadow *= saturate(1.0 - (s.at.z - ground_under(s.at.xy)) * 2.5);
#if BODIES
    for (int i = int(source.x); i < int(source.y); i++) {
        vec3 to = s.at - note(i).xyz;
        float underfoot = 0.8 * ease(BLOB_RADIUS * BLOB_RADIUS, 0.01, dot(to.xy, to.xy));
        shadow = max(shadow, to.z > -0.5 ? underfoot * saturate(1.0 - to.z * 2.5) : 0.0);
    }
#endif
    return 1.0 - 0.8 * shadow;
}

vec3 within_walls(vec3 p, float inset) {
    return bool(INDOORS) ? vec3(min(max(p.xy, inset), room.xy - inset), min(p.z, room.z - inset)) : p;
}

vec4 rows_lit(ivec2 texel, ivec4 least, float weight) {
    return mix(vec4(0.0), vec4(weight), greaterThanEqual(ivec4(texelFetch(sun_texels, texel, 0)), least));
}

vec3 sun_reaching(Surface s) {
    vec3 at = within_walls(sun_probe(s), 0.16) * sun_map.axes + sun_map.offset;
    ivec2 cell = ivec2(clamp(at.xy, vec2(1.0), sun_map.size.xy - 2.0));
    vec2 f = clamp(at.xy - vec2(cell), 0.0, 1.0);
    vec2 weights[3] = vec2[3](0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f);
    float depth = at.z - sun_slack(s);
    vec3 sum = vec3(0.0);
#if SUN_LAYERS
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            sum += sun_texel(cell + ivec2(i - 1, j - 1), depth) * weights[i].x * weights[j].y;
    sum /= SUN_TINTS;
#else
    // A texel holds four rows, from an even one.
    vec3 three = vec3(weights[0].y, weights[1].y, weights[2].y);
    vec4 rows = (cell.y & 1) == 1 ? vec4(three, 0.0) : vec4(0.0, three);
    ivec4 least = ivec4(clamp(depth, 1.0, float(SUN_DEPTHS - 1)));
    ivec2 texel = ivec2((cell.y - 1) >> 1, cell.x);
    sum = vec3(dot(rows, rows_lit(texel - ivec2(0, 1), least, weights[0].x) + rows_lit(texel, least, weights[1].x) +
                             rows_lit(texel + ivec2(0, 1), least, weights[2].x)));
#endif

    float light = sun_share(s);
#if BODIES
    light *= past_walkers(int(source.y), int(source.z), s.at, moment.to_sun, float(SUN_DEPTHS), s.walker);
#endif
    return sum * light;
}

// What the panes before a distance leave of one texel's light.
vec3 lamp_tint(uvec4 texel, uint needed) {
    bvec3 crossed = lessThan(texel.yzw >> SUN_DEPTH_SHIFT, uvec3(needed));
    return tint_of(crossed.z ? texel.w : crossed.y ? texel.z : crossed.x ? texel.y : TINT_CLEAR);
}

vec3 lamp_reaching(int map, float radius, vec3 to) {
    const float HALF = float(LAMP_SIDE) / 2.0;
    vec2 uv = to.xy / (abs(to.x) + abs(to.y) + abs(to.z) + 1e-6);
    if (to.z > 0.0)
        uv = (1.0 - abs(uv.yx)) * (2.0 * step(0.0, uv) - 1.0);
    uv = uv * HALF + (HALF - 0.5);
    ivec2 cell = clamp(ivec2(uv), 0, LAMP_SIDE - 2);
    vec2 f = clamp(uv - vec2(cell), 0.0, 1.0);
    cell += ivec2(map & (LAMPS_A_ROW - 1), map >> LAMPS_SHIFT) * LAMP_SIDE;
    uint needed = uint(int(saturate((length(to) - LAMP_SLACK) / radius) * LAMP_FULL));
#if TINTS
    uvec4 a = texelFetch(lamp_maps, cell, 0), b = texelFetch(lamp_maps, cell + ivec2(1, 0), 0);
    uvec4 c = texelFetch(lamp_maps, cell + ivec2(0, 1), 0), d = texelFetch(lamp_maps, cell + 1, 0);
    uvec4 reach = uvec4(a.x, b.x, c.x, d.x);
#else
    uvec4 reach = texelFetch(lamp_maps, cell, 0);
#endif
    ivec4 parts = ivec4(reach >> 8), level = ivec4(needed);
    vec4 share = mix(vec4(0.0), vec4(ivec4(reach & 255u)) * (1.0 / 255.0), greaterThanEqual(parts & 4095, level));
    share = mix(share, vec4(1.0), greaterThanEqual(parts >> 12, level));
    share *= vec4(1.0 - f.x, f.x, 1.0 - f.x, f.x) * vec4(1.0 - f.yy, f.yy);
    float sum = dot(share, vec4(1.0)), part = ease(0.18, 0.82, sum);
#if TINTS
    mat4x3 tints = mat4x3(lamp_tint(a, needed), lamp_tint(b, needed), lamp_tint(c, needed), lamp_tint(d, needed));
    return tints * share * (part / (SUN_TINTS * sum + 1e-6));
#else
    return vec3(part);
#endif
}

vec3 lamplight(Surface s, inout vec3 glints) {
    vec3 sum = vec3(0.0);
#if LAMPS
    for (int i = int(source.z), end = int(source.w); i < end; i += 4) {
        vec4 lamp = note(i), color = note(i + 1);
        vec3 to = s.at - lamp.xyz;
        float square = dot(to, to) + 1e-6, range = sqrt(square);
        vec3 way = to * (-1.0 / range);
        float light = lamp_falloff(square, range, lamp.w);
#if SPOTS
        light *= lamp_beam(note(i + 2), way);
#endif
#if BODIES
        int first = i + 4;
        i += 3 * int(note(i + 3).x);
        light *= past_walkers(first, i + 4, s.at, way, range, s.walker);
#endif
        float lift = lamp_lift(range);
        to = within_walls(s.at + s.normal * (s.ground ? 0.0 : lift), min(0.1 + lift, 0.36)) - lamp.xyz;
        sum += take_lamp(s, color.rgb * light * lamp_reaching(int(color.w), lamp.w, to), way, glints);
    }
#endif
    return sum;
}

#include "shading.glsl"

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uvec4 pixel = texelFetch(gbuffer, at, 0);
#if GHOSTS
    if (pixel.x == 0u || level_of(pixel) <= level_of(texelFetch(solid, at, 0)))
        discard;
    vec3 color = mix(color_at(behind, at), shade(read_surface(pixel)), bytes_of(pixel.x).a);
#else
    vec3 color = pixel.x == 0u ? moment.backdrop : shade(read_surface(pixel));
#endif
    lit = uvec4(floatBitsToUint(color), 0u);
}
