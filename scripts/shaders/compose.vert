// Two triangles for each sprite drawn. Drawing in software is far slower with instances.
#include "common.glsl"

const vec2 CORNERS[6] = vec2[6](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

layout(location = 0) in vec4 target; // left, top, width and height in the frame
layout(location = 1) in vec4 source; // left and top in the atlas, lowest z, and z a level
layout(location = 2) in vec4 manner; // surface, cut and rim

flat out ivec2 shift;
flat out vec2 heights;
flat out vec3 treatment;

void main() {
    vec2 corner = target.xy + target.zw * CORNERS[gl_VertexID % 6];
    gl_Position = vec4(corner / frame_size * 2.0 - 1.0, 0.0, 1.0);
    shift = ivec2(source.xy - target.xy);
    heights = source.zw;
    treatment = manner.xyz;
}
