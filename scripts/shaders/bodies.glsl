// Rays through walkers' bodies, as in runtime/light/bodies_lanes.h. scripts/web/bodies.js lays out the notes.
const float BODY_OPAQUE = 0.11, BODY_BLUR = 0.025, BODY_SHEET = 0.015, BODY_OWN = 0.2;

uniform sampler2DArray stamps;

// How far the ray runs within the body's columns over the span, or at least `enough`.
float length_within(vec4 low, vec4 high, vec4 rect, vec3 from, vec3 way, vec3 per, vec2 span, float enough) {
    const float NUDGE = 1e-3;
    vec2 start = (from.xy - low.xy) * low.w, ahead = step(0.0, per.xy);
    float within = 0.0, t = span.x;
    for (int left = int(rect.z + rect.w); left > 0 && t < span.y && within < enough; left--) {
        vec2 cell = floor(clamp(start + way.xy * (t + NUDGE) * low.w, vec2(0.0), rect.zw - 1.0));
        vec2 edges = (cell + ahead - start) * per.xy;
        float next = min(max(min(edges.x, edges.y) / low.w, t + NUDGE), span.y);
        vec4 column = texelFetch(stamps, ivec3(rect.xy + cell, high.w), 0);
        vec2 ends = (low.z + vec2(BODY_SHEET, -BODY_SHEET) + column.rg * (high.z - low.z) - from.z) * per.z;
        within += max(min(next, max(ends.x, ends.y)) - max(t, min(ends.x, ends.y)), 0.0) * sign(column.a);
        t = next;
    }
    return within;
}

// The part of a light that gets past the bodies in a range of the notes, from `far` along a unit vector.
float past_walkers(int first, int end, vec3 from, vec3 way, float far, bool walker) {
    vec3 per = 1.0 / mix(way, vec3(1e-6), lessThan(abs(way), vec3(1e-6)));
    float light = 1.0;
    for (int i = first; i < end; i += 3) {
        vec4 low = note(i), high = note(i + 1);
        vec3 a = (low.xyz - vec3(0.0, 0.0, BODY_SHEET) - from) * per;
        vec3 b = (high.xyz + vec3(0.0, 0.0, BODY_SHEET) - from) * per;
        vec3 enter = min(a, b), leave = max(a, b);
        vec2 span = vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), min(leave.z, far)));
        bool own = walker && all(greaterThan(from.xy, low.xy - BODY_OWN)) && all(lessThan(from.xy, high.xy + BODY_OWN));
        if (span.x < span.y && !own) {
            float opaque = BODY_OPAQUE + BODY_BLUR * span.x;
            light *= 1.0 - saturate(length_within(low, high, note(i + 2), from, way, per, span, opaque) / opaque);
        }
    }
    return light;
}
