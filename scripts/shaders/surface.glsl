// A surface, and how it takes the sun and a lamp, in the browser and in LOVE.
#include "polish.glsl"

const float LAMP_SLACK = 0.04; // what stops a ray this near to its end casts no shadow

struct Surface {
    vec3 at, normal, albedo;
    float occlusion, specular, emissive, translucency;
    bool ground, walker, pane;
    Polish polish;
};

// The alpha of the normal is roughness, and that of the height is metal.
Surface surface_of(vec3 at, vec4 color, vec4 normal, vec4 height, vec4 m, int kind) {
    vec3 albedo = color.rgb * color.rgb;
    return Surface(at, normalize(normal.xyz - 0.5), albedo, m.r, m.g, m.b, height.b, kind == SURFACE_GROUND,
                   kind == SURFACE_WALKER, kind == SURFACE_WINDOW && m.g > 0.7, polish_of(normal.a, height.a, albedo));
}

// Where the sun is looked for: a little off the surface, so that it does not shade itself.
vec3 sun_probe(Surface s) {
    return s.at + s.normal * (s.ground ? 0.0 : 0.12 + 0.1 * s.translucency);
}

// How far the sun gets past what stops it, in levels of depth.
float sun_slack(Surface s) {
    return 2.0 + 24.0 * s.translucency;
}

// What the clouds leave of the sun.
float sun_share(Surface s) {
    float light = s.at.z > -0.3 ? 1.0 : 0.0;
#if !INDOORS
    light *= 1.0 - moment.clouds * ease(0.5, 0.8, noise(s.at.xy * 0.09 + moment.seconds * 0.02 * vec2(1.0, 0.4)));
#endif
    return light;
}

// At a range, whose square is also given.
float lamp_falloff(float square, float range, float radius) {
    float left = max(1.0 - range / radius, 0.0);
    return left * left / (1.0 + 0.3 * square);
}

// The way is a unit vector to the lamp.
float lamp_beam(vec4 beam, vec3 way) {
    return ease(0.0, 1.0, dot(beam, vec4(-way, 1.0)));
}

// How far off the surface a lamp is looked for.
float lamp_lift(float range) {
    return 0.06 + 0.03 * range;
}

// As a matt surface takes it. What a polished one mirrors goes into glints.
vec3 take_lamp(Surface s, vec3 reaching, vec3 way, inout vec3 glints) {
#if POLISH
    glints += reaching * polish_glint(s.polish, s.normal, way);
#endif
    return reaching * (0.8 * saturate(dot(s.normal, way)) + 0.2);
}
