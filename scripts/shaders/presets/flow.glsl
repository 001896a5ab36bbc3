// Slow folds of colour.
void mainImage(out vec4 color, in vec2 at) {
    vec2 p = (2.0 * at - iResolution.xy) / iResolution.y;
    for (float n = 1.0; n < 6.0; n++)
        p += 0.55 / n * sin(n * 1.3 * p.yx + iTime * 0.25 + vec2(n, 2.4 * n));
    float fold = 0.5 + 0.5 * sin(1.6 * p.x + p.y), sheen = 0.5 + 0.5 * sin(3.0 * p.y - p.x);
    vec3 deep = mix(vec3(0.05, 0.07, 0.25), vec3(0.05, 0.55, 0.65), fold);
    color = vec4(mix(deep, vec3(1.0, 0.6, 0.5), 0.85 * sheen * sheen * sheen * (1.0 - 0.6 * fold)), 1);
}
