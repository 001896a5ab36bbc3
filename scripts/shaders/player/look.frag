#version 300 es
precision highp float;
uniform highp sampler2D iChannel0;
uniform vec3 tint, backdrop;
uniform float dim, tintMix;
out vec4 result;

void main() {
    vec4 color = clamp(texelFetch(iChannel0, ivec2(gl_FragCoord.xy), 0), 0.0, 1.0);
    result = vec4(mix(mix(backdrop, color.rgb, color.a) * dim, tint, tintMix), 1);
}
