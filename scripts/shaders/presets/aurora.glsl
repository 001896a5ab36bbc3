// Curtains of light over a ridge.
float hash(ivec2 cell) {
    uint h = uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u;
    h = (h ^ h >> 15) * 0x7feb352du;
    return float((h ^ h >> 14) * 0x846ca68bu >> 8) / 16777216.0;
}

float wave(float x, int row) {
    int cell = int(floor(x));
    return mix(hash(ivec2(cell, row)), hash(ivec2(cell + 1, row)), smoothstep(0.0, 1.0, fract(x)));
}

void mainImage(out vec4 color, in vec2 at) {
    vec2 p = at / iResolution.y;
    vec3 sky = mix(vec3(0.03, 0.09, 0.15), vec3(0.01, 0.01, 0.06), p.y);
    sky += step(0.998, hash(ivec2(at))) * hash(ivec2(at) + 7) * p.y;
    for (int i = 0; i < 4; i++) {
        float n = float(i), x = p.x + 0.12 * sin(p.y * 2.0 + iTime * 0.2 + n);
        float hem = 0.2 + 0.1 * n + 0.3 * wave(x * 1.7 + iTime * 0.07 * (n - 1.5), i) + 0.02 * sin(x * 11.0 + iTime * 0.5 + n);
        float above = p.y - hem, rays = 0.6 + 0.25 * wave(x * 45.0 + iTime * 0.6, i + 4) + 0.3 * wave(x * 9.0 - iTime * 0.3, i + 8);
        float glow = smoothstep(-0.035, 0.02, above) * exp(-max(above, 0.0) * 6.0 / rays) * rays;
        vec3 hue = mix(vec3(0.1, 1.0, 0.5), vec3(0.7, 0.25, 1.0), smoothstep(0.0, 0.3, above + 0.03 * n));
        sky += hue * glow * wave(x * 1.3 + iTime * 0.05, i + 12);
    }
    float ridge = 0.05 + 0.12 * wave(p.x * 2.5, 20) + 0.025 * wave(p.x * 11.0, 21);
    color = vec4(mix(vec3(0.01, 0.02, 0.03), 1.0 - exp(-1.4 * sky), clamp((p.y - ridge) * iResolution.y, 0.0, 1.0)), 1);
}
