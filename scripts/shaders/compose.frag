// Sprites into a G-buffer by the height of each pixel, as runtime/light/gbuffer.c does.
#include "common.glsl"

const float CUT_NEVER = 0.0, CUT_WHOLE = 1.0;
const float GHOST_OPACITY = 12.0, RIM_OPACITY = 60.0, FOOT_OPACITY = 240.0, FADED_OPACITY = 72.0;
const float FOOT = 0.16;

uniform sampler2D atlas_albedo, atlas_normal, atlas_height, atlas_material;
uniform bool ghosts;
uniform int focus_count;
uniform vec3 focus_low[MAX_FIGURES], focus_high[MAX_FIGURES];

flat in ivec2 shift;
flat in vec2 heights;
flat in vec3 treatment;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 height;
layout(location = 3) out vec4 material;

// 255 for a pixel that stays, and less for one that is cut away.
float opacity_of(ivec2 pixel, float z) {
    if (treatment.y == CUT_NEVER)
        return 255.0;
    if (treatment.y == CUT_WHOLE)
        return z < FOOT ? FOOT_OPACITY : z > treatment.z ? RIM_OPACITY : GHOST_OPACITY;
    for (int i = 0; i < focus_count; i++) {
        vec2 span = vec2(-1.0, 1e9);
        if (clip_ray(point_at(pixel, z), -rays.eye, focus_low[i], focus_high[i], span) && span.y > 0.0)
            return FADED_OPACITY;
    }
    return 255.0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), texel = pixel + shift;
    vec4 color = texelFetch(atlas_albedo, texel, 0), own = texelFetch(atlas_height, texel, 0);
    float z = heights.x + level_of(own) * heights.y, opacity = opacity_of(pixel, z);
    if (color.a == 0.0 || own.a == 0.0 || (opacity < 255.0) != ghosts)
        discard;
    int level = int(clamp((z - GBUFFER_Z0) * (65535.0 / GBUFFER_SPAN) + 0.5, 0.0, 65535.0));
    gl_FragDepth = float(level) / 65535.0;
    albedo = vec4(color.rgb, opacity / 255.0);
    normal = texelFetch(atlas_normal, texel, 0);
    height = vec4(vec2(level >> 8, level & 255) / 255.0, own.b, 1.0);
    material = vec4(texelFetch(atlas_material, texel, 0).rgb, treatment.x / 255.0);
}
