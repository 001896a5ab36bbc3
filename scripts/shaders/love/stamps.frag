// Stamps into the field, where the greatest of each channel stays: the top and the inverted underside of what stands
// low, and the same for what is aloft. So light still passes between a bush and the crown of a tree.
// Walkers have the lower half of the canvas, so that a ray can pass them and still stop at a wall.
#include "love/prelude.glsl"
#include "love/quads.glsl"

const float ALOFT = 1.0; // tiles over the ground

uniform sampler2DArray stamps;
uniform float field_levels;
uniform vec2 target_size;

void effect() {
    vec4 texel = texelFetch(stamps, source_texel(), 0);
    vec2 ends = manner.x + texel.rg * manner.y, levels = clamp(round(ends * field_levels), 0.0, 255.0) / 255.0;
    if (texel.a == 0.0 || levels.x == 0.0 || floor(gl_FragCoord.y / target_size.x) != manner.w)
        discard;
    levels.y = 1.0 - levels.y;
    love_PixelColor = ends.y - manner.z > ALOFT ? vec4(0.0, 0.0, levels) : vec4(levels, 0.0, 0.0);
}
