#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D iChannel0; // the picture: straight alpha, bottom row first
uniform vec3 iResolution;          // its width and height, which are the target's too, and 1
uniform float iTime;               // seconds
out vec4 effect_color;

{{code}}
void main() { mainImage(effect_color, gl_FragCoord.xy); }
