// Bright parts spill light, by a Gaussian blur.
uniform vec2 threshold; // = 0.35, 0.85 [0, 1]
uniform float reach; // = 8 [1, 32]
uniform float gain; // = 1.2 [0, 100]
uniform float dim; // = 0.85 [0, 1]

vec4 effect(vec2 p) {
    // Every pixel in reach is read, so that a single bright one glows evenly.
    vec3 spill = vec3(0);
    float total = 0.0;
    for (float y = -floor(reach); y <= reach; y++) {
        float chord = floor(sqrt(max(reach * reach - y * y, 0.0)) + 0.001);
        for (float x = -chord; x <= chord; x++) {
            float weight = exp(-3.0 * (x * x + y * y) / (reach * reach)) - 0.045;
            vec4 color = pixel(p + vec2(x, y));
            float bright = smoothstep(threshold.x, max(threshold.y, threshold.x + 0.001), luma(color.rgb));
            spill += weight * color.a * bright * color.rgb;
            total += weight;
        }
    }
    spill = min(spill * gain / total, 1.0);
    vec4 scene = premultiplied(p) * vec4(vec3(dim), 1), glow = vec4(spill, max(spill.r, max(spill.g, spill.b)));
    return straight(scene + glow * (1.0 - scene));
}
