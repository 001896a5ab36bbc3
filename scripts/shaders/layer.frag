// One layer of the G-buffer, unlit.
#include "common.glsl"
#include "gbuffer.glsl"

uniform usampler2D gbuffer;
uniform int layer;
uniform float highest; // the z that shows as white

out vec4 picture;

void main() {
    uvec4 pixel = texelFetch(gbuffer, ivec2(gl_FragCoord.x, frame_size.y - gl_FragCoord.y), 0);
    vec3 height = vec3(sqrt(max(height_of(pixel) + 0.2, 0.0) / highest));
    picture = vec4(layer == 2 ? height : bytes_of(layer == 0 ? pixel.x : layer == 1 ? pixel.y : pixel.w).rgb, 1.0);
}
