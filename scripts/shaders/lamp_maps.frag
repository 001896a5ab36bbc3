// How far each lamp's light gets, with 65535 for its radius. Directions lie on an unfolded octahedron.
#include "common.glsl"
#include "trace.glsl"

const float FIXTURE = 0.3; // the radius of an outdoor lamp's own post

uniform vec4 lamps[MAX_LAMPS]; // position and radius

out uint reach;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy), map = texel / LAMP_SIDE;
    vec4 lamp = lamps[map.y * LAMPS_A_ROW + map.x];
    vec2 uv = (vec2(texel - map * LAMP_SIDE) + 0.5) * (2.0 / float(LAMP_SIDE)) - 1.0;
    float z = abs(uv.x) + abs(uv.y) - 1.0;
    vec3 way = normalize(vec3(z > 0.0 ? (1.0 - abs(uv.yx)) * sign(uv) : uv, z));
    float stop = trace(lamp.xyz, way, vec2(indoors ? 0.0 : FIXTURE / length(way.xy), lamp.w));
    reach = uint(min(stop / max(lamp.w, 1e-3), 1.0) * 65535.0);
}
