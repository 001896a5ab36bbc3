// One ray from a lamp, as in runtime/light/lamps.c. Directions lie on an unfolded octahedron.
uniform vec4 lamp; // position and radius
uniform float fixture;

vec3 octahedron_direction(vec2 texel) {
    vec2 uv = clamp(texel * (2.0 / float(LAMP_SIDE)) - 1.0, -1.0, 1.0);
    float z = abs(uv.x) + abs(uv.y) - 1.0;
    return normalize(vec3(z > 0.0 ? (1.0 - abs(uv.yx)) * (2.0 * step(0.0, uv) - 1.0) : uv, z));
}

// Where it stops. With TINTS, the panes before that go into passage.
float trace_ray(vec2 texel) {
    vec3 way = octahedron_direction(texel);
    passage = NO_PANES;
    float far = min(trace_relief(lamp.xyz, way, vec2(0.0, lamp.w)), lamp.w);
#if INDOORS
    float stop = min(trace_volume(lamp.xyz, way, vec2(0.0, far)), far);
#else
    float stop = min(trace_field(lamp.xyz, way, vec2(fixture / max(length(way.xy), 1e-6), far)), far);
#if TINTS
    trace_panes(lamp.xyz, way, vec2(0.0, stop));
#endif
#endif
    return stop;
}
