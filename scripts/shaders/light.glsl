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

// Unlike smoothstep, it may also fall.
float ease(float low, float high, float v) {
    float t = saturate((v - low) / (high - low));
    return t * t * (3.0 - 2.0 * t);
}

// Colours travel between passes as the bits of their floats, since integer textures need no extension.
vec3 color_at(usampler2D colors, ivec2 at) {
    return uintBitsToFloat(texelFetch(colors, at, 0).rgb);
}

// The sunlight, out of SUN_TINTS, that reaches a depth in one texel of a map with layers.
vec3 sun_texel(ivec2 at, float depth) {
    uvec4 layers = texelFetch(sun_texels, at.yx, 0);
    uint least = uint(clamp(depth, 1.0, float(SUN_DEPTHS - 1))) << SUN_DEPTH_SHIFT;
    uint texel = layers.x >= least ? layers.x : layers.y >= least ? layers.y : layers.z >= least ? layers.z : layers.w;
    return texel >= least ? tint_of(texel) : vec3(0.0);
}

// 16 well-mixed bits for a point, and for those one on from it along x, along y and along both.
ivec4 hashes(int x, int y) {
    const uint X = 374761393u, Y = 668265263u;
    uvec4 mixed = uint(x) * X + uint(y) * Y + uvec4(0u, X, Y, X + Y);
    return ivec4((mixed ^ mixed >> 13) * 1274126177u >> 16);
}

// Smooth value noise from 0 to 1, for coordinates over -1024.
float noise(vec2 p) {
    p = max(p + 1024.0, 0.0);
    ivec2 c = ivec2(p);
    vec2 t = p - vec2(c);
    t *= t * (3.0 - 2.0 * t);
    vec4 corners = vec4(hashes(c.x, c.y));
    vec2 rows = corners.xz + (corners.yw - corners.xz) * t.x;
    return (rows.x + (rows.y - rows.x) * t.y) * (1.0 / 65535.0);
}
