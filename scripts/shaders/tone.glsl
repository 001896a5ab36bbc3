// From light to a picture, in the browser and in LOVE.

float raindrops(ivec2 pixel) {
    int lane = pixel.x + (pixel.y >> 2);
    int fallen = pixel.y - (int(moment.seconds * 300.0) & 0xffff) + (hashes(lane, 0).x & 63) + 0x10000;
    return hashes(lane, fallen >> 6).x < 14000 && (fallen & 63) < 10 ? float((fallen & 63) + 1) * 0.1 : 0.0;
}

// Rain, grade and tone.
vec3 finished(vec3 color, ivec2 pixel) {
#if RAIN
    color += moment.fog_color * raindrops(pixel) * moment.rain;
#endif
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, moment.saturation);
    vec2 off = gl_FragCoord.xy / frame_size - 0.5;
    color = max(color * (1.0 - 2.0 * moment.vignette * dot(off, off)), 0.0);
    return sqrt(color / (1.0 + 0.72 * color));
}
