// The light that leaves each surface.
#include "love/shadows.glsl"

const int MOST_LAMPS = 64;

uniform sampler2D sunlit;
uniform int lamp_count;
// Each is its place and radius; its colour, and the radius of its fixture or minus that of its carrier; and its beam.
uniform vec4 lamps[3 * MOST_LAMPS];

float contact_light(Surface s) {
    vec2 at = clamp((s.at.xy - field_corner) * FIELD_TEXELS, 2.0, float(field_side()) - 2.0);
    at /= vec2(textureSize(columns, 0));
    float shadow = max(textureLod(summary, at, 0.0).r, textureLod(summary, at + vec2(0.0, 0.5), 0.0).r);
    return 1.0 - 0.8 * shadow * saturate(1.0 - (s.at.z - ground_under(s.at.xy)) * 2.5);
}

// Softened over the pixels round it that are on the same surface.
vec3 sun_reaching(Surface s) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 off = ivec2(i % 3, i / 3) - 1, at = clamp(ivec2(gl_FragCoord.xy) + off, ivec2(0), ivec2(frame_size) - 1);
        float weight = abs(height_at(at) - s.at.z) < 0.1 ? (off.x == 0 ? 2.0 : 1.0) * (off.y == 0 ? 3.0 : 1.0) : 0.0;
        sum += vec2(texelFetch(sunlit, at, 0).r, 1.0) * weight;
    }
    return vec3(sum.x / sum.y * sun_share(s));
}

vec3 lamplight(Surface s, inout vec3 glints) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 3 * lamp_count; i += 3) {
        vec3 to = s.at - lamps[i].xyz;
        float square = dot(to, to) + 1e-6, range = sqrt(square);
        vec3 way = to * (-1.0 / range);
        float light = lamp_falloff(square, range, lamps[i].w) * lamp_beam(lamps[i + 2], way);
        if (light > 0.0) {
            to += s.normal * (s.ground ? 0.0 : lamp_lift(range));
            float far = length(to) + 1e-6;
            if (reaches(s, lamps[i].xyz, to / far, far - LAMP_SLACK, max(vec2(1.0, -1.0) * lamps[i + 1].w, 0.0)))
                sum += take_lamp(s, lamps[i + 1].rgb * light, way, glints);
        }
    }
    return sum;
}

#include "shading.glsl"

void effect() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    love_PixelColor = vec4(texelFetch(g_albedo, pixel, 0).a > 0.0 ? shade(read_surface(pixel)) : moment.backdrop, 1.0);
}
