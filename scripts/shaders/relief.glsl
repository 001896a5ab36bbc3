// The ground's heights, and rays over them, as in runtime/light/relief.c.
uniform sampler2D relief; // for each tile: the height of its middle, and its rise along x and y

float height_on(ivec2 tile, vec3 plane, vec2 p) {
    return plane.x + dot(plane.yz, p - vec2(tile) - 0.5);
}

float ground_under(vec2 p) {
#if HILLS
    ivec2 tile = clamp(ivec2(p), ivec2(0), textureSize(relief, 0) - 1);
    return height_on(tile, texelFetch(relief, tile, 0).xyz, p);
#else
    return 0.0;
#endif
}

// Only what faces away from a light stops its rays: a cliff that they come out of, or a slope that they rise through.
float trace_relief(vec3 from, vec3 way, vec2 span) {
    ivec2 size = textureSize(relief, 0);
    if (!bool(HILLS) || !clip_ray(from, way, vec3(0.0, 0.0, LOWEST), vec3(size, GBUFFER_Z0 + GBUFFER_SPAN), span))
        return NEVER;
    bvec2 moves = greaterThanEqual(abs(way.xy), vec2(1e-12));
    ivec2 tile = clamp(ivec2(from.xy + way.xy * span.x), ivec2(0), size - 1), stride = ivec2(sign(way.xy));
    vec2 per = 1.0 / mix(vec2(1.0), way.xy, moves);
    vec2 next = mix(vec2(NEVER), (vec2(tile + max(stride, 0)) - from.xy) * per, moves);
    float left = LOWEST; // the height of the last tile where the ray left it
    for (float t = span.x; t <= span.y + LEAST_DROP;) {
        bool inside = all(lessThan(uvec2(tile), uvec2(size)));
        vec3 at = from + way * t, plane = texelFetch(relief, clamp(tile, ivec2(0), size - 1), 0).xyz;
        float here = height_on(tile, plane, at.xy), climb = dot(plane.yz, way.xy);
        float roof = !inside || left > here + LEAST_DROP ? left : way.z > climb ? here : LOWEST;
        if (at.z < roof && roof > LOWEST)
            return t;
        float leave = inside ? min(next.x, next.y) : NEVER;
        ivec2 axis = next.x <= next.y ? ivec2(1, 0) : ivec2(0, 1);
        left = here + climb * (leave - t);
        next += vec2(axis) * abs(per);
        tile += axis * stride;
        t = leave;
    }
    return NEVER;
}
