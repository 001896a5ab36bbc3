// What every pass starts with. Textures hold their top row first; only the last pass turns the picture over.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp usampler3D;

const float NEVER = 1e30;
const float GBUFFER_Z0 = -4.0, GBUFFER_SPAN = 24.0;
const float FIELD_TEXELS = 20.0, FIELD_MARGIN = 2.0;
const int LAMP_SIDE = 96, LAMPS_A_ROW = 8, MAX_LAMPS = 64, MAX_FIGURES = 64;
const int SUN_DEPTH_SHIFT = 18, SUN_DEPTHS = 1 << 14;
const float SUN_TINTS = 63.0, LAMP_FULL = 4095.0;
const uint TINT_CLEAR = (1u << SUN_DEPTH_SHIFT) - 1u, NO_TINT = 4095u << SUN_DEPTH_SHIFT;

// The point at height z under frame position (x, y) is base + x across + y along + z eye.
struct Rays {
    vec3 base, across, along, eye;
};

uniform Rays rays;
uniform vec2 frame_size;

vec3 point_at(ivec2 pixel, float z) {
    vec2 middle = vec2(pixel) + 0.5;
    return rays.base + middle.x * rays.across + middle.y * rays.along + z * rays.eye;
}

float level_of(vec4 height) {
    return round(height.r * 255.0) * 256.0 + round(height.g * 255.0);
}

float height_of(vec4 height) {
    return GBUFFER_Z0 + level_of(height) * (GBUFFER_SPAN / 65535.0);
}

// Out of SUN_TINTS.
vec3 tint_of(uint bits) {
    return vec3(uvec3(bits, bits >> 6, bits >> 12) & 63u);
}

uvec3 lamp_levels(vec3 distances, float radius) {
    return uvec3(clamp(distances / radius, 0.0, 1.0) * LAMP_FULL);
}

// Shortens span, a range of t along from + t way, to its part in the box, and says whether there is one.
bool clip_ray(vec3 from, vec3 way, vec3 low, vec3 high, inout vec2 span) {
    for (int i = 0; i < 3; i++) {
        if (abs(way[i]) >= 1e-12) {
            float a = (low[i] - from[i]) / way[i], b = (high[i] - from[i]) / way[i];
            span = vec2(max(span.x, min(a, b)), min(span.y, max(a, b)));
        } else if (from[i] < low[i] || from[i] >= high[i]) {
            return false;
        }
    }
    return span.x < span.y;
}
