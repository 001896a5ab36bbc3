// The ray through the middle of each texel of a lamp's map: where it stops, and what its first three panes do.
#include "common.glsl"
#include "trace.glsl"
#include "lamp.glsl"

out uvec4 middle;

void main() {
    middle = uvec4(floatBitsToUint(trace_ray(gl_FragCoord.xy)), uvec3(NO_TINT));
#if TINTS
    middle.yzw = lamp_levels(passage.enters.xyz, lamp.w) << SUN_DEPTH_SHIFT | passage.tints.xyz;
#endif
}
