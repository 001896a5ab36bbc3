// The light that leaves each surface, function for function as in runtime/light/shade_simd.c.
#include "common.glsl"
#include "light.glsl"

const float FIGURE_RADIUS = 0.2;
const int SURFACE_WINDOW = 253, SURFACE_GROUND = 254;

uniform sampler2D albedo, normal, height, material, field;
uniform sampler2D solid_height; // ghosts show only where they are nearer than this
uniform usampler2D lamp_maps, behind;
uniform bool ghosts;
uniform int lamp_count, figure_count;
uniform vec4 lamps[MAX_LAMPS], lamp_colors[MAX_LAMPS]; // w is the radius, and the number of the lamp's map
uniform vec3 figures[MAX_FIGURES];                     // x, y and height

out uvec4 lit;

struct Surface {
    vec3 at, normal, albedo;
    float occlusion, specular, emissive, translucency;
    bool ground, pane;
};

Surface read_surface(ivec2 pixel) {
    vec3 color = texelFetch(albedo, pixel, 0).rgb;
    vec4 level = texelFetch(height, pixel, 0), m = texelFetch(material, pixel, 0);
    int kind = int(round(m.a * 255.0));
    return Surface(point_at(pixel, height_of(level)), normalize(texelFetch(normal, pixel, 0).xyz - 0.5),
                   color * color, m.r, m.g, m.b, level.b, kind == SURFACE_GROUND,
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

float past_figures(Surface s) {
    vec3 way = moment.to_sun / length(moment.to_sun.xy);
    float light = 1.0;
    for (int i = 0; i < figure_count; i++) {
        vec2 to = figures[i].xy - s.at.xy;
        float along = dot(to, way.xy), aside = abs(to.x * way.y - to.y * way.x);
        float shadow = ease(FIGURE_RADIUS + 0.06, FIGURE_RADIUS - 0.06, aside) *
                       ease(0.05, -0.15, s.at.z + along * way.z - figures[i].z);
        light *= 1.0 - shadow * ease(-0.1, 0.05, along - (s.ground ? 0.0 : 0.4));
    }
    return light;
}

vec3 within_walls(vec3 p) {
    return indoors ? vec3(clamp(p.xy, vec2(0.16), room.xy - 0.16), min(p.z, room.z - 0.16)) : p;
}

vec3 sun_reaching(Surface s) {
    vec3 p = s.at + s.normal * (s.ground ? 0.0 : 0.12 + 0.1 * s.translucency);
    vec3 at = within_walls(p) * sun_map.axes + sun_map.offset;
    ivec2 cell = ivec2(clamp(at.xy, vec2(1.0), sun_map.size.xy - 2.0));
    vec2 f = clamp(at.xy - vec2(cell), 0.0, 1.0);
    vec2 weights[3] = vec2[3](0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f);
    float depth = at.z - 2.0 - 24.0 * s.translucency;
    vec3 sum = vec3(0.0);
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            sum += sun_texel(cell + ivec2(i - 1, j - 1), depth) * weights[i].x * weights[j].y;

    float light = s.at.z > -0.3 ? past_figures(s) / SUN_TINTS : 0.0;
    if (moment.clouds > 0.0) {
        float cloud = noise(s.at.xy * 0.09 + moment.seconds * 0.02 * vec2(1.0, 0.4));
        light *= 1.0 - moment.clouds * ease(0.5, 0.8, cloud);
    }
    return sum * light;
}

float lamp_reaching(float map, float radius, vec3 to) {
    const float HALF = float(LAMP_SIDE) / 2.0;
    vec2 uv = to.xy / (abs(to.x) + abs(to.y) + abs(to.z) + 1e-6);
    if (to.z > 0.0)
        uv = (1.0 - abs(uv.yx)) * (2.0 * step(0.0, uv) - 1.0);
    uv = uv * HALF + (HALF - 0.5);
    ivec2 cell = clamp(ivec2(uv), 0, LAMP_SIDE - 2);
    vec2 f = clamp(uv - vec2(cell), 0.0, 1.0);
    cell += ivec2(mod(map, float(LAMPS_A_ROW)), map / float(LAMPS_A_ROW)) * LAMP_SIDE;
    uvec4 reach = texelFetch(lamp_maps, cell, 0);
    uint needed = uint(saturate((length(to) - 0.04) / radius) * 65535.0);
    vec4 reached = vec4(greaterThanEqual(reach, uvec4(needed)));
    return mix(mix(reached.x, reached.y, f.x), mix(reached.z, reached.w, f.x), f.y);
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
        to = within_walls(s.at + s.normal * (s.ground ? 0.0 : 0.06 + 0.03 * range)) - lamps[i].xyz;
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
        float glint = pow(saturate(dot(s.normal, normalize(moment.to_sun + normalize(rays.eye)))), 32.0);
        shine += sun * 0.5 * glint * s.specular * saturate(8.0 * facing);
    }

    vec3 tone = mix(s.ground && moment.meadow > 0.0 ? vary_meadow(s) : s.albedo, vec3(1.0), moment.whiten);
    vec3 color = tone * light * moment.diffuse + shine * moment.specular;
    color += s.pane ? s.albedo * moment.pane + moment.pane_glow : s.albedo * s.emissive * moment.emissive;
    return moment.fog + moment.mist > 0.0 ? through_fog(s, color) : color;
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
