// As quads.vert describes them.
flat in vec4 target, source, manner;

ivec3 source_texel() {
    vec2 own = floor(gl_FragCoord.xy - target.xy);
    return ivec3(source.xy + (source.w > 0.0 ? vec2(target.w - 1.0 - own.y, own.x) : own), source.z);
}
