// The light that leaves each surface, function for function as in runtime/light/shade_simd.c.
// Its switches turn on what only some scenes, some moments or some cells of a frame need.
#include "common.glsl"
#include "gbuffer.glsl"
#include "light.glsl"
#include "bodies.glsl"
#include "polish.glsl"
#include "relief.glsl"

uniform usampler2D gbuffer, lamp_maps;
uniform usampler2D solid, behind; // ghosts show only where they are nearer than the solid, over its light
uniform sampler2D contact;        // it wraps round
uniform int contact_mask;
uniform vec3 halfway; // between the ways to the sun and to the viewer

// Where in the notes the cell's blobs, the sun's bodies and its lamps start, and where those end. A lamp is its place
// and radius, its colour and map, its beam, a count of bodies, and those bodies.
flat in vec4 source;

out uvec4 lit;

struct Surface {
    vec3 at, normal, albedo;
    float occlusion, specular, emissive, translucency;
    bool ground, walker, pane;
    Polish polish;
};

Surface read_surface(uvec4 pixel) {
    vec4 color = bytes_of(pixel.x), normal = bytes_of(pixel.y), height = bytes_of(pixel.z), m = bytes_of(pixel.w);
    vec3 albedo = color.rgb * color.rgb;
    int kind = int(pixel.w >> 24);
    return Surface(point_at(ivec2(gl_FragCoord.xy), height_of(pixel)), normalize(normal.xyz - 0.5), albedo, m.r, m.g,
                   m.b, height.b, kind == SURFACE_GROUND, kind == SURFACE_WALKER, kind == SURFACE_WINDOW && m.g > 0.7,
                   polish_of(normal.a, height.a, albedo));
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
    vec3 p = s.at + s.normal * (s.ground ? 0.0 : 0.12 + 0.1 * s.translucency);
    vec3 at = within_walls(p, 0.16) * sun_map.axes + sun_map.offset;
    ivec2 cell = ivec2(clamp(at.xy, vec2(1.0), sun_map.size.xy - 2.0));
    vec2 f = clamp(at.xy - vec2(cell), 0.0, 1.0);
    vec2 weights[3] = vec2[3](0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f);
    float depth = at.z - 2.0 - 24.0 * s.translucency;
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

    float light = s.at.z > -0.3 ? 1.0 : 0.0;
#if BODIES
    light *= past_walkers(int(source.y), int(source.z), s.at, moment.to_sun, float(SUN_DEPTHS), s.walker);
#endif
#if !INDOORS
    light *= 1.0 - moment.clouds * ease(0.5, 0.8, noise(s.at.xy * 0.09 + moment.seconds * 0.02 * vec2(1.0, 0.4)));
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
    uint needed = uint(int(saturate((length(to) - 0.04) / radius) * LAMP_FULL));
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

// As a matt surface takes it. What a polished one mirrors goes into glints.
vec3 lamplight(Surface s, inout vec3 glints) {
    vec3 sum = vec3(0.0);
#if LAMPS
    for (int i = int(source.z), end = int(source.w); i < end; i += 4) {
        vec4 lamp = note(i), color = note(i + 1);
        vec3 to = s.at - lamp.xyz;
        float square = dot(to, to) + 1e-6, range = sqrt(square), left = max(1.0 - range / lamp.w, 0.0);
        vec3 way = to * (-1.0 / range);
        float light = left * left / (1.0 + 0.3 * square);
#if SPOTS
        light *= ease(0.0, 1.0, dot(note(i + 2), vec4(-way, 1.0)));
#endif
#if BODIES
        int first = i + 4;
        i += 3 * int(note(i + 3).x);
        light *= past_walkers(first, i + 4, s.at, way, range, s.walker);
#endif
        float lift = 0.06 + 0.03 * range;
        to = within_walls(s.at + s.normal * (s.ground ? 0.0 : lift), min(0.1 + lift, 0.36)) - lamp.xyz;
        vec3 reaching = color.rgb * light * lamp_reaching(int(color.w), lamp.w, to);
        sum += reaching * (0.8 * saturate(dot(s.normal, way)) + 0.2);
#if POLISH
        glints += reaching * polish_glint(s.polish, s.normal, way);
#endif
    }
#endif
    return sum;
}

vec3 vary_meadow(Surface s) {
    float shift = (0.65 * noise(s.at.xy * 0.22) + 0.35 * noise(s.at.xy * 0.9) - 0.5) * moment.meadow;
    return s.albedo * (1.0 + shift * vec3(1.0, 0.6, 0.1));
}

vec3 through_fog(Surface s, vec3 color) {
    float far = 1.0 - gl_FragCoord.y / frame_size.y;
    float mist = 0.0;
#if MIST
    float wisps = noise(s.at.xy * 0.16 - vec2(moment.seconds * 0.05, 0.0));
    mist = moment.mist * saturate(1.0 - s.at.z * 0.5) * (0.2 + wisps);
#endif
    return mix(color, moment.fog_color, saturate(moment.fog * (0.2 + 0.8 * far * far) + mist));
}

vec3 shade(Surface s) {
    float open = s.occlusion * contact_light(s);
    vec3 ambient = mix(moment.ground, moment.sky, 0.5 + 0.5 * s.normal.z);
    vec3 glints = vec3(0.0), shine = ambient * 0.1 * s.specular;
    vec3 light = ambient * (0.25 + 0.75 * open) + lamplight(s, glints) * (0.35 + 0.65 * open);
#if SUN
    float facing = dot(s.normal, moment.to_sun);
    facing = saturate(facing + s.translucency * 0.3 * (1.0 - facing));
    vec3 sun = sun_reaching(s) * moment.sun;
    light += sun * (1.5 * facing / (facing + 0.5) * (0.7 + 0.3 * open));
    float glint = saturate(dot(s.normal, halfway));
    glint *= glint, glint *= glint, glint *= glint, glint *= glint, glint *= glint;
    shine += sun * (0.5 * glint * s.specular * saturate(8.0 * facing));
#if POLISH
    glints += sun * polish_glint(s.polish, s.normal, moment.to_sun);
#endif
#endif

    vec3 tone = s.albedo;
#if !INDOORS
    tone = s.ground ? vary_meadow(s) : tone;
#endif
#if POLISH
    tone *= polish_diffuse(s.polish);
    if (s.polish.present)
        shine = glints * s.polish.color + polish_surroundings(s.polish, s.normal) * (0.25 + 0.75 * open);
#endif
    vec3 color = mix(tone, vec3(1.0), moment.whiten) * light * moment.diffuse + shine * moment.specular;
    color += s.pane ? s.albedo * moment.pane + moment.pane_glow : s.albedo * (s.emissive * moment.emissive);
    return through_fog(s, color);
}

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
