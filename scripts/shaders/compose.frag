// Sprites into a G-buffer by the height of each pixel, as runtime/light/gbuffer.c does.
// WALLS cuts whole pieces away, and FOCI their parts that hide someone.
#include "common.glsl"
#include "gbuffer.glsl"

const float GHOST_OPACITY = 12.0, RIM_OPACITY = 60.0, FOOT_OPACITY = 240.0, FADED_OPACITY = 72.0;
const float FOOT = 0.16;

uniform usampler2DArray atlas;
uniform bool ghosts;

flat in vec4 source; // from a pixel to its texel, the lowest z, and z a level
flat in vec4 manner; // surface and page; then a wall's rim, or the range of the notes that holds the foci

out uvec4 pixel;

// 255 for a pixel that stays, and less for one that is cut away.
float opacity_of(float z) {
#if WALLS
    return z < FOOT ? FOOT_OPACITY : z > manner.z ? RIM_OPACITY : GHOST_OPACITY;
#elif FOCI
    for (int i = int(manner.z); i < int(manner.w); i += 2) {
        vec2 span = vec2(-1.0, 1e9);
        vec3 from = point_at(ivec2(gl_FragCoord.xy), z);
        if (clip_ray(from, -rays.eye, note(i).xyz, note(i + 1).xyz, span) && span.y > 0.0)
            return FADED_OPACITY;
    }
#endif
    return 255.0;
}

void main() {
    pixel = texelFetch(atlas, ivec3(gl_FragCoord.xy + source.xy, manner.y), 0);
    float z = source.z + float(level_of(pixel)) * source.w;
#if WALLS || FOCI
    float opacity = opacity_of(z);
    pixel.x = (opacity < 255.0) != ghosts || pixel.x == 0u ? 0u : pixel.x & 0xffffffu | uint(opacity) << 24;
#endif
    if (pixel.x == 0u)
        discard;
    int level = int(clamp((z - GBUFFER_Z0) * (65535.0 / GBUFFER_SPAN) + 0.5, 0.0, 65535.0));
    gl_FragDepth = float(level) * (1.0 / 65535.0);
    pixel.z = pixel.z & 0xffff0000u | uint(level);
    pixel.w |= uint(int(manner.x)) << 24;
}
