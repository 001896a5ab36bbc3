// One layer of the G-buffer, unlit.
#include "common.glsl"

uniform sampler2D layer;
uniform float highest; // if the layer is the height, the z that shows as white; otherwise 0

out vec4 picture;

void main() {
    vec4 texel = texelFetch(layer, ivec2(gl_FragCoord.x, frame_size.y - gl_FragCoord.y), 0);
    picture = vec4(highest > 0.0 ? vec3(sqrt(max(height_of(texel) + 0.2, 0.0) / highest)) : texel.rgb, 1.0);
}
