// One quad for each sprite drawn.
#include "common.glsl"

layout(location = 0) in vec4 target; // left, top, width and height in the frame
layout(location = 1) in vec4 source; // left and top in the atlas, lowest z, and z a level
layout(location = 2) in vec4 manner; // surface, cut and rim

flat out ivec2 shift;
flat out vec2 heights;
flat out vec3 treatment;

void main() {
    vec2 corner = target.xy + target.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(corner / frame_size * 2.0 - 1.0, 0.0, 1.0);
    shift = ivec2(source.xy - target.xy);
    heights = source.zw;
    treatment = manner.xyz;
}
