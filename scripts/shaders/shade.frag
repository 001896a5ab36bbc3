// The light that leaves each surface, function for function as in runtime/light/shade_simd.c.
// SPOTS, TINTS, BODIES and NOISE switch on what only some scenes, or some parts of a frame, need.
#include "common.glsl"
#include "light.glsl"

const int SURFACE_WALKER = 252, SURFACE_WINDOW = 253, SURFACE_GROUND = 254;

uniform sampler2D albedo, normal, height, material, field;
uniform sampler2D solid_height; // ghosts show only where they are nearer than this
uniform usampler2D lamp_maps, behind;
uniform bool ghosts;
uniform int lamp_count, figure_count;
uniform vec4 lamps[MAX_LAMPS], lamp_colors[MAX_LAMPS]; // w is the radius, and the number of the lamp's map
uniform vec3 figures[MAX_FIGURES];                     // x, y and height
uniform sampler2D notes;                               // a row for each lamp, and a last for the sun

#include "bodies.glsl"

out uvec4 lit;

struct Surface {
    vec3 at, normal, albedo;
    float occlusion, specular, emissive, translucency;
    bool ground, walker, pane;
};

Surface read_surface(ivec2 pixel) {
    vec3 color = texelFetch(albedo, pixel, 0).rgb;
    vec4 level = texelFetch(height, pixel, 0), m = texelFetch(material, pixel, 0);
    int kind = int(round(m.a * 255.0));
    return Surface(point_at(pixel, height_of(level)), normalize(texelFetch(normal, pixel, 0).xyz - 0.5),
                   color * color, m.r, m.g, m.b, level.b, kind == SURFACE_GROUND, kind == SURFACE_WALKER,
                   kind == SURFACE_WINDOW && m.g > 0.7);
}

float contact_light(Surface s) {
    ivec2 texel = clamp(ivec2((s.at.xy + FIELD_MARGIN) * FIELD_TEXELS), ivec2(0), textureSize(field, 0) - 1);
    float shadow = texelFetch(field, texel, 0).b;
    for (int i = 0; i < figure_count; i++) {
        vec2 to = s.at.xy - figures[i].xy;
        shadow = max(shadow, 0.8 * ease(0.16, 0.01, dot(to, to)));
    }
    return 1.0 - 0.8 * shadow * saturate(1.0 - s.at.z * 2.5);
}

vec3 within_walls(vec3 p, float inset) {
    return indoors ? vec3(min(max(p.xy, inset), room.xy - inset), min(p.z, room.z - inset)) : p;
}

vec3 sun_reaching(Surface s) {
    vec3 p = s.at + s.normal * (s.ground ? 0.0 : 0.12 + 0.1 * s.translucency);
    vec3 at = within_walls(p, 0.16) * sun_map.axes + sun_map.offset;
    ivec2 cell = ivec2(clamp(at.xy, vec2(1.0), sun_map.size.xy - 2.0));
    vec2 f = clamp(at.xy - vec2(cell), 0.0, 1.0);
    vec2 weights[3] = vec2[3](0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f);
    float depth = at.z - 2.0 - 24.0 * s.translucency;
    vec3 sum = vec3(0.0);
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            sum += sun_texel(cell + ivec2(i - 1, j - 1), depth) * weights[i].x * weights[j].y;

    float light = s.at.z > -0.3 ? 1.0 / SUN_TINTS : 0.0;
#if BODIES
    light *= past_walkers(lamp_count, s.at, moment.to_sun, float(SUN_DEPTHS), s.walker);
#endif
    if (bool(NOISE) && moment.clouds > 0.0) {
        float cloud = noise(s.at.xy * 0.09 + moment.seconds * 0.02 * vec2(1.0, 0.4));
        light *= 1.0 - moment.clouds * ease(0.5, 0.8, cloud);
    }
    return sum * light;
}

// What the panes before a distance leave of one texel's light.
vec3 lamp_tint(uvec4 texel, uint needed) {
    bvec3 crossed = lessThan(texel.yzw >> SUN_DEPTH_SHIFT, uvec3(needed));
    return tint_of(crossed.z ? texel.w : crossed.y ? texel.z : crossed.x ? texel.y : TINT_CLEAR);
}

vec3 lamp_reaching(float map, float radius, vec3 to) {
    const float HALF = float(LAMP_SIDE) / 2.0;
    vec2 uv = to.xy / (abs(to.x) + abs(to.y) + abs(to.z) + 1e-6);
    if (to.z > 0.0)
        uv = (1.0 - abs(uv.yx)) * (2.0 * step(0.0, uv) - 1.0);
    uv = uv * HALF + (HALF - 0.5);
    ivec2 cell = clamp(ivec2(uv), 0, LAMP_SIDE - 2);
    vec2 f = clamp(uv - vec2(cell), 0.0, 1.0);
    cell += ivec2(mod(map, float(LAMPS_A_ROW)), map / float(LAMPS_A_ROW)) * LAMP_SIDE;
    uint needed = uint(saturate((length(to) - 0.04) / radius) * LAMP_FULL);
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

vec3 lamplight(Surface s) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < lamp_count; i++) {
        vec3 to = s.at - lamps[i].xyz;
        float radius = lamps[i].w, square = dot(to, to) + 1e-6;
        if (square >= radius * radius)
            continue;
        float range = sqrt(square), left = 1.0 - range / radius;
        float light = left * left / (1.0 + 0.3 * square) * (0.8 * saturate(-dot(s.normal, to) / range) + 0.2);
#if SPOTS
        light *= ease(0.0, 1.0, dot(texelFetch(notes, ivec2(0, i), 0), vec4(to / range, 1.0)));
#endif
#if BODIES
        light *= past_walkers(i, s.at, -to / range, range, s.walker);
#endif
        float lift = 0.06 + 0.03 * range;
        to = within_walls(s.at + s.normal * (s.ground ? 0.0 : lift), min(0.1 + lift, 0.36)) - lamps[i].xyz;
        sum += lamp_colors[i].rgb * light * lamp_reaching(lamp_colors[i].w, radius, to);
    }
    return sum;
}

vec3 vary_meadow(Surface s) {
    float shift = (0.65 * noise(s.at.xy * 0.22) + 0.35 * noise(s.at.xy * 0.9) - 0.5) * moment.meadow;
    return s.albedo * (1.0 + shift * vec3(1.0, 0.6, 0.1));
}

vec3 through_fog(Surface s, vec3 color) {
    float far = 1.0 - gl_FragCoord.y / frame_size.y;
    float wisps = noise(s.at.xy * 0.16 - vec2(moment.seconds * 0.05, 0.0));
    float mist = moment.mist * saturate(1.0 - s.at.z * 0.5) * (0.2 + wisps);
    return mix(color, moment.fog_color, saturate(moment.fog * (0.2 + 0.8 * far * far) + mist));
}

vec3 shade(Surface s) {
    float open = s.occlusion * contact_light(s);
    vec3 ambient = mix(moment.ground, moment.sky, 0.5 + 0.5 * s.normal.z);
    vec3 light = ambient * (0.25 + 0.75 * open) + lamplight(s) * (0.35 + 0.65 * open);

    vec3 shine = ambient * 0.1 * s.specular;
    float facing = dot(s.normal, moment.to_sun);
    facing = saturate(facing + s.translucency * 0.3 * (1.0 - facing));
    if (sunny && facing > 0.0) {
        vec3 sun = sun_reaching(s) * moment.sun;
        light += sun * 1.5 * facing / (facing + 0.5) * (0.7 + 0.3 * open);
        float glint = saturate(dot(s.normal, normalize(moment.to_sun + normalize(rays.eye))));
        glint *= glint, glint *= glint, glint *= glint, glint *= glint, glint *= glint;
        shine += sun * 0.5 * glint * s.specular * saturate(8.0 * facing);
    }

    bool meadow = bool(NOISE) && s.ground && moment.meadow > 0.0;
    vec3 tone = mix(meadow ? vary_meadow(s) : s.albedo, vec3(1.0), moment.whiten);
    vec3 color = tone * light * moment.diffuse + shine * moment.specular;
    color += s.pane ? s.albedo * moment.pane + moment.pane_glow : s.albedo * s.emissive * moment.emissive;
    return bool(NOISE) && moment.fog + moment.mist > 0.0 ? through_fog(s, color) : color;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 color = moment.backdrop;
    float opacity = texelFetch(albedo, pixel, 0).a;
    if (ghosts) {
        color = uintBitsToFloat(texelFetch(behind, pixel, 0).rgb);
        opacity *= float(level_of(texelFetch(height, pixel, 0)) > level_of(texelFetch(solid_height, pixel, 0)));
    }
    if (opacity > 0.0)
        color = mix(color, shade(read_surface(pixel)), opacity);
    lit = uvec4(floatBitsToUint(color), 0u);
}
