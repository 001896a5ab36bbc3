// What the lighting passes share.

// As scripts/ops/light/moment.lua describes it.
struct Moment {
    vec3 to_sun, sun, sky, ground, pane, pane_glow, fog_color, backdrop;
    float emissive, diffuse, specular, shafts, fog, mist, clouds, meadow, rain, seconds;
    float saturation, bloom, vignette, whiten;
};

// A point p is at p * axes + offset, in texels and levels of depth.
struct SunMap {
    mat3 axes;
    vec3 offset, size;
};

uniform Moment moment;
uniform SunMap sun_map;
uniform usampler2D sun_texels;
uniform vec3 room; // width, depth and ceiling
uniform bool indoors, sunny;

float saturate(float v) {
    return clamp(v, 0.0, 1.0);
}

// Unlike smoothstep, it may also fall.
float ease(float low, float high, float v) {
    float t = saturate((v - low) / (high - low));
    return t * t * (3.0 - 2.0 * t);
}

// Colours travel between passes in integer textures, which need no extension: surfaces as the bits of their floats,
// and glow as 16 bits each of shafts over bloom.
const float GLOW_STEPS = 16384.0;

uvec3 pack_glow(vec3 air, vec3 bloom) {
    return uvec3(min(air * GLOW_STEPS + 0.5, 65535.0)) << 16 | uvec3(min(bloom * GLOW_STEPS + 0.5, 65535.0));
}

vec3 air_of(uvec3 glow) {
    return vec3(ivec3(glow >> 16)) * (1.0 / GLOW_STEPS);
}

vec3 bloom_of(uvec3 glow) {
    return vec3(ivec3(glow & 65535u)) * (1.0 / GLOW_STEPS);
}

// Nothing beyond the edges.
uvec3 glow_texel(usampler2D glow, ivec2 at) {
    ivec2 inside = clamp(at, ivec2(0), (ivec2(frame_size) - 1) >> 1);
    return texelFetch(glow, inside, 0).rgb * uint(inside == at);
}

// The sunlight, out of SUN_TINTS, that reaches a depth in one texel.
vec3 sun_texel(ivec2 at, float depth) {
    uvec4 layers = texelFetch(sun_texels, at, 0);
    uint least = uint(clamp(depth, 1.0, float(SUN_DEPTHS - 1))) << SUN_DEPTH_SHIFT;
    uint texel = layers.x >= least ? layers.x : layers.y >= least ? layers.y : layers.z >= least ? layers.z : layers.w;
    return texel >= least ? tint_of(texel) : vec3(0.0);
}

// 16 well-mixed bits.
int hash(int x, int y) {
    uint mixed = uint(x) * 374761393u + uint(y) * 668265263u;
    return int((mixed ^ mixed >> 13) * 1274126177u >> 16);
}

// Smooth value noise from 0 to 1, for coordinates over -1024.
float noise(vec2 p) {
    p += 1024.0;
    ivec2 c = ivec2(max(p, 0.0));
    vec2 t = smoothstep(0.0, 1.0, p - vec2(c));
    float back = mix(float(hash(c.x, c.y)), float(hash(c.x + 1, c.y)), t.x);
    float front = mix(float(hash(c.x, c.y + 1)), float(hash(c.x + 1, c.y + 1)), t.x);
    return mix(back, front, t.y) / 65535.0;
}
