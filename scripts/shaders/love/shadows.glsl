// Surfaces from the G-buffer, and rays to them from a light. There are no shadow maps: each pixel follows its own.
#include "love/prelude.glsl"
#include "relief.glsl"
#include "surface.glsl"

const float WALKER_RADIUS = 0.45; // within this it does not shade itself

uniform sampler2D g_albedo, g_normal, g_height, g_material, columns, summary;
uniform vec2 field_corner;

float height_at(ivec2 pixel) {
    return GBUFFER_Z0 + level_of(texelFetch(g_height, pixel, 0)) * (GBUFFER_SPAN / 65535.0);
}

Surface read_surface(ivec2 pixel) {
    vec4 m = texelFetch(g_material, pixel, 0);
    return surface_of(point_at(pixel, height_at(pixel)), texelFetch(g_albedo, pixel, 0), texelFetch(g_normal, pixel, 0),
                      texelFetch(g_height, pixel, 0), m, int(round(m.a * 255.0)));
}

int sheet = 0; // the first row of the half of the field that is being read

int field_side() {
    return textureSize(columns, 0).x;
}

vec4 field_column(ivec2 cell, out vec2 gap) {
    cell = clamp(cell - field_side(), 0, field_side() - 1) + ivec2(0, sheet);
    vec4 c = round(texelFetch(columns, cell, 0) * 255.0);
    gap = c.r > 0.0 && c.b > 0.0 && 255.0 - c.a > c.r ? vec2(c.r, 255.0 - c.a) : vec2(0.0);
    return vec4(max(c.r, c.b), 255.0 - max(c.g, c.a), 0.0, round(texelFetch(summary, cell >> 2, 0).g * 255.0));
}

#include "field.glsl"

bool clears_field(vec3 from, vec3 way, vec2 span, bool walkers) {
    float tiles = float(field_side()) / FIELD_TEXELS;
    from.xy -= field_corner;
    if (!clip_ray(from, way, vec3(0.01, 0.01, -1.0), vec3(tiles - 0.01, tiles - 0.01, 1e3), span))
        return true;
    sheet = walkers ? field_side() : 0;
    span.y -= span.x;
    return trace_field(from + way * span.x - vec3(FIELD_MARGIN, FIELD_MARGIN, 0.0), way, vec2(0.0, span.y)) >= span.y;
}

// Whether light gets from a point to a surface that is `far` along a unit vector. It passes what stands within
// own.x of the point, which is its fixture, and walkers within own.y, who carry it.
bool reaches(Surface s, vec3 from, vec3 way, float far, vec2 own) {
    float per = 1.0 / max(length(way.xy), 1e-6);
    return trace_relief(from, way, vec2(0.0, far)) >= far && clears_field(from, way, vec2(own.x * per, far), false) &&
           clears_field(from, way, vec2(own.y * per, s.walker ? far - WALKER_RADIUS * per : far), true);
}
