// An exact ray through the field of stamps, in the browser and in LOVE, as in runtime/light/field.c. Each first defines
// field_side, in texels, and field_column: a cell's top, underside, nothing and its block's highest top, and its gap.
uniform float field_levels;

float trace_field(vec3 from, vec3 way, vec2 span) {
    const float NUDGE = 1e-3, FOOTING = 16.0; // what stands on the ground goes on for so many levels below it
    vec3 scale = vec3(FIELD_TEXELS, FIELD_TEXELS, field_levels);
    int size = field_side();
    from = (from + vec3(FIELD_MARGIN, FIELD_MARGIN, 0.0)) * scale;
    from.xy = mod(from.xy, float(size)) + float(size); // small, so that floats keep their precision
    way *= scale;
    if (!clip_ray(from, way, vec3(0.0, 0.0, -FOOTING), vec3(1e6, 1e6, 255.0), span))
        return NEVER;
    ivec2 ahead = ivec2(greaterThanEqual(way.xy, vec2(0.0)));
    vec2 per = vec2(2 * ahead - 1) / max(abs(way.xy), 1e-9);
    float per_z = 1.0 / min(way.z, -1e-9);
    vec4 met = vec4(0.0); // the column's underside, gap and top
    float t = span.x + NUDGE;
    while (t < span.y) {
        vec3 at = from + way * t;
        ivec2 cell = ivec2(at.xy);
        vec2 gap;
        vec4 texel = field_column(cell, gap);
        // Above everything in the block, the ray goes to its side or down to its highest top.
        bool above = at.z > texel.a || texel.a == 0.0;
        int side = above ? BLOCK : 1;
        vec2 to = (vec2((cell & -side) + ahead * side) - at.xy) * per;
        float advance = min(to.x, to.y), next = at.z + way.z * advance;
        float low = min(at.z, next), high = max(at.z, next), under = texel.g > 0.0 ? texel.g : -FOOTING;
        if (!above && texel.r > 0.0 && low <= texel.r && high >= under && (low <= gap.x || high >= gap.y)) {
            met = vec4(under, gap, texel.r);
            break;
        }
        t += max(above && texel.a > 0.0 ? min(advance, (texel.a - at.z) * per_z) : advance, 0.0) + NUDGE;
    }
    float z = from.z + way.z * t;
    float height = z <= met.y || z >= met.z ? clamp(z, met.x, met.w) : way.z < 0.0 ? met.y : met.z;
    return met.w > 0.0 ? t + (height - z) / (way.z != 0.0 ? way.z : 1.0) : NEVER;
}
