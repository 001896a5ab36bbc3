// What every pass starts with, after the numbers of scripts/web/layout.js.
// Textures hold their top row first; only the last pass turns the picture over.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp usampler3D;
precision highp sampler2DArray;
precision highp usampler2DArray;

const float NEVER = 1e30;
const float LAMP_FULL = 4095.0;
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

// Lists of numbers that scripts/web/streams.js sends.
uniform sampler2D notes;

vec4 note(int i) {
    return texelFetch(notes, ivec2(i & (NOTES_WIDTH - 1), i >> NOTES_SHIFT), 0);
}

float saturate(float v) {
    return clamp(v, 0.0, 1.0);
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
